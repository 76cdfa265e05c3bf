//! Grips: hands, rings and sheaves on a rope.

mod builder;

pub use builder::GripBuilder;

use super::chain::Node;
use super::hold::{GripTag, Hold, Passage, Support};
use super::{Rope, common};
use crate::base::{GripHandle, GripMode, Label, Result, RopeHandle, StretchError, check};
use common::rapier::*;
use common::world::{Anchor, Point, direction, narrow, wide};

/// A grip on a rope, to read. Its readings are from the latest step.
#[derive(Clone, Copy, Debug)]
pub struct Grip<'a> {
    handle: RopeHandle,
    rope: &'a Rope,
    node: usize,
    hold: &'a Hold,
    tag: &'a GripTag,
}

/// A grip on a rope, to change. Each change takes effect in the next step.
#[derive(Debug)]
pub struct GripMut<'a> {
    node: &'a mut Node,
}

impl Rope {
    /// The grips on it, from `from` to `to`.
    pub fn grips(&self) -> impl Iterator<Item = GripHandle> {
        self.grip_labels().map(|(grip, _)| grip)
    }

    pub(crate) fn grip_labels(&self) -> impl Iterator<Item = (GripHandle, &Label)> {
        let tags = self.chain.holds().filter_map(|(_, hold)| hold.grip.as_ref());
        tags.map(|tag| (tag.handle, &tag.label))
    }

    /// `handle` is this rope's own.
    pub(crate) fn grip(&self, handle: RopeHandle, grip: GripHandle) -> Option<Grip<'_>> {
        self.chain.holds().find_map(|(node, hold)| {
            let tag = hold.grip.as_ref().filter(|tag| tag.handle == grip)?;
            Some(Grip { handle, rope: self, node, hold, tag })
        })
    }

    pub(crate) fn grip_mut(&mut self, grip: GripHandle) -> Option<GripMut<'_>> {
        let node = self.node_of(grip)?;
        Some(GripMut { node: &mut self.chain.nodes[node] })
    }

    /// Takes a grip off, and returns its label.
    pub(crate) fn release(&mut self, grip: GripHandle) -> Option<Label> {
        Some(self.let_go(self.node_of(grip)?)?.grip?.label)
    }

    fn node_of(&self, grip: GripHandle) -> Option<usize> {
        let mut holds = self.chain.holds();
        holds.find_map(|(node, hold)| (hold.grip.as_ref()?.handle == grip).then_some(node))
    }
}

impl<'a> Grip<'a> {
    /// The name that it was built with.
    pub fn name(&self) -> Option<&'a str> {
        self.tag.label.name.as_deref()
    }

    /// The game's own number that it was built with.
    pub fn user_data(&self) -> u128 {
        self.tag.label.user_data
    }

    /// The rope that it is on. After a cut or a break, that is the piece that it holds.
    pub fn rope(&self) -> RopeHandle {
        self.handle
    }

    /// What holds the rope, unless it is a mass with no body.
    pub fn anchor(&self) -> Option<Anchor> {
        self.hold.anchor()
    }

    /// What it does with the rope.
    pub fn mode(&self) -> GripMode {
        if let Passage::Grip(mode) = self.hold.passage { mode } else { GripMode::Hold }
    }

    /// The unstretched rope between the `from` end and the grip, in m.
    pub fn distance(&self) -> f32 {
        self.rope.chain.distance(self.node) as f32
    }

    /// Where its anchor or its mass is, in world space, in m.
    pub fn position(&self) -> Vector {
        narrow(self.rope.chain.nodes[self.node].position - self.hold.gap)
    }

    /// In m/s. It is what a character should leave with when it lets go.
    pub fn velocity(&self) -> Vector {
        narrow(self.rope.chain.nodes[self.node].motion.velocity)
    }

    /// The rope's force on it, in N.
    pub fn force(&self) -> Vector {
        narrow(self.hold.pull)
    }
}

impl GripMut<'_> {
    /// Sets what it does with the rope.
    pub fn set_mode(&mut self, mode: GripMode) -> Result<()> {
        let mode = mode.checked()?;
        self.node.hold_mut().into_iter().for_each(|hold| hold.passage = Passage::Grip(mode));
        self.node.stop_flow_if_shut();
        Ok(())
    }

    /// Sets a force on a grip with no body, in N, as for pumping a swing. It lasts until it is set again.
    #[doc(alias = "pump")]
    pub fn set_force(&mut self, force: impl Into<Vector>) -> Result<()> {
        let force = wide(check::vector("force", force.into())?);
        *self.bodiless()?.0 = force;
        Ok(())
    }

    /// Sets the velocity of a grip with no body, in m/s, as for a kick off a wall.
    pub fn set_velocity(&mut self, velocity: impl Into<Vector>) -> Result<()> {
        let velocity = wide(check::vector("velocity", velocity.into())?);
        self.bodiless()?;
        self.node.motion.kick(velocity - self.node.motion.velocity);
        Ok(())
    }

    /// Tells a grip with no body that its character got only as far as `position`, in m. It goes there,
    /// and loses its speed into whatever stopped it. A difference that is mere rounding changes nothing,
    /// so this may be called after every step.
    pub fn stop_at(&mut self, position: impl Into<Vector>) -> Result<()> {
        let position = wide(check::vector("position", position.into())?);
        let (at, moved) = (self.node.position, (self.node.position - self.node.previous).norm());
        let gap = self.bodiless()?.1;
        let back = position - (at - *gap);
        if back.norm() > 1e-3 * moved + 8.0 * f64::from(f32::EPSILON) * at.amax() {
            // The rope is left where it is, and the gap closes smoothly. Moved at once, it would be jerked.
            *gap = at - position;
            let normal = direction(back);
            if normal.dot(&self.node.motion.velocity) < 0.0 {
                self.node.motion.set_speed_along(normal, 0.0);
            }
        }
        Ok(())
    }

    /// The force on a grip with no body, and its gap.
    fn bodiless(&mut self) -> Result<(&mut Point, &mut Point)> {
        match self.node.hold_mut() {
            Some(Hold { support: Support::Mass { force, .. }, gap, .. }) => Ok((force, gap)),
            _ => Err(StretchError::invalid("grip", "on an anchor", "a mass with no body")),
        }
    }
}
