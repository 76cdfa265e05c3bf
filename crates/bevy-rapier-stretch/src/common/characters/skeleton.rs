//! Characters, and their colliders.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::BoneChain;
use super::common::bevy_rapier::prelude::{RapierConfiguration, TimestepMode, Vect};
use super::common::context::{Context, StretchContext};
use super::common::scene::{Membership, Places};
use super::common::space;
use super::common::step::{Pace, PhysicsSchedule};
use super::rig::{Binding, Needs, Rig, Rigs};
use crate::error::{ComponentError, Report, Result};

/// Marks an animated character. It goes on an entity that is above the character's joints and meshes, such as the root
/// of its scene. The garments, bone chains and bone colliders below it belong together.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Skeleton {
    /// Set this at a cut of the camera, to start the clothes and hair afresh from the new pose. The plugin clears it.
    pub reset: bool,
}

/// A sphere or a capsule on a joint of a [`Skeleton`]. It keeps garments and bone chains out, and is no Rapier collider.
///
/// Its sizes are in m. They grow with the scale of the skeleton's entity, and not with a scale inside the rig.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, PartialEq)]
#[non_exhaustive]
pub struct BoneCollider {
    /// The joint at its other end. Default: its own.
    #[entities]
    pub to: Option<Entity>,
    /// The radius at its own joint, and at the other end.
    pub radii: [f32; 2],
    /// How far each end is off its joint, along that joint's axes. Default: zero.
    pub offsets: [Vect; 2],
}

/// Marks the entity, usually the camera, from which garments and bone chains count as near or far.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, PartialEq)]
pub struct StretchViewpoint;

impl BoneCollider {
    /// A sphere, or a disc in 2D, around its joint.
    pub fn sphere(radius: f32) -> Self {
        Self { to: None, radii: [radius; 2], offsets: default() }
    }

    /// A capsule from its joint to another, such as from a hip to its knee.
    pub fn capsule(to: Entity, radius: f32) -> Self {
        Self::tapered(to, radius, radius)
    }

    /// A capsule with its own radius at each end.
    pub fn tapered(to: Entity, radius: f32, to_radius: f32) -> Self {
        Self { to: Some(to), radii: [radius, to_radius], offsets: default() }
    }

    /// Sets [`offsets`](#structfield.offsets). With a sphere, that makes a capsule on one joint.
    pub fn offsets(self, from: Vect, to: Vect) -> Self {
        Self { offsets: [from, to], ..self }
    }
}

/// The nearest skeleton that is `entity` or is above it.
pub(super) fn skeleton_of(
    entity: Entity,
    membership: &Membership,
    skeletons: &Query<(), With<Skeleton>>,
) -> Result<Entity> {
    let nearest = membership.lineage(entity).find(|&it| skeletons.contains(it));
    nearest.ok_or(ComponentError::Needs("be below an entity that has a `Skeleton`"))
}

