//! Stepping cloths and soft bodies, alone or together with those that they may touch.

mod friction;
mod listing;
mod lists;
mod meetings;
mod motion;
mod pair;
mod rest;
#[cfg(feature = "serde")]
mod save;
mod survey;

use super::StretchEvent;
use super::rapier::*;
use super::space::rapier::parry::bounding_volume::BoundingVolume;
use super::surroundings::Surroundings;
use super::swarm::Swarm;
use crate::check::MAX_SUBSTEPS;
use crate::clock;
pub(super) use friction::Footholds;
use meetings::Meetings;
pub(super) use rest::Bedtime;

/// One substep of a step, with its times in s.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tick {
    pub h: f32,
    pub dt: f32,
    /// From the step's start to the substep's start, and from the substep's end to the step's end.
    pub elapsed: f32,
    pub remaining: f32,
}

/// A cloth or a soft body, with its step taken apart so that several can take theirs together.
pub(super) trait Deformable: Send {
    fn swarm(&self) -> &Swarm;
    fn swarm_mut(&mut self) -> &mut Swarm;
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
        around: &Surroundings<'_>,
        emit: &mut dyn FnMut(StretchEvent),
    ) -> usize;
    /// Moves the particles, and solves its own constraints.
    fn deform(&mut self, tick: &Tick);
    /// Solves its contacts with solids, and ends the substep.
    fn settle(&mut self, tick: &Tick);
    fn end_step(&mut self, dt: f32, emit: &mut dyn FnMut(StretchEvent));
}

/// Scratch space for stepping.
#[derive(Clone, Debug, Default)]
pub(super) struct Crowd {
    meetings: Meetings,
    /// Whether any of the members collide with each other, or with themselves.
    meet: bool,
}

impl Tick {
    /// The substep of a step of `dt` that has `done` of its `count` before it.
    pub fn new(dt: f32, done: usize, count: usize) -> Self {
        let h = dt / count as f32;
        let [elapsed, remaining] = [done, count - done - 1].map(|count| count as f32 * h);
        Self { h, dt, elapsed, remaining }
    }
}

impl Crowd {
    /// Steps `members` in the same substeps of a step of `dt`. `around` gives the surroundings at a point,
    /// and `emit` is told which member an event is from. Returns the number of substeps.
    pub fn step<'a>(
        &mut self,
        members: &mut [&mut dyn Deformable],
        dt: f32,
        around: impl Fn(Vector) -> Surroundings<'a>,
        mut emit: impl FnMut(usize, StretchEvent),
    ) -> usize {
        let substeps = self.begin_step(members, None, around, &mut emit);
        for tick in (0..substeps).map(|done| Tick::new(dt, done, substeps)) {
            self.deform(members, &tick);
            members.iter_mut().for_each(|member| member.settle(&tick));
        }
        Self::end_step(members, dt, emit);
        substeps
    }

    /// Returns the number of substeps that they need. `others` is the speed of the fastest thing that
    /// moves them in those, but for themselves and solids.
    pub fn begin_step<'a>(
        &mut self,
        members: &mut [&mut dyn Deformable],
        others: Option<f32>,
        around: impl Fn(Vector) -> Surroundings<'a>,
        mut emit: impl FnMut(usize, StretchEvent),
    ) -> usize {
        let fastest = members.iter().map(|member| member.swarm().speed()).chain(others);
        let fastest = (members.len() > 1 || others.is_some()).then(|| fastest.fold(0.0, f32::max));
        let mut substeps = 1;
        for (index, member) in members.iter_mut().enumerate() {
            let around = around(member.swarm().bounds().center());
            member.swarm_mut().contacts.jostling = fastest;
            let usual = member.begin_step(&around, &mut |event| emit(index, event));
            substeps = substeps.max(with_effort(usual, *member, &around));
        }
        let colliding = members.iter().filter(|member| member.swarm().collide_objects).count();
        self.meet = colliding > 1 || members.iter().any(|member| member.self_collision().is_some());
        self.meetings.forget();
        substeps
    }

    /// The first part of a substep: their own constraints, and their contacts with each other.
    pub fn deform(&mut self, members: &mut [&mut dyn Deformable], tick: &Tick) {
        if self.meet {
            self.meetings.begin_substep(members);
        }
        members.iter_mut().for_each(|member| member.deform(tick));
        if self.meet {
            self.meetings.solve(members, tick);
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

impl Swarm {
    /// How far from its particles it may touch another object in a step of `dt`.
    pub fn leeway(&self, dt: f32) -> f32 {
        self.thickness + self.spacing + 2.0 * self.speed() * dt
    }
}

/// Scales a member's `usual` number of substeps. It keeps those that stop it from tunnelling or tearing.
fn with_effort(usual: usize, member: &dyn Deformable, around: &Surroundings<'_>) -> usize {
    let (swarm, dt) = (member.swarm(), around.dt);
    let folding = member.self_collision().map_or(f32::INFINITY, |_| swarm.folding_substep());
    let least = if member.is_fragile() {
        usual
    } else {
        clock::substeps(dt, swarm.longest_substep().min(folding), usual)
    };
    let scaled = usual as f32 * swarm.surface.effort * around.effort;
    (scaled.ceil() as usize).clamp(least, MAX_SUBSTEPS.max(least))
}

/// Brings up behind the first of `waiting` all that may touch it in a step of `dt`, or touch those. Returns
/// the size of that group.
pub(super) fn lead_group<T>(waiting: &mut [T], swarm: impl Fn(&T) -> &Swarm, dt: f32) -> usize {
    let reach = |swarm: &Swarm| swarm.bounds().add_half_extents(Vector::splat(swarm.leeway(dt)));
    let (mut size, mut done) = (1, 0);
    while done < size && swarm(&waiting[done]).collide_objects {
        let member = swarm(&waiting[done]);
        let (bounds, groups, first) = (reach(member), member.surface.groups, size);
        for next in first..waiting.len() {
            let other = swarm(&waiting[next]);
            if reach(other).intersects(&bounds) && other.surface.groups.test(groups) {
                waiting[size..=next].rotate_right(1);
                size += 1;
            }
        }
        done += 1;
    }
    size
}
