//! The start of a substep for particles that are simulated in a moving frame, such as a garment in that of its wearer.

use super::records::pack_all;
use super::skinning::{Shape, unit};
use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::{Field, Lanes, Vector};
use crate::numerics::particles::quads::Gather;
use crate::numerics::particles::{BLOCK, Column, Particles};

/// What a frame's motion does in one substep. Matrices are given by their columns.
///
/// ```text
/// v ← of_position·x + of_velocity·v + kick        the air's velocity = wind − swirl·x
/// ```
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameForces<const D: usize> {
    pub of_position: [[f32; D]; D],
    pub of_velocity: [[f32; D]; D],
    pub kick: [f32; D],
    pub wind: [f32; D],
    pub swirl: [[f32; D]; D],
}

/// The air on a sheet whose normals are measured over two chords at each particle.
#[derive(Clone, Copy)]
pub(crate) struct Draught<'a, const D: usize> {
    /// `½·ρ·C·h / σ` for the flow that meets the sheet's face, and for the flow along it.
    pub drag: f32,
    pub skin: f32,
    /// What is slower than about `calm_speed` loses this share of its velocity too, as if by friction.
    pub calm: f32,
    pub calm_speed: f32,
    /// A factor on the air, for each slot.
    pub exposure: &'a [f32],
    pub normals: &'a [Column; D],
}

/// The `share` of the way from one shape to the next.
#[derive(Clone, Copy)]
pub(crate) struct Tween<'a, const D: usize> {
    pub shapes: &'a [Shape<D>; 2],
    pub share: f32,
}

/// A quantity of each slot, part of the way through a step.
pub(super) struct Between<'a, const D: usize>([Field<&'a [f32], D>; 2], f32);

impl<'a, const D: usize> Between<'a, D> {
    #[inline(always)]
    pub fn new([from, to]: [&'a [Column; D]; 2], share: f32, slots: usize) -> Self {
        Self([Field::read(from, slots), Field::read(to, slots)], 1.0 - share)
    }

    #[inline(always)]
    pub fn load<L: Lanes>(&self, l: L, at: usize) -> Vector<L::F, D> {
        let to = self.0[1].load(l, at);
        to + (self.0[0].load(l, at) - to) * l.splat(self.1)
    }
}

impl<'a, const D: usize> Tween<'a, D> {
    #[inline(always)]
    pub(super) fn points(self, slots: usize) -> Between<'a, D> {
        Between::new([&self.shapes[0].points, &self.shapes[1].points], self.share, slots)
    }

    #[inline(always)]
    pub(super) fn normals(self, slots: usize) -> Between<'a, D> {
        Between::new([&self.shapes[0].normals, &self.shapes[1].normals], self.share, slots)
    }
}

impl<const D: usize> Particles<D> {
    /// Moves every particle as if it had no constraints, and puts those with no inverse mass on the `pose`.
    ///
    /// ```text
    /// u = air − v        u_n = n·(n·u)        v ← v + min(1, drag·|u|)·u_n + min(1, skin·|u|)·(u − u_n)
    /// ```
    pub fn predict_in_frame(
        &mut self,
        forces: &FrameForces<D>,
        draught: Draught<'_, D>,
        pose: Tween<'_, D>,
        h: f32,
    ) {
        with_lanes!(self.lanes, l => predict(l, self, forces, draught, pose, h));
    }

    /// Fills in the unit `normals` across the two chords of each slot. `chords` has their four ends, a block at a time.
    pub fn chord_normals(&mut self, chords: &[[[u32; BLOCK]; 4]], normals: &mut [Column; D]) {
        if D == 3 {
            with_lanes!(self.lanes, l => chord_normals(l, self, chords, normals));
        }
    }

    /// Puts every particle on a shape, at rest.
    pub fn rest_on(&mut self, shape: &Shape<D>) {
        self.position.iter_mut().zip(&shape.points).for_each(|(to, from)| to.copy_from_slice(from));
        self.velocity.iter_mut().for_each(|column| column.fill(0.0));
    }

    /// Fills in the share `weight` of the way from a shape to each particle. Returns whether all is finite.
    pub fn offsets_from(&self, shape: &Shape<D>, weight: f32, offsets: &mut [Column; D]) -> bool {
        let mut is_finite = true;
        for (offsets, (xs, points)) in
            offsets.iter_mut().zip(self.position.iter().zip(&shape.points))
        {
            for (offset, (x, point)) in offsets.iter_mut().zip(xs.iter().zip(&**points)) {
                *offset = (x - point) * weight;
                is_finite &= offset.is_finite();
            }
        }
        is_finite
    }
}

#[inline(always)]
fn predict<L: Lanes, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    forces: &FrameForces<D>,
    draught: Draught<'_, D>,
    pose: Tween<'_, D>,
    h: f32,
) {
    let slots = particles.slots();
    let mut position = Field::write(&mut particles.position, slots);
    let mut predicted = Field::write(&mut particles.predicted, slots);
    let mut velocity = Field::write(&mut particles.velocity, slots);
    let (inv_mass, exposure) = (&particles.inv_mass[..slots], &draught.exposure[..slots]);
    let (normal, target) = (Field::read(draught.normals, slots), pose.points(slots));
    let (one, drag, skin) = (l.splat(1.0), l.splat(draught.drag), l.splat(draught.skin));

    for i in (0..slots).step_by(L::N) {
        let (x, v, n) = (position.load(l, i), velocity.load(l, i), normal.load(l, i));
        let u = l.splat_vector(forces.wind) - l.transform(&forces.swirl, x) - v;
        let speed = l.sqrt(u.dot(u)) * l.load(exposure, i);
        let (head_on, along) = (l.min(one, drag * speed), l.min(one, skin * speed));
        let v = v + u * along + n * (n.dot(u) * (head_on - along));
        let slow = l.splat(draught.calm_speed * draught.calm_speed) + v.dot(v);
        let v =
            v * (slow / (slow + l.splat(draught.calm * draught.calm_speed * draught.calm_speed)));
        let v = l.transform(&forces.of_position, x)
            + l.transform(&forces.of_velocity, v)
            + l.splat_vector(forces.kick);

        let (is_free, target) = (l.load(inv_mass, i), target.load(l, i));
        let next = l.if_positive(is_free, x + v * l.splat(h), target);
        velocity.store(l, i, l.if_positive(is_free, v, (target - x) * l.splat(1.0 / h)));
        position.store(l, i, next);
        predicted.store(l, i, next);
    }
}

#[inline(always)]
fn chord_normals<L: Gather, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    chords: &[[[u32; BLOCK]; 4]],
    normals: &mut [Column; D],
) {
    let slots = particles.slots();
    let Particles { position, inv_mass, records, .. } = particles;
    pack_all(l, (position, inv_mass), records);
    let mut normals = Field::write(normals, slots);
    for (block, chords) in chords.iter().enumerate() {
        for lane in (0..BLOCK).step_by(L::N) {
            let mut ends = [l.splat_vector([0.0; D]); 4];
            for (end, slots) in ends.iter_mut().zip(chords) {
                *end = Vector::from_record(l.gather_records(records, &slots[lane..lane + L::N]));
            }
            let normal = (ends[1] - ends[0]).cross(ends[3] - ends[2]);
            normals.store(l, block * BLOCK + lane, unit(l, normal));
        }
    }
}
