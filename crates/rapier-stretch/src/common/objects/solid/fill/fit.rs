//! Drawing the surface of the cells onto the surface that they stand for.

use super::cage::{Cage, Shape};
use super::common::collision::{AdjacencyLists, FaceTree};
use super::common::rapier::*;

const PASSES: usize = 6;
/// A move must leave each cell this share of its volume, and at most this many times its [steepness](Shape::steepness).
pub(super) const LEAST_VOLUME: f32 = 0.25;
const STEEPEST: f32 = 3.0;
/// No particle is further from the surface than this many cubes.
pub(super) const REACH: f32 = 2.0;

/// In each pass the outer particles go towards the surface, and the inner ones make room for them. The cubes are `size` across.
pub(super) fn to_surface(cage: &mut Cage, surface: &FaceTree<'_>, size: f32) {
    let (start, shapes, mut around) = (cage.rest.clone(), cage.shapes(), AdjacencyLists::default());
    around.fill(
        start.len(),
        cage.cells.iter().zip(0..).flat_map(|(cell, index)| cell.map(|it| [it, index])),
    );

    for pass in 0..PASSES {
        for particle in 0..start.len() {
            let (here, cells) = (cage.rest[particle], around.of(particle as u32));
            let goal = if particle < cage.outer {
                // The first to move would otherwise take all the room that there is.
                let share = 1.0 / (PASSES - 1 - pass).max(1) as f32;
                surface.nearest(here, REACH * size).map_or(here, |foot| here.lerp(foot, share))
            } else {
                let neighbours =
                    cells.iter().flat_map(|&cell| cage.cells[cell as usize]).map(|it| it as usize);
                let moved: Vector = neighbours.map(|it| cage.rest[it] - start[it]).sum();
                start[particle] + moved / (cells.len() * (DIM + 1)) as f32
            };
            for share in
                [1.0, 0.5, 0.25, 0.0].into_iter().take_while(|_| goal.distance(here) > 1e-4 * size)
            {
                cage.rest[particle] = here + (goal - here) * share;
                let is_sound = |&cell: &u32| {
                    let (now, built) = (
                        Shape::of(cage.corners(&cage.cells[cell as usize])),
                        &shapes[cell as usize],
                    );
                    now.volume >= LEAST_VOLUME * built.volume
                        && now.steepness() <= STEEPEST * built.steepness()
                };
                if cells.iter().all(is_sound) {
                    break;
                }
            }
        }
    }
}
