//! The contact planes of the simple solids, found for a lane of particles at once.

// Iterator adaptors take closures, which are not always inlined into the SIMD code around them.
#![allow(clippy::needless_range_loop)]

use super::{ContactBlock, TINY};
use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::{Field, Lanes, Vector};
use crate::numerics::particles::{BLOCK, Particles};

/// The most times that a particle looks along its path for a better plane.
pub(crate) const LOOKS: usize = 6;

/// All that is within `rounding` of a box, at the start of a step. The box of a ball is a point, that of
/// a capsule a segment, and that of a half-space is endless.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RoundedBox<const D: usize> {
    /// The frame that `mins` and `maxs` are in.
    pub origin: [f32; D],
    pub axes: [[f32; D]; D],
    pub mins: [f32; D],
    pub maxs: [f32; D],
    pub rounding: f32,
    /// A point `x` of it moves at `velocity + swing·(x − origin)`.
    pub velocity: [f32; D],
    pub swing: [[f32; D]; D],
    /// The velocity of the point that it turns about.
    pub drift: [f32; D],
    pub friction: f32,
}

/// How the particles may move in one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flight<const D: usize> {
    pub dt: f32,
    pub gravity: [f32; D],
    /// How far from a surface a particle rests, and the most that it is lifted out of an overlap.
    pub radius: f32,
    pub lift: f32,
    /// A particle gets a plane if the solid is within `reach + lead·speed`.
    pub reach: f32,
    pub lead: f32,
}

/// A plane for each lane, which its particle starts `gap` outside of. It was found at a `point` of the surface.
#[derive(Clone, Copy)]
struct Touch<F, const D: usize> {
    normal: Vector<F, D>,
    gap: F,
    point: Vector<F, D>,
}

/// The same for one particle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sighting<const D: usize> {
    pub slot: usize,
    pub normal: [f32; D],
    pub gap: f32,
    pub point: [f32; D],
}

impl<const D: usize> Particles<D> {
    /// Adds the planes of `solid` to `blocks`, and lifts the particles out of it. Pins get none, and
    /// neither do the slots of `exempt`, which are in order. Returns how many particles rest on it, and how many are inside.
    pub fn find_planes(
        &mut self,
        solid: &RoundedBox<D>,
        flight: &Flight<D>,
        exempt: impl Iterator<Item = usize>,
        blocks: &mut Vec<ContactBlock<D>>,
    ) -> [usize; 2] {
        let mut exempt = exempt.peekable();
        let mut free_lanes = |inv_mass: &[f32], first: usize| {
            let mut free: [f32; BLOCK] = std::array::from_fn(|lane| inv_mass[first + lane]);
            while let Some(slot) = exempt.next_if(|&slot| slot < first + BLOCK) {
                free[slot % BLOCK] = 0.0;
            }
            free
        };
        with_lanes!(self.lanes, l => find(l, self, solid, flight, &mut free_lanes, blocks))
    }

    /// Lists the same planes one by one, in the order of their slots, and lifts no particle.
    pub fn sight_planes(
        &self,
        solid: &RoundedBox<D>,
        flight: &Flight<D>,
        sightings: &mut Vec<Sighting<D>>,
    ) {
        with_lanes!(self.lanes, l => sight(l, self, solid, flight, sightings));
    }
}

/// The planes of the particles at `x` with the velocity `v`, and a number that is positive for each that is `free` and
/// may reach its plane. It is `None` if none does.
#[inline(always)]
fn seek<L: Lanes, const D: usize>(
    l: L,
    (solid, flight): (&RoundedBox<D>, &Flight<D>),
    [x, v]: [Vector<L::F, D>; 2],
    free: L::F,
) -> Option<(Touch<L::F, D>, L::F)> {
    let relative = v - solid.velocity_at(l, x);
    let reach = l.sqrt(relative.dot(relative)) * l.splat(flight.lead) + l.splat(flight.reach);
    let within = reach + l.splat(solid.rounding);
    let near = l.if_less(solid.distance_squared(l, x), within * within, free, l.splat(0.0));
    if !l.any_positive(near) {
        return None;
    }
    let touch = solid.touch(l, x, l.splat_vector([0.0; D]), flight.radius);
    Some((look_ahead(l, solid, flight, (x, v), touch, near), near))
}

