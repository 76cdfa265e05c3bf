//! Sorting ropes, what is tied to them and bodies into groups that act on each other, and so are solved together.

use super::super::super::host::RapierSets;
use super::super::super::rapier::{RigidBodyHandle, Rotation};
use super::super::bond::Bonds;
use super::super::math::Point;
use super::carrier::Path;
use super::carriers::Carriers;
use super::rig::Rig;
use super::{Objects, Ropes};
use crate::{ObjectHandle, RopeHandle};

/// The most bodies that join a group only for their joints and contacts, for each of its objects. A ragdoll
/// fits. What lies beyond answers a step later, through Rapier.
const MOST_NEIGHBOURS: usize = 20;

#[derive(Clone, Debug, Default)]
pub struct Group {
    /// In the order of a breadth-first search, which keeps the system's profile low.
    pub ropes: Vec<RopeHandle>,
    /// The cloths and soft bodies, in order.
    pub swarms: Vec<ObjectHandle>,
    /// Places among all the bonds.
    pub bonds: Vec<usize>,
    /// In the order of `ropes_before`.
    pub members: Vec<Member>,
    pub rig: Rig,
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub carrier: usize,
    /// Its unknowns come after those of this many of the group's ropes.
    pub ropes_before: usize,
    /// Its pose at the start of the step. A body that ropes cannot move may be in many groups, and is
    /// put back there after each.
    pub start: (Point, Rotation),
}

/// Scratch space for one step's groups.
#[derive(Clone, Debug, Default)]
pub struct Sorter {
    /// The objects that are stepped, in order, and whether each has its group.
    objects: Vec<(ObjectHandle, bool)>,
    /// Those of the current group, in the order in which they were found.
    found: Vec<ObjectHandle>,
    /// Each carrier with each rope or link that meets it.
    meetings: Vec<(usize, ObjectHandle)>,
    /// For each carrier, its latest group and its place among the members.
    memberships: Vec<Option<(usize, usize)>>,
    /// The number of the current group, which is the place of its first object.
    current: usize,
    neighbours: Vec<RigidBodyHandle>,
}

impl Sorter {
    pub fn reset(&mut self, all: &Objects<'_>, bonds: &Bonds, carriers: &Carriers) {
        self.objects.clear();
        self.meetings.clear();
        self.memberships.clear();
        self.current = 0;
        let ropes_stepped =
            all.ropes.iter().filter(|(_, rope)| rope.is_stepped()).map(|(it, _)| it.into());
        let objects = ropes_stepped
            .chain(bonds.pairs.iter().map(|pair| pair[0]).filter(|&it| !all.is_asleep(it)));
        self.objects.extend(objects.map(|object| (object, false)));
        self.objects.sort_unstable();
        self.objects.dedup();
        for &(object, _) in &self.objects {
            let met = carriers_of(object, all.ropes, bonds, carriers);
            self.meetings.extend(met.map(|(carrier, _)| (carrier, object)));
        }
        self.meetings.sort_unstable();
        self.meetings.dedup();
    }

    /// Fills `group` with the next one. Returns false if there are no more.
    pub fn next(
        &mut self,
        group: &mut Group,
        (ropes, bonds): (&Ropes, &Bonds),
        carriers: &mut Carriers,
        world: &RapierSets<'_>,
    ) -> bool {
        let Some(first) = (self.current..self.objects.len()).find(|&i| !self.objects[i].1) else {
            return false;
        };
        self.current = first;
        self.found.clear();
        self.enlist(self.objects[first].0);
        group.ropes.clear();
        group.swarms.clear();
        group.bonds.clear();
        group.members.clear();

        let (mut objects_done, mut members_done, mut neighbours) = (0, 0, 0);
        while objects_done < self.found.len() || members_done < group.members.len() {
            if let Some(&Member { carrier, ropes_before, .. }) = group.members.get(members_done) {
                members_done += 1;
                self.find_neighbours(carrier, carriers, world);
                while let Some(body) = self.neighbours.pop() {
                    let known = carriers.find(body).is_some_and(|known| self.is_member(known));
                    if !known
                        && neighbours < MOST_NEIGHBOURS * self.found.len()
                        && let Some(neighbour) = carriers.meet(body, world)
                    {
                        neighbours += 1;
                        self.join(neighbour, ropes_before, group, carriers);
                    }
                }
            } else {
                let object = self.found[objects_done];
                objects_done += 1;
                match object {
                    ObjectHandle::Rope(rope) => group.ropes.push(rope),
                    ObjectHandle::Cloth(_) | ObjectHandle::SoftShell(_) => {
                        group.swarms.push(object)
                    }
                    _ => {}
                }
                group.bonds.extend(bonds.owned_by(object));
                bonds.partners(object).for_each(|partner| self.enlist(partner));
                for (carrier, at_start) in carriers_of(object, ropes, bonds, carriers) {
                    self.join(carrier, group.ropes.len() - usize::from(at_start), group, carriers);
                }
            }
        }
        group.swarms.sort_unstable();
        group.rig.build(&group.members, |carrier| self.is_member(carrier), carriers, world);
        group.members.sort_unstable_by_key(|member| (member.ropes_before, member.carrier));
        true
    }

