//! bevy_rapier's joints, made breakable.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::bevy_rapier::prelude::*;
use super::context::{Context, StretchContext};
use super::events::{self, JointBreakEvent};
use super::plain::{Breakable, JointStrength};
use super::rapier::ImpulseJointHandle;
use crate::error::{ComponentError, Report};

/// Breaks its entity's `ImpulseJoint` when that is overloaded.
///
/// The entity then loses the joint and this component, and a [`JointBreakEvent`] is sent. With no limits, it only
/// measures the load.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, PartialEq)]
#[require(BreakableJointState)]
#[non_exhaustive]
pub struct BreakableJoint {
    /// The force, in any direction, past which it breaks, in N. Default: none.
    pub break_force: Option<f32>,
    /// The torque, about any axis through its anchor, past which it breaks, in N·m. Default: none.
    pub break_torque: Option<f32>,
}

/// What a [`BreakableJoint`] carried in the latest step.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, PartialEq)]
#[non_exhaustive]
pub struct BreakableJointState {
    /// The size of the force, in N.
    pub force: f32,
    /// The size of the torque about its anchor, in N·m.
    pub torque: f32,
}

impl BreakableJoint {
    /// Sets [`break_force`](#structfield.break_force), in N.
    pub fn break_force(self, force: f32) -> Self {
        Self { break_force: Some(force), ..self }
    }

    /// Sets [`break_torque`](#structfield.break_torque), in N·m.
    pub fn break_torque(self, torque: f32) -> Self {
        Self { break_torque: Some(torque), ..self }
    }
}

/// The joints that a context watches.
#[derive(Component, Default)]
pub(super) struct Watched(BTreeMap<Entity, (ImpulseJointHandle, BreakableJoint)>);

pub(super) fn sync(
    mut contexts: Query<(Context, &mut Watched)>,
    joints: Query<(Entity, &BreakableJoint, &RapierImpulseJointHandle, &RapierContextEntityLink)>,
    jointless: Query<Entity, (Changed<BreakableJoint>, Without<ImpulseJoint>)>,
    mut report: Report,
) {
    for entity in &jointless {
        report.note::<BreakableJoint>(entity, [ComponentError::Needs("have an `ImpulseJoint`")]);
    }
    for (mut context, mut watched) in &mut contexts {
        let here = context.entity;
        let (own, mut world) = context.split();
        let strength = own.capability_mut::<JointStrength>();
        watched.0.retain(|&entity, &mut (joint, _)| {
            let stays = joints.get(entity).is_ok_and(|it| it.2.0 == joint && it.3.0 == here);
            if !stays {
                // The joint itself may be gone.
                strength.remove(joint, &mut world).ok();
            }
            stays
        });
        for (entity, &limits, joint, _) in joints.iter().filter(|it| it.3.0 == here) {
            if watched.0.insert(entity, (joint.0, limits)) != Some((joint.0, limits)) {
                let breakable = Breakable::new(joint.0)
                    .break_force(limits.break_force)
                    .break_torque(limits.break_torque);
                let result = strength.add(breakable, &mut world).map_err(Into::into);
                report.check::<BreakableJoint, _>(entity, result);
            }
        }
    }
}

/// After each step.
pub(super) fn send_events(context: &StretchContext, commands: &mut Commands) {
    for event in context.capability::<JointStrength>().events() {
        let Some(entity) = Entity::try_from_bits(event.user_data as u64) else { continue };
        commands.entity(entity).try_remove::<(ImpulseJoint, BreakableJoint, BreakableJointState)>();
        let (position, force, torque) = (event.position, event.load.force, event.load.torque);
        events::send(commands, JointBreakEvent { entity, position, force, torque });
    }
}

pub(super) fn writeback(
    contexts: Query<(&StretchContext, &Watched)>,
    mut states: Query<&mut BreakableJointState>,
) {
    for (context, watched) in &contexts {
        let strength = context.capability::<JointStrength>();
        for (&entity, &(joint, _)) in &watched.0 {
            if let (Ok(mut state), Ok(load)) = (states.get_mut(entity), strength.load(joint)) {
                state.set_if_neq(BreakableJointState { force: load.force, torque: load.torque });
            }
        }
    }
}
