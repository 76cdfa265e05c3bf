//! The air's drag on a rope.
//!
//! Only the part `u` of the relative wind that blows across a rope of width `d` counts. The force on a
//! length of it is `½·ρ·C·d·|u|·u`. That draws a node's velocity towards the wind at a rate which is
//! found once a step, so the substeps can treat it as they do `drag`, and are stable however light the rope.

use super::chain::Chain;
use super::common::world::{Atmosphere, Point, narrow, wide};

/// The air accelerates a node of velocity `v` by `push − rate·v`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Air {
    pub push: Point,
    pub rate: f64,
}

impl Chain {
    pub fn feel_air(&mut self, atmosphere: &Atmosphere, length_unit: f32) {
        let metre = f64::from(length_unit);
        let density = f64::from(atmosphere.density) / (metre * metre * metre);
        let exposure = 0.5 * density * self.material.windage / self.material.density;
        if exposure == 0.0 {
            self.nodes.iter_mut().for_each(|node| node.air = Air::default());
            return;
        }
        for i in 0..self.nodes.len() {
            let [before, after] = [i.saturating_sub(1), self.last_node().min(i + 1)];
            let chord = self.nodes[after].position - self.nodes[before].position;
            let node = &mut self.nodes[i];
            let wind = wide(atmosphere.wind_at(narrow(node.position))) - node.motion.velocity;
            let along = wind.dot(&chord) / chord.norm_squared().max(f64::MIN_POSITIVE);
            let across = wind - chord * along;
            let rate = exposure * across.norm();
            node.air = Air { push: (node.motion.velocity + across) * rate, rate };
        }
    }
}
