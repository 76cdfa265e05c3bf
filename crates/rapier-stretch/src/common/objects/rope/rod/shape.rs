//! A rod's rest shape.

use std::sync::Arc;

use crate::numerics::rotation::{self, Axial, Frame};

/// The sum of the turns at rest up to some places, each with its share of the way along the rod. Between two places
/// the rod curves evenly, and beyond them all it is straight. So the shape outlasts the nodes that it was built with.
#[derive(Clone, Debug, Default)]
pub(super) struct RestShape(pub Arc<[(f64, Axial)]>);

impl RestShape {
    /// The shape that has these `frames` at these `shares` of the way.
    pub fn through(shares: &[f64], frames: &[Frame]) -> Self {
        let turns = frames.windows(2).map(|pair| rotation::between(&pair[0], &pair[1]));
        let sums = [Axial::zeros()].into_iter().chain(turns).scan(Axial::zeros(), |sum, turn| {
            *sum += turn;
            Some(*sum)
        });
        Self(shares.iter().copied().zip(sums).collect())
    }

    /// The sum of the turns before a `share` of the way.
    pub fn turn_at(&self, share: f64) -> Axial {
        let next = self.0.partition_point(|&(at, _)| at <= share);
        match (self.0.get(next.wrapping_sub(1)), self.0.get(next)) {
            (Some(a), Some(b)) => a.1.lerp(&b.1, (share - a.0) / (b.0 - a.0)),
            (a, b) => a.or(b).map_or(Axial::zeros(), |&(_, turn)| turn),
        }
    }
}
