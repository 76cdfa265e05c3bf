//! Taking a garment's mesh over from Bevy's skinning, and giving it back.

use bevy::math::Affine3A;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;

use super::common::drawing::MeshHandle;
use super::rig::Binding;
use super::{Garment, WornState};
use crate::error::{ComponentError, Report};

/// What a garment's entity had before. The plugin draws a mesh of its own, which Bevy must not skin again.
#[derive(Component, Clone)]
pub(super) struct Original {
    pub mesh: Handle<Mesh>,
    pub skin: Option<SkinnedMesh>,
    /// The mesh that stands in for it, once the garment has been made.
    pub drawn: Option<Handle<Mesh>>,
}

impl Original {
    pub fn give_back(&mut self, entity: &mut EntityCommands) {
        if self.drawn.take().is_some() {
            entity.try_insert(MeshHandle::from(self.mesh.clone()));
            self.skin.iter().for_each(|skin| _ = entity.try_insert(skin.clone()));
        }
    }
}

/// Binds each garment whose assets have loaded, and unbinds what is no garment any more or has another mesh.
pub(super) fn find(
    unbound: Query<
        (Entity, Option<&MeshHandle>, Option<&SkinnedMesh>),
        (With<Garment>, Without<Original>),
    >,
    mut bound: Query<(Entity, &mut Original, Option<&MeshHandle>, Has<Garment>)>,
    (meshes, bind_poses): (
        Option<Res<Assets<Mesh>>>,
        Option<Res<Assets<SkinnedMeshInverseBindposes>>>,
    ),
    (mut report, mut commands): (Report, Commands),
) {
    for (entity, mut original, mesh, is_garment) in &mut bound {
        let expected = original.drawn.as_ref().unwrap_or(&original.mesh);
        let has_other_mesh = mesh.is_none_or(|mesh| mesh.0 != *expected);
        if has_other_mesh || !is_garment {
            let mut entity = commands.entity(entity);
            if let Some(mesh) = mesh.filter(|_| has_other_mesh) {
                original.mesh = mesh.0.clone();
            }
            original.give_back(&mut entity);
            entity.try_remove::<(Original, Binding)>().try_insert(WornState::default());
        }
    }
    for (entity, mesh, skin) in &unbound {
        let Some(mesh) = mesh else {
            report.note::<Garment>(
                entity,
                [ComponentError::Needs("have a `Mesh3d`, or in 2D a `Mesh2d`")],
            );
            continue;
        };
        let binding = match skin {
            // Its own entity carries it.
            None => Some(vec![(entity, Affine3A::IDENTITY)]),
            Some(skin) => {
                bind_poses.as_ref().and_then(|it| it.get(&skin.inverse_bindposes)).map(|poses| {
                    skin.joints
                        .iter()
                        .copied()
                        .zip(poses.iter().copied().map(Affine3A::from_mat4))
                        .collect()
                })
            }
        };
        if let Some(binding) =
            binding.filter(|_| meshes.as_ref().is_some_and(|it| it.contains(&mesh.0)))
        {
            let original = Original { mesh: mesh.0.clone(), skin: skin.cloned(), drawn: None };
            commands.entity(entity).try_insert((original, Binding(binding)));
        }
    }
}
