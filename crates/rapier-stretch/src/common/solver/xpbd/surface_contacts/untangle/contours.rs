//! Parting layers that cross in 3D, by intersection contour minimisation (Volino and Magnenat-Thalmann 2006).
//!
//! The two layers are slid in the direction that shortens the curve along which they cross.
//! For an edge `E` through a face with the normal `N`, where the curve leaves the edge in the directions `R`:
//!
//! ```text
//! G = Σ (R − N·(E·R)/(E·N))
//! ```
//!
//! `G` is summed over each whole curve. One layer moves along it, and the other against it.

use super::common::collision::{Crossing, Surfaces, crossing_point};
use super::common::rapier::*;
use super::common::skin;
use super::{Plan, Ratchet, sort_marks};

/// Layers slide less once `G` is shorter than this.
const FAINT: f32 = 0.1;
/// The longest `G` of one crossing. An edge that lies almost in a face would else outvote its whole curve.
const STEEPEST: f32 = 2.0;

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub struct Contours {
    /// The stretches of the curves: the two faces in order, a crossing at an end, and whether its edge is the first's.
    stretches: Vec<([u32; 2], usize, bool)>,
    /// By crossing: its `G`, and its curve with the side that its edge is on.
    gradients: Vec<Vector>,
    curves: Vec<Option<(usize, f32)>>,
    /// The sum of `G` over each curve.
    sums: Vec<Vector>,
    open: Vec<usize>,
}

impl Contours {
    /// A layer slides by up to `most`.
    pub fn plan(
        &mut self,
        crossings: &[Crossing],
        surfaces: &Surfaces,
        (points, most): (&[Vector], f32),
        plan: &mut Plan,
    ) {
        self.measure(crossings, surfaces, points);
        self.trace(crossings, surfaces, points);
        plan.ways_out.extend(self.sums.iter().map(|sum| sum.normalize_or_zero()));
        self.mark(crossings, surfaces, &mut plan.marks);
        self.share_out(crossings, surfaces, (points, most), plan);
    }

    /// Marks the particles of each crossing, and those next to them.
    fn mark(&self, crossings: &[Crossing], surfaces: &Surfaces, marks: &mut Vec<[u32; 2]>) {
        for (Crossing { edge, face }, &(curve, side)) in
            crossings.iter().zip(self.curves.iter().flatten())
        {
            let mark = 2 * curve as u32 + u32::from(side < 0.0);
            for (corners, mark) in
                [(&edge[..], mark), (&surfaces.faces[*face as usize][..], mark ^ 1)]
            {
                marks.extend(corners.iter().map(|&it| [it, mark]));
            }
        }
        sort_marks(marks);
        for place in 0..marks.len() {
            let ([particle, mark], first) = (marks[place], marks.len());
            for other in surfaces.neighbours(particle) {
                if !marks[first..].contains(&[other, mark]) {
                    marks.push([other, mark]);
                }
            }
        }
    }

    /// Finds each crossing's `G`, and the stretches of curve that leave it.
    fn measure(&mut self, crossings: &[Crossing], surfaces: &Surfaces, points: &[Vector]) {
        self.stretches.clear();
        self.gradients.clear();
        let at = |it: u32| points[it as usize];
        for (index, crossing) in crossings.iter().enumerate() {
            let (corners, [a, b]) =
                (surfaces.faces[crossing.face as usize].map(at), crossing.edge.map(at));
            let (normal, mut gradient) =
                (skin::area_vector(&corners).normalize_or_zero(), Vector::ZERO);
            for (wing, apex) in wings(crossing, surfaces) {
                // From the edge into the wing, within the plane of the face.
                let out = at(apex) - a;
                let along =
                    (out - (b - a) * (normal.dot(out) / normal.dot(b - a))).normalize_or_zero();
                gradient += along - normal * ((b - a).dot(along) / (b - a).dot(normal));
                self.stretches.push((
                    [wing.min(crossing.face), wing.max(crossing.face)],
                    index,
                    wing < crossing.face,
                ));
            }
            self.gradients.push(if gradient.is_finite() {
                gradient.clamp_length_max(STEEPEST)
            } else {
                Vector::ZERO
            });
        }
        self.stretches.sort_unstable();
    }

