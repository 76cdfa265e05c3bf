//! Where along a rope, and where in a cloth, the strain is.

use super::lib::{Cloth, Rope};
use super::rapier::Vector;

/// The strain of each segment, against its length as built or reeled.
pub fn along(rope: &Rope) -> Vec<f32> {
    let (points, distances) = (rope.positions(), Vec::from_iter(rope.distances()));
    let as_built = 1.0 - rope.plastic_set() / rope.rest_length();
    // The strain of a stub, as a cut leaves one, would be all rounding.
    let shortest = 0.1 * rope.rest_length() / points.len() as f32;
    let strain = |(ends, marks): (&[Vector], &[f32])| {
        let built = (marks[1] - marks[0]) * as_built;
        (ends[0].distance(ends[1]) - built) / built.max(shortest)
    };
    points.windows(2).zip(distances.windows(2)).map(strain).collect()
}

/// The corners of each triangle of a cloth as built. A tear gives triangles other particles, but keeps
/// their order.
pub struct RestShape(Vec<[Vector; 3]>);

impl RestShape {
    /// That of a cloth that has yet to take a step.
    pub fn of(cloth: &Cloth) -> Self {
        let corners = |triangle: &[u32; 3]| triangle.map(|index| cloth.positions()[index as usize]);
        Self(cloth.triangles().iter().map(corners).collect())
    }

    /// For each particle, the strain of its most stretched thread, or 0 if all are slack.
    pub fn strains(&self, cloth: &Cloth) -> Vec<f32> {
        let now = cloth.positions();
        let mut rest = now.to_vec();
        for (&particle, &corner) in cloth.triangles().iter().flatten().zip(self.0.iter().flatten())
        {
            rest[particle as usize] = corner;
        }
        let mut strains = vec![0.0_f32; now.len()];
        for [a, b] in cloth.edges().map(|ends| ends.map(|end| end as usize)) {
            let strain = now[a].distance(now[b]) / rest[a].distance(rest[b]) - 1.0;
            (strains[a], strains[b]) = (strains[a].max(strain), strains[b].max(strain));
        }
        strains
    }
}
