//! Soft bodies.

use bevy::prelude::*;

use super::Spec;
use super::common::bevy_rapier::prelude::Vect;
use super::common::plain::{self, SoftShellBuilder, SoftShellMesh};
use super::common::scene::even_scale;
use super::common::settings::SoftShellSettings;
use super::common::space::DIM;
use super::soft::{PinRegion, soft};
use crate::error::Result;

/// A soft body: an elastic skin that keeps its volume, or its area in 2D. Its readings are in [`SoftShellState`].
///
/// Its shape is in its entity's frame, and it starts with the entity's `Velocity`. After that, the entity's translation
/// follows its centre of mass. A change to the `Transform` teleports it. An `ExternalImpulse` pushes it, and an
/// `ExternalForce` drives it.
///
/// A change to the shape, the pins, the subdivisions or the entity's scale makes a new body.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct SoftShell {
    /// Its shape at rest.
    pub shape: SoftShellShape,
    /// The parts of it that are pinned.
    #[entities]
    pub pins: Vec<PinRegion>,
    /// Its material. There is a method to set each.
    pub settings: SoftShellSettings,
}

/// The shape of a [`SoftShell`] or a [`SoftSolid`](super::SoftSolid) at rest, in its entity's frame.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub enum SoftShellShape {
    /// A ball, or a disc in 2D.
    Ball {
        /// In m.
        radius: f32,
    },
    /// A box.
    Cuboid {
        /// How far it reaches along each axis, in m.
        half_extents: Vect,
    },
    /// Any closed mesh.
    Mesh {
        /// In m. Those that lie in one place become one particle.
        vertices: Vec<Vect>,
        /// Triangles in 3D, and the edges of the outline in 2D.
        faces: Vec<[u32; DIM]>,
        /// The texture coordinates of each vertex, or none.
        uvs: Vec<[f32; 2]>,
    },
}

/// A [`SoftShell`] after the latest step.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, PartialEq)]
#[non_exhaustive]
pub struct SoftShellState {
    /// Its centre of mass, in world space, in m.
    pub center: Vect,
    /// The velocity of that, in m/s.
    pub velocity: Vect,
    /// Its volume, as a share of its volume at the start.
    pub volume_ratio: f32,
    /// Whether it has come to rest, and is not stepped.
    pub is_sleeping: bool,
}

impl SoftShell {
    /// A soft body of any shape.
    pub fn new(shape: SoftShellShape) -> Self {
        Self { shape, pins: Vec::new(), settings: default() }
    }

    /// A ball, or a disc in 2D, of `radius` m.
    pub fn ball(radius: f32) -> Self {
        Self::new(SoftShellShape::Ball { radius })
    }

    /// A box that reaches `half_extents` along each axis, in m.
    pub fn cuboid(half_extents: Vect) -> Self {
        Self::new(SoftShellShape::Cuboid { half_extents })
    }

    /// Adds one of the [`pins`](#structfield.pins).
    pub fn pin(mut self, region: PinRegion) -> Self {
        self.pins.push(region);
        self
    }

    /// Its shape and its material, with the entity's `scale`, around `center`. It has yet to be turned.
    fn lay_out(&self, spec: &Spec<Self>, center: Vect, scale: Vect) -> Result<SoftShellBuilder> {
        let mesh = |vertices: &[Vect], faces: &[[u32; DIM]]| {
            SoftShellBuilder::mesh(
                vertices.iter().map(|&it| center + scale * it),
                faces.iter().copied(),
            )
        };
        let mut material = spec.material;
        let shape = match self.shape {
            SoftShellShape::Cuboid { half_extents } => {
                SoftShellBuilder::cuboid(center, half_extents * scale.abs())
            }
            SoftShellShape::Ball { radius } => {
                match even_scale(spec.global(), &Vec3::AXES[..DIM]) {
                    Some(scale) => SoftShellBuilder::ball(center, radius * scale),
                    // An ellipsoid takes a mesh.
                    None => {
                        let ball =
                            material.configure(SoftShellBuilder::ball(Vect::ZERO, radius))?;
                        let mut skin = SoftShellMesh::default();
                        skin.update(&*ball.standalone(Vect::ZERO)?, 1.0)?;
                        material.0.subdivisions = None;
                        mesh(skin.positions(), skin.faces())
                    }
                }
            }
            SoftShellShape::Mesh { ref vertices, ref faces, ref uvs } => {
                let shape = mesh(vertices, faces);
                if uvs.is_empty() { shape } else { shape.uvs(uvs.iter().copied()) }
            }
        };
        Ok(material.configure(shape)?)
    }
}

impl SoftShellState {
    fn of(shell: &plain::SoftShell, velocity: Vect) -> Self {
        Self {
            center: shell.center(),
            velocity,
            volume_ratio: shell.volume_ratio(),
            is_sleeping: shell.is_sleeping(),
        }
    }
}

soft!(SoftShell, SoftShellSettings, SoftShellState, add_soft_shell, soft_shell, soft_shell_mut);
