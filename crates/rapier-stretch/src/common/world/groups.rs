//! Rapier's collision and solver groups.

use super::common::rapier::*;
use crate::base::{Groups, SettingValue};

impl From<Groups> for InteractionGroups {
    fn from(Groups { memberships, filter, either }: Groups) -> Self {
        let mode = if either { InteractionTestMode::Or } else { InteractionTestMode::And };
        Self::new(Group::from_bits_retain(memberships), Group::from_bits_retain(filter), mode)
    }
}

impl From<InteractionGroups> for Groups {
    fn from(InteractionGroups { memberships, filter, test_mode }: InteractionGroups) -> Self {
        let either = test_mode == InteractionTestMode::Or;
        Self { memberships: memberships.bits(), filter: filter.bits(), either }
    }
}

impl From<InteractionGroups> for SettingValue {
    fn from(groups: InteractionGroups) -> Self {
        Groups::from(groups).into()
    }
}

/// An object's groups. As between two colliders, a contact pushes only if both pairs of groups allow it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactGroups {
    pub collision: InteractionGroups,
    pub solver: InteractionGroups,
}

impl ContactGroups {
    pub const NONE: Self =
        Self { collision: InteractionGroups::none(), solver: InteractionGroups::none() };

    pub fn of(collider: &Collider) -> Self {
        Self { collision: collider.collision_groups(), solver: collider.solver_groups() }
    }

    pub fn test(self, other: Self) -> bool {
        self.collision.test(other.collision) && self.solver.test(other.solver)
    }

    /// Whether a collider is solid to what has these groups.
    pub fn meet(self, collider: &Collider) -> bool {
        collider.is_enabled() && !collider.is_sensor() && self.test(Self::of(collider))
    }
}

impl Default for ContactGroups {
    fn default() -> Self {
        Self { collision: InteractionGroups::all(), solver: InteractionGroups::all() }
    }
}
