//! The hero's cape and plait. A game would load the cape and its skin from a glTF file.

use bevy::color::palettes::css;
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy_rapier_stretch::dim3::prelude::*;

use crate::Studio;

const COLUMNS: usize = 8;
const ROWS: usize = 12;

pub fn dress(
    [figure, chest, head, plait]: [Entity; 4],
    legs: [Entity; 2],
    studio: &mut Studio,
    bind_poses: &mut Assets<SkinnedMeshInverseBindposes>,
    commands: &mut Commands,
) {
    let limb = |radius, length: f32| {
        BoneCollider::sphere(radius).offsets(Vec3::ZERO, Vec3::NEG_Y * length)
    };
    commands.entity(figure).insert(Skeleton::default());
    commands.entity(chest).insert(limb(0.16, 0.36));
    commands.entity(head).insert(BoneCollider::sphere(0.12));
    legs.into_iter().for_each(|leg| _ = commands.entity(leg).insert(limb(0.09, 0.77)));
    commands.entity(plait).insert(BoneChain::default().radius(0.03));

    let skin = SkinnedMesh {
        inverse_bindposes: bind_poses.add(vec![Mat4::IDENTITY]),
        joints: vec![chest],
    };
    let cape = Garment::pinned(0..COLUMNS).linear_inertia(0.5);
    commands.spawn((cape, studio.solid(cape_mesh(), css::CRIMSON), skin, ChildOf(figure)));
}

/// A part of a cone around the back, in the chest's frame. Its first row is the collar.
fn cape_mesh() -> Mesh {
    let place = |vertex: usize| {
        let (across, down) =
            ((vertex % COLUMNS) as f32, (vertex / COLUMNS) as f32 / (ROWS - 1) as f32);
        let around = Quat::from_rotation_y(2.0 * across / (COLUMNS - 1) as f32 - 1.0);
        around * Vec3::new(-0.18 - 0.22 * down, 0.09 - 1.05 * down, 0.0)
    };
    let vertices = COLUMNS * ROWS;
    Plane3d::default()
        .mesh()
        .subdivisions_x(COLUMNS as u32 - 2)
        .subdivisions_z(ROWS as u32 - 2)
        .build()
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, Vec::from_iter((0..vertices).map(place)))
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_INDEX,
            VertexAttributeValues::Uint16x4(vec![[0; 4]; vertices]),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[1.0, 0.0, 0.0, 0.0]; vertices])
        .with_computed_normals()
}
