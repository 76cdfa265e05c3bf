#[path = "../common/mod.rs"]
mod common;

use bevy::prelude::*;
use bevy_rapier_stretch::dim2 as plugin;
use bevy_rapier2d as bevy_rapier;
use rapier_stretch::dim2 as plain;

type MeshHandle = Mesh2d;

/// A vector in the xy plane.
fn v(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

fn flatten(point: Vec3) -> Vec2 {
    point.truncate()
}

/// A blade that passes through the xy plane from `a` to `b`.
fn blade(a: Vec2, b: Vec2) -> [Vec2; 2] {
    [a, b]
}

/// A closed mesh of radius 1.
fn round_mesh() -> Mesh {
    Circle::new(1.0).mesh().resolution(24).build()
}