#[inline(always)]
fn sight<L: Lanes, const D: usize>(
    l: L,
    particles: &Particles<D>,
    solid: &RoundedBox<D>,
    flight: &Flight<D>,
    sightings: &mut Vec<Sighting<D>>,
) {
    let slots = particles.slots();
    let (position, velocity) =
        (Field::read(&particles.position, slots), Field::read(&particles.velocity, slots));
    let (mut normals, mut points, mut gaps, mut nears) =
        ([[0.0; BLOCK]; D], [[0.0; BLOCK]; D], [0.0; BLOCK], [0.0; BLOCK]);
    for span in &particles.spans {
        for i in span.clone().step_by(L::N) {
            let (motion, free) =
                ([position.load(l, i), velocity.load(l, i)], l.load(&particles.inv_mass, i));
            let Some((touch, near)) = seek(l, (solid, flight), motion, free) else { continue };
            Field::write(&mut normals, BLOCK).store(l, 0, touch.normal);
            Field::write(&mut points, BLOCK).store(l, 0, touch.point);
            l.store(touch.gap, &mut gaps, 0);
            l.store(near, &mut nears, 0);
            for lane in (0..L::N).filter(|&lane| nears[lane] > 0.0) {
                let (normal, point) = (
                    std::array::from_fn(|it| normals[it][lane]),
                    std::array::from_fn(|it| points[it][lane]),
                );
                sightings.push(Sighting { slot: i + lane, normal, gap: gaps[lane], point });
            }
        }
    }
}

#[inline(always)]
fn find<L: Lanes, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    solid: &RoundedBox<D>,
    flight: &Flight<D>,
    free_lanes: &mut dyn FnMut(&[f32], usize) -> [f32; BLOCK],
    blocks: &mut Vec<ContactBlock<D>>,
) -> [usize; 2] {
    let slots = particles.slots();
    let mut position = Field::write(&mut particles.position, slots);
    let velocity = Field::read(&particles.velocity, slots);
    let (zero, one, nothing) = (l.splat(0.0), l.splat(1.0), l.splat_vector([0.0; D]));

    let (mut resting, mut inside, turns) = (zero, zero, solid.swing != [[0.0; D]; D]);
    for first in particles.spans.iter().flat_map(|span| span.clone().step_by(BLOCK)) {
        let (free, count) = (free_lanes(&particles.inv_mass, first), blocks.len());
        for lane in (0..BLOCK).step_by(L::N) {
            let (x, v) = (position.load(l, first + lane), velocity.load(l, first + lane));
            let Some((Touch { normal, gap, point }, near)) =
                seek(l, (solid, flight), [x, v], l.load(&free, lane))
            else {
                continue;
            };
            let mut velocity = solid.velocity_at(l, point);
            if turns {
                // Its surface goes along a chord. A particle that followed the tangent would spiral outwards.
                let inward = l.transform(&solid.swing, velocity - l.splat_vector(solid.drift));
                velocity =
                    velocity + (inward - normal * normal.dot(inward)) * l.splat(0.5 * flight.dt);
            }
            let counted = l.if_less(zero, near, one, zero);
            resting = resting + l.if_less(gap, l.splat(0.5 * flight.radius), counted, zero);

            inside = inside + l.if_less(gap, l.splat(-flight.radius), counted, zero);
            let lift = l.min(l.max(zero, zero - gap), l.splat(flight.lift));
            let x = l.if_positive(near, x + normal * lift, x);
            position.store(l, first + lane, x);
            let offset = normal.dot(x + velocity * l.splat(flight.dt)) - l.max(zero, gap);
            if blocks.len() == count {
                blocks.push(ContactBlock::new(first, solid.friction));
                blocks[count].moving = solid.velocity != [0.0; D] || solid.swing != [[0.0; D]; D];
            }
            blocks[count].set_lanes(
                l,
                lane,
                l.if_positive(near, normal, nothing),
                l.if_less(zero, near, offset, zero),
                l.if_positive(near, velocity, nothing),
            );
        }
    }
    [l.reduce(resting, |a, b| a + b) as usize, l.reduce(inside, |a, b| a + b) as usize]
}

