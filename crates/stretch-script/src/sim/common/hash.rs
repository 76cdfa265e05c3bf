//! The hash of a scene's state.

use super::Sim;
use super::lib::{StateHasher, StretchHost};
use super::rapier::Vector;
use crate::error::Result;

impl Sim {
    /// Unlike the host's `state_hash`, this has nothing but positions and velocities. So two scenes that
    /// move alike agree, whichever capabilities they enable.
    pub(super) fn hash_state(&self) -> Result<u64> {
        let mut hasher = StateHasher::default();
        let mut add = |vector: Vector| hasher.floats(vector.to_array());
        let (stretch, bodies) = (self.host.stretch_ref()?, &self.host.world().bodies);
        for (_, body) in bodies.iter().filter(|(_, body)| !stretch.owns_body(body)) {
            let tips = Vector::AXES.map(|axis| body.position().transform_point(axis));
            tips.into_iter().flat_map(|tip| [tip, body.velocity_at_point(tip)]).for_each(&mut add);
        }
        for (_, rope) in stretch.ropes() {
            rope.positions().iter().copied().chain(rope.velocities()).for_each(&mut add);
        }
        for (_, cloth) in stretch.cloths() {
            cloth.positions().iter().copied().chain(cloth.velocities()).for_each(&mut add);
        }
        for (_, shell) in stretch.soft_shells() {
            shell.positions().iter().copied().chain(shell.velocities()).for_each(&mut add);
        }
        for (_, solid) in stretch.soft_solids() {
            solid.positions().iter().copied().chain(solid.velocities()).for_each(&mut add);
        }
        stretch.garments().flat_map(|(_, garment)| garment.positions()).copied().for_each(&mut add);
        stretch.bone_chains().flat_map(|(_, chain)| chain.tails()).for_each(&mut add);
        Ok(hasher.finish())
    }
}
