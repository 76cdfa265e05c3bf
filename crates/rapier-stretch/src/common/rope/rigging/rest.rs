//! How the objects of a group fall asleep, and wake each other.

use super::super::super::contact::Nearby;
use super::super::super::host::RapierSets;
use super::super::super::rapier::*;
use super::super::super::sleep::{Bed, Company, STILL};
use super::super::super::surroundings::Conditions;
use super::super::Rope;
use super::{Objects, Rigging};
use crate::ObjectHandle;

impl Rigging {
    /// Begins the step of each rope and bonded link that is awake, of those that they wake, and so on.
    pub(super) fn begin_awake(&mut self, objects: &mut Objects<'_>, conditions: &Conditions<'_>) {
        let world = &conditions.step.world;
        for (handle, slumber) in objects.slumbers_mut(self.bonds.expected) {
            slumber.note_company(Company::Rigging, self.bonds.partners(handle).count());
        }
        objects.ropes.iter_mut().for_each(|(_, rope)| rope.begun = false);
        self.stir_carriers(objects, conditions);
        while self.wake_neighbours(objects, world) {
            self.stir_carriers(objects, conditions);
        }
        self.carriers.all.iter_mut().for_each(|carrier| carrier.keep_sleeping_pull(world));
    }

    /// Begins the ropes that are awake and have not begun, and marks their carriers and those of waking links.
    fn stir_carriers(&mut self, objects: &mut Objects<'_>, conditions: &Conditions<'_>) {
        let carriers = &mut self.carriers;
        for (_, rope) in objects.ropes.iter_mut().filter(|(_, it)| it.is_stepped() && !it.begun) {
            rope.follow_teleports(carriers);
            rope.begin_step(conditions, carriers);
            rope.carriers().for_each(|(carrier, _)| carriers.all[carrier].record.stirred = true);
        }
        let awake = self.bonds.all.iter().filter(|bond| !objects.is_asleep(bond.owner.object()));
        for body in awake.flat_map(|bond| bond.bodies()) {
            if let Some(carrier) = carriers.meet(body, &conditions.step.world) {
                carriers.all[carrier].record.stirred = true;
            }
        }
    }

    /// Wakes what is paired with a waking object, or shares a movable body with one. Returns whether any slept.
    fn wake_neighbours(&self, objects: &mut Objects<'_>, world: &RapierSets<'_>) -> bool {
        let stirred = |body| {
            let carrier = self.carriers.find(body).map(|carrier| &self.carriers.all[carrier]);
            carrier.is_some_and(|carrier| carrier.record.stirred && carrier.mobility.is_some())
        };
        let mut woke = false;
        for (_, rope) in
            objects.ropes.iter_mut().filter(|(_, it)| it.is_sleeping() && it.minds_bodies())
        {
            if rope.bodies(world).any(|(body, _)| stirred(body)) {
                rope.slumber.wake();
                woke = true;
            }
        }
        for bond in self.bonds.all.iter().filter(|bond| bond.bodies().any(stirred)) {
            woke |= objects.rouse(bond.owner.object());
        }
        for &[object, partner] in &self.bonds.pairs {
            woke |= !objects.is_asleep(object) && objects.rouse(partner);
        }
        woke
    }

    pub(super) fn count_sleepers(&self, objects: &Objects<'_>) -> usize {
        let paired = self.bonds.pairs.chunk_by(|a, b| a[0] == b[0]).map(|pairs| pairs[0][0]);
        let swarms =
            paired.filter(|it| matches!(it, ObjectHandle::Cloth(_) | ObjectHandle::SoftShell(_)));
        let ropes = objects.ropes.iter().filter(|(_, rope)| rope.is_sleeping());
        ropes.count() + swarms.filter(|&swarm| objects.is_asleep(swarm)).count()
    }

    /// After the step of the current group.
    pub(super) fn try_to_sleep(
        &mut self,
        objects: &mut Objects<'_>,
        restless: bool,
        conditions: &Conditions<'_>,
    ) {
        let (group, bedtime) = (&self.group, &mut self.bedtime);
        let mut drowsy = !group.bonds.iter().any(|&bond| self.bonds.all[bond].unwatched);
        for &rope in &group.ropes {
            drowsy &= objects.ropes[rope].is_drowsy(restless, conditions);
        }
        for swarm in group.deformables(objects.cloths, objects.shells) {
            drowsy &= swarm.is_drowsy(conditions);
        }
        if !drowsy {
            return;
        }

        let mut asleep = group
            .deformables(objects.cloths, objects.shells)
            .all(|it| it.fall_asleep(conditions, bedtime));
        for &object in self.sorter.found() {
            match object {
                ObjectHandle::Rope(rope) => {
                    asleep &= objects.ropes[rope].fall_asleep(conditions, &mut bedtime.nearby);
                }
                ObjectHandle::Link(link) => {
                    let company = self.bonds.partners(object).count();
                    let link = &mut objects.links[link];
                    let bed = Bed {
                        bounds: Aabb::from_points(link.ends()),
                        groups: InteractionGroups::none(),
                    };
                    let bodies = link.anchors().into_iter().filter_map(|anchor| anchor.body());
                    let slumber = link.slumber.get_or_insert_default();
                    slumber.note_company(Company::Rigging, company);
                    asleep &= slumber.fall_asleep(bed, bodies, conditions, &mut bedtime.nearby);
                }
                _ => {}
            }
        }
        for &object in self.sorter.found().iter().take_while(|_| !asleep) {
            objects.slumber_mut(object).into_iter().for_each(|slumber| slumber.wake());
        }
    }
}

impl Rope {
    pub(super) fn is_stepped(&self) -> bool {
        !self.faulted && !self.is_sleeping()
    }

    /// Whether it may have bodies to pull, to follow or to lose.
    pub(super) fn minds_bodies(&self) -> bool {
        !self.faulted && !self.slumber.is_alone()
    }

    fn is_drowsy(&mut self, restless: bool, conditions: &Conditions<'_>) -> bool {
        let world = &conditions.step.world;
        let calm = self.sheath.surface.can_sleep
            && !restless
            && self.speed() < STILL * world.length_unit();
        self.slumber.note_calm(calm, world.dt())
    }

    fn fall_asleep(&mut self, conditions: &Conditions<'_>, nearby: &mut Nearby) -> bool {
        self.chain.nodes.iter_mut().for_each(|node| node.previous = node.position);
        let bounds = self.bounds().add_half_extents(Vector::splat(2.0 * self.sheath.radius));
        let (bed, world) =
            (Bed { bounds, groups: self.sheath.surface.groups }, &conditions.step.world);
        let mut slumber = std::mem::take(&mut self.slumber);
        slumber.fall_asleep(bed, self.bodies(world).map(|(body, _)| body), conditions, nearby);
        self.slumber = slumber;
        self.is_sleeping()
    }
}
