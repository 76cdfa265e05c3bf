//! What a contact with a dynamic body carries over from one step to the next.
//!
//! One pass leaves a particle that is pinched, or that lies on a light body, a little inside that body. The depth is
//! what keeps up the force. Forgotten, it would let go at the start of every step, and jaws would drop a towel.

use super::common::collision::SolidSource;
use super::common::rapier::*;

#[derive(Clone, Copy, Debug)]
pub struct Pressed {
    pub collider: ColliderHandle,
    /// Those of the face, or that of the particle repeated.
    pub slots: [usize; DIM],
    pub depth: f32,
    /// From the point where it sticks.
    pub slip: Vector,
}

/// In the order of their colliders and slots.
#[derive(Clone, Debug, Default)]
pub struct PressedContacts(pub Vec<Pressed>);

impl Pressed {
    fn key(&self) -> ((u32, u32), [usize; DIM]) {
        (self.collider.into_raw_parts(), self.slots)
    }
}

impl PressedContacts {
    /// The depth and the slip that a contact ended the previous step with.
    pub fn recall(&self, source: SolidSource, slots: [usize; DIM]) -> (f32, Vector) {
        let SolidSource::Collider(collider) = source else { return Default::default() };
        let found = self.0.binary_search_by_key(&(collider.into_raw_parts(), slots), Pressed::key);
        found.map(|place| (self.0[place].depth, self.0[place].slip)).unwrap_or_default()
    }

    /// Replaces them. A particle with several planes on one collider keeps the deepest.
    pub fn keep(&mut self, contacts: impl Iterator<Item = Pressed>) {
        self.0.clear();
        self.0.reserve(contacts.size_hint().1.unwrap_or(0));
        self.0.extend(contacts);
        self.0.sort_unstable_by(|a, b| a.key().cmp(&b.key()).then(b.depth.total_cmp(&a.depth)));
        self.0.dedup_by_key(|it| it.key());
    }
}
