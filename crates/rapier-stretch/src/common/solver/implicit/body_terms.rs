//! A rigid body's part in the system: its inertia, and how its points move with the unknowns.

use super::Substep;
use super::common::coupling::{Flight, Mobility, Path, SolverBody};
use super::common::rapier::*;
use super::common::world::{Point, SpatialVector64, lever, turned, wide};
use super::system::{PointJacobian, System};

/// How its points move.
impl SolverBody {
    /// Where it will be at the end of the substep, as last solved, and how it moves from there.
    pub fn anchor_ahead(&self, local: Vector) -> (Point, PointJacobian) {
        let arm = wide(turned(self.rotation, self.moved.angular) * (local - self.local_center));
        (self.center + self.moved.linear + arm, self.jacobian(arm))
    }

    /// How far the point of the body that starts the substep at `point` moves, to first order.
    pub fn move_of(&self, point: Point) -> Point {
        self.moved.at(point - self.center)
    }

    pub fn jacobian_at(&self, point: Point) -> PointJacobian {
        self.jacobian(point - self.center)
    }

    fn jacobian(&self, arm: Point) -> PointJacobian {
        self.mobility.map_or(PointJacobian::Fixed, |Mobility { linear, angular }| {
            PointJacobian::OnBody { slot: self.slot, linear, angular: lever(arm) * angular }
        })
    }

    /// The gradients of the work that `force` does on it.
    pub(super) fn gradients(
        &self,
        force: SpatialVector64,
    ) -> impl Iterator<Item = (usize, Point)> + use<> {
        let (slot, scaled) = (self.slot, self.mobility.map(|mobility| mobility.scale(force)));
        scaled.into_iter().flat_map(move |u| [(slot, u.linear), (slot + 1, u.angular)])
    }
}

/// A substep.
impl SolverBody {
    /// Works out where it goes if no rope pulls.
    pub fn coast(&mut self, substep: &Substep) {
        let bdf = &substep.bdf;
        let beta;
        (self.coast, self.velocity, beta) = match &self.path {
            Path::Flight(Flight { linear, angular, acceleration }) => (
                SpatialVector64 {
                    linear: linear.coast(bdf, acceleration.linear, 0.0),
                    angular: angular.coast(bdf, acceleration.angular, 0.0),
                },
                SpatialVector64 { linear: linear.velocity, angular: angular.velocity },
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
            self.moved += mobility.motion(SpatialVector64 { linear, angular });
        }
    }

    /// Scales down what the ropes do to it, until that moves no point of it by much over `furthest`.
    pub fn restrain(&mut self, system: &mut System, furthest: f64) {
        let Some(mobility) = self.mobility else { return };
        let [linear, angular] = [0, 1].map(|i| system.total(self.slot + i));
        let excess = SpatialVector64 { linear, angular }.norm() * mobility.linear.max() / furthest;
        if excess > 1.0 {
            (0..2).for_each(|i| *system.total_mut(self.slot + i) /= excess);
        }
    }

    /// Notes that a rope pulls it with `force`, at a `point` at the end of the substep.
    pub fn add_pull(&mut self, force: Point, point: Point, substep: &Substep) {
        let arm = point - self.center - self.moved.linear;
        self.record.pull += SpatialVector64::of_force(force, arm) * substep.share();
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
