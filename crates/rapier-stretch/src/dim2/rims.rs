//! Where the faces of a convex shape end, in 2D: at its corners.

use rapier2d::prelude::*;

/// Visits each end of each face: that point twice, the direction from it into the face, and the face's normal.
pub fn visit(
    shape: &dyn Shape,
    _tolerance: f32,
    visit: &mut dyn FnMut([Vector; 2], Vector, Vector),
) {
    let mut face = |a: Vector, b: Vector| {
        let along = (b - a).normalize_or_zero();
        visit([a; 2], along, -along.perp());
        visit([b; 2], -along, -along.perp());
    };
    let mut polygon = |corners: &[Vector]| {
        (0..corners.len()).for_each(|i| face(corners[i], corners[(i + 1) % corners.len()]))
    };
    match shape.as_typed_shape() {
        TypedShape::Cuboid(&Cuboid { half_extents: half }) => {
            polygon(&[half, half.with_x(-half.x), -half, half.with_y(-half.y)])
        }
        TypedShape::Triangle(&Triangle { a, b, c }) => polygon(&[a, b, c]),
        TypedShape::ConvexPolygon(hull) => polygon(hull.points()),
        TypedShape::Segment(&Segment { a, b }) => face(a, b),
        _ => {}
    }
}

/// In the plane every point is a corner.
pub fn apex(_shape: &dyn Shape) -> Option<(Vector, Vector)> {
    None
}
