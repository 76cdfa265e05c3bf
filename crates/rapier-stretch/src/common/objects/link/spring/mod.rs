//! A spring between two anchors, carried by a Rapier joint.
//!
//! A stiff pull has to be solved together with the body's contacts and other joints, and only Rapier
//! can do that. So every link is a joint in the game's own set.
//! Before each step the joint is tuned so that Rapier's two-sided,
//! energy-losing motor behaves as the [`Law`] says.

mod effort;
mod joint;
mod lag;
mod passes;
#[cfg(feature = "serde")]
mod save;
mod tuning;

pub(crate) use effort::EffortPlanner;
pub(crate) use joint::{Ground, is_ours};

use super::common;
use common::rapier::*;
use common::world::{Anchor, F32_ROUNDING, REST_SPEED, RapierSets, SLEEP_ERROR, Site};
use passes::last_substep;
use tuning::Row;

/// How a spring's force depends on its length `l`: `stiffness·(l − rest) + damping·dl/dt`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Law {
    pub rest: f32,
    pub stiffness: f32,
    pub damping: f32,
    pub tension_only: bool,
    /// The tension at which it yields, in N.
    pub yield_force: Option<f32>,
    /// The push at which it does, as a positive force.
    pub crush_force: Option<f32>,
}

impl Law {
    /// The tension at a length and a rate of lengthening. A push is negative.
    pub fn force(&self, length: f32, rate: f32) -> f32 {
        let force = self.stiffness * (length - self.rest) + self.damping * rate;
        if self.tension_only && (length < self.rest || force < 0.0) {
            return 0.0;
        }
        self.limited(force)
    }

    /// What is left of a `force` once it has yielded to it.
    pub fn limited(&self, force: f32) -> f32 {
        let force = self.yield_force.map_or(force, |limit| force.min(limit));
        self.crush_force.map_or(force, |limit| force.max(-limit))
    }
}

/// The two ends of a spring at one moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub ends: [Site; 2],
    length: f32,
    rate: f32,
}

impl Span {
    #[inline]
    pub fn new(ends: [Site; 2]) -> Self {
        let mut span = Self { ends, length: 0.0, rate: 0.0 };
        span.measure();
        span
    }

    #[inline]
    fn measure(&mut self) {
        let chord = self.chord();
        self.length = chord.length();
        self.rate = if self.length > 0.0 { self.velocity().dot(chord) / self.length } else { 0.0 };
    }

    /// From the first end to the second.
    pub fn chord(&self) -> Vector {
        self.ends[1].position - self.ends[0].position
    }

    pub fn velocity(&self) -> Vector {
        self.ends[1].velocity - self.ends[0].velocity
    }

    pub fn length(&self) -> f32 {
        self.length
    }

    /// How fast it is lengthening.
    pub fn rate(&self) -> f32 {
        self.rate
    }

    /// The inverse mass that a force along the chord feels, in 1/kg.
    pub fn mobility(&self) -> f32 {
        let along = self.chord().normalize_or_zero();
        let movers = self.ends.iter().filter_map(|site| site.mover);
        movers.map(|mover| mover.response(along).dot(along)).sum()
    }

    /// Gives the second end an impulse, and the first its opposite, unless they sleep.
    pub fn push(&self, impulse: Vector, world: &mut RapierSets<'_>) {
        for (site, impulse) in self.ends.iter().zip([-impulse, impulse]) {
            if let Some(mover) = site.awake().filter(|mover| mover.response(impulse).is_finite()) {
                world.bodies[mover.body].apply_impulse_at_point(impulse, site.position, false);
            }
        }
    }

    pub fn is_asleep(&self) -> bool {
        self.ends.iter().any(|site| site.mover.is_some_and(|mover| mover.asleep))
    }

    /// Whether Rapier may have stopped an end short of a wall, which changes the length with no force.
    pub fn is_swept(&self) -> bool {
        self.ends.iter().any(|site| site.mover.is_some_and(|mover| mover.swept))
    }

    pub fn middle(&self) -> Vector {
        self.ends[0].position.midpoint(self.ends[1].position)
    }
}

/// Two anchors and the joint between them. The joint exists only while the capability is enabled.
#[derive(Clone, Debug)]
pub(crate) struct Spring {
    pub anchors: [Anchor; 2],
    /// As last measured.
    pub span: Span,
    /// What the joint is to do in the next step. It is `None` until the first.
    pub law: Option<Law>,
    joint: Option<ImpulseJointHandle>,
    row: Row,
    /// The length of Rapier's substeps for this joint in the latest step, in s.
    substep: f32,
    solved_force: Option<f32>,
    /// The force that `keep_awake` last saw.
    previous_force: f32,
    /// How gravity and the game's forces accelerate the second end against the first in this step, if it
    /// may be lone.
    ambient: Vector,
    /// The impulse that `catch_up` has lent the second end.
    lead: Vector,
}

/// A spring's body or joint is no longer in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Detached;

impl Spring {
    pub fn new(anchors: [Anchor; 2], span: Span) -> Self {
        Self {
            anchors,
            span,
            law: None,
            joint: None,
            row: Row::Idle,
            substep: 0.0,
            solved_force: None,
            previous_force: 0.0,
            ambient: Vector::ZERO,
            lead: Vector::ZERO,
        }
    }

