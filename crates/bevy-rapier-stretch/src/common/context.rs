//! The simulation of one Rapier context.

use std::collections::BTreeMap;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use rapier_stretch::{ObjectHandle, StretchError};

use super::bevy_rapier::prelude::*;
use super::characters::Rigs;
use super::configuration::StretchConfiguration;
use super::gravity::AppliedGravity;
use super::objects::{Built, Cloth, Grip, Link, Rope, SoftShell, SoftSolid, Winches};
use super::plain::{self, Capabilities, Capability, Gravity, JointStrength, RapierSets, Stretch};
use super::step::{Clock, TiedBodies};
use super::ties::{Anchor, Proxies};
use super::wind::AppliedWind;
use super::{breakable, rapier};
use crate::ComponentError;

/// The simulation, on the entity of each Rapier context. With one context, take it as `Single<&StretchContext>`.
///
/// Use it for queries, and for what the components do not offer. Objects are added and removed only through their
/// components.
#[derive(Component, Debug)]
#[require(StretchConfiguration, AppliedGravity, AppliedWind, breakable::Watched, Rigs, Winches)]
#[require(Built<Link>, Built<Rope>, Built<Grip>, Built<Cloth>, Built<SoftShell>, Built<SoftSolid>)]
pub struct StretchContext {
    pub(super) capabilities: Capabilities,
    handles: BTreeMap<Entity, ObjectHandle>,
    entities: BTreeMap<ObjectHandle, Entity>,
    pub(super) proxies: Proxies,
    pub(super) tied: TiedBodies,
    pub(super) clock: Clock,
}

/// Where a ray meets a link, a rope, a cloth or a soft body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StretchHit {
    /// The object's entity.
    pub entity: Entity,
    /// How far along the ray, in lengths of its direction.
    pub time_of_impact: f32,
    /// In world space, in m.
    pub point: Vect,
    /// The unit normal there, on the side that the ray comes from.
    pub normal: Vect,
    /// The place, for tying something to. A link has none.
    pub anchor: Option<Anchor>,
}

const REGISTERED: &str = "a context has each of the three capabilities once";

impl Default for StretchContext {
    fn default() -> Self {
        let mut capabilities = Capabilities::default();
        let gravity = Gravity::new(plain::GravityField::default());
        gravity
            .and_then(|gravity| capabilities.register(gravity))
            .and_then(|()| capabilities.register(JointStrength::default()))
            .and_then(|()| capabilities.register(Stretch::default()))
            .expect(REGISTERED);
        Self {
            capabilities,
            handles: default(),
            entities: default(),
            proxies: default(),
            tied: default(),
            clock: default(),
        }
    }
}

impl StretchContext {
    /// The library's own simulation, to read.
    pub fn stretch(&self) -> &Stretch {
        self.capability()
    }

    /// The same to change, as for an impulse or a contact filter.
    pub fn stretch_mut(&mut self) -> &mut Stretch {
        self.capability_mut()
    }

    /// The handle of an entity's object, once that has been made. `H` is a kind of handle, or `ObjectHandle`.
    pub fn handle<H: TryFrom<ObjectHandle>>(&self, entity: Entity) -> Option<H> {
        H::try_from(*self.handles.get(&entity)?).ok()
    }

    /// The entity of an object.
    pub fn entity(&self, handle: impl Into<ObjectHandle>) -> Option<Entity> {
        self.entities.get(&handle.into()).copied()
    }

    /// The rope of an entity, with all its readings.
    pub fn rope(&self, entity: Entity) -> Option<&plain::Rope> {
        self.stretch().rope(self.handle(entity)?).ok()
    }

    /// The cloth of an entity, with all its readings.
    pub fn cloth(&self, entity: Entity) -> Option<&plain::Cloth> {
        self.stretch().cloth(self.handle(entity)?).ok()
    }

    /// The soft body of an entity, with all its readings.
    pub fn soft_shell(&self, entity: Entity) -> Option<&plain::SoftShell> {
        self.stretch().soft_shell(self.handle(entity)?).ok()
    }

