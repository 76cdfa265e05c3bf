//! Every object of the capability, by handle and by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::characters::Characters;
use super::common::objects::cloth::Cloth;
use super::common::objects::link::{Link, Spring};
use super::common::objects::rope::Rope;
use super::common::objects::soft_body::SoftShell;
use super::common::objects::solid::SoftSolid;
use super::common::rapier::*;
use super::common::solver::xpbd::{Deformable, ParticleBody};
use super::common::world::{
    Anchor, ObjectSites, RapierSets, Site, Sites, SleepState, StretchEvent,
};
use crate::base::{
    Account, ClothHandle, Cost, EventKind, Events, GripHandle, LinkHandle, ObjectHandle,
    ObjectKind, Result, RopeHandle, Set, SoftShellHandle, SoftSolidHandle, StretchError,
};

pub(crate) type Ropes = Set<RopeHandle, Rope>;

#[derive(Clone, Debug, Default)]
pub(crate) struct ObjectStore {
    pub links: Set<LinkHandle, Link>,
    pub ropes: Ropes,
    /// The rope that each grip is on.
    pub grips: Set<GripHandle, RopeHandle>,
    pub cloths: Set<ClothHandle, Cloth>,
    pub soft_bodies: Set<SoftShellHandle, SoftShell>,
    pub solids: Set<SoftSolidHandle, SoftSolid>,
    pub characters: Characters,
    pub names: BTreeMap<Arc<str>, ObjectHandle>,
    /// Whether anything may be tied to an object. Most scenes need not be searched for that.
    pub has_attachments: bool,
    /// Whether the user has borrowed a rope since the ties last followed the ropes' lengths.
    pub has_lent_rope: bool,
}

/// By kind.
impl ObjectStore {
    /// Whether there are any particles that meet bodies.
    pub fn has_particles(&self) -> bool {
        self.ropes.iter().len() > 0
            || self.all_particle_bodies().next().is_some()
            || self.characters.minds_bodies()
    }

    /// The springs that Rapier solves: those of the links with no end on an object.
    pub fn springs(&mut self) -> impl Iterator<Item = &mut Spring> {
        self.links.iter_mut().filter(|(_, it)| !it.is_on_object()).map(|(_, link)| &mut link.spring)
    }

    /// The cloths, soft bodies and solids, in the order of their handles.
    pub fn all_particle_bodies(&self) -> impl Iterator<Item = (ObjectHandle, &ParticleBody)> {
        let cloths = self.cloths.iter().map(|(handle, cloth)| (handle.into(), &cloth.body));
        cloths.chain(self.volumes())
    }

    /// The soft bodies and solids.
    fn volumes(&self) -> impl Iterator<Item = (ObjectHandle, &ParticleBody)> {
        let soft_bodies = self.soft_bodies.iter().map(|(handle, it)| (handle.into(), &it.body));
        soft_bodies.chain(self.solids.iter().map(|(handle, it)| (handle.into(), &it.body)))
    }

    /// All of those, to change.
    pub fn particle_bodies_mut(&mut self) -> impl Iterator<Item = &mut ParticleBody> {
        particle_bodies_mut(&mut self.cloths, &mut self.soft_bodies, &mut self.solids)
    }

    /// One of them, by a handle that the game has given as `object`.
    pub fn checked_particle_body(&self, object: ObjectHandle) -> Result<&ParticleBody> {
        match object {
            ObjectHandle::Cloth(it) => Ok(&self.cloths.get(it)?.body),
            ObjectHandle::SoftShell(it) => Ok(&self.soft_bodies.get(it)?.body),
            ObjectHandle::SoftSolid(it) => Ok(&self.solids.get(it)?.body),
            _ => Err(StretchError::invalid(
                "object",
                object.kind(),
                "a cloth or a soft body, or a solid",
            )),
        }
    }

    /// The same to change. This wakes it.
    pub fn wake_particle_body(&mut self, object: ObjectHandle) -> Result<&mut ParticleBody> {
        self.checked_particle_body(object)?;
        let body = self.deformable(object).expect("it has particles").body_mut();
        body.sleep.wake();
        Ok(body)
    }

    /// Those that are stepped.
    pub fn particle_bodies(&self) -> impl Iterator<Item = (ObjectHandle, &ParticleBody)> {
        let cloths = self.cloths.iter().filter(|(_, cloth)| cloth.stepped);
        let cloths = cloths.map(|(handle, cloth)| (handle.into(), &cloth.body));
        cloths.chain(self.volumes()).filter(|(_, body)| !body.faulted)
    }

    pub fn particle_body(&self, object: ObjectHandle) -> Option<&ParticleBody> {
        match object {
            ObjectHandle::Cloth(it) => Some(&self.cloths[it].body),
            ObjectHandle::SoftShell(it) => Some(&self.soft_bodies[it].body),
            ObjectHandle::SoftSolid(it) => Some(&self.solids[it].body),
            _ => None,
        }
    }

