//! Shortest ways across the triangles of a mesh, by a few sweeps of the wave-front update of fast
//! marching (Kimmel and Sethian 1998).
//!
//! A path along edges zigzags, and is some percent too long. Tethers of that length would hang slack.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::common::rapier::*;

/// Triangles are visited outwards from the pins, so a way gains little from further sweeps.
const SWEEPS: usize = 3;
/// A wave front runs smoothly between two pins that are at most two edges apart, plus this share of the way.
const SAME_FRONT: f32 = 0.1;

/// The distance along the cloth to the nearest pin, in m, and the index of that pin.
type Way = (f32, usize);

/// The way of each particle along edges. It is infinite for one that is joined to no pin.
pub fn ways_along_edges(
    rest: &[Vector],
    triangles: &[[u32; 3]],
    pins: impl Iterator<Item = usize>,
) -> Vec<Way> {
    let sides = |&[a, b, c]: &[u32; 3]| [[a, b], [b, c], [c, a], [b, a], [c, b], [a, c]];
    let mut moves: Vec<_> = triangles.iter().flat_map(sides).collect();
    moves.sort_unstable();
    moves.dedup();

    // Dijkstra's search from all the pins at once. Positive floats sort as their bits do.
    let mut nearest = vec![(f32::INFINITY, 0); rest.len()];
    let mut open = BinaryHeap::new();
    for pin in pins {
        nearest[pin] = (0.0, pin);
        open.push(Reverse((0, pin as u32)));
    }
    while let Some(Reverse((bits, index))) = open.pop() {
        let (distance, pin) = nearest[index as usize];
        if bits != distance.to_bits() {
            continue;
        }
        let first = moves.partition_point(|[from, _]| *from < index);
        for &[_, next] in moves[first..].iter().take_while(|[from, _]| *from == index) {
            let further = distance + rest[index as usize].distance(rest[next as usize]);
            if further < nearest[next as usize].0 {
                nearest[next as usize] = (further, pin);
                open.push(Reverse((further.to_bits(), next)));
            }
        }
    }
    nearest
}

/// Shortens the way of each particle, given along edges, by letting it cross triangles.
pub fn straighten(rest: &[Vector], triangles: &[[u32; 3]], ways: &mut [Way]) {
    let furthest =
        |triangle: &[u32; 3]| triangle.map(|i| ways[i as usize].0.to_bits()).into_iter().max();
    let mut triangles = triangles.to_vec();
    triangles.retain(|triangle| ways[triangle[0] as usize].0.is_finite());
    triangles.sort_by_cached_key(furthest);
    for &[a, b, c] in (0..SWEEPS).flat_map(|_| &triangles) {
        for corners in [[a, b, c], [b, c, a], [c, a, b]] {
            shorten(rest, corners.map(|corner| corner as usize), ways);
        }
    }
    // The front starts from the line between two pins, but a tether ends at one of them.
    for ((distance, pin), &point) in ways.iter_mut().zip(rest) {
        *distance = distance.max(point.distance(rest[*pin]));
    }
}

/// Leads `c` to the best point `s` of the edge from `a` to `b`, along which the distance `d` has the slope
/// `g`. `c` is `height` away from its `foot` on that edge.
///
/// ```text
/// s = foot − height·g / √(1 − g²)        d_c = d_a + g·s + √((foot − s)² + height²)
/// ```
fn shorten(rest: &[Vector], [a, b, c]: [usize; 3], ways: &mut [Way]) {
    let ((from, first), (to, second)) = (ways[a], ways[b]);
    let (along, length) = (rest[b] - rest[a]).normalize_and_length();
    if rest[first].distance(rest[second]) > 2.0 * length + SAME_FRONT * from {
        return;
    }
    let (slope, out) = ((to - from) / length, rest[c] - rest[a]);
    let (foot, height) = (out.dot(along), out.reject_from_normalized(along).length());
    let best = foot - height * slope / (1.0 - slope * slope).max(f32::MIN_POSITIVE).sqrt();
    let best = best.max(0.0).min(length);
    let distance = from + slope * best + out.distance(along * best);
    if distance < ways[c].0 {
        let straight = |pin: usize| rest[c].distance_squared(rest[pin]);
        ways[c] = (distance, if straight(first) <= straight(second) { first } else { second });
    }
}
