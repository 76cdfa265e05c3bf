//! The joints and contacts of a group's bodies, as constraints on the ropes' corrections.
//!
//! Rapier has met them for the pull that was foreseen. These keep them met under the rest of it, so that
//! a rope on a hand feels the whole climber, and one on a crate feels the floor. Each one's force is
//! a change to the force that Rapier found, and its bounds are what Rapier's has left.

use super::super::super::host::RapierSets;
use super::super::super::rapier::*;
use super::super::math::{Point, Screw, direction, narrow, wide};
use super::super::solver::{Clutch, Substep, System};
use super::carrier::{Carrier, Path};
use super::carriers::Carriers;
use super::group::Member;
use super::record::QUICK_TURN;
use crate::STANDARD_GRAVITY;

/// A rigid constraint is a spring this much stiffer than its bodies' inertia.
const RIGID: f64 = 1e6;
/// A contact that is nearer than this still bears its load, in m.
const TOUCHING: f64 = 1e-4;
/// One that slips faster than this has used up its friction, in m/s.
const SLIDING: f64 = 2e-3;
/// The most that a contact of a quickly turning body adds to its acceleration, in m/s².
const DOUBTFUL_PUSH: f64 = 200.0;
pub(super) const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

#[derive(Clone, Debug, Default)]
pub struct Rig {
    rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug)]
struct Row {
    /// The carriers, each with the force on it for a unit of the row's.
    sides: [Option<(usize, Screw)>; 2],
    law: Law,
    clutch: Clutch,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Law {
    /// The correction along the row is this much.
    Rigid(f64),
    /// It closes a joint that Rapier has left open by `gap`, and opening by `opening` in a step.
    Closing { gap: f64, opening: f64 },
    /// It cancels this speed.
    Friction(f64),
    /// It is resisted. If `per_mass`, the two figures are for a unit of the mass that the row feels. The
    /// damping also acts on `speed`.
    Spring { stiffness: f64, damping: f64, per_mass: bool, speed: f64 },
}

/// Two bodies that are joined or touch. A side with no carrier stays on its track.
pub(super) struct Pair<'a> {
    rows: &'a mut Vec<Row>,
    pub bodies: [Option<&'a RigidBody>; 2],
    carriers: [Option<usize>; 2],
    /// How each body moved in Rapier's step.
    travels: [Screw; 2],
    /// The ropes' foreseen pull on the two, in N.
    pub pull: f64,
}

impl Pair<'_> {
    /// A row that pushes the second body along `axis` at `point`, and the first against it.
    fn add_linear(&mut self, axis: Point, point: Vector, law: Law, bounds: [f64; 2]) {
        let arm =
            |body: Option<&RigidBody>| wide(point - body.map_or(point, RigidBody::center_of_mass));
        self.add(self.bodies.map(|body| Screw::of_force(axis, arm(body))), law, bounds);
    }

