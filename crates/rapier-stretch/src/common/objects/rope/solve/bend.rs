//! A plain rope's resistance to bending. A rod has [hinges](super::hinge) instead.
//!
//! Between two segments with the directions `n₁` and `n₂` and the mean length `l`, the energy is
//! `½·(EI/l)·|n₂ − n₁|²`. Its stiffness is taken as Gauss and Newton would, which keeps it positive.

use super::RopeTerms;
use super::common::objects::rope::chain::Chain;
use super::common::solver::implicit::System;
use super::common::world::{Block, Point};

/// The bend at one node.
struct Bend {
    /// How `n₂ − n₁` changes with the node before, the node, and the node after.
    maps: [Block; 3],
    moment: Point,
    stiffness: f64,
}

impl RopeTerms {
    pub(super) fn assemble_bends(&self, chain: &Chain, system: &mut System) {
        for node in 1..chain.last_node() {
            let Some(bend) = self.bend(chain, node) else { continue };
            for (term, map) in self.nodes[node - 1..].iter().zip(&bend.maps) {
                system.with(&term.jacobian, map);
            }
            system.add(bend.moment, &Block::from_diagonal_element(bend.stiffness));
        }
    }

    /// The force on `node` from the bends at it and beside it.
    pub(super) fn bending_force(&self, chain: &Chain, node: usize) -> Point {
        if chain.rod.is_some() {
            return self.rod.shear_at(node);
        }
        let places = node.max(2) - 1..chain.last_node().min(node + 2);
        let force = |at| self.bend(chain, at).map(|bend| bend.maps[node + 1 - at] * bend.moment);
        places.filter_map(force).sum()
    }

    fn bend(&self, chain: &Chain, node: usize) -> Option<Bend> {
        let [first, second] = [&chain.segments[node - 1], &chain.segments[node]];
        if chain.material.bending == 0.0 || first.broken || second.broken {
            return None;
        }
        let stiffness = 2.0 * chain.material.bending / (first.built + second.built);
        let [first, second] = [&self.segments[node - 1], &self.segments[node]];
        let [before, after] = [first.turning(), second.turning()];
        let moment = (first.direction - second.direction) * stiffness;
        Some(Bend { maps: [before, -before - after, after], moment, stiffness })
    }
}
