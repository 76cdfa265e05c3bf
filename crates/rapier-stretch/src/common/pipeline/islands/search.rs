//! A breadth-first search through objects and bodies, which gives one island at a time.

use super::Island;
use super::batch::Batch;
use super::common::coupling::{IslandBody, SolverBodies};
use super::common::pipeline::attachments::Attachments;
use super::common::pipeline::prepare::Surroundings;
use super::common::pipeline::state::State;
use super::common::rapier::*;
use super::pairs::ObjectPairs;
use crate::base::{ObjectHandle, ObjectKind};

/// The most bodies that join an island only for their joints and contacts, for each of its objects. A ragdoll
/// fits. What lies beyond answers a step later, through Rapier.
const MOST_NEIGHBOURS: usize = 20;

/// What stays the same during a search.
pub(super) struct Scope<'a> {
    pub attachments: &'a Attachments,
    pub pairs: &'a ObjectPairs,
    pub around: Surroundings<'a>,
}

#[derive(Clone, Copy, Debug)]
struct Membership {
    /// The number of its latest island.
    island: usize,
    implicit: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct IslandSearch {
    /// The objects that can be stepped, in order, and whether each has its island.
    objects: Vec<(ObjectHandle, bool)>,
    /// The places among those of the ones that are awake, the last first.
    seeds: Vec<usize>,
    /// Each body, by its handle's numbers, with each object that holds it or may touch it.
    meetings: Vec<((u32, u32), ObjectHandle)>,
    /// By solver body.
    memberships: Vec<Option<Membership>>,
    /// The number of the current island.
    current: usize,
    /// Scratch space for the bodies of an object, or for a body's neighbours.
    bodies: Vec<RigidBodyHandle>,
    pub has_woken: bool,
}

impl IslandSearch {
    pub fn reset(&mut self, state: &mut State, attachments: &Attachments) {
        self.objects.clear();
        self.meetings.clear();
        self.memberships.clear();
        self.seeds.clear();
        self.has_woken = false;

        let all = &state.objects;
        let links = attachments
            .all
            .iter()
            .map(|it| it.owner.object())
            .filter(|it| it.kind() == ObjectKind::Link);
        let ropes = all.ropes.iter().filter(|(_, rope)| !rope.faulted).map(|(it, _)| it.into());
        self.objects.extend(
            links.chain(ropes).chain(all.particle_bodies().map(|(it, _)| it)).map(|it| (it, false)),
        );
        self.objects.sort_unstable();
        self.seeds.extend(
            (0..self.objects.len()).rev().filter(|&place| !all.is_asleep(self.objects[place].0)),
        );

        for place in (0..self.objects.len()).take_while(|_| !self.seeds.is_empty()) {
            let object = self.objects[place].0;
            state.bodies_of(object, attachments, &mut self.bodies);
            self.meetings.extend(self.bodies.drain(..).map(|body| (body.into_raw_parts(), object)));
        }
        self.meetings.sort_unstable();
        self.meetings.dedup();
    }

    /// Whether an object that is awake has no island yet.
    pub fn has_more(&mut self) -> bool {
        while self.seeds.pop_if(|&mut place| self.objects[place].1).is_some() {}
        !self.seeds.is_empty()
    }

    pub fn has_found(&self, object: ObjectHandle) -> bool {
        self.objects.binary_search(&(object, true)).is_ok()
    }

    /// Fills `island` with the next one.
    pub fn fill(&mut self, island: &mut Island, state: &mut State, scope: &Scope<'_>) {
        island.clear();
        self.current += 1;
        self.seeds.pop().into_iter().for_each(|seed| self.enlist(self.objects[seed].0, island));
        let (mut objects_done, mut members_done, mut neighbours) = (0, 0, 0);
        while objects_done < island.objects.len() || members_done < island.members.len() {
            if let Some(&member) = island.members.get(members_done) {
                members_done += 1;
                // A cloth may lie on many bodies, each of which stands on another.
                let widespread = if island.particle_bodies.is_empty() {
                    0
                } else {
                    island.members.len() - neighbours
                };
                let room = (MOST_NEIGHBOURS * island.objects.len() + widespread)
                    .saturating_sub(neighbours);
                neighbours +=
                    self.join_neighbours(member, room, island, &mut state.solver_bodies, scope);
            } else {
                objects_done += 1;
                self.visit(island.objects[objects_done - 1], island, state, scope);
            }
        }
        self.finish(island, state, scope);
    }

