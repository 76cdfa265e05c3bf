//! Describing a link.

use super::Link;
use super::common::rapier::*;
use super::common::world::{Anchor, Sites};
use super::spring::{Span, Spring};
use crate::base::{
    Label, LinkBasis, LinkPreset, LinkSettings, Result, StretchError, check, label_setters,
    link_builder_methods,
};

/// Describes a [`Link`]. Its values are checked when it is added.
#[derive(Clone, Debug)]
#[must_use]
pub struct LinkBuilder {
    anchors: [Anchor; 2],
    locals: [Option<Vector>; 2],
    settings: LinkSettings,
    label: Label,
}

impl LinkBuilder {
    /// A spring between two anchors, each a body, a world point or an [`Anchor`].
    pub fn new(a: impl Into<Anchor>, b: impl Into<Anchor>) -> Self {
        Self {
            anchors: [a.into(), b.into()],
            locals: [None; 2],
            settings: LinkSettings::default(),
            label: Label::default(),
        }
    }

    /// Where the first end is in its body's frame (or in the world), in m.
    pub fn anchor_a(mut self, local: impl Into<Vector>) -> Self {
        self.locals[0] = Some(local.into());
        self
    }

    /// Where the second end is in its body's frame (or in the world), in m.
    pub fn anchor_b(mut self, local: impl Into<Vector>) -> Self {
        self.locals[1] = Some(local.into());
        self
    }

    link_builder_methods!();
    label_setters!();

    fn anchor(&self, end: usize, field: &'static str) -> Result<Anchor> {
        match (self.anchors[end], self.locals[end]) {
            (anchor, None) => Ok(anchor),
            (Anchor::World(_), Some(point)) => Ok(point.into()),
            (Anchor::Body { body, .. }, Some(local)) => Ok(Anchor::on(body, local)),
            (_, Some(local)) => {
                let allowed = "left out for an end on a rope, a cloth or a soft body";
                Err(StretchError::invalid(field, local.to_array(), allowed))
            }
        }
    }

    pub(crate) fn build(self, sites: Sites<'_>) -> Result<Link> {
        let (a, b) = (self.anchor(0, "anchor_a")?, self.anchor(1, "anchor_b")?);
        let span = Span::new([sites.check("a", a)?, sites.check("b", b)?]);
        let apart = a.body().is_none() || a.body() != b.body();
        check::require(apart, "b", b.body(), "another body than `a`")?;

        let (mut settings, length_unit) = (self.settings, sites.world.length_unit());
        settings.check_given()?;
        settings.basis = LinkBasis { length_unit, length: span.length(), ..settings.basis };
        settings.suit_preset();
        settings.check_derived()?;
        Ok(Link::new(self.label, settings, Spring::new([a, b], span)))
    }
}
