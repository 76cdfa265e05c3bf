//! The step of a bone chain, in local space.
//!
//! Each tail is a particle. From the root outwards, a tail is put back at its bone's length from its joint, and its parent feels
//! that in its velocity. This is dynamic follow-the-leader (Müller, Kim and Chentanez 2012), so one pass keeps every length.

use std::f32::consts::TAU;

use super::BoneChain;
use super::common::animation::{Cone, JointPose, LONGEST_STEP, Skeleton};
use super::common::rapier::*;
use super::common::space;
use super::common::world::Environment;
use crate::base::{Cost, MAX_SUBSTEPS, STANDARD_GRAVITY, clock, operations};
use crate::numerics::particles::RoundCone;

/// At an effort of 1, in s.
const SUBSTEP: f32 = 1.0 / 120.0;
/// The share of a tail's correction that its parent feels. All of it would damp the swing too much.
const FEEDBACK: f32 = 0.9;
/// A bone that is shorter than this share of the chain has no direction, and turns with its parent.
const POINT: f32 = 1e-4;
/// A collider or a limit gives a tail no more speed than this against its joint, in lengths of the chain per second.
const KICK: f32 = 5.0;
/// A collider moves by no more than this share of its radius in a substep, with up to `HURRY` times the substeps.
const SWEEP: f32 = 0.8;
const HURRY: usize = 4;

/// How one bone moves. A pair has the values at the start and at the end of the step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Swing {
    /// Its joint and its tail in the animated pose.
    pub heads: [Vector; 2],
    pub tails: [Vector; 2],
    pub tail: Vector,
    pub velocity: Vector,
    /// As it shows.
    pub shown_tail: Vector,
    /// What its tail keeps clear of colliders, as for [cloth](crate::numerics::particles::Clearance).
    pub squared_span: f32,
    /// Where its joint is and how it is turned from the animated pose: as simulated, and as it shows.
    pub simulated: (Vector, Rotation),
    pub shown: (Vector, Rotation),
}

/// What a substep needs of the settings.
struct Limits {
    /// Of the largest angle.
    cos: f32,
    sin: f32,
    point: f32,
    kick: f32,
}

impl BoneChain {
    /// What is close to a collider in the bind pose must not be pushed off it.
    pub(super) fn fit_spans(&mut self) {
        for (swing, bone) in self.swings.iter_mut().zip(&*self.bones) {
            let rooms = self
                .worn
                .mount
                .cones
                .iter()
                .map(|it| it.power(bone.rest_tail, self.settings.radius()));
            swing.squared_span = rooms.fold(bone.squared_span, f32::min).max(0.0);
        }
    }

    /// `cones` is scratch space.
    pub(crate) fn step(
        &mut self,
        skeleton: &Skeleton,
        environment: &Environment,
        cones: &mut Vec<RoundCone<DIM>>,
    ) {
        let starts = self.worn.begin_step(&self.settings.wearing(), skeleton, environment.dt);
        self.take_pose(skeleton.stepped());
        if starts {
            self.cones.iter_mut().for_each(|pair| pair[0] = pair[1]);
            for swing in &mut self.swings {
                (swing.heads[0], swing.tails[0]) = (swing.heads[1], swing.tails[1]);
                (swing.tail, swing.velocity) = (swing.tails[1], Vector::ZERO);
            }
        }
        if self.worn.weight > 0.0 {
            self.simulate(environment, cones, starts);
        }
        if !self.swings.iter().all(|swing| (swing.tail + swing.velocity).is_finite()) {
            self.worn.reset();
        }
        self.show(skeleton.stepped());
    }

    pub(super) fn take_pose(&mut self, pose: &[JointPose]) {
        let frame = self.worn.frame();
        for (index, bone) in self.bones.iter().enumerate() {
            let (pose, swing) = (&pose[bone.joint], &mut self.swings[index]);
            let head = frame.local(pose.translation);
            swing.heads = [swing.heads[1], head];
            swing.tails =
                [swing.tails[1], bone.tip.map_or(Vector::ZERO, |tip| frame.local_point(pose, tip))];
            if let Some(parent) = bone.parent {
                self.swings[parent].tails[1] += head * bone.share;
            }
        }
        if self.worn.weight > 0.0 {
            self.cones
                .iter_mut()
                .zip(self.worn.mount.cones(pose, frame))
                .for_each(|(pair, it)| *pair = [pair[1], it]);
        }
    }

