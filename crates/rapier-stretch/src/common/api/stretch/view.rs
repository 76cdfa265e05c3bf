//! The capability together with its world: adding and removing.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::Stretch;
use super::common::api::host::{Capability, PhysicsHost};
use super::common::objects::cloth::ClothBuilder;
use super::common::objects::link::LinkBuilder;
use super::common::objects::rope::RopeBuilder;
use super::common::objects::soft_body::SoftShellBuilder;
use super::common::objects::solid::SoftSolidBuilder;
use super::common::rapier::*;
use super::common::world::{Anchor, RapierSets, Sites};
use crate::base::{
    ClothHandle, Label, LinkHandle, ObjectHandle, Result, RopeHandle, SoftShellHandle,
    SoftSolidHandle, StretchError, check,
};

/// The [`Stretch`] capability and the Rapier world that it acts in. It dereferences to the capability.
#[derive(Debug)]
pub struct StretchMut<'a> {
    pub(super) stretch: &'a mut Stretch,
    pub(super) world: RapierSets<'a>,
}

/// Reaches the `stretch` capability of a host. Both methods fail if none is registered.
pub trait StretchHost {
    /// The capability with the world, to change.
    fn stretch(&mut self) -> Result<StretchMut<'_>>;

    /// The capability, to read.
    fn stretch_ref(&self) -> Result<&Stretch>;
}

impl PhysicsHost {
    /// A host of `world` with the `stretch` capability registered and enabled. Most games need no more.
    pub fn with_stretch(world: PhysicsWorld) -> Self {
        let mut host = Self::new(world);
        let ready = host.register(Stretch::default()).and_then(|()| host.enable(Stretch::NAME));
        ready.expect("a new host has no capability of that name");
        host
    }
}

impl StretchHost for PhysicsHost {
    fn stretch(&mut self) -> Result<StretchMut<'_>> {
        let (stretch, world) = self.capability_mut::<Stretch>()?;
        Ok(stretch.in_world(world))
    }

    fn stretch_ref(&self) -> Result<&Stretch> {
        self.capability()
    }
}

impl Stretch {
    /// Pairs the capability with its world, to add and remove objects when there is no host.
    pub fn in_world<'a>(&'a mut self, world: impl Into<RapierSets<'a>>) -> StretchMut<'a> {
        StretchMut { stretch: self, world: world.into() }
    }
}

