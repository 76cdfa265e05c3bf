//! Static friction between two surfaces.
//!
//! One pass leaves each contact a little slip, as those after it move its particles again. Forgotten, that
//! adds up to a creep, and a pile of folds never stops settling. So a pair remembers where it took hold.

use super::common::rapier::*;
use super::pair::{PairKey, SurfacePair, Weights};

/// The points of two parts that stick together.
#[derive(Clone, Copy, Debug)]
pub struct FrictionAnchor {
    pub weights: Weights,
    /// From the second point to the first, where they have not slipped.
    pub apart: Vector,
}

/// The friction anchors of a particle island from one list of pairs to the next, in the order of their pairs.
/// The first member keeps them, as they are part of its state.
#[derive(Clone, Debug, Default)]
pub struct FrictionAnchors(pub Vec<(PairKey, FrictionAnchor)>);

impl FrictionAnchors {
    pub fn keep(&mut self, pairs: &[SurfacePair]) {
        self.0.clear();
        self.0.extend(pairs.iter().filter_map(|pair| Some((pair.key(), pair.friction_anchor?))));
    }

    pub fn restore(&self, pairs: &mut [SurfacePair]) {
        for (key, friction_anchor) in &self.0 {
            if let Ok(pair) = pairs.binary_search_by_key(key, SurfacePair::key) {
                pairs[pair].friction_anchor = Some(*friction_anchor);
            }
        }
    }
}
