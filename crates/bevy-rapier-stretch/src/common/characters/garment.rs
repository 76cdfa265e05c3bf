//! Capes, skirts and coats.

use bevy::mesh::VertexAttributeValues::{Float32x3, Float32x4, Uint16x4};
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use rapier_stretch::{GarmentHandle, Paint, StretchError};

use super::common::context::{Context, ContextItem, StretchContext};
use super::common::drawing::MeshHandle;
use super::common::plain::{self, GarmentBuilder, GarmentMesh, JointPose};
use super::common::render::{Frame, Geometry};
use super::common::scene::{Membership, Places};
use super::common::settings::{GarmentSettings, Material, SharedComponents};
use super::common::space;
use super::rig::{Binding, Rig, Rigs};
use super::skeleton::skeleton_of;
use super::skin::Original;
use super::worn::Worn;
use super::{Skeleton, WornState};
use crate::error::{Report, Result};

/// Makes cloth of its entity's mesh, for a [`Skeleton`] above it to wear. Its readings are in [`WornState`].
///
/// If the entity has a `SkinnedMesh`, that says where the animation alone would put each vertex. Otherwise the entity
/// itself carries the garment, so make it a child of a joint. While this component is there, the entity has a copy of
/// its mesh, and no `SkinnedMesh`.
///
/// Something must hold it: [`pins`](#structfield.pins), maximum distances or pulls. Each list of values has one for
/// each vertex, or is empty. Distances grow with the skeleton's scale. A change to anything but the settings makes a
/// new garment, which blends in.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, PartialEq)]
#[require(Transform, WornState)]
#[non_exhaustive]
pub struct Garment {
    /// The vertices that stay on the skin.
    pub pins: Vec<usize>,
    /// How far each vertex may go from its skinned position, in m.
    pub max_distances: Vec<f32>,
    /// Takes those from the mesh's vertex colours, which are then not drawn. Black is zero, and full red is this, in m.
    pub max_distance_at_red: Option<f32>,
    /// How far each vertex may go behind its skinned position, towards the body, in m.
    pub backstops: Vec<f32>,
    /// A spring from each vertex to that position, as a frequency in Hz.
    pub pulls: Vec<f32>,
    /// A factor on each vertex's mass.
    pub masses: Vec<f32>,
    /// A factor on the stiffness in bending and shear at each vertex.
    pub stiffnesses: Vec<f32>,
    /// The joints whose [`BoneCollider`](super::BoneCollider)s it meets. Default: all of its skeleton's.
    #[entities]
    pub colliders: Option<Vec<Entity>>,
    /// Its fabric, and how it follows its wearer. There is a method to set each.
    pub settings: GarmentSettings,
}

/// What a rig has made of a garment.
pub(super) struct Dressed {
    pub worn: Worn<Garment, GarmentSettings>,
    mesh: Option<GarmentMesh>,
    /// Where its entity was in the pose that was last given.
    placed: GlobalTransform,
}

impl Garment {
    /// A garment that is held by these [`pins`](#structfield.pins).
    pub fn pinned(vertices: impl IntoIterator<Item = usize>) -> Self {
        Self { pins: vertices.into_iter().collect(), ..default() }
    }

    /// A garment that is held by its vertex colours. See [`max_distance_at_red`](#structfield.max_distance_at_red).
    pub fn painted(max_distance_at_red: f32) -> Self {
        Self { max_distance_at_red: Some(max_distance_at_red), ..default() }
    }

    /// Sets [`max_distances`](#structfield.max_distances), in m.
    pub fn max_distances(self, distances: impl IntoIterator<Item = f32>) -> Self {
        Self { max_distances: distances.into_iter().collect(), ..self }
    }

    /// Sets [`colliders`](#structfield.colliders).
    pub fn colliders(self, joints: impl IntoIterator<Item = Entity>) -> Self {
        Self { colliders: Some(joints.into_iter().collect()), ..self }
    }