    /// The objects of the current group.
    pub fn found(&self) -> &[ObjectHandle] {
        &self.found
    }

    pub fn has_stepped(&self, object: ObjectHandle) -> bool {
        self.objects.binary_search(&(object, true)).is_ok()
    }

    /// Puts an object in the current group, unless it has one.
    fn enlist(&mut self, object: ObjectHandle) {
        if let Ok(place) = self.objects.binary_search(&(object, false)) {
            self.objects[place].1 = true;
            self.found.push(object);
        }
    }

    fn is_member(&self, carrier: usize) -> bool {
        let membership = self.memberships.get(carrier).copied().flatten();
        membership.is_some_and(|(group, _)| group == self.current)
    }

    /// Makes a carrier a member, and with it the objects that it can pass a pull on to.
    fn join(
        &mut self,
        carrier: usize,
        ropes_before: usize,
        group: &mut Group,
        carriers: &Carriers,
    ) {
        self.memberships.resize(carriers.all.len(), None);
        let movable = carriers.all[carrier].mobility.is_some();
        match self.memberships[carrier] {
            Some((number, place)) if number == self.current => {
                let member = &mut group.members[place];
                member.ropes_before = member.ropes_before.max(ropes_before);
            }
            // It has had its step.
            Some(_) if movable => {}
            _ => {
                self.memberships[carrier] = Some((self.current, group.members.len()));
                group.members.push(Member {
                    carrier,
                    ropes_before,
                    start: carriers.all[carrier].pose(),
                });
                let first = self.meetings.partition_point(|&(met, _)| met < carrier);
                let last = self.meetings.partition_point(|&(met, _)| met <= carrier);
                for meeting in (first..last).take_while(|_| movable) {
                    self.enlist(self.meetings[meeting].1);
                }
            }
        }
    }

    /// Lists the dynamic bodies that a carrier has a joint or a contact with, the jointed ones last.
    fn find_neighbours(&mut self, carrier: usize, carriers: &Carriers, world: &RapierSets<'_>) {
        let carrier = &carriers.all[carrier];
        if carrier.mobility.is_some() && matches!(carrier.path, Path::Track(_)) {
            let touching =
                world.touching(carrier.body).filter_map(|c| world.colliders.get(c)?.parent());
            let dynamic = |&body: &_| world.bodies.get(body).is_some_and(|b| b.is_dynamic());
            self.neighbours.extend(touching.chain(world.jointed(carrier.body)).filter(dynamic));
        }
    }
}

/// The carriers that a rope is held by or may touch, or that a link is tied to. Each comes with
/// whether that is at the first node of the rope.
fn carriers_of<'a>(
    object: ObjectHandle,
    ropes: &'a Ropes,
    bonds: &'a Bonds,
    carriers: &'a Carriers,
) -> impl Iterator<Item = (usize, bool)> + 'a {
    let rope = if let ObjectHandle::Rope(rope) = object { Some(&ropes[rope]) } else { None };
    let linked = bonds.all[bonds.owned_by(object)].iter().flat_map(|bond| bond.bodies());
    rope.into_iter()
        .flat_map(|rope| rope.carriers())
        .chain(linked.filter_map(|it| Some((carriers.find(it)?, false))))
}
