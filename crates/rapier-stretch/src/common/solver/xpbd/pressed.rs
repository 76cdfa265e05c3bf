//! What a contact with a dynamic body carries over from one step to the next.
//!
//! One pass leaves a particle that is pinched, or that lies on a light body, a little inside that body. The depth is
//! what keeps up the force. Forgotten, it would let go at the start of every step, and jaws would drop a towel.

use super::common::collision::{ColliderKey, ContactCache, FrictionAnchor, SolidSource};
use super::common::rapier::*;

#[derive(Clone, Copy, Debug, Default)]
pub struct Pressed {
    pub depth: f32,
    /// Measured from the point of the contact.
    pub anchor: FrictionAnchor,
}

/// A collider, and the slots of a face or that of a particle repeated.
pub type PressedKey = (ColliderKey, [usize; DIM]);
pub type PressedContacts = ContactCache<PressedKey, Pressed>;

impl Pressed {
    /// How a contact ended the previous step.
    pub fn recall(cache: &PressedContacts, source: SolidSource, slots: [usize; DIM]) -> Self {
        source.key().and_then(|collider| cache.get((collider, slots))).unwrap_or_default()
    }
}
