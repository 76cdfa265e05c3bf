//! Which part of a scene is worth looking at, and which way up.

use std::f32::consts::{FRAC_PI_2, PI};

use stretch_script::play::{Aabb, Figure, Kind, Rotation, Vec3};

/// A fixed thing that is this many times the size of all that is smaller is mere ground.
const DWARFING: f32 = 5.0;

/// The box around all that moves, and the fixed things that do not dwarf it. It is at least a `metre`
/// wide and high.
pub fn stage(figures: &[Figure], metre: f32) -> Aabb {
    let moving = figures.iter().filter(|figure| figure.kind > Kind::Fixed).map(Figure::bounds);
    let action = moving.reduce(union).unwrap_or(Aabb::new(Vec3::ZERO, Vec3::ZERO));
    let least = Aabb::from_half_extents(action.center(), Vec3::new(0.5, 0.5, 0.0) * metre);

    let fixed = figures.iter().filter(|figure| figure.kind == Kind::Fixed);
    let mut fixed: Vec<_> = fixed.map(Figure::bounds).collect();
    fixed.sort_by(|&a, &b| size(a).total_cmp(&size(b)));
    fixed.into_iter().fold(union(action, least), |stage, next| {
        if size(next) < DWARFING * size(stage) { union(stage, next) } else { stage }
    })
}

pub fn union(a: Aabb, b: Aabb) -> Aabb {
    Aabb::new(a.mins.min(b.mins), a.maxs.max(b.maxs))
}

/// The length of a box's diagonal.
pub fn size(bounds: Aabb) -> f32 {
    bounds.extents().length()
}

/// Turns y to up. That is y itself unless gravity is mostly along +y, as in a world of screen pixels, or along z.
pub fn upright(gravity: Vec3, flat: bool) -> Rotation {
    Rotation::from_rotation_x(match gravity {
        g if !flat && g.z.abs() > g.y.abs() => -g.z.signum() * FRAC_PI_2,
        g if g.y > 0.0 => PI,
        _ => 0.0,
    })
}
