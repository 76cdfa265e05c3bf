//! Hair, tails and straps.

use bevy::prelude::*;
use rapier_stretch::BoneChainHandle;

use super::common::context::{Context, ContextItem, StretchContext};
use super::common::plain::BoneChainBuilder;
use super::common::scene::Membership;
use super::common::settings::{BoneChainSettings, Material, SharedComponents};
use super::common::space;
use super::rig::{Rig, Rigs};
use super::skeleton::skeleton_of;
use super::worn::Worn;
use super::{Skeleton, WornState};
use crate::error::{ComponentError, Report, Result};

/// Makes a joint of a [`Skeleton`], and all the entities below it, swing about their animated pose.
///
/// The plugin writes the `rotation` of each, after Bevy's animation. Its readings are in [`WornState`].
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, PartialEq)]
#[require(Transform, WornState)]
#[non_exhaustive]
pub struct BoneChain {
    /// The joints whose [`BoneCollider`](super::BoneCollider)s it meets. Default: all of its skeleton's.
    #[entities]
    pub colliders: Option<Vec<Entity>>,
    /// How it swings. There is a method to set each.
    pub settings: BoneChainSettings,
}

/// On a joint that a chain has turned.
#[derive(Component)]
pub(super) struct Swung {
    animated: Quat,
    written: Quat,
}

/// Gives the joints their animated rotations back, unless they have new ones. A chain that was fed its own result would
/// lose its stiffness.
pub(super) fn unswing(mut joints: Query<(&mut Transform, &mut Swung)>) {
    for (mut transform, mut swung) in &mut joints {
        if transform.rotation == swung.written && swung.written != swung.animated {
            transform.rotation = swung.animated;
        }
        *swung = Swung { animated: transform.rotation, written: transform.rotation };
    }
}

pub(super) fn sync(
    mut contexts: Query<(Context, &mut Rigs)>,
    chains: Query<(Entity, Ref<BoneChain>, SharedComponents)>,
    skeletons: Query<(), With<Skeleton>>,
    membership: Membership,
    mut report: Report,
) {
    let owner = |entity| skeleton_of(entity, &membership, &skeletons);
    for (mut context, mut rigs) in &mut contexts {
        for (&skeleton, rig) in &mut rigs.0 {
            let is_gone =
                |&root: &Entity, _: &mut _| !chains.contains(root) || owner(root) != Ok(skeleton);
            rig.chains
                .extract_if(.., is_gone)
                .for_each(|(_, mut worn)| worn.take_off(&mut context));
        }
    }
    for (entity, chain, shared) in &chains {
        let found = owner(entity).and_then(|it| Ok((it, membership.require_context(it)?)));
        let Ok((skeleton, here)) = found else {
            report.note::<BoneChain>(entity, found.err());
            continue;
        };
        let Ok((mut context, mut rigs)) = contexts.get_mut(here) else { continue };
        let Some(rig) = rigs.0.get_mut(&skeleton) else { continue };
        let material = Material(chain.settings, shared.into());
        let mut worn = rig.chains.remove(&entity).unwrap_or_else(|| Worn::new(&*chain, material));
        let add = |context: &mut ContextItem| {
            let builder = material.configure(chain.builder(entity, rig)?)?;
            Ok(context.stretch().add_bone_chain(builder)?.into())
        };
        let has_shape_of = |old: &BoneChain| old.colliders == chain.colliders;
        if let Some(errors) =
            worn.update((entity, &chain, material), has_shape_of, add, &mut context)
        {
            report.note::<BoneChain>(entity, errors);
        }
        rig.chains.insert(entity, worn);
    }
}

impl BoneChain {
    /// Sets [`colliders`](#structfield.colliders).
    pub fn colliders(self, joints: impl IntoIterator<Item = Entity>) -> Self {
        Self { colliders: Some(joints.into_iter().collect()), ..self }
    }

    fn builder(&self, entity: Entity, rig: &Rig) -> Result<BoneChainBuilder> {
        let root = rig.index("root", entity)?;
        if root == 0 {
            return Err(ComponentError::Needs(
                "be a joint below the `Skeleton`, and not that entity itself",
            ));
        }
        let chain = BoneChainBuilder::new(rig.handle, root);
        Ok(match &self.colliders {
            Some(joints) => chain.colliders(rig.collider_indices(joints)?),
            None => chain,
        })
    }
}

/// Writes the chains' rotations over the animation's.
pub(super) fn swing(
    contexts: Query<(&StretchContext, &Rigs)>,
    mut joints: Query<(&mut Transform, Option<&mut Swung>)>,
    mut states: Query<&mut WornState, With<BoneChain>>,
    mut commands: Commands,
) {
    for (context, rigs) in &contexts {
        for (rig, &root) in
            rigs.0.values().flat_map(|rig| rig.chains.keys().map(move |it| (rig, it)))
        {
            let handle = context.handle::<BoneChainHandle>(root);
            let Some(chain) = handle.and_then(|it| context.stretch().bone_chain(it).ok()) else {
                continue;
            };
            if let Ok(mut state) = states.get_mut(root) {
                let (blend_weight, is_simulated) = (chain.blend_weight(), chain.is_simulated());
                state.set_if_neq(WornState { blend_weight, is_simulated });
            }
            for (joint, rotation) in
                chain.joints().zip(chain.local_rotations()).filter(|_| chain.is_simulated())
            {
                let entity = rig.joints[joint].entity;
                let Ok((mut transform, swung)) = joints.get_mut(entity) else { continue };
                let written = space::quat_of(rotation);
                let animated = std::mem::replace(&mut transform.rotation, written);
                match swung {
                    Some(mut swung) => swung.written = written,
                    None => _ = commands.entity(entity).try_insert(Swung { animated, written }),
                }
            }
        }
    }
}
