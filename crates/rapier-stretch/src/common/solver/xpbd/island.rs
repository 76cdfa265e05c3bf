//! Stepping cloths and soft bodies, alone or together with those that they may touch.

use super::body::ParticleBody;
use super::common::collision::ColliderSource;
use super::common::rapier::*;
use super::common::world::{Environment, StretchEvent};
use super::surface_contacts::SurfaceContacts;
use crate::base::{MAX_SUBSTEPS, clock};

/// One substep of a step, with its times in s.
#[derive(Clone, Copy, Debug)]
pub(crate) struct XpbdSubstep {
    pub h: f32,
    pub dt: f32,
    /// From the step's start to the substep's start, and from the substep's end to the step's end.
    pub elapsed: f32,
    pub remaining: f32,
}

/// A cloth or a soft body, with its step taken apart so that several can take theirs together.
pub(crate) trait Deformable: Send {
    fn body(&self) -> &ParticleBody;
    fn body_mut(&mut self) -> &mut ParticleBody;
    /// Where its particles were as built, if it collides with itself.
    fn self_collision(&self) -> Option<&[Vector]>;
    /// Whether its faces are wound around an inside.
    fn is_closed(&self) -> bool;
    /// Whether fewer substeps could make it tear, so that no effort may lower them.
    fn is_fragile(&self) -> bool {
        false
    }
    /// Adds the bodies that it is pinned to.
    fn pinned_bodies(&self, _bodies: &mut Vec<RigidBodyHandle>) {}

    /// Returns the number of substeps that it needs.
    fn begin_step(
        &mut self,
        environment: &Environment,
        colliders: ColliderSource<'_>,
        emit: &mut dyn FnMut(StretchEvent),
    ) -> usize;
    /// Moves the particles, and solves its own constraints.
    fn deform(&mut self, substep: &XpbdSubstep);
    /// Solves its contacts with solids, and ends the substep.
    fn settle(&mut self, substep: &XpbdSubstep);
    fn end_step(&mut self, dt: f32, emit: &mut dyn FnMut(StretchEvent));
}

/// Scratch space for stepping.
#[derive(Clone, Debug, Default)]
pub(crate) struct ParticleIsland {
    contacts: SurfaceContacts,
    /// Whether any of the members collide with each other, or with themselves.
    meet: bool,
}

impl XpbdSubstep {
    /// The substep of a step of `dt` that has `done` of its `count` before it.
    pub fn new(dt: f32, done: usize, count: usize) -> Self {
        let h = dt / count as f32;
        let [elapsed, remaining] = [done, count - done - 1].map(|count| count as f32 * h);
        Self { h, dt, elapsed, remaining }
    }
}

impl ParticleIsland {
    /// Steps `members` in the same substeps. `emit` is told which member an event is from.
    /// Returns the number of substeps.
    pub fn step(
        &mut self,
        members: &mut [&mut dyn Deformable],
        environment: &Environment,
        colliders: ColliderSource<'_>,
        mut emit: impl FnMut(usize, StretchEvent),
    ) -> usize {
        let dt = environment.dt;
        let substeps = self.begin_step(members, None, environment, colliders, &mut emit);
        for substep in (0..substeps).map(|done| XpbdSubstep::new(dt, done, substeps)) {
            self.deform(members, &substep);
            members.iter_mut().for_each(|member| member.settle(&substep));
        }
        Self::end_step(members, dt, emit);
        substeps
    }

    /// Returns the number of substeps that they need. `others` is the speed of the fastest thing that
    /// moves them in those, but for themselves and solids.
    pub fn begin_step(
        &mut self,
        members: &mut [&mut dyn Deformable],
        others: Option<f32>,
        environment: &Environment,
        colliders: ColliderSource<'_>,
        mut emit: impl FnMut(usize, StretchEvent),
    ) -> usize {
        let fastest = members.iter().map(|member| member.body().speed()).chain(others);
        let fastest = (members.len() > 1 || others.is_some()).then(|| fastest.fold(0.0, f32::max));
        let mut substeps = 1;
        for (index, member) in members.iter_mut().enumerate() {
            member.body_mut().contacts.jostling = fastest;
            let usual = member.begin_step(environment, colliders, &mut |event| emit(index, event));
            substeps = substeps.max(with_effort(usual, *member, environment));
        }
        let colliding =
            members.iter().filter(|member| member.body().collision.collide_objects).count();
        self.meet = colliding > 1 || members.iter().any(|member| member.self_collision().is_some());
        self.contacts.forget();
        substeps
    }

    /// The first part of a substep: their own constraints, and their contacts with each other.
    pub fn deform(&mut self, members: &mut [&mut dyn Deformable], substep: &XpbdSubstep) {
        if self.meet {
            self.contacts.begin_substep(members);
        }
        members.iter_mut().for_each(|member| member.deform(substep));
        if self.meet {
            self.contacts.solve(members, substep);
        }
    }

    pub fn end_step(
        members: &mut [&mut dyn Deformable],
        dt: f32,
        mut emit: impl FnMut(usize, StretchEvent),
    ) {
        for (index, member) in members.iter_mut().enumerate() {
            member.end_step(dt, &mut |event| emit(index, event));
        }
    }
}

impl ParticleBody {
    /// How far from its particles it may touch another object in a step of `dt`.
    pub fn leeway(&self, dt: f32) -> f32 {
        self.collision.radius + self.spacing + 2.0 * self.speed() * dt
    }
}

/// Scales a member's `usual` number of substeps. It keeps those that stop it from tunnelling or tearing.
fn with_effort(usual: usize, member: &dyn Deformable, environment: &Environment) -> usize {
    let (body, dt) = (member.body(), environment.dt);
    let folding = member.self_collision().map_or(f32::INFINITY, |_| body.folding_substep());
    let least = if member.is_fragile() {
        usual
    } else {
        clock::substeps(dt, body.longest_substep().min(folding), usual)
    };
    let scaled = usual as f32 * body.dynamics.effort * environment.effort;
    (scaled.ceil() as usize).clamp(least, MAX_SUBSTEPS.max(least))
}
