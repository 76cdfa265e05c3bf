//! Keeping up with a clamp whose body has turned at once.

use super::common::objects::rope::chain::Chain;
use super::common::objects::rope::hold::Support;
use super::common::rapier::*;
use super::embedding::{flat, frame_of, lift};
use super::remesh::RESPITE;
use crate::numerics::rotation::{self, Frame};

/// A jump of under this many radians is rounding.
const UNFELT_TURN: f64 = 1e-5;

impl Chain {
    /// Follows the clamps on the bodies that have `jumped` to a rotation. A rod that only one body holds turns with it.
    /// In any other, the clamp stays as it was, and then turns to where it should be.
    pub fn follow_turns(&mut self, jumped: impl Fn(RigidBodyHandle) -> Option<Rotation>) {
        for end in [0, self.last_node()] {
            let Some(hold) = self.nodes[end].hold() else { continue };
            let (Support::Body { body, .. }, Some(mut clamp)) = (hold.support, hold.clamp) else {
                continue;
            };
            let Some(support) = jumped(body).map(frame_of) else { continue };
            let target = support * clamp.local;
            if rotation::between(&clamp.frame, &target).norm() < UNFELT_TURN {
                continue;
            }
            if self.holds().all(|(_, hold)| !hold.leads() || hold.attached_body() == Some(body)) {
                self.turn_about(end, target * clamp.frame.inverse());
                continue;
            }
            clamp.turning =
                rotation::between(&clamp.frame, &rotation::turned(&target, clamp.turning));
            clamp.local = rotation::normalized(support.inverse() * clamp.frame);
            self.clamp_mut(end).into_iter().for_each(|own| *own = clamp);
            self.rod.iter_mut().for_each(|rod| rod.respite = RESPITE);
        }
    }

    /// Turns the whole rod about a node, with no change of velocity.
    fn turn_about(&mut self, pivot: usize, turn: Frame) {
        let pivot = self.nodes[pivot].position;
        for node in &mut self.nodes {
            node.position = pivot + flat(turn * lift(node.position - pivot));
        }
        let clamps = self.nodes.iter_mut().filter_map(|node| node.hold_mut()?.clamp.as_mut());
        let sections = self.rod.iter_mut().flat_map(|rod| &mut rod.sections);
        for frame in clamps.map(|it| &mut it.frame).chain(sections.map(|it| &mut it.frame)) {
            *frame = rotation::normalized(turn * *frame);
        }
    }
}
