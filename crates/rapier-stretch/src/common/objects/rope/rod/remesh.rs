//! Keeping a rod's frames and hinges in step with its nodes, and with the rod that flows through them.

use super::common::objects::rope::chain::Chain;
use super::embedding::flat;
use super::{Hinge, Rod};
use crate::numerics::rotation::{self, Axial};

/// After it is parted or teleported, no moment breaks a rod for this many seconds. Its last load is still leaving it.
pub(super) const RESPITE: f64 = 0.05;

impl Rod {
    /// For a new node, the share `before` of the way along `segment`.
    pub fn insert_hinge(&mut self, segment: usize, before: f64) {
        let [a, b] = [segment, segment + 1].map(|node| self.hinges[node]);
        let hinge = Hinge {
            mean_moment: a.mean_moment.lerp(&b.mean_moment, before),
            ..Hinge::new(rotation::blended(&a.previous, &b.previous, before))
        };
        self.hinges.insert(segment + 1, hinge);
        self.sections.insert(segment + 1, self.sections[segment]);
    }

    /// For a `node` that goes. The segment after it had the share `after` of the two.
    pub fn remove_hinge(&mut self, node: usize, after: f64) {
        let (gone, second) = (self.hinges.remove(node), self.sections.remove(node));
        self.hinges[node - 1].set += gone.set * after;
        self.hinges[node].set += gone.set * (1.0 - after);
        let first = &mut self.sections[node - 1];
        first.frame = rotation::blended(&first.frame, &second.frame, after);
        first.spin = first.spin.lerp(&second.spin, after);
    }

    /// Parts it at a `node` that is `built` metres along it, and returns the rest.
    pub fn split_off(&mut self, node: usize, built: f64) -> Self {
        self.respite = RESPITE;
        let (sections, hinges) = (self.sections.split_off(node), self.hinges.split_off(node));
        self.hinges.push(hinges[0]);
        Self { sections, hinges, origin: self.origin + built, shape: self.shape.clone(), ..*self }
    }

    /// Follows the `built` length that has flowed through a `node`, towards `to`. A permanent bend goes along with it.
    pub fn pass(&mut self, node: usize, built: f64) {
        if node == 0 {
            self.origin -= built;
        }
        let hinge = &mut self.hinges[node];
        let carried = hinge.set * (built.abs() / hinge.length).min(1.0);
        hinge.set -= carried;
        let next = if built > 0.0 { node + 1 } else { node.wrapping_sub(1) };
        self.hinges.get_mut(next).into_iter().for_each(|hinge| hinge.set += carried);
    }

    /// Follows every segment's growth by a `factor`.
    pub fn resize(&mut self, factor: f64) {
        (self.origin, self.extent) = (self.origin * factor, self.extent * factor);
    }
}

impl Chain {
    /// Lines up the stub at a rod's broken `end` with the rest of it. Nothing has held the stub since it broke.
    pub fn straighten_stub(&mut self, end: usize) {
        let (segment, node) = (end.saturating_sub(1), end.abs_diff(1));
        let (rest, sides) = (self.rest(segment), self.sides(node));
        let (Some(rod), Some([before, after])) = (&mut self.rod, sides) else { return };
        let (held, sign) = if end == 0 { (after, -1.0) } else { (before, 1.0) };
        let frame = rotation::turned(&held, rod.hinges[node].relaxed() * sign);
        rod.sections[segment].frame = frame;
        self.nodes[end].position =
            self.nodes[node].position + flat(frame * Axial::x()) * (sign * rest);
        self.nodes[end].motion = self.nodes[node].motion;
    }
}
