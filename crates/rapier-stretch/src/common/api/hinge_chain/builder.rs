//! Describing a hinge chain.

use super::Motor;
use super::common::rapier::*;
use crate::base::{Result, StretchError, check};

/// The most segments in one chain.
const MAX_CHAIN_SEGMENTS: usize = 1024;

/// Describes a [`HingeChain`](super::HingeChain). Its values are checked when it is inserted.
#[derive(Clone, Debug)]
#[must_use]
pub struct HingeChainBuilder {
    path: Path,
    pub(super) holds: [Hold; 2],
    pub(super) mass: Option<f32>,
    pub(super) radius: Option<f32>,
    pub(crate) axis: Option<Vector>,
    pub(super) limits: Option<[f32; 2]>,
    pub(super) motors: Vec<(usize, Motor)>,
    pub(super) collide_neighbours: bool,
    pub(super) damping: f32,
    pub(super) friction: f32,
    pub(super) groups: InteractionGroups,
    pub(super) gravity_scale: f32,
    pub(super) substeps: Option<usize>,
    pub(super) user_data: u128,
}

#[derive(Clone, Debug)]
enum Path {
    Straight { from: Vector, to: Vector, segments: usize },
    Through(Vec<Vector>),
}

/// What an end is hinged to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hold {
    Free,
    World,
    Body(RigidBodyHandle),
}

impl HingeChainBuilder {
    /// A straight chain of equal segments, at most 1,024, between two points in world space, in m.
    pub fn new(from: impl Into<Vector>, to: impl Into<Vector>, segments: usize) -> Self {
        Self::on(Path::Straight { from: from.into(), to: to.into(), segments })
    }

    /// A chain with one segment from each of these points in world space to the next, in m.
    pub fn through(points: impl IntoIterator<Item: Into<Vector>>) -> Self {
        Self::on(Path::Through(points.into_iter().map(Into::into).collect()))
    }

    fn on(path: Path) -> Self {
        Self {
            path,
            holds: [Hold::Free; 2],
            mass: None,
            radius: None,
            axis: None,
            limits: None,
            motors: Vec::new(),
            collide_neighbours: false,
            damping: 0.1,
            friction: 0.5,
            groups: InteractionGroups::all(),
            gravity_scale: 1.0,
            substeps: None,
            user_data: 0,
        }
    }

    /// Hinges the first end to a body, where it lies. Default: it is free.
    pub fn a(mut self, body: RigidBodyHandle) -> Self {
        self.holds[0] = Hold::Body(body);
        self
    }

    /// Hinges the last end to a body, where it lies. Default: it is free.
    pub fn b(mut self, body: RigidBodyHandle) -> Self {
        self.holds[1] = Hold::Body(body);
        self
    }

    /// Hinges the first end to the world, where it lies.
    pub fn fix_from(mut self) -> Self {
        self.holds[0] = Hold::World;
        self
    }

    /// Hinges the last end to the world, where it lies.
    pub fn fix_to(mut self) -> Self {
        self.holds[1] = Hold::World;
        self
    }

    /// Of the whole chain, in kg, shared out by length. Default: 1 kg a metre.
    pub fn mass(mut self, mass: f32) -> Self {
        self.mass = Some(mass);
        self
    }

    /// Of each segment's capsule, in m: at most a third of the shortest segment. Default: a tenth of it.
    pub fn radius(mut self, radius: f32) -> Self {
        self.radius = Some(radius);
        self
    }

    /// How far every hinge may turn from how it was built, in radians, within ±π. Default: freely.
    pub fn limits(mut self, [least, most]: [f32; 2]) -> Self {
        self.limits = Some([least, most]);
        self
    }

    /// Drives a hinge at `speed` rad/s, with a torque of at most `max_torque` N·m. Hinges count from 0
    /// at the first end. Default: none is driven.
    pub fn motor(mut self, hinge: usize, speed: f32, max_torque: f32) -> Self {
        self.motors.push((hinge, Motor { speed, max_torque }));
        self
    }

    /// Whether segments collide with their neighbours, and the end ones with what holds them. The
    /// capsules then stop short of the hinges, so that two of them meet at a right angle. Segments that
    /// are not neighbours always collide. Default: false.
    pub fn collide_neighbours(mut self, collide: bool) -> Self {
        self.collide_neighbours = collide;
        self
    }

    /// The segments' linear and angular damping, in 1/s. Default: 0.1.
    pub fn damping(mut self, damping: f32) -> Self {
        self.damping = damping;
        self
    }

