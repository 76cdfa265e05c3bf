//! What the stations stand on, and what they drag things over.

use crate::yard::Yard;

/// A level floor, as a half-space, a box or a mesh.
pub fn ground(yard: &mut Yard) {
    const REACH: f32 = 600.0;
    let shape = match yard.count(0, 2) {
        0 => format!("{{ halfspace = {} }}", yard.vector([0.0, 1.0, 0.0])),
        1 => return drop(yard.fixed([0.0, -5.0, 0.0], &yard.cuboid([REACH, 5.0, REACH]))),
        _ if yard.is_flat => {
            format!("{{ polyline = [[{REACH}, 0], [2, 0], [-1, 0], [-{REACH}, 0]] }}")
        }
        _ => {
            let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]]
                .map(|[x, z]| [0.2 * REACH * x, 0.0, 0.2 * REACH * z]);
            format!(
                "{{ trimesh = {{ vertices = {corners:?}, triangles = [[0, 1, 2], [0, 2, 3]] }} }}"
            )
        }
    };
    yard.fixed([0.0; 3], &shape);
}

pub fn stairs(yard: &mut Yard, from: f32) {
    for step in 1..=3 {
        let half = 0.08 * step as f32;
        yard.fixed([from + 0.3 * step as f32, half, 0.0], &yard.cuboid([0.15, half, 1.0]));
    }
}

/// Columns of crates around the middle. Returns the height of the highest.
pub fn crates(yard: &mut Yard) -> f32 {
    let (half, levels) = (yard.between(0.15, 0.3), yard.count(1, 3));
    for column in 0..yard.count(1, 3) {
        let mass = yard.load();
        for level in 0..levels {
            let place = [(column as f32 - 1.0) * 2.2 * half, (2 * level + 1) as f32 * half, 0.0];
            yard.body(place, &yard.cuboid([half; 3]), mass);
        }
    }
    2.0 * half * levels as f32
}

/// A table that reaches `half` from the middle and is `height` tall, as a box, a hull, a mesh or a flight of steps.
pub fn table(yard: &mut Yard, half: f32, height: f32) {
    let corner = |i: usize| {
        let side = |bit: usize| if i >> bit & 1 == 0 { -half } else { half };
        yard.vector([side(0), height * (i >> 1 & 1) as f32, side(2)])
    };
    let corners: Vec<_> = (0..if yard.is_flat { 4 } else { 8 }).map(corner).collect();
    let shape = match yard.count(0, 3) {
        0 => format!("{{ convex_hull = [{}] }}", corners.join(", ")),
        1 if yard.is_flat => {
            format!("{{ polyline = [{}] }}", [1, 3, 2, 0].map(|i| &corners[i][..]).join(", "))
        }
        1 => {
            let sides = [[2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6], [0, 4, 6, 2], [1, 3, 7, 5]];
            let triangles = sides.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
            let (vertices, triangles) = (corners.join(", "), triangles.as_flattened());
            format!("{{ trimesh = {{ vertices = [{vertices}], triangles = {triangles:?} }} }}")
        }
        kind => {
            for step in 1..if kind == 2 { 1 } else { 3 } {
                let top = height * (1.0 - step as f32 / 3.0);
                let place = [0.125 - half - 0.25 * step as f32, 0.5 * top, 0.0];
                yard.fixed(place, &yard.cuboid([0.125, 0.5 * top, half]));
            }
            yard.fixed([0.0, 0.5 * height, 0.0], &yard.cuboid([half, 0.5 * height, half]));
            return;
        }
    };
    yard.fixed([0.0; 3], &shape);
}
