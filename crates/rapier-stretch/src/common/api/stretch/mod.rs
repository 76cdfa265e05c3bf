//! The `stretch` capability: it owns the objects of every kind.

mod capability;
mod characters;
mod commands;
mod cost;
mod energy;
mod info;
mod overlaps;
mod queries;
mod ropes;
#[cfg(feature = "serde")]
mod save;
mod ties;
mod view;

use std::sync::Arc;

use crossbeam_channel::Receiver;

pub use commands::StretchCommand;
pub use energy::Energy;
pub use queries::ObjectHit;
pub use view::{StretchHost, StretchMut};

use super::common;
use crate::base::{
    BoneChainHandle, ClothHandle, GarmentHandle, Handle, LinkHandle, ObjectHandle, Result,
    RopeHandle, SkeletonHandle, SoftShellHandle, SoftSolidHandle, StretchError, Subscribers, check,
};
use crate::numerics::particles::LaneWidth;
use common::animation::Skeleton;
use common::collision::NearContact;
use common::objects::bone_chain::BoneChain;
use common::objects::cloth::Cloth;
use common::objects::garment::Garment;
use common::objects::link::{Link, is_ours};
use common::objects::rope::Rope;
use common::objects::soft_body::SoftShell;
use common::objects::solid::SoftSolid;
use common::pipeline::{Pipeline, State};
use common::rapier::*;
use common::world::{Forces, StretchEvent, Substeps, Wind};

/// The `stretch` capability: links, ropes, cloth, soft bodies and what characters wear, in a Rapier world.
///
/// Register it with a [`PhysicsHost`](super::PhysicsHost), or call
/// [`before_step`](Self::before_step) and [`after_step`](Self::after_step) around your own pipeline.
/// Objects are added and removed through a [`StretchMut`], which also holds the world.
#[derive(Debug, Default)]
pub struct Stretch {
    pub(crate) state: State,
    pipeline: Pipeline,
    subscribers: Subscribers<Vector>,
    /// With no host: the ledger, between `before_step` and `after_step`.
    forces: Forces,
    substeps: Substeps,
    /// It has prepared for a step that it has yet to finish.
    mid_step: bool,
}

/// The look-ups for one kind of object.
macro_rules! look_ups {
    ($what:literal, $($set:ident).+, $handle:ident, $object:ident, $get:ident, $all:ident, $named:ident) => {
        #[doc = concat!("The ", $what, " behind a handle.")]
        pub fn $get(&self, handle: $handle) -> Result<&$object> {
            self.state.objects.$($set).+.get(handle)
        }

        #[doc = concat!("Every ", $what, ", in the order in which they are stepped.")]
        pub fn $all(&self) -> impl ExactSizeIterator<Item = ($handle, &$object)> {
            self.state.objects.$($set).+.iter()
        }

        #[doc = concat!("The handle of the ", $what, " with this name.")]
        pub fn $named(&self, name: &str) -> Result<$handle> {
            self.named(name)
        }
    };
}

/// Objects. One that is lent as `&mut` is for calling its methods. Assigning another object to it is not
/// supported, since its name, its grips and its claim on the budget would not follow.
impl Stretch {
    look_ups!("link", links, LinkHandle, Link, link, links, link_named);
    look_ups!("rope", ropes, RopeHandle, Rope, rope, ropes, rope_named);
    look_ups!("cloth", cloths, ClothHandle, Cloth, cloth, cloths, cloth_named);
    look_ups!(
        "soft body",
        soft_bodies,
        SoftShellHandle,
        SoftShell,
        soft_shell,
        soft_shells,
        soft_shell_named
    );
    look_ups!(
        "solid",
        solids,
        SoftSolidHandle,
        SoftSolid,
        soft_solid,
        soft_solids,
        soft_solid_named
    );
    look_ups!(
        "skeleton",
        characters.skeletons,
        SkeletonHandle,
        Skeleton,
        skeleton,
        skeletons,
        skeleton_named
    );
    look_ups!(
        "garment",
        characters.garments,
        GarmentHandle,
        Garment,
        garment,
        garments,
        garment_named
    );
    look_ups!(
        "bone chain",
        characters.bone_chains,
        BoneChainHandle,
        BoneChain,
        bone_chain,
        bone_chains,
        bone_chain_named
    );

    /// A link, to change its settings.
    pub fn link_mut(&mut self, handle: LinkHandle) -> Result<&mut Link> {
        self.state.objects.links.get_mut(handle)
    }

    /// A cloth, to change its settings, or to pin, cut or push it. This wakes it.
    pub fn cloth_mut(&mut self, handle: ClothHandle) -> Result<&mut Cloth> {
        let cloth = self.state.objects.cloths.get_mut(handle)?;
        cloth.body.sleep.wake();
        Ok(cloth)
    }

