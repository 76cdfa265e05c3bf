//! The joints and contacts of an island's bodies, as constraints on the objects' corrections.
//!
//! Rapier has met them for the pull that was foreseen. These keep them met under the rest of it, so that
//! a rope on a hand feels the whole climber, and one on a crate feels the floor. Each one's force is
//! a change to the force that Rapier found, and its bounds are what Rapier's has left.

use super::common::rapier::*;
use super::common::world::{
    BEARING_GAP, BodyState, Point, RapierSets, SpatialVector64, StepContext, direction, narrow,
    wide,
};
use super::multibody;
use super::prediction::QUICK_TURN;
use super::solver_bodies::{IslandBody, SolverBodies};
use crate::base::STANDARD_GRAVITY;

/// One that slips faster than this has used up its friction, in m/s.
const SLIDING: f64 = 2e-3;
/// The most that a contact of a quickly turning body adds to its acceleration, in m/s².
const DOUBTFUL_PUSH: f64 = 200.0;
pub(super) const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

#[derive(Clone, Debug, Default)]
pub struct ConstraintRows {
    pub rows: Vec<ConstraintRow>,
    spare: Vec<ConstraintRow>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ConstraintRow {
    /// The solver bodies, each with the force on it for a unit of the row's.
    pub sides: [Option<(usize, SpatialVector64)>; 2],
    pub law: RowLaw,
    /// The least and the greatest change of force.
    pub bounds: [f64; 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum RowLaw {
    /// The correction along the row is this much.
    Rigid(f64),
    /// It closes a joint that Rapier has left open by `gap`, and opening by `opening` in a step.
    Closing { gap: f64, opening: f64 },
    /// The same for a contact point. The rows of a manifold follow each other, and this one may be the `first`.
    Contact { goal: f64, first: bool },
    /// It cancels this `speed`. Its bounds are for Rapier's load on the manifold, and `coefficient` times any more comes on top.
    Friction { speed: f64, coefficient: f64 },
    /// It is resisted. If `per_mass`, the two figures are for a unit of the mass that the row feels. The
    /// damping also acts on `speed`.
    Spring { stiffness: f64, damping: f64, per_mass: bool, speed: f64 },
}

/// Two bodies that are joined or touch. A side with no solver body stays on its track.
pub(super) struct BodyPair<'a> {
    rows: &'a mut Vec<ConstraintRow>,
    pub bodies: [Option<&'a RigidBody>; 2],
    solver_bodies: [Option<usize>; 2],
    /// How each body moved in Rapier's step.
    travels: [SpatialVector64; 2],
    /// The objects' foreseen pull on the two, in N.
    pub pull: f64,
    /// The length of Rapier's substeps for the two, in s.
    pub substep: f64,
}

impl BodyPair<'_> {
    /// A row that pushes the second body along `axis` at `point`, and the first against it.
    fn add_linear(&mut self, axis: Point, point: Vector, law: RowLaw, bounds: [f64; 2]) {
        let arm =
            |body: Option<&RigidBody>| wide(point - body.map_or(point, RigidBody::center_of_mass));
        self.add(self.bodies.map(|body| SpatialVector64::of_force(axis, arm(body))), law, bounds);
    }

    /// A row that pushes the second body with a multiple of its force, and the first against its own.
    pub fn add(&mut self, [first, second]: [SpatialVector64; 2], law: RowLaw, bounds: [f64; 2]) {
        let sides = [
            self.solver_bodies[0].zip(Some(first * -1.0)),
            self.solver_bodies[1].zip(Some(second)),
        ];

        let may_act = bounds[0] < bounds[1] || matches!(law, RowLaw::Friction { .. });
        if may_act && (first + second).norm().is_finite() {
            self.rows.push(ConstraintRow { sides, law, bounds });
        }
    }

    fn travel(&self, side: usize, point: Vector) -> Point {
        self.travels[side]
            .at(wide(point - self.bodies[side].map_or(point, RigidBody::center_of_mass)))
    }

    fn add_manifold(&mut self, manifold: &ContactManifold, world: &RapierSets<'_>) {
        let (data, unit) = (&manifold.data, f64::from(world.length_unit()));
        let normal = wide(data.normal);
        // A contact found at the end of a quick turn says little of the rest of the step, and must not
        // hold a body against a rope at any cost.
        let quick = self.travels.iter().any(|travel| travel.angular.norm() > QUICK_TURN);
        let mass: f32 =
            self.bodies.iter().flatten().filter(|b| b.is_dynamic()).map(|b| b.mass()).sum();
        let most = if quick { f64::from(mass) * DOUBTFUL_PUSH * unit } else { f64::INFINITY };
        let (mut total, mut middle) = (0.0, Point::zeros());
        let mut nearest = (f64::INFINITY, Point::zeros());
        for (index, contact) in data.solver_contacts.iter().enumerate() {
            let (first, second) = data.solver_contact_world_points(contact, world.bodies);
            let gap = wide(second - first).dot(&normal);
            let point = manifold.points.get(contact.contact_indices()[0] as usize);
            let load = point.map_or(0.0, |point| f64::from(point.data.impulse / world.dt()));
            // Where Rapier is undoing an overlap, a rope may stop it. Else it would be stretched by that.
            let parted = (self.travel(1, second) - self.travel(0, first)).dot(&normal);
            let room = (gap - (gap - parted).min(0.0)).max(0.0);
            let bearing = room < BEARING_GAP * unit && load > 0.0;
            let (room, borne) = if bearing { (0.0, load) } else { (room, 0.0) };
            self.add_linear(
                normal,
                first,
                RowLaw::Contact { goal: -room, first: index == 0 },
                [-borne, most],
            );
            if room < nearest.0 {
                nearest = (room, wide(first));
            }
            (total, middle) = (total + load, middle + wide(first) * load);
        }
        let coefficient = f64::from(data.friction);
        if data.solver_contacts.is_empty() || coefficient == 0.0 {
            return;
        }
        let (middle, most) =
            (narrow(if total > 0.0 { middle / total } else { nearest.1 }), total * coefficient);
        let [a, b] =
            self.bodies.map(|body| body.map_or(Vector::ZERO, |b| b.velocity_at_point(middle)));
        // A hook may have made the surface a conveyor belt.
        let belt = data.solver_contacts.first().map_or(Vector::ZERO, |it| it.tangent_velocity);
        let slip = wide(b - a - belt) - normal * normal.dot(&wide(b - a - belt));
        let sliding = slip.norm() > SLIDING * unit;
        let mut axes = [normal; DIM];
        for i in 1..DIM {
            // The first is along any slip. The others are what is left of the most promising axis.
            let left = |axis: Point| axes[..i].iter().fold(axis, |v, done| v - done * done.dot(&v));
            let choices = Vector::AXES.map(|axis| left(wide(axis)));
            let widest = choices.into_iter().max_by(|a, b| a.norm().total_cmp(&b.norm()));
            let (axis, law, bounds) = match (sliding, i) {
                (true, 1) => {
                    (slip, RowLaw::Friction { speed: slip.norm(), coefficient }, [0.0, 2.0 * most])
                }
                _ => (
                    widest.unwrap_or_default(),
                    RowLaw::Friction { speed: 0.0, coefficient },
                    [-most, most],
                ),
            };
            axes[i] = direction(axis);
            self.add_linear(axes[i], middle, law, bounds);
        }
        if DIM == 3 && !sliding {
            self.add_twist(manifold, middle, [coefficient, most], world);
        }
    }

    /// Friction against a turn about the normal through `middle`, as a force at the mean radius of the contacts.
    fn add_twist(
        &mut self,
        manifold: &ContactManifold,
        middle: Vector,
        [coefficient, most]: [f64; 2],
        world: &RapierSets<'_>,
    ) {
        let (data, contacts) = (&manifold.data, manifold.data.solver_contacts.iter());
        let radii = contacts
            .map(|it| data.solver_contact_world_points(it, world.bodies).0.distance(middle));
        let radius = radii.sum::<f32>() / data.solver_contacts.len() as f32;
        let torque =
            SpatialVector64 { linear: Point::zeros(), angular: wide(data.normal * radius) };
        let [a, b] = self.travels.map(|travel| torque.dot(&travel) / f64::from(world.dt()));
        if data.solver_contacts.len() > 1
            && (b - a).abs() < SLIDING * f64::from(world.length_unit())
        {
            self.add([torque; 2], RowLaw::Friction { speed: 0.0, coefficient }, [-most, most]);
        }
    }
}

impl ConstraintRows {
    pub fn build(
        &mut self,
        members: &[IslandBody],
        is_member: impl Fn(usize) -> bool,
        solver_bodies: &SolverBodies,
        step: &StepContext<'_>,
    ) {
        self.rows.clear();
        let (world, loaded) = (&step.world, is_loaded(members, solver_bodies, &step.world));
        let corrected = |body| {
            let movable =
                |&place: &usize| is_member(place) && solver_bodies.all[place].mobility.is_some();
            solver_bodies.find(body).filter(movable)
        };
        for solver_body in members.iter().map(|member| &solver_bodies.all[member.solver_body]) {
            if solver_body.mobility.is_none() || solver_body.flight.is_some() {
                continue;
            }
            let own = solver_body.body;
            let mut with_pair = |handles: [Option<RigidBodyHandle>; 2],
                                 dominance: i16,
                                 add: &dyn Fn(&mut BodyPair<'_>)| {
                let bodies = handles.map(|handle| world.bodies.get(handle?));
                // The side that dominates does not feel the other.
                let feels = [dominance <= 0, dominance >= 0];
                let places = [0, 1].map(|side| corrected(handles[side].filter(|_| feels[side])?));
                let other = usize::from(handles[0] == Some(own));
                let counted = places[other].is_some() && other == 0;
                // A body that is left out counts as a wall if it is the heavier, and else not at all.
                let gives =
                    |it: &RigidBody| it.is_dynamic() && it.mass() < world.bodies[own].mass();
                let ignored =
                    places[other].is_none() && feels[other] && bodies[other].is_some_and(gives);
                if feels[1 - other] && !counted && !ignored {
                    let travels = [0, 1].map(|side| match (places[side], bodies[side]) {
                        (Some(place), _) => solver_bodies.all[place].track.travel,
                        (None, Some(body)) => BodyState::of(body).velocity * world.dt().into(),
                        (None, None) => SpatialVector64::default(),
                    });
                    let pull = places
                        .iter()
                        .flatten()
                        .map(|&it| solver_bodies.all[it].record.applied.linear.norm())
                        .sum();
                    let substep = f64::from(world.dt()) / step.substeps_of([own; 2]) as f64;
                    add(&mut BodyPair {
                        rows: &mut self.rows,
                        bodies,
                        solver_bodies: places,
                        travels,
                        pull,
                        substep,
                    });
                }
            };
            for (.., joint) in world.impulse_joints.attached_joints(own) {
                let (a, b) = (joint.body1(), joint.body2());
                with_pair([Some(a), Some(b)], 0, &|pair| {
                    pair.add_joint(
                        &joint.data,
                        Vector::from_array(std::array::from_fn(|axis| joint.impulses[axis])),
                        loaded,
                        world,
                    )
                });
            }
            for (_, _, handle) in world.multibody_joints.attached_joints(own) {
                if let Some((ends, joint)) = multibody::joint_of(handle, world) {
                    with_pair(ends.map(Some), 0, &|pair| {
                        pair.add_joint(&joint, Vector::ZERO, false, world)
                    });
                }
            }
            let colliders = world.bodies[own].colliders().iter();
            let pairs =
                colliders.flat_map(|&collider| world.narrow_phase.contact_pairs_with(collider));
            for manifold in pairs.flat_map(ContactPair::solver_manifolds) {
                let data = &manifold.data;
                if data.solver_flags.contains(SolverFlags::COMPUTE_RIGID_IMPULSES) {
                    with_pair(
                        [data.rigid_body1, data.rigid_body2],
                        data.relative_dominance,
                        &|pair| pair.add_manifold(manifold, world),
                    );
                }
            }
        }
    }

    /// The two solver bodies of each row that has two.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.rows.iter().filter_map(|row| Some([row.sides[0]?.0, row.sides[1]?.0]))
    }

    /// Brings the rows for which `first` holds to the front, in their order, and returns their number. Friction with
    /// no load is dropped from among them.
    pub fn partition(&mut self, first: impl Fn(&ConstraintRow) -> bool) -> usize {
        self.spare.extend(self.rows.extract_if(.., |row| !first(row)));
        self.rows.retain(|row| row.bounds[0] < row.bounds[1]);
        let count = self.rows.len();
        self.rows.append(&mut self.spare);
        count
    }
}

/// Whether objects pull on an island with more than a small share of its weight.
fn is_loaded(members: &[IslandBody], solver_bodies: &SolverBodies, world: &RapierSets<'_>) -> bool {
    members.iter().map(|member| &solver_bodies.all[member.solver_body].record).any(|record| {
        let weight = record.island_mass * f64::from(STANDARD_GRAVITY * world.length_unit());
        record.applied.linear.norm() > 0.05 * weight
    })
}