impl<'a> StretchMut<'a> {
    /// The Rapier world.
    pub fn world(&mut self) -> &mut RapierSets<'a> {
        &mut self.world
    }

    /// Adds a link. It acts from the next step on.
    pub fn add_link(&mut self, builder: LinkBuilder) -> Result<LinkHandle> {
        self.begin_adding()?;
        let link = builder.build(self.sites())?;
        let name = self.free_name(&link.label)?;
        self.state.objects.note_ties(link.anchors());
        let handle = self.state.objects.links.insert(link);
        Ok(self.take_name(name, handle))
    }

    /// Adds a rope. It acts from the next step on.
    pub fn add_rope(&mut self, builder: RopeBuilder) -> Result<RopeHandle> {
        self.begin_adding()?;
        let rope = builder.build(self.sites())?;
        let name = self.free_name(&rope.label)?;
        rope.warn_if_too_short();
        self.state.objects.note_ties(rope.anchors().into_iter().flatten());
        let handle = self.state.objects.ropes.insert(rope);
        Ok(self.take_name(name, handle))
    }

    /// Adds a cloth. It is stepped only if it fits in the [budget](Stretch::set_particle_budget).
    pub fn add_cloth(&mut self, builder: ClothBuilder) -> Result<ClothHandle> {
        self.begin_adding()?;
        let cloth =
            builder.build(self.world.gravity, self.world.length_unit(), Some(self.sites()))?;
        let name = self.free_name(&cloth.label)?;
        let state = &mut self.stretch.state;
        state.objects.note_ties(cloth.body.object_pins().map(|(_, anchor, _)| anchor));
        let handle = state.objects.cloths.insert(cloth);
        state.budget.add(handle, &mut state.objects.cloths);
        Ok(self.take_name(name, handle))
    }

    /// Pins a particle of a cloth to an anchor, in place of any pin that it had. It goes to a point that
    /// the cloth cannot move during the next step. It and a point of an object or of a dynamic body are drawn
    /// together smoothly, at up to 3 m/s.
    pub fn pin_to(
        &mut self,
        cloth: ClothHandle,
        index: usize,
        anchor: impl Into<Anchor>,
    ) -> Result<()> {
        self.pin_particle(cloth, index, anchor)
    }

    /// The same for a cloth, a soft body or a solid. A particle of the last two is always drawn to its anchor smoothly.
    pub fn pin_particle(
        &mut self,
        object: impl Into<ObjectHandle>,
        index: usize,
        anchor: impl Into<Anchor>,
    ) -> Result<()> {
        self.state.objects.follow_shifts();
        let (object, anchor) = (object.into(), anchor.into());
        let at = self.sites().check("anchor", anchor)?.position;
        let body = self.stretch.state.objects.wake_particle_body(object)?;
        body.pin_at(index, (anchor, at), &self.world)?;
        if !matches!(object, ObjectHandle::Cloth(_)) {
            body.ease_pin(index, at);
        }
        self.state.objects.note_ties([anchor]);
        Ok(())
    }

    /// Adds a soft body.
    #[doc(alias = "add_soft_body")]
    pub fn add_soft_shell(&mut self, builder: SoftShellBuilder) -> Result<SoftShellHandle> {
        self.begin_adding()?;
        let shell = builder.build(self.world.length_unit(), Some(self.sites()))?;
        let name = self.free_name(&shell.label)?;
        self.state.objects.note_ties(shell.body.object_pins().map(|(_, anchor, _)| anchor));
        let handle = self.state.objects.soft_bodies.insert(shell);
        Ok(self.take_name(name, handle))
    }

    /// Adds a solid.
    #[doc(alias = "add_solid")]
    pub fn add_soft_solid(&mut self, builder: SoftSolidBuilder) -> Result<SoftSolidHandle> {
        self.begin_adding()?;
        let solid = builder.build(self.sites())?;
        let name = self.free_name(&solid.label)?;
        self.state.objects.note_ties(solid.body.object_pins().map(|(_, anchor, _)| anchor));
        let handle = self.state.objects.solids.insert(solid);
        Ok(self.take_name(name, handle))
    }

    /// Removes an object of any kind, with no event, and wakes the bodies that it held. A rope takes its
    /// grips with it, and a skeleton what it wears.
    pub fn remove(&mut self, handle: impl Into<ObjectHandle>) -> Result<()> {
        let (state, world) = (&mut self.stretch.state, &mut self.world);
        let label = match handle.into() {
            ObjectHandle::Link(handle) => {
                let mut link = state.objects.links.remove(handle)?;
                link.spring.withdraw(world);
                if !link.is_on_object() {
                    world.flush_joint_changes();
                }
                link.label
            }
            ObjectHandle::Rope(handle) => {
                let bodies: Vec<_> = state.objects.ropes.get(handle)?.bodies(world).collect();
                bodies.into_iter().for_each(|(body, _)| world.wake(body));
                let grips = state.objects.grips.iter().filter(|&(_, &rope)| rope == handle);
                let grips: Vec<_> = grips.map(|(grip, _)| grip).collect();
                grips.into_iter().try_for_each(|grip| state.objects.remove_grip(grip))?;
                state.objects.ropes.remove(handle)?.label
            }
            ObjectHandle::Grip(handle) => return state.objects.remove_grip(handle),
            ObjectHandle::Cloth(handle) => {
                let mut cloth = state.objects.cloths.remove(handle)?;
                cloth.body.met.withdraw(world);
                state.budget.share_out(&mut state.objects.cloths);
                cloth.label
            }
            ObjectHandle::SoftShell(handle) => {
                let mut shell = state.objects.soft_bodies.remove(handle)?;
                shell.body.met.withdraw(world);
                shell.label
            }
            ObjectHandle::SoftSolid(handle) => {
                let mut solid = state.objects.solids.remove(handle)?;
                solid.body.met.withdraw(world);
                solid.label
            }
            ObjectHandle::Skeleton(handle) => {
                let worn: Vec<_> = state.objects.characters.worn_by(handle).collect();
                worn.into_iter().try_for_each(|it| self.remove(it))?;
                self.state.objects.characters.skeletons.remove(handle)?.label
            }
            ObjectHandle::Garment(handle) => {
                state.objects.characters.garments.remove(handle)?.label
            }
            ObjectHandle::BoneChain(handle) => {
                state.objects.characters.bone_chains.remove(handle)?.label
            }
        };
        if let Some(name) = label.name {
            self.state.objects.names.remove(&name);
        }
        self.stretch.state.ground.remove_if_unused(&mut self.world);
        Ok(())
    }

    /// Removes every object, with no events, and wakes the bodies that they held. Subscribers and settings stay.
    pub fn clear(&mut self) {
        self.stretch.on_clear(&mut self.world);
    }

    /// Makes the point `new_origin` the origin, in m, for the Rapier world and for this capability. If there are
    /// others, use [`PhysicsHost::shift_origin`] or [`Capabilities::shift_origin`](super::common::Capabilities::shift_origin), which tell them all.
    pub fn shift_origin(&mut self, new_origin: impl Into<Vector>) -> Result<()> {
        let new_origin = check::vector("new_origin", new_origin.into())?;
        self.world.translate(-new_origin);
        self.stretch.on_shift_origin(new_origin, &mut self.world);
        Ok(())
    }

    /// The ties on a rope must have followed a change of its length before there are new ones.
    fn begin_adding(&mut self) -> Result<()> {
        if self.state.objects.has_lent_rope {
            self.state.objects.follow_shifts();
        }
        self.world.check()
    }

    pub(super) fn sites(&self) -> Sites<'_> {
        self.state.objects.sites(&self.world)
    }

    pub(super) fn free_name(&self, label: &Label) -> Result<Option<Arc<str>>> {
        match label.name.as_ref().and_then(|name| self.state.objects.names.get_key_value(name)) {
            Some((name, owner)) => {
                Err(StretchError::DuplicateName { kind: owner.kind(), name: name.to_string() })
            }
            None => Ok(label.name.clone()),
        }
    }

    pub(super) fn take_name<H: Copy + Into<ObjectHandle>>(
        &mut self,
        name: Option<Arc<str>>,
        handle: H,
    ) -> H {
        self.state.objects.names.extend(name.map(|name| (name, handle.into())));
        handle
    }
}

impl Deref for StretchMut<'_> {
    type Target = Stretch;

    fn deref(&self) -> &Stretch {
        self.stretch
    }
}

impl DerefMut for StretchMut<'_> {
    fn deref_mut(&mut self) -> &mut Stretch {
        self.stretch
    }
}
