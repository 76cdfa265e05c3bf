//! The convex parts of meshes, heightfields, voxels and compounds.

use super::common::rapier::*;

/// Tells the parts of one shape apart: an index, repeated, or a voxel's coordinates.
pub type PartKey = [i64; DIM];

/// Whether [`visit`] takes `shape` apart.
pub fn has_parts(shape: &dyn Shape) -> bool {
    shape.as_composite_shape().is_some()
        || shape.as_heightfield().is_some()
        || shape.as_voxels().is_some()
}

/// Visits the parts of `shape` that meet `bounds`, each with its pose. Both are in the shape's frame.
pub fn visit(shape: &dyn Shape, bounds: &Aabb, visit: &mut dyn FnMut(PartKey, &dyn Shape, Pose)) {
    if let Some(field) = shape.as_heightfield() {
        field.map_elements_in_local_aabb(bounds, &mut |index, flat| {
            visit([index.into(); DIM], flat, Pose::IDENTITY)
        });
    } else if let Some(composite) = shape.as_composite_shape() {
        for index in composite.bvh().intersect_aabb(bounds) {
            composite.map_part_at(index, &mut |pose, part, _| {
                visit([index.into(); DIM], part, pose.copied().unwrap_or_default());
            });
        }
    } else if let Some(voxels) = shape.as_voxels() {
        let cube = Cuboid::new(voxels.voxel_size() * 0.5);
        let Some(bounds) = bounds.intersection(&voxels.local_aabb()) else { return };
        for voxel in voxels.voxels_intersecting_local_aabb(&bounds) {
            if !matches!(voxel.state.voxel_type(), VoxelType::Empty | VoxelType::Interior) {
                visit(
                    voxel.grid_coords.to_array().map(i64::from),
                    &cube,
                    Pose::from_translation(voxel.center),
                );
            }
        }
    }
}
