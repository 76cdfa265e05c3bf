//! What a job has taken from the state to solve its coupled islands on any thread.

use super::common::coupling::{IslandBody, SolverBody};
use super::common::objects::link::Link;
use super::common::pipeline::attachments::{Attachment, Attachments};
use super::common::pipeline::islands::Island;
use super::common::pipeline::object_store::{ObjectStore, Ropes};
use crate::base::{LinkHandle, ObjectHandle, Set};

/// Everything keeps the handle or the place that it has in the state. The other places hold nothing of use.
#[derive(Debug, Default)]
pub(crate) struct Loan {
    pub ropes: Ropes,
    pub links: Set<LinkHandle, Link>,
    pub solver_bodies: Vec<SolverBody>,
    pub attachments: Vec<Attachment>,
}

impl Loan {
    /// Takes an island's ropes and links out of the `objects`, or puts them back.
    pub fn exchange(&mut self, island: &Island, objects: &mut ObjectStore) {
        for &object in &island.objects {
            match object {
                ObjectHandle::Rope(rope) => self.ropes.exchange(&mut objects.ropes, rope),
                ObjectHandle::Link(link) => self.links.exchange(&mut objects.links, link),
                _ => {}
            }
        }
    }

    /// Just before an island is solved. A body that cannot be moved may be in the next island too.
    pub fn copy(
        &mut self,
        island: &Island,
        solver_bodies: &[SolverBody],
        attachments: &Attachments,
    ) {
        copy_places(
            island.members.iter().map(|it| it.solver_body),
            solver_bodies,
            &mut self.solver_bodies,
        );
        copy_places(island.attachments.iter().copied(), &attachments.all, &mut self.attachments);
    }

    /// Hands on what has become of the copies.
    pub fn copy_back(
        &self,
        island: &Island,
        solver_bodies: &mut [SolverBody],
        attachments: &mut Attachments,
    ) {
        for &IslandBody { solver_body: place, .. } in &island.members {
            if solver_bodies[place].mobility.is_some() {
                solver_bodies[place].clone_from(&self.solver_bodies[place]);
            }
        }
        island
            .attachments
            .iter()
            .for_each(|&place| attachments.all[place] = self.attachments[place]);
    }
}

fn copy_places<T: Clone>(places: impl Iterator<Item = usize>, from: &[T], to: &mut Vec<T>) {
    to.extend_from_slice(from.get(to.len()..).unwrap_or_default());
    places.for_each(|place| to[place].clone_from(&from[place]));
}
