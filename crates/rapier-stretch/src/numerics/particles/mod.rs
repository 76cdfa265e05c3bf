//! The particle solver behind cloth and soft bodies. It knows nothing of Rapier.
//!
//! The method is extended position-based dynamics (XPBD: Macklin, Müller and Chentanez 2016), with
//! small steps (Macklin et al. 2019): many substeps of one pass each.
//! A substep is [`Particles::predict`], one pass over each kind of constraint, and
//! [`Particles::settle`].
//!
//! Every coordinate has an array of its own, indexed by *slot*. Slots that hold no particle have
//! zero inverse mass and belong to no live constraint, so a kernel may round its range up to a whole
//! number of lanes without changing any result.

mod column;
mod dispatch;
mod grid;
mod kernels;
mod lanes;
mod order;
mod pieces;
mod quads;

use std::ops::Range;

pub(crate) use column::{BLOCK, Column, make_room};
pub use dispatch::LaneWidth;
pub(crate) use grid::{DEAD, Family, Grid};
#[cfg(feature = "serde")]
pub(crate) use kernels::CellMemory;
pub(crate) use kernels::{
    Affine, BodyContact, BodyContacts, Deviation, Flight, LOOKS, Moments, RoundedBox, Sighting,
};
pub(crate) use kernels::{Air, ContactBlock, Edges, Hinges, Plane, Slopes, Stays, Tethers, Turn};
pub(crate) use kernels::{Ballast, Fibres, Grain, Hooke, LEAD, Pulls, STABLE, Trim};
pub(crate) use kernels::{Bend, FAN, FAN_ROWS, Gap, Gaps, Pass, Search, Seeker};
pub(crate) use kernels::{BlockBounds, Clearance, Draught, FrameForces, RoundCone, Tween};
pub(crate) use kernels::{Cells, Elasticity};
pub(crate) use kernels::{JointMatrix, LimitedEdge, LimitedEdges, PoseLimits, Shape, Skin};
pub(crate) use kernels::{StrainLimits, UNLIMITED};
pub(crate) use order::ranks;

/// The state of a set of particles in `D` dimensions.
#[derive(Clone, Debug)]
pub(crate) struct Particles<const D: usize> {
    position: [Column; D],
    /// Where each particle was before the constraints of this substep moved it.
    predicted: [Column; D],
    velocity: [Column; D],
    /// Zero where a slot is empty. A pin keeps its mass, and has no inverse mass. [`Ballast`] counts in the
    /// inverse mass alone.
    mass: Column,
    inv_mass: Column,
    /// Scratch for the kernels that gather.
    records: Vec<quads::Record>,
    /// What the hinges move each particle by in a substep, until they are solved again.
    bending: [Column; D],
    /// The slots in use. Each span starts on a block boundary.
    spans: Vec<Range<usize>>,
    pub lanes: LaneWidth,
    /// In 2D, an edge that is squeezed by more than this strain pushes no harder. At 1 it never buckles.
    pub buckling: f32,
    /// While it is kept: the sum of the constraints' pushes on each slot, as a mass times a distance.
    tally: Option<[Column; D]>,
}

impl<const D: usize> Particles<D> {
    /// Makes `slots` empty slots, of which `spans` will be stepped.
    pub fn new(slots: usize, spans: Vec<Range<usize>>) -> Self {
        Self {
            position: Column::zeros_per_axis(slots),
            predicted: Column::zeros_per_axis(slots),
            velocity: Column::zeros_per_axis(slots),
            mass: Column::filled(slots, 0.0),
            inv_mass: Column::filled(slots, 0.0),
            records: Vec::new(),
            bending: Column::zeros_per_axis(0),
            spans,
            lanes: LaneWidth::native(),
            buckling: 1.0,
            tally: None,
        }
    }

    pub fn slots(&self) -> usize {
        self.inv_mass.len()
    }

    pub fn spans(&self) -> &[Range<usize>] {
        &self.spans
    }

    /// Adds an empty slot above all the others, and returns it.
    pub fn append(&mut self) -> usize {
        // A grid ends in empty blocks, which its runs may reach into.
        let end = self.slots();
        if self.spans.last().is_none_or(|span| span.end.next_multiple_of(BLOCK) < end) {
            self.spans.push(end..end);
        }
        let last = self.spans.len() - 1;
        self.spans[last].end += 1;
        let slots = self.spans[last].end;
        let vectors = self.position.iter_mut().chain(&mut self.predicted).chain(&mut self.velocity);
        let columns = vectors.chain([&mut self.mass, &mut self.inv_mass]);
        columns.for_each(|column| column.grow(slots, 0.0));
        slots - 1
    }

