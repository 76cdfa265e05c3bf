//! Wavefront OBJ files.

use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;

use super::Folder;
use crate::error::{Fault, Result};

/// The triangles of all the objects in a file.
#[derive(Debug, Default)]
pub struct Obj {
    /// In the order in which the faces first use them.
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, the direction in which only the second texture coordinate changes. It is zero with no UVs.
    pub grains: Vec<[f32; 3]>,
}

pub fn load_obj(folder: &Folder, name: &str) -> Result<Obj> {
    let path = &folder.join(name);
    let unreadable = |why: String| Fault::invalid("mesh", path, format!("an OBJ file ({why})"));
    let bytes = folder.read(path).map_err(|fault| unreadable(fault.message))?;
    let text = surface_statements(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}'));
    let options =
        tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let loaded = tobj::load_obj_buf(&mut text.as_bytes(), &options, |_| Ok(Default::default()));
    let (models, _) = loaded.map_err(|error| unreadable(error.to_string()))?;

    let mut obj = Obj::default();
    models.iter().for_each(|model| obj.add(&model.mesh));
    if obj.triangles.is_empty() { Err(unreadable("this one has no faces".into())) } else { Ok(obj) }
}

/// The statements that shape a surface, one to a line. A sheet has no use for materials, lines or colours, and
/// exporters write those in more ways than the parser takes.
fn surface_statements(text: &str) -> String {
    let (mut kept, mut words) = (String::new(), Vec::new());
    for line in text.lines().chain([""]) {
        let data = line.split('#').next().unwrap_or_default().trim_end();
        words.extend(data.trim_end_matches('\\').split_whitespace());
        if data.ends_with('\\') {
            continue;
        }
        let statement = match words[..] {
            ["v", _, _, _, _, _, _, ..] => &words[..4],
            ["v" | "vt" | "vn" | "f" | "o" | "g", ..] => &words,
            _ => &[],
        };
        kept.extend([statement.join(" ").as_str(), "\n"]);
        words.clear();
    }
    kept
}

impl Obj {
    fn add(&mut self, mesh: &tobj::Mesh) {
        let (points, uvs) = (mesh.positions.as_chunks::<3>().0, mesh.texcoords.as_chunks::<2>().0);
        let point = |corner: usize| points[mesh.indices[corner] as usize];
        let uv = |corner: usize| uvs.get(*mesh.texcoord_indices.get(corner)? as usize).copied();
        let (first, mut start) = (self.vertices.len() as u32, 0);
        self.vertices.extend_from_slice(points);
        // A mesh of triangles alone has no list of its faces' sizes.
        let mut sizes = mesh.face_arities.iter().map(|&size| size as usize);
        while start < mesh.indices.len() {
            let end = start + sizes.next().unwrap_or(3);
            for triangle in triangulate(&Vec::from_iter((start..end).map(point))) {
                let corners = triangle.map(|corner| start + corner);
                self.triangles.push(corners.map(|corner| first + mesh.indices[corner]));
                let ([a, b, c], [p, q, r]) =
                    (corners.map(point), corners.map(|it| uv(it).unwrap_or_default()[0]));
                self.grains.push(std::array::from_fn(|i| {
                    (c[i] - a[i]) * (q - p) - (b[i] - a[i]) * (r - p)
                }));
            }
            start = end;
        }
    }
}

/// A fan from the first corner if that covers the polygon, and else its ears. Both keep its winding.
fn triangulate(polygon: &[[f32; 3]]) -> Vec<[usize; 3]> {
    let fan: Vec<_> = (2..polygon.len()).map(|last| [0, last - 1, last]).collect();
    let (polygon, mut flat): (Vec<_>, _) =
        (polygon.iter().map(|it| it.map(f64::from)).collect(), Vec::new());
    if fan.len() < 2
        || !polygon.as_flattened().iter().all(|x| x.is_finite())
        || !project3d_to_2d(&polygon, polygon.len(), &mut flat)
    {
        return fan;
    }
    let area = |triangle: &[usize; 3]| {
        let [a, b, c] = triangle.map(|corner| flat[corner]);
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    };
    let whole: f64 = fan.iter().map(area).sum();
    // Corners that lie in a line leave a triangle with no area, which rounding may turn over.
    if fan.iter().all(|triangle| area(triangle) / whole > -1e-5) {
        return fan;
    }
    let mut ears = Vec::new();
    Earcut::new().earcut::<usize>(flat.iter().copied(), &[], &mut ears);
    let wound =
        |&ear @ [a, b, c]: &[usize; 3]| if area(&ear) * whole < 0.0 { [a, c, b] } else { ear };
    ears.as_chunks().0.iter().map(wound).collect()
}
