//! The convex parts of meshes, heightfields, voxels and compounds.

use super::common::rapier::*;
use super::common::space;

/// Tells the parts of one shape apart: an index, repeated, or a voxel's coordinates.
pub type PartKey = [i64; DIM];

/// Whether [`visit`] takes `shape` apart.
pub fn has_parts(shape: &dyn Shape) -> bool {
    shape.as_composite_shape().is_some()
        || shape.as_heightfield().is_some()
        || shape.as_voxels().is_some()
}

/// One convex part of a shape.
pub struct ConvexPart<'a> {
    pub key: PartKey,
    pub shape: &'a dyn Shape,
    /// In the frame of the whole shape.
    pub pose: Pose,
    /// Present if it is solid from one side only.
    pub front: Option<Front>,
}

/// The side from which a face of an oriented polyline, or of a mesh with `FIX_INTERNAL_EDGES`, can be touched.
#[derive(Clone, Copy, Debug)]
pub struct Front {
    pub normal: Vector,
    corner: Vector,
}

impl Front {
    /// Whether a point in the frame of the whole shape is on that side.
    pub fn has(&self, point: Vector) -> bool {
        self.normal.dot(point - self.corner) >= 0.0
    }

    /// The side of a `face` whose normal is `accepted`, unless both are.
    fn of(face: &dyn Shape, accepted: impl Fn(Vector) -> bool) -> Option<Self> {
        let (normal, corner) = space::plane_of(face)?;
        let sides = [normal, -normal].map(accepted);
        (sides[0] != sides[1])
            .then(|| Self { normal: if sides[0] { normal } else { -normal }, corner })
    }
}

/// Whether `shape` is made of faces that are solid from one side only.
pub fn is_one_sided(shape: &dyn Shape) -> bool {
    let mut found = shape.as_heightfield().is_some_and(space::has_open_underside);
    if let Some(composite) = shape.as_composite_shape().filter(|it| !it.bvh().is_empty()) {
        visit_one(composite, 0, &mut |part| found = part.front.is_some());
    }
    found
}

/// Visits the parts of `shape` that meet `bounds`, which are in the shape's frame.
pub fn visit(shape: &dyn Shape, bounds: &Aabb, visit: &mut dyn FnMut(ConvexPart<'_>)) {
    if let Some(field) = shape.as_heightfield() {
        let one_sided = space::has_open_underside(field);
        field.map_elements_in_local_aabb(bounds, &mut |index, shape| {
            let front = one_sided.then(|| Front::of(shape, |normal| normal.y > 0.0)).flatten();
            visit(ConvexPart { key: [index.into(); DIM], shape, pose: Pose::IDENTITY, front })
        });
    } else if let Some(composite) = shape.as_composite_shape() {
        composite.bvh().intersect_aabb(bounds).for_each(|index| visit_one(composite, index, visit));
    } else if let Some(voxels) = shape.as_voxels() {
        let cube = Cuboid::new(voxels.voxel_size() * 0.5);
        let Some(bounds) = bounds.intersection(&voxels.local_aabb()) else { return };
        for voxel in voxels.voxels_intersecting_local_aabb(&bounds) {
            if !matches!(voxel.state.voxel_type(), VoxelType::Empty | VoxelType::Interior) {
                let (key, pose) = (
                    voxel.grid_coords.to_array().map(i64::from),
                    Pose::from_translation(voxel.center),
                );
                visit(ConvexPart { key, shape: &cube, pose, front: None });
            }
        }
    }
}

/// The same, where a convex shape is its own one part.
pub fn visit_all(shape: &dyn Shape, bounds: &Aabb, visitor: &mut dyn FnMut(ConvexPart<'_>)) {
    if has_parts(shape) {
        visit(shape, bounds, visitor)
    } else {
        visitor(ConvexPart { key: PartKey::default(), shape, pose: Pose::IDENTITY, front: None })
    }
}

fn visit_one(composite: &dyn CompositeShape, index: u32, visit: &mut dyn FnMut(ConvexPart<'_>)) {
    composite.map_part_at(index, &mut |pose, shape, normals| {
        // The parts of a compound have poses, and their constraints only hide inner faces.
        let normals = normals.filter(|_| pose.is_none());
        let front = normals
            .and_then(|it| Front::of(shape, |normal| it.project_local_normal(normal).is_some()));
        visit(ConvexPart {
            key: [index.into(); DIM],
            shape,
            pose: pose.copied().unwrap_or_default(),
            front,
        });
    });
}
