//! Choosing the convex parts that a rope may meet in a step.
//!
//! The distance to a convex part has one minimum along a segment, which a search can find. Asked as a
//! whole, a mesh or a compound would also give one plane only, and could give an inner face.

use super::Contacts;
use super::common::collision::{
    Candidates, ColliderSource, CollisionProperties, KeptPart, RUN, Solid, convex_parts,
};
use super::common::coupling::SolverBodies;
use super::common::objects::rope::Rope;
use super::common::objects::rope::chain::{Chain, Node};
use super::common::rapier::*;
use super::common::world::{Motions, Point, RapierSets, StepContext, narrow};

/// A rope that outruns the search for its parts is searched again, this many times as far as it has come.
const WIDENING: f64 = 3.0;

#[derive(Clone, Debug, Default)]
pub struct NearbyParts {
    pub solids: Vec<Solid>,
    pub all: Vec<NearPart>,
    /// How far a node may go from where it began the step, and meet no others.
    range: f64,
    candidates: Candidates,
    runs: Vec<Aabb>,
}

#[derive(Clone, Debug)]
pub struct NearPart {
    pub solid: usize,
    /// In the frame of its solver body's centre of mass, or else in the world's.
    pub part: KeptPart,
    /// Of all the places that Rapier's step has given it.
    pub bounds: Aabb,
}

impl Contacts {
    /// Starts a step in which a node may move by `range`. The parts that move get a solver body.
    pub fn begin_step(
        &mut self,
        chain: &Chain,
        (collision, range): (&CollisionProperties, f64),
        (step, motions): (&StepContext<'_>, &Motions),
        solver_bodies: &mut SolverBodies,
    ) {
        self.tally.clear();
        self.released.retain(|&body| overlaps(chain, collision.radius, body, &step.world));
        self.parts.solids.clear();
        self.parts.all.clear();
        let meet = |body| solver_bodies.meet(body, step, motions);
        self.gather(chain, (collision, range), (&step.world, motions), meet);
    }

    /// A rope that snaps back goes further than its speed foretold. If a node has `strayed` beyond the search, this
    /// adds the fixed parts that it may meet now. Bodies can only join an island before its step.
    pub fn widen_search(
        &mut self,
        chain: &Chain,
        (collision, strayed): (&CollisionProperties, f64),
        around: (&RapierSets<'_>, &Motions),
    ) {
        if strayed > self.parts.range && (strayed as f32).is_finite() {
            self.gather(chain, (collision, WIDENING * strayed), around, |_| None);
        }
    }

    /// `meet` gives the solver body of a parent that moves.
    fn gather(
        &mut self,
        chain: &Chain,
        (collision, range): (&CollisionProperties, f64),
        (world, motions): (&RapierSets<'_>, &Motions),
        mut meet: impl FnMut(RigidBodyHandle) -> Option<usize>,
    ) {
        (self.clear, self.parts.range) = (false, range);
        let NearbyParts { solids, all, candidates, runs: boxes, .. } = &mut self.parts;
        boxes.clear();
        boxes.extend(runs(chain, 2.0 * collision.radius + range as f32, |node| node.previous));
        let bounds = boxes.iter().fold(boxes[0], |all, run| all.merged(run));
        candidates.find((ColliderSource::World(world), motions), collision, bounds, world.dt());

        let passes = |body| passes_through(body, (chain, &self.released), collision);
        for mut solid in candidates.solids.drain(..).filter(|it| !it.parent.is_some_and(passes)) {
            let (first, moving) = (all.len(), solid.parent.filter(|_| !solid.is_fixed()));
            take_apart((&solid, solids.len()), moving, boxes, world, all);
            solid.body = moving.filter(|_| all.len() > first).and_then(&mut meet);
            match moving.is_some() && solid.body.is_none() {
                true => all.truncate(first),
                false => solids.push(solid),
            }
        }
        let identity = |it: &NearPart| (solids[it.solid].source.key(), it.part.get().key);
        all.sort_unstable_by_key(identity);
        all.dedup_by_key(|it| identity(it));
    }
}

/// Whether a rope ignores a `body` because that holds it, or has just let go.
fn passes_through(
    body: RigidBodyHandle,
    (chain, released): (&Chain, &[RigidBodyHandle]),
    collision: &CollisionProperties,
) -> bool {
    let holds = || chain.holds().any(|(_, hold)| hold.attached_body() == Some(body));
    !collision.collide_attached && (holds() || released.contains(&body))
}

impl Rope {
    pub(crate) fn meets(&self, collider: &Collider) -> bool {
        let passes =
            |body| passes_through(body, (&self.chain, &self.contacts.released), &self.collision);
        self.collision.groups.meet(collider) && !collider.parent().is_some_and(passes)
    }
}

/// Adds the parts of a solid, which has this `index`, that may come within the boxes around a rope's `runs`.
fn take_apart(
    (solid, index): (&Solid, usize),
    moving: Option<RigidBodyHandle>,
    runs: &[Aabb],
    world: &RapierSets<'_>,
    parts: &mut Vec<NearPart>,
) {
    let frame = moving.map_or(solid.pose, |body| {
        let on_body = world.colliders[solid.source.collider()].position_wrt_parent();
        Pose::from_translation(-world.bodies[body].local_center_of_mass())
            * on_body.copied().unwrap_or_default()
    });
    let (whole, margin) =
        (solid.bounds(), Vector::splat(solid.top_speed() * world.dt() + solid.skin));
    for run in
        runs.iter().map(|run| run.add_half_extents(margin)).filter(|run| run.intersects(&whole))
    {
        convex_parts::visit_all(
            &*solid.shape,
            &run.transform_by(&solid.pose.inverse()),
            &mut |part| {
                let bounds =
                    part.shape.compute_aabb(&(solid.pose * part.pose)).add_half_extents(margin);
                parts.push(NearPart {
                    solid: index,
                    part: part.placed(&frame).kept(&solid.shape),
                    bounds,
                });
            },
        );
    }
}

/// The boxes around each [`RUN`] of segments, grown by `margin`.
pub fn runs(chain: &Chain, margin: f32, at: impl Fn(&Node) -> Point) -> impl Iterator<Item = Aabb> {
    (0..chain.last_node()).step_by(RUN).map(move |first| {
        let nodes = &chain.nodes[first..=chain.last_node().min(first + RUN)];
        let bounds = Aabb::from_points(nodes.iter().map(|node| narrow(at(node))));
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