    fn simulate(
        &mut self,
        environment: &Environment,
        cones: &mut Vec<RoundCone<DIM>>,
        starts: bool,
    ) {
        let (settings, dt) = (&self.settings, environment.dt.min(LONGEST_STEP));
        let (wearing, radius, length) =
            (settings.wearing(), settings.radius(), settings.basis.length);
        let (root, reach) = (self.swings[0].heads[1], 1.5 * length + radius);
        let is_near = |[from, to]: &&[Cone; 2]| to.power(root, reach + from.travel_to(to)) < 0.0;
        let sweep =
            |[from, to]: &[Cone; 2]| from.travel_to(to) / (to.radii[0].min(to.radii[1]) + radius);
        let base = clock::substeps(
            dt,
            SUBSTEP / (environment.effort * wearing.effort),
            MAX_SUBSTEPS / HURRY,
        );
        // One bit for each collider. Those past the last bit count as near.
        let near = self
            .cones
            .iter()
            .zip(0..64)
            .fold(0_u64, |bits, (it, bit)| bits | u64::from(is_near(&it)) << bit);
        let near = || {
            self.cones
                .iter()
                .enumerate()
                .filter(|(i, _)| *i >= 64 || near >> i & 1 == 1)
                .map(|it| it.1)
        };
        let sweep = near().map(sweep).fold(0.0, f32::max);
        let count = ((sweep / SWEEP).ceil() as usize).clamp(base, HURRY * base);
        let (h, ride) = (dt / count as f32, self.worn.ride(&wearing, environment, count));

        let spring = (TAU * settings.stiffness() * h) * (TAU * settings.stiffness() * h);
        let per_h = 1.0 / h;
        let weight = STANDARD_GRAVITY * wearing.length_unit * self.worn.frame().scale;
        let drag = settings
            .terminal_speed()
            .map_or(0.0, |it| weight / (it * it) * environment.atmosphere.density / 1.2 * h);
        let (sin, cos) = libm::sincosf(settings.max_angle());
        // What starts in a collider comes out with no speed.
        let limits = Limits {
            cos,
            sin,
            point: POINT * length,
            kick: if starts { 0.0 } else { KICK * length * h },
        };

        for index in 0..count {
            let shares = [index, index + 1].map(|it| it as f32 / count as f32);
            cones.clear();
            cones
                .extend(near().map(|[from, to]| {
                    from.towards(to, shares[1]).round(radius, [Vector::ZERO; 2])
                }));
            let forces = ride.forces(shares, h, settings.damping());
            let [of_position, of_velocity, swirl] =
                [&forces.of_position, &forces.of_velocity, &forces.swirl]
                    .map(Matrix::from_cols_array_2d);

            for (index, bone) in self.bones.iter().enumerate() {
                let at = |[from, to]: [Vector; 2]| from + (to - from) * shares[1];
                let (head, tail) = (at(self.swings[index].heads), at(self.swings[index].tails));
                let carried = match bone.parent.map(|it| &self.swings[it]) {
                    None => (head, Rotation::IDENTITY),
                    Some(parent) if bone.share == 1.0 => (parent.tail, parent.simulated.1),
                    Some(&Swing { heads, simulated: (joint, turn), .. }) => {
                        (joint + turn * (head - at(heads)), turn)
                    }
                };
                let swing = &mut self.swings[index];

                let (x, v) = (swing.tail, swing.velocity);
                let air = Vector::from(forces.wind) - swirl * x - v;
                let v = v + air * (drag * air.length()).min(1.0);
                let v = of_position * x + of_velocity * v + Vector::from(forces.kick);
                let pull = spring * bone.leverage;
                let v = v + (tail - x - v * h) * (pull / ((1.0 + pull) * h));

                let (correction, pushed) =
                    swing.follow(carried, tail - head, x + v * h, cones, &limits);
                swing.velocity = v + (correction + pushed) * per_h;
                if let Some(parent) = bone.parent {
                    self.swings[parent].velocity -= correction * (FEEDBACK * bone.share * per_h);
                }
            }
        }
        let base = (self.bones.len() * count) as u64 * operations::BONE;
        self.worn.cost = Cost { base, substeps: count, ..Cost::default() };
    }

