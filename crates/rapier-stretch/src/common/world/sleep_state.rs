//! How long an object has been at rest, and whether it sleeps. The pipeline decides when that changes.

use super::common::rapier::*;
use super::groups::ContactGroups;
use super::tolerances::OBJECT_CALM_TIME;

#[derive(Clone, Debug, Default)]
pub(crate) struct SleepState {
    pub calm_for: f32,
    pub resting_at: Vec<Vector>,
    pub watch: Option<Watch>,
    /// While it sleeps: the bodies that it is tied to or rests on.
    pub bodies: Vec<RigidBodyHandle>,
    /// How many others it was last stepped with, by [`IslandKind`].
    pub company: [usize; 2],
}

/// The two ways in which objects are stepped together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum IslandKind {
    Particle,
    Coupled,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Watch {
    pub region: WakeRegion,
    pub fingerprint: u64,
}

/// The region in which colliders would touch an object, and the groups that it meets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WakeRegion {
    pub bounds: Aabb,
    pub groups: ContactGroups,
}

impl SleepState {
    pub fn is_asleep(&self) -> bool {
        self.watch.is_some()
    }

    /// Whether it sleeps with no body to look after.
    pub fn is_alone(&self) -> bool {
        self.is_asleep() && self.bodies.is_empty()
    }

    /// Wakes it, and restarts its wait for sleep.
    pub fn wake(&mut self) {
        (self.watch, self.calm_for) = (None, 0.0);
    }

    /// Wakes it if it sleeps.
    pub fn rouse(&mut self) {
        if self.is_asleep() {
            self.wake();
        }
    }

    /// Wakes it if it is to be stepped with more or fewer others than it fell asleep with.
    pub fn note_company(&mut self, company: [usize; 2]) {
        if std::mem::replace(&mut self.company, company) != company {
            self.wake();
        }
    }

    /// After its step of `dt`. Returns whether it has been calm for long enough.
    pub fn note_calm(&mut self, calm: bool, dt: f32) -> bool {
        self.calm_for = if calm { self.calm_for + dt } else { 0.0 };
        self.calm_for >= OBJECT_CALM_TIME
    }

    /// Whether `positions` are still near to where they were when the calm began, as they would be at `speed`.
    pub fn has_stayed(&mut self, positions: &[Vector], speed: f32) -> bool {
        if self.calm_for == 0.0 {
            positions.clone_into(&mut self.resting_at);
        }
        let reach = speed * self.calm_for.max(OBJECT_CALM_TIME);
        positions
            .iter()
            .zip(&self.resting_at)
            .all(|(now, then)| now.distance_squared(*then) < reach * reach)
    }
}
