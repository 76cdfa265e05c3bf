#[path = "../common/mod.rs"]
mod common;

use bevy::prelude::*;
use bevy_rapier_stretch::dim3 as plugin;
use bevy_rapier3d as bevy_rapier;
use rapier_stretch::dim3 as plain;

type MeshHandle = Mesh3d;

/// A vector in the xy plane.
fn v(x: f32, y: f32) -> Vec3 {
    Vec3::new(x, y, 0.0)
}

fn flatten(point: Vec3) -> Vec3 {
    point
}

/// A blade that passes through the xy plane from `a` to `b`.
fn blade(a: Vec3, b: Vec3) -> [Vec3; 3] {
    [a + Vec3::Z, a - Vec3::Z, b]
}

/// A closed mesh of radius 1.
fn round_mesh() -> Mesh {
    Sphere::new(1.0).mesh().uv(10, 6)
}
