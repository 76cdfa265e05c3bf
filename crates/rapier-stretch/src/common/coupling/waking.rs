//! When the pull of objects wakes a body, and when it lets the body sleep.

use super::common::world::{
    BODY_CALM_TIME, BodyState, Environment, F32_ROUNDING, REST_SPEED, RapierSets, SpatialVector64,
    XPBD_REST_SPEED, narrow, wide,
};
use super::prediction::Record;
use super::solver_body::SolverBody;
use crate::base::STANDARD_GRAVITY;

/// A sleeping body wakes when the pull changes by this share of the pull and its own weight.
const NOTICED: f64 = 0.002;
/// The same under a cloth or a soft body, or in a chain of joints, where the force is noisier.
const NOTICED_IN_NOISE: f64 = 0.02;
/// The same for a body that stands on something. A flag on a crate must not keep the pile awake.
const NOTICED_STANDING: f64 = 0.1;
/// A pull that lifts or drags with this share of what presses a body down may be moving it.
const CARRIED: f32 = 0.1;
/// A body at rest may be this far from where it should be, in m. It is a tenth of Rapier's own slop.
const UNSEEN_MOVE: f64 = 5e-4;
/// The same in a chain of joints, which Rapier leaves a little open under any load.
const UNSEEN_GAP: f64 = 4e-3;
/// The size, in m, by which the turn of a smaller body or of one with no collider is judged.
const LEAST_REACH: f32 = 0.1;

/// How a body stands towards sleep, once its step has been solved.
impl SolverBody {
    /// Notes how long it has been at rest, and returns whether Rapier must be told of its pose.
    ///
    /// Any write of a pose, however small, restarts Rapier's wait for sleep, for the body and all that it
    /// touches. So the pose of a body at rest is left as it is for as long as the error does not show.
    pub(super) fn judge(&mut self, environment: &Environment, world: &RapierSets<'_>) -> bool {
        let (body, unit) = (&world.bodies[self.body], world.length_unit());
        let [offset, speed] = self.correction(body);
        let reach = f64::from(body.mass_properties().max_extent().max(LEAST_REACH * unit));
        let error = (offset.linear.norm() + offset.angular.norm() * reach) / f64::from(unit);
        let shows = error > UNSEEN_MOVE && (error > UNSEEN_GAP || !self.is_in_chain(world));
        let stands =
            || world.touching(self.body).next().is_some() && !self.is_carried(environment, world);
        let noisy = self.record.on_particles || self.is_in_chain(world);
        let noticed = if noisy { NOTICED_IN_NOISE } else { NOTICED };
        if body.is_sleeping() {
            let changed = |share| self.differs(self.record.applied, share, world);
            let is_firm = || stands() && world.jointed(self.body).next().is_none();
            return shows || changed(noticed) && (changed(NOTICED_STANDING) || !is_firm());
        }

        let speed = (wide(body.linvel()) + speed.linear).norm();
        let rest = if noisy { XPBD_REST_SPEED.into() } else { REST_SPEED };
        let resolution = f64::from(F32_ROUNDING / world.dt()) * self.center.amax();
        let moving = self.record.restless || speed > (rest * f64::from(unit)).max(resolution);
        let unsettled = self.differs(self.record.means[0], 0.5 * noticed, world)
            || moving && self.differs(SpatialVector64::default(), noticed, world);
        let calm = !unsettled || stands();
        self.record.calm_for = if calm { self.record.calm_for + world.dt() } else { 0.0 };
        let too_fast_to_sleep =
            speed > f64::from(body.activation().normalized_linear_threshold * unit);
        shows || too_fast_to_sleep || self.record.calm_for < BODY_CALM_TIME
    }

    /// Whether objects lift or drag it, and do not just lie on it. Rapier would let it sleep on its way.
    fn is_carried(&self, environment: &Environment, world: &RapierSets<'_>) -> bool {
        let (body, pull) = (&world.bodies[self.body], narrow(self.record.pull.linear));
        let weight =
            environment.gravity_at(body.center_of_mass()) * (body.mass() * body.gravity_scale());
        let pressing = pull.dot(weight.normalize_or_zero()).max(0.0);
        (pull - weight.normalize_or_zero() * pressing).length()
            > CARRIED * (weight.length() + pressing)
    }

    /// Whether the pull differs from `other` by over `share` of that and the body's weight.
    fn differs(&self, other: SpatialVector64, share: f64, world: &RapierSets<'_>) -> bool {
        let mass = world.bodies[self.body].mass();
        let weight = f64::from(mass.sqrt() * STANDARD_GRAVITY * world.length_unit());
        self.mobility.is_some_and(|w| {
            w.scale(self.record.pull - other).norm() > share * (w.scale(other).norm() + weight)
        })
    }

    /// Whether objects pulled it in its latest step, or in the latest that it was awake for.
    pub(super) fn is_loaded(&self) -> bool {
        [self.record.pull, self.record.means[0]] != [SpatialVector64::default(); 2]
    }

    /// Ends the step: keeps the pull for the next, and holds off sleep until the body has settled.
    pub(super) fn settle(&mut self, world: &mut RapierSets<'_>) {
        let (body, record) = (&world.bodies[self.body], &mut self.record);
        record.left_at = Some(*body.position());
        if self.mobility.is_none() {
            (record.means, record.unwritten) = Default::default();
        }
        let center = BodyState::of(body).center(self.local_center) + record.unwritten.linear;
        if !record.pull.norm().is_finite() || !self.center.norm().is_finite() {
            *record = Record::default();
        } else if (self.center - center).norm() > f64::from(F32_ROUNDING) * self.center.amax() {
            self.center = center;
        }
        if std::mem::take(&mut self.stopped_short) {
            // To the objects on it, that is a teleport.
            record.left_at = None;
        }
        if self.mobility.is_some() && !body.is_sleeping() {
            record.means = [record.pull, record.means[0]];
            if record.calm_for < BODY_CALM_TIME {
                world.put_off_sleep(self.body);
            }
        }
    }
}
