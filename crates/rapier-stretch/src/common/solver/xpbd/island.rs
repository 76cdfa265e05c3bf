//! Stepping cloths and soft bodies, alone or together with those that they may touch.

use super::body::ParticleBody;
use super::common::collision::{ColliderSource, Interior};
use super::common::coupling::{ConstraintRow, IslandBody, SolverBodies};
use super::common::rapier::*;
use super::common::world::{Environment, RapierSets, StretchEvent};
use super::rigid_bodies::RigidCopies;
use super::surface_contacts::SurfaceContacts;
use crate::base::{Label, MAX_SUBSTEPS, Meter, Ration, SubstepCount, Workload, clock};

/// One substep of a step, with its times in s.
#[derive(Clone, Copy, Debug)]
pub(crate) struct XpbdSubstep {
    pub h: f32,
    pub dt: f32,
    /// From the step's start to the substep's start, and from the substep's end to the step's end.
    pub elapsed: f32,
    pub remaining: f32,
}

/// A cloth, a soft body or a solid, with its step taken apart so that several can take theirs together.
pub(crate) trait Deformable: Send {
    fn label(&self) -> &Label;
    fn body(&self) -> &ParticleBody;
    fn body_mut(&mut self) -> &mut ParticleBody;
    /// Where its particles were as built, if it collides with itself.
    fn self_collision(&self) -> Option<&[Vector]>;
    fn interior(&self) -> Interior;
    /// Whether it does without its contacts with itself and with other objects for now.
    fn is_limp(&self) -> bool {
        false
    }
    /// Whether the inertia of its particles may change from substep to substep.
    fn has_ballast(&self) -> bool {
        false
    }
    /// Its particles have been moved between substeps, and it is not to spring back at once.
    fn accept_shape(&mut self) {}
    /// Whether fewer substeps could make it tear, so that no effort may lower them.
    fn is_fragile(&self) -> bool {
        false
    }
    /// The most substeps that it may go on with in a step of `dt`, if it `wants` so many.
    fn allowed_substeps(&self, wants: usize, _dt: f32) -> usize {
        wants
    }

    /// Takes every point `x` to `motion * x` at once.
    fn carry(&mut self, motion: Pose);

    /// Returns the number of substeps that it needs.
    fn begin_step(
        &mut self,
        environment: &Environment,
        colliders: ColliderSource<'_>,
    ) -> SubstepCount;

    /// The work of its own constraints in one substep.
    fn own_work(&self) -> u64;
    /// Moves the particles, and solves its own constraints.
    fn deform(&mut self, substep: &XpbdSubstep);
    /// Solves its contacts with the solids that do not yield, and ends the substep. It asks the `meter` before any work that
    /// can wait.
    fn settle(&mut self, substep: &XpbdSubstep, meter: &mut Meter);
    fn end_step(&mut self, dt: f32, emit: &mut dyn FnMut(StretchEvent));
}

/// Scratch space for stepping.
#[derive(Clone, Debug, Default)]
pub(crate) struct ParticleIsland {
    pub copies: RigidCopies,
    contacts: SurfaceContacts,
    /// Whether any of the members collide with each other, or with themselves, and the work of that in this step.
    meet: bool,
    layer_work: u64,
}

impl XpbdSubstep {
    /// The substep of a step of `dt` that has `done` of its `count` before it.
    pub fn new(dt: f32, done: usize, count: usize) -> Self {
        let h = dt / count as f32;
        let [elapsed, remaining] = [done, count - done - 1].map(|count| count as f32 * h);
        Self { h, dt, elapsed, remaining }
    }

    /// The share of the step that is done at its end.
    pub fn progress(&self) -> f64 {
        f64::from(1.0 - self.remaining / self.dt)
    }
}

impl dyn Deformable + '_ {
    /// Before Rapier's step: brings it up with the bodies that it is pinned to, if they have jumped, or have gone on while it
    /// was `paused`.
    pub fn follow_teleports(&mut self, paused: bool, world: &RapierSets<'_>) {
        if let Some(motion) = self.body().jump_of_holders(world) {
            self.carry(motion);
        }
        if paused {
            self.body_mut().resume(world);
        }
    }

    /// Releases a pin whose anchor is gone.
    pub fn lose_pin(&mut self, index: usize) -> StretchEvent {
        let label = self.label().clone();
        self.body_mut().lose_pin(index, &label)
    }

    /// Finds its contacts for this step, and how many substeps it needs.
    pub fn prepare(&mut self, environment: &Environment, colliders: ColliderSource<'_>) {
        self.body_mut().account.begin_step();
        let SubstepCount { base, wanted } = self.begin_step(environment, colliders);
        self.body_mut().substeps = with_effort(SubstepCount::new(base, wanted), self, environment);
    }

    /// Once it has been prepared: the work that it expects of this step.
    pub fn workload(&mut self) -> Workload {
        let (own, body) = (self.own_work(), self.body_mut());
        Workload {
            substeps: body.substeps,
            own,
            contacts: body.contacts.work().max(body.account.contacts),
            iterations: 0,
            search: body.account.collect(),
            layers: body.account.expected,
            rationed: body.account.rationed,
        }
    }
}

