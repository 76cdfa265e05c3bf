//! The convex parts of the colliders near a rope.
//!
//! The distance to a convex part has one minimum along a segment, which a search can find. Asked as a
//! whole, a mesh or a compound would also give one plane only, and could give an inner face.

use super::super::super::contact::parts::{self, Key};
use super::super::super::contact::{Nearby, Query, Streaks, moving_solid, nearest};
use super::super::super::host::RapierSets;
use super::super::super::rapier::*;
use super::super::chain::Chain;
use super::super::math::{Point, narrow, wide};
use super::super::rigging::{Carrier, Carriers};
use super::Sheath;

/// The segments that share a box in searches.
pub const RUN: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Parts {
    pub all: Vec<Part>,
    nearby: Nearby,
    runs: Vec<Aabb>,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub collider: ColliderHandle,
    /// Which part of the collider it is.
    key: Key,
    piece: Piece,
    /// In the frame of its carrier's centre of mass, or else in the world's.
    pose: Pose,
    /// Present if it can move.
    pub carrier: Option<usize>,
    /// Of all the places that it has in this step.
    pub bounds: Aabb,
    skin: f32,
    pub friction: f64,
    pub restitution: f64,
}

#[derive(Clone, Debug)]
enum Piece {
    Shared(SharedShape),
    Triangle(Triangle),
    Segment(Segment),
    Cuboid(Cuboid),
}

/// A part, where it is at the start of a substep.
pub struct Placed<'a> {
    part: &'a Part,
    carrier: Option<&'a Carrier>,
    origin: Point,
    rotation: Rotation,
}

/// The way out of a part, and the distance from its surface: negative inside.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub normal: Point,
    pub distance: f64,
}

/// The boxes around each [`RUN`] of segments, grown by `margin`.
pub fn runs(chain: &Chain, margin: f32) -> impl Iterator<Item = Aabb> {
    (0..chain.last_node()).step_by(RUN).map(move |first| {
        let nodes = &chain.nodes[first..=chain.last_node().min(first + RUN)];
        let bounds = Aabb::from_points(nodes.iter().map(|node| narrow(node.position)));
        bounds.add_half_extents(Vector::splat(margin))
    })
}

impl Parts {
    /// Gathers the parts within `reach` of the rope, and gives those that move a carrier. Bodies that are
    /// out of touch leave `released`.
    pub fn gather(
        &mut self,
        chain: &Chain,
        (sheath, reach): (&Sheath, f32),
        released: &mut Vec<RigidBodyHandle>,
        (world, streaks): (&RapierSets<'_>, &Streaks),
        carriers: &mut Carriers,
    ) {
        self.all.clear();
        self.runs.clear();
        self.runs.extend(runs(chain, reach));
        let bounds = self.runs.iter().fold(self.runs[0], |all, run| all.merged(run));
        self.nearby.find(
            world,
            streaks,
            &Query { bounds, groups: sheath.surface.groups, dt: world.dt() },
        );
        released.retain(|&body| overlaps(chain, sheath.radius, body, world));

        for &handle in self.nearby.found() {
            let collider = &world.colliders[handle];
            let attached = |body| chain.holds().any(|(_, hold)| hold.attached_body() == Some(body));
            let passed =
                |body| !sheath.collide_attached && (attached(body) || released.contains(&body));
            if !collider.parent().is_some_and(passed) {
                add_collider(&mut self.all, handle, sheath, &self.runs, world, carriers);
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
    sheath: &Sheath,
    runs: &[Aabb],
    world: &RapierSets<'_>,
    carriers: &mut Carriers,
) {
    let collider = &world.colliders[handle];
    let solid = moving_solid(collider, world);
    let moving =
        collider.parent().filter(|&body| world.bodies.get(body).is_some_and(|b| !b.is_fixed()));
    let whole = solid.bounds();
    let travel = solid.top_speed() * world.dt();
    let margin = Vector::splat(travel + solid.skin);

    let near =
        runs.iter().map(|run| run.add_half_extents(margin)).filter(|run| run.intersects(&whole));
    for run in near {
        let local = run.transform_by(&solid.pose.inverse());
        take_apart(collider.shared_shape(), &local, &mut |key, piece, pose| {
            let bounds = piece.shape().compute_aabb(&(solid.pose * pose)).add_half_extents(margin);
            let (carrier, frame) = match moving {
                Some(body) => {
                    let Some(carrier) = carriers.meet(body, world) else { return };
                    let center = Pose::from_translation(-world.bodies[body].local_center_of_mass());
                    (
                        Some(carrier),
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
                carrier,
                bounds,
                skin: solid.skin,
                friction: solid.friction.with(sheath.surface.friction).into(),
                restitution: solid.restitution.with(sheath.restitution).min(1.0).into(),
            });
        });
    }
}

/// Visits the convex pieces of `shape` that meet `bounds`, each with a key and its pose in the shape.
fn take_apart(shape: &SharedShape, bounds: &Aabb, visit: &mut dyn FnMut(Key, Piece, Pose)) {
    if !parts::has_parts(&**shape) {
        return visit(Key::default(), Piece::Shared(shape.clone()), Pose::IDENTITY);
    }
    parts::visit(&**shape, bounds, &mut |key, part, pose| {
        let piece = match (shape.as_compound(), part.as_typed_shape()) {
            (Some(compound), _) => Piece::Shared(compound.shapes()[key[0] as usize].1.clone()),
            (_, TypedShape::Triangle(&triangle)) => Piece::Triangle(triangle),
            (_, TypedShape::Segment(&segment)) => Piece::Segment(segment),
            (_, TypedShape::Cuboid(&cuboid)) => Piece::Cuboid(cuboid),
            _ => Piece::Shared(SharedShape(part.clone_dyn().into())),
        };
        visit(key, piece, pose);
    });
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

impl Piece {
    fn shape(&self) -> &dyn Shape {
        match self {
            Self::Shared(shape) => &**shape,
            Self::Triangle(shape) => shape,
            Self::Segment(shape) => shape,
            Self::Cuboid(shape) => shape,
        }
    }
}

impl Part {
    pub fn placed<'a>(&'a self, carriers: &'a [Carrier]) -> Placed<'a> {
        let carrier = self.carrier.map(|carrier| &carriers[carrier]);
        let (center, turn) = carrier.map_or((Point::zeros(), Rotation::IDENTITY), Carrier::pose);
        let origin = center + wide(turn * self.pose.translation);
        Placed { part: self, carrier, origin, rotation: turn * self.pose.rotation }
    }
}

impl Placed<'_> {
    /// `radius` is the rope's.
    pub fn probe(&self, point: Point, radius: f64) -> Option<Probe> {
        let local = self.rotation.inverse() * narrow(point - self.origin);
        let (normal, distance) =
            nearest(self.part.piece.shape(), local, 0.01 * radius as f32, f32::MAX)?;
        let normal = wide(self.rotation * normal).normalize();
        Some(Probe { normal, distance: f64::from(distance - self.part.skin) })
    }

    pub fn velocity_at(&self, point: Point) -> Point {
        self.carrier.map_or(Point::zeros(), |carrier| carrier.velocity_at(point))
    }

    pub fn can_move(&self) -> bool {
        self.carrier.is_some()
    }

    /// Whether it is a sheet or a line, with no inside to be pushed out of.
    pub fn is_flat(&self) -> bool {
        matches!(self.part.piece, Piece::Segment(_) | Piece::Triangle(_))
    }
}