/// Gives each skeleton a rig with all that its parts need, and removes the other rigs.
pub(super) fn sync(
    mut contexts: Query<(Context, &mut Rigs)>,
    skeletons: Query<(), With<Skeleton>>,
    (colliders, chains): (Query<(Entity, &BoneCollider)>, Query<Entity, With<BoneChain>>),
    (bindings, children): (Query<(Entity, &Binding)>, Query<&Children>),
    (membership, places): (Membership, Places),
    mut report: Report,
) {
    let mut needs = BTreeMap::<Entity, Needs>::new();
    let owner = |entity| skeleton_of(entity, &membership, &skeletons);
    let is_below = |joint, skeleton| membership.lineage(joint).any(|it| it == skeleton);
    for (entity, binding) in &bindings {
        if let Some(skeleton) =
            owner(entity).ok().filter(|&it| binding.joints().all(|joint| is_below(joint, it)))
        {
            let needs = needs.entry(skeleton).or_default();
            needs.joints.extend(binding.joints());
            needs.bindings.push(binding);
        }
    }
    for (skeleton, root) in chains.iter().filter_map(|root| Some((owner(root).ok()?, root))) {
        let joints = children.iter_descendants(root).chain([root]);
        needs.entry(skeleton).or_default().joints.extend(joints);
    }
    for (entity, &collider) in &colliders {
        let to = collider.to.unwrap_or(entity);
        let skeleton = owner(entity).and_then(|skeleton| {
            let stray = ComponentError::entity("to", to, "a joint of the same `Skeleton`");
            collider.check().and(is_below(to, skeleton).then_some(skeleton).ok_or(stray))
        });
        let skeleton = report.check::<BoneCollider, _>(entity, skeleton);
        if let Some(needs) = skeleton.and_then(|skeleton| needs.get_mut(&skeleton)) {
            needs.joints.extend([entity, to]);
            needs.colliders.insert(entity, collider);
        }
    }

    for (mut context, mut rigs) in &mut contexts {
        let here = Some(context.entity);
        let is_here = |skeleton| membership.context_of(skeleton) == here;
        let is_stale = |&skeleton: &Entity, rig: &mut Rig| {
            !is_here(skeleton)
                || !needs.get(&skeleton).is_some_and(|needs| rig.meets(needs, &places))
        };
        rigs.0.extract_if(.., is_stale).for_each(|(_, rig)| rig.remove(&mut context));
        for (&skeleton, needs) in needs.iter().filter(|&(&skeleton, _)| is_here(skeleton)) {
            if !rigs.0.contains_key(&skeleton) {
                let rig = Rig::new(skeleton, needs, &places, &mut context.stretch());
                rigs.0
                    .extend(report.check::<Skeleton, _>(skeleton, rig).map(|rig| (skeleton, rig)));
            }
        }
    }
}

impl BoneCollider {
    /// Here a mistake can name its entity, and spares the rest of the character.
    fn check(&self) -> Result<()> {
        use rapier_stretch::StretchError;
        if !self.radii.iter().all(|radius| radius.is_finite() && *radius > 0.0) {
            return Err(StretchError::invalid("radii", self.radii, "finite and above 0").into());
        }
        if !self.offsets.iter().all(|offset| offset.is_finite()) {
            return Err(StretchError::invalid("offsets", self.offsets, "finite").into());
        }
        Ok(())
    }
}

/// Gives each rig the pose of this frame.
pub(super) fn pose(
    mut contexts: Query<(Entity, &mut StretchContext, &mut Rigs, &RapierConfiguration)>,
    mut skeletons: Query<&mut Skeleton>,
    viewpoints: Query<Entity, With<StretchViewpoint>>,
    (membership, places): (Membership, Places),
    (schedule, mode): (Res<PhysicsSchedule>, Option<Res<TimestepMode>>),
    (time, fixed): (Res<Time>, Res<Time<Fixed>>),
    mut report: Report,
) {
    let mode = mode.as_deref().copied().unwrap_or_default();
    let elapsed = if schedule.is_fixed() {
        let run = fixed.timestep().as_secs_f32();
        Pace::new(mode, run).simulated() * time.delta_secs() / run
    } else {
        Pace::new(mode, time.delta_secs()).simulated()
    };
    for (here, mut context, mut rigs, configuration) in &mut contexts {
        let stretch = context.stretch_mut();
        if let Some(entity) = viewpoints.iter().find(|&it| membership.context_of(it) == Some(here))
        {
            let result = stretch.set_viewpoint(space::flatten(places.global(entity).translation()));
            report.check::<StretchViewpoint, _>(entity, result.map_err(Into::into));
        } else {
            stretch.set_viewpoint(None).ok();
        }
        let elapsed = if configuration.physics_pipeline_active { elapsed.max(0.0) } else { 0.0 };
        for (&entity, rig) in &mut rigs.0 {
            let reset = skeletons
                .get_mut(entity)
                .is_ok_and(|mut it| it.replace_if_neq(default()).is_some());
            report.check::<Skeleton, _>(entity, rig.pose(elapsed, reset, &places, stretch));
        }
    }
}