    fn builder(
        &self,
        mesh: &Mesh,
        (binding, is_skinned): (&Binding, bool),
        rig: &Rig,
    ) -> Result<GarmentBuilder> {
        let Geometry { vertices, triangles, .. } = Geometry::of(mesh)?;
        let joints =
            binding.joints().map(|joint| rig.index("joints", joint)).collect::<Result<Vec<_>>>()?;
        let mut unbind = vec![JointPose::default(); rig.joints.len()];
        joints
            .iter()
            .zip(&binding.0)
            .for_each(|(&joint, it)| unbind[joint] = space::joint_pose(it.1));

        let mut garment =
            GarmentBuilder::new(rig.handle, vertices, triangles).inverse_bind_poses(unbind);
        garment =
            if is_skinned { weigh(garment, mesh, &joints)? } else { garment.on_joint(joints[0]) };
        if let Some(joints) = &self.colliders {
            garment = garment.colliders(rig.collider_indices(joints)?);
        }
        let reds = self.max_distance_at_red.map(|most| reds(mesh, most)).transpose()?;
        let paints = [
            (Paint::MaxDistance, reds.as_ref().unwrap_or(&self.max_distances), rig.scale),
            (Paint::Backstop, &self.backstops, rig.scale),
            (Paint::Pull, &self.pulls, 1.0),
            (Paint::Mass, &self.masses, 1.0),
            (Paint::Stiffness, &self.stiffnesses, 1.0),
        ];
        for (paint, values, scale) in paints.into_iter().filter(|(_, values, _)| !values.is_empty())
        {
            garment = garment.paint(paint, values.iter().map(|value| value * scale));
        }
        Ok(garment.pins(self.pins.iter().copied()))
    }

    /// The mesh to draw in the place of `mesh`.
    fn stand_in(&self, mesh: &Mesh) -> Mesh {
        let mut copy = mesh.clone();
        copy.try_remove_attribute(Mesh::ATTRIBUTE_JOINT_INDEX).ok();
        copy.try_remove_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT).ok();
        if self.max_distance_at_red.is_some() {
            copy.try_remove_attribute(Mesh::ATTRIBUTE_COLOR).ok();
        }
        copy
    }
}

/// Skins it as the mesh says. `joints` has the rig's number for each joint of the skin.
fn weigh(garment: GarmentBuilder, mesh: &Mesh, joints: &[usize]) -> Result<GarmentBuilder> {
    let (Ok(Uint16x4(indices)), Ok(Float32x4(weights))) = (
        mesh.try_attribute(Mesh::ATTRIBUTE_JOINT_INDEX),
        mesh.try_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT),
    ) else {
        return Err(Geometry::lacks(
            "joint indices and weights, since the entity has a `SkinnedMesh`",
        ));
    };
    if let Some(index) =
        indices.as_flattened().iter().find(|&&index| usize::from(index) >= joints.len())
    {
        let allowed = format!("less than {}, the number of the skin's joints", joints.len());
        return Err(StretchError::invalid("a joint index of the mesh", index, allowed).into());
    }
    let indices = indices.iter().map(|four| four.map(|index| joints[usize::from(index)]));
    Ok(garment.weights(indices, weights.iter().copied()))
}

fn reds(mesh: &Mesh, most: f32) -> Result<Vec<f32>> {
    match mesh.try_attribute(Mesh::ATTRIBUTE_COLOR) {
        Ok(Float32x4(colors)) => Ok(colors.iter().map(|color| most * color[0]).collect()),
        _ => Err(Geometry::lacks("vertex colours, since `max_distance_at_red` is set")),
    }
}

/// The buffers for drawing, with the artist's normals and tangents.
fn buffers(garment: &plain::Garment, mesh: &Mesh) -> Result<GarmentMesh> {
    let mut buffers = GarmentMesh::new(garment)?;
    if space::DIM == 2 {
        return Ok(buffers);
    }
    if let Ok(Float32x3(normals)) = mesh.try_attribute(Mesh::ATTRIBUTE_NORMAL) {
        buffers = buffers.with_normals(normals.iter().map(|&it| space::flatten(it.into())))?;
    }
    if let Ok(Float32x4(tangents)) = mesh.try_attribute(Mesh::ATTRIBUTE_TANGENT) {
        buffers = buffers.with_tangents(
            tangents.iter().map(|it| (space::flatten(Vec3::from_slice(it)), it[3])),
        )?;
    }
    Ok(buffers)
}

