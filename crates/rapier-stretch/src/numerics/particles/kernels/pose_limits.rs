//! What keeps particles near an animated pose. No particle looks at another.

use super::TINY;
use super::moving_frame::{Between, Tween};
use super::skinning::unit;
use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::{Field, Lanes, Vector};
use crate::numerics::particles::{Column, Particles};

/// A distance that is never reached. Its square is finite.
pub(crate) const UNLIMITED: f32 = 1e18;

/// For each slot. A column is empty if no particle has that limit.
#[derive(Clone, Debug, Default)]
pub(crate) struct PoseLimits {
    /// The square of the angular frequency of a spring to the pose.
    pub pull: Column,
    pub max_distance: Column,
    /// How far behind the pose a particle may go.
    pub backstop: Column,
    pub backstop_radius: f32,
}

impl<const D: usize> Particles<D> {
    /// Pulls each particle towards the `pose`, out of the sphere of its backstop, and within its maximum distance.
    ///
    /// ```text
    /// x ← x + (pose − x)·ω²h² / (1 + ω²h²)        the sphere's centre = pose − n·(backstop + radius)
    /// ```
    pub fn solve_pose_limits(&mut self, limits: &PoseLimits, pose: Tween<'_, D>, h: f32) {
        with_lanes!(self.lanes, l => solve(l, self, limits, pose, h));
    }

    /// Draws each particle within its `reach` of an anchor, which is the `share` of the way from one place to the next.
    /// These are [long-range attachments](super::tether) to pins that follow a pose.
    pub fn solve_moving_tethers(&mut self, anchors: &[[Column; D]; 2], reach: &[f32], share: f32) {
        with_lanes!(self.lanes, l => solve_tethers(l, self, anchors, reach, share));
    }
}

#[inline(always)]
fn solve_tethers<L: Lanes, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    [from, to]: &[[Column; D]; 2],
    reach: &[f32],
    share: f32,
) {
    let mut position = Field::write(&mut particles.position, reach.len());
    let anchor = Between::new([from, to], share, reach.len());
    for i in (0..reach.len()).step_by(L::N) {
        let x = within(l, position.load(l, i), anchor.load(l, i), l.load(reach, i));
        position.store(l, i, x);
    }
}

#[inline(always)]
fn solve<L: Lanes, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    limits: &PoseLimits,
    pose: Tween<'_, D>,
    h: f32,
) {
    let slots = particles.slots();
    let mut position = Field::write(&mut particles.position, slots);
    let (point, normal) = (pose.points(slots), pose.normals(slots));
    let radius = l.splat(limits.backstop_radius);

    for i in (0..slots).step_by(L::N) {
        let (mut x, target) = (position.load(l, i), point.load(l, i));
        if !limits.pull.is_empty() {
            let stiffness = l.load(&limits.pull, i) * l.splat(h * h);
            x = x + (target - x) * (stiffness / (l.splat(1.0) + stiffness));
        }
        if !limits.backstop.is_empty() {
            let normal = unit(l, normal.load(l, i));
            // With no normal there is no sphere.
            let radius = radius * normal.dot(normal);
            let d = x - target + normal * (l.load(&limits.backstop, i) + radius);
            let distance = l.sqrt(d.dot(d));
            let depth = radius - distance;
            x = l.if_positive(depth, x + d * (depth / (distance + l.splat(TINY))), x);
        }
        if !limits.max_distance.is_empty() {
            x = within(l, x, target, l.load(&limits.max_distance, i));
        }
        position.store(l, i, x);
    }
}

/// The nearest point to `x` that is within `reach` of `center`.
#[inline(always)]
fn within<L: Lanes, const D: usize>(
    l: L,
    x: Vector<L::F, D>,
    center: Vector<L::F, D>,
    reach: L::F,
) -> Vector<L::F, D> {
    let d = x - center;
    let excess = d.dot(d) - reach * reach;
    if !l.any_positive(excess) {
        return x;
    }
    l.if_positive(excess, center + d * (reach / l.sqrt(d.dot(d))), x)
}