    /// A row that pushes the second body with a multiple of its force, and the first against its own.
    pub fn add(&mut self, [first, second]: [Screw; 2], law: Law, bounds: [f64; 2]) {
        let sides = [self.carriers[0].zip(Some(first * -1.0)), self.carriers[1].zip(Some(second))];
        let idle = bounds.iter().position(|&bound| bound == 0.0);
        if bounds[0] < bounds[1] && (first + second).norm().is_finite() {
            self.rows.push(Row { sides, law, clutch: Clutch::new([], bounds).slipping_at(idle) });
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
        for contact in &data.solver_contacts {
            let (first, second) = data.solver_contact_world_points(contact, world.bodies);
            let gap = wide(second - first).dot(&normal);
            let point = manifold.points.get(contact.contact_indices()[0] as usize);
            let load = point.map_or(0.0, |point| f64::from(point.data.impulse / world.dt()));
            // Where Rapier is undoing an overlap, a rope may stop it. Else it would be stretched by that.
            let parted = (self.travel(1, second) - self.travel(0, first)).dot(&normal);
            let room = (gap - (gap - parted).min(0.0)).max(0.0);
            let bearing = room < TOUCHING * unit && load > 0.0;
            let (room, borne) = if bearing { (0.0, load) } else { (room, 0.0) };
            self.add_linear(normal, first, Law::Rigid(-room), [-borne, most]);
            (total, middle) = (total + load, middle + wide(first) * load);
        }
        if total == 0.0 {
            return;
        }
        let (middle, most) = (narrow(middle / total), total * f64::from(data.friction));
        let [a, b] =
            self.bodies.map(|body| body.map_or(Vector::ZERO, |b| b.velocity_at_point(middle)));
        let slip = wide(b - a) - normal * normal.dot(&wide(b - a));
        let sliding = slip.norm() > SLIDING * unit;
        let mut axes = [normal; DIM];
        for i in 1..DIM {
            // The first is along any slip. The others are what is left of the most promising axis.
            let left = |axis: Point| axes[..i].iter().fold(axis, |v, done| v - done * done.dot(&v));
            let choices = Vector::AXES.map(|axis| left(wide(axis)));
            let widest = choices.into_iter().max_by(|a, b| a.norm().total_cmp(&b.norm()));
            let (axis, law, bounds) = match (sliding, i) {
                (true, 1) => (slip, Law::Friction(slip.norm()), [0.0, 2.0 * most]),
                _ => (widest.unwrap_or_default(), Law::Friction(0.0), [-most, most]),
            };
            axes[i] = direction(axis);
            self.add_linear(axes[i], middle, law, bounds);
        }
    }
}

impl Rig {
    pub(super) fn build(
        &mut self,
        members: &[Member],
        is_member: impl Fn(usize) -> bool,
        carriers: &Carriers,
        world: &RapierSets<'_>,
    ) {
        self.rows.clear();
        let loaded = is_loaded(members, carriers, world);
        let corrected = |body| {
            let movable =
                |&place: &usize| is_member(place) && carriers.all[place].mobility.is_some();
            carriers.find(body).filter(movable)
        };
        for carrier in members.iter().map(|member| &carriers.all[member.carrier]) {
            if carrier.mobility.is_none() || matches!(carrier.path, Path::Flight(_)) {
                continue;
            }
            let own = carrier.body;
            let mut with_pair = |handles: [Option<RigidBodyHandle>; 2],
                                 add: &dyn Fn(&mut Pair<'_>)| {
                let bodies = handles.map(|handle| world.bodies.get(handle?));
                let places = handles.map(|handle| corrected(handle?));
                let other = usize::from(handles[0] == Some(own));
                let counted = places[other].is_some() && other == 0;
                // A body that is left out counts as a wall if it is the heavier, and else not at all.
                let lighter = |b: &RigidBody| b.is_dynamic() && b.mass() < world.bodies[own].mass();
                if !counted && (places[other].is_some() || !bodies[other].is_some_and(lighter)) {
                    let travels = [0, 1].map(|i| match (places[i], bodies[i]) {
                        (Some(place), _) => carriers.all[place].travel(),
                        (None, Some(body)) => {
                            Screw::new(body.linvel(), body.angvel()) * world.dt().into()
                        }
                        (None, None) => Screw::default(),
                    });
                    let pulls = places
                        .iter()
                        .flatten()
                        .map(|&place| carriers.all[place].record.applied.linear.norm());
                    let (rows, pull) = (&mut self.rows, pulls.sum());
                    add(&mut Pair { rows, bodies, carriers: places, travels, pull });
                }
            };
            for (.., joint) in world.impulse_joints.attached_joints(own) {
                let (a, b) = (joint.body1(), joint.body2());
                with_pair([Some(a), Some(b)], &|pair| pair.add_joint(&joint.data, loaded, world));
            }
            for (_, _, handle) in world.multibody_joints.attached_joints(own) {
                if let Some((ends, joint)) = super::multibody::joint_of(handle, world) {
                    with_pair(ends.map(Some), &|pair| pair.add_joint(&joint, false, world));
                }
            }
            let colliders = world.bodies[own].colliders().iter();
            let pairs =
                colliders.flat_map(|&collider| world.narrow_phase.contact_pairs_with(collider));
            for manifold in pairs.flat_map(ContactPair::solver_manifolds) {
                if manifold.data.solver_flags.contains(SolverFlags::COMPUTE_RIGID_IMPULSES) {
                    let bodies = [manifold.data.rigid_body1, manifold.data.rigid_body2];
                    with_pair(bodies, &|pair| pair.add_manifold(manifold, world));
                }
            }
        }
    }

