//! Sorting ropes and bodies into groups that act on each other, and so are solved together.

use super::super::super::host::RapierSets;
use super::super::super::rapier::{RigidBodyHandle, Rotation};
use super::super::Rope;
use super::super::math::Point;
use super::carrier::Path;
use super::carriers::Carriers;
use super::rig::Rig;
use crate::RopeHandle;
use crate::handle::Set;

/// The most bodies that join a group only for their joints and contacts, for each of its ropes. A ragdoll
/// fits. What lies beyond answers a step later, through Rapier.
const MOST_NEIGHBOURS: usize = 20;

#[derive(Clone, Debug, Default)]
pub struct Group {
    /// In the order of a breadth-first search, which keeps the system's profile low.
    pub ropes: Vec<RopeHandle>,
    /// In the order of `after_rope`.
    pub members: Vec<Member>,
    pub rig: Rig,
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub carrier: usize,
    /// Its unknowns come after those of this rope of the group.
    pub after_rope: usize,
    /// Its pose at the start of the step. A body that ropes cannot move may be in many groups, and is
    /// put back there after each.
    pub start: (Point, Rotation),
}

/// Scratch space for one step's groups.
#[derive(Clone, Debug, Default)]
pub struct Sorter {
    /// The ropes that are stepped, and whether each has its group.
    ropes: Vec<(RopeHandle, bool)>,
    /// Each carrier with each rope that meets it, by their places.
    meetings: Vec<(usize, usize)>,
    /// For each carrier, its latest group and its place among the members.
    memberships: Vec<Option<(usize, usize)>>,
    /// The number of the current group, which is the place of its first rope.
    current: usize,
    neighbours: Vec<RigidBodyHandle>,
}

impl Sorter {
    pub fn reset(&mut self, ropes: &Set<RopeHandle, Rope>) {
        self.ropes.clear();
        self.meetings.clear();
        self.memberships.clear();
        self.current = 0;
        for (handle, rope) in ropes.iter().filter(|(_, rope)| !rope.faulted) {
            self.meetings.extend(rope.carriers().map(|carrier| (carrier, self.ropes.len())));
            self.ropes.push((handle, false));
        }
        self.meetings.sort_unstable();
        self.meetings.dedup();
    }

    /// Fills `group` with the next one. Returns false if there are no more.
    pub fn next(
        &mut self,
        group: &mut Group,
        ropes: &Set<RopeHandle, Rope>,
        carriers: &mut Carriers,
        world: &RapierSets<'_>,
    ) -> bool {
        let Some(first) = (self.current..self.ropes.len()).find(|&i| !self.ropes[i].1) else {
            return false;
        };
        (self.current, self.ropes[first].1) = (first, true);
        group.ropes.clear();
        group.members.clear();
        group.ropes.push(self.ropes[first].0);

        let (mut ropes_done, mut members_done, mut neighbours) = (0, 0, 0);
        while ropes_done < group.ropes.len() || members_done < group.members.len() {
            if let Some(&Member { carrier, after_rope, .. }) = group.members.get(members_done) {
                members_done += 1;
                self.find_neighbours(carrier, carriers, world);
                while let Some(body) = self.neighbours.pop() {
                    let known = carriers.find(body).is_some_and(|known| self.is_member(known));
                    if !known
                        && neighbours < MOST_NEIGHBOURS * group.ropes.len()
                        && let Some(neighbour) = carriers.meet(body, world)
                    {
                        neighbours += 1;
                        self.join(neighbour, after_rope, group, carriers);
                    }
                }
            } else {
                for carrier in ropes[group.ropes[ropes_done]].carriers() {
                    self.join(carrier, ropes_done, group, carriers);
                }
                ropes_done += 1;
            }
        }
        group.rig.build(&group.members, |carrier| self.is_member(carrier), carriers, world);
        group.members.sort_unstable_by_key(|member| (member.after_rope, member.carrier));
        true
    }

    fn is_member(&self, carrier: usize) -> bool {
        let membership = self.memberships.get(carrier).copied().flatten();
        membership.is_some_and(|(group, _)| group == self.current)
    }

    /// Makes a carrier a member, and with it the ropes that it can pass a pull on to.
    fn join(&mut self, carrier: usize, after_rope: usize, group: &mut Group, carriers: &Carriers) {
        self.memberships.resize(carriers.all.len(), None);
        let movable = carriers.all[carrier].mobility.is_some();
        match self.memberships[carrier] {
            Some((number, place)) if number == self.current => {
                let member = &mut group.members[place];
                member.after_rope = member.after_rope.max(after_rope);
            }
            // It has had its step.
            Some(_) if movable => {}
            _ => {
                self.memberships[carrier] = Some((self.current, group.members.len()));
                group.members.push(Member {
                    carrier,
                    after_rope,
                    start: carriers.all[carrier].pose(),
                });
                let first = self.meetings.partition_point(|&(met, _)| met < carrier);
                let meetings =
                    self.meetings[first..].iter().take_while(|&&(met, _)| met == carrier);
                for &(_, rope) in meetings.take_while(|_| movable) {
                    if !std::mem::replace(&mut self.ropes[rope].1, true) {
                        group.ropes.push(self.ropes[rope].0);
                    }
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
