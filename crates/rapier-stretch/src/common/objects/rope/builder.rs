//! Describing a rope.

use std::f64::consts::FRAC_PI_2;

use super::Rope;
use super::chain::{Chain, Detail, Material, Node, Role, Segment};
use super::common::rapier::*;
use super::common::world::{Anchor, Easing, Point, Sites, narrow, wide};
use super::hold::{Hold, Passage};
use super::rod::Lay;
use super::route::Route;
use super::ties::Shift;
use crate::base::{
    Label, Result, RopeBasis, RopeSettings, StretchError, check, label_setters,
    rope_builder_methods,
};
use crate::numerics::bdf2::Motion;

/// Describes a [`Rope`]. Its values are checked when it is added.
///
/// Its stiffness is `youngs_modulus · area / length`, and its damping is for the whole rope, so the
/// number of segments changes the detail and not the behaviour.
#[derive(Clone, Debug)]
#[must_use]
pub struct RopeBuilder {
    ends: [EndPlan; 2],
    via: Vec<Vector>,
    shape: Shape,
    twist: f32,
    settings: RopeSettings,
    label: Label,
}

#[derive(Clone, Copy, Debug)]
struct EndPlan {
    /// Where the end starts.
    at: Anchor,
    tie: Tie,
    clamped: bool,
}

/// The shape that it has at rest.
#[derive(Clone, Debug)]
enum Shape {
    Straight,
    AsLaid,
    Through(Vec<Vector>),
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
            ends: anchors.map(|at| EndPlan { at, tie, clamped: false }),
            via: Vec::new(),
            shape: Shape::Straight,
            twist: 0.0,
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

    /// Clamps the `from` end in the direction that it is laid in, so that it cannot turn or twist. The clamp is on the
    /// body that the end is tied to, which then feels the moment, or else on the world.
    pub fn clamp_from(mut self) -> Self {
        self.ends[0].clamped = true;
        self
    }

    /// Clamps the `to` end, as [`clamp_from`](Self::clamp_from) does the other.
    pub fn clamp_to(mut self) -> Self {
        self.ends[1].clamped = true;
        self
    }

    /// Makes the path that it is laid along its shape at rest, which it springs back to. Default: it is straight at rest.
    pub fn keep_shape(mut self) -> Self {
        self.shape = Shape::AsLaid;
        self
    }

    /// Gives it a shape at rest that differs from the path that it is laid along: a line through two or more points, in
    /// m, which may lie anywhere. Its `length` then defaults to that line's. Default: it is straight at rest.
    pub fn rest_shape(mut self, points: impl IntoIterator<Item = impl Into<Vector>>) -> Self {
        self.shape = Shape::Through(points.into_iter().map(Into::into).collect());
        self
    }

