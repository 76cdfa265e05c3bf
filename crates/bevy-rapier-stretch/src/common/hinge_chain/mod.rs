//! Chains of rigid segments.

mod assembly;

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;

pub(super) use self::assembly::sync;
use super::bevy_rapier::prelude::Vect;
use super::common;

/// A row of rigid segments joined by Rapier's hinges, such as a tail, a track or a drawbridge.
///
/// The plugin spawns an ordinary bevy_rapier entity for each segment and each hinge, and lists them in
/// [`HingeChainState`]. They are despawned with the chain, and take its `Friction`, `GravityScale` and
/// `CollisionGroups`. Its own `Transform` plays no part.
///
/// The motors and the limits can change while it runs. Any other change lays a new chain.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, PartialEq)]
#[non_exhaustive]
pub struct HingeChain {
    /// It has a segment from each of these points to the next. They are in world space, in m.
    pub points: Vec<Vect>,
    /// What its first end is hinged to, where it lies. Default: nothing.
    #[entities]
    pub from: HingeChainEnd,
    /// The same for its last end.
    #[entities]
    pub to: HingeChainEnd,
    /// Of the whole chain, in kg. Default: 1 kg a metre.
    pub mass: Option<f32>,
    /// Of each segment's capsule, in m. Default: a tenth of the shortest segment.
    pub radius: Option<f32>,
    /// The axis of every hinge in world space, in 3D. Default: it bends in the plane that it lies or would fall in.
    pub axis: Option<Vect>,
    /// The least and the most that every hinge may turn from how it was built, in rad. Default: no limits.
    pub limits: Option<[f32; 2]>,
    /// Default: none.
    pub motors: Vec<HingeMotor>,
    /// The segments' linear and angular damping, in 1/s. Default: 0.1.
    pub damping: Option<f32>,
    /// Whether segments collide with their neighbours. Default: false.
    pub collide_neighbours: bool,
    /// The substeps that Rapier takes for the chain and all that touches it. Default: by its shortest segment.
    pub substeps: Option<usize>,
}

/// What an end of a [`HingeChain`] is hinged to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, MapEntities)]
#[non_exhaustive]
pub enum HingeChainEnd {
    /// Nothing.
    #[default]
    Free,
    /// The world.
    World,
    /// An entity that has a `RigidBody`.
    Body(#[entities] Entity),
}

/// A motor on one hinge of a [`HingeChain`].
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct HingeMotor {
    /// The hinge, counting from 0 at the first end.
    pub hinge: usize,
    /// In rad/s. Zero is a brake.
    pub speed: f32,
    /// In N·m.
    pub max_torque: f32,
}

/// The entities that a [`HingeChain`] is made of, from its first end.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, PartialEq)]
#[non_exhaustive]
pub struct HingeChainState {
    /// Each has a `RigidBody`, a `Collider` and a [`HingeSegment`].
    pub segments: Vec<Entity>,
    /// Each has an `ImpulseJoint`, and can be given a [`BreakableJoint`](super::BreakableJoint).
    pub hinges: Vec<Entity>,
}

/// Marks a segment of a [`HingeChain`], for the game to give it a mesh. Its origin is in its middle, and its x axis runs
/// along it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, PartialEq)]
#[non_exhaustive]
pub struct HingeSegment {
    /// The chain's entity.
    pub chain: Entity,
    /// From hinge to hinge, in m.
    pub length: f32,
    /// Of its capsule, in m.
    pub radius: f32,
}

impl HingeChain {
    /// A straight chain of equal `segments`, at most 1,024, between two points in world space, in m.
    pub fn new(from: Vect, to: Vect, segments: usize) -> Self {
        // One too many is enough for the error.
        let segments = segments.min(1025);
        Self::through((0..=segments).map(|i| from.lerp(to, i as f32 / segments.max(1) as f32)))
    }

    /// A chain through these [`points`](#structfield.points).
    pub fn through(points: impl IntoIterator<Item = Vect>) -> Self {
        Self {
            points: points.into_iter().collect(),
            from: HingeChainEnd::Free,
            to: HingeChainEnd::Free,
            mass: None,
            radius: None,
            axis: None,
            limits: None,
            motors: Vec::new(),
            damping: None,
            collide_neighbours: false,
            substeps: None,
        }
    }

    /// Hinges the first end to the world.
    pub fn fix_from(self) -> Self {
        Self { from: HingeChainEnd::World, ..self }
    }

    /// Hinges the last end to the world.
    pub fn fix_to(self) -> Self {
        Self { to: HingeChainEnd::World, ..self }
    }

    /// Hinges the first end to a body.
    pub fn attach_from(self, body: Entity) -> Self {
        Self { from: HingeChainEnd::Body(body), ..self }
    }

    /// Hinges the last end to a body.
    pub fn attach_to(self, body: Entity) -> Self {
        Self { to: HingeChainEnd::Body(body), ..self }
    }

    /// Sets [`mass`](#structfield.mass), in kg.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Sets [`radius`](#structfield.radius), in m.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius: Some(radius), ..self }
    }

    /// Sets [`limits`](#structfield.limits), in rad.
    pub fn limits(self, limits: [f32; 2]) -> Self {
        Self { limits: Some(limits), ..self }
    }

    /// Adds a [`HingeMotor`].
    pub fn motor(mut self, hinge: usize, speed: f32, max_torque: f32) -> Self {
        self.motors.push(HingeMotor { hinge, speed, max_torque });
        self
    }
}
