//! The ties of a step, and the pairs of objects that must be solved together.

use super::super::super::host::RapierSets;
use super::super::super::rapier::*;
use super::super::super::sites::Sites;
use super::super::super::space::rapier::parry::bounding_volume::BoundingVolume;
use super::super::super::swarm::Swarm;
use super::super::super::{Anchor, Link};
use super::super::hold::{Hold, Support};
use super::super::math::{Point, narrow, wide};
use super::super::rigging::{Emit, Group, Objects};
use super::bead::Particle;
use crate::handle::Set;
use crate::{ClothHandle, EventKind, LinkHandle, ObjectHandle, RopeHandle};

/// Knotted points that are found this much further apart than they were left, in m, have been teleported.
/// They are drawn together smoothly.
const JUMP: f64 = 0.05;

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
        cloth: ClothHandle,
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
pub struct Bond {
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
            Self::Pin { cloth, .. } => cloth.into(),
        }
    }
}

impl End {
    fn anchor(self) -> Option<Anchor> {
        if let Self::Anchor(anchor) = self { Some(anchor) } else { None }
    }

    pub fn particle(self, group: &Group) -> Option<Particle> {
        let anchor = self.anchor()?;
        let (Anchor::Cloth { index, .. } | Anchor::SoftShell { index, .. }) = anchor else {
            return None;
        };
        Some(Particle { member: group.swarms.binary_search(&anchor.object()?).ok()?, index })
    }
}

impl Bond {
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
        sites: Sites<'_>,
    ) -> Self {
        let found = sites.locate(anchor).map(|site| at - wide(site.position));
        let jump = JUMP * f64::from(sites.world.length_unit());
        Self {
            owner,
            ends: [own, end_on(anchor, sites)],
            gap: found.filter(|found| (found - gap).norm() > jump).unwrap_or(gap),
            pull: Point::zeros(),
            unwatched: is_left_out(anchor, sites),
            lost: found.is_none(),
        }
    }
}

fn is_left_out(anchor: Anchor, sites: Sites<'_>) -> bool {
    matches!(anchor, Anchor::Cloth { cloth, .. } if sites.cloths.get(cloth).is_ok_and(|it| !it.stepped))
}

/// A cloth that the budget leaves out stands still, and is as good as the world.
fn end_on(anchor: Anchor, sites: Sites<'_>) -> End {
    let site = is_left_out(anchor, sites).then(|| sites.locate(anchor)).flatten();
    End::Anchor(site.map_or(anchor, |site| site.position.into()))
}

#[derive(Clone, Debug, Default)]
pub struct Bonds {
    /// In the order of their owners' handles.
    pub all: Vec<Bond>,
    /// Objects that act on each other, both ways round, in order.
    pub pairs: Vec<[ObjectHandle; 2]>,
    /// Whether anything may be tied to an object. Most scenes need not be searched.
    pub expected: bool,
    /// The objects that collide with ropes, where they may get to in the step, and their groups.
    rovers: Vec<(ObjectHandle, Aabb, InteractionGroups)>,
}

impl Bonds {
    /// Lists the ties, and undoes those to what is gone.
    pub fn gather(
        &mut self,
        objects: &mut Objects<'_>,
        world: &RapierSets<'_>,
        emit: &mut impl Emit,
    ) {
        self.all.clear();
        if self.expected {
            self.list(objects.links, objects.sites(world));
        }
        if self.all.iter().any(|bond| bond.lost) {
            self.undo_lost(objects, emit);
            self.gather(objects, world, emit);
        }
    }

    fn list(&mut self, links: &Set<LinkHandle, Link>, sites: Sites<'_>) {
        for (handle, link) in links.iter().filter(|(_, link)| link.is_bonded()) {
            self.all.push(Bond {
                owner: Owner::Link(handle),
                ends: link.anchors().map(|anchor| end_on(anchor, sites)),
                gap: Point::zeros(),
                pull: Point::zeros(),
                unwatched: link.anchors().into_iter().any(|anchor| is_left_out(anchor, sites)),
                lost: link.anchors().into_iter().any(|anchor| sites.locate(anchor).is_none()),
            });
        }
        for (handle, rope) in sites.ropes.iter().filter(|(_, rope)| !rope.faulted) {
            for (nth, (node, hold)) in rope.chain.holds().enumerate() {
                if let Support::Object(anchor) = hold.support {
                    let own = (End::Hold { rope: handle, nth }, rope.chain.nodes[node].position);
                    let owner = Owner::Hold { rope: handle, nth };
                    self.all.push(Bond::knot(owner, own, anchor, hold.gap, sites));
                }
            }
        }
        self.expected = !self.all.is_empty();
        for (handle, cloth) in sites.cloths.iter().filter(|(_, cloth)| !cloth.is_faulted()) {
            for (index, anchor, gap) in cloth.bonded_pins() {
                let own =
                    (End::Anchor(Anchor::on_cloth(handle, index)), wide(cloth.positions()[index]));
                let bond =
                    Bond::knot(Owner::Pin { cloth: handle, index }, own, anchor, wide(gap), sites);
                self.all.extend((cloth.stepped || bond.lost).then_some(bond));
                self.expected = true;
            }
        }
    }

