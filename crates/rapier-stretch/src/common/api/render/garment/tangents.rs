//! Tangents from texture coordinates (Lengyel 2001).

use super::common::rapier::*;
use super::common::solver::xpbd::Source;

/// For each vertex, the mean direction in which `u` grows, and a number whose sign is its handedness.
pub(super) fn from_uvs(mesh: &Source<3>, uvs: &[[f32; 2]]) -> Vec<(Vector, f32)> {
    let mut sums = vec![(Vector::ZERO, 0.0); mesh.vertices.len()];
    for corners @ [a, b, c] in mesh.faces.iter().map(|face| face.map(|corner| corner as usize)) {
        let [(e, du, dv), (f, eu, ev)] = [b, c].map(|it| {
            (mesh.vertices[it] - mesh.vertices[a], uvs[it][0] - uvs[a][0], uvs[it][1] - uvs[a][1])
        });
        let area = du * ev - eu * dv;
        if let Some(tangent) = ((e * ev - f * dv) / area).try_normalize() {
            corners.into_iter().for_each(|it| sums[it] = (sums[it].0 + tangent, sums[it].1 + area));
        }
    }
    sums
}
