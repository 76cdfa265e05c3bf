//! Bringing the particles of a batch into lanes, and back.
//!
//! From the columns, a lane needs four loads for a particle and three stores. So the particles are first
//! packed into records, from which it needs one of each. A whole batch is then gathered on a [`Stage`],
//! solved there and scattered: three short loops keep a processor busier than one long one.

use super::colour::{BATCH, Batch};
use crate::numerics::particles::lanes::{Field, Lanes, Vector};
use crate::numerics::particles::quads::{Gather, Record};
use crate::numerics::particles::{BLOCK, Column};

pub(super) const IN_ORDER: [u32; BLOCK] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// Copies the blocks that start at the slots `firsts` into `records`: the position, and the inverse mass last.
#[inline(always)]
pub(super) fn pack<L: Gather, const D: usize>(
    l: L,
    (position, inv_mass): (&[Column; D], &[f32]),
    firsts: &[u32],
    records: &mut Vec<Record>,
) {
    records.resize(inv_mass.len(), [0.0; 4]);
    let position = Field::read(position, inv_mass.len());
    for &first in firsts {
        pack_block(l, (&position, inv_mass), first as usize, records);
    }
}

/// The same for every block.
#[inline(always)]
pub(super) fn pack_all<L: Gather, const D: usize>(
    l: L,
    (position, inv_mass): (&[Column; D], &[f32]),
    records: &mut Vec<Record>,
) {
    records.resize(inv_mass.len(), [0.0; 4]);
    let position = Field::read(position, inv_mass.len());
    for first in (0..inv_mass.len()).step_by(BLOCK) {
        pack_block(l, (&position, inv_mass), first, records);
    }
}

#[inline(always)]
fn pack_block<L: Gather, const D: usize>(
    l: L,
    (position, inv_mass): (&Field<&[f32], D>, &[f32]),
    first: usize,
    records: &mut [Record],
) {
    for i in (first..first + BLOCK).step_by(L::N) {
        let mut numbers = [l.load(inv_mass, i); 4];
        numbers[..D].copy_from_slice(&position.load(l, i).0);
        l.scatter_records(numbers, &mut records[i..i + L::N], &IN_ORDER);
    }
}

/// Copies the positions of those blocks back.
#[inline(always)]
pub(super) fn unpack<L: Gather, const D: usize>(
    l: L,
    records: &[Record],
    firsts: &[u32],
    position: &mut [Column; D],
) {
    let mut position = Field::write(position, records.len());
    for &first in firsts {
        for i in (first as usize..first as usize + BLOCK).step_by(L::N) {
            let numbers = l.gather_records(&records[i..i + L::N], &IN_ORDER);
            position.store(l, i, Vector::from_record(numbers));
        }
    }
}

/// Copies all four numbers of those blocks back.
#[inline(always)]
pub(super) fn unpack_all<L: Gather, const D: usize>(
    l: L,
    records: &[Record],
    firsts: &[u32],
    (vector, last): (&mut [Column; D], &mut [f32]),
) {
    let mut vector = Field::write(vector, records.len());
    for &first in firsts {
        for i in (first as usize..first as usize + BLOCK).step_by(L::N) {
            let numbers = l.gather_records(&records[i..i + L::N], &IN_ORDER);
            vector.store(l, i, Vector::from_record(numbers));
            l.store(numbers[3], last, i);
        }
    }
}

/// The records of the `K` corners of each constraint of a batch, as columns.
#[repr(align(64))]
pub(super) struct Stage<const K: usize>([[[f32; BATCH]; 4]; K]);

impl<const K: usize> Stage<K> {
    #[inline(always)]
    pub fn new() -> Self {
        Self([[[0.0; BATCH]; 4]; K])
    }

    #[inline(always)]
    pub fn gather<L: Gather, const V: usize>(
        &mut self,
        l: L,
        from: &[Record],
        batch: &Batch<K, V>,
    ) {
        for (columns, slots) in self.0.iter_mut().zip(&batch.slots) {
            for i in batch.lanes::<L>() {
                let numbers = l.gather_records(from, &slots[i..i + L::N]);
                for (column, number) in columns.iter_mut().zip(numbers) {
                    l.store(number, column, i);
                }
            }
        }
    }

    #[inline(always)]
    pub fn scatter<L: Gather, const V: usize>(&self, l: L, to: &mut [Record], batch: &Batch<K, V>) {
        for (columns, slots) in self.0.iter().zip(&batch.slots) {
            for i in batch.lanes::<L>() {
                l.scatter_records(
                    Field::read(columns, BATCH).load(l, i).0,
                    to,
                    &slots[i..i + L::N],
                );
            }
        }
    }

    /// The position and the inverse mass at a corner of the constraints from `i` on.
    #[inline(always)]
    pub fn load<L: Lanes, const D: usize>(
        &self,
        l: L,
        corner: usize,
        i: usize,
    ) -> (Vector<L::F, D>, L::F) {
        let numbers = Field::read(&self.0[corner], BATCH).load(l, i).0;
        (Vector::from_record(numbers), numbers[3])
    }

    #[inline(always)]
    pub fn store<L: Lanes, const D: usize>(
        &mut self,
        l: L,
        corner: usize,
        i: usize,
        position: Vector<L::F, D>,
    ) {
        Field::write(&mut self.0[corner], BATCH).store_first(l, i, position);
    }

    #[inline(always)]
    pub fn store_last<L: Lanes>(&mut self, l: L, corner: usize, i: usize, last: L::F) {
        l.store(last, &mut self.0[corner][3], i);
    }
}
