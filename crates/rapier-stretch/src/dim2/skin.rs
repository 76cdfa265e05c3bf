//! The skin of a soft body in 2D: a closed ring of edges, anticlockwise.

use rapier2d::prelude::Vector;

use super::{SoftShellBuilder, SoftSolidBuilder};

/// A vector that is loaded, stored and added in one instruction.
pub type Packed = Vector;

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
#[inline]
pub fn volume_gradient([a, b]: [Packed; 2]) -> Packed {
    (a - b).perp() / 2.0
}

/// The stiffness in N/m of each edge of a ring whose modulus is `modulus`, in N/m. The edges are in
/// series, so each is stiffer the more there are.
pub fn edge_stiffness(modulus: f32, points: usize) -> f32 {
    modulus * points as f32 / 4.0
}

/// The tension `p·r` of each edge of a ring under `pressure`, over that edge's length.
pub fn tension_per_length(pressure: f32, _radius: f32, points: usize) -> f32 {
    pressure * points as f32 / std::f32::consts::TAU
}

/// The point of an edge that is nearest to `point`, as a share of each end.
#[inline]
pub fn nearest_on_face([a, b]: [Vector; 2], point: Vector) -> [f32; 2] {
    let along = (point - a).dot(b - a) / a.distance_squared(b);
    let along = if along > 0.0 { along.min(1.0) } else { 0.0 };
    [1.0 - along, along]
}

/// What solids meet of a sheet of triangles between these `points`. In the plane that is its outline, anticlockwise.
pub fn faces_of_sheet(triangles: &[[u32; 3]], points: &[Vector]) -> Vec<[u32; 2]> {
    let sides = triangles.iter().flat_map(|&[a, b, c]| {
        let is_clockwise = signed_area([a, b, c].map(|it| points[it as usize])) < 0.0;
        if is_clockwise { [[b, a], [c, b], [a, c]] } else { [[a, b], [b, c], [c, a]] }
    });
    let (mut sides, ends) = (sides.collect::<Vec<_>>(), |&[a, b]: &[u32; 2]| [a.min(b), a.max(b)]);
    sides.sort_unstable_by_key(ends);
    sides
        .chunk_by(|a, b| ends(a) == ends(b))
        .filter(|same| same.len() == 1)
        .map(|same| same[0])
        .collect()
}

/// The area of a triangle, which is negative if it is wound clockwise.
pub fn signed_area([a, b, c]: [Vector; 3]) -> f32 {
    0.5 * (b - a).perp_dot(c - a)
}

/// An edge's outward normal, as long as the edge. A triangle in the plane has none.
#[inline]
pub fn area_vector(corners: &[Vector]) -> Vector {
    if let [a, b] = *corners { (a - b).perp() } else { Vector::ZERO }
}

/// What an edge adds to the number of times that a skin winds round `point`: ±1 if a ray along x passes through it.
pub fn winding_share([a, b]: [Vector; 2], point: Vector) -> i32 {
    let rises = b.y > point.y;
    let is_ahead = ((a - point).perp_dot(b - point) > 0.0) == rises;
    if (a.y > point.y) != rises && is_ahead { 2 * i32::from(rises) - 1 } else { 0 }
}

/// Where an edge meets its neighbours, and whether it leads away from there.
pub fn sides([a, b]: [u32; 2]) -> [([u32; 1], bool); 2] {
    [([a], true), ([b], false)]
}

/// The square from −1 to 1, with `2·2ⁿ` edges in each side. The sides share no points.
pub fn cube(subdivisions: usize) -> (Vec<Vector>, Vec<[u32; 2]>) {
    let (count, mut points, mut faces) = (2 << subdivisions, Vec::new(), Vec::new());
    for out in [Vector::X, Vector::Y, -Vector::X, -Vector::Y] {
        let first = points.len() as u32;
        points
            .extend((0..=count).map(|i| out + out.perp() * (2.0 * i as f32 / count as f32 - 1.0)));
        faces.extend((first..first + count).map(|i| [i, i + 1]));
    }
    (points, faces)
}

macro_rules! from_polygon {
    ($($builder:ident),*) => {$(
        impl $builder {
            /// The polygon through `points`, in world space, in m, wound either way. See [`mesh`](Self::mesh).
            pub fn polygon(points: impl IntoIterator<Item = impl Into<Vector>>) -> Self {
                let points: Vec<Vector> = points.into_iter().map(Into::into).collect();
                let count = points.len() as u32;
                Self::mesh(points, (0..count).map(|i| [i, (i + 1) % count]))
            }
        }
    )*};
}

from_polygon!(SoftShellBuilder, SoftSolidBuilder);

/// Whether every particle of a sheet is a corner of one of [its faces](faces_of_sheet).
pub const FACES_COVER_SHEETS: bool = false;

/// The edges along which a surface ends. An outline has no end.
pub fn hems(_faces: &[[u32; 2]]) -> Vec<[u32; 2]> {
    Vec::new()
}

/// How many particles a [`ball`] and a [`cube`] have, once they are welded.
#[cfg(feature = "serde")]
pub fn particle_counts(subdivisions: usize) -> [usize; 2] {
    [8 << subdivisions; 2]
}

/// A face as one of Parry's shapes.
pub fn face_shape([a, b]: [Vector; 2]) -> rapier2d::prelude::Segment {
    rapier2d::prelude::Segment::new(a, b)
}

/// The two triangles of a square. Bit `i` of a corner's number is its coordinate along axis `i`.
pub const CELLS_OF_CUBE: &[[u8; 3]] = &[[1, 0, 3], [2, 0, 3]];

/// The edges of a triangle that is wound anticlockwise.
pub fn faces_of_cell([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[b, c], [c, a], [a, b]]
}