    pub fn deformable(&mut self, object: ObjectHandle) -> Option<&mut (dyn Deformable + 'static)> {
        match object {
            ObjectHandle::Cloth(it) => Some(&mut self.cloths[it]),
            ObjectHandle::SoftShell(it) => Some(&mut self.soft_bodies[it]),
            ObjectHandle::SoftSolid(it) => Some(&mut self.solids[it]),
            _ => None,
        }
    }

    /// Those that are stepped, to step them.
    pub fn deformables(&mut self) -> impl Iterator<Item = (ObjectHandle, &mut dyn Deformable)> {
        deformables(&mut self.cloths, &mut self.soft_bodies, &mut self.solids)
    }

    /// Every anchor that may be on an object.
    pub fn anchors_mut(&mut self) -> impl Iterator<Item = &mut Anchor> {
        let links = self.links.iter_mut().flat_map(|(_, link)| &mut link.spring.anchors);
        let ropes = self.ropes.iter_mut().flat_map(|(_, rope)| rope.anchors_mut());
        let pinned = particle_bodies_mut(&mut self.cloths, &mut self.soft_bodies, &mut self.solids);
        links.chain(ropes).chain(pinned.flat_map(ParticleBody::anchors_mut))
    }

    /// Whether a cloth is tied to an object, or has a pin that a body or an object can pull.
    pub fn is_tied(&self, cloth: ClothHandle) -> bool {
        let links = self.links.iter().flat_map(|(_, link)| link.anchors());
        let ropes = self
            .ropes
            .iter()
            .flat_map(|(_, rope)| rope.chain.holds().filter_map(|(_, hold)| hold.anchor()));
        let pins = self
            .all_particle_bodies()
            .flat_map(|(_, body)| body.object_pins().map(|(_, anchor, _)| anchor));
        self.cloths.get(cloth).is_ok_and(Cloth::has_free_pins)
            || self.has_attachments
                && links
                    .chain(ropes)
                    .chain(pins)
                    .any(|anchor| anchor.object() == Some(cloth.into()))
    }

    /// Of each rope, cloth, soft body and solid.
    pub fn accounts_mut(&mut self) -> impl Iterator<Item = &mut Account> {
        let ropes = self.ropes.iter_mut().map(|(_, rope)| &mut rope.account);
        let others = particle_bodies_mut(&mut self.cloths, &mut self.soft_bodies, &mut self.solids);
        ropes.chain(others.map(|body| &mut body.account))
    }

    /// What each object but the links cost in the latest step.
    pub fn costs(&self) -> impl Iterator<Item = (ObjectHandle, Cost)> {
        let ropes = self.ropes.iter().map(|(handle, rope)| (handle.into(), rope.account.cost));
        let others = self.all_particle_bodies().map(|(handle, body)| (handle, body.account.cost));
        ropes.chain(others).chain(self.characters.costs())
    }

    pub fn sites<'a>(&'a self, world: &'a RapierSets<'_>) -> Sites<'a> {
        Sites { world, objects: self }
    }
}

/// Sleep.
impl ObjectStore {
    /// The sleep state of every rope, of every cloth and soft body that is stepped, and of each link that has slept.
    pub fn sleep_states_mut(&mut self) -> impl Iterator<Item = (ObjectHandle, &mut SleepState)> {
        let with_links = self.has_attachments;
        let links = self.links.iter_mut().take_while(move |_| with_links);
        let links =
            links.filter_map(|(handle, link)| Some((handle.into(), link.sleep.as_deref_mut()?)));
        let ropes = self.ropes.iter_mut().map(|(handle, rope)| (handle.into(), &mut rope.sleep));
        let others = deformables(&mut self.cloths, &mut self.soft_bodies, &mut self.solids);
        links.chain(ropes).chain(others.map(|(handle, it)| (handle, &mut it.body_mut().sleep)))
    }

    pub fn sleep_mut(&mut self, object: ObjectHandle) -> Option<&mut SleepState> {
        match object {
            ObjectHandle::Link(it) => self.links[it].sleep.as_deref_mut(),
            ObjectHandle::Rope(it) => Some(&mut self.ropes[it].sleep),
            _ => self.deformable(object).map(|it| &mut it.body_mut().sleep),
        }
    }

    pub fn sleep(&self, object: ObjectHandle) -> Option<&SleepState> {
        match object {
            ObjectHandle::Link(it) => self.links[it].sleep.as_deref(),
            ObjectHandle::Rope(it) => Some(&self.ropes[it].sleep),
            _ => self.particle_body(object).map(|body| &body.sleep),
        }
    }

    pub fn is_asleep(&self, object: ObjectHandle) -> bool {
        self.sleep(object).is_some_and(SleepState::is_asleep)
    }

