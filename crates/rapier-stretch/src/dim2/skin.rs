//! The skin of a soft body in 2D: a closed ring of edges, anticlockwise.

use rapier2d::prelude::Vector;

/// A unit circle of `8·2ⁿ` points: an octagon whose edges are split in two, `n` times.
pub fn ball(subdivisions: usize) -> (Vec<Vector>, Vec<[u32; 2]>) {
    let mut points = vec![Vector::X, Vector::Y, -Vector::X, -Vector::Y];
    for _ in 0..=subdivisions {
        let next = points.iter().cycle().skip(1);
        let split = |(&a, &b): (&Vector, &Vector)| [a, (a + b).normalize()];
        points = points.iter().zip(next).flat_map(split).collect();
    }
    let count = points.len() as u32;
    (points, (0..count).map(|i| [i, (i + 1) % count]).collect())
}

/// How the enclosed area changes with each end of an edge: half of the edge's outward normal.
pub fn volume_gradient([a, b]: [Vector; 2]) -> Vector {
    (a - b).perp() / 2.0
}

/// The stiffness in N/m of each edge of a ring whose modulus is `modulus`, in N/m. The edges are in
/// series, so each is stiffer the more there are.
pub fn edge_stiffness(modulus: f32, points: usize) -> f32 {
    modulus * points as f32 / 4.0
}
