//! Choosing the colliders that a rope may meet in a step.

use super::Contacts;
use super::common::collision::{CollisionProperties, RUN};
use super::common::coupling::SolverBodies;
use super::common::objects::rope::chain::Chain;
use super::common::rapier::*;
use super::common::world::{Motions, RapierSets, StepContext, narrow};

impl Contacts {
    /// Starts a step: gathers the parts within `reach` of the rope, and gives those that move a solver body.
    pub fn begin_step(
        &mut self,
        chain: &Chain,
        (collision, reach): (&CollisionProperties, f32),
        (step, motions): (&StepContext<'_>, &Motions),
        solver_bodies: &mut SolverBodies,
    ) {
        let world = &step.world;
        self.tally.clear();
        self.clear = false;
        self.released.retain(|&body| overlaps(chain, collision.radius, body, world));
        let attached = |body| chain.holds().any(|(_, hold)| hold.attached_body() == Some(body));
        let passes =
            |body| !collision.collide_attached && (attached(body) || self.released.contains(&body));
        let meet = &mut |body| solver_bodies.meet(body, step, motions);
        self.parts.gather(runs(chain, reach), collision, passes, (world, motions), meet);
    }
}

/// The boxes around each [`RUN`] of segments, grown by `margin`.
pub fn runs(chain: &Chain, margin: f32) -> impl Iterator<Item = Aabb> {
    (0..chain.last_node()).step_by(RUN).map(move |first| {
        let nodes = &chain.nodes[first..=chain.last_node().min(first + RUN)];
        let bounds = Aabb::from_points(nodes.iter().map(|node| narrow(node.position)));
        bounds.add_half_extents(Vector::splat(margin))
    })
}

/// Whether the rope passes through any collider of `body`. A fixed one does not count: a rope that was
/// tied to the floor would fall through it.
fn overlaps(chain: &Chain, radius: f32, body: RigidBodyHandle, world: &RapierSets<'_>) -> bool {
    let colliders = world
        .bodies
        .get(body)
        .filter(|body| !body.is_fixed())
        .map_or(&[][..], RigidBody::colliders);
    let dispatcher = world.narrow_phase.query_dispatcher();
    colliders.iter().filter_map(|&collider| world.colliders.get(collider)).any(|collider| {
        let bounds = collider.compute_aabb();
        chain.nodes.windows(2).any(|ends| {
            let capsule =
                Capsule::new(narrow(ends[0].position), narrow(ends[1].position), 1.5 * radius);
            let to_local = collider.position().inverse();
            capsule.local_aabb().intersects(&bounds)
                && dispatcher
                    .intersection_test(&to_local, collider.shape(), &capsule)
                    .is_ok_and(|test| test.intersecting)
        })
    })
}
