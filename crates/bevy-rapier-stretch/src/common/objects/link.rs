//! Springs, cords and elastic bands.

use bevy::prelude::*;
use rapier_stretch::ObjectHandle;

use super::common::bevy_rapier::prelude::Vect;
use super::common::context::StretchContext;
use super::common::plain::{LinkBuilder, Stretch, StretchMut};
use super::common::settings::LinkSettings;
use super::common::ties::Anchor;
use super::{Object, Spec};
use crate::error::Result;

/// A massless spring, cord or band between two anchors. Its readings are in [`LinkState`].
///
/// A new anchor makes a new link, which has not yielded. If it breaks, is cut or loses an anchor, the entity loses this
/// component.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// Its first end.
    #[entities]
    pub from: Anchor,
    /// Its second end.
    #[entities]
    pub to: Anchor,
    /// Its material. There is a method to set each.
    pub settings: LinkSettings,
}

/// A [`Link`] after the latest step.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, PartialEq)]
#[non_exhaustive]
pub struct LinkState {
    /// Where its ends are, in world space, in m.
    pub ends: [Vect; 2],
    /// The distance between them, in m.
    pub length: f32,
    /// By what share it is longer than it was built.
    pub strain: f32,
    /// How much yielding has lengthened it, in m.
    pub plastic_set: f32,
    /// Its tension, in N. It is negative when a spring pushes.
    pub force: f32,
}

impl Link {
    /// A spring between two anchors, each an entity, a world point or an [`Anchor`].
    pub fn between(from: impl Into<Anchor>, to: impl Into<Anchor>) -> Self {
        Self { from: from.into(), to: to.into(), settings: default() }
    }
}

impl Object for Link {
    type Settings = LinkSettings;
    type State = LinkState;

    fn settings(&self) -> LinkSettings {
        self.settings
    }

    fn anchors(&self, _: Entity) -> impl Iterator<Item = (&'static str, Anchor)> {
        [("from", self.from), ("to", self.to)].into_iter()
    }

    fn add(&self, spec: &Spec<Self>, stretch: &mut StretchMut) -> Result<Option<ObjectHandle>> {
        let link = LinkBuilder::new(spec.ties[0].anchor, spec.ties[1].anchor);
        let link = spec.material.configure(link.user_data(spec.user_data()))?;
        Ok(Some(stretch.add_link(link)?.into()))
    }

    /// Its anchors may be the same, and only on other bodies.
    fn inherit(
        &mut self,
        settings: &mut LinkSettings,
        old: &Self,
        object: ObjectHandle,
        stretch: &Stretch,
    ) {
        let link = object.try_into().and_then(|link| stretch.link(link)).ok();
        let link = link.filter(|_| (self.from, self.to) == (old.from, old.to));
        settings.length = settings.length.or(link.map(|link| link.built_length()));
    }

    fn can_become(&self, spec: &Spec<Self>, (_, old): (&Self, &Spec<Self>)) -> bool {
        spec.has_ties_of(old)
    }

    fn read(object: ObjectHandle, context: &StretchContext) -> Option<LinkState> {
        let link = context.stretch().link(object.try_into().ok()?).ok()?;
        Some(LinkState {
            ends: link.ends(),
            length: link.length(),
            strain: link.strain(),
            plastic_set: link.plastic_set(),
            force: link.force(),
        })
    }
}
