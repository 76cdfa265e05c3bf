//! Figures, as one coloured triangle mesh.

use std::f32::consts::TAU;

use eframe::egui::Color32;
use stretch_script::play::{Figure, Vec3};
use three_d::{CpuMesh, Indices, Positions, Srgba};

/// The sides of a tube.
const SIDES: u32 = 8;
/// The cosine of the angle between two faces of a solid beyond which their edge is drawn sharp.
const CREASE: f32 = 0.8;

#[derive(Default)]
pub struct Surface {
    positions: Vec<three_d::Vec3>,
    normals: Vec<three_d::Vec3>,
    colours: Vec<Srgba>,
    indices: Vec<u32>,
}

/// In each of these, `colours` has one for each of the figure's points.
impl Surface {
    /// Adds a figure's triangles, shaded as one smooth sheet.
    pub fn add_smooth(&mut self, figure: &Figure, colours: &[Color32]) {
        let mut normals = vec![Vec3::ZERO; figure.points.len()];
        for &triangle in &figure.triangles {
            let normal = normal(figure, triangle);
            triangle.into_iter().for_each(|corner| normals[corner as usize] += normal);
        }
        let first = self.positions.len() as u32;
        self.indices.extend(figure.triangles.as_flattened().iter().map(|corner| first + corner));
        for ((&point, normal), &colour) in figure.points.iter().zip(normals).zip(colours) {
            self.add_vertex(point, normal, colour);
        }
    }

    /// Adds a figure's triangles, shaded smoothly except across sharp edges.
    pub fn add_creased(&mut self, figure: &Figure, colours: &[Color32]) {
        let mut fans = vec![Vec::new(); figure.points.len()];
        for &triangle in &figure.triangles {
            let normal = normal(figure, triangle);
            triangle.into_iter().for_each(|corner| fans[corner as usize].push(normal));
        }
        for &triangle in &figure.triangles {
            let own = normal(figure, triangle);
            for corner in triangle.map(|corner| corner as usize) {
                let normal = fans[corner].iter().filter(|other| other.dot(own) > CREASE).sum();
                self.add_corner(figure.points[corner], normal, colours[corner]);
            }
        }
    }

    /// Adds a figure's triangles in two tones, so that a sheet with no shading still shows its weave.
    pub fn add_mosaic(&mut self, figure: &Figure, colours: &[Color32]) {
        for (triangle, shade) in figure.triangles.iter().zip([0.0, 0.2].into_iter().cycle()) {
            for corner in triangle.map(|corner| corner as usize) {
                let colour = colours[corner].lerp_to_gamma(Color32::BLACK, shade);
                self.add_corner(figure.points[corner], Vec3::Z, colour);
            }
        }
    }

    /// Adds a tube around each of a figure's lines. Each reaches a little past its ends, which closes
    /// the gap at a bend.
    pub fn add_tubes(&mut self, figure: &Figure, colours: &[Color32], radius: f32) {
        for &line in &figure.lines {
            let [a, b] = figure.corners(line);
            let Some(axis) = (b - a).try_normalize() else { continue };
            let ((u, v), overlap) = (axis.any_orthonormal_pair(), 0.3 * radius * axis);
            let first = self.positions.len() as u32;
            for side in 0..SIDES {
                let (sin, cos) = (TAU * side as f32 / SIDES as f32).sin_cos();
                let out = u * cos + v * sin;
                self.add_vertex(a - overlap + out * radius, out, colours[line[0] as usize]);
                self.add_vertex(b + overlap + out * radius, out, colours[line[1] as usize]);
                let [this, next] = [side, (side + 1) % SIDES].map(|side| first + 2 * side);
                self.indices.extend([this, next, next + 1, this, next + 1, this + 1]);
            }
        }
    }

    /// The mesh, unless it is empty.
    pub fn into_mesh(self) -> Option<CpuMesh> {
        (!self.indices.is_empty()).then(|| CpuMesh {
            positions: Positions::F32(self.positions),
            indices: Indices::U32(self.indices),
            normals: Some(self.normals),
            colors: Some(self.colours),
            ..CpuMesh::default()
        })
    }

    /// Adds a vertex that is the next corner of a triangle, and of no other.
    fn add_corner(&mut self, position: Vec3, normal: Vec3, colour: Color32) {
        self.indices.push(self.positions.len() as u32);
        self.add_vertex(position, normal, colour);
    }

    fn add_vertex(&mut self, position: Vec3, normal: Vec3, colour: Color32) {
        self.positions.push(position.to_array().into());
        self.normals.push(normal.normalize_or(Vec3::Y).to_array().into());
        self.colours.push(colour.to_array().into());
    }
}

fn normal(figure: &Figure, triangle: [u32; 3]) -> Vec3 {
    let [a, b, c] = figure.corners(triangle);
    (b - a).cross(c - a).normalize_or_zero()
}
