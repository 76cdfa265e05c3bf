//! Describing a grip, and putting it on a rope.

use super::common::objects::rope::Rope;
use super::common::objects::rope::chain::{Chain, Role};
use super::common::objects::rope::hold::{GripTag, Hold, Passage, Support};
use super::common::rapier::*;
use super::common::world::{Anchor, Point, Sites, narrow, wide};
use crate::base::{GripHandle, GripMode, Label, Result, StretchError, check, label_setters};
use crate::numerics::bdf2::Motion;

/// Describes a [`Grip`](super::Grip). Its values are checked when it is added.
///
/// It takes the rope at the nearest point, unless it is given a [`distance`](Self::distance). If that
/// point is some way off, the two are drawn together smoothly, at up to 3 m/s.
#[derive(Clone, Debug)]
#[must_use]
pub struct GripBuilder {
    holder: Holder,
    distance: Option<f32>,
    reach: Option<f32>,
    mode: GripMode,
    velocity: Option<Vector>,
    ignored: Option<RigidBodyHandle>,
    pub(crate) label: Label,
}

#[derive(Clone, Copy, Debug)]
enum Holder {
    Anchor(Anchor),
    Mass { mass: f32, position: Vector },
}

/// A grip that has been checked against its rope, and can no longer fail.
pub(crate) struct Catch {
    builder: GripBuilder,
    support: Support,
    position: Point,
    velocity: Point,
    /// The segment, and the share of it before the grip.
    place: (usize, f64),
}

impl GripBuilder {
    /// A grip by a body, a world point or an [`Anchor`], which holds fast.
    pub fn new(anchor: impl Into<Anchor>) -> Self {
        Self::by(Holder::Anchor(anchor.into()))
    }

    /// A guide: a grip that the rope runs through freely, as a sheave or a ring.
    #[doc(alias = "pulley", alias = "sheave")]
    pub fn guide(anchor: impl Into<Anchor>) -> Self {
        Self::new(anchor).mode(GripMode::FREE)
    }

    /// A grip that is a point `mass` in kg with no body, at `position` in m. It stands for a character
    /// that the game moves itself, and meets no collider.
    pub fn mass(mass: f32, position: impl Into<Vector>) -> Self {
        Self::by(Holder::Mass { mass, position: position.into() })
    }

    fn by(holder: Holder) -> Self {
        Self {
            holder,
            distance: None,
            reach: None,
            mode: GripMode::Hold,
            velocity: None,
            ignored: None,
            label: Label::default(),
        }
    }

    /// Where it takes the rope, in m of unstretched rope from the `from` end. Default: the nearest point.
    pub fn distance(mut self, distance: f32) -> Self {
        self.distance = Some(distance);
        self
    }

    /// The furthest that the rope may be, in m. Beyond that, adding the grip fails with
    /// [`OutOfReach`](StretchError::OutOfReach). Default: no limit.
    pub fn reach(mut self, reach: f32) -> Self {
        self.reach = Some(reach);
        self
    }

    /// What it does with the rope. Default: [`GripMode::Hold`].
    pub fn mode(mut self, mode: GripMode) -> Self {
        self.mode = mode;
        self
    }

    /// The velocity that a grip with no body arrives with, in m/s. Default: zero.
    pub fn velocity(mut self, velocity: impl Into<Vector>) -> Self {
        self.velocity = Some(velocity.into());
        self
    }

    /// The body that a grip with no body stands for. The rope passes through its colliders, as through
    /// those of any body that holds it. Default: none.
    pub fn stands_for(mut self, body: RigidBodyHandle) -> Self {
        self.ignored = Some(body);
        self
    }

    label_setters!();

    pub(crate) fn check(self, rope: &Rope, sites: Sites<'_>) -> Result<Catch> {
        rope.check_alive()?;
        self.mode.checked()?;
        let (support, position, velocity) = match self.holder {
            Holder::Anchor(anchor) => {
                let allowed = "left out for a grip on an anchor";
                check::require(self.velocity.is_none(), "velocity", format_args!("set"), allowed)?;
                let site = sites.check("anchor", anchor)?;
                (anchor.into(), site.position, site.velocity)
            }
            Holder::Mass { mass, position } => (
                Support::Mass {
                    mass: check::positive("mass", mass)?.into(),
                    force: Point::zeros(),
                },
                check::vector("position", position)?,
                check::vector("velocity", self.velocity.unwrap_or_default())?,
            ),
        };
        let chain = &rope.chain;
        let wanted = match self.distance {
            Some(distance) => rope.check_distance(distance)?,
            None => {
                let (segment, before) = chain.nearest(wide(position));
                chain.distance(segment) + chain.rest(segment) * before
            }
        };
        let full = || {
            StretchError::invalid("rope", "too short or too crowded", "one with room for a grip")
        };
        let place = chain.locate(free_place(chain, wanted).ok_or_else(full)?);
        let gap = position
            .distance(narrow(chain.nodes[place.0].position + chain.span(place.0) * place.1));
        if let Some(reach) = self.reach
            && gap > check::non_negative("reach", reach)?
        {
            return Err(StretchError::OutOfReach { distance: gap, reach });
        }
        Ok(Catch {
            builder: self,
            support,
            position: wide(position),
            velocity: wide(velocity),
            place,
        })
    }
}

/// The distance nearest to `wanted` that is clear of the ends and of other grips.
fn free_place(chain: &Chain, wanted: f64) -> Option<f64> {
    let mut taken = vec![0.0];
    taken.extend(chain.holds().map(|(node, _)| chain.distance(node)));
    taken.push(chain.distance(chain.last_node()));
    let spans = taken
        .windows(2)
        .map(|ends| (ends[0] + chain.detail.closest, ends[1] - chain.detail.closest));
    let places = spans.filter(|(from, to)| from <= to).map(|(from, to)| wanted.clamp(from, to));
    places.min_by(|a, b| (a - wanted).abs().total_cmp(&(b - wanted).abs()))
}

impl Catch {
    pub fn anchor(&self) -> Option<Anchor> {
        if let Holder::Anchor(anchor) = self.builder.holder { Some(anchor) } else { None }
    }

    pub fn take_hold(self, rope: &mut Rope, handle: GripHandle) {
        let (chain, (segment, before)) = (&mut rope.chain, self.place);
        let nearer = segment + usize::from(before > 0.5);
        let beside = before.min(1.0 - before) * chain.rest(segment) < 0.1 * chain.detail.closest;
        let free = !chain.is_end(nearer) && chain.nodes[nearer].hold().is_none();
        let index = if beside && free { nearer } else { chain.insert_node(segment, before) };
        chain.loosen(index);
        chain.weigh();

        let passage = Passage::Grip(self.builder.mode);
        if passage.is_open() {
            chain.start_flow(index, self.velocity);
        }
        let node = &mut chain.nodes[index];
        if let Support::Mass { mass, .. } = self.support {
            let shared = node.motion.velocity.lerp(&self.velocity, mass / (mass + node.mass));
            node.motion = Motion::steady(shared);
        }
        let GripBuilder { label, ignored, .. } = self.builder;
        let (grip, gap) = (Some(GripTag { handle, label, ignored }), node.position - self.position);
        node.role = Role::Held(Box::new(Hold { grip, gap, ..Hold::new(self.support, passage) }));
        chain.previous_substep = None;
        rope.publish();
    }
}
