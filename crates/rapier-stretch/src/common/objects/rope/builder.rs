//! Describing a rope.

use std::f32::consts::PI;

use super::Rope;
use super::chain::{Chain, Detail, Material, Node, Role, Segment};
use super::common::collision::{Sheath, Surface, surface_setters};
use super::common::rapier::*;
use super::common::world::{Anchor, Point, Sites, wide};
use super::hold::{Hold, Passage};
use super::route::Route;
use super::ties::Shift;
use crate::base::{Label, Result, Strength, StrengthPlan, check, label_setters, strength_setters};

/// Describes a [`Rope`]. Its values are checked when it is added.
///
/// Its stiffness is `youngs_modulus · area / length`, and its damping is for the whole rope, so the
/// number of segments changes the detail and not the behaviour.
#[derive(Clone, Debug)]
#[must_use]
pub struct RopeBuilder {
    ends: [EndPlan; 2],
    via: Vec<Vector>,
    length: Option<f32>,
    segments: usize,
    mass: Option<f32>,
    youngs_modulus: Option<f32>,
    area: Option<f32>,
    radius: Option<f32>,
    damping: Option<f32>,
    bending_stiffness: f32,
    drag: f32,
    drag_coefficient: f32,
    restitution: f32,
    rod: bool,
    collide_attached: bool,
    collide_objects: bool,
    self_collision: bool,
    surface: Surface,
    strength: StrengthPlan,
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
    pub(super) const MAX_SEGMENTS: usize = 16_384;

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
            length: None,
            segments: 32,
            mass: None,
            youngs_modulus: None,
            area: None,
            radius: None,
            damping: None,
            bending_stiffness: 0.0,
            drag: 0.1,
            drag_coefficient: 1.2,
            restitution: 0.0,
            rod: false,
            collide_attached: false,
            collide_objects: false,
            self_collision: false,
            surface: Surface::default(),
            strength: StrengthPlan::default(),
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

    /// The length at rest, in m. It is laid evenly along the path, so a longer rope starts
    /// slack and a shorter one stretched. Default: the path's length.
    pub fn length(mut self, length: f32) -> Self {
        self.length = Some(length);
        self
    }

    /// The number of segments, up to 16,384. Default: 32.
    pub fn segments(mut self, segments: usize) -> Self {
        self.segments = segments;
        self
    }

    /// The mass of the whole rope, in kg. Default: 1,000 kg/m³ over its `area`.
    pub fn mass(mut self, mass: f32) -> Self {
        self.mass = Some(mass);
        self
    }

    /// In Pa. Default: 10⁹, about that of nylon rope.
    pub fn youngs_modulus(mut self, modulus: f32) -> Self {
        self.youngs_modulus = Some(modulus);
        self
    }

    /// The cross-section that carries the load, in m². Default: a circle of its `radius`.
    pub fn area(mut self, area: f32) -> Self {
        self.area = Some(area);
        self
    }

    /// How far from a collider its centre line rests, in m. Default: 0.01.
    pub fn radius(mut self, radius: f32) -> Self {
        self.radius = Some(radius);
        self
    }

    /// The force per speed at which the whole rope lengthens, in N·s/m. Default: its stiffness × 0.01 s.
    pub fn damping(mut self, damping: f32) -> Self {
        self.damping = Some(damping);
        self
    }

    /// How it resists bending, as a hose or a wire does: Young's modulus × the second moment of area, in
    /// N·m². Default: 0.
    pub fn bending_stiffness(mut self, stiffness: f32) -> Self {
        self.bending_stiffness = stiffness;
        self
    }

    /// The rate at which the nodes lose their velocity, in 1/s. This is what calms sideways motion,
    /// which `damping` does not touch. Default: 0.1.
    pub fn drag(mut self, drag: f32) -> Self {
        self.drag = drag;
        self
    }

    /// How hard the air that blows across it pushes, over a width of twice its `radius`, from 0 to 100.
    /// Default: 1.2.
    pub fn drag_coefficient(mut self, coefficient: f32) -> Self {
        self.drag_coefficient = coefficient;
        self
    }

    /// How much it bounces, from 0 to 1, combined with a collider's by that collider's rule. Default: 0.
    pub fn restitution(mut self, restitution: f32) -> Self {
        self.restitution = restitution;
        self
    }

    /// Whether its segments push as well as pull. Default: false.
    pub fn rod(mut self, rod: bool) -> Self {
        self.rod = rod;
        self
    }

