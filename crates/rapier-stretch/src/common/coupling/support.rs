//! The points at which a body stands on something that does not yield.
//!
//! Corrected as if it were free, a light crate under a heavy jelly would be driven into the floor, and
//! thrown out again by Rapier.

use super::common::collision::solid_of;
use super::common::rapier::*;
use super::common::world::{RapierSets, SUPPORT_GAP};

#[derive(Clone, Copy, Debug)]
pub struct Support {
    /// From the body's centre of mass.
    pub arm: Vector,
    /// Out of the support.
    pub normal: Vector,
    pub friction: f32,
    /// The force that it bore in Rapier's step, in N. The correction may take up to that much off it.
    pub load: f32,
}

/// Fills `supports` for a body on which `force` acts, from the contacts of Rapier's latest step.
pub fn find(body: &RigidBody, force: Vector, world: &RapierSets<'_>, supports: &mut Vec<Support>) {
    supports.clear();
    for &own in body.colliders() {
        let pairs = world.narrow_phase.contact_pairs_with(own);
        for pair in pairs.filter(|pair| pair.has_any_active_contact()) {
            let first = pair.collider1 == own;
            let handle = if first { pair.collider2 } else { pair.collider1 };
            let [Some(own), Some(other)] = [own, handle].map(|it| world.colliders.get(it)) else {
                continue;
            };
            if other.parent().and_then(|it| world.bodies.get(it)).is_some_and(RigidBody::is_dynamic)
            {
                continue;
            }
            let friction = solid_of(handle, world).friction.with(own.friction());
            let near =
                SUPPORT_GAP * world.length_unit() + own.contact_skin() + other.contact_skin();
            for manifold in pair.manifolds().iter() {
                let normal = manifold.data.normal * if first { -1.0 } else { 1.0 };
                let part = if first { manifold.subshape_pos1() } else { manifold.subshape_pos2() };
                let pose = *own.position() * part.copied().unwrap_or_default();
                for point in manifold.points.iter().filter(|point| point.dist < near) {
                    let place = pose * if first { point.local_p1 } else { point.local_p2 };
                    let (arm, load) = (place - body.center_of_mass(), -normal.dot(force));
                    supports.push(Support { arm, normal, friction, load: load.max(0.0) });
                }
            }
        }
    }
    let count = supports.len() as f32;
    supports.iter_mut().for_each(|support| support.load /= count);
}