    /// Wakes an object, and returns whether it slept.
    pub fn rouse(&mut self, object: ObjectHandle) -> bool {
        let slept = self.is_asleep(object);
        self.sleep_mut(object).into_iter().for_each(SleepState::rouse);
        slept
    }

    pub fn wake_all(&mut self) {
        self.sleep_states_mut().for_each(|(_, sleep)| sleep.wake());
    }
}

/// Removal.
impl ObjectStore {
    /// Removes the links for which `keep` is false, and frees their names.
    pub fn retain_links(
        &mut self,
        events: &mut Events<Vector>,
        mut keep: impl FnMut(&mut Link, &mut dyn FnMut(StretchEvent)) -> bool,
    ) {
        self.links.retain(|handle, link| {
            let kept = keep(link, &mut |event| events.push(Some(handle.into()), event));
            if let (false, Some(name)) = (kept, link.name()) {
                self.names.remove(name);
            }
            kept
        });
    }

    /// Forgets the grips and links that have lost their anchors in this step.
    pub fn forget_detached(&mut self, events: &[StretchEvent]) {
        for event in events.iter().filter(|event| event.kind == EventKind::Detach) {
            if let Some(ObjectHandle::Grip(detached)) = event.object {
                self.grips.retain(|grip, _| grip != detached);
            }
            if let Some(ObjectHandle::Grip(_) | ObjectHandle::Link(_)) = event.object {
                self.names.retain(|_, &mut object| Some(object) != event.object);
            }
        }
    }

    /// Takes a grip off its rope, and frees its name.
    pub fn remove_grip(&mut self, handle: GripHandle) -> Result<()> {
        let rope = self.grips.remove(handle)?;
        if let Some(name) = self.ropes.get_mut(rope)?.release(handle).and_then(|label| label.name) {
            self.names.remove(&name);
        }
        Ok(())
    }
}

impl ObjectSites for ObjectStore {
    fn site(&self, anchor: Anchor) -> Result<Site> {
        let particle = |body: &ParticleBody, index, kind| {
            if body.faulted {
                return Err(StretchError::Faulted { kind });
            }
            let velocity = body.particles.velocity(body.slot(body.checked(index)?));
            Ok(Site { velocity: Vector::from(velocity), ..Site::fixed(body.positions()[index]) })
        };
        match anchor {
            Anchor::Rope { rope, distance } => {
                let rope = self.ropes.get(rope)?;
                rope.check_alive()?;
                let point = rope.point_at(distance)?;
                Ok(Site { velocity: point.velocity, ..Site::fixed(point.position) })
            }
            Anchor::Cloth { cloth, index } => {
                particle(&self.cloths.get(cloth)?.body, index, ObjectKind::Cloth)
            }
            Anchor::SoftShell { shell, index } => {
                particle(&self.soft_bodies.get(shell)?.body, index, ObjectKind::SoftShell)
            }
            Anchor::SoftSolid { solid, index } => {
                particle(&self.solids.get(solid)?.body, index, ObjectKind::SoftSolid)
            }
            Anchor::World(_) | Anchor::Body { .. } => {
                Err(StretchError::invalid("anchor", anchor, "on a rope, a cloth or a soft body"))
            }
        }
    }
}

/// [`ObjectStore::deformables`], for a caller that also borrows the ropes or the links.
fn deformables<'a>(
    cloths: &'a mut Set<ClothHandle, Cloth>,
    soft_bodies: &'a mut Set<SoftShellHandle, SoftShell>,
    solids: &'a mut Set<SoftSolidHandle, SoftSolid>,
) -> impl Iterator<Item = (ObjectHandle, &'a mut dyn Deformable)> {
    let cloths = cloths.iter_mut().filter(|(_, cloth)| cloth.stepped);
    let cloths = cloths.map(|(handle, cloth)| (handle.into(), cloth as &mut dyn Deformable));
    let soft_bodies =
        soft_bodies.iter_mut().map(|(handle, shell)| (handle.into(), shell as &mut dyn Deformable));
    let solids = solids.iter_mut().map(|(handle, it)| (handle.into(), it as &mut dyn Deformable));
    cloths.chain(soft_bodies).chain(solids).filter(|(_, it)| !it.body().faulted)
}

/// The same for [`ObjectStore::particle_bodies_mut`].
fn particle_bodies_mut<'a>(
    cloths: &'a mut Set<ClothHandle, Cloth>,
    soft_bodies: &'a mut Set<SoftShellHandle, SoftShell>,
    solids: &'a mut Set<SoftSolidHandle, SoftSolid>,
) -> impl Iterator<Item = &'a mut ParticleBody> {
    let cloths = cloths.iter_mut().map(|(_, it)| &mut it.body);
    let soft_bodies = soft_bodies.iter_mut().map(|(_, it)| &mut it.body);
    cloths.chain(soft_bodies).chain(solids.iter_mut().map(|(_, it)| &mut it.body))
}
