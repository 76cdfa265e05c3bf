//! The convex parts of the colliders near a rope.
//!
//! The distance to a convex part has one minimum along a segment, which a search can find. Asked as a
//! whole, a mesh or a compound would also give one plane only, and could give an inner face.

use super::common::collision::broad_phase::{Nearby, Query};
use super::common::collision::convex_parts;
use super::common::collision::convex_parts::{ConvexPart, Front, PartKey};
use super::common::collision::properties::{CollisionProperties, Pushed};
use super::common::collision::solid::moving_solid;
use super::common::rapier::*;
use super::common::world::{Motions, RapierSets};

/// The segments that share a box in searches.
pub const RUN: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct NearbyParts {
    pub all: Vec<Part>,
    nearby: Nearby,
    runs: Vec<Aabb>,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub collider: ColliderHandle,
    /// Which part of the collider it is.
    key: PartKey,
    pub piece: Piece,
    /// In the frame of its solver body's centre of mass, or else in the world's.
    pub pose: Pose,
    /// Present if it can move.
    pub solver_body: Option<usize>,
    pub pushed: Pushed,
    /// Present if it is solid from one side only. Such a part has the frame of its shape.
    pub front: Option<Front>,
    /// Of all the places that it has in this step.
    pub bounds: Aabb,
    pub skin: f32,
    pub friction: f64,
    pub restitution: f64,
}

#[derive(Clone, Debug)]
pub(crate) enum Piece {
    Shared(SharedShape),
    Triangle(Triangle),
    Segment(Segment),
    Cuboid(Cuboid),
}

impl NearbyParts {
    /// Gathers the parts that meet the boxes around a rope's `runs` of segments, but for those of the bodies
    /// that it `passes` through. `meet` gives the solver body of one that moves.
    pub fn gather(
        &mut self,
        runs: impl Iterator<Item = Aabb>,
        collision: &CollisionProperties,
        passes: impl Fn(RigidBodyHandle) -> bool,
        (world, motions): (&RapierSets<'_>, &Motions),
        meet: &mut dyn FnMut(RigidBodyHandle) -> Option<usize>,
    ) {
        self.all.clear();
        self.runs.clear();
        self.runs.extend(runs);
        let bounds = self.runs.iter().fold(self.runs[0], |all, run| all.merged(run));
        self.nearby.find(
            world,
            motions,
            &Query { bounds, groups: collision.groups, dt: world.dt() },
        );
        for &handle in self.nearby.found() {
            if !world.colliders[handle].parent().is_some_and(&passes) {
                add_collider(&mut self.all, handle, collision, &self.runs, (world, motions), meet);
            }
        }
        let identity = |part: &Part| (part.collider.into_raw_parts(), part.key);
        self.all.sort_unstable_by_key(identity);
        self.all.dedup_by_key(|part| identity(part));
    }
}

fn add_collider(
    parts: &mut Vec<Part>,
    handle: ColliderHandle,
    collision: &CollisionProperties,
    runs: &[Aabb],
    (world, motions): (&RapierSets<'_>, &Motions),
    meet: &mut dyn FnMut(RigidBodyHandle) -> Option<usize>,
) {
    let collider = &world.colliders[handle];
    let solid = moving_solid(handle, world, motions);
    let moving =
        collider.parent().filter(|&body| world.bodies.get(body).is_some_and(|b| !b.is_fixed()));
    let whole = solid.bounds();
    let travel = solid.top_speed() * world.dt();
    let margin = Vector::splat(travel + solid.skin);

    let near =
        runs.iter().map(|run| run.add_half_extents(margin)).filter(|run| run.intersects(&whole));
    for run in near {
        let local = run.transform_by(&solid.pose.inverse());
        take_apart(
            collider.shared_shape(),
            &local,
            &mut |piece, ConvexPart { key, pose, front, .. }| {
                let bounds =
                    piece.shape().compute_aabb(&(solid.pose * pose)).add_half_extents(margin);
                let (solver_body, frame) = match moving {
                    Some(body) => {
                        let Some(solver_body) = meet(body) else { return };
                        let center =
                            Pose::from_translation(-world.bodies[body].local_center_of_mass());
                        (
                            Some(solver_body),
                            center * collider.position_wrt_parent().copied().unwrap_or_default(),
                        )
                    }
                    None => (None, solid.pose),
                };
                parts.push(Part {
                    collider: handle,
                    key,
                    piece,
                    pose: frame * pose,
                    solver_body,
                    pushed: moving
                        .map_or(Pushed::Object, |body| Pushed::between(&world.bodies[body])),
                    front,
                    bounds,
                    skin: solid.skin,
                    friction: solid.friction.with(collision.friction).into(),
                    restitution: solid.restitution.with(collision.restitution).min(1.0).into(),
                });
            },
        );
    }
}

/// Visits the convex pieces of `shape` that meet `bounds`, each with the part that it stands for.
fn take_apart(shape: &SharedShape, bounds: &Aabb, visit: &mut dyn FnMut(Piece, ConvexPart<'_>)) {
    convex_parts::visit_all(&**shape, bounds, &mut |part| {
        let piece = match (shape.as_compound(), part.shape.as_typed_shape()) {
            _ if !convex_parts::has_parts(&**shape) => Piece::Shared(shape.clone()),
            (Some(compound), _) => Piece::Shared(compound.shapes()[part.key[0] as usize].1.clone()),
            (_, TypedShape::Triangle(&triangle)) => Piece::Triangle(triangle),
            (_, TypedShape::Segment(&segment)) => Piece::Segment(segment),
            (_, TypedShape::Cuboid(&cuboid)) => Piece::Cuboid(cuboid),
            _ => Piece::Shared(SharedShape(part.shape.clone_dyn().into())),
        };
        visit(piece, part);
    });
}

impl Piece {
    pub fn shape(&self) -> &dyn Shape {
        match self {
            Self::Shared(shape) => &**shape,
            Self::Triangle(shape) => shape,
            Self::Segment(shape) => shape,
            Self::Cuboid(shape) => shape,
        }
    }
}
