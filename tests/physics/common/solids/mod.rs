//! Solids, and what they share with soft bodies.

mod elasticity;
mod input;
mod pins;
mod play;
mod wheels;

use super::lab::{self, *};

/// A cube of 1 m and 1e5 Pa that stands on y = 0.
fn block() -> SoftSolidBuilder {
    SoftSolidBuilder::cuboid(at(0.0, 0.5), Vector::splat(0.5)).youngs_modulus(1e5).cell_size(0.25)
}

/// The surface of the cubes of `side` m that are drawn with `#`, one cube deep. The last row stands on y = 0.
fn blocks(rows: &[&str], side: f32) -> (Vec<Vector>, Vec<[u32; DIM]>) {
    let width = rows[0].len() as f32;
    let centers = rows.iter().rev().zip(0..).flat_map(|(row, y)| {
        row.match_indices('#').map(move |(x, _)| at(x as f32 + 0.5 - 0.5 * width, y as f32 + 0.5))
    });
    let (centers, mut vertices, mut faces): (Vec<_>, Vec<_>, Vec<_>) =
        (centers.collect(), vec![], vec![]);
    for (center, axis) in centers.iter().flat_map(|&it| (0..DIM).map(move |axis| (it, axis))) {
        for out in [Vector::AXES[axis], -Vector::AXES[axis]] {
            if centers.contains(&(center + out)) {
                continue;
            }
            let first = vertices.len() as u32;
            for corner in 0..1 << (DIM - 1) {
                let across = (1..DIM).map(|k| {
                    Vector::AXES[(axis + k) % DIM] * ((corner >> (k - 1) & 1) as f32 - 0.5)
                });
                vertices.push((center + 0.5 * out + across.sum::<Vector>()) * side);
            }
            let halves = [[0, 1, 2], [3, 2, 1]].into_iter().take(DIM - 1);
            faces.extend(halves.map(|half| std::array::from_fn(|k| first + half[k])));
        }
    }
    (vertices, faces)
}

/// A toy that is 0.8 m tall, with limbs of 0.1 m. Its legs are 0.1 m apart.
fn toy() -> SoftSolidBuilder {
    let rows = [
        ".....#.....",
        "###########",
        "....###....",
        "....###....",
        "....#.#....",
        "....#.#....",
        "....#.#....",
        "....#.#....",
    ];
    let (vertices, faces) = blocks(&rows, 0.1);
    SoftSolidBuilder::mesh(vertices, faces).youngs_modulus(3e4).cell_size(0.05)
}

impl Lab {
    pub fn add_solid(&mut self, solid: SoftSolidBuilder) -> SoftSolidHandle {
        self.stretch().add_soft_solid(solid).unwrap()
    }

    pub fn solid(&self, solid: SoftSolidHandle) -> &SoftSolid {
        self.read().soft_solid(solid).unwrap()
    }
}

/// The particle that is nearest to `point`.
fn nearest(positions: &[Vector], point: Vector) -> usize {
    (0..positions.len())
        .min_by(|&a, &b| positions[a].distance(point).total_cmp(&positions[b].distance(point)))
        .unwrap()
}

/// A box to pin things inside.
fn region(center: Vector, half_width: f32, half_height: f32) -> (SharedShape, Pose) {
    let half_extents = at(half_width, half_height) + out_of_plane() * 10.0;
    (SharedShape::new(Cuboid::new(half_extents)), Pose::from_translation(center))
}