    /// A soft body, to change its settings, or to push or move it. This wakes it.
    pub fn soft_shell_mut(&mut self, handle: SoftShellHandle) -> Result<&mut SoftShell> {
        let shell = self.state.objects.soft_bodies.get_mut(handle)?;
        shell.body.sleep.wake();
        Ok(shell)
    }

    /// A solid, to change its settings, or to pin, push or move it. This wakes it.
    pub fn soft_solid_mut(&mut self, handle: SoftSolidHandle) -> Result<&mut SoftSolid> {
        let solid = self.state.objects.solids.get_mut(handle)?;
        solid.body.sleep.wake();
        Ok(solid)
    }

    /// Whether a joint in the game's set stands for a link. Removing one is a detach.
    pub fn owns_joint(&self, joint: &GenericJoint) -> bool {
        is_ours(joint.user_data)
    }

    /// Whether a body in the game's set is the fixed one that joints to world points are made on.
    pub fn owns_body(&self, body: &RigidBody) -> bool {
        is_ours(body.user_data)
    }

    fn named<H: Handle + TryFrom<ObjectHandle>>(&self, name: &str) -> Result<H> {
        let found = self.state.objects.names.get(name).and_then(|&h| H::try_from(h).ok());
        found.ok_or_else(|| StretchError::UnknownName { kind: H::KIND, name: name.into() })
    }
}

/// Events.
impl Stretch {
    /// A new channel that gets every event from now on, in order. Sending never blocks, so drain the
    /// receiver or drop it.
    pub fn subscribe(&mut self) -> Receiver<StretchEvent> {
        self.subscribers.subscribe()
    }

    /// The events of the latest step. A frame of `advance` may take several steps or none, so
    /// [`subscribe`](Self::subscribe) to be sure of seeing each once.
    pub fn events(&self) -> &[StretchEvent] {
        self.state.events.latest()
    }
}

/// Settings.
impl Stretch {
    /// The wind's steady velocity, in m/s, with no gusts. That of a function is zero.
    pub fn wind(&self) -> Vector {
        self.state.atmosphere.steady_wind()
    }

    /// The wind's velocity at a world point in the next step, in m/s.
    pub fn wind_at(&self, point: impl Into<Vector>) -> Vector {
        self.state.atmosphere.wind_at(point.into())
    }

    /// Sets the wind that cloth and ropes feel: a velocity in m/s, or a [`Wind`]. Default: none.
    pub fn set_wind(&mut self, wind: impl Into<Wind>) -> Result<()> {
        self.state.atmosphere.set_wind(wind.into())
    }

    /// The air's density, in kg/m³.
    pub fn air_density(&self) -> f32 {
        self.state.atmosphere.density
    }

    /// Sets the air's density, in kg/m³ whatever the world's unit of length. Default: 1.2.
    pub fn set_air_density(&mut self, density: f32) -> Result<()> {
        self.state.atmosphere.set_density(density)
    }

    /// The SIMD width of cloth and soft bodies.
    pub fn lane_width(&self) -> LaneWidth {
        self.state.lanes
    }

    /// Sets the SIMD width, which changes the speed and never the result. Default: the processor's.
    pub fn set_lane_width(&mut self, width: LaneWidth) {
        self.state.lanes = width;
    }

    /// Sets how many substeps, up to 1,024, an island of Rapier's may be raised to so that stiff links
    /// on light, jointed bodies come out right. With the world's own number or less, no
    /// island is given extra work. Default: 32.
    pub fn set_max_rapier_substeps(&mut self, substeps: usize) -> Result<()> {
        self.state.max_rapier_substeps = check::rapier_substeps(substeps)?;
        Ok(())
    }

    /// Sets the low 64 bits of the `user_data` of the body for world points, from the next time that
    /// it is created. Default: 0.
    pub fn set_ground_user_data(&mut self, user_data: u64) {
        self.state.ground.user_data = user_data;
    }

    /// Sets a function that says whether a rope, a cloth or a soft body may make a contact with a collider, as for a
    /// one-way platform. Default: none, all are made.
    ///
    /// It is asked about each contact that is near, from any thread, and must give the same answer to the same
    /// question. An object that sleeps does not ask. With a filter, cloth finds its contacts one particle at a time,
    /// which is slower.
    pub fn set_contact_filter(
        &mut self,
        accept: impl Fn(&NearContact) -> bool + Send + Sync + 'static,
    ) {
        self.pipeline.filter.all = Some(Arc::new(accept));
        self.state.objects.wake_all();
    }

    /// Takes away the [filter](Self::set_contact_filter).
    pub fn clear_contact_filter(&mut self) {
        self.pipeline.filter.all = None;
        self.state.objects.wake_all();
    }
}
