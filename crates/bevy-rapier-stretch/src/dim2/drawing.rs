//! What differs in drawing a 2D object.

use std::collections::BTreeMap;

use bevy::prelude::*;

/// The component that gives an entity its mesh.
pub(super) type MeshHandle = Mesh2d;

/// The normal to draw with. Everything faces the camera.
pub(super) fn shading_normal(_: Vec2) -> Vec3 {
    Vec3::Z
}

/// Fills `triangles` with those that show a soft body, whose outline has these `edges`. The outline may have become
/// concave, so this is done for each new shape.
pub(super) fn cover(points: &[Vec2], edges: &[[u32; 2]], triangles: &mut Vec<[u32; 3]>) {
    let mut loops = loops(points, edges);
    let area = |ring: &Vec<u32>| -> f32 {
        let corners = || ring.iter().map(|&vertex| points[vertex as usize] - points[0]);
        corners().zip(corners().cycle().skip(1)).map(|(a, b)| a.perp_dot(b)).sum::<f32>().abs()
    };
    // The largest is the outside, and the others are holes.
    loops.sort_by(|a, b| area(b).total_cmp(&area(a)));
    let mut holes: Vec<_> = loops
        .iter()
        .scan(0, |end, ring| {
            *end += ring.len() as u32;
            Some(*end)
        })
        .collect();
    holes.pop();

    let (order, mut corners) = (loops.concat(), Vec::<u32>::new());
    let outline = order.iter().map(|&vertex| points[vertex as usize].to_array());
    earcut::Earcut::new().earcut(outline, &holes, &mut corners);
    triangles.clear();
    triangles
        .extend(corners.as_chunks().0.iter().map(|it: &[u32; 3]| it.map(|i| order[i as usize])));
}

/// The vertices of each loop, in order. Edges are joined by place, since a seam has two vertices.
fn loops(points: &[Vec2], edges: &[[u32; 2]]) -> Vec<Vec<u32>> {
    let place = |vertex: u32| points[vertex as usize].to_array().map(f32::to_bits);
    let mut left: BTreeMap<_, _> = edges.iter().map(|&edge| (place(edge[0]), edge)).collect();
    let mut loops = Vec::new();
    while let Some((_, first)) = left.pop_first() {
        let ring = std::iter::successors(Some(first), |edge| left.remove(&place(edge[1])));
        loops.push(ring.map(|edge| edge[0]).collect());
    }
    loops
}

/// The faces of a soft body that these triangles show: the edges that one triangle alone has. The vertices inside, and
/// their texture coordinates, are dropped.
pub(super) fn skin_of(
    triangles: Vec<[u32; 3]>,
    vertices: &mut Vec<Vec2>,
    uvs: &mut Vec<[f32; 2]>,
) -> Vec<[u32; 2]> {
    let place = |vertex: u32| {
        vertices.get(vertex as usize).map(|it| (*it + 0.0).to_array().map(f32::to_bits))
    };
    let mut edges = BTreeMap::new();
    for edge in triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        let [a, b] = edge.map(place);
        if edges.remove(&[a.min(b), a.max(b)]).is_none() {
            edges.insert([a.min(b), a.max(b)], edge);
        }
    }
    let mut kept: Vec<u32> = edges.values().flatten().copied().collect();
    kept.sort_unstable();
    kept.dedup();
    *vertices = kept.iter().filter_map(|&it| vertices.get(it as usize).copied()).collect();
    *uvs = kept.iter().filter_map(|&it| uvs.get(it as usize).copied()).collect();
    edges
        .into_values()
        .map(|edge| edge.map(|it| kept.partition_point(|&other| other < it) as u32))
        .collect()
}