    /// The twist that it starts with, from end to end, in radians. A positive twist is right-handed. It unwinds unless
    /// both ends are clamped. It must be under a quarter of a turn for each segment, and has no effect in 2D. Default: 0.
    pub fn twist(mut self, angle: f32) -> Self {
        self.twist = angle;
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
        let given_shape = self.shape.route()?;
        let shape = given_shape.as_ref().unwrap_or(&path);
        let basis = RopeBasis {
            length_unit: sites.world.length_unit(),
            length: shape.length(),
            part: None,
        };
        let settings = RopeSettings { basis, ..self.settings };
        settings.check_given()?;
        settings.check_derived()?;
        let (length, segments, radius) =
            (settings.exact_length(), settings.segments(), settings.radius());

        // A rope starts out moving with what it is tied to.
        let [a, b] = [&first, &last].map(|end| end.as_ref().map(|(_, velocity)| *velocity));
        let (a, b) = (a.or(b).unwrap_or_default(), b.or(a).unwrap_or_default());
        let shares = shape.node_shares(segments, 0.1 * f64::from(radius));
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
            rod: None,
        };
        for (node, end) in [(0, first), (chain.last_node(), last)] {
            if let Some((anchor, _)) = end {
                chain.nodes[node].role =
                    Role::Held(Box::new(Hold::new(anchor.into(), Passage::Knot)));
            }
        }
        if self.is_rod(&settings) {
            let is_curved = !matches!(self.shape, Shape::Straight);
            let rest =
                is_curved.then(|| shares.iter().map(|&it| shape.point_at(it)).collect::<Vec<_>>());
            self.lay_rod(&mut chain, &settings, rest.as_deref(), sites)?;
        }
        chain.weigh();
        chain.measure_strains();
        Ok(Rope::new(self.label, chain, settings))
    }

    fn is_rod(&self, settings: &RopeSettings) -> bool {
        settings.needs_frames()
            || self.ends.iter().any(|end| end.clamped)
            || !matches!(self.shape, Shape::Straight)
            || self.twist != 0.0
    }

    /// Gives a new chain its frames and its clamps. `rest` is where its nodes are in its shape at rest.
    fn lay_rod(
        &self,
        chain: &mut Chain,
        settings: &RopeSettings,
        rest: Option<&[Point]>,
        sites: Sites<'_>,
    ) -> Result<()> {
        let longest = chain.segments.iter().map(|it| it.built).fold(0.0, f64::max);
        let most = (FRAC_PI_2 * chain.built_length() / longest) as f32;
        let allowed = format!("within ±{most}, which is a quarter of a turn for each segment");
        check::require(self.twist.abs() <= most, "twist", self.twist, &allowed)?;

        // A segment is a chord of its shape, and must not start out squeezed for that.
        let scale = settings.exact_length() / settings.basis.length;
        for (segment, ends) in chain.segments.iter_mut().zip(rest.unwrap_or_default().windows(2)) {
            let chord = (ends[1] - ends[0]).norm() * scale;
            segment.built = if chord > 0.5 * segment.built { chord } else { segment.built };
        }
        chain.nodes.iter_mut().for_each(|node| node.knotted = true);
        // New nodes come as closely as its shape needs, but not so closely that any segment is halved at once.
        let count = chain.segments.len().min(check::MAX_SEGMENTS);
        let spacing = (chain.built_length() / count as f64).max(longest / 1.5);
        chain.detail = Detail::new(spacing, count, settings.radius());

        let mut clamps = [None; 2];
        for (i, node) in
            [0, chain.last_node()].into_iter().enumerate().filter(|&(i, _)| self.ends[i].clamped)
        {
            let hold = chain.nodes[node].hold().filter(|hold| hold.leads());
            let on_object = || {
                StretchError::invalid(
                    ["from", "to"][i],
                    self.ends[i].at,
                    "on the world or a body, to be clamped",
                )
            };
            let body =
                hold.ok_or_else(on_object)?.attached_body().map(|it| &sites.world.bodies[it]);
            clamps[i] = Some(body.map_or(Rotation::IDENTITY, |body| *body.rotation()));
            // A rod that stands out from a body starts out turning with it.
            if let Some(body) = body.filter(|_| chain.holds().count() == 1) {
                for node in &mut chain.nodes {
                    node.motion =
                        Motion::steady(wide(body.velocity_at_point(narrow(node.position))));
                }
            }
        }
        chain.make_rod(settings, Lay { rest, twist: self.twist.into(), clamps });
        Ok(())
    }
}

impl Shape {
    /// The line that was given for it, if any.
    fn route(&self) -> Result<Option<Route>> {
        let Self::Through(points) = self else { return Ok(None) };
        check::within("the number of points in rest_shape", points.len(), 2..=check::MAX_SEGMENTS)?;
        let points = points.iter().map(|&point| check::vector("rest_shape", point).map(wide));
        let route = Route::through(points.collect::<Result<_>>()?);
        check::positive("the length of rest_shape", route.length() as f32)?;
        Ok(Some(route))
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
            Tie::Free if !self.clamped => return Ok((position, None)),
            Tie::Free | Tie::There => self.at,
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
