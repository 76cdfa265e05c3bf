//! Sums over a whole body, and the changes that act on all of it alike.
//!
//! Each particle has an arm `r` from the centre of mass, and a *companion* `c`: its velocity, or its
//! place in a form. A sum is kept in [`BLOCK`] parts at every lane width, and those are added in order.

// Iterator adaptors take closures, which are not always inlined into the SIMD code around them.
#![allow(clippy::needless_range_loop)]

use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::{Field, Lanes, Vector};
use crate::numerics::particles::{BLOCK, Column, Particles};

/// Means by mass. A matrix is an array of columns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments<const D: usize> {
    /// Of the positions, and of the companions.
    pub center: [f32; D],
    pub mean: [f32; D],
    /// Of `r·rᵀ`, and of `(c − mean)·rᵀ`.
    pub spread: [[f32; D]; D],
    pub mixed: [[f32; D]; D],
}

/// The change `constant + by_arm·r + by_companion·(c − mean)`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Affine<const D: usize> {
    pub constant: [f32; D],
    pub by_arm: [[f32; D]; D],
    pub by_companion: [[f32; D]; D],
}

impl<const D: usize> Particles<D> {
    /// The positions, to serve as a form.
    pub fn form(&self) -> [Column; D] {
        self.position.clone()
    }

    /// The companions are the places in `form`, or else the velocities.
    pub fn moments(&self, form: Option<&[Column; D]>) -> Moments<D> {
        let companions = form.unwrap_or(&self.velocity);
        with_lanes!(self.lanes, l => moments(l, self, companions))
    }

    /// Adds `change` to the positions if there is a `form`, or else to the velocities. It leaves pins alone.
    pub fn add_affine(
        &mut self,
        form: Option<&[Column; D]>,
        about: &Moments<D>,
        change: &Affine<D>,
    ) {
        with_lanes!(self.lanes, l => add_affine(l, self, form, about, change));
    }

    /// Adds a change to the positions, which `change` makes of moments whose companions are the predicted positions.
    pub fn correct_by_moments(&mut self, change: impl FnOnce(&Moments<D>) -> Affine<D>) {
        let predicted = std::mem::replace(&mut self.predicted, Column::zeros_per_axis(0));
        let moments = self.moments(Some(&predicted));
        self.add_affine(Some(&predicted), &moments, &change(&moments));
        self.predicted = predicted;
    }
}

/// The parts of a sum of vectors.
#[derive(Clone, Copy)]
struct Sum<const D: usize>([[f32; BLOCK]; D]);

impl<const D: usize> Sum<D> {
    const ZERO: Self = Self([[0.0; BLOCK]; D]);

    #[inline(always)]
    fn add<L: Lanes>(&mut self, l: L, slot: usize, term: Vector<L::F, D>) {
        let lane = slot % BLOCK / L::N * L::N;
        for axis in 0..D {
            l.store(l.load(&self.0[axis], lane) + term.0[axis], &mut self.0[axis], lane);
        }
    }

    fn over(&self, mass: f32) -> [f32; D] {
        self.0.map(|parts| parts.iter().sum::<f32>() / mass)
    }
}

#[inline(always)]
fn moments<L: Lanes, const D: usize>(
    l: L,
    particles: &Particles<D>,
    companions: &[Column; D],
) -> Moments<D> {
    let slots = particles.slots();
    let position = Field::read(&particles.position, slots);
    let (companion, mass) = (Field::read(companions, slots), &particles.mass[..slots]);

    let (mut total, mut center, mut mean) = (Sum::ZERO, Sum::ZERO, Sum::ZERO);
    for i in (0..slots).step_by(L::N) {
        let m = l.load(mass, i);
        total.add(l, i, Vector([m]));
        center.add(l, i, position.load(l, i) * m);
        mean.add(l, i, companion.load(l, i) * m);
    }
    let [total] = total.over(1.0);
    let (center, mean) = (center.over(total), mean.over(total));

    let (mut spread, mut mixed) = ([Sum::ZERO; D], [Sum::ZERO; D]);
    for i in (0..slots).step_by(L::N) {
        let r = position.load(l, i) - l.splat_vector(center);
        let c = companion.load(l, i) - l.splat_vector(mean);
        let weighted = r * l.load(mass, i);
        for axis in 0..D {
            spread[axis].add(l, i, r * weighted.0[axis]);
            mixed[axis].add(l, i, c * weighted.0[axis]);
        }
    }
    let [spread, mixed] = [spread, mixed].map(|sums| sums.map(|sum| sum.over(total)));
    Moments { center, mean, spread, mixed }
}

#[inline(always)]
fn add_affine<L: Lanes, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    form: Option<&[Column; D]>,
    about: &Moments<D>,
    change: &Affine<D>,
) {
    let slots = particles.slots();
    let mut position = Field::write(&mut particles.position, slots);
    let mut velocity = Field::write(&mut particles.velocity, slots);
    let (form, inv_mass) =
        (form.map(|form| Field::read(form, slots)), &particles.inv_mass[..slots]);

    for i in (0..slots).step_by(L::N) {
        let x = position.load(l, i);
        let (c, changed) = match &form {
            Some(form) => (form.load(l, i), &mut position),
            None => (velocity.load(l, i), &mut velocity),
        };
        let old = changed.load(l, i);
        let step = l.splat_vector(change.constant)
            + l.transform(&change.by_arm, x - l.splat_vector(about.center))
            + l.transform(&change.by_companion, c - l.splat_vector(about.mean));
        changed.store(l, i, l.if_positive(l.load(inv_mass, i), old + step, old));
    }
}