    /// Follows each curve, and sums its `G` for the layer that its first edge is in.
    fn trace(&mut self, crossings: &[Crossing], surfaces: &Surfaces, points: &[Vector]) {
        self.sums.clear();
        self.curves.clear();
        self.curves.resize(self.gradients.len(), None);
        for first in 0..self.curves.len() {
            if self.curves[first].is_some() {
                continue;
            }
            let (curve, mut sum) = (self.sums.len(), Vector::ZERO);
            let mut count = 0;
            self.curves[first] = Some((curve, 1.0));
            self.open.push(first);
            while let Some(index) = self.open.pop() {
                let (crossing, side) =
                    (&crossings[index], self.curves[index].map_or(1.0, |it| it.1));
                (sum, count) = (sum + self.gradients[index] * side, count + 1);
                for (wing, _) in wings(crossing, surfaces) {
                    let faces = [wing.min(crossing.face), wing.max(crossing.face)];
                    let stretches =
                        &self.stretches[self.stretches.partition_point(|it| it.0 < faces)..];
                    for &(_, next, in_first) in stretches.iter().take_while(|it| it.0 == faces) {
                        if self.curves[next].is_none() {
                            self.curves[next] = Some((
                                curve,
                                if in_first == (wing < crossing.face) { side } else { -side },
                            ));
                            self.open.push(next);
                        }
                    }
                }
            }
            self.sums.push(if count == 1 {
                way_off(&crossings[first], surfaces, points)
            } else {
                sum
            });
        }
    }

    fn share_out(
        &self,
        crossings: &[Crossing],
        surfaces: &Surfaces,
        (points, most): (&[Vector], f32),
        plan: &mut Plan,
    ) {
        let at = |it: u32| points[it as usize];
        for (&Crossing { edge, face }, curve) in crossings.iter().zip(&self.curves) {
            let face = surfaces.faces[face as usize];
            let (Some((curve, side)), Some((share, weights))) =
                (*curve, crossing_point(edge.map(at), face.map(at)))
            else {
                continue;
            };
            let sum = self.sums[curve] * side;

            let slide = sum * (most / (sum.length_squared() + FAINT * FAINT).sqrt());
            plan.ratchets.push(Ratchet::new((edge, share), (face, weights), slide));
            let shares = edge
                .into_iter()
                .zip([1.0 - share, share])
                .chain(face.into_iter().zip(weights.map(|it| -it)));
            shares.for_each(|(particle, share)| plan.slides[particle as usize] += slide * share);
        }
    }
}

/// The direction that takes the nearer end of an edge back through its face.
///
/// A curve with only one crossing runs to a corner that the two layers share. It could get shorter only if the cloth
/// shrank there.
fn way_off(&Crossing { edge, face }: &Crossing, surfaces: &Surfaces, points: &[Vector]) -> Vector {
    let corners = surfaces.faces[face as usize].map(|it| points[it as usize]);
    let normal = skin::area_vector(&corners).normalize_or_zero();
    normal
        * edge
            .iter()
            .map(|&end| normal.dot(points[end as usize] - corners[0]))
            .sum::<f32>()
            .signum()
}

/// The faces on a crossing's edge, each with its corner off that edge.
fn wings(
    &Crossing { edge, .. }: &Crossing,
    surfaces: &Surfaces,
) -> impl Iterator<Item = (u32, u32)> {
    surfaces.faces_around.of(edge[0]).iter().filter_map(move |&wing| {
        let corners = surfaces.faces[wing as usize];
        Some((
            wing,
            corners
                .into_iter()
                .find(|it| !edge.contains(it))
                .filter(|_| corners.contains(&edge[1]))?,
        ))
    })
}
