//! The skin of a soft body in 3D: a closed mesh of triangles, wound anticlockwise seen from outside.

use std::collections::BTreeMap;

use rapier3d::parry::query::PointQueryWithLocation;
use rapier3d::prelude::{Triangle, Vector};

/// A vector that is loaded, stored and added in one instruction.
pub type Packed = rapier3d::glamx::Vec3A;

/// A unit sphere of `10·4ⁿ + 2` points: an icosahedron whose faces are split in four, `n` times.
pub fn ball(subdivisions: usize) -> (Vec<Vector>, Vec<[u32; 3]>) {
    let (mut points, mut faces) = icosahedron();
    for _ in 0..subdivisions {
        let mut middles = BTreeMap::new();
        let mut middle = |a: u32, b: u32| {
            *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
                points.push((points[a as usize] + points[b as usize]).normalize());
                points.len() as u32 - 1
            })
        };
        let split = |&[a, b, c]: &[u32; 3]| {
            let (ab, bc, ca) = (middle(a, b), middle(b, c), middle(c, a));
            [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        };
        faces = faces.iter().flat_map(split).collect();
    }
    (points, faces)
}

/// The corners of three golden rectangles, and every outward triple of them that are neighbours.
fn icosahedron() -> (Vec<Vector>, Vec<[u32; 3]>) {
    let golden = (1.0 + 5.0_f32.sqrt()) / 2.0;
    let points: Vec<Vector> = [(1.0, golden), (-1.0, golden), (1.0, -golden), (-1.0, -golden)]
        .into_iter()
        .flat_map(|(s, t)| [[0.0, s, t], [s, t, 0.0], [t, 0.0, s]])
        .map(|point| Vector::from(point).normalize())
        .collect();
    let mut faces = Vec::new();
    for a in 0..12 {
        for (b, c) in (a + 1..12).flat_map(|b| (a + 1..12).map(move |c| (b, c))) {
            let [p, q, r] = [a, b, c].map(|i| points[i as usize]);
            let neighbours = p.dot(q) > 0.0 && q.dot(r) > 0.0 && r.dot(p) > 0.0;
            if b != c && neighbours && p.dot(q.cross(r)) > 0.0 {
                faces.push([a, b, c]);
            }
        }
    }
    (points, faces)
}

/// How the enclosed volume changes with each corner of a face: a third of the face's area vector.
#[inline]
pub fn volume_gradient([a, b, c]: [Packed; 3]) -> Packed {
    (b - a).cross(c - a) * (1.0 / 6.0)
}

/// The stiffness in N/m of each edge of a skin whose modulus is `modulus`, in N/m. On a sheet of
/// triangles that does not depend on their size.
pub fn edge_stiffness(modulus: f32, _points: usize) -> f32 {
    modulus
}

/// The tension of each edge of a ball under `pressure`, over that edge's length. By Laplace's law the skin bears `p·r/2` for each
/// length, and a sheet of triangles bears √3 times what its edges do.
pub fn tension_per_length(pressure: f32, radius: f32, _points: usize) -> f32 {
    0.5 * pressure * radius / 3.0_f32.sqrt()
}

/// The point of a triangle that is nearest to `point`, as a share of each corner.
#[inline]
pub fn nearest_on_face([a, b, c]: [Vector; 3], point: Vector) -> [f32; 3] {
    let (_, place) = Triangle::new(a, b, c).project_local_point_and_get_location(point, true);
    let weights = place.barycentric_coordinates().filter(|all| all.iter().all(|w| w.is_finite()));
    weights.unwrap_or([1.0 / 3.0; 3])
}

/// What solids meet of a sheet of triangles: all of them.
pub fn faces_of_sheet(triangles: &[[u32; 3]], _points: &[Vector]) -> Vec<[u32; 3]> {
    triangles.to_vec()
}

/// In space, a triangle has no wrong way round, and so no area that could change its sign.
pub fn signed_area(_corners: [Vector; 3]) -> f32 {
    0.0
}

