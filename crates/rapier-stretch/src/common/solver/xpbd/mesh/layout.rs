//! How the vertices that a game draws hang on the particles.

use super::common::rapier::*;
use super::common::skin;
use crate::base::{Result, StretchError, check};

/// A seam is drawn as a crease if, as built, a side's normal leans from the mean by more than the angle
/// with this cosine. A box's edge leans by 45°.
const CREASE: f32 = 0.85;

#[derive(Clone, Debug)]
pub struct Layout<const N: usize> {
    pub vertices: Vec<Vertex>,
    pub faces: Vec<[u32; N]>,
    /// The faces that are wound clockwise. It is empty if none is.
    pub(super) turned: Vec<bool>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Vertex {
    pub particle: u32,
    /// The vertex as built that it is, or is a copy of.
    pub source: u32,
    pub uv: [f32; 2],
    pub creased: bool,
}

impl<const N: usize> Layout<N> {
    /// `particles` has the particle of each vertex, and `points` the place of each particle.
    pub fn new(
        (particles, points): (impl ExactSizeIterator<Item = u32>, &[Vector]),
        (faces, turned): (Vec<[u32; N]>, Vec<bool>),
        uvs: Option<&[[f32; 2]]>,
    ) -> Result<Self> {
        uvs.map(|uvs| check_uvs(uvs, particles.len())).transpose()?;
        let vertices = (0..).zip(particles).map(|(source, particle)| {
            let uv = uvs.map_or([0.0; 2], |uvs| uvs[source as usize]);
            Vertex { particle, source, uv, creased: false }
        });
        let mut layout = Self { vertices: vertices.collect(), faces, turned };
        let (mut own, mut shared) = (Vec::new(), Vec::new());
        let places: Vec<_> = layout.vertices.iter().map(|v| points[v.particle as usize]).collect();
        layout.sum_normals(&places, &mut own, &mut shared);
        for (vertex, own) in layout.vertices.iter_mut().zip(own) {
            let shared = shared[vertex.particle as usize].normalize_or_zero();
            vertex.creased = own.try_normalize().is_some_and(|own| own.dot(shared) < CREASE);
        }
        Ok(layout)
    }

    pub fn particle_of(&self, vertex: usize) -> Result<usize> {
        let vertex = check::within("vertex", vertex, 0..=self.vertices.len() - 1)?;
        Ok(self.vertices[vertex].particle as usize)
    }

    /// Gives the corners of `faces` that hang on the particle `old` copies that hang on `new`.
    pub fn split(&mut self, faces: &[usize], old: u32, new: u32) {
        let first_copy = self.vertices.len();
        for &face in faces {
            for corner in &mut self.faces[face] {
                let vertex = self.vertices[*corner as usize];
                if vertex.particle == old {
                    let same = |&copy: &usize| self.vertices[copy].source == vertex.source;
                    let copy = (first_copy..self.vertices.len()).find(same);
                    *corner = copy.unwrap_or(self.vertices.len()) as u32;
                    self.vertices
                        .extend(copy.is_none().then_some(Vertex { particle: new, ..vertex }));
                }
            }
        }
    }

    /// Fills `normals` with a unit vector for each vertex at `places`. `shared` is scratch space.
    pub fn normals(&self, places: &[Vector], normals: &mut Vec<Vector>, shared: &mut Vec<Vector>) {
        self.sum_normals(places, normals, shared);
        for (normal, vertex) in normals.iter_mut().zip(&self.vertices) {
            let sum = if vertex.creased { *normal } else { shared[vertex.particle as usize] };
            *normal = sum.normalize_or_zero();
        }
    }

    /// Adds up the faces' area vectors, around each vertex and around each particle.
    fn sum_normals(&self, places: &[Vector], own: &mut Vec<Vector>, shared: &mut Vec<Vector>) {
        for sums in [&mut *own, &mut *shared] {
            sums.clear();
            sums.resize(places.len(), Vector::ZERO);
        }
        for (index, face) in self.faces.iter().enumerate() {
            let normal = skin::area_vector(&face.map(|corner| places[corner as usize]));
            let normal = if self.turned.get(index) == Some(&true) { -normal } else { normal };
            for &corner in face {
                own[corner as usize] += normal;
                shared[self.vertices[corner as usize].particle as usize] += normal;
            }
        }
    }
}

fn check_uvs(uvs: &[[f32; 2]], count: usize) -> Result<()> {
    if uvs.len() != count {
        let allowed = format!("one for each of the {count} vertices");
        return Err(StretchError::invalid("uvs", format_args!("{} long", uvs.len()), allowed));
    }
    match uvs.iter().position(|uv| !uv.iter().all(|x| x.is_finite())) {
        Some(i) => {
            Err(StretchError::invalid("uvs", format_args!("{:?} at index {i}", uvs[i]), "finite"))
        }
        None => Ok(()),
    }
}