pub(super) fn sync(
    mut contexts: Query<(Context, &mut Rigs)>,
    mut garments: Query<(Entity, Ref<Garment>, SharedComponents, &Binding, &mut Original)>,
    skeletons: Query<(), With<Skeleton>>,
    (membership, places): (Membership, Places),
    meshes: Option<ResMut<Assets<Mesh>>>,
    (mut report, mut commands): (Report, Commands),
) {
    let Some(mut meshes) = meshes else { return };
    let owner = |entity| skeleton_of(entity, &membership, &skeletons);
    for (mut context, mut rigs) in &mut contexts {
        for (&skeleton, rig) in &mut rigs.0 {
            let is_gone =
                |&it: &Entity, _: &mut _| !garments.contains(it) || owner(it) != Ok(skeleton);
            rig.garments
                .extract_if(.., is_gone)
                .for_each(|(_, mut it)| it.worn.take_off(&mut context));
        }
    }
    for (entity, garment, shared, binding, mut original) in &mut garments {
        let found = owner(entity).and_then(|skeleton| {
            let is_below = |&joint: &Entity| membership.lineage(joint).any(|it| it == skeleton);
            match binding.joints().find(|joint| !is_below(joint)) {
                Some(joint) => Err(crate::ComponentError::entity(
                    "joints",
                    joint,
                    "a joint of the same `Skeleton`",
                )),
                None => Ok((skeleton, membership.require_context(skeleton)?)),
            }
        });
        let Ok((skeleton, here)) = found else {
            original.give_back(&mut commands.entity(entity));
            report.note::<Garment>(entity, found.err());
            continue;
        };
        let Ok((mut context, mut rigs)) = contexts.get_mut(here) else { continue };
        let (Some(rig), Some(mesh)) = (rigs.0.get_mut(&skeleton), meshes.get(&original.mesh))
        else {
            continue;
        };

        let material = Material(garment.settings, shared.into());
        let new =
            || Dressed { worn: Worn::new(&*garment, material), mesh: None, placed: default() };
        let mut dressed = rig.garments.remove(&entity).unwrap_or_else(new);
        let mut made = None;
        let add = |context: &mut ContextItem| {
            let builder = garment.builder(mesh, (binding, original.skin.is_some()), rig)?;
            let mut stretch = context.stretch();
            let handle = stretch.add_garment(material.configure(builder)?)?;
            made = Some(
                buffers(stretch.garment(handle)?, mesh)
                    .inspect_err(|_| _ = stretch.remove(handle))?,
            );
            Ok(handle.into())
        };
        let has_shape_of =
            |old: &Garment| *garment == Garment { settings: garment.settings, ..old.clone() };
        if let Some(errors) =
            dressed.worn.update((entity, &garment, material), has_shape_of, add, &mut context)
        {
            report.note::<Garment>(entity, errors);
        }
        if made.is_some() {
            let copy = garment.stand_in(mesh);
            let drawn = original.drawn.insert(meshes.add(copy)).clone();
            commands.entity(entity).try_remove::<SkinnedMesh>().try_insert(MeshHandle::from(drawn));
            dressed.mesh = made;
        }
        dressed.placed = places.global(entity);
        rig.garments.insert(entity, dressed);
    }
}

pub(super) fn draw(
    mut contexts: Query<(&StretchContext, &mut Rigs)>,
    mut garments: Query<(&Original, &mut WornState), With<Garment>>,
    meshes: Option<ResMut<Assets<Mesh>>>,
) {
    let Some(mut meshes) = meshes else { return };
    for (context, mut rigs) in &mut contexts {
        let stretch = context.stretch();
        for (&entity, dressed) in rigs.0.values_mut().flat_map(|rig| &mut rig.garments) {
            let garment =
                context.handle::<GarmentHandle>(entity).and_then(|it| stretch.garment(it).ok());
            let (Some(garment), Some(buffers), Ok((original, mut state))) =
                (garment, &mut dressed.mesh, garments.get_mut(entity))
            else {
                continue;
            };
            let (blend_weight, is_simulated) = (garment.blend_weight(), garment.is_simulated());
            state.set_if_neq(WornState { blend_weight, is_simulated });
            let posed =
                stretch.skeleton(garment.skeleton()).and_then(|it| buffers.update_on(garment, it));
            if let (Ok(()), Some(frame)) = (posed, Frame::new(dressed.placed))
                && let Some(mut mesh) = original.drawn.as_ref().and_then(|it| meshes.get_mut(it))
            {
                frame.write_vertices(&mut mesh, buffers.positions(), buffers.normals());
                frame.write_tangents(&mut mesh, buffers.tangents(), buffers.handedness());
            }
        }
    }
}
