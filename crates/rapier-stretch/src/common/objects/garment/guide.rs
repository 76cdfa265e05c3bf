//! The pose that a garment is simulated about.
//!
//! It is the animated pose, as long as that moves as a body can. At the start, and after a cut, the guide glides there, so the
//! colliders push the cloth aside and do not appear in the middle of it.

use super::common::animation::Cone;
use super::common::rapier::*;
use crate::numerics::particles::{RoundCone, Shape, Tween};

/// The time that the glide from the bind pose takes, in s.
const START: f32 = 0.3;
/// The colliders grow from nothing in this time.
const GROWTH: f32 = 0.1;
/// A pose has been cut to if it moves faster than this, in m/s, on top of `CUT_RATIO` times its speed in the step before.
const CUT_SPEED: f32 = 15.0;
const CUT_RATIO: f32 = 3.0;
/// The speed of the glide after a cut, in m/s.
const GLIDE_SPEED: f32 = 5.0;
/// The longest glide, in s.
const LONGEST_GLIDE: f32 = 0.5;

/// All is in local space. A pair has the values at the start and at the end of the step.
#[derive(Clone, Debug, Default)]
pub(super) struct Guide {
    pub shapes: [Shape<DIM>; 2],
    pub cones: Vec<[Cone; 2]>,
    /// The share of their size that the colliders have.
    pub growth: [f32; 2],
    /// Until it meets the animated pose, in s.
    pub glide_left: f32,
    /// Of its fastest point in the latest step.
    pub speed: f32,
}

impl Guide {
    /// Goes back to the bind pose.
    pub fn start(&mut self, shape: &Shape<DIM>, cones: &[Cone]) {
        self.shapes.iter_mut().for_each(|it| it.set_between(shape, shape, 1.0));
        self.cones.clear();
        self.cones.extend(cones.iter().map(|&cone| [cone; 2]));
        (self.growth, self.glide_left, self.speed) = ([0.0; 2], START, 0.0);
    }

    /// Moves on by `dt`, towards the animated `shape` and `cones`.
    pub fn follow(
        &mut self,
        shape: &Shape<DIM>,
        cones: impl Iterator<Item = Cone>,
        dt: f32,
        length_unit: f32,
    ) {
        self.shapes.swap(0, 1);
        let mut travel = self.shapes[0].distance_to(shape);
        for (pair, cone) in self.cones.iter_mut().zip(cones) {
            *pair = [pair[1], cone];
            travel = travel.max(pair[0].travel_to(&cone));
        }
        if travel > (CUT_SPEED * length_unit + CUT_RATIO * self.speed) * self.glide_left.max(dt) {
            self.glide_left = (travel / (GLIDE_SPEED * length_unit)).min(LONGEST_GLIDE);
        }
        let share = dt / self.glide_left.max(dt);
        let [from, to] = &mut self.shapes;
        to.set_between(from, shape, share);
        self.cones.iter_mut().for_each(|[from, to]| *to = from.towards(to, share));
        self.growth = [self.growth[1], (self.growth[1] + dt / GROWTH).min(1.0)];
        (self.glide_left, self.speed) = ((self.glide_left - dt).max(0.0), travel * share / dt);
    }

    pub fn is_gliding(&self) -> bool {
        self.glide_left > 0.0
    }

    pub fn tween(&self, share: f32) -> Tween<'_, DIM> {
        Tween { shapes: &self.shapes, share }
    }

    pub fn growth_at(&self, share: f32) -> f32 {
        self.growth[0] + (self.growth[1] - self.growth[0]) * share
    }

    /// The most that a collider moves in the step, as a multiple of its radius with the `margin`.
    pub fn sweep(&self, margin: f32) -> f32 {
        let sweep =
            |[from, to]: &[Cone; 2]| from.travel_to(to) / (to.radii[0].min(to.radii[1]) + margin);
        self.cones.iter().map(sweep).fold(0.0, f32::max)
    }

    /// The colliders in the substep that goes `from` one share of the step `to` another, `margin` thicker.
    pub fn round_cones(
        &self,
        [from, to]: [f32; 2],
        margin: f32,
    ) -> impl Iterator<Item = RoundCone<DIM>> {
        let growth = self.growth_at(to);
        self.cones.iter().map(move |[first, last]| {
            let mut cone = first.towards(last, to);
            cone.radii = cone.radii.map(|radius| radius * growth);
            cone.round(
                margin * growth,
                [0, 1].map(|end| (last.centers[end] - first.centers[end]) * (to - from)),
            )
        })
    }
}
