//! All the objects that ropes can be tied to or touch.

use super::super::super::crowd::Deformable;
use super::super::super::host::RapierSets;
use super::super::super::sites::Sites;
use super::super::super::sleep::Slumber;
use super::super::super::swarm::Swarm;
use super::super::super::{Anchor, Cloth, Link, SoftShell};
use super::{Group, Ropes};
use crate::handle::Set;
use crate::{ClothHandle, LinkHandle, ObjectHandle, SoftShellHandle};

pub struct Objects<'a> {
    pub links: &'a mut Set<LinkHandle, Link>,
    pub ropes: &'a mut Ropes,
    pub cloths: &'a mut Set<ClothHandle, Cloth>,
    pub shells: &'a mut Set<SoftShellHandle, SoftShell>,
}

impl Objects<'_> {
    pub fn sites<'a>(&'a self, world: &'a RapierSets<'_>) -> Sites<'a> {
        Sites { world, ropes: self.ropes, cloths: self.cloths, shells: self.shells }
    }

    /// The cloths and soft bodies that are stepped, in order.
    pub(crate) fn swarms(&self) -> impl Iterator<Item = (ObjectHandle, &Swarm)> {
        let cloths = self.cloths.iter().filter(|(_, cloth)| cloth.stepped);
        let cloths = cloths.map(|(handle, cloth)| (handle.into(), &cloth.swarm));
        let shells = self.shells.iter().map(|(handle, shell)| (handle.into(), &shell.swarm));
        cloths.chain(shells).filter(|(_, swarm)| !swarm.faulted)
    }

    /// The slumber of every rope and stepped swarm, and `with_links` of each link that has slept.
    pub(crate) fn slumbers_mut(
        &mut self,
        with_links: bool,
    ) -> impl Iterator<Item = (ObjectHandle, &mut Slumber)> {
        let links = self.links.iter_mut().take_while(move |_| with_links);
        let links =
            links.filter_map(|(handle, link)| Some((handle.into(), link.slumber.as_deref_mut()?)));
        let ropes = self.ropes.iter_mut().map(|(handle, rope)| (handle.into(), &mut rope.slumber));
        let swarms = deformables(self.cloths, self.shells);
        links.chain(ropes).chain(swarms.map(|(handle, it)| (handle, &mut it.swarm_mut().slumber)))
    }

    pub(crate) fn slumber_mut(&mut self, object: ObjectHandle) -> Option<&mut Slumber> {
        match object {
            ObjectHandle::Link(it) => self.links[it].slumber.as_deref_mut(),
            ObjectHandle::Rope(it) => Some(&mut self.ropes[it].slumber),
            ObjectHandle::Cloth(it) => Some(&mut self.cloths[it].swarm.slumber),
            ObjectHandle::SoftShell(it) => Some(&mut self.shells[it].swarm.slumber),
            ObjectHandle::Grip(_) => None,
        }
    }

    pub fn is_asleep(&self, object: ObjectHandle) -> bool {
        match object {
            ObjectHandle::Link(it) => {
                self.links[it].slumber.as_ref().is_some_and(|it| it.is_asleep())
            }
            ObjectHandle::Rope(it) => self.ropes[it].is_sleeping(),
            ObjectHandle::Cloth(it) => self.cloths[it].is_sleeping(),
            ObjectHandle::SoftShell(it) => self.shells[it].is_sleeping(),
            ObjectHandle::Grip(_) => false,
        }
    }

    /// Wakes an object, and returns whether it slept.
    pub fn rouse(&mut self, object: ObjectHandle) -> bool {
        let slept = self.is_asleep(object);
        self.slumber_mut(object).into_iter().for_each(Slumber::rouse);
        slept
    }

    /// Every anchor that may be on an object.
    pub fn anchors_mut(&mut self) -> impl Iterator<Item = &mut Anchor> {
        let links = self.links.iter_mut().flat_map(|(_, link)| &mut link.spring.anchors);
        let ropes = self.ropes.iter_mut().flat_map(|(_, rope)| rope.anchors_mut());
        links.chain(ropes).chain(self.cloths.iter_mut().flat_map(|(_, cloth)| cloth.anchors_mut()))
    }
}

/// The cloths and soft bodies that are stepped, in order.
pub(crate) fn deformables<'a>(
    cloths: &'a mut Set<ClothHandle, Cloth>,
    shells: &'a mut Set<SoftShellHandle, SoftShell>,
) -> impl Iterator<Item = (ObjectHandle, &'a mut dyn Deformable)> {
    let cloths = cloths.iter_mut().filter(|(_, cloth)| cloth.stepped);
    let cloths = cloths.map(|(handle, cloth)| (handle.into(), cloth as &mut dyn Deformable));
    let shells =
        shells.iter_mut().map(|(handle, shell)| (handle.into(), shell as &mut dyn Deformable));
    cloths.chain(shells).filter(|(_, it)| !it.swarm().faulted)
}

impl Group {
    /// Its cloths and soft bodies, in order.
    pub(super) fn deformables<'a>(
        &self,
        cloths: &'a mut Set<ClothHandle, Cloth>,
        shells: &'a mut Set<SoftShellHandle, SoftShell>,
    ) -> impl Iterator<Item = &'a mut dyn Deformable> {
        let all = deformables(cloths, shells).take_while(|_| !self.swarms.is_empty());
        all.filter(|(handle, _)| self.swarms.binary_search(handle).is_ok()).map(|(_, swarm)| swarm)
    }
}