    /// Whether it meets the colliders of the bodies that it is tied to or gripped by. Default: false.
    pub fn collide_attached(mut self, collide: bool) -> Self {
        self.collide_attached = collide;
        self
    }

    /// Whether it collides with the other ropes, cloths and soft bodies that have this set, as far as
    /// their collision groups allow. Default: false.
    pub fn collide_objects(mut self, collide: bool) -> Self {
        self.collide_objects = collide;
        self
    }

    /// Whether it collides with itself. Default: false.
    pub fn self_collision(mut self, collide: bool) -> Self {
        self.self_collision = collide;
        self
    }

    strength_setters!();
    surface_setters!();
    label_setters!();

    pub(crate) fn build(self, sites: Sites<'_>) -> Result<Rope> {
        let unit = sites.world.length_unit();
        let (from, first) = self.ends[0].resolve(["from", "a"], sites)?;
        let (to, last) = self.ends[1].resolve(["to", "b"], sites)?;
        check::within("the number of points in via", self.via.len(), 0..=Self::MAX_SEGMENTS)?;
        let via = self.via.iter().map(|&point| check::vector("via", point));
        let path = [Ok(from)].into_iter().chain(via).chain([Ok(to)]);
        let path = Route::through(path.map(|point| point.map(wide)).collect::<Result<_>>()?);
        let path_length = path.length();

        check::positive("length", self.length.unwrap_or(path_length as f32))?;
        let length = self.length.map_or(path_length, f64::from);
        let segments = check::within("segments", self.segments, 1..=Self::MAX_SEGMENTS)?;
        let radius = check::positive("radius", self.radius.unwrap_or(0.01 * unit))?;
        let area = f64::from(check::positive("area", self.area.unwrap_or(PI * radius * radius))?);
        let modulus = check::positive("youngs_modulus", self.youngs_modulus.unwrap_or(1e9 / unit))?;
        let rigidity = f64::from(modulus) * area;
        check::positive("youngs_modulus · area / length", (rigidity / length) as f32)?;
        let mass = check::positive_if_set("mass", self.mass)?;
        let damping = self.damping.map(|c| check::non_negative("damping", c)).transpose()?;
        let drag_coefficient =
            check::within("drag_coefficient", self.drag_coefficient, 0.0..=100.0)?;
        let material = Material {
            rigidity,
            bending: check::non_negative("bending_stiffness", self.bending_stiffness)?.into(),
            keeps_damping: damping.is_some(),
            lag: damping.map_or(0.01, |damping| f64::from(damping) * length / rigidity),
            density: mass
                .map_or(1e3 * area / f64::from(unit * unit * unit), |m| f64::from(m) / length),
            drag: check::non_negative("drag", self.drag)?.into(),
            windage: f64::from(2.0 * radius * drag_coefficient),
            rod: self.rod,
        };
        let sheath = Sheath {
            surface: self.surface.checked()?,
            radius,
            restitution: check::within("restitution", self.restitution, 0.0..=1.0)?,
            collide_attached: self.collide_attached,
            collide_objects: self.collide_objects,
            self_collision: self.self_collision,
        };
        let strength = self.strength.or(Strength::default()).checked()?;

        // A rope starts out moving with what it is tied to.
        let [a, b] = [&first, &last].map(|end| end.as_ref().map(|(_, velocity)| *velocity));
        let (a, b) = (a.or(b).unwrap_or_default(), b.or(a).unwrap_or_default());
        let shares = path.node_shares(segments, 0.1 * f64::from(radius));
        let node = |&share: &f64| Node::new(path.point_at(share), a.lerp(&b, share));
        let segment =
            |ends: &[f64]| Segment { built: (ends[1] - ends[0]) * length, ..Segment::default() };
        let spacing = length / segments as f64;
        let mut chain = Chain {
            material,
            detail: Detail {
                spacing,
                segments,
                closest: (0.1 * spacing).min(2.0 * f64::from(radius)),
            },
            nodes: shares.iter().map(node).collect(),
            segments: shares.windows(2).map(segment).collect(),
            plastic: 0.0,
            previous_substep: None,
            shift: Shift::NONE,
        };
        for (node, end) in [(0, first), (chain.last_node(), last)] {
            if let Some((anchor, _)) = end {
                chain.nodes[node].role =
                    Role::Held(Box::new(Hold::new(anchor.into(), Passage::Knot)));
            }
        }
        chain.weigh();
        chain.measure_strains();
        Ok(Rope::new(self.label, chain, sheath, strength))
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