    /// Blends each bone's turn from its parent, so that a blend keeps the lengths too.
    pub(super) fn show(&mut self, pose: &[JointPose]) {
        let (frame, weight) = (self.worn.frame(), self.worn.weight);
        let is_root = self.worn.mount.joint == self.bones[0].joint;
        self.base = if is_root { JointPose::IDENTITY } else { pose[self.worn.mount.joint] };
        for (index, bone) in self.bones.iter().enumerate() {
            let (swing, animated) = (&self.swings[index], &pose[bone.joint]);
            let (shown @ (joint, turn), tail) = if weight == 1.0 {
                (swing.simulated, swing.tail)
            } else if weight == 0.0 {
                ((swing.heads[1], Rotation::IDENTITY), swing.tails[1])
            } else {
                let parent = bone.parent.map_or_else(Swing::default, |it| self.swings[it]);
                let own = space::turn_of(parent.simulated.1.inverse() * swing.simulated.1);
                let turn =
                    (parent.shown.1 * space::turned(Rotation::IDENTITY, own * weight)).normalize();
                let joint = parent.shown.0 + parent.shown.1 * (swing.heads[1] - parent.heads[1]);
                ((joint, turn), joint + turn * (swing.tails[1] - swing.heads[1]))
            };
            self.poses[index] = JointPose {
                matrix: frame.pose.matrix
                    * space::matrix_of(turn)
                    * (frame.inverse * animated.matrix),
                translation: frame.pose.transform_point(joint),
            };
            (self.swings[index].shown_tail, self.swings[index].shown) = (tail, shown);
        }
    }
}

impl Swing {
    /// Puts its tail as near to `wanted` as it may go. Its parent has carried it to `joint`, and given it a `turn` from the animated
    /// `bone`. Returns the correction of its length, and as much of any other as may become velocity.
    #[inline]
    fn follow(
        &mut self,
        (joint, turn): (Vector, Rotation),
        bone: Vector,
        wanted: Vector,
        cones: &[RoundCone<DIM>],
        limits: &Limits,
    ) -> (Vector, Vector) {
        let (axis, length) = bone.normalize_and_length();
        let axis = turn * axis;
        if length <= limits.point {
            (self.tail, self.simulated) = (joint, (joint, turn));
            return (joint - wanted, Vector::ZERO);
        }
        let free = (wanted - joint).normalize_or(axis);
        let mut direction = free;
        for cone in cones {
            let tail = joint + direction * length;
            let (way, radius) = cone.nearest_sphere(tail.into());
            let (way, least) = (Vector::from(way), radius * radius + self.squared_span);
            if way.length_squared() < least {
                // The tail goes round its joint, to where it is far enough from the sphere's centre.
                let (outward, distance) = (joint - (tail - way)).normalize_and_length();
                let cos = ((least - distance * distance - length * length)
                    / (2.0 * distance * length))
                    .clamp(-1.0, 1.0);
                direction = if distance > 0.0 {
                    leaning(outward, direction, cos, (1.0 - cos * cos).sqrt())
                } else {
                    direction
                };
            }
        }
        if direction.dot(axis) < limits.cos {
            direction = leaning(axis, direction, limits.cos, limits.sin);
        }
        self.tail = joint + direction * length;
        self.simulated = (joint, space::arc(axis, direction) * turn);

        let (correction, pushed) = (joint + free * length - wanted, (direction - free) * length);
        (correction, if direction == free { pushed } else { pushed.clamp_length_max(limits.kick) })
    }
}

/// The unit vector at an angle to the unit vector `axis`, on the side of `towards`.
#[inline]
fn leaning(axis: Vector, towards: Vector, cos: f32, sin: f32) -> Vector {
    let side = towards.reject_from_normalized(axis);
    let side =
        if side.length_squared() > 1e-10 { side.normalize() } else { space::any_normal(axis) };
    (axis * cos + side * sin).normalize()
}