/// A plane reaches beyond its solid, and would stop a particle that flies past. Where the path crosses
/// it, look again: the plane there fits better, if the start is outside of it too.
#[inline(always)]
fn look_ahead<L: Lanes, const D: usize>(
    l: L,
    solid: &RoundedBox<D>,
    flight: &Flight<D>,
    (x, v): (Vector<L::F, D>, Vector<L::F, D>),
    mut touch: Touch<L::F, D>,
    near: L::F,
) -> Touch<L::F, D> {
    let (zero, dt, drift) = (l.splat(0.0), l.splat(flight.dt), l.splat_vector(solid.velocity));
    let turning = touch.normal * touch.normal.dot(solid.velocity_at(l, touch.point) - drift);
    let travel = (v - drift - turning + l.splat_vector(flight.gravity) * dt) * dt;
    let (mut good, mut too_far) = (zero, l.splat(f32::INFINITY));
    for _ in 0..LOOKS {
        let approach = zero - travel.dot(touch.normal);
        let unsettled = touch.gap - good * approach - l.splat(0.01 * flight.radius);
        let looking = l.min(near, l.min(approach - touch.gap, unsettled));
        if !l.any_positive(looking) {
            break;
        }
        let share = l.min(touch.gap / approach, (good + too_far) * l.splat(0.5));
        let next = solid.touch(l, x, travel * share, flight.radius);
        let better = l.if_less(next.gap, zero, zero, looking);
        touch.normal = l.if_positive(better, next.normal, touch.normal);
        touch.point = l.if_positive(better, next.point, touch.point);
        touch.gap = l.if_less(zero, better, next.gap, touch.gap);
        good = l.if_less(zero, better, share, good);
        too_far = l.if_less(better, looking, share, too_far);
    }
    touch
}

impl<const D: usize> RoundedBox<D> {
    #[inline(always)]
    fn velocity_at<L: Lanes>(&self, l: L, point: Vector<L::F, D>) -> Vector<L::F, D> {
        l.splat_vector(self.velocity)
            + l.transform(&self.swing, point - l.splat_vector(self.origin))
    }

    /// From the box itself, without its rounding.
    #[inline(always)]
    fn distance_squared<L: Lanes>(&self, l: L, point: Vector<L::F, D>) -> L::F {
        let (arm, mut sum) = (point - l.splat_vector(self.origin), l.splat(0.0));
        for axis in 0..D {
            let p = l.splat_vector(self.axes[axis]).dot(arm);
            let beyond = l.max(
                l.splat(0.0),
                l.max(l.splat(self.mins[axis]) - p, p - l.splat(self.maxs[axis])),
            );
            sum = sum + beyond * beyond;
        }
        sum
    }

    /// The plane that is nearest to `x + ahead`, for a particle of `radius` at `x`.
    #[inline(always)]
    fn touch<L: Lanes>(
        &self,
        l: L,
        x: Vector<L::F, D>,
        ahead: Vector<L::F, D>,
        radius: f32,
    ) -> Touch<L::F, D> {
        let (normal, distance) = self.nearest(l, x + ahead);
        let gap = distance - l.splat(radius) - normal.dot(ahead);
        Touch { normal, gap, point: x + ahead - normal * distance }
    }

    /// The outward normal and the signed distance. With `p` the point in the box's frame:
    ///
    /// ```text
    /// outside the box: along p − clamp(p, mins, maxs)        inside: through the nearest face
    /// ```
    #[inline(always)]
    fn nearest<L: Lanes>(&self, l: L, point: Vector<L::F, D>) -> (Vector<L::F, D>, L::F) {
        let (zero, arm) = (l.splat(0.0), point - l.splat_vector(self.origin));
        let (mut out, mut face) = (l.splat_vector([0.0; D]), l.splat_vector([0.0; D]));
        let mut height = l.splat(f32::NEG_INFINITY);
        for axis in 0..D {
            let along = l.splat_vector(self.axes[axis]);
            let p = along.dot(arm);
            let (below, above) = (l.splat(self.mins[axis]) - p, p - l.splat(self.maxs[axis]));
            let outward = along * l.if_less(above, below, l.splat(-1.0), l.splat(1.0));
            let beyond = l.max(above, below);
            out = out + outward * l.max(zero, beyond);
            face = l.if_positive(beyond - height, outward, face);
            height = l.max(height, beyond);
        }
        let length = l.sqrt(out.dot(out));
        let outside = out.dot(out) - l.splat(TINY);
        let normal = l.if_positive(outside, out * (l.splat(1.0) / length), face);
        (normal, l.if_less(zero, outside, length, height) - l.splat(self.rounding))
    }
}
