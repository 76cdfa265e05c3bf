//! Islands of ropes, of the objects that are tied or that they may touch, and of the bodies on those.

use super::common::coupling::{ConstraintRows, IslandBody, Path, SolverBodies};
use super::common::objects::cloth::Cloth;
use super::common::objects::soft_body::SoftShell;
use super::common::pipeline::attachments::Attachments;
use super::common::pipeline::object_store::{ObjectStore, Ropes, deformables};
use super::common::rapier::*;
use super::common::solver::xpbd::Deformable;
use super::common::world::RapierSets;
use super::pairs::ObjectPairs;
use crate::base::{ClothHandle, ObjectHandle, RopeHandle, Set, SoftShellHandle};

/// The most bodies that join an island only for their joints and contacts, for each of its objects. A ragdoll
/// fits. What lies beyond answers a step later, through Rapier.
const MOST_NEIGHBOURS: usize = 20;

/// What the coupled solver solves in one system.
#[derive(Debug, Default)]
pub struct Island {
    /// Every object, in the order in which they were found.
    pub objects: Vec<ObjectHandle>,
    /// In the order of a breadth-first search, which keeps the system's profile low.
    pub ropes: Vec<RopeHandle>,
    /// The cloths and soft bodies, in order.
    pub particle_bodies: Vec<ObjectHandle>,
    /// Places among all the attachments.
    pub attachments: Vec<usize>,
    /// In the order of `ropes_before`.
    pub members: Vec<IslandBody>,
    pub rows: ConstraintRows,
}

impl Island {
    /// Its cloths and soft bodies, in order.
    pub fn deformables<'a>(
        &self,
        cloths: &'a mut Set<ClothHandle, Cloth>,
        soft_bodies: &'a mut Set<SoftShellHandle, SoftShell>,
    ) -> impl Iterator<Item = &'a mut dyn Deformable> {
        let all = deformables(cloths, soft_bodies).take_while(|_| !self.particle_bodies.is_empty());
        all.filter(|(handle, _)| self.particle_bodies.binary_search(handle).is_ok())
            .map(|(_, it)| it)
    }
}

/// A breadth-first search through objects and bodies, which gives one island at a time.
#[derive(Clone, Debug, Default)]
pub struct CoupledSearch {
    /// The objects that are stepped, in order, and whether each has its island.
    objects: Vec<(ObjectHandle, bool)>,
    /// Those of the current island, in the order in which they were found.
    found: Vec<ObjectHandle>,
    /// Each solver body with each rope or link that meets it.
    meetings: Vec<(usize, ObjectHandle)>,
    /// For each solver body, its latest island and its place among the members.
    memberships: Vec<Option<(usize, usize)>>,
    /// The number of the current island, which is the place of its first object.
    current: usize,
    neighbours: Vec<RigidBodyHandle>,
}

impl CoupledSearch {
    pub fn reset(
        &mut self,
        all: &ObjectStore,
        (attachments, pairs): (&Attachments, &ObjectPairs),
        solver_bodies: &SolverBodies,
    ) {
        self.objects.clear();
        self.meetings.clear();
        self.memberships.clear();
        self.current = 0;
        let ropes_stepped =
            all.ropes.iter().filter(|(_, rope)| rope.is_stepped()).map(|(it, _)| it.into());
        let objects = ropes_stepped.chain(pairs.objects().filter(|&it| !all.is_asleep(it)));
        self.objects.extend(objects.map(|object| (object, false)));
        self.objects.sort_unstable();
        self.objects.dedup();
        for &(object, _) in &self.objects {
            let met = solver_bodies_of(object, &all.ropes, attachments, solver_bodies);
            self.meetings.extend(met.map(|(solver_body, _)| (solver_body, object)));
        }
        self.meetings.sort_unstable();
        self.meetings.dedup();
    }