    pub fn connect(&mut self, carriers: &[Carrier], system: &mut System, substep: &Substep) {
        let h = substep.bdf.h;
        for row in &mut self.rows {
            let sides =
                || row.sides.iter().flatten().map(|&(carrier, force)| (&carriers[carrier], force));
            let (mut offset, mut drift) = (0.0, 0.0);
            for (carrier, force) in sides() {
                if let Path::Track(track) = &carrier.path {
                    (offset, drift) =
                        (offset + force.dot(&track.offset), drift + force.dot(&track.drift(h)));
                }
            }
            let gradients = sides().flat_map(|(carrier, force)| carrier.gradients(force));
            let clutch = Clutch::new(gradients, row.clutch.bounds).slipping_at(row.clutch.slipping);
            let mobility: f64 = clutch.gradients().iter().map(|(_, by)| by.norm_squared()).sum();
            let mass = if mobility > 0.0 { 1.0 / mobility } else { 0.0 };
            row.clutch = match row.law {
                Law::Rigid(goal) => clutch.toward(goal - offset - drift, RIGID * mass / (h * h)),
                Law::Closing { gap, opening } => {
                    // The parabola that ends at the gap, and at the rate of opening over its last substep.
                    let (done, before_last) = (substep.progress[1], 1.0 - substep.share());
                    let bend = if before_last > 0.0 { (gap - opening) / before_last } else { 0.0 };
                    let open = done * gap + done * (1.0 - done) * bend;
                    clutch.toward(-open - offset - drift, RIGID * mass / (h * h))
                }
                Law::Friction(speed) => clutch.toward(-speed * h - drift, RIGID * mass / (h * h)),
                Law::Spring { stiffness, damping, per_mass, speed } => {
                    let sum = stiffness + damping / h;
                    let goal = -drift - (offset * stiffness + speed * damping) / sum;
                    let sum = if per_mass { sum * mass } else { sum };
                    clutch.toward(goal, sum.min(RIGID * mass / (h * h)))
                }
            };
            row.clutch.connect(system);
        }
    }

    pub fn assemble(&self, system: &mut System) {
        self.rows.iter().for_each(|row| row.clutch.assemble(system));
    }

    /// Returns whether a row that was let go would drive its bodies in this solution.
    pub fn catch_reversals(&mut self, system: &System) -> bool {
        self.rows.iter_mut().fold(false, |any, row| row.clutch.catch_reversal(system) | any)
    }

    /// Returns whether any row has taken hold or let go.
    pub fn update(&mut self, system: &System, may_let_go: bool, length_unit: f64) -> bool {
        self.rows.iter_mut().fold(false, |changed, row| {
            // A force that would move the bodies by a hundredth of a micrometre does not count.
            let tolerance = row.clutch.stiffness / RIGID * 1e-8 * length_unit;
            row.clutch.update(system, tolerance, may_let_go) | changed
        })
    }
}

/// Whether ropes pull on a group with more than a small share of its weight.
fn is_loaded(members: &[Member], carriers: &Carriers, world: &RapierSets<'_>) -> bool {
    members.iter().map(|member| &carriers.all[member.carrier].record).any(|record| {
        let weight = record.group_mass * f64::from(STANDARD_GRAVITY * world.length_unit());
        record.applied.linear.norm() > 0.05 * weight
    })
}
