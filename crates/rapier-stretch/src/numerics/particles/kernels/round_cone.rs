//! Contact with tapered capsules, which the particles cannot move.
//!
//! A *round cone* is the hull of two spheres. A sphere and a capsule are special cases.

use super::TINY;
use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::{Field, Lanes, Scalar, Vector};
use crate::numerics::particles::{BLOCK, Column, Particles};

/// A round cone at the end of a substep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RoundCone<const D: usize> {
    start: [f32; D],
    axis: [f32; D],
    length: f32,
    radius: f32,
    /// The growth of the radius along the axis, and the tangent of the angle that has this sine.
    taper: f32,
    lean: f32,
    /// How far `start` has moved in the substep, and how much further each unit of length along the axis has.
    travel: [f32; D],
    sweep: [f32; D],
}

/// How particles keep clear of cones.
///
/// A triangle can cut into a sphere that all its corners are outside of. It cannot if they are `√(r² + c²)` from the
/// centre, where `c` is the radius of the least circle round the triangle. So each particle keeps that distance, and no face
/// needs a test of its own.
#[derive(Clone, Copy)]
pub(crate) struct Clearance<'a> {
    /// `c²` for each slot, and a factor on it.
    pub squared_spans: &'a [f32],
    pub span_share: f32,
    pub friction: f32,
}

/// A sphere round the free particles of each block.
#[derive(Clone, Debug)]
pub(crate) struct BlockBounds<const D: usize> {
    /// For each block, the slot at its centre and its largest `c`.
    hubs: Vec<(u32, f32)>,
    center: [Column; D],
    radius: Column,
}

impl<const D: usize> RoundCone<D> {
    /// Between two spheres, whose centres have moved by `travels` in the substep.
    #[inline]
    pub fn new(centers: [[f32; D]; 2], radii: [f32; 2], travels: [[f32; D]; 2]) -> Self {
        let span = Vector(centers[1]) - Vector(centers[0]);
        let length = span.dot(span).sqrt();
        if 0.99 * length <= (radii[1] - radii[0]).abs() {
            let end = usize::from(radii[1] > radii[0]);
            let (start, radius, travel, zero) = (centers[end], radii[end], travels[end], [0.0; D]);
            return Self {
                start,
                axis: zero,
                length: 0.0,
                radius,
                taper: 0.0,
                lean: 0.0,
                travel,
                sweep: zero,
            };
        }
        let (per_length, taper) = (1.0 / length, (radii[1] - radii[0]) / length);
        Self {
            start: centers[0],
            axis: (span * per_length).0,
            length,
            radius: radii[0],
            taper,
            lean: taper / (1.0 - taper * taper).sqrt(),
            travel: travels[0],
            sweep: ((Vector(travels[1]) - Vector(travels[0])) * per_length).0,
        }
    }

    /// The way to a point from the centre of the cone's nearest sphere, and the radius of that sphere.
    #[inline]
    pub fn nearest_sphere(&self, point: [f32; D]) -> ([f32; D], f32) {
        let (way, radius, _) = self.nearest(Scalar, Vector(point));
        (way.0, radius)
    }

    /// The same, and how far along the axis that sphere is. With `s` along the axis and `ρ` away from it, that is at
    /// `s + lean·ρ`.
    #[inline(always)]
    fn nearest<L: Lanes>(&self, l: L, point: Vector<L::F, D>) -> (Vector<L::F, D>, L::F, L::F) {
        let (zero, axis) = (l.splat(0.0), l.splat_vector(self.axis));
        let d = point - l.splat_vector(self.start);
        let mut along = d.dot(axis);
        if self.lean != 0.0 {
            along = along + l.splat(self.lean) * l.sqrt(l.max(zero, d.dot(d) - along * along));
        }
        let along = l.min(l.max(along, zero), l.splat(self.length));
        (d - axis * along, l.splat(self.radius) + l.splat(self.taper) * along, along)
    }
}

impl<const D: usize> BlockBounds<D> {
    /// `hubs` has a slot near the middle of each block, and the largest `c` of the block's particles.
    pub fn new(hubs: Vec<(u32, f32)>) -> Self {
        let (center, radius) =
            (Column::zeros_per_axis(hubs.len()), Column::filled(hubs.len(), 0.0));
        Self { hubs, center, radius }
    }

