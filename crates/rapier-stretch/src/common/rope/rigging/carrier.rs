//! A rigid body as the ropes' solver moves it.
//!
//! Rapier's step is the predictor and the ropes' is the corrector. Before Rapier steps, the body is
//! given the force that the ropes last pulled with. Afterwards it is solved together with them, in one
//! of two ways:
//!
//! - A body that only ropes hold has its step redone, which keeps a swing's energy.
//! - Any other body has contacts and joints, whose forces only Rapier knows. It follows the [`Track`]
//!   that Rapier gave it, plus a correction for the pull that was not foreseen.
//!
//! Its unknowns `u` are scaled so that its mass is the identity: it moves by `coast + W·u`, with
//! `W·Wᵀ = M⁻¹`. A locked axis is then just a zero in `W`.

use super::super::super::rapier::*;
use super::super::math::*;
use super::super::solver::{Port, Substep, System};
use super::track::Track;
use crate::bdf::Motion;

#[derive(Clone, Debug)]
pub struct Carrier {
    pub body: RigidBodyHandle,
    pub(super) local_center: Vector,
    /// At the start of the substep. The `f64` centre lasts for as long as the game leaves the body alone.
    pub(super) center: Point,
    pub(super) rotation: Rotation,
    /// `None` if no force can move it.
    pub(super) mobility: Option<Mobility>,
    pub(super) path: Path,
    pub(super) record: super::record::Record,
    slot: usize,
    /// Over the substep: the move with no pull, and as last solved.
    coast: Screw,
    moved: Screw,
    /// `1/β²`.
    inertia: f64,
    /// The velocity that is expected for the substep.
    velocity: Screw,
}

/// `W`.
#[derive(Clone, Copy, Debug)]
pub struct Mobility {
    linear: Point,
    angular: Block,
}

#[derive(Clone, Copy, Debug)]
pub enum Path {
    Flight(Flight),
    Track(Track),
}

/// The motion of a body whose step is redone. It lasts from step to step, for the history that makes
/// it second order.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    pub linear: Motion<DIM>,
    pub angular: Motion<DIM>,
    /// From everything but the ropes. It is taken as constant over the step.
    pub acceleration: Screw,
}

impl Mobility {
    pub fn of(body: &RigidBody) -> Option<Self> {
        let mass = body.mass_properties();
        let movable = body.is_enabled() && body.is_dynamic() && !body.is_soft_frame();
        movable.then(|| Self {
            linear: wide(mass.effective_inv_mass).map(f64::sqrt),
            angular: inertia_root(mass.effective_world_inv_inertia),
        })
    }

    /// `Wᵀ·force`: a force on the unknowns.
    pub fn scale(&self, force: Screw) -> Screw {
        let linear = self.linear.component_mul(&force.linear);
        Screw { linear, angular: self.angular.tr_mul(&force.angular) }
    }

    /// `W·u`.
    pub fn motion(&self, u: Screw) -> Screw {
        Screw { linear: self.linear.component_mul(&u.linear), angular: self.angular * u.angular }
    }

    /// `M⁻¹·force`.
    pub fn acceleration(&self, force: Screw) -> Screw {
        self.motion(self.scale(force))
    }
}

/// Where it is.
impl Carrier {
    pub(super) fn new(handle: RigidBodyHandle, body: &RigidBody) -> Self {
        Self {
            body: handle,
            local_center: body.local_center_of_mass(),
            center: super::record::BodyState::of(body).center(body.local_center_of_mass()),
            rotation: *body.rotation(),
            mobility: None,
            path: Path::Track(Track::default()),
            record: Default::default(),
            slot: 0,
            coast: Screw::default(),
            moved: Screw::default(),
            inertia: 0.0,
            velocity: Screw::default(),
        }
    }

    /// The centre of mass and the rotation.
    pub fn pose(&self) -> (Point, Rotation) {
        (self.center, self.rotation)
    }

    /// Where the point `local` of the body is.
    pub fn anchor(&self, local: Vector) -> Point {
        self.center + wide(self.rotation * (local - self.local_center))
    }

    /// Where it will be at the end of the substep, as last solved, and how it moves from there.
    pub fn anchor_ahead(&self, local: Vector) -> (Point, Port) {
        let arm = wide(turned(self.rotation, self.moved.angular) * (local - self.local_center));
        (self.center + self.moved.linear + arm, self.port(arm))
    }

    pub fn arm_length(&self, local: Vector) -> f64 {
        local.distance(self.local_center).into()
    }

