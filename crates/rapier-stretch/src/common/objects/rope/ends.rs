//! Working a rope's ends: tying, untying, moving and reeling.

use super::Rope;
use super::chain::Role;
use super::common::rapier::*;
use super::common::world::{Anchor, Point, wide};
use super::hold::{Hold, Passage, Support};
use crate::base::{Result, RopeEnd, StretchError, Winch, check};

/// Each of these takes effect in the next step, and wakes what the change of pull moves.
impl Rope {
    /// Puts a winch on a tied end, in place of any that it had. `Winch::new(0.0)` stops it.
    #[doc(alias = "reel")]
    pub fn set_winch(&mut self, end: RopeEnd, winch: Winch) -> Result<()> {
        self.check_alive()?;
        let (winch, node) = (winch.checked()?, self.end_node(end));
        let hold = self.chain.nodes[node].hold_mut();
        let hold = hold.ok_or_else(|| StretchError::invalid("end", end, "an end that is tied"))?;
        hold.passage = Passage::Winch(winch);
        self.chain.nodes[node].stop_flow_if_shut();
        Ok(())
    }

    /// The winch on an end, if it has one.
    pub fn winch(&self, end: RopeEnd) -> Option<Winch> {
        let passage = self.chain.nodes[self.end_node(end)].hold()?.passage;
        if let Passage::Winch(winch) = passage { Some(winch) } else { None }
    }

    /// Moves an end to a point in world space during the next step, in m, as for a rope on the mouse. An
    /// end that is free or on a body is first tied to the world, where it lies.
    pub fn move_end(&mut self, end: RopeEnd, point: impl Into<Vector>) -> Result<()> {
        self.check_alive()?;
        let (to, node) = (wide(check::vector("point", point.into())?), self.end_node(end));
        match self.chain.nodes[node].hold_mut() {
            Some(Hold { support: Support::Point { to: target, .. }, .. }) => *target = to,
            _ => {
                let from = self.chain.nodes[node].position;
                self.tie(node, Support::Point { from, to }, from);
            }
        }
        Ok(())
    }

    /// Unties an end, if it is tied, with no event. Any winch or clamp goes with the knot.
    pub fn detach(&mut self, end: RopeEnd) -> Result<()> {
        self.check_alive()?;
        self.let_go(self.end_node(end));
        Ok(())
    }

    /// Ties an end to an anchor that is `at` some point.
    pub(crate) fn attach(&mut self, end: RopeEnd, anchor: Anchor, at: Vector) -> Result<()> {
        self.check_alive()?;
        self.tie(self.end_node(end), anchor.into(), wide(at));
        Ok(())
    }

    /// Ties an end to a support that is `at` some point. It keeps any winch.
    pub(super) fn tie(&mut self, node: usize, support: Support, at: Point) {
        let passage = self.let_go(node).map_or(Passage::Knot, |hold| hold.passage);
        let node = &mut self.chain.nodes[node];
        node.role =
            Role::Held(Box::new(Hold { gap: node.position - at, ..Hold::new(support, passage) }));
    }

    /// Frees a node, and returns what held it.
    pub(super) fn let_go(&mut self, node: usize) -> Option<Box<Hold>> {
        let Role::Held(hold) = self.chain.loosen(node) else { return None };
        self.sleep.wake();
        let body = hold.attached_body().filter(|body| !self.contacts.released.contains(body));
        self.contacts.released.extend(body);
        Some(hold)
    }

    pub(super) fn end_node(&self, end: RopeEnd) -> usize {
        match end {
            RopeEnd::From => 0,
            RopeEnd::To => self.chain.last_node(),
        }
    }
}
