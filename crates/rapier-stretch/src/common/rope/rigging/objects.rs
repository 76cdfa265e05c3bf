//! All the objects that ropes can be tied to or touch.

use super::super::super::crowd::Deformable;
use super::super::super::host::RapierSets;
use super::super::super::sites::Sites;
use super::super::super::swarm::Swarm;
use super::super::super::{Anchor, Cloth, Link, SoftShell};
use super::Ropes;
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
