//! Clamps, which hold the direction and the roll of an end.

use super::common::objects::rope::Rope;
use super::common::objects::rope::chain::Chain;
use super::common::objects::rope::hold::Support;
use super::common::rapier::*;
use super::common::space;
use super::common::world::wide_angular;
use super::{Lay, frame_of, lift_angular};
use crate::base::{Result, RopeEnd, StretchError, check};
use crate::numerics::rotation::{self, Axial, Frame};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Clamp {
    /// Its frame in that of its support, and in world space after the latest substep.
    pub local: Frame,
    pub frame: Frame,
    /// The turn about its own axes that it has yet to make on its support.
    pub turning: Axial,
}

impl Chain {
    pub fn clamp(&self, node: usize) -> Option<&Clamp> {
        self.nodes[node].hold()?.clamp.as_ref()
    }

    pub fn clamp_mut(&mut self, node: usize) -> Option<&mut Clamp> {
        self.nodes[node].hold_mut()?.clamp.as_mut()
    }

    /// Clamps a rod's held `end` to a `support` that has this rotation. The rod has this elastic `curvature` there.
    pub(super) fn set_clamp(&mut self, end: usize, support: Rotation, curvature: Axial) {
        let (Some(rod), Some(hold)) = (&mut self.rod, self.nodes[end].hold_mut()) else { return };
        let hinge = &mut rod.hinges[end];
        (hinge.set, hinge.strain_rate, hinge.softening) = (Axial::zeros(), Axial::zeros(), 1.0);
        let turn = (hinge.rest + curvature * hinge.length) * if end == 0 { -1.0 } else { 1.0 };
        let frame = rotation::turned(&rod.sections[end.saturating_sub(1)].frame, turn);
        let local = frame_of(support).inverse() * frame;
        hold.clamp = Some(Clamp { local, frame, turning: Axial::zeros() });
    }
}

/// Clamps. Each change takes effect in the next step.
impl Rope {
    /// Whether an end is clamped.
    pub fn is_clamped(&self, end: RopeEnd) -> bool {
        self.chain.clamp(self.end_node(end)).is_some()
    }

    /// Lets a clamped end turn freely again. It stays tied.
    pub fn unclamp(&mut self, end: RopeEnd) -> Result<()> {
        self.check_alive()?;
        let node = self.end_node(end);
        self.chain.nodes[node].hold_mut().into_iter().for_each(|hold| hold.clamp = None);
        Ok(())
    }

    /// Turns a clamp against what holds it, to aim or to twist the rod. The `turn` is in world space, in radians: an
    /// angle in 2D, and axis × angle in 3D.
    ///
    /// The clamp turns during the next step, or at 60 rad/s if that takes longer. So it can make many whole turns.
    #[doc(alias = "twist")]
    pub fn turn_clamp(&mut self, end: RopeEnd, turn: AngVector) -> Result<()> {
        self.check_alive()?;
        check::vector("turn", space::angular_parts(turn))?;
        let clamp = self.chain.clamp_mut(self.end_node(end));
        let clamp =
            clamp.ok_or_else(|| StretchError::invalid("end", end, "an end that is clamped"))?;
        clamp.turning += clamp.frame.inverse_transform_vector(&lift_angular(wide_angular(turn)));
        Ok(())
    }

    /// Clamps an end as it lies, unless it is clamped. A free one is first tied to the world. `body` is the rotation of
    /// the body that it is tied to.
    pub(crate) fn clamp(&mut self, end: RopeEnd, body: Option<Rotation>) -> Result<()> {
        self.check_alive()?;
        let node = self.end_node(end);
        let support = match self.chain.nodes[node].hold().map(|hold| hold.support) {
            _ if self.is_clamped(end) => return Ok(()),
            None => {
                let at = self.chain.nodes[node].position;
                self.tie(node, Support::Point { from: at, to: at }, at);
                Some(Rotation::IDENTITY)
            }
            Some(Support::Point { .. }) => Some(Rotation::IDENTITY),
            Some(Support::Body { .. }) => body.filter(|&it| (it * Vector::X).is_finite()),
            Some(Support::Mass { .. } | Support::Object(_)) => None,
        };
        let allowed = "an end that is free, or tied to the world or to a body that is in it";
        let support = support.ok_or_else(|| StretchError::invalid("end", end, allowed))?;
        self.chain.make_rod(&self.settings, Lay::default());
        self.chain.set_clamp(node, support, Axial::zeros());
        Ok(())
    }
}
