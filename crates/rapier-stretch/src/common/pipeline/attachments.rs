//! Attachments: the ties that have a rope, a cloth or a soft body at an end. They are listed anew in each step.

use super::common::collision::ParticleRef;
use super::common::objects::rope::{Hold, Support};
use super::common::rapier::*;
use super::common::world::{
    Anchor, Emit, ObjectSites, Point, RapierSets, TELEPORT_DISTANCE, narrow, wide,
};
use super::islands::Island;
use super::object_store::ObjectStore;
use crate::base::{EventKind, LinkHandle, ObjectHandle, RopeHandle};

/// What a tie belongs to.
#[derive(Clone, Copy, Debug)]
pub enum Owner {
    Link(LinkHandle),
    /// The end or grip of a rope that has `nth` others before it.
    Hold {
        rope: RopeHandle,
        nth: usize,
    },
    Pin {
        object: ObjectHandle,
        index: usize,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum End {
    Anchor(Anchor),
    /// The node of an [`Owner::Hold`], which the rope may flow through.
    Hold {
        rope: RopeHandle,
        nth: usize,
    },
}

/// A tie that has a rope, a cloth or a soft body at an end.
#[derive(Clone, Copy, Debug)]
pub struct Attachment {
    pub owner: Owner,
    pub ends: [End; 2],
    /// Of a knot: from the second end to the first, and the mean force on the second over the step.
    pub gap: Point,
    pub pull: Point,
    /// An end is on a cloth that is not stepped, and so would not wake it.
    pub unwatched: bool,
    /// An end is on something that is gone.
    lost: bool,
}

impl Owner {
    pub fn object(self) -> ObjectHandle {
        match self {
            Self::Link(link) => link.into(),
            Self::Hold { rope, .. } => rope.into(),
            Self::Pin { object, .. } => object,
        }
    }
}

impl End {
    pub fn anchor(self) -> Option<Anchor> {
        if let Self::Anchor(anchor) = self { Some(anchor) } else { None }
    }

    pub fn particle(self, island: &Island) -> Option<ParticleRef> {
        let anchor = self.anchor()?;
        let index = anchor.particle()?;
        Some(ParticleRef {
            member: island.particle_bodies.binary_search(&anchor.object()?).ok()?,
            index,
        })
    }
}

impl Attachment {
    /// The bodies at its ends. Only a link has any.
    pub fn bodies(&self) -> impl Iterator<Item = RigidBodyHandle> + use<> {
        self.ends.into_iter().filter_map(|end| end.anchor()?.body())
    }

    /// A knot between `own`, which is `at` some point, and `anchor`.
    fn knot(
        owner: Owner,
        (own, at): (End, Point),
        anchor: Anchor,
        gap: Point,
        objects: &ObjectStore,
        world: &RapierSets<'_>,
    ) -> Self {
        let found = objects.sites(world).locate(anchor).map(|site| at - wide(site.position));
        let jump = TELEPORT_DISTANCE * f64::from(world.length_unit());
        Self {
            owner,
            ends: [own, end_on(anchor, objects)],
            gap: found.filter(|found| (found - gap).norm() > jump).unwrap_or(gap),
            pull: Point::zeros(),
            unwatched: is_left_out(anchor, objects),
            lost: found.is_none(),
        }
    }
}

fn is_left_out(anchor: Anchor, objects: &ObjectStore) -> bool {
    matches!(anchor, Anchor::Cloth { cloth, .. } if objects.cloths.get(cloth).is_ok_and(|it| !it.stepped))
}

/// A cloth that the budget leaves out stands still, and is as good as the world.
fn end_on(anchor: Anchor, objects: &ObjectStore) -> End {
    let site = is_left_out(anchor, objects).then(|| objects.site(anchor).ok()).flatten();
    End::Anchor(site.map_or(anchor, |site| site.position.into()))
}

#[derive(Debug, Default)]
pub struct Attachments {
    /// In the order of their owners' handles.
    pub all: Vec<Attachment>,
}

impl Attachments {
    /// Lists the ties, and undoes those to what is gone.
    pub fn gather(
        &mut self,
        objects: &mut ObjectStore,
        world: &RapierSets<'_>,
        emit: &mut impl Emit,
    ) {
        self.all.clear();
        if objects.has_attachments {
            objects.has_attachments = self.list(objects, world);
        }
        if self.all.iter().any(|attachment| attachment.lost) {
            self.undo_lost(objects, emit);
            self.gather(objects, world, emit);
        }
    }

    /// Returns whether there are any, counting those of cloths that are not stepped.
    fn list(&mut self, objects: &ObjectStore, world: &RapierSets<'_>) -> bool {
        for (handle, link) in objects.links.iter().filter(|(_, link)| link.is_on_object()) {
            self.all.push(Attachment {
                owner: Owner::Link(handle),
                ends: link.anchors().map(|anchor| end_on(anchor, objects)),
                gap: Point::zeros(),
                pull: Point::zeros(),
                unwatched: link.anchors().into_iter().any(|anchor| is_left_out(anchor, objects)),
                lost: link
                    .anchors()
                    .into_iter()
                    .any(|anchor| objects.sites(world).locate(anchor).is_none()),
            });
        }
        for (handle, rope) in objects.ropes.iter().filter(|(_, rope)| !rope.faulted) {
            for (nth, (node, hold)) in rope.chain.holds().enumerate() {
                if let Support::Object(anchor) = hold.support {
                    let own = (End::Hold { rope: handle, nth }, rope.chain.nodes[node].position);
                    let owner = Owner::Hold { rope: handle, nth };
                    self.all.push(Attachment::knot(owner, own, anchor, hold.gap, objects, world));
                }
            }
        }
        let mut any = !self.all.is_empty();
        for (object, body) in objects.all_particle_bodies().filter(|(_, body)| !body.faulted) {
            for (index, anchor, gap) in body.object_pins() {
                let Some(own) = Anchor::on_particle(object, index) else { continue };
                let attachment = Attachment::knot(
                    Owner::Pin { object, index },
                    (End::Anchor(own), wide(body.positions()[index])),
                    anchor,
                    wide(gap),
                    objects,
                    world,
                );
                self.all
                    .extend((!is_left_out(own, objects) || attachment.lost).then_some(attachment));
                any = true;
            }
        }
        any
    }

    /// It goes backwards, so that the holds still to come keep their numbers. Pins share one event.
    fn undo_lost(&self, objects: &mut ObjectStore, emit: &mut impl Emit) {
        let mut told = None;
        for attachment in self.all.iter().rev().filter(|attachment| attachment.lost) {
            let event = match attachment.owner {
                Owner::Link(handle) => {
                    let link = objects.links.remove(handle).ok();
                    link.map(|link| (handle.into(), link.event(EventKind::Detach)))
                }
                Owner::Hold { rope: handle, nth } => {
                    let rope = &mut objects.ropes[handle];
                    let node = rope.chain.holds().nth(nth).map(|(node, _)| node);
                    node.and_then(|node| rope.lose_hold(node, handle))
                }
                Owner::Pin { object, index } => {
                    let event = objects.deformable(object).map(|it| (object, it.lose_pin(index)));
                    objects.rouse(object);
                    event.filter(|_| told.replace(object) != Some(object))
                }
            };
            event.into_iter().for_each(|(object, event)| emit(object, event));
        }
    }

    /// The places in `all` of the attachments that belong to `object`.
    pub fn owned_by(&self, object: ObjectHandle) -> std::ops::Range<usize> {
        let first = self.all.partition_point(|attachment| attachment.owner.object() < object);
        first..self.all.partition_point(|attachment| attachment.owner.object() <= object)
    }

    /// Ends the step: gives the owner of each knot that was `stepped` its gap and its pull.
    pub fn report(&self, objects: &mut ObjectStore, stepped: impl Fn(ObjectHandle) -> bool) {
        let solved = self.all.iter().filter(|it| stepped(it.owner.object()));
        for &Attachment { owner, gap, pull, .. } in solved.filter(|it| narrow(it.pull).is_finite())
        {
            match owner {
                Owner::Link(_) => {}
                Owner::Hold { rope, nth } => {
                    let nodes = objects.ropes[rope].chain.nodes.iter_mut();
                    let hold = nodes.filter_map(|node| node.hold_mut()).nth(nth);
                    hold.into_iter()
                        .for_each(|hold: &mut Hold| (hold.gap, hold.pull) = (gap, pull));
                }
                Owner::Pin { object, index } => {
                    if let Some(object) = objects.deformable(object) {
                        object.body_mut().report_object_pin(index, narrow(gap), narrow(pull));
                    }
                }
            }
        }
    }
}
