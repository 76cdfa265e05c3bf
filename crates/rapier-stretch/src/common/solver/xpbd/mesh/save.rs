//! A drawn mesh in a save.

use super::common::save::{Loaded, Saved, all_below, has_length, load, require, schema};
use super::layout::{Layout, Vertex};

impl<const N: usize> Layout<N> {
    pub(crate) fn save(&self) -> schema::Mesh {
        let form = |it: &Vertex| (it.particle, it.source, it.uv, it.creased);
        schema::Mesh {
            vertices: self.vertices.iter().map(form).collect(),
            faces: self.faces.as_flattened().to_vec(),
            turned: self.turned.save(),
        }
    }

    /// The layout over `particles` particles.
    pub(crate) fn load(form: schema::Mesh, particles: usize) -> Loaded<Self> {
        let schema::Mesh { vertices, faces, turned } = form;
        let (count, (whole, rest)) = (vertices.len(), faces.as_chunks());
        let length = format_args!("{} long", faces.len());
        require(!whole.is_empty() && rest.is_empty(), "faces", length, "one whole face or more")?;
        require(count >= particles, "vertices", count, "at least as many as the particles")?;
        all_below("faces", faces.iter().copied(), count)?;
        all_below("a vertex's particle", vertices.iter().map(|vertex| vertex.0), particles)?;
        all_below("a vertex's source", vertices.iter().map(|vertex| vertex.1), count)?;
        if !turned.is_empty() {
            has_length("turned", &turned, whole.len())?;
        }
        let vertices = vertices.into_iter().map(|(particle, source, uv, creased)| {
            Ok(Vertex { particle, source, uv: load("uv", uv)?, creased })
        });
        Ok(Self { vertices: vertices.collect::<Loaded<_>>()?, faces: whole.to_vec(), turned })
    }

    /// Each face by its particles, wound anticlockwise, or `None` if two of its corners share one.
    pub(crate) fn particle_faces(&self) -> impl Iterator<Item = Option<[u32; N]>> {
        self.faces.iter().enumerate().map(|(index, face)| {
            let mut face = face.map(|vertex| self.vertices[vertex as usize].particle);
            if self.turned.get(index) == Some(&true) {
                face.reverse();
            }
            (1..N).all(|corner| !face[..corner].contains(&face[corner])).then_some(face)
        })
    }
}