    pub fn velocity_at(&self, point: Point) -> Point {
        self.velocity.at(point - self.center)
    }

    /// How far the point of the body that starts the substep at `point` moves, to first order.
    pub fn move_of(&self, point: Point) -> Point {
        self.moved.at(point - self.center)
    }

    pub fn port_at(&self, point: Point) -> Port {
        self.port(point - self.center)
    }

    fn port(&self, arm: Point) -> Port {
        self.mobility.map_or(Port::Fixed, |Mobility { linear, angular }| Port::Carried {
            slot: self.slot,
            linear,
            angular: lever(arm) * angular,
        })
    }

    /// The gradients of the work that `force` does on it.
    pub(super) fn gradients(&self, force: Screw) -> impl Iterator<Item = (usize, Point)> + use<> {
        let (slot, scaled) = (self.slot, self.mobility.map(|mobility| mobility.scale(force)));
        scaled.into_iter().flat_map(move |u| [(slot, u.linear), (slot + 1, u.angular)])
    }
}

/// A substep.
impl Carrier {
    /// Works out where it goes if no rope pulls.
    pub fn coast(&mut self, substep: &Substep) {
        let bdf = &substep.bdf;
        let beta;
        (self.coast, self.velocity, beta) = match &self.path {
            Path::Flight(Flight { linear, angular, acceleration }) => (
                Screw {
                    linear: linear.coast(bdf, acceleration.linear, 0.0),
                    angular: angular.coast(bdf, acceleration.angular, 0.0),
                },
                Screw { linear: linear.velocity, angular: angular.velocity },
                bdf.beta,
            ),
            Path::Track(track) => {
                let followed = track.between(substep.progress);
                (followed + track.drift(bdf.h), followed * (1.0 / bdf.h) + track.speed, bdf.h)
            }
        };
        self.inertia = 1.0 / (beta * beta);
    }

    pub fn take_slots(&mut self, slots: &mut usize) {
        self.slot = *slots;
        *slots += if self.mobility.is_some() { 2 } else { 0 };
    }

    /// The guess is that the ropes pull as was foreseen.
    pub fn first_guess(&mut self, system: &mut System) {
        if let Some(mobility) = self.mobility {
            let guess = mobility.scale(self.record.applied) * (1.0 / self.inertia);
            *system.total_mut(self.slot) = guess.linear;
            if let Path::Track(_) = self.path {
                *system.total_mut(self.slot + 1) = guess.angular;
            }
            system.connect(self.slot..self.slot + 2);
        }
        self.follow(system);
    }

    pub fn assemble(&self, system: &mut System) {
        if self.mobility.is_some() {
            for slot in self.slot..self.slot + 2 {
                system.add_inertia(slot, system.total(slot) * -self.inertia, self.inertia);
            }
        }
    }

    /// How far the solution turns it, in radians.
    pub fn turn(&self, system: &System) -> f64 {
        self.mobility.map_or(0.0, |mobility| (mobility.angular * system.step(self.slot + 1)).norm())
    }

    pub fn follow(&mut self, system: &System) {
        self.moved = self.coast;
        if let Some(mobility) = self.mobility {
            let [linear, angular] = [0, 1].map(|i| system.total(self.slot + i));
            self.moved += mobility.motion(Screw { linear, angular });
        }
    }

    /// Scales down what the ropes do to it, until that moves no point of it by much over `furthest`.
    pub fn restrain(&mut self, system: &mut System, furthest: f64) {
        let Some(mobility) = self.mobility else { return };
        let [linear, angular] = [0, 1].map(|i| system.total(self.slot + i));
        let excess = Screw { linear, angular }.norm() * mobility.linear.max() / furthest;
        if excess > 1.0 {
            (0..2).for_each(|i| *system.total_mut(self.slot + i) /= excess);
        }
    }

    /// Notes that a rope pulls it with `force`, at a `point` at the end of the substep.
    pub fn add_pull(&mut self, force: Point, point: Point, substep: &Substep) {
        let arm = point - self.center - self.moved.linear;
        self.record.pull += Screw::of_force(force, arm) * substep.share();
        self.record.engaged = true;
    }

    pub fn commit(&mut self, substep: &Substep) {
        self.center += self.moved.linear;
        self.rotation = turned(self.rotation, self.moved.angular);
        match &mut self.path {
            Path::Flight(flight) => {
                flight.linear.commit(&substep.bdf, self.moved.linear);
                flight.angular.commit(&substep.bdf, self.moved.angular);
            }
            Path::Track(track) => track.commit(self.moved - self.coast, substep.bdf.h),
        }
    }
}