    /// The centre and the radius of each sphere, as of the latest [`bound_blocks`](Particles::bound_blocks).
    pub fn spheres(&self) -> impl Iterator<Item = ([f32; D], f32)> + Clone {
        (0..self.hubs.len())
            .map(|i| (std::array::from_fn(|axis| self.center[axis][i]), self.radius[i]))
    }
}

impl<const D: usize> Particles<D> {
    /// Brings the spheres up to date. They include each particle's `c`.
    pub fn bound_blocks(&self, bounds: &mut BlockBounds<D>) {
        with_lanes!(self.lanes, l => bound(l, self, bounds));
    }

    /// Pushes the particles out of each cone in turn. Friction takes back up to `μ·depth` of their slip in the substep.
    pub fn collide_cones(
        &mut self,
        cones: &[RoundCone<D>],
        bounds: &mut BlockBounds<D>,
        clearance: Clearance<'_>,
        h: f32,
    ) {
        if !cones.is_empty() {
            self.bound_blocks(bounds);
            with_lanes!(self.lanes, l => collide(l, self, cones, bounds, clearance, h));
        }
    }
}

#[inline(always)]
fn bound<L: Lanes, const D: usize>(l: L, particles: &Particles<D>, bounds: &mut BlockBounds<D>) {
    let (zero, slots) = (l.splat(0.0), particles.slots());
    let (position, inv_mass) =
        (Field::read(&particles.position, slots), &particles.inv_mass[..slots]);
    for (block, &(hub, span)) in bounds.hubs.iter().enumerate() {
        let (center, mut furthest) = (position.load(Scalar, hub as usize).0, zero);
        for i in (block * BLOCK..(block + 1) * BLOCK).step_by(L::N) {
            let d = position.load(l, i) - l.splat_vector(center);
            furthest = l.max(furthest, l.if_less(zero, l.load(inv_mass, i), d.dot(d), zero));
        }
        bounds.center.iter_mut().zip(center).for_each(|(column, x)| column[block] = x);
        bounds.radius[block] = l.reduce(furthest, |a, b| if a < b { b } else { a }).sqrt() + span;
    }
}

#[inline(always)]
fn collide<L: Lanes, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    cones: &[RoundCone<D>],
    bounds: &BlockBounds<D>,
    clearance: Clearance<'_>,
    h: f32,
) {
    let (centers, blocks) = (Field::read(&bounds.center, bounds.radius.len()), bounds.hubs.len());
    let mut overlaps = [0.0; BLOCK];
    for cone in cones {
        for first in (0..blocks).step_by(L::N) {
            let (way, radius, _) = cone.nearest(l, centers.load(l, first));
            let reach = radius + l.load(&bounds.radius, first);
            let overlap = reach * reach - way.dot(way);
            if l.any_positive(overlap) {
                l.store(overlap, &mut overlaps, 0);
                for (block, &overlap) in (first..blocks).zip(&overlaps[..L::N]) {
                    if overlap > 0.0 {
                        collide_block(l, particles, (cone, block), clearance, h);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn collide_block<L: Lanes, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    (cone, block): (&RoundCone<D>, usize),
    clearance: Clearance<'_>,
    h: f32,
) {
    let (zero, tiny, slots) = (l.splat(0.0), l.splat(TINY), particles.slots());
    let mut position = Field::write(&mut particles.position, slots);
    for i in (block * BLOCK..(block + 1) * BLOCK).step_by(L::N) {
        let x = position.load(l, i);
        let (way, radius, along) = cone.nearest(l, x);
        let span = l.load(clearance.squared_spans, i) * l.splat(clearance.span_share);
        let (least, squared) = (radius * radius + span, way.dot(way));
        let overlap = l.if_less(zero, l.load(&particles.inv_mass, i), least - squared, zero);
        if !l.any_positive(overlap) {
            continue;
        }
        let distance = l.sqrt(squared);
        let (normal, depth) = (way * (l.splat(1.0) / (distance + tiny)), l.sqrt(least) - distance);
        let moved = x - Field::read(&particles.predicted, slots).load(l, i)
            + Field::read(&particles.velocity, slots).load(l, i) * l.splat(h);
        let slip = moved - l.splat_vector(cone.travel) - l.splat_vector(cone.sweep) * along;
        let slip = slip - normal * slip.dot(normal);
        let held = depth * l.splat(clearance.friction) / (l.sqrt(slip.dot(slip)) + tiny);
        let pushed = x + normal * depth - slip * l.min(l.splat(1.0), held);
        position.store(l, i, l.if_positive(overlap, pushed, x));
    }
}
