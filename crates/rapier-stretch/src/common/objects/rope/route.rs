//! The path that a new rope is laid along.

use super::common::world::{Point, direction};

pub(super) struct Route {
    corners: Vec<Point>,
    /// The length of the path up to each corner.
    distances: Vec<f64>,
}

impl Route {
    /// There are at least two corners.
    pub fn through(corners: Vec<Point>) -> Self {
        let mut distances = vec![0.0];
        for leg in corners.windows(2) {
            distances.push(distances[distances.len() - 1] + (leg[1] - leg[0]).norm());
        }
        Self { corners, distances }
    }

    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// The point that has this share of the path before it.
    pub fn point_at(&self, share: f64) -> Point {
        let distance = share * self.length();
        let next = self.distances.partition_point(|&corner| corner <= distance);
        let Some(&to) = self.corners.get(next) else { return self.corners[next - 1] };
        let from = self.corners[next - 1];
        from + direction(to - from) * (distance - self.distances[next - 1])
    }

    /// The share of the path before each node. They are even, but that a corner which would be cut by over
    /// `tolerance` draws a node to it, or gets its own: the rope would else start out slack, or inside
    /// what it is laid round.
    pub fn node_shares(&self, segments: usize, tolerance: f64) -> Vec<f64> {
        let step = 1.0 / segments as f64;
        let is_cut = |&corner: &f64| {
            let before = (corner / step).floor() * step;
            let [a, b] = [before, before + step].map(|share| self.point_at(share));
            let (offset, along) = (self.point_at(corner) - a, direction(b - a));
            (offset - along * along.dot(&offset)).norm() > tolerance
        };
        let mut corners = vec![0.0];
        for corner in self.distances.iter().map(|distance| distance / self.length()) {
            let clear = (corner - corners[corners.len() - 1]).min(1.0 - corner) > 0.01 * step;
            corners.extend(Some(corner).filter(|corner| clear && is_cut(corner)));
        }
        corners.push(1.0);

        let mut shares = corners.clone();
        shares.extend((1..segments).map(|node| node as f64 * step).filter(|&even| {
            let next = corners.partition_point(|&corner| corner < even);
            (even - corners[next - 1]).min(corners[next] - even) >= 0.5 * step
        }));
        shares.sort_unstable_by(f64::total_cmp);
        shares
    }
}
