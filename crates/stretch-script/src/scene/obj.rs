//! Wavefront OBJ files.

use std::path::Path;

use super::read::read_bytes;
use crate::error::{Fault, Result};

/// Vertices, and the indices of each face.
type Polygons = (Vec<[f32; 3]>, Vec<Vec<u32>>);

/// The triangles of all the objects in a file. Its vertices are numbered in the order in which the faces
/// first use them.
pub fn load_obj(path: &Path) -> Result<Polygons> {
    let unreadable = |why: String| Fault::invalid("mesh", path, format!("an OBJ file ({why})"));
    let bytes = read_bytes(path).map_err(|fault| unreadable(fault.message))?;
    let text = String::from_utf8_lossy(&bytes);
    let options = tobj::LoadOptions {
        triangulate: true,
        ignore_points: true,
        ignore_lines: true,
        ..Default::default()
    };
    let mut text = text.trim_start_matches('\u{feff}').as_bytes();
    let loaded = tobj::load_obj_buf(&mut text, &options, |_| Ok(Default::default()));
    let (models, _) = loaded.map_err(|error| unreadable(error.to_string()))?;

    let (mut vertices, mut faces) = Polygons::default();
    for tobj::Mesh { positions, indices, .. } in models.into_iter().map(|model| model.mesh) {
        let first = vertices.len() as u32;
        faces.extend(indices.chunks(3).map(|face| face.iter().map(|i| first + i).collect()));
        vertices.extend_from_slice(positions.as_chunks().0);
    }
    if faces.is_empty() {
        Err(unreadable("this one has no faces".into()))
    } else {
        Ok((vertices, faces))
    }
}
