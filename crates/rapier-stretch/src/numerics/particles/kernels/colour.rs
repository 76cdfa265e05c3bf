//! Sorting constraints between arbitrary slots into batches that lanes can share.

use crate::numerics::particles::BLOCK;
use crate::numerics::particles::lanes::Lanes;

/// The most constraints in a batch.
pub(super) const BATCH: usize = 4 * BLOCK;

/// Constraints of `K` slots and `V` numbers each, of which no two share a slot.
#[derive(Clone, Debug)]
pub(super) struct Batch<const K: usize, const V: usize> {
    pub len: usize,
    pub slots: [[u32; BATCH]; K],
    pub values: [[f32; BATCH]; V],
}

impl<const K: usize, const V: usize> Batch<K, V> {
    /// The first of each group of constraints that fills the lanes.
    #[inline(always)]
    pub fn lanes<L: Lanes>(&self) -> impl Iterator<Item = usize> + use<L, K, V> {
        (0..self.len.min(BATCH).div_ceil(L::N)).map(|group| group * L::N)
    }

    /// The slots and the numbers of each constraint.
    pub fn iter(&self) -> impl Iterator<Item = ([usize; K], [f32; V])> {
        (0..self.len).map(|i| {
            (self.slots.each_ref().map(|it| it[i] as usize), self.values.each_ref().map(|it| it[i]))
        })
    }
}

/// Constraints in the order that they are solved in.
#[derive(Clone, Debug, Default)]
pub(super) struct Coloured<const K: usize, const V: usize> {
    pub batches: Vec<Batch<K, V>>,
    /// The first slot of each block that they touch.
    pub blocks: Vec<u32>,
}

impl<const K: usize, const V: usize> Coloured<K, V> {
    /// Gives the constraint on the slots `old` the slots `new`, and leaves it in its batch.
    pub fn reconnect(&mut self, old: [u32; K], new: [u32; K]) {
        for batch in self.batches.iter_mut().filter(|batch| batch.slots[0].contains(&old[0])) {
            if let Some(lane) =
                (0..batch.len).find(|&lane| (0..K).all(|k| batch.slots[k][lane] == old[k]))
            {
                (0..K).for_each(|k| batch.slots[k][lane] = new[k]);
            }
        }
        for block in new.map(|slot| slot - slot % BLOCK as u32) {
            if let Err(place) = self.blocks.binary_search(&block) {
                self.blocks.insert(place, block);
            }
        }
    }
}

/// Puts each constraint, in the order given, into the first colour that has none of its slots. Unused
/// lanes point at the empty slot `spare`, and hold the numbers `padding`.
pub(super) fn colour<const K: usize, const V: usize>(
    constraints: impl Iterator<Item = ([u32; K], [f32; V])>,
    spare: u32,
    padding: [f32; V],
) -> Coloured<K, V> {
    let mut colours: Vec<Vec<Batch<K, V>>> = Vec::new();
    // The colours that each slot is in, as bits. Past those, each constraint is a colour of its own.
    let mut used: Vec<u64> = Vec::new();
    for (slots, values) in constraints {
        let top = slots.into_iter().max().unwrap_or(0) as usize;
        used.resize(used.len().max(top + 1), 0);
        let taken = slots
            .iter()
            .filter(|&&slot| slot != spare)
            .fold(0, |taken, &slot| taken | used[slot as usize]);
        let mut colour = taken.trailing_ones() as usize;
        match 1_u64.checked_shl(colour as u32) {
            Some(bit) => slots.iter().for_each(|&slot| used[slot as usize] |= bit),
            None => colour = colours.len(),
        }
        colours.resize_with(colours.len().max(colour + 1), Vec::new);

        let batches = &mut colours[colour];
        if batches.last().is_none_or(|batch| batch.len == BATCH) {
            let values = padding.map(|value| [value; BATCH]);
            batches.push(Batch { len: 0, slots: [[spare; BATCH]; K], values });
        }
        let last = batches.len() - 1;
        let batch = &mut batches[last];
        (0..K).for_each(|k| batch.slots[k][batch.len] = slots[k]);
        (0..V).for_each(|v| batch.values[v][batch.len] = values[v]);
        batch.len += 1;
    }
    let batches: Vec<_> = colours.into_iter().flatten().collect();
    let slots = batches.iter().flat_map(|batch| batch.slots.as_flattened());
    let mut blocks: Vec<_> = slots.map(|slot| slot - slot % BLOCK as u32).collect();
    blocks.sort_unstable();
    blocks.dedup();
    Coloured { batches, blocks }
}