    #[inline]
    pub fn position(&self, slot: usize) -> [f32; D] {
        std::array::from_fn(|axis| self.position[axis][slot])
    }

    /// The positions in `slots`, faster than one call for each.
    pub fn positions(&self, slots: impl Iterator<Item = usize>) -> impl Iterator<Item = [f32; D]> {
        let columns = self.position.each_ref().map(|column| &column[..self.slots()]);
        slots.map(move |slot| std::array::from_fn(|axis| columns[axis][slot]))
    }

    pub fn velocity(&self, slot: usize) -> [f32; D] {
        std::array::from_fn(|axis| self.velocity[axis][slot])
    }

    /// Within a substep of `h`: where a particle began it.
    #[inline]
    pub fn start_of_substep(&self, slot: usize, h: f32) -> [f32; D] {
        std::array::from_fn(|axis| self.predicted[axis][slot] - self.velocity[axis][slot] * h)
    }

    pub fn inv_mass(&self, slot: usize) -> f32 {
        self.inv_mass[slot]
    }

    /// The velocity of the centre of mass.
    pub fn mean_velocity(&self) -> [f32; D] {
        self.moments(None).mean
    }

    pub fn inv_masses(&self) -> &[f32] {
        &self.inv_mass
    }

    /// Moves a particle. Within a substep the move also becomes velocity; between steps it does not.
    pub fn set_position(&mut self, slot: usize, position: [f32; D]) {
        for (column, x) in self.position.iter_mut().zip(position) {
            // Adding zero turns −0 into +0, which no kernel can then turn back. Padding lanes add
            // zero too, so a −0 would survive at some lane widths only.
            column[slot] = x + 0.0;
        }
    }

    /// Within a substep: moves a particle, and lets only the share `kept` of the move become velocity.
    pub fn shift(&mut self, slot: usize, by: [f32; D], kept: f32) {
        for (axis, by) in by.into_iter().enumerate() {
            self.position[axis][slot] += by;
            self.predicted[axis][slot] += by * (1.0 - kept);
        }
    }

    /// Within a substep: undoes what the constraints have done to a particle.
    pub fn take_back(&mut self, slot: usize) {
        self.set_position(slot, std::array::from_fn(|axis| self.predicted[axis][slot]));
    }

    /// Moves a particle by `push`, a mass times a distance.
    #[inline]
    pub fn push(&mut self, slot: usize, push: [f32; D]) {
        let (x, w) = (self.position(slot), self.inv_mass[slot]);
        self.set_position(slot, std::array::from_fn(|axis| x[axis] + push[axis] * w));
    }

    /// [Pushes](Self::push) the first slots, each by what `push` makes of its entry in `entries`.
    pub fn push_all<T>(&mut self, entries: &[T], push: impl Fn(&T) -> [f32; D]) {
        let mut columns = self.position.each_mut().map(|column| &mut column[..entries.len()]);
        for (slot, (entry, w)) in entries.iter().zip(&self.inv_mass[..entries.len()]).enumerate() {
            columns.iter_mut().zip(push(entry)).for_each(|(column, push)| column[slot] += push * w);
        }
    }

    /// From now on the constraints add up their pushes, which they do one lane at a time.
    pub fn start_tally(&mut self) {
        self.tally = Some(Column::zeros_per_axis(self.slots()));
    }

    pub fn tally(&self, slot: usize) -> [f32; D] {
        std::array::from_fn(|axis| self.tally.as_ref().map_or(0.0, |tally| tally[axis][slot]))
    }

    pub fn set_velocity(&mut self, slot: usize, velocity: [f32; D]) {
        for (column, v) in self.velocity.iter_mut().zip(velocity) {
            column[slot] = v;
        }
    }

    pub fn set_mass(&mut self, slot: usize, mass: f32) {
        self.mass[slot] = mass;
    }

    pub fn set_inv_mass(&mut self, slot: usize, inv_mass: f32) {
        self.inv_mass[slot] = inv_mass;
    }
}
