//! An order in which points that are near in space are near in memory.

use super::BLOCK;

/// A point, and the index that it is known by.
pub(crate) type Indexed<const D: usize> = ([f32; D], u32);

/// Halves `points` across their longest extent, at a whole number of blocks, and then each half, until
/// at most `patch` are left together. Which points end up together depends on nothing but the points.
pub(crate) fn sort_into_patches<const D: usize>(points: &mut [Indexed<D>], patch: usize) {
    if points.len() <= patch {
        return;
    }
    let (mut low, mut high) = (points[0].0, points[0].0);
    for (point, _) in &*points {
        for axis in 0..D {
            low[axis] = if point[axis] < low[axis] { point[axis] } else { low[axis] };
            high[axis] = if point[axis] > high[axis] { point[axis] } else { high[axis] };
        }
    }
    let extent = |axis: usize| high[axis] - low[axis];
    let axis = (0..D).max_by(|&a, &b| extent(a).total_cmp(&extent(b))).unwrap_or(0);

    let unit = if points.len() > BLOCK { BLOCK } else { 1 };
    let middle = points.len().div_ceil(unit) / 2 * unit;
    // Floats that are not negative sort as their bits do.
    let key = |&(point, index): &Indexed<D>| {
        u64::from((point[axis] - low[axis]).to_bits()) << 32 | u64::from(index)
    };
    points.select_nth_unstable_by_key(middle, key);
    let (left, right) = points.split_at_mut(middle);
    sort_into_patches(left, patch);
    sort_into_patches(right, patch);
}

/// The place of each point in that order.
pub(crate) fn ranks<const D: usize>(points: impl Iterator<Item = [f32; D]>) -> Vec<u32> {
    let mut points: Vec<_> = points.zip(0..).collect();
    sort_into_patches(&mut points, 1);
    let mut ranks = vec![0; points.len()];
    points.iter().zip(0..).for_each(|(&(_, index), rank)| ranks[index as usize] = rank);
    ranks
}
