//! Rapier's collision groups, to and from the form that settings keep them in.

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
