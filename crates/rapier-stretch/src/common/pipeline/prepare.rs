//! Preparing each object that is awake for its step: finding what is near it, and so which bodies it may act on.

use super::attachments::{Attachment, Attachments};
use super::common::collision::{ColliderSource, ContactFilter};
use super::common::coupling::SolverBodies;
use super::common::rapier::*;
use super::common::solver::xpbd::ParticleBody;
use super::common::world::{Environment, StepContext};
use super::islands::ObjectPairs;
use super::object_store::ObjectStore;
use super::state::State;
use crate::base::ObjectHandle;

/// All that is around the objects after Rapier's step. It is only read until the bodies are written back.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub step: &'a StepContext<'a>,
    pub environment: &'a Environment,
    pub filter: &'a ContactFilter,
}

impl Surroundings<'_> {
    pub fn meet(&self, body: RigidBodyHandle, solver_bodies: &mut SolverBodies) -> Option<usize> {
        solver_bodies.meet(body, self.step, &self.environment.motions)
    }

    pub fn colliders(&self) -> ColliderSource<'_> {
        ColliderSource::World(&self.step.world)
    }
}

impl State {
    /// Prepares one object of any kind.
    pub fn prepare(&mut self, object: ObjectHandle, pairs: &ObjectPairs, around: Surroundings<'_>) {
        if let ObjectHandle::Rope(rope) = object {
            let rope = &mut self.objects.ropes[rope];
            rope.contacts.filter = around.filter.of(object);
            rope.follow_teleports(&self.solver_bodies, &around.step.world);
            rope.begin_step(around.environment, around.step, &mut self.solver_bodies);
        }
        self.objects.brief(object, pairs, around.filter);
        if let Some(deformable) = self.objects.deformable(object) {
            deformable.prepare(around.environment, around.colliders());
        }
    }

    /// Adds the bodies that an object is held by or may touch.
    pub fn bodies_of(
        &self,
        object: ObjectHandle,
        attachments: &Attachments,
        bodies: &mut Vec<RigidBodyHandle>,
    ) {
        match (object, self.objects.sleep(object).filter(|sleep| sleep.is_asleep())) {
            (_, Some(sleep)) => bodies.extend(&sleep.bodies),
            (ObjectHandle::Link(_), _) => bodies.extend(
                attachments.all[attachments.owned_by(object)].iter().flat_map(Attachment::bodies),
            ),
            (ObjectHandle::Rope(rope), _) => bodies.extend(
                self.objects.ropes[rope].solver_bodies().map(|it| self.solver_bodies.all[it].body),
            ),
            _ => bodies.extend(
                self.objects.particle_body(object).into_iter().flat_map(|it| it.met.solved_with()),
            ),
        }
    }
}

impl ObjectStore {
    /// Tells a cloth or a soft body what it needs to know of the others, so that it can be prepared on any thread.
    pub fn brief(&mut self, object: ObjectHandle, pairs: &ObjectPairs, filter: &ContactFilter) {
        let Some(own) = self.particle_body(object).map(ParticleBody::speed) else { return };
        let speed = |other| match other {
            ObjectHandle::Rope(rope) => self.ropes[rope].speed(),
            _ => self.particle_body(other).map_or(0.0, ParticleBody::speed),
        };
        let jostling =
            pairs.neighbours(object).map(speed).reduce(f32::max).map(|fastest| fastest.max(own));
        if let Some(contacts) = self.deformable(object).map(|it| &mut it.body_mut().contacts) {
            (contacts.jostling, contacts.filter) = (jostling, filter.of(object));
        }
    }
}
