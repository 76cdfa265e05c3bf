//! How far each particle is from its nearest pin, measured along the cloth.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::SQRT_2;

use super::fabric::{DIAGONALS, Fabric, THREADS};

/// For each particle that is joined to a pin and is not one: its index, the pin's, and the distance
/// between them in m.
pub(super) fn nearest_pins(
    fabric: &Fabric,
    pins: impl Iterator<Item = usize>,
) -> impl Iterator<Item = (usize, usize, f32)> {
    let (grid, nu) = (&fabric.grid, fabric.grid.nu);
    let threads = fabric.threads.iter().zip(THREADS).map(|edges| (edges, 1.0));
    let diagonals = fabric.diagonals.iter().zip(DIAGONALS).map(|edges| (edges, SQRT_2));
    let moves = threads.chain(diagonals);

    // Dijkstra's search from all the pins at once. Positive floats sort as their bits do.
    let mut nearest = vec![(f32::INFINITY, 0); grid.len()];
    let mut open = BinaryHeap::new();
    for pin in pins {
        nearest[pin] = (0.0, pin);
        open.push(Reverse((0, pin)));
    }
    while let Some(Reverse((bits, index))) = open.pop() {
        let (distance, pin) = nearest[index];
        if bits != distance.to_bits() {
            continue;
        }
        let here = (index / nu, index % nu);
        for ((family, step), length) in moves.clone() {
            let ahead = grid.neighbour(here.0, here.1, step).map(|there| (here, there));
            let behind =
                grid.neighbour(here.0, here.1, (-step.0, -step.1)).map(|there| (there, there));
            for (first, there) in [ahead, behind].into_iter().flatten() {
                let next = there.0 * nu + there.1;
                if family.is_live(grid.slot(first.0, first.1))
                    && distance + length < nearest[next].0
                {
                    nearest[next] = (distance + length, pin);
                    open.push(Reverse(((distance + length).to_bits(), next)));
                }
            }
        }
    }

    let reached = nearest.into_iter().enumerate().filter(|(_, (path, _))| path.is_normal());
    reached.map(move |(index, (path, pin))| {
        // On a whole sheet the way is straight, and shorter than any path along edges.
        let rows = (index / nu).abs_diff(pin / nu) as f32;
        let columns = (index % nu).abs_diff(pin % nu) as f32;
        let straight = (rows * rows + columns * columns).sqrt();
        (index, pin, fabric.spacing * if fabric.torn == 0 { straight } else { path })
    })
}