    /// It goes backwards, so that the holds still to come keep their numbers. A cloth has one event.
    fn undo_lost(&self, objects: &mut Objects<'_>, emit: &mut impl Emit) {
        let mut told = None;
        for bond in self.all.iter().rev().filter(|bond| bond.lost) {
            let event = match bond.owner {
                Owner::Link(handle) => {
                    let link = objects.links.remove(handle).ok();
                    link.map(|link| (handle.into(), link.event(EventKind::Detach)))
                }
                Owner::Hold { rope: handle, nth } => {
                    let rope = &mut objects.ropes[handle];
                    let node = rope.chain.holds().nth(nth).map(|(node, _)| node);
                    node.and_then(|node| rope.lose_hold(node, handle))
                }
                Owner::Pin { cloth, index } => {
                    let event = objects.cloths[cloth].lose_pin(index);
                    objects.rouse(cloth.into());
                    (told.replace(cloth) != Some(cloth)).then_some((cloth.into(), event))
                }
            };
            event.into_iter().for_each(|(object, event)| emit(object, event));
        }
    }

    /// Pairs up the objects that are tied, and those that a rope may collide with in a step of `dt`.
    pub fn pair_up(&mut self, objects: &Objects<'_>, dt: f32) {
        self.pairs.clear();
        for bond in &self.all {
            let others = bond.ends.into_iter().filter_map(|end| end.anchor()?.object());
            let own = bond.owner.object();
            self.pairs.extend(others.chain([own]).flat_map(|other| [[own, other], [other, own]]));
        }

        self.rovers.clear();
        let ropes = objects.ropes.iter().filter(|(_, it)| it.sheath.collide_objects && !it.faulted);
        self.rovers.extend(ropes.map(|(handle, rope)| {
            (handle.into(), rope.bounds().loosened(rope.leeway(dt)), rope.sheath.surface.groups)
        }));
        let ropes = self.rovers.len();
        let swarms = objects.swarms().take_while(|_| ropes > 0);
        self.rovers.extend(swarms.filter(|(_, swarm)| swarm.collide_objects).map(
            |(handle, swarm): (_, &Swarm)| {
                (handle, swarm.bounds().loosened(swarm.leeway(dt)), swarm.surface.groups)
            },
        ));
        for (first, &(rope, bounds, groups)) in self.rovers[..ropes].iter().enumerate() {
            let others = self.rovers[first + 1..].iter();
            let near = others.filter(|other| bounds.intersects(&other.1) && groups.test(other.2));
            self.pairs.extend(near.flat_map(|&(other, ..)| [[rope, other], [other, rope]]));
        }
        self.sort_pairs();
    }

    pub fn sort_pairs(&mut self) {
        self.pairs.sort_unstable();
        self.pairs.dedup();
    }

    /// The objects that `object` is paired with.
    pub fn partners(&self, object: ObjectHandle) -> impl Iterator<Item = ObjectHandle> {
        let first = self.pairs.partition_point(|pair| pair[0] < object);
        self.pairs[first..].iter().take_while(move |pair| pair[0] == object).map(|pair| pair[1])
    }

    /// The places in `all` of the bonds that belong to `object`.
    pub fn owned_by(&self, object: ObjectHandle) -> std::ops::Range<usize> {
        let first = self.all.partition_point(|bond| bond.owner.object() < object);
        first..self.all.partition_point(|bond| bond.owner.object() <= object)
    }

    /// Ends the step: gives the owner of each knot that was `stepped` its gap and its pull.
    pub fn report(&self, objects: &mut Objects<'_>, stepped: impl Fn(ObjectHandle) -> bool) {
        let solved = self.all.iter().filter(|it| stepped(it.owner.object()));
        for &Bond { owner, gap, pull, .. } in solved.filter(|it| narrow(it.pull).is_finite()) {
            match owner {
                Owner::Link(_) => {}
                Owner::Hold { rope, nth } => {
                    let nodes = objects.ropes[rope].chain.nodes.iter_mut();
                    let hold = nodes.filter_map(|node| node.hold_mut()).nth(nth);
                    hold.into_iter()
                        .for_each(|hold: &mut Hold| (hold.gap, hold.pull) = (gap, pull));
                }
                Owner::Pin { cloth, index } => {
                    objects.cloths[cloth].report_bond(index, narrow(gap), narrow(pull));
                }
            }
        }
    }
}
