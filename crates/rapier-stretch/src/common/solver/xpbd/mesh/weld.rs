//! Checking a mesh, and joining the vertices that lie in one place.

use std::collections::BTreeMap;

use super::common::rapier::*;
use crate::base::{Result, StretchError, check};

/// Vertices are one if they are nearer than this share of the mesh's size.
const SEAM: f32 = 1e-5;
/// No particle is lighter than this share of the mean, or a mesh's finest detail would set the substeps.
const LIGHTEST: f32 = 0.25;

/// A mesh as the game gave it, with faces of `N` corners.
#[derive(Clone, Debug)]
pub struct Source<const N: usize> {
    pub vertices: Vec<Vector>,
    pub faces: Vec<[u32; N]>,
}

/// A mesh with one particle in each place.
#[derive(Clone, Debug)]
pub struct Welded<const N: usize> {
    /// The middle of its bounds.
    pub origin: Vector,
    /// Relative to `origin`, in the order of their first vertices.
    pub points: Vec<Vector>,
    /// The particle of each vertex.
    pub particles: Vec<u32>,
    /// The faces that still have `N` corners, and the place of each among the source's.
    pub faces: Vec<[u32; N]>,
    pub kept: Vec<usize>,
}

impl<const N: usize> Source<N> {
    pub fn new(
        vertices: impl IntoIterator<Item = impl Into<Vector>>,
        faces: impl IntoIterator<Item = [u32; N]>,
    ) -> Self {
        Self {
            vertices: vertices.into_iter().map(Into::into).collect(),
            faces: faces.into_iter().collect(),
        }
    }

    /// `field` is what the faces are called.
    pub fn weld(&self, field: &'static str) -> Result<Welded<N>> {
        self.check(field)?;
        let used = self.faces.iter().flatten().map(|&vertex| self.vertices[vertex as usize]);
        let bounds = Aabb::from_points(used);
        let size = check::require(
            (1e-6..=1e6).contains(&bounds.extents().length()),
            "vertices",
            bounds.extents().to_array(),
            "spread over a size from 1e-6 to 1e6",
        )?;
        let (origin, seam) = (bounds.center(), SEAM * Vector::from(size).length());
        let local: Vec<_> = self.vertices.iter().map(|&vertex| vertex - origin).collect();
        let firsts = firsts(&local, seam);

        let joined = |face: &[u32; N]| face.map(|vertex| firsts[vertex as usize]);
        let whole = |face: [usize; N]| (1..N).all(|corner| !face[..corner].contains(&face[corner]));
        let kept: Vec<_> =
            (0..self.faces.len()).filter(|&i| whole(joined(&self.faces[i]))).collect();
        check::require(!kept.is_empty(), field, self.faces[0], "more than faces with no size")?;

        let mut particle_at = vec![None; local.len()];
        kept.iter().flat_map(|&i| joined(&self.faces[i])).for_each(|i| particle_at[i] = Some(0));
        let mut points = Vec::new();
        for (particle, &point) in particle_at.iter_mut().zip(&local).filter(|it| it.0.is_some()) {
            *particle = Some(points.len() as u32);
            points.push(point);
        }
        // A vertex in no face rides on the nearest particle.
        let nearest = |vertex: Vector| {
            let distances = points.iter().map(|point| point.distance_squared(vertex));
            (0..).zip(distances).min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
        };
        let particle = |&first: &usize| particle_at[first].unwrap_or_else(|| nearest(local[first]));
        let particles: Vec<u32> = firsts.iter().map(particle).collect();
        let faces = kept.iter().map(|&i| self.faces[i].map(|v| particles[v as usize])).collect();
        Ok(Welded { origin, points, particles, faces, kept })
    }

    fn check(&self, field: &'static str) -> Result<()> {
        let count = self.vertices.len();
        check::within("the number of vertices", count, 0..=check::MAX_PARTICLES)?;
        check::within("the number of faces", self.faces.len(), 0..=2 * check::MAX_PARTICLES)?;
        for (index, &vertex) in self.vertices.iter().enumerate() {
            if check::vector("vertices", vertex).is_err() {
                let value = format_args!("{:?} at index {index}", vertex.to_array());
                return Err(StretchError::invalid(
                    "vertices",
                    value,
                    "finite numbers, within ±1e15",
                ));
            }
        }
        for (index, face) in self.faces.iter().enumerate() {
            if face.iter().any(|&vertex| vertex as usize >= count) {
                let allowed = format!("indices below {count}, the number of vertices");
                let value = format_args!("{face:?} at index {index}");
                return Err(StretchError::invalid(field, value, allowed));
            }
        }
        check::require(!self.faces.is_empty(), field, format_args!("empty"), "one face or more")?;
        Ok(())
    }
}

/// For each point, the first one that is within `seam` of it.
fn firsts(points: &[Vector], seam: f32) -> Vec<usize> {
    let cell_of = |point: Vector| (point / (2.0 * seam)).floor().to_array().map(|x| x as i64);
    let mut cells = BTreeMap::<_, Vec<usize>>::new();
    let first = |(index, &point): (usize, &Vector)| {
        let around = Aabb::from_half_extents(point, Vector::splat(seam)).vertices();
        let near = around.iter().filter_map(|&corner| cells.get(&cell_of(corner))).flatten();
        let first = near.copied().filter(|&other| points[other].distance(point) <= seam).min();
        first.unwrap_or_else(|| {
            cells.entry(cell_of(point)).or_default().push(index);
            index
        })
    };
    points.iter().enumerate().map(first).collect()
}

/// Shares `mass` among `count` particles by the sizes of the faces around each.
pub fn lump_masses<const N: usize>(
    mass: f32,
    count: usize,
    faces: impl Iterator<Item = ([u32; N], f32)>,
) -> Vec<f32> {
    let mut shares = vec![0.0; count];
    for (face, size) in faces {
        face.iter().for_each(|&corner| shares[corner as usize] += size);
    }
    let least = LIGHTEST * shares.iter().sum::<f32>() / count as f32;
    let total: f32 = shares.iter().map(|share| share.max(least)).sum();
    shares.iter().map(|share| mass * (share.max(least) / total)).collect()
}
