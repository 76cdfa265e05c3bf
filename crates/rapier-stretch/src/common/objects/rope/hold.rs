//! What holds a node: the knot at an end, a winch, a grip or a guide.

use super::common::rapier::*;
use super::common::world::{Anchor, Point, narrow, wide};
use super::rod::Clamp;
use crate::base::{GripHandle, GripMode, Label, Winch};

/// A gap closes by a factor of e in this time, in s, and no faster than [`CLOSING_SPEED`], in m/s.
const CLOSING_TIME: f64 = 0.1;
const CLOSING_SPEED: f64 = 3.0;

#[derive(Clone, Debug)]
pub(crate) struct Hold {
    pub support: Support,
    pub passage: Passage,
    /// `None` at an end.
    pub grip: Option<GripTag>,
    /// From the support to the node. What catches a rope from a little way off draws it in smoothly.
    pub gap: Point,
    /// The field at the node, without the rope's `gravity_scale`.
    pub gravity: Point,
    /// The rope's mean force on the support over the step.
    pub pull: Point,
    /// Only an end of a rod has one, on the world or a body.
    pub clamp: Option<Clamp>,
}

#[derive(Clone, Debug)]
pub(crate) struct GripTag {
    pub handle: GripHandle,
    pub label: Label,
    /// A body that the rope does not meet while it is gripped.
    pub ignored: Option<RigidBodyHandle>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Support {
    /// A point that moves from `from` to `to` in the next step.
    Point { from: Point, to: Point },
    /// A point of a body. `solver_body` indexes that in the current step.
    Body { body: RigidBodyHandle, local: Vector, solver_body: usize },
    /// A mass that moves with the node, under a `force` of the game's.
    Mass { mass: f64, force: Point },
    /// A point of a rope, a cloth or a soft body. The node is free, and an attachment holds it there.
    Object(Anchor),
}

/// How the rope may flow through a held node.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Passage {
    Knot,
    Winch(Winch),
    Grip(GripMode),
}

impl Hold {
    pub fn new(support: Support, passage: Passage) -> Self {
        let zero = Point::zeros();
        Self { support, passage, grip: None, gap: zero, gravity: zero, pull: zero, clamp: None }
    }

    pub fn anchor(&self) -> Option<Anchor> {
        match self.support {
            Support::Point { to, .. } => Some(Anchor::World(narrow(to))),
            Support::Body { body, local, .. } => Some(Anchor::Body { body, local }),
            Support::Mass { .. } => None,
            Support::Object(anchor) => Some(anchor),
        }
    }

    /// Whether a point of the world or of a body says where its node is.
    pub fn leads(&self) -> bool {
        matches!(self.support, Support::Point { .. } | Support::Body { .. })
    }

    /// Whether its node meets solids, as a knot between two ropes that lie on a floor must.
    pub fn meets_solids(&self) -> bool {
        matches!(self.support, Support::Object(_)) && !self.passage.is_open()
    }

    /// The body that the rope passes through unless it has `collide_attached`.
    pub fn attached_body(&self) -> Option<RigidBodyHandle> {
        self.anchor().and_then(|anchor| anchor.body()).or_else(|| self.grip.as_ref()?.ignored)
    }

    /// The gap after a further `h` seconds.
    pub fn narrowed_gap(&self, h: f64, length_unit: f64) -> Point {
        narrowed(self.gap, h, length_unit)
    }
}

/// What is left of `gap` after `h` seconds.
pub(crate) fn narrowed(gap: Point, h: f64, length_unit: f64) -> Point {
    if gap.norm() < 1e-7 * length_unit {
        return Point::zeros();
    }
    let closing = gap * (h / CLOSING_TIME).min(1.0);
    gap - closing.cap_magnitude(CLOSING_SPEED * length_unit * h)
}

impl From<Anchor> for Support {
    fn from(anchor: Anchor) -> Self {
        match anchor {
            Anchor::World(point) => Self::Point { from: wide(point), to: wide(point) },
            Anchor::Body { body, local } => Self::Body { body, local, solver_body: 0 },
            _ => Self::Object(anchor),
        }
    }
}

impl Passage {
    pub fn is_open(&self) -> bool {
        match self {
            Self::Knot | Self::Grip(GripMode::Hold) => false,
            Self::Winch(winch) => winch.speed != 0.0 || winch.max_force.is_some(),
            Self::Grip(_) => true,
        }
    }

    /// How fast the rope is driven through, either way.
    pub fn driven_speed(&self) -> f64 {
        match *self {
            Self::Winch(Winch { speed, .. }) | Self::Grip(GripMode::Climb { speed }) => {
                speed.abs().into()
            }
            _ => 0.0,
        }
    }
}
