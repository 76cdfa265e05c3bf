//! Describing a rope.

use super::Rope;
use super::chain::{Chain, Detail, Material, Node, Role, Segment};
use super::common::rapier::*;
use super::common::world::{Anchor, Easing, Point, Sites, wide};
use super::hold::{Hold, Passage};
use super::route::Route;
use super::ties::Shift;
use crate::base::{
    Label, Result, RopeBasis, RopeSettings, check, label_setters, rope_builder_methods,
};

/// Describes a [`Rope`]. Its values are checked when it is added.
///
/// Its stiffness is `youngs_modulus · area / length`, and its damping is for the whole rope, so the
/// number of segments changes the detail and not the behaviour.
#[derive(Clone, Debug)]
#[must_use]
pub struct RopeBuilder {
    ends: [EndPlan; 2],
    via: Vec<Vector>,
    settings: RopeSettings,
    label: Label,
}

#[derive(Clone, Copy, Debug)]
struct EndPlan {
    /// Where the end starts.
    at: Anchor,
    tie: Tie,
}

#[derive(Clone, Copy, Debug)]
enum Tie {
    Free,
    /// Tied to `at`.
    There,
    /// Tied to whichever point of this body is at `at`.
    By(RigidBodyHandle),
}

impl RopeBuilder {
    /// A rope laid from one point in world space to another, in m, with both ends free.
    pub fn new(from: impl Into<Vector>, to: impl Into<Vector>) -> Self {
        Self::with_ends([from.into().into(), to.into().into()], Tie::Free)
    }

    /// A rope tied at both ends, each to a body, a world point or an [`Anchor`].
    pub fn between(from: impl Into<Anchor>, to: impl Into<Anchor>) -> Self {
        Self::with_ends([from.into(), to.into()], Tie::There)
    }

    fn with_ends(anchors: [Anchor; 2], tie: Tie) -> Self {
        Self {
            ends: anchors.map(|at| EndPlan { at, tie }),
            via: Vec::new(),
            settings: RopeSettings::default(),
            label: Label::default(),
        }
    }

    /// Ties the `from` end, where it lies, to `body`.
    pub fn a(mut self, body: RigidBodyHandle) -> Self {
        self.ends[0].tie = Tie::By(body);
        self
    }

    /// Ties the `to` end, where it lies, to `body`.
    pub fn b(mut self, body: RigidBodyHandle) -> Self {
        self.ends[1].tie = Tie::By(body);
        self
    }

    /// Ties the `from` end to the point that it was given as.
    pub fn fix_from(mut self) -> Self {
        self.ends[0].tie = Tie::There;
        self
    }

    /// Ties the `to` end to the point that it was given as.
    pub fn fix_to(mut self) -> Self {
        self.ends[1].tie = Tie::There;
        self
    }

    /// Points in world space that it is laid through on its way, in m. Default: none.
    pub fn via(mut self, points: impl IntoIterator<Item = impl Into<Vector>>) -> Self {
        self.via = points.into_iter().map(Into::into).collect();
        self
    }

    rope_builder_methods!();
    label_setters!();

    pub(crate) fn build(self, sites: Sites<'_>) -> Result<Rope> {
        let (from, first) = self.ends[0].resolve(["from", "a"], sites)?;
        let (to, last) = self.ends[1].resolve(["to", "b"], sites)?;
        check::within("the number of points in via", self.via.len(), 0..=check::MAX_SEGMENTS)?;
        let via = self.via.iter().map(|&point| check::vector("via", point));
        let path = [Ok(from)].into_iter().chain(via).chain([Ok(to)]);
        let path = Route::through(path.map(|point| point.map(wide)).collect::<Result<_>>()?);
        let basis = RopeBasis { length_unit: sites.world.length_unit(), length: path.length() };
        let settings = RopeSettings { basis, ..self.settings };
        settings.check_given()?;
        settings.check_derived()?;
        let (length, segments, radius) =
            (settings.exact_length(), settings.segments(), settings.radius());

        // A rope starts out moving with what it is tied to.
        let [a, b] = [&first, &last].map(|end| end.as_ref().map(|(_, velocity)| *velocity));
        let (a, b) = (a.or(b).unwrap_or_default(), b.or(a).unwrap_or_default());
        let shares = path.node_shares(segments, 0.1 * f64::from(radius));
        let node = |&share: &f64| Node::new(path.point_at(share), a.lerp(&b, share));
        let segment =
            |ends: &[f64]| Segment { built: (ends[1] - ends[0]) * length, ..Segment::default() };

        let mut chain = Chain {
            material: Material::of(&settings),
            detail: Detail::new(length / segments as f64, segments, radius),
            nodes: shares.iter().map(node).collect(),
            segments: shares.windows(2).map(segment).collect(),
            plastic: 0.0,
            previous_substep: None,
            shift: Shift::NONE,
            surplus: Easing::default(),
            drift: Point::zeros(),
        };
        for (node, end) in [(0, first), (chain.last_node(), last)] {
            if let Some((anchor, _)) = end {
                chain.nodes[node].role =
                    Role::Held(Box::new(Hold::new(anchor.into(), Passage::Knot)));
            }
        }
        chain.weigh();
        chain.measure_strains();
        Ok(Rope::new(self.label, chain, settings))
    }
}

impl EndPlan {
    /// Where the end starts, and what holds it, with its velocity. The fields name the point and the body in errors.
    fn resolve(
        &self,
        fields: [&'static str; 2],
        sites: Sites<'_>,
    ) -> Result<(Vector, Option<(Anchor, Point)>)> {
        let position = sites.check(fields[0], self.at)?.position;
        let anchor = match self.tie {
            Tie::Free => return Ok((position, None)),
            Tie::There => self.at,
            Tie::By(body) => {
                sites.check(fields[1], body.into())?;
                Anchor::on(
                    body,
                    sites.world.bodies[body].position().inverse_transform_point(position),
                )
            }
        };
        let site = sites.check(fields[0], anchor)?;
        Ok((site.position, Some((anchor, wide(site.velocity)))))
    }
}
