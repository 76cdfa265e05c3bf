//! Static friction between two surfaces.
//!
//! One pass leaves each contact a little slip, as those after it move its particles again. Forgotten, that
//! adds up to a creep, and a pile of folds never stops settling. So a pair remembers where it took hold.

use super::super::rapier::*;
use super::pair::{Key, Pair, Weights};

/// The points of two parts that stick together.
#[derive(Clone, Copy, Debug)]
pub struct Foothold {
    pub weights: Weights,
    /// From the second point to the first, where they have not slipped.
    pub apart: Vector,
}

/// The footholds of a crowd from one list of pairs to the next, in the order of their pairs. The first
/// member keeps them, as they are part of its state.
#[derive(Clone, Debug, Default)]
pub struct Footholds(pub(super) Vec<(Key, Foothold)>);

impl Footholds {
    pub(super) fn keep(&mut self, pairs: &[Pair]) {
        self.0.clear();
        self.0.extend(pairs.iter().filter_map(|pair| Some((pair.key(), pair.foothold?))));
    }

    pub(super) fn restore(&self, pairs: &mut [Pair]) {
        for (key, foothold) in &self.0 {
            if let Ok(pair) = pairs.binary_search_by_key(key, Pair::key) {
                pairs[pair].foothold = Some(*foothold);
            }
        }
    }
}