    /// Takes in the bodies and the objects that an object acts on.
    fn visit(
        &mut self,
        object: ObjectHandle,
        island: &mut Island,
        state: &mut State,
        scope: &Scope<'_>,
    ) {
        if state.objects.rouse(object) {
            state.prepare(object, scope.pairs, scope.around);
            self.has_woken = true;
        }
        let on_particles = object.has_particles();
        match object {
            ObjectHandle::Rope(rope) => island.ropes.push(rope),
            _ if on_particles => island.particle_bodies.push(object),
            _ => {}
        }
        island.attachments.extend(scope.attachments.owned_by(object));
        scope.pairs.neighbours(object).for_each(|neighbour| self.enlist(neighbour, island));

        let mut bodies = std::mem::take(&mut self.bodies);
        state.bodies_of(object, scope.attachments, &mut bodies);
        for body in bodies.drain(..) {
            let Some(solver_body) = scope.around.meet(body, &mut state.solver_bodies) else {
                continue;
            };
            self.join((solver_body, !on_particles), island, &state.solver_bodies);
            if on_particles {
                // XPBD corrects a track, and redoes no step.
                state.solver_bodies.all[solver_body].flight = None;
            }
        }
        self.bodies = bodies;
    }

    /// Takes in up to `room` of the dynamic bodies that a member has a joint or a contact with, the jointed ones
    /// first. Returns how many.
    fn join_neighbours(
        &mut self,
        member: IslandBody,
        room: usize,
        island: &mut Island,
        solver_bodies: &mut SolverBodies,
        scope: &Scope<'_>,
    ) -> usize {
        let (own, world, before) = (
            &solver_bodies.all[member.solver_body],
            &scope.around.step.world,
            island.members.len(),
        );
        if own.mobility.is_none() || own.flight.is_some() || room == 0 {
            return 0;
        }
        let touching = world.touching(own.body).filter_map(|it| world.colliders.get(it)?.parent());
        let dynamic = |&body: &_| world.bodies.get(body).is_some_and(RigidBody::is_dynamic);
        self.bodies.extend(touching.chain(world.jointed(own.body)).filter(dynamic));
        while let Some(body) = self.bodies.pop() {
            let known =
                solver_bodies.find(body).is_some_and(|known| self.membership(known).is_some());
            if !known
                && island.members.len() - before < room
                && let Some(neighbour) = scope.around.meet(body, solver_bodies)
            {
                self.join((neighbour, false), island, solver_bodies);
            }
        }
        island.members.len() - before
    }

    /// Makes a solver body a member, and with it the objects that it can pass a pull on to. It is `implicit` if a
    /// rope or a link acts on it.
    fn join(
        &mut self,
        (solver_body, implicit): (usize, bool),
        island: &mut Island,
        solver_bodies: &SolverBodies,
    ) {
        self.memberships.resize(solver_bodies.all.len(), None);
        let it = &solver_bodies.all[solver_body];
        match &mut self.memberships[solver_body] {
            Some(known) if known.island == self.current => known.implicit |= implicit,
            // It is solved in an earlier island.
            Some(_) if it.mobility.is_some() => {}
            membership => {
                *membership = Some(Membership { island: self.current, implicit });
                island.members.push(IslandBody { solver_body, implicit });
                let key = it.body.into_raw_parts();
                let first = self.meetings.partition_point(|&(met, _)| met < key);
                let last = self.meetings.partition_point(|&(met, _)| met <= key);
                for meeting in (first..last).take_while(|_| it.mobility.is_some()) {
                    self.enlist(self.meetings[meeting].1, island);
                }
            }
        }
    }

    /// Puts an object in the current island, unless it has one.
    fn enlist(&mut self, object: ObjectHandle, island: &mut Island) {
        if let Ok(place) = self.objects.binary_search(&(object, false)) {
            self.objects[place].1 = true;
            island.objects.push(object);
        }
    }

    fn membership(&self, solver_body: usize) -> Option<Membership> {
        self.memberships.get(solver_body).copied().flatten().filter(|it| it.island == self.current)
    }

    fn finish(&mut self, island: &mut Island, state: &State, scope: &Scope<'_>) {
        island.particle_bodies.sort_unstable();
        let alone = island.ropes.is_empty() && island.attachments.is_empty();
        let first = island.particle_bodies.first().filter(|_| alone);
        island.batch = first
            .and_then(|&it| Some(Batch::of(it, state.objects.particle_body(it)?)))
            .unwrap_or(Batch::Coupled);

        let is_member = |solver_body| self.membership(solver_body).is_some();
        island.rows.build(&island.members, is_member, &state.solver_bodies, scope.around.step);
        let everything = island.particle_bodies.is_empty();
        if !everything && !alone {
            self.spread_implicit(island);
        }
        island.sort(|solver_body| {
            everything || self.membership(solver_body).is_some_and(|it| it.implicit)
        });
    }

    /// Gives the implicit solver the neighbours of the bodies on ropes and links. The rest of what lies under a
    /// cloth would fill its matrix.
    fn spread_implicit(&mut self, island: &Island) {
        let mut room = MOST_NEIGHBOURS * (island.objects.len() - island.particle_bodies.len());
        let mut spreading = true;
        while std::mem::take(&mut spreading) {
            for pair in island.rows.pairs() {
                let [a, b] = pair.map(|body| self.membership(body).is_some_and(|it| it.implicit));
                if let (true, Some(other)) =
                    (a != b && room > 0, &mut self.memberships[pair[usize::from(a)]])
                {
                    (other.implicit, spreading, room) = (true, true, room - 1);
                }
            }
        }
    }
}
