//! Solids.

use bevy::prelude::*;

use super::common::bevy_rapier::prelude::Vect;
use super::common::plain::{self, SoftShellBuilder, SoftShellMesh, SoftSolidBuilder};
use super::common::scene::even_scale;
use super::common::settings::SoftSolidSettings;
use super::common::space::DIM;
use super::soft::{PinRegion, soft};
use super::{SoftShellShape, Spec};
use crate::error::Result;

/// An elastic solid, which bends, bulges and dents. Its readings are in [`SoftSolidState`].
///
/// It is placed, pushed and followed by its entity as a [`SoftShell`](super::SoftShell) is. A change to the shape, the pins,
/// the size of its cells or the entity's scale makes a new solid.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct SoftSolid {
    /// Its shape at rest. A mesh must not cross itself.
    pub shape: SoftShellShape,
    /// The parts of it that are pinned.
    #[entities]
    pub pins: Vec<PinRegion>,
    /// Its material. There is a method to set each.
    pub settings: SoftSolidSettings,
}

/// A [`SoftSolid`] after the latest step.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, PartialEq)]
#[non_exhaustive]
pub struct SoftSolidState {
    /// Its centre of mass, in world space, in m.
    pub center: Vect,
    /// The velocity of that, in m/s.
    pub velocity: Vect,
    /// The strain of its most strained cell.
    pub strain: f32,
    /// The strain of its deepest dent.
    pub plastic_strain: f32,
    /// Whether it has come to rest, and is not stepped.
    pub is_sleeping: bool,
}

impl SoftSolid {
    /// A solid of any shape.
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
    fn lay_out(&self, spec: &Spec<Self>, center: Vect, scale: Vect) -> Result<SoftSolidBuilder> {
        let mesh = |vertices: &[Vect], faces: &[[u32; DIM]]| {
            SoftSolidBuilder::mesh(
                vertices.iter().map(|&it| center + scale * it),
                faces.iter().copied(),
            )
        };
        let shape = match self.shape {
            SoftShellShape::Cuboid { half_extents } => {
                SoftSolidBuilder::cuboid(center, half_extents * scale.abs())
            }
            SoftShellShape::Ball { radius } => {
                match even_scale(spec.global(), &Vec3::AXES[..DIM]) {
                    Some(scale) => SoftSolidBuilder::ball(center, radius * scale),
                    // An ellipsoid takes a mesh.
                    None => {
                        let (ball, mut skin) =
                            (SoftShellBuilder::ball(Vect::ZERO, radius), SoftShellMesh::default());
                        skin.update(&*ball.subdivisions(3).standalone(Vect::ZERO)?, 1.0)?;
                        mesh(skin.positions(), skin.faces())
                    }
                }
            }
            SoftShellShape::Mesh { ref vertices, ref faces, ref uvs } => {
                let shape = mesh(vertices, faces);
                if uvs.is_empty() { shape } else { shape.uvs(uvs.iter().copied()) }
            }
        };
        Ok(spec.material.configure(shape)?)
    }
}

impl SoftSolidState {
    fn of(solid: &plain::SoftSolid, velocity: Vect) -> Self {
        Self {
            center: solid.center(),
            velocity,
            strain: solid.strain(),
            plastic_strain: solid.plastic_strain(),
            is_sleeping: solid.is_sleeping(),
        }
    }
}

soft!(SoftSolid, SoftSolidSettings, SoftSolidState, add_soft_solid, soft_solid, soft_solid_mut);
