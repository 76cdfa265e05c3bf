//! Sorting constraints between arbitrary slots into batches that lanes can share.

use crate::particles::BLOCK;

/// Constraints of `K` slots and `V` numbers each, of which no two share a slot.
#[derive(Clone, Debug)]
pub(super) struct Batch<const K: usize, const V: usize> {
    pub len: usize,
    pub slots: [[u32; BLOCK]; K],
    pub values: [[f32; BLOCK]; V],
}

/// Puts each constraint, in the order given, into the first colour that has none of its slots. Unused
/// lanes point at the empty slot `spare`, and hold the numbers `padding`.
pub(super) fn colour<const K: usize, const V: usize>(
    constraints: impl Iterator<Item = ([u32; K], [f32; V])>,
    spare: u32,
    padding: [f32; V],
) -> Vec<Batch<K, V>> {
    let mut colours: Vec<Vec<Batch<K, V>>> = Vec::new();
    // The colours that each slot is in, as bits. Past those, each constraint is a colour of its own.
    let mut used: Vec<u64> = Vec::new();
    for (slots, values) in constraints {
        let top = slots.into_iter().max().unwrap_or(0) as usize;
        used.resize(used.len().max(top + 1), 0);
        let taken = slots.iter().fold(0, |taken, &slot| taken | used[slot as usize]);
        let mut colour = taken.trailing_ones() as usize;
        match 1_u64.checked_shl(colour as u32) {
            Some(bit) => slots.iter().for_each(|&slot| used[slot as usize] |= bit),
            None => colour = colours.len(),
        }
        colours.resize_with(colours.len().max(colour + 1), Vec::new);

        let batches = &mut colours[colour];
        if batches.last().is_none_or(|batch| batch.len == BLOCK) {
            let values = padding.map(|value| [value; BLOCK]);
            batches.push(Batch { len: 0, slots: [[spare; BLOCK]; K], values });
        }
        let last = batches.len() - 1;
        let batch = &mut batches[last];
        (0..K).for_each(|k| batch.slots[k][batch.len] = slots[k]);
        (0..V).for_each(|v| batch.values[v][batch.len] = values[v]);
        batch.len += 1;
    }
    colours.into_iter().flatten().collect()
}
