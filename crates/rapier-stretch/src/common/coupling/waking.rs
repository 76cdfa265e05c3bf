//! When the pull of ropes wakes a body, and when it lets the body sleep.

use super::common::world::{BODY_CALM_TIME, F32_ROUNDING, REST_SPEED, RapierSets, SpatialVector64};
use super::prediction::{BodyState, Record};
use super::solver_body::{Path, SolverBody};
use crate::base::STANDARD_GRAVITY;

/// A sleeping body wakes when the pull changes by this share of the pull and its own weight, or when
/// the ropes would have moved it by [`WAKING_MOVE`], in m.
const WAKING_CHANGE: f64 = 0.002;

const WAKING_MOVE: f64 = 1e-4;

impl SolverBody {
    /// Whether it sleeps under a pull that is no longer the one that it fell asleep with.
    pub(super) fn is_disturbed(&self, world: &RapierSets<'_>) -> bool {
        let body = &world.bodies[self.body];
        let moved = (self.center - BodyState::of(body).center(self.local_center)).norm();
        body.is_sleeping()
            && (self.differs(self.record.applied, WAKING_CHANGE, world)
                || moved > WAKING_MOVE * f64::from(world.length_unit()))
    }

    /// Whether the pull differs from `other` by over `share` of that and the body's weight.
    fn differs(&self, other: SpatialVector64, share: f64, world: &RapierSets<'_>) -> bool {
        let mass = world.bodies[self.body].mass();
        let weight = f64::from(mass.sqrt() * STANDARD_GRAVITY * world.length_unit());
        self.mobility.is_some_and(|w| {
            w.scale(self.record.pull - other).norm() > share * (w.scale(other).norm() + weight)
        })
    }

    /// If it sleeps and so do all that pull it, their pull stands. It may still be solved as a neighbour.
    pub fn keep_sleeping_pull(&mut self, world: &RapierSets<'_>) {
        if let Path::Track(track) = &mut self.path
            && !self.record.stirred
            && world.bodies[self.body].is_sleeping()
        {
            (track.foreseen, self.record.pull) = (SpatialVector64::default(), self.record.applied);
        }
    }

    /// Whether ropes pulled it in its latest step, or in the latest that it was awake for.
    pub(super) fn is_loaded(&self) -> bool {
        [self.record.pull, self.record.means[0]] != [SpatialVector64::default(); 2]
    }

    /// Ends the step: keeps the pull for the next, and holds off sleep until the body has settled.
    pub(super) fn settle(&mut self, world: &mut RapierSets<'_>) {
        let body = &world.bodies[self.body];
        self.record.left_at = Some(*body.position());
        let rounding = f64::from(F32_ROUNDING) * self.center.amax();
        let center = BodyState::of(body).center(self.local_center);
        let allowed = if body.is_sleeping() { f64::INFINITY } else { rounding };
        if !self.record.pull.norm().is_finite() || !self.center.norm().is_finite() {
            self.record = Record::default();
        } else if (self.center - center).norm() > allowed {
            self.center = center;
        }
        if self.mobility.is_none() {
            self.record.means = Default::default();
        }
        if self.mobility.is_none() || body.is_sleeping() {
            return;
        }
        let still =
            (REST_SPEED * f64::from(world.length_unit())).max(rounding / f64::from(world.dt()));
        let moving = self.record.restless || f64::from(body.linvel().length()) > still;
        let unsettled = self.differs(self.record.means[0], 0.5 * WAKING_CHANGE, world)
            || moving && self.differs(SpatialVector64::default(), WAKING_CHANGE, world);
        let record = &mut self.record;
        record.calm_for = if unsettled { 0.0 } else { record.calm_for + world.dt() };
        record.means = [record.pull, record.means[0]];

        if record.calm_for < BODY_CALM_TIME {
            world.put_off_sleep(self.body);
        }
    }
}