    /// Before Rapier's step: makes the joint or takes it out as need be, and measures.
    #[inline]
    pub fn install(
        &mut self,
        user_data: u128,
        ground: &mut Ground,
        world: &mut RapierSets<'_>,
    ) -> Result<(), Detached> {
        if self.joint.is_none() {
            self.attach(user_data, ground, world);
        }
        self.measure(world)?;
        self.align_kinematic_ends(world);
        // Rapier panics on an enabled joint with a disabled body, and does not always disable it.
        if self.span.ends.iter().any(|site| site.disabled) {
            if self.joint.is_some() {
                self.withdraw(world);
            }
            self.solved_force = Some(0.0);
        }
        Ok(())
    }

    /// Reads where the ends are, and wakes a sleeping end if the other has been moved under load.
    #[inline]
    pub fn measure(&mut self, world: &mut RapierSets<'_>) -> Result<(), Detached> {
        let before = self.span.chord();
        for (site, anchor) in self.span.ends.iter_mut().zip(&self.anchors) {
            *site = anchor.locate(world).ok_or(Detached)?;
        }
        self.span.measure();
        if self.joint.is_some_and(|joint| !world.impulse_joints.contains(joint)) {
            return Err(Detached);
        }
        let taut = |law: Law| !law.tension_only || self.span.length > law.rest;
        if self.span.is_asleep() && self.span.chord() != before && self.law.is_some_and(taut) {
            self.wake(world);
        }
        Ok(())
    }

    /// Whether the hard stop of a stiff cord was pulling at the end of the latest step.
    pub fn has_caught(&self) -> bool {
        matches!(self.row, Row::Stop(_)) && self.solved_force > Some(0.0)
    }

    /// The tension that the joint carried at the end of the latest step, where `law` at the measured
    /// length would not tell: for a stiff spring that is mostly rounding error.
    pub fn solved_force(&self) -> Option<f32> {
        self.solved_force
    }

    /// After Rapier's step: reads the joint's impulse. A sleeping joint keeps its last reading.
    pub fn read_joint(&mut self, world: &RapierSets<'_>) {
        if let Some(joint) = self.joint.filter(|_| !self.span.is_asleep()) {
            let data = || Some(&world.impulse_joints.get(joint)?.data);
            let impulse = self
                .row
                .solved_impulse(self.law.is_some_and(|law| self.was_swept(&law, world.dt())), data);
            self.solved_force = impulse
                .map(|impulse| impulse / data().and_then(last_substep).unwrap_or(self.substep));
        }
    }

    /// Holds off Rapier's sleep until the ends have settled under `law`, and its `force` is steady.
    ///
    /// Rapier calls a body still at 0.1 m/s, which on a spring can be far from rest. A damped spring
    /// that creeps at speed `v` is `v·damping/stiffness` from rest. Speeds are taken from the `chord` that it started the step
    /// with, since among joints Rapier leaves bodies that stand still with some velocity.
    pub fn keep_awake(
        &mut self,
        law: &Law,
        (force, chord): (f32, Vector),
        world: &mut RapierSets<'_>,
    ) {
        let change = (force - std::mem::replace(&mut self.previous_force, force)).abs();
        if !self.span.ends.iter().any(|site| site.mover.is_some_and(|mover| mover.drowsy)) {
            return;
        }
        let creep_time = (law.damping / law.stiffness).max(0.1);
        let extension = (self.span.length() - law.rest).abs();
        // Below this speed a substep no longer changes an `f32` position.
        let size = self.span.middle().abs().max_element() + self.span.length();
        let resolution = F32_ROUNDING * size / world.dt();
        let (velocity, rate) = (
            (self.span.chord() - chord) / world.dt(),
            (self.span.length() - chord.length()) / world.dt(),
        );
        let settled = velocity.length()
            <= (REST_SPEED as f32 * world.length_unit()).max(resolution)
            && rate.abs() <= (SLEEP_ERROR as f32 * extension / creep_time).max(resolution);
        // A force that is read from the length has the rounding of that.
        let noise =
            if self.solved_force.is_some() { 0.0 } else { law.stiffness * F32_ROUNDING * size };
        if settled && change <= noise.max(SLEEP_ERROR as f32 * force.abs()) {
            return;
        }
        for mover in self.span.ends.iter().filter_map(Site::awake) {
            world.put_off_sleep(mover.body);
        }
    }

    pub fn wake(&self, world: &mut RapierSets<'_>) {
        for body in self.anchors.iter().filter_map(Anchor::body) {
            world.wake(body);
        }
    }

    /// Takes the joint out of the world, and wakes what it held.
    pub fn withdraw(&mut self, world: &mut RapierSets<'_>) {
        if let Some(joint) = self.joint.take().filter(|&j| joint::exists(j, world)) {
            world.impulse_joints.remove(joint, false);
        }
        (self.row, self.solved_force, self.lead) = (Row::Idle, None, Vector::ZERO);
        self.wake(world);
    }
}
