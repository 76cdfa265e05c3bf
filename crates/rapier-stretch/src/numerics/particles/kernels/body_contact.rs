//! Contact with a dynamic body that is far heavier than the particles on it.
//!
//! No one contact moves such a body by much. So all are solved at once against where it is, and it takes the sum of
//! their pushes afterwards.

// Iterator adaptors take closures, which are not always inlined into the SIMD code around them.
#![allow(clippy::needless_range_loop)]

use super::{Plane, TINY};
use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::{Field, Lanes, Vector};
use crate::numerics::particles::{BLOCK, Particles};

type Columns<const D: usize> = [[f32; BLOCK]; D];

/// One contact, as if its body went along a straight path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BodyContact<const D: usize> {
    pub plane: Plane<D>,
    /// Where on the plane the particle sticks, as that will be at the end of the step.
    pub anchor: [f32; D],
    /// From the body's centre of mass.
    pub arm: [f32; D],
}

/// Up to a block of them, each with a slot of its own.
#[derive(Clone, Debug)]
pub(crate) struct BodyContacts<const D: usize> {
    len: usize,
    slots: [u32; BLOCK],
    normal: Columns<D>,
    offset: [f32; BLOCK],
    velocity: Columns<D>,
    anchor: Columns<D>,
    arm: Columns<D>,
    /// The sum of each one's pushes in this step, as a mass times a distance.
    pushed: Columns<D>,
}

/// How far a body is from its straight path in one substep. The end of an arm `r` is off by `shift + turn·r`, less the
/// part of `arc·r` that lies in its plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Deviation<const D: usize> {
    pub shift: [f32; D],
    pub turn: [[f32; D]; D],
    pub arc: [[f32; D]; D],
}

/// What the contacts have done to their particles in one substep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pushes<const D: usize> {
    /// As a mass times a distance.
    pub sum: [f32; D],
    /// For each axis, the sum of the pushes, each times that part of its arm.
    pub by_arm: [[f32; D]; D],
    pub deepest: f32,
}

impl<const D: usize> BodyContacts<D> {
    /// At most [`BLOCK`] contacts, with their slots.
    pub fn new(contacts: impl Iterator<Item = (usize, BodyContact<D>)>) -> Self {
        let zeros = [[0.0; BLOCK]; D];
        let mut batch = Self {
            len: 0,
            slots: [0; BLOCK],
            normal: zeros,
            offset: [0.0; BLOCK],
            velocity: zeros,
            anchor: zeros,
            arm: zeros,
            pushed: zeros,
        };
        for (lane, (slot, contact)) in contacts.enumerate() {
            (batch.slots[lane], batch.len) = (slot as u32, lane + 1);
            batch.set(lane, contact);
        }
        batch
    }

    #[inline]
    pub fn set(&mut self, lane: usize, BodyContact { plane, anchor, arm }: BodyContact<D>) {
        for axis in 0..D {
            (self.normal[axis][lane], self.velocity[axis][lane]) =
                (plane.normal[axis], plane.velocity[axis]);
            (self.anchor[axis][lane], self.arm[axis][lane]) = (anchor[axis], arm[axis]);
        }
        self.offset[lane] = plane.offset;
    }

    #[inline]
    pub fn anchor(&self, lane: usize) -> [f32; D] {
        std::array::from_fn(|axis| self.anchor[axis][lane])
    }

    #[inline]
    pub fn pushed(&self, lane: usize) -> [f32; D] {
        std::array::from_fn(|axis| self.pushed[axis][lane])
    }
}

impl<const D: usize> Particles<D> {
    /// The law of [`solve_contacts`](Self::solve_contacts), with the slip measured from an anchor.
    pub fn solve_body_contacts(
        &mut self,
        batches: &mut [BodyContacts<D>],
        deviation: &Deviation<D>,
        friction: f32,
        remaining: f32,
    ) -> Pushes<D> {
        let mut parts =
            Parts { sum: [[0.0; BLOCK]; D], by_arm: [[[0.0; BLOCK]; D]; D], deepest: [0.0; BLOCK] };
        with_lanes!(self.lanes, l => solve(l, self, batches, (deviation, [friction, remaining]), &mut parts));
        Pushes {
            sum: totals(&parts.sum),
            by_arm: std::array::from_fn(|axis| totals(&parts.by_arm[axis])),
            deepest: fold(parts.deepest, f32::max),
        }
    }
}