    /// Fills `island` with the next one. Returns false if there are no more.
    pub fn next(
        &mut self,
        island: &mut Island,
        (ropes, attachments, pairs): (&Ropes, &Attachments, &ObjectPairs),
        solver_bodies: &mut SolverBodies,
        world: &RapierSets<'_>,
    ) -> bool {
        let Some(first) = (self.current..self.objects.len()).find(|&i| !self.objects[i].1) else {
            return false;
        };
        self.current = first;
        self.found.clear();
        self.enlist(self.objects[first].0);
        island.ropes.clear();
        island.particle_bodies.clear();
        island.attachments.clear();
        island.members.clear();

        let (mut objects_done, mut members_done, mut neighbours) = (0, 0, 0);
        while objects_done < self.found.len() || members_done < island.members.len() {
            if let Some(&IslandBody { solver_body, ropes_before, .. }) =
                island.members.get(members_done)
            {
                members_done += 1;
                self.find_neighbours(solver_body, solver_bodies, world);
                while let Some(body) = self.neighbours.pop() {
                    let known = solver_bodies.find(body).is_some_and(|known| self.is_member(known));
                    if !known
                        && neighbours < MOST_NEIGHBOURS * self.found.len()
                        && let Some(neighbour) = solver_bodies.meet(body, world)
                    {
                        neighbours += 1;
                        self.join(neighbour, ropes_before, island, solver_bodies);
                    }
                }
            } else {
                let object = self.found[objects_done];
                objects_done += 1;
                match object {
                    ObjectHandle::Rope(rope) => island.ropes.push(rope),
                    ObjectHandle::Cloth(_) | ObjectHandle::SoftShell(_) => {
                        island.particle_bodies.push(object)
                    }
                    _ => {}
                }
                island.attachments.extend(attachments.owned_by(object));
                pairs.neighbours(object).for_each(|neighbour| self.enlist(neighbour));
                for (solver_body, at_start) in
                    solver_bodies_of(object, ropes, attachments, solver_bodies)
                {
                    self.join(
                        solver_body,
                        island.ropes.len() - usize::from(at_start),
                        island,
                        solver_bodies,
                    );
                }
            }
        }
        island.objects.clone_from(&self.found);
        island.particle_bodies.sort_unstable();
        island.rows.build(
            &island.members,
            |solver_body| self.is_member(solver_body),
            solver_bodies,
            world,
        );
        island.members.sort_unstable_by_key(|member| (member.ropes_before, member.solver_body));
        true
    }

    pub fn has_stepped(&self, object: ObjectHandle) -> bool {
        self.objects.binary_search(&(object, true)).is_ok()
    }

    /// Puts an object in the current island, unless it has one.
    fn enlist(&mut self, object: ObjectHandle) {
        if let Ok(place) = self.objects.binary_search(&(object, false)) {
            self.objects[place].1 = true;
            self.found.push(object);
        }
    }

    fn is_member(&self, solver_body: usize) -> bool {
        let membership = self.memberships.get(solver_body).copied().flatten();
        membership.is_some_and(|(island, _)| island == self.current)
    }

    /// Makes a solver body a member, and with it the objects that it can pass a pull on to.
    fn join(
        &mut self,
        solver_body: usize,
        ropes_before: usize,
        island: &mut Island,
        solver_bodies: &SolverBodies,
    ) {
        self.memberships.resize(solver_bodies.all.len(), None);
        let movable = solver_bodies.all[solver_body].mobility.is_some();
        match self.memberships[solver_body] {
            Some((number, place)) if number == self.current => {
                let member = &mut island.members[place];
                member.ropes_before = member.ropes_before.max(ropes_before);
            }
            // It has had its step.
            Some(_) if movable => {}
            _ => {
                self.memberships[solver_body] = Some((self.current, island.members.len()));
                island.members.push(IslandBody {
                    solver_body,
                    ropes_before,
                    start: solver_bodies.all[solver_body].pose(),
                });
                let first = self.meetings.partition_point(|&(met, _)| met < solver_body);
                let last = self.meetings.partition_point(|&(met, _)| met <= solver_body);
                for meeting in (first..last).take_while(|_| movable) {
                    self.enlist(self.meetings[meeting].1);
                }
            }
        }
    }

    /// Lists the dynamic bodies that a solver body has a joint or a contact with, the jointed ones last.
    fn find_neighbours(
        &mut self,
        solver_body: usize,
        solver_bodies: &SolverBodies,
        world: &RapierSets<'_>,
    ) {
        let solver_body = &solver_bodies.all[solver_body];
        if solver_body.mobility.is_some() && matches!(solver_body.path, Path::Track(_)) {
            let touching =
                world.touching(solver_body.body).filter_map(|c| world.colliders.get(c)?.parent());
            let dynamic = |&body: &_| world.bodies.get(body).is_some_and(|b| b.is_dynamic());
            self.neighbours.extend(touching.chain(world.jointed(solver_body.body)).filter(dynamic));
        }
    }
}

/// The solver bodies that a rope is held by or may touch, or that a link is tied to. Each comes with
/// whether that is at the first node of the rope.
fn solver_bodies_of<'a>(
    object: ObjectHandle,
    ropes: &'a Ropes,
    attachments: &'a Attachments,
    solver_bodies: &'a SolverBodies,
) -> impl Iterator<Item = (usize, bool)> + 'a {
    let rope = if let ObjectHandle::Rope(rope) = object { Some(&ropes[rope]) } else { None };
    let linked = attachments.all[attachments.owned_by(object)]
        .iter()
        .flat_map(|attachment| attachment.bodies());
    rope.into_iter()
        .flat_map(|rope| rope.solver_bodies())
        .chain(linked.filter_map(|it| Some((solver_bodies.find(it)?, false))))
}
