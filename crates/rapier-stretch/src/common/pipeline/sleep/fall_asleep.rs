//! How the ropes, links, cloths and soft bodies of an island fall asleep, after its step.

use super::SleepScratch;
use super::common::collision::Nearby;
use super::common::objects::link::Link;
use super::common::objects::rope::Rope;
use super::common::pipeline::attachments::Attachments;
use super::common::pipeline::islands::{Island, ObjectPairs};
use super::common::pipeline::object_store::ObjectStore;
use super::common::rapier::*;
use super::common::solver::xpbd::Deformable;
use super::common::world::{
    ContactGroups, Environment, REST_SPEED, RapierSets, SleepState, WakeRegion, XPBD_REST_SPEED,
};
use crate::base::ObjectHandle;

/// A particle's speed under this, in m/s, may be the rounding of a short substep. Only how far it goes in
/// many steps tells.
const ROUNDING_SPEED: f32 = 0.02;

/// The step's environment, and the world as the island has left it.
type Around<'a> = (&'a Environment, &'a RapierSets<'a>);

/// Puts all the objects of an island to sleep, or none. No rope sleeps while one is restless.
pub fn let_island_sleep(
    (island, attachments, pairs): (&Island, &Attachments, &ObjectPairs),
    objects: &mut ObjectStore,
    around: Around<'_>,
    scratch: &mut SleepScratch,
) {
    let restless = island.outcome.restless || !island.outcome.sound;
    let mut drowsy = !island.attachments.iter().any(|&it| attachments.all[it].unwatched);
    for &rope in &island.ropes {
        drowsy &= objects.ropes[rope].is_drowsy(restless, around.0);
    }
    for &member in &island.particle_bodies {
        drowsy &= objects.deformable(member).is_some_and(|it| it.is_drowsy(around.0));
    }
    if !drowsy {
        return;
    }
    let mut asleep = true;
    for &object in &island.objects {
        asleep = asleep
            && match object {
                ObjectHandle::Rope(rope) => {
                    objects.ropes[rope].fall_asleep(around, &mut scratch.nearby)
                }
                ObjectHandle::Link(link) => {
                    let company = pairs.neighbours(object).count();
                    objects.links[link].fall_asleep(company, around, &mut scratch.nearby)
                }
                _ => objects.deformable(object).is_some_and(|it| it.fall_asleep(around, scratch)),
            };
    }
    for &object in island.particle_bodies.iter().take_while(|_| asleep) {
        objects.deformable(object).into_iter().for_each(|it| it.body_mut().halt());
    }
    for &object in island.objects.iter().take_while(|_| !asleep) {
        objects.sleep_mut(object).into_iter().for_each(SleepState::wake);
    }
}

// Below, `is_drowsy` returns whether an object has been at rest for long enough, and `fall_asleep` whether it could.

impl Rope {
    fn is_drowsy(&mut self, restless: bool, environment: &Environment) -> bool {
        let slow = || self.speed() < REST_SPEED as f32 * environment.length_unit;
        let calm = self.settings.can_sleep() && !restless && slow();
        self.sleep.note_calm(calm, environment.dt)
    }

    fn fall_asleep(&mut self, around: Around<'_>, nearby: &mut Nearby) -> bool {
        self.chain.nodes.iter_mut().for_each(|node| node.previous = node.position);
        let bounds = self.bounds().add_half_extents(Vector::splat(2.0 * self.collision.radius));
        let region = WakeRegion { bounds, groups: self.collision.groups };
        let mut sleep = std::mem::take(&mut self.sleep);
        sleep.fall_asleep(region, self.bodies(around.1).map(|(body, _)| body), around, nearby);
        self.sleep = sleep;
        self.is_sleeping()
    }
}

impl Link {
    /// It is paired with `company` objects.
    fn fall_asleep(&mut self, company: usize, around: Around<'_>, nearby: &mut Nearby) -> bool {
        let region =
            WakeRegion { bounds: Aabb::from_points(self.ends()), groups: ContactGroups::NONE };
        let bodies = self.anchors().into_iter().filter_map(|anchor| anchor.body());
        let sleep = self.sleep.get_or_insert_default();
        sleep.note_company([0, company]);
        sleep.fall_asleep(region, bodies, around, nearby)
    }
}

impl dyn Deformable + '_ {
    fn is_drowsy(&mut self, environment: &Environment) -> bool {
        let (body, unit) = (self.body_mut(), environment.length_unit);
        let calm = body.dynamics.can_sleep && body.speed() < ROUNDING_SPEED * unit && !body.faulted;
        let mut sleep = std::mem::take(&mut body.sleep);
        // Its contacts with bodies keep its loose folds swaying a little.
        let rest =
            if body.met.engaged().next().is_some() { XPBD_REST_SPEED } else { REST_SPEED as f32 };
        let calm = calm && sleep.has_stayed(body.positions(), rest * unit);
        body.sleep = sleep;
        body.sleep.note_calm(calm, environment.dt)
    }

    fn fall_asleep(&mut self, around: Around<'_>, scratch: &mut SleepScratch) -> bool {
        let body = self.body_mut();
        scratch.bodies.extend(body.pins.values().filter_map(|pin| pin.anchor.body()));
        scratch.bodies.extend(body.met.engaged());
        body.hold_pose();
        let bounds = body.bounds().add_half_extents(Vector::splat(2.0 * body.collision.radius));
        let region = WakeRegion { bounds, groups: body.collision.groups };
        body.sleep.fall_asleep(region, scratch.bodies.drain(..), around, &mut scratch.nearby)
    }
}