/// A triangle's normal, as long as its area.
#[inline]
pub fn area_vector(corners: &[Vector]) -> Vector {
    (corners[1] - corners[0]).cross(corners[2] - corners[0]) * 0.5
}

/// What a triangle adds to the number of times that a skin winds round `point`: ±1 if a ray along x passes through it.
pub fn winding_share(corners: [Vector; 3], point: Vector) -> i32 {
    let [a, b, c] = corners.map(|corner| corner - point);
    // Seen along the ray, that is the winding of its sides. Two triangles agree exactly about a side that they share.
    let side = |(from, to): (Vector, Vector)| {
        let rises = to.z > 0.0;
        let is_met = (from.z > 0.0) != rises
            && (from.y * to.z > from.z * to.y) == rises
            && from.y * to.z != from.z * to.y;
        if is_met { 2 * i32::from(rises) - 1 } else { 0 }
    };
    let winding = side((a, b)) + side((b, c)) + side((c, a));
    if winding != 0 && a.dot(b.cross(c)) * winding as f32 > 0.0 { winding } else { 0 }
}

/// Where a triangle meets its neighbours, and whether it runs along there from the lower index.
pub fn sides([a, b, c]: [u32; 3]) -> [([u32; 2], bool); 3] {
    [(a, b), (b, c), (c, a)].map(|(from, to)| ([from.min(to), from.max(to)], from < to))
}

/// The cube from −1 to 1, with `2ⁿ` × `2ⁿ` cells in each side. The sides share no points.
pub fn cube(subdivisions: usize) -> (Vec<Vector>, Vec<[u32; 3]>) {
    let (count, mut points, mut faces) = (1_u32 << subdivisions, Vec::new(), Vec::new());
    let along = |i: u32| 2.0 * i as f32 / count as f32 - 1.0;
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let (out, u) = (Vector::AXES[axis] * sign, Vector::AXES[(axis + 1) % 3]);
        for (row, column) in (0..=count).flat_map(|row| (0..=count).map(move |i| (row, i))) {
            let (a, c) = (points.len() as u32, points.len() as u32 + count + 1);
            points.push(out + u * along(column) + out.cross(u) * along(row));
            if row < count && column < count {
                let rising = [[a, a + 1, c + 1], [a, c + 1, c]];
                let falling = [[a, a + 1, c], [a + 1, c + 1, c]];
                faces.extend(if (row + column) % 2 == 0 { rising } else { falling });
            }
        }
    }
    (points, faces)
}

/// Whether every particle of a sheet is a corner of one of [its faces](faces_of_sheet).
pub const FACES_COVER_SHEETS: bool = true;

/// The edges along which a surface ends.
pub fn hems(faces: &[[u32; 3]]) -> Vec<[u32; 2]> {
    let mut all: Vec<_> =
        faces.iter().flat_map(|&face| sides(face)).map(|(side, _)| side).collect();
    all.sort_unstable();
    all.chunk_by(|a, b| a == b).filter(|same| same.len() == 1).map(|same| same[0]).collect()
}

/// How many particles a [`ball`] and a [`cube`] have, once they are welded.
#[cfg(feature = "serde")]
pub fn particle_counts(subdivisions: usize) -> [usize; 2] {
    [10, 6].map(|factor| (factor << (2 * subdivisions)) + 2)
}

/// A face as one of Parry's shapes.
pub fn face_shape([a, b, c]: [Vector; 3]) -> Triangle {
    Triangle::new(a, b, c)
}

/// The five tetrahedra of a cube. Bit `i` of a corner's number is its coordinate along axis `i`. Mirrored along one axis, they
/// match those of the cubes beside it.
pub const CELLS_OF_CUBE: &[[u8; 4]] =
    &[[0, 3, 5, 6], [1, 0, 3, 5], [2, 0, 3, 6], [4, 0, 5, 6], [7, 3, 5, 6]];

/// The faces of a tetrahedron whose edges from its first corner are right-handed, anticlockwise seen from outside.
pub fn faces_of_cell([a, b, c, d]: [u32; 4]) -> [[u32; 3]; 4] {
    [[b, c, d], [a, d, c], [a, b, d], [a, c, b]]
}
