//! The stays of a mesh: each keeps a particle within reach of a point of an edge further along its thread.

use super::colour::{Coloured, colour};
use super::edge::share;
use super::records::{Stage, pack, unpack};
use super::tally::{Tally, with_tally};
use crate::numerics::particles::Particles;
use crate::numerics::particles::quads::Gather;

/// A stay is no less mobile than this share of its edge's ends. Beside a pin it would else lever the other end far away.
const LEAST_MOBILE: f32 = 0.125;

/// The slots of the particle and of the edge's ends, the share of the way along the edge, and the square of the reach.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stays(Coloured<3, 2>);

impl Stays {
    /// Sorts `(slots, share, reach)` stays. `spare` is an empty slot.
    pub fn new(stays: impl Iterator<Item = ([u32; 3], f32, f32)>, spare: u32) -> Self {
        Self(colour(
            stays.map(|(slots, share, reach)| (slots, [share, reach * reach])),
            spare,
            [0.0, 1.0],
        ))
    }

    pub fn is_empty(&self) -> bool {
        self.0.batches.is_empty()
    }
}

impl<const D: usize> Particles<D> {
    /// One pass that shortens each stay that is past its reach to that.
    pub fn solve_stays(&mut self, stays: &Stays) {
        if !stays.is_empty() {
            with_tally!(self, l, t => solve(l, self, t, stays));
        }
    }

    /// Their elastic [energy](super::energy).
    pub fn stay_energy(&self, stays: &Stays, h: f32) -> f64 {
        let energy = |([from, a, b], [along, reach_squared]): ([usize; 3], [f32; 2])| {
            let stencil = [(from, -1.0), (a, 1.0 - along), (b, along)];
            self.energy_of(
                (self.length_of(stencil) - reach_squared.sqrt()).max(0.0),
                stencil,
                0.0,
                h,
            )
        };
        stays.0.batches.iter().flat_map(|batch| batch.iter()).map(energy).sum()
    }
}

#[inline(always)]
fn solve<L: Gather, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    tally: &mut impl Tally<L, D>,
    stays: &Stays,
) {
    let (Particles { position, inv_mass, records, .. }, zero) = (particles, l.splat(0.0));
    let mut stage = Stage::new();
    pack(l, (position, inv_mass), &stays.0.blocks, records);
    for batch in &stays.0.batches {
        stage.gather(l, records, batch);
        for i in batch.lanes::<L>() {
            let [(x, w), (xa, wa), (xb, wb)] =
                [stage.load::<L, D>(l, 0, i), stage.load(l, 1, i), stage.load(l, 2, i)];
            let (second, reach_squared) =
                (l.load(&batch.values[0], i), l.load(&batch.values[1], i));
            let first = l.splat(1.0) - second;
            let d = (xa - x) + (xb - xa) * second;
            let mobility = l.max(
                w + first * first * wa + second * second * wb,
                (wa + wb) * l.splat(LEAST_MOBILE),
            );
            let push = d * l.if_less(
                zero,
                mobility,
                l.max(zero, share(l, d.dot(d), reach_squared, mobility)),
                zero,
            );
            stage.store(l, 0, i, x + push * w);
            stage.store(l, 1, i, xa - push * (first * wa));
            stage.store(l, 2, i, xb - push * (second * wb));
            tally.add(batch.slots[0][i] as usize, push);
            tally.add(batch.slots[1][i] as usize, push * (zero - first));
            tally.add(batch.slots[2][i] as usize, push * (zero - second));
        }
        stage.scatter(l, records, batch);
    }
    unpack(l, records, &stays.0.blocks, position);
}