/// [`Pushes`] in a part for each lane of a block, so that every width adds in the same order.
struct Parts<const D: usize> {
    sum: Columns<D>,
    by_arm: [Columns<D>; D],
    deepest: [f32; BLOCK],
}

#[inline(always)]
fn totals<const D: usize>(columns: &Columns<D>) -> [f32; D] {
    std::array::from_fn(|axis| fold(columns[axis], |a, b| a + b))
}

#[inline(always)]
fn fold(mut parts: [f32; BLOCK], join: impl Fn(f32, f32) -> f32) -> f32 {
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            parts[lane] = join(parts[lane], parts[lane + half]);
        }
    }
    parts[0]
}

#[inline(always)]
fn add_to<L: Lanes, const D: usize>(
    l: L,
    columns: &mut Columns<D>,
    lane: usize,
    more: Vector<L::F, D>,
) {
    let mut field = Field::write(columns, BLOCK);
    field.store(l, lane, field.load(l, lane) + more);
}

#[inline(always)]
fn solve<L: Lanes, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    batches: &mut [BodyContacts<D>],
    (deviation, [friction, remaining]): (&Deviation<D>, [f32; 2]),
    parts: &mut Parts<D>,
) {
    let (zero, tiny, slots) = (l.splat(0.0), l.splat(TINY), particles.slots());
    for batch in batches {
        let (mut moves, mut touches) = ([[0.0; BLOCK]; D], false);
        for lane in (0..batch.len).step_by(L::N) {
            let own = &batch.slots[lane..lane + L::N];
            let x = Field::read(&particles.position, slots).gather(l, own);
            let (n, arm) = (
                Field::read(&batch.normal, BLOCK).load(l, lane),
                Field::read(&batch.arm, BLOCK).load(l, lane),
            );
            let arc = l.transform(&deviation.arc, arm);
            let off = l.splat_vector(deviation.shift) + l.transform(&deviation.turn, arm)
                - (arc - n * n.dot(arc));
            let place =
                x - off + Field::read(&batch.velocity, BLOCK).load(l, lane) * l.splat(remaining);
            let depth = l.max(zero, l.load(&batch.offset, lane) - n.dot(place));
            let mut anchors = Field::write(&mut batch.anchor, BLOCK);
            if !l.any_positive(depth) {
                anchors.store(l, lane, place);
                continue;
            }
            let anchor = anchors.load(l, lane);
            let slip = (place - anchor) - n * n.dot(place - anchor);
            let distance = l.sqrt(slip.dot(slip));
            let held = slip * (l.min(distance, l.splat(friction) * depth) / (distance + tiny));
            anchors.store(l, lane, l.if_positive(depth, anchor + (slip - held), place));

            let w = l.gather(&particles.inv_mass, own);
            let moved = l.if_positive(l.min(depth, w), n * depth - held, l.splat_vector([0.0; D]));
            let push = moved * (l.splat(1.0) / (w + tiny));
            Field::write(&mut moves, BLOCK).store(l, lane, moved);
            add_to(l, &mut batch.pushed, lane, push);
            add_to(l, &mut parts.sum, lane, push);
            for axis in 0..D {
                add_to(l, &mut parts.by_arm[axis], lane, push * arm.0[axis]);
            }
            l.store(l.max(l.load(&parts.deepest, lane), depth), &mut parts.deepest, lane);
            touches = true;
        }
        for axis in 0..if touches { D } else { 0 } {
            let column = &mut particles.position[axis][..slots];
            for lane in 0..batch.len.min(BLOCK) {
                column[batch.slots[lane] as usize] += moves[axis][lane];
            }
        }
    }
}
