//! The components that stand for the library's objects: links, ropes, grips, cloth, soft bodies and solids.

mod built;
mod cloth;
mod cut;
mod grip;
mod link;
mod pieces;
mod readings;
mod rope;
mod soft;
mod soft_shell;
mod soft_solid;
mod sync;
mod winch;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use rapier_stretch::ObjectHandle;

pub(super) use self::built::Built;
pub use self::cloth::{Cloth, ClothPin, ClothShape, ClothState, Pins};
pub use self::cut::Cut;
pub use self::grip::{Grip, GripHolder, GripMode, GripState};
pub use self::link::{Link, LinkState};
pub(super) use self::readings::{send_events, writeback};
pub use self::rope::{RestShape, Rope, RopeState, RopeTip};
pub use self::soft::PinRegion;
pub use self::soft_shell::{SoftShell, SoftShellShape, SoftShellState};
pub use self::soft_solid::{SoftSolid, SoftSolidState};
pub(super) use self::sync::sync;
pub use self::winch::Winch;
pub(super) use self::winch::Winches;
use super::bevy_rapier::prelude::Velocity;
use super::common;
use super::context::StretchContext;
use super::plain::{Stretch, StretchMut};
use super::settings::{Material, Settings};
use super::ties::{Anchor, Tie};
use crate::error::Result;

/// A component that stands for one of the library's objects.
pub(crate) trait Object: Component + Clone + TypePath {
    type Settings: Settings + 'static;
    /// Its readings.
    type State: Component<Mutability = Mutable> + PartialEq;
    /// Whether its shape is given in its entity's frame.
    const IS_PLACED: bool = false;

    fn settings(&self) -> Self::Settings;

    /// What it is tied to, each with the name of its field. A [`Spec`] has a tie for each, in this order.
    fn anchors(&self, entity: Entity) -> impl Iterator<Item = (&'static str, Anchor)>;

    /// Adds the object. It is `None` if that fails as a part of the game, and not by a mistake.
    fn add(&self, spec: &Spec<Self>, stretch: &mut StretchMut) -> Result<Option<ObjectHandle>>;

    /// Before it is added in the place of the `object` of `old`: takes over from that what the game has not changed.
    fn inherit(
        &mut self,
        _settings: &mut Self::Settings,
        _old: &Self,
        _object: ObjectHandle,
        _stretch: &Stretch,
    ) {
    }

    /// Whether the object of `old` can be turned into this one. The settings are dealt with apart.
    fn can_become(&self, spec: &Spec<Self>, old: (&Self, &Spec<Self>)) -> bool;

    /// Does so.
    fn change(
        &self,
        _spec: &Spec<Self>,
        _old: (&Self, &Spec<Self>),
        _object: ObjectHandle,
        _stretch: &mut StretchMut,
    ) -> Result<()> {
        Ok(())
    }

    /// It is `None` if the object is gone.
    fn read(object: ObjectHandle, context: &StretchContext) -> Option<Self::State>;
}

/// What an object is made from, beside its component.
#[derive(Clone)]
pub(crate) struct Spec<T: Object> {
    pub entity: Entity,
    pub material: Material<T::Settings>,
    pub ties: Vec<Tie>,
    /// The entity's own transform, its parent, and where that is.
    pub transform: Transform,
    pub parent: Option<Entity>,
    pub above: GlobalTransform,
    pub velocity: Velocity,
}

impl<T: Object> Spec<T> {
    /// bevy_rapier reads every joint's `user_data` as an entity, and panics on zero.
    fn user_data(&self) -> u128 {
        self.entity.to_bits().into()
    }

    fn global(&self) -> GlobalTransform {
        self.above * self.transform
    }

    fn has_ties_of(&self, old: &Self) -> bool {
        self.ties.len() == old.ties.len()
            && self.ties.iter().zip(&old.ties).all(|(tie, old)| tie.matches(old))
    }

    /// How the game has moved the entity since `old`, if it has.
    fn motion_since(&self, old: &Self) -> Result<Option<common::rapier::Pose>> {
        let pose = |global| common::scene::sound(global).map(|it| common::space::pose_of(&it));
        if self.transform == old.transform {
            return Ok(None);
        }
        let above = if self.parent == old.parent { self.above } else { old.above };
        Ok(Some(pose(self.global())? * pose(above * old.transform)?.inverse()))
    }
}
