//! Which things have which events.

use rapier_stretch::{EventKind, ObjectKind};

use super::Named;
use super::lib::JointBreak;

impl Named {
    /// The names of the events that it can have.
    pub(super) fn events(self) -> Vec<&'static str> {
        let can_have = |object, event| match event {
            EventKind::Yield => {
                matches!(object, ObjectKind::Link | ObjectKind::Rope | ObjectKind::SoftSolid)
            }
            EventKind::Break => matches!(object, ObjectKind::Link | ObjectKind::Rope),
            EventKind::Tear => object == ObjectKind::Cloth,
            _ => true,
        };
        match self {
            Self::Body(_) | Self::Chain(_) => Vec::new(),
            Self::Object(ObjectKind::Skeleton | ObjectKind::Garment | ObjectKind::BoneChain) => {
                Vec::new()
            }
            Self::Joint(_) => vec![JointBreak::NAME],
            Self::Object(object) => {
                let events = EventKind::ALL.iter().filter(|&&event| can_have(object, event));
                events.map(|event| event.name()).collect()
            }
        }
    }
}
