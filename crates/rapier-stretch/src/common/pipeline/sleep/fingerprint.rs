//! The fingerprint of all that could move a sleeping object.

use super::common::collision::{Nearby, Query};
use super::common::rapier::*;
use super::common::world::{Environment, RapierSets, SleepState, WakeRegion, Watch};
use crate::base::StateHasher;

impl SleepState {
    /// Returns whether it could: it cannot beside a body that is awake.
    pub fn fall_asleep(
        &mut self,
        region: WakeRegion,
        bodies: impl Iterator<Item = RigidBodyHandle>,
        (environment, world): (&Environment, &RapierSets<'_>),
        nearby: &mut Nearby,
    ) -> bool {
        self.bodies.clear();
        self.bodies.extend(bodies);
        self.bodies.dedup();
        self.watch = self
            .fingerprint(region, (environment, world), nearby)
            .map(|fingerprint| Watch { region, fingerprint });
        self.is_asleep()
    }

    /// After Rapier's step: wakes it if anything has changed.
    pub fn keep_watch(
        &mut self,
        (environment, world): (&Environment, &RapierSets<'_>),
        nearby: &mut Nearby,
    ) {
        if self.watch.is_some_and(|it| {
            self.fingerprint(it.region, (environment, world), nearby) != Some(it.fingerprint)
        }) {
            self.wake();
        }
    }

    /// There is none while something is in motion.
    fn fingerprint(
        &self,
        region: WakeRegion,
        (environment, world): (&Environment, &RapierSets<'_>),
        nearby: &mut Nearby,
    ) -> Option<u64> {
        let (atmosphere, print) = (&environment.atmosphere, &mut StateHasher::default());
        if atmosphere.density > 0.0 {
            add_vectors(
                print,
                [atmosphere.is_uniform().then(|| atmosphere.steady_wind() * atmosphere.density)?],
            );
        }
        add_vectors(
            print,
            [region.bounds.mins, region.bounds.maxs].map(|corner| environment.gravity_at(corner)),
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
            &environment.motions,
            &Query { bounds: region.bounds, groups: region.groups },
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