    /// The solid of an entity, with all its readings.
    pub fn soft_solid(&self, entity: Entity) -> Option<&plain::SoftSolid> {
        self.stretch().soft_solid(self.handle(entity)?).ok()
    }

    /// The first object that a ray meets within `max_toi` lengths of its `direction`. Colliders do not stop the ray.
    /// Ropes and links count as `margin` metres thicker all round.
    pub fn cast_ray(
        &self,
        origin: Vect,
        direction: Vect,
        max_toi: f32,
        margin: f32,
    ) -> Option<StretchHit> {
        let hit = self.stretch().cast_ray(&rapier::Ray::new(origin, direction), max_toi, margin)?;
        let entity = self.entity(hit.object)?;
        Some(StretchHit {
            entity,
            time_of_impact: hit.time_of_impact,
            point: hit.position,
            normal: hit.normal,
            anchor: hit.anchor.and_then(|anchor| Anchor::on_object(entity, anchor)),
        })
    }

    pub(super) fn capability<C: Capability>(&self) -> &C {
        self.capabilities.get().expect(REGISTERED)
    }

    pub(super) fn capability_mut<C: Capability>(&mut self) -> &mut C {
        self.capabilities.get_mut().expect(REGISTERED)
    }

    /// Checks that an entity has no object but `own`.
    pub(super) fn check_vacant(
        &self,
        entity: Entity,
        own: Option<ObjectHandle>,
    ) -> Result<(), ComponentError> {
        let crowded =
            "stand for one object only: spawn an entity for each link, rope, grip, cloth and so on";
        (self.handle(entity) == own).then_some(()).ok_or(ComponentError::Needs(crowded))
    }

    /// Makes `handle` the object of `entity`, in place of any other.
    pub(super) fn bind(&mut self, entity: Entity, handle: ObjectHandle) {
        self.unbind(entity);
        self.handles.insert(entity, handle);
        self.entities.insert(handle, entity);
    }

    pub(super) fn unbind(&mut self, entity: Entity) {
        if let Some(handle) = self.handles.remove(&entity) {
            self.entities.remove(&handle);
        }
    }
}

/// A context, with Rapier's part of it.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Context {
    pub entity: Entity,
    pub own: &'static mut StretchContext,
    pub simulation: &'static mut RapierContextSimulation,
    pub bodies: &'static mut RapierRigidBodySet,
    pub colliders: &'static mut RapierContextColliders,
    pub joints: &'static mut RapierContextJoints,
    pub configuration: &'static mut RapierConfiguration,
}

impl ContextItem<'_, '_> {
    /// The simulation, and the Rapier world that it acts in.
    pub fn split(&mut self) -> (&mut StretchContext, RapierSets<'_>) {
        let (simulation, bodies, joints) =
            (&mut *self.simulation, &mut *self.bodies, &mut *self.joints);
        let world = RapierSets {
            gravity: self.configuration.gravity,
            integration_parameters: &simulation.integration_parameters,
            islands: &mut simulation.islands,
            broad_phase: &simulation.broad_phase,
            narrow_phase: &simulation.narrow_phase,
            bodies: &mut bodies.bodies,
            colliders: &mut self.colliders.colliders,
            impulse_joints: &mut joints.impulse_joints,
            multibody_joints: &mut joints.multibody_joints,
            soft_bodies: &mut bodies.soft_bodies,
        };
        (&mut self.own, world)
    }

    /// The simulation, to add objects to and remove them from.
    pub fn stretch(&mut self) -> plain::StretchMut<'_> {
        let (own, world) = self.split();
        own.stretch_mut().in_world(world)
    }

    pub fn set_enabled<C: Capability>(&mut self, enabled: bool) -> Result<(), StretchError> {
        let (own, world) = self.split();
        let name = own.capability::<C>().name();
        own.capabilities.set_enabled(name, enabled, world)
    }

    /// Removes the object of `entity`, unless it has broken or gone with what it was on.
    pub fn remove(&mut self, entity: Entity) {
        if let Some(handle) = self.own.handle::<ObjectHandle>(entity) {
            self.stretch().remove(handle).ok();
            self.own.unbind(entity);
        }
    }
}