    /// The segments' coefficient of friction. Default: 0.5.
    pub fn friction(mut self, friction: f32) -> Self {
        self.friction = friction;
        self
    }

    /// The segments' collision groups. Default: all.
    pub fn collision_groups(mut self, groups: InteractionGroups) -> Self {
        self.groups = groups;
        self
    }

    /// The share of gravity that it feels. Default: 1.
    pub fn gravity_scale(mut self, scale: f32) -> Self {
        self.gravity_scale = scale;
        self
    }

    /// The substeps, up to 1,024, that Rapier takes for the chain and all that touches it. More make
    /// its hinges and limits firmer. Default: by its shortest segment and the world's `dt`, up to 128; it is 31
    /// for segments of 0.25 m at 60 steps a second.
    pub fn substeps(mut self, substeps: usize) -> Self {
        self.substeps = Some(substeps);
        self
    }

    /// The `user_data` of its bodies, colliders and joints. Default: 0.
    pub fn user_data(mut self, user_data: u128) -> Self {
        self.user_data = user_data;
        self
    }

    /// Checks every value, and returns the ends of the segments.
    pub(super) fn checked_points(&self, bodies: &RigidBodySet) -> Result<Vec<Vector>> {
        let points = self.path.points()?;
        check::positive_if_set("mass", self.mass)?;
        if let Some(radius) = self.radius {
            // A thinner needle's inertia about its own axis is lost in the rounding of that about the others.
            let thinnest = 3e-4 * lengths(&points).fold(0.0, f32::max);
            let allowed = thinnest..=shortest(&points) / 3.0;
            check::within("radius", check::size("radius", radius)?, allowed)?;
        }
        if let Some(axis) = self.axis {
            let ok = check::vector("axis", axis)?.try_normalize().is_some();
            check::require(ok, "axis", axis.to_array(), "a direction, not zero")?;
        }
        if let Some(limits @ [least, most]) = self.limits {
            let half_turn = std::f32::consts::PI;
            let ok = (-half_turn..=0.0).contains(&least) && (0.0..=half_turn).contains(&most);
            check::require(ok, "limits", limits, "[from -π to 0, from 0 to π]")?;
        }
        let held = self.holds.iter().filter(|&&hold| hold != Hold::Free).count();
        for &(hinge, motor) in &self.motors {
            super::check_hinge(hinge, points.len() - 2 + held)?;
            motor.checked()?;
        }
        check::non_negative("damping", self.damping)?;
        check::non_negative("friction", self.friction)?;
        check::finite("gravity_scale", self.gravity_scale)?;
        check::substeps(self.substeps)?;
        let ends = [("a", points[0]), ("b", points[points.len() - 1])];
        for ((field, end), hold) in ends.into_iter().zip(self.holds) {
            let Hold::Body(body) = hold else { continue };
            let handle = format!("{:?}", body.into_raw_parts());
            let pose =
                bodies.get(body).ok_or(StretchError::StaleBody { field, handle })?.position();
            check::require(pose.is_finite(), field, pose, "a body whose position is finite")?;
            // On a longer arm than any segment may be, a hinge can overflow in Rapier's solver.
            let near = pose.translation.distance(end) <= 1e6;
            check::require(near, field, pose, "a body within 1e6 of the chain's end")?;
        }
        Ok(points)
    }
}

impl Path {
    fn points(&self) -> Result<Vec<Vector>> {
        let points: Vec<_> = match *self {
            Self::Straight { from, to, segments } => {
                let (from, to) = (check::vector("from", from)?, check::vector("to", to)?);
                check::within("segments", segments, 1..=MAX_CHAIN_SEGMENTS)?;
                (0..=segments).map(|i| from.lerp(to, i as f32 / segments as f32)).collect()
            }
            Self::Through(ref points) => {
                check::within("the number of points", points.len(), 2..=MAX_CHAIN_SEGMENTS + 1)?;
                points.iter().map(|&point| check::vector("points", point)).collect::<Result<_>>()?
            }
        };
        lengths(&points)
            .try_for_each(|length| check::size("a segment's length", length).map(drop))?;
        Ok(points)
    }
}

pub(super) fn lengths(points: &[Vector]) -> impl Iterator<Item = f32> {
    points.windows(2).map(|ends| ends[0].distance(ends[1]))
}

pub(super) fn shortest(points: &[Vector]) -> f32 {
    lengths(points).fold(f32::MAX, f32::min)
}
