//! Building islands: the sets of objects and bodies that act on each other, and so are solved together.
//!
//! Two objects are in one island if they are a [pair](pairs), or if a body that can move passes a force from one to
//! the other. XPBD solves an island of cloths and soft bodies alone. One with a rope or a tie is *coupled*.

mod batch;
mod pairs;
mod search;

pub(crate) use batch::Batch;
pub(crate) use pairs::ObjectPairs;

use super::attachments::Attachments;
use super::common;
use super::prepare::Surroundings;
use super::state::State;
use crate::base::{ObjectHandle, Ration, RopeHandle};
use common::coupling::{ConstraintRow, ConstraintRows, IslandBody};
use search::{IslandSearch, Scope};

#[derive(Debug, Default)]
pub struct Island {
    /// Every object, in the order in which they were found.
    pub objects: Vec<ObjectHandle>,
    pub ropes: Vec<RopeHandle>,
    /// The cloths and soft bodies, in order.
    pub particle_bodies: Vec<ObjectHandle>,
    /// Places among all the attachments.
    pub attachments: Vec<usize>,
    /// Those that the implicit solver moves come first.
    pub members: Vec<IslandBody>,
    /// Those that it solves come first here too.
    pub rows: ConstraintRows,
    /// How many of the members and of the rows are the implicit solver's.
    implicit: [usize; 2],
    pub batch: Batch,
    pub ration: Ration,
    pub outcome: Outcome,
}

/// How the step of an island has ended.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    /// None of its objects has faulted.
    pub sound: bool,
    /// One of its ropes is still creeping or running.
    pub restless: bool,
}

impl Island {
    pub fn implicit_members(&self) -> &[IslandBody] {
        &self.members[..self.implicit[0]]
    }

    pub fn implicit_rows(&self) -> &[ConstraintRow] {
        &self.rows.rows[..self.implicit[1]]
    }

    /// Its members, with the rows that XPBD solves.
    pub fn for_xpbd(&self) -> (&[IslandBody], &[ConstraintRow]) {
        (&self.members, &self.rows.rows[self.implicit[1]..])
    }

    fn clear(&mut self) {
        self.objects.clear();
        self.ropes.clear();
        self.particle_bodies.clear();
        self.attachments.clear();
        self.members.clear();
    }

    /// Puts the implicit solver's members and rows first. `is_implicit` tells its solver bodies.
    fn sort(&mut self, is_implicit: impl Fn(usize) -> bool) {
        self.members
            .iter_mut()
            .for_each(|member| member.implicit = is_implicit(member.solver_body));
        self.members.sort_unstable_by_key(|it| (!it.implicit, it.solver_body));
        let own =
            self.rows.partition(|row| row.sides.iter().flatten().all(|side| is_implicit(side.0)));
        self.implicit = [self.members.partition_point(|member| member.implicit), own];
    }
}

/// The islands of one step. It is scratch space.
#[derive(Debug, Default)]
pub(crate) struct Islands {
    pub pairs: ObjectPairs,
    /// There are some to spare after the first `count`.
    pool: Vec<Island>,
    count: usize,
    search: IslandSearch,
}

impl Islands {
    /// Builds an island around each object that is awake and has been prepared. A sleeping object that it
    /// reaches is woken and prepared too.
    pub fn build(
        &mut self,
        state: &mut State,
        attachments: &Attachments,
        around: Surroundings<'_>,
    ) {
        let scope = Scope { attachments, pairs: &self.pairs, around };
        // What is woken late may reach into an island that is finished.
        loop {
            self.search.reset(state, attachments);
            self.count = 0;
            while self.search.has_more() {
                self.pool.resize_with(self.pool.len().max(self.count + 1), Island::default);
                self.search.fill(&mut self.pool[self.count], state, &scope);
                self.count += 1;
            }
            if !self.search.has_woken {
                break;
            }
        }
    }

    pub fn all(&self) -> &[Island] {
        &self.pool[..self.count]
    }

    pub fn all_mut(&mut self) -> &mut [Island] {
        &mut self.pool[..self.count]
    }

    pub fn of(&mut self, batch: Batch) -> impl Iterator<Item = &mut Island> {
        self.pool[..self.count].iter_mut().filter(move |island| island.batch == batch)
    }

    /// Whether an object is in an island.
    pub fn has(&self, object: ObjectHandle) -> bool {
        self.search.has_found(object)
    }
}