impl ParticleIsland {
    /// Takes a step of `dt` for `members` that have been prepared, in the substeps of their `ration`. `emit` is told which
    /// member an event is from.
    pub fn step(
        &mut self,
        members: &mut [&mut dyn Deformable],
        dt: f32,
        ration: &mut Ration,
        emit: impl FnMut(usize, StretchEvent),
    ) {
        self.begin_step(members, ration);
        for substep in (0..ration.substeps).map(|done| XpbdSubstep::new(dt, done, ration.substeps))
        {
            self.deform(members, &substep, &mut ration.meter);
            self.settle(members, &substep, &mut ration.meter);
        }
        self.end_step(members, dt, ration, emit);
    }

    /// Takes copies of an island's `bodies` and rows for `members` to move.
    pub fn take_bodies(
        &mut self,
        members: &mut [&mut dyn Deformable],
        bodies: (&[IslandBody], &[ConstraintRow]),
        solver_bodies: &SolverBodies,
        world: &RapierSets<'_>,
    ) {
        let needed = members.iter().any(|member| member.body().met.solved_with().next().is_some());
        let masses = members
            .iter()
            .filter(|_| needed && !bodies.1.is_empty())
            .flat_map(|member| &member.body().masses);
        self.copies.gather(
            if needed { bodies } else { (&[], &[]) },
            &solver_bodies.all,
            masses.sum(),
            world,
        );
        members.iter_mut().for_each(|member| {
            member.body_mut().join(&mut self.copies.all, solver_bodies, world.dt())
        });
    }

    pub fn begin_step(&mut self, members: &mut [&mut dyn Deformable], ration: &Ration) {
        let colliding =
            members.iter().filter(|member| member.body().collision.collide_objects).count();
        self.meet = colliding > 1 || members.iter().any(|member| member.self_collision().is_some());
        self.layer_work = 0;
        self.contacts.forget();
        members
            .iter_mut()
            .for_each(|it| it.body_mut().shortfall = ration.wanted as f32 / ration.substeps as f32);
    }

    /// The first part of a substep: their own constraints, and their contacts with each other and with bodies.
    pub fn deform(
        &mut self,
        members: &mut [&mut dyn Deformable],
        substep: &XpbdSubstep,
        meter: &mut Meter,
    ) {
        if self.meet {
            self.contacts.begin_substep(members, substep);
        }
        for member in members.iter_mut() {
            member.body_mut().begin_substep(&self.copies.all, substep);
            member.deform(substep);
        }
        if self.meet {
            let work = self.contacts.solve(members, substep, meter);
            self.layer_work += work;
            meter.add(work);
        }
        if !self.copies.all.is_empty() {
            self.copies.predict(substep);
            members
                .iter_mut()
                .for_each(|member| member.body_mut().solve_bodies(&mut self.copies.all, substep));
            members[0].body_mut().charge_contacts(self.copies.solve_rows(substep.h));
        }
    }

    /// The last part of a substep.
    pub fn settle(
        &self,
        members: &mut [&mut dyn Deformable],
        substep: &XpbdSubstep,
        meter: &mut Meter,
    ) {
        for member in members {
            member.settle(substep, meter);
            let (own, account) = (member.own_work(), &mut member.body_mut().account);
            account.charge(own);
            meter.add(account.collect());
        }
    }

    pub fn end_step(
        &self,
        members: &mut [&mut dyn Deformable],
        dt: f32,
        ration: &Ration,
        mut emit: impl FnMut(usize, StretchEvent),
    ) {
        let particles: usize = members.iter().map(|member| member.body().slots.len()).sum();
        for (index, member) in members.iter_mut().enumerate() {
            member.body_mut().leave(&self.copies.all, dt);
            member.end_step(dt, &mut |event| emit(index, event));
            let (own, body) = (member.own_work(), member.body_mut());
            let share =
                (self.layer_work as f64 * (body.slots.len() as f64 / particles as f64)) as u64;
            body.account.charge(share);
            body.account.contacts =
                std::mem::take(&mut body.contacts.work) / ration.substeps as u64;
            body.account.expect(share, ration.meter.has_hurried);
            body.account.end_step(own, ration);
        }
    }
}

impl ParticleBody {
    /// How far from its particles it may touch another object in a step of `dt`.
    pub fn leeway(&self, dt: f32) -> f32 {
        self.collision.half_gap + self.spacing + 2.0 * self.speed() * dt
    }
}

/// Scales a member's `usual` number of substeps. It keeps those that stop it from tunnelling or tearing.
fn with_effort(
    usual: SubstepCount,
    member: &dyn Deformable,
    environment: &Environment,
) -> SubstepCount {
    let (body, dt) = (member.body(), environment.dt);
    let folding = member.self_collision().map_or(f32::INFINITY, |_| body.folding_substep());
    let least = match member.is_fragile() {
        true => usual,
        false => SubstepCount::new(
            1,
            clock::substeps(dt, body.longest_substep().min(folding), usual.wanted),
        ),
    };
    let scaled = |count: usize| {
        ((count as f32 * body.dynamics.effort * environment.effort).ceil() as usize)
            .min(MAX_SUBSTEPS)
    };
    SubstepCount::new(scaled(usual.base), scaled(usual.wanted)).max(least)
}
