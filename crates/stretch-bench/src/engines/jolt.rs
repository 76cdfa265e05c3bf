//! A cloth in Jolt, through `jolt/shim.cpp`.

#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ffi::c_void;
use std::sync::Once;

// It links Jolt itself.
use joltc_sys as _;
use rapier3d::prelude::Vector;

use super::Simulation;

/// In m/N.
pub(super) const SHEAR_COMPLIANCE: f32 = 0.01;
pub(super) const BEND_COMPLIANCE: f32 = 1.0;

/// A cloth with rigid edges, and geodesic tethers to the vertices that have no inverse mass.
pub struct Cloth<'a> {
    pub vertices: &'a [Vector],
    pub inv_masses: &'a [f32],
    pub triangles: &'a [[u32; 3]],
    /// If there are any, they take the place of all its constraints. They come with their compliance, in m/N.
    pub springs: (&'a [[u32; 2]], f32),
    pub damping: f32,
    pub friction: f32,
    pub thickness: f32,
    pub iterations: usize,
}

#[repr(C)]
struct Sheet {
    vertices: *const [f32; 3],
    inv_masses: *const f32,
    vertex_count: usize,
    triangles: *const [u32; 3],
    triangle_count: usize,
    springs: *const [u32; 2],
    spring_count: usize,
    spring_compliance: f32,
    shear_compliance: f32,
    bend_compliance: f32,
    damping: f32,
    friction: f32,
    thickness: f32,
    iterations: u32,
}

unsafe extern "C" {
    fn shim_start(
        allocate: unsafe extern "C" fn(usize, usize) -> *mut u8,
        free: unsafe extern "C" fn(*mut u8),
    );
    fn shim_new(sheet: &Sheet) -> *mut c_void;
    fn shim_add_ball(world: *mut c_void, center: &[f32; 3], radius: f32);
    fn shim_add_box(world: *mut c_void, center: &[f32; 3], half_extents: &[f32; 3]);
    fn shim_add_crate(world: *mut c_void, center: &[f32; 3], half_extent: f32, mass: f32);
    fn shim_add_mesh(world: *mut c_void, corners: *const [[f32; 3]; 3], count: usize);
    fn shim_step(world: *mut c_void, dt: f32);
    fn shim_positions(world: *const c_void, points: *mut [f32; 3]);
    fn shim_delete(world: *mut c_void);
}

pub struct World {
    /// From `shim_new`, and valid until the drop.
    raw: *mut c_void,
    vertex_count: usize,
}

/// Sets Jolt up, the first time that it is called.
pub(super) fn start() {
    static START: Once = Once::new();
    // SAFETY: this runs once, before any other call.
    START.call_once(|| unsafe { shim_start(allocate, free) });
}

impl World {
    pub fn new(cloth: &Cloth<'_>) -> Self {
        start();

        let vertices: Vec<_> = cloth.vertices.iter().map(|vertex| vertex.to_array()).collect();
        let vertex_count = vertices.len();
        assert_eq!(cloth.inv_masses.len(), vertex_count);
        let mut corners =
            cloth.triangles.as_flattened().iter().chain(cloth.springs.0.as_flattened());
        assert!(corners.all(|&it| (it as usize) < vertex_count));
        let sheet = Sheet {
            vertices: vertices.as_ptr(),
            inv_masses: cloth.inv_masses.as_ptr(),
            vertex_count,
            triangles: cloth.triangles.as_ptr(),
            triangle_count: cloth.triangles.len(),
            springs: cloth.springs.0.as_ptr(),
            spring_count: cloth.springs.0.len(),
            spring_compliance: cloth.springs.1,
            shear_compliance: SHEAR_COMPLIANCE,
            bend_compliance: BEND_COMPLIANCE,
            damping: cloth.damping,
            friction: cloth.friction,
            thickness: cloth.thickness,
            iterations: cloth.iterations as u32,
        };
        // SAFETY: the counts and the indices were checked above, and the shim copies the arrays.
        Self { raw: unsafe { shim_new(&sheet) }, vertex_count }
    }

    pub fn add_ball(&mut self, center: Vector, radius: f32) {
        // SAFETY: `raw` is valid.
        unsafe { shim_add_ball(self.raw, &center.into(), radius) }
    }

    /// A dynamic cube.
    pub fn add_crate(&mut self, center: Vector, half_extent: f32, mass: f32) {
        // SAFETY: `raw` is valid.
        unsafe { shim_add_crate(self.raw, &center.into(), half_extent, mass) }
    }

    pub fn add_mesh(&mut self, vertices: &[Vector], triangles: &[[u32; 3]]) {
        let corners = Vec::from_iter(
            triangles.iter().map(|corners| corners.map(|it| vertices[it as usize].to_array())),
        );
        // SAFETY: `raw` is valid, and the shim copies the corners.
        unsafe { shim_add_mesh(self.raw, corners.as_ptr(), corners.len()) }
    }

    pub fn add_box(&mut self, center: Vector, half_extents: Vector) {
        // SAFETY: `raw` is valid.
        unsafe { shim_add_box(self.raw, &center.into(), &half_extents.into()) }
    }
}

impl Simulation for World {
    fn step(&mut self) {
        // SAFETY: `raw` is valid.
        unsafe { shim_step(self.raw, 1.0 / 60.0) }
    }

    fn points(&self) -> Vec<Vector> {
        let mut points = vec![[0.0; 3]; self.vertex_count];
        // SAFETY: `raw` is valid, and there is room for every vertex.
        unsafe { shim_positions(self.raw, points.as_mut_ptr()) };
        points.into_iter().map(Vector::from).collect()
    }
}

impl Drop for World {
    fn drop(&mut self) {
        // SAFETY: `raw` is valid, and is not used again.
        unsafe { shim_delete(self.raw) }
    }
}

/// Jolt takes its memory from Rust's allocator, where it is counted. It frees without giving a size, so
/// each block is preceded by its layout.
unsafe extern "C" fn allocate(size: usize, align: usize) -> *mut u8 {
    let header = align.max(size_of::<Layout>()).next_power_of_two();
    let layout = Layout::from_size_align(header + size, header).expect("Jolt asks for a sane size");
    // SAFETY: the layout is not empty, and its header has the room and the alignment for a `Layout`.
    unsafe {
        let start = alloc::alloc(layout);
        if start.is_null() {
            alloc::handle_alloc_error(layout);
        }
        start.add(header).cast::<Layout>().sub(1).write(layout);
        start.add(header)
    }
}

unsafe extern "C" fn free(block: *mut u8) {
    if !block.is_null() {
        // SAFETY: the block is from `allocate`, whose header is as long as its alignment.
        unsafe {
            let layout = block.cast::<Layout>().sub(1).read();
            alloc::dealloc(block.sub(layout.align()), layout);
        }
    }
}
