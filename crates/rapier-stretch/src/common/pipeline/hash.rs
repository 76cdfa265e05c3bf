//! The capability's part of the state hash.

use super::common::rapier::*;
use super::object_store::ObjectStore;
use crate::base::StateHasher;

impl ObjectStore {
    pub fn hash(&self, hasher: &mut StateHasher) {
        hasher.integer(self.links.iter().len() as u64);
        for (_, link) in self.links.iter() {
            hasher.floats([link.rest_length(), link.plastic_set(), link.force()]);
        }
        // The state of a faulted rope means nothing.
        for (_, rope) in self.ropes.iter().filter(|(_, rope)| !rope.is_faulted()) {
            hash_particles(rope.positions(), rope.velocities(), hasher);
            hasher.floats(rope.distances().chain([rope.plastic_set()]));
            rope.hash_frames(hasher);
        }
        for (_, cloth) in self.cloths.iter() {
            hash_particles(cloth.positions(), cloth.velocities(), hasher);
            hasher.integer(cloth.torn() as u64);
            cloth.pins().for_each(|pin| hasher.integer(pin as u64));
        }
        for (_, shell) in self.soft_bodies.iter() {
            hash_particles(shell.positions(), shell.velocities(), hasher);
            shell.pins().for_each(|pin| hasher.integer(pin as u64));
        }
        for (_, solid) in self.solids.iter() {
            hash_particles(solid.positions(), solid.velocities(), hasher);
            solid.pins().for_each(|pin| hasher.integer(pin as u64));
        }
        self.characters.hash(hasher);
    }
}

fn hash_particles(
    positions: &[Vector],
    velocities: impl Iterator<Item = Vector>,
    hasher: &mut StateHasher,
) {
    hasher.integer(positions.len() as u64);
    positions.iter().copied().chain(velocities).for_each(|it| hasher.floats(it.to_array()));
}
