//! How far each particle is from its nearest pin, measured along the cloth. These are the rest lengths of
//! the long-range attachments (Kim, Chentanez and Müller 2012).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::fabric::Fabric;
use super::geodesic::straighten;

/// For each particle that is joined to a pin and is not one: its index, the pin's, and the distance
/// between them in m.
pub(super) fn nearest_pins(
    fabric: &Fabric,
    pins: impl Iterator<Item = usize>,
) -> impl Iterator<Item = (usize, usize, f32)> {
    let sides = |&[a, b, c]: &[u32; 3]| [[a, b], [b, c], [c, a], [b, a], [c, b], [a, c]];
    let mut moves: Vec<_> = fabric.triangles.iter().flat_map(sides).collect();
    moves.sort_unstable();
    moves.dedup();

    // Dijkstra's search from all the pins at once. Positive floats sort as their bits do.
    let mut nearest = vec![(f32::INFINITY, 0); fabric.rest.len()];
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
            let further = distance + fabric.rest_length([index, next]);
            if further < nearest[next as usize].0 {
                nearest[next as usize] = (further, pin);
                open.push(Reverse((further.to_bits(), next)));
            }
        }
    }

    if fabric.weave.is_none() {
        straighten(fabric, &mut nearest);
    }
    // On a whole grid the way is straight, and shorter than any path along edges.
    let straight = fabric.weave.is_some() && fabric.torn == 0;
    let reached = nearest.into_iter().enumerate().filter(|(_, (path, _))| path.is_normal());
    reached.map(move |(index, (path, pin))| {
        (index, pin, if straight { fabric.rest_length([index as u32, pin as u32]) } else { path })
    })
}
