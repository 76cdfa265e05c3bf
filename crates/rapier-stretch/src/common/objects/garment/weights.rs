//! Skin weights: checking them, and taking them from a body.

use super::common::rapier::*;
use super::common::solver::xpbd::{NearestPoints, Source};
use crate::base::{Result, StretchError, check};

/// Transferred weights are smoothed in this many rounds.
const ROUNDS: usize = 48;
/// A transferred weight that is less than this is dropped.
const NEGLIGIBLE: f32 = 0.01;

/// The joints that move one vertex, each with its weight.
pub(super) type Influences = Vec<(u32, f32)>;

/// As a file has them: some joints for each vertex, and as many weights.
#[derive(Clone, Debug)]
pub(super) struct GivenWeights {
    joints: Vec<Vec<i64>>,
    weights: Vec<Vec<f32>>,
}

impl GivenWeights {
    pub fn new<const N: usize>(
        joints: impl IntoIterator<Item = [impl TryInto<i64>; N]>,
        weights: impl IntoIterator<Item = [f32; N]>,
    ) -> Self {
        Self {
            joints: joints
                .into_iter()
                .map(|it| it.map(|joint| joint.try_into().unwrap_or(i64::MAX)).into())
                .collect(),
            weights: weights.into_iter().map(Vec::from).collect(),
        }
    }

    /// For so many `vertices` and `joints`. The weights of each vertex then sum to 1.
    pub fn checked(&self, vertices: usize, joints: usize) -> Result<Vec<Influences>> {
        check::one_for_each("joints", self.joints.len(), (vertices, "vertices"))?;
        check::one_for_each("weights", self.weights.len(), (vertices, "vertices"))?;
        let of_vertex = |(vertex, (indices, weights)): (usize, (&Vec<i64>, &Vec<f32>))| {
            let total: f32 = weights.iter().sum();
            if !(weights.iter().all(|&weight| weight >= 0.0)
                && (check::SMALLEST..=check::LARGEST).contains(&total))
            {
                let value = format_args!("{weights:?} at vertex {vertex}");
                return Err(StretchError::invalid(
                    "weights",
                    value,
                    "zero or more each, with a positive and finite sum",
                ));
            }
            // Files fill unused places with any joint, and a weight of zero.
            let used = indices.iter().zip(weights).filter(|&(_, &weight)| weight > 0.0);
            used.map(|(&joint, weight)| {
                if !(0..joints as i64).contains(&joint) {
                    let allowed = format!("below {joints}, the number of joints");
                    return Err(StretchError::invalid(
                        "joints",
                        format_args!("{joint} at vertex {vertex}"),
                        allowed,
                    ));
                }
                Ok((joint as u32, weight / total))
            })
            .collect()
        };
        self.joints.iter().zip(&self.weights).enumerate().map(of_vertex).collect()
    }
}

/// Gives each vertex of a `garment` the `influences` at the nearest point of a `body`.
///
/// Where the garment stands off the body, the nearest point leaps, as from one leg to the other. So the weights are then
/// diffused along the garment, at each vertex by about its distance from the body.
pub(super) fn transfer(
    garment: &Source<3>,
    body: &Source<3>,
    influences: &[Influences],
) -> Result<Vec<Influences>> {
    let mesh = garment.weld("triangles")?;
    body.weld("body_triangles")?;
    let nearest = NearestPoints::new(body.vertices.clone(), body.faces.clone())?;
    let feet: Vec<_> = mesh.points.iter().map(|&point| nearest.to(point + mesh.origin)).collect();
    let at_foot = |index: usize| {
        let corners = feet[index].corners.into_iter().zip(feet[index].shares);
        corners.flat_map(|(corner, share)| {
            influences[corner as usize].iter().map(move |&(joint, w)| (joint, w * share))
        })
    };
    let mut joints: Vec<_> = (0..feet.len()).flat_map(at_foot).map(|(joint, _)| joint).collect();
    joints.sort_unstable();
    joints.dedup();

    let diffusion =
        Diffusion::new(&mesh.points, &mesh.faces, feet.iter().map(|foot| foot.distance));
    let mut transferred = vec![Influences::new(); feet.len()];
    for joint in joints {
        let weight = |index| at_foot(index).filter(|it| it.0 == joint).map(|it| it.1).sum();
        let smooth = diffusion.smooth((0..feet.len()).map(weight).collect());
        transferred
            .iter_mut()
            .zip(smooth)
            .filter(|it| it.1 > 0.0)
            .for_each(|(all, weight)| all.push((joint, weight)));
    }
    for influences in &mut transferred {
        let least = NEGLIGIBLE * influences.iter().fold(0.0, |most, it| it.1.max(most));
        influences.retain(|it| it.1 >= least);
        let total: f32 = influences.iter().map(|it| it.1).sum();
        influences.iter_mut().for_each(|it| it.1 /= total);
    }
    Ok(mesh.particles.iter().map(|&particle| transferred[particle as usize].clone()).collect())
}

/// Explicit steps of the heat equation on the edges of a mesh.
struct Diffusion {
    sides: Vec<[usize; 2]>,
    /// For each point, the share that it takes in a round of the difference along each of its sides.
    rates: Vec<f32>,
}

impl Diffusion {
    /// It spreads each point's value by about its entry in `reaches`.
    fn new(points: &[Vector], triangles: &[[u32; 3]], reaches: impl Iterator<Item = f32>) -> Self {
        let sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let sides: Vec<_> = sides.map(|side| side.map(|end| end as usize)).collect();
        let mut around = vec![(0.0_f32, 0.0); points.len()];
        for &[a, b] in &sides {
            for end in [a, b] {
                around[end] =
                    (around[end].0 + 1.0, around[end].1 + points[a].distance_squared(points[b]));
            }
        }
        let rate = |((count, squares), reach): ((f32, f32), f32)| {
            (2.0 * reach * reach / (squares * ROUNDS as f32)).min(0.8 / count)
        };
        Self { sides, rates: around.into_iter().zip(reaches).map(rate).collect() }
    }

    fn smooth(&self, mut values: Vec<f32>) -> Vec<f32> {
        for _ in 0..ROUNDS {
            let old = values.clone();
            for &[a, b] in &self.sides {
                values[a] += (old[b] - old[a]) * self.rates[a];
                values[b] += (old[a] - old[b]) * self.rates[b];
            }
        }
        values
    }
}
