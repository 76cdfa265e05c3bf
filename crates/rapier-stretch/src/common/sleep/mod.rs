//! Sleep for ropes, cloth, soft bodies and the links that are tied to them.
//!
//! An object that has been still for a while takes a fingerprint of all that could move it: gravity, the
//! air, the colliders near it and the bodies that it is tied to. It sleeps for as long as that stays the
//! same, and no dynamic body among those is awake. Objects that are stepped together sleep and wake together.

#[cfg(feature = "serde")]
mod save;

use super::contact::{Nearby, Query};
use super::rapier::*;
use super::surroundings::{Conditions, Weather};
use crate::StateHasher;

/// An object is calm while all of it is slower than this, in m/s, and may sleep after [`CALM`] seconds of that.
pub(crate) const STILL: f32 = 1e-3;
const CALM: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub(crate) struct Slumber {
    calm_for: f32,
    resting_at: Vec<Vector>,
    watch: Option<Watch>,
    /// While it sleeps: the bodies that it is tied to or rests on.
    bodies: Vec<RigidBodyHandle>,
    /// How many others it was last stepped with, by [`Company`].
    company: [usize; 2],
}

/// The two ways in which objects are stepped together.
#[derive(Clone, Copy)]
pub(crate) enum Company {
    Crowd,
    Rigging,
}

#[derive(Clone, Copy, Debug)]
struct Watch {
    bed: Bed,
    fingerprint: u64,
}

/// The region in which colliders would touch an object, and the groups that it meets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bed {
    pub bounds: Aabb,
    pub groups: InteractionGroups,
}

impl Slumber {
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
    pub fn note_company(&mut self, kind: Company, count: usize) {
        if std::mem::replace(&mut self.company[kind as usize], count) != count {
            self.wake();
        }
    }

    /// After its step of `dt`. Returns whether it has been calm for long enough.
    pub fn note_calm(&mut self, calm: bool, dt: f32) -> bool {
        self.calm_for = if calm { self.calm_for + dt } else { 0.0 };
        self.calm_for >= CALM
    }

    /// Whether `positions` are still near to where they were when the calm began.
    pub fn has_stayed(&mut self, positions: &[Vector], length_unit: f32) -> bool {
        if self.calm_for == 0.0 {
            positions.clone_into(&mut self.resting_at);
        }
        let reach = STILL * self.calm_for.max(CALM) * length_unit;
        positions
            .iter()
            .zip(&self.resting_at)
            .all(|(now, then)| now.distance_squared(*then) < reach * reach)
    }

    /// Returns whether it could: it cannot beside a body that is awake.
    pub fn fall_asleep(
        &mut self,
        bed: Bed,
        bodies: impl Iterator<Item = RigidBodyHandle>,
        conditions: &Conditions<'_>,
        nearby: &mut Nearby,
    ) -> bool {
        self.bodies.clear();
        self.bodies.extend(bodies);
        self.bodies.dedup();
        self.watch =
            self.fingerprint(bed, conditions, nearby).map(|fingerprint| Watch { bed, fingerprint });
        self.is_asleep()
    }

    /// After Rapier's step: wakes it if anything has changed.
    pub fn keep_watch(&mut self, conditions: &Conditions<'_>, nearby: &mut Nearby) {
        if self
            .watch
            .is_some_and(|it| self.fingerprint(it.bed, conditions, nearby) != Some(it.fingerprint))
        {
            self.wake();
        }
    }

    /// There is none while something is in motion.
    fn fingerprint(
        &self,
        bed: Bed,
        conditions: &Conditions<'_>,
        nearby: &mut Nearby,
    ) -> Option<u64> {
        let Conditions { step, weather: Weather { atmosphere, streaks, .. } } = *conditions;
        let (world, print) = (&step.world, &mut StateHasher::default());
        if atmosphere.density > 0.0 {
            add_vectors(
                print,
                [atmosphere.is_uniform().then(|| atmosphere.steady_wind() * atmosphere.density)?],
            );
        }
        add_vectors(
            print,
            [bed.bounds.mins, bed.bounds.maxs].map(|corner| step.gravity_at(corner)),
        );

        let resting = |body| {
            world
                .bodies
                .get(body)
                .filter(|it| !(it.is_dynamic() && it.is_enabled()) || it.is_sleeping())
        };
        for &body in &self.bodies {
            let body = resting(body)?;
            print.integer(body.is_enabled().into());
            add_pose(print, body.position());
        }
        nearby.find(
            world,
            streaks,
            &Query { bounds: bed.bounds, groups: bed.groups, dt: world.dt() },
        );
        for &handle in nearby.found() {
            let collider = &world.colliders[handle];
            if let Some(body) = collider.parent() {
                resting(body)?;
            }
            let ((index, generation), extent) =
                (handle.into_raw_parts(), collider.shape().compute_local_aabb());
            print.integer(u64::from(generation) << 32 | u64::from(index));
            print.floats([collider.friction(), collider.contact_skin()]);
            add_vectors(print, [extent.mins, extent.maxs]);
            add_pose(print, collider.position());
        }
        Some(print.finish())
    }
}

fn add_pose(print: &mut StateHasher, pose: &Pose) {
    add_vectors(print, [pose.translation, pose.rotation * Vector::X, pose.rotation * Vector::Y]);
}

fn add_vectors<const N: usize>(print: &mut StateHasher, vectors: [Vector; N]) {
    print.floats(vectors.iter().flat_map(Vector::to_array));
}
