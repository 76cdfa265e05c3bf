//! Describing a link.

use super::common::rapier::*;
use super::common::world::{Anchor, Sites};
use super::spring::{Span, Spring};
use super::{Link, Settings};
use crate::base::{
    Label, LinkPreset, Result, StrengthPlan, StretchError, check, label_setters, strength_setters,
};

/// Describes a [`Link`]. Its values are checked when it is added.
#[derive(Clone, Debug)]
#[must_use]
pub struct LinkBuilder {
    anchors: [Anchor; 2],
    locals: [Option<Vector>; 2],
    length: Option<f32>,
    stiffness: Option<f32>,
    damping: Option<f32>,
    tension_only: Option<bool>,
    preset: Option<LinkPreset>,
    strength: StrengthPlan,
    label: Label,
}

impl LinkBuilder {
    /// A spring between two anchors, each a body, a world point or an [`Anchor`].
    pub fn new(a: impl Into<Anchor>, b: impl Into<Anchor>) -> Self {
        Self {
            anchors: [a.into(), b.into()],
            locals: [None; 2],
            length: None,
            stiffness: None,
            damping: None,
            tension_only: None,
            preset: None,
            strength: StrengthPlan::default(),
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

    /// The length at rest, in m. Default: the distance between the ends when it is added.
    pub fn length(mut self, length: f32) -> Self {
        self.length = Some(length);
        self
    }

    /// In N/m. Default: 1,000, or the preset's.
    pub fn stiffness(mut self, stiffness: f32) -> Self {
        self.stiffness = Some(stiffness);
        self
    }

    /// The force per speed of lengthening, in N·s/m. Default: 0, or the preset's.
    pub fn damping(mut self, damping: f32) -> Self {
        self.damping = Some(damping);
        self
    }

    /// Whether it goes slack when shorter than its rest length, as a cord or band. Default: false, or
    /// true with a preset.
    pub fn tension_only(mut self, tension_only: bool) -> Self {
        self.tension_only = Some(tension_only);
        self
    }

    /// The real cord whose stiffness, damping, yield and break settings stand in for those that are not set.
    /// Default: none.
    pub fn preset(mut self, preset: LinkPreset) -> Self {
        self.preset = Some(preset);
        self
    }

    strength_setters!();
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

        let length = check::positive("length", self.length.unwrap_or(span.length()))?;
        let material = self.preset.map(LinkPreset::material);
        let (stiffness, lag) = material.as_ref().map_or((1000.0, 0.0), |material| {
            (material.rigidity * sites.world.length_unit() / length, material.lag)
        });
        let stiffness = self.stiffness.unwrap_or(stiffness);
        let settings = Settings {
            length,
            stiffness,
            damping: self.damping.unwrap_or(lag * stiffness),
            tension_only: self.tension_only.unwrap_or(material.is_some()),
            strength: self.strength.or(material.map(|it| it.strength).unwrap_or_default()),
        };
        Ok(Link::new(self.label, settings.checked()?, Spring::new([a, b], span)))
    }
}
