//! A rigid body's part in the system: its inertia, and how its points move with the unknowns.

use super::Substep;
use super::common::coupling::{Mobility, SolverBody};
use super::common::rapier::*;
use super::common::world::{Point, SpatialVector64, lever, swung, turned, wide};
use super::system::{PointJacobian, System};

/// How its points move.
impl SolverBody {
    /// Where it will be at the end of the substep, as last solved, and how it moves from there.
    pub fn anchor_ahead(&self, local: Vector) -> (Point, PointJacobian) {
        let arm = wide(turned(self.rotation, self.moved.angular) * (local - self.local_center));
        (self.center + self.moved.linear + arm, self.jacobian(arm))
    }

    /// How far the surface at `point` moves in the substep, under something that goes along with the `turn` of it.
    /// That is exact for the turn, and to first order for the rest.
    pub fn move_of(&self, point: Point, turn: Point) -> Point {
        let arm = point - self.center;
        if turn == Point::zeros() {
            return self.moved.at(arm);
        }
        let (rest, swung) = (
            SpatialVector64 { angular: self.moved.angular - turn, ..self.moved },
            swung(arm, turn),
        );
        swung - arm + rest.at(swung)
    }

    /// How that move changes with the unknowns.
    pub fn jacobian_at(&self, point: Point, turn: Point) -> PointJacobian {
        self.jacobian(swung(point - self.center, turn))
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
        let (bdf, track) = (&substep.bdf, &self.track);
        let beta;
        (self.coast, self.velocity, beta) = match (&mut self.flight, &mut self.mobility) {
            (Some(flight), Some(mobility)) => {
                (flight.coast(bdf, self.rotation, mobility), flight.velocity(), bdf.beta)
            }
            _ => {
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
            if self.flight.is_none() {
                *system.total_mut(self.slot + 1) = guess.angular;
            }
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
            self.scale_pull(system, 1.0 / excess);
        }
    }

    /// Its kinetic energy, if it makes the share `s` of the move that the ropes add, is `(a + b·s + c·s²) / h²` more than it
    /// would be with no ropes or at its former velocity, whichever is more. Returns those three.
    pub fn energy_gain(&self, system: &System, h: f64) -> [f64; 3] {
        let Some(mobility) = self.mobility else { return [0.0; 3] };
        let [linear, angular] = [0, 1].map(|i| system.total(self.slot + i));
        let (added, coast, former) = (
            SpatialVector64 { linear, angular },
            mobility.unknowns(self.coast),
            mobility.unknowns(self.velocity * h),
        );
        [
            0.5 * (coast.dot(&coast) - former.dot(&former)).min(0.0),
            coast.dot(&added),
            0.5 * added.dot(&added),
        ]
    }

    /// Keeps the `share` of what the ropes do to it.
    pub fn scale_pull(&self, system: &mut System, share: f64) {
        if self.mobility.is_some() {
            (0..2).for_each(|i| *system.total_mut(self.slot + i) *= share);
        }
    }

    /// Notes that a rope pulls it with `force`, at a `point` at the end of the substep.
    pub fn add_pull(&mut self, force: Point, point: Point, substep: &Substep) {
        let arm = point - self.center - self.moved.linear;
        self.record.pull += SpatialVector64::of_force(force, arm) * substep.share();
        self.record.engaged = true;
    }

    /// Notes that a rod's clamp turns it with `moment`.
    pub fn add_moment(&mut self, moment: Point, substep: &Substep) {
        self.record.pull.angular += moment * substep.share();
    }

    pub fn commit(&mut self, substep: &Substep) {
        let rotations = [self.rotation, turned(self.rotation, self.moved.angular)];
        (self.center, self.rotation) = (self.center + self.moved.linear, rotations[1]);
        match &mut self.flight {
            Some(flight) => flight.commit(&substep.bdf, self.moved, rotations),
            None => self.track.commit(self.moved - self.coast, substep.bdf.h),
        }
    }
}
