//! Dressed characters in Jolt, with its skinned constraints, through `jolt/shim.cpp`.

#![allow(unsafe_code)]

use std::ffi::c_void;

use rapier_stretch::dim3::prelude::JointPose;
use rapier3d::glamx::Mat4;
use rapier3d::prelude::Vector;
use stretch_mannequin::{LIMBS, rest_pose};

use super::Simulation;
use super::jolt::{BEND_COMPLIANCE, SHEAR_COMPLIANCE, start};
use crate::scenes::characters::{DAMPING, Film, Piece};

/// That of a particle, in 1/kg.
const INV_MASS: f32 = 1500.0;

#[repr(C)]
struct SkinnedVertex {
    position: [f32; 3],
    joints: [u32; 2],
    weights: [f32; 2],
    max_distance: f32,
}

#[repr(C)]
struct Material {
    inv_mass: f32,
    shear_compliance: f32,
    bend_compliance: f32,
    damping: f32,
    iterations: u32,
}

unsafe extern "C" {
    fn shim_crowd_new(
        joints: usize,
        rest: *const [f32; 3],
        poses: *const [f32; 16],
        characters: usize,
    ) -> *mut c_void;
    fn shim_crowd_add_limb(
        crowd: *mut c_void,
        character: usize,
        joints: &[u32; 2],
        radii: &[f32; 2],
    );
    fn shim_crowd_add_garment(
        crowd: *mut c_void,
        character: usize,
        vertices: *const SkinnedVertex,
        vertex_count: usize,
        triangles: *const [u32; 3],
        triangle_count: usize,
        material: &Material,
    );
    fn shim_crowd_step(crowd: *mut c_void, poses: *const [f32; 16], dt: f32);
    fn shim_crowd_positions(crowd: *const c_void, points: *mut [f32; 3]);
    fn shim_crowd_delete(crowd: *mut c_void);
}

pub struct Crowd {
    /// From `shim_crowd_new`, and valid until the drop.
    raw: *mut c_void,
    film: Film,
    steps: usize,
    /// The matrix of each joint of each character.
    poses: Vec<[f32; 16]>,
    vertex_count: usize,
}

fn matrices(poses: &[Vec<JointPose>]) -> impl Iterator<Item = [f32; 16]> {
    poses
        .iter()
        .flatten()
        .map(|it| Mat4::from_mat3_translation(it.matrix, it.translation).to_cols_array())
}

impl Crowd {
    /// Each character of the `film` is the mannequin, and wears the `outfit`.
    pub fn new(outfit: &[Piece], film: Film, iterations: u32) -> Self {
        start();
        let (rest, characters) =
            (Vec::from_iter(rest_pose().iter().map(|it| it.translation.to_array())), film[0].len());
        assert!(film.iter().all(|poses| matrices(poses).count() == rest.len() * characters));
        let poses = Vec::from_iter(matrices(&film[0]));
        // SAFETY: the counts are those of the arrays, which the shim copies.
        let raw = unsafe { shim_crowd_new(rest.len(), rest.as_ptr(), poses.as_ptr(), characters) };
        let material = Material {
            inv_mass: INV_MASS,
            shear_compliance: SHEAR_COMPLIANCE,
            bend_compliance: BEND_COMPLIANCE,
            damping: DAMPING,
            iterations,
        };
        let mut vertex_count = 0;
        for character in 0..characters {
            for &(from, to, from_radius, to_radius) in
                &LIMBS[..stretch_mannequin::colliders().count()]
            {
                // SAFETY: `raw` is valid, and the joints are the mannequin's.
                unsafe {
                    shim_crowd_add_limb(
                        raw,
                        character,
                        &[from as u32, to as u32],
                        &[from_radius, to_radius],
                    )
                }
            }
            for Piece { mesh, max_distances } in outfit {
                let vertices = Vec::from_iter((0..mesh.vertices.len()).map(|i| SkinnedVertex {
                    position: mesh.vertices[i].into(),
                    joints: mesh.joints[i].map(u32::from),
                    weights: mesh.weights[i],
                    max_distance: max_distances[i],
                }));
                assert!(
                    mesh.triangles.as_flattened().iter().all(|&it| (it as usize) < vertices.len())
                );
                assert!(mesh.joints.as_flattened().iter().all(|&it| usize::from(it) < rest.len()));
                vertex_count += vertices.len();
                // SAFETY: the indices were checked above, and the shim copies the arrays.
                unsafe {
                    shim_crowd_add_garment(
                        raw,
                        character,
                        vertices.as_ptr(),
                        vertices.len(),
                        mesh.triangles.as_ptr(),
                        mesh.triangles.len(),
                        &material,
                    )
                }
            }
        }
        Self { raw, film, steps: 0, poses, vertex_count }
    }
}

impl Simulation for Crowd {
    fn step(&mut self) {
        self.poses.clear();
        self.poses.extend(matrices(&self.film[self.steps]));
        self.steps += 1;
        // SAFETY: `raw` is valid, and `new` has checked the number of matrices in each step.
        unsafe { shim_crowd_step(self.raw, self.poses.as_ptr(), 1.0 / 60.0) }
    }

    fn points(&self) -> Vec<Vector> {
        let mut points = vec![[0.0; 3]; self.vertex_count];
        // SAFETY: `raw` is valid, and there is room for every vertex.
        unsafe { shim_crowd_positions(self.raw, points.as_mut_ptr()) };
        points.into_iter().map(Vector::from).collect()
    }
}

impl Drop for Crowd {
    fn drop(&mut self) {
        // SAFETY: `raw` is valid, and is not used again.
        unsafe { shim_crowd_delete(self.raw) }
    }
}
