//! The triangles of each kind of object, in world space.

use bevy::mesh::Indices;
use bevy::prelude::*;
use rapier_stretch::StretchError;

use super::Frame;
use super::common::bevy_rapier::prelude::Vect;
use super::common::drawing;
use super::common::plain::{self, ClothMesh, RopeCurve, RopeMesh, SoftShellMesh, SoftSolidMesh};

/// The method that draws one kind of object with a closed surface, through these `buffers`.
macro_rules! closed_surface {
    ($method:ident, $object:ident, $buffers:ident) => {
        pub fn $method(
            &mut self,
            object: &plain::$object,
            lag: f32,
            (frame, mesh): (&Frame, &mut Mesh),
        ) -> Result {
            let buffers = &mut self.$buffers;
            buffers.update(object, 0.0)?;
            buffers.positions().clone_into(&mut self.points);
            buffers.update(object, 1.0)?;
            trace_back(&mut self.points, buffers.positions(), lag);
            frame.write_vertices(mesh, &self.points, buffers.normals());
            drawing::cover(&self.points, buffers.faces(), &mut self.triangles);
            mesh.insert_indices(Indices::U32(self.triangles.as_flattened().to_vec()));
            if self.version.replace(buffers.version()) != Some(buffers.version()) {
                let has_uvs = buffers.uvs().iter().any(|&uv| uv != [0.0; 2]);
                let uvs =
                    if has_uvs { buffers.uvs().to_vec() } else { projected_uvs(&self.points) };
                mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, uvs);
            }
            Ok(())
        }
    };
}

/// The buffers for drawing one entity. Each method draws its object `lag` steps behind the latest.
///
/// The library interpolates over one step. With substeps, bevy_rapier draws bodies further back than that, and the
/// latest step's motion is then traced back as far.
#[derive(Component, Default)]
pub(super) struct Sketch {
    curve: RopeCurve,
    tube: RopeMesh,
    cloth: ClothMesh,
    skin: SoftShellMesh,
    surface: SoftSolidMesh,
    points: Vec<Vect>,
    distances: Vec<f32>,
    triangles: Vec<[u32; 3]>,
    /// That of the triangles and texture coordinates in the mesh.
    pub version: Option<u64>,
}

type Result = std::result::Result<(), StretchError>;

impl Sketch {
    pub fn rope(
        &mut self,
        rope: &plain::Rope,
        lag: f32,
        radius: Option<f32>,
        to: (&Frame, &mut Mesh),
    ) -> Result {
        self.points.clear();
        self.points.extend(rope.interpolated(0.0));
        trace_back(&mut self.points, rope.positions(), lag);
        self.distances.clear();
        self.distances.extend(rope.distances());
        self.tube(radius.unwrap_or(rope.radius()), to)
    }

    /// A line through `points`, with a texture that is as long as the line.
    pub fn line(
        &mut self,
        points: impl IntoIterator<Item = Vect>,
        radius: f32,
        to: (&Frame, &mut Mesh),
    ) -> Result {
        self.points.clear();
        self.points.extend(points);
        let steps = self.points.windows(2).map(|pair| pair[0].distance(pair[1]));
        self.distances.clear();
        self.distances.extend([0.0].into_iter().chain(steps).scan(0.0, |along, step| {
            *along += step;
            Some(*along)
        }));
        self.tube(radius, to)
    }

    fn tube(&mut self, radius: f32, (frame, mesh): (&Frame, &mut Mesh)) -> Result {
        self.curve.update_from(&self.points, &self.distances, radius)?;
        self.tube.update(&self.curve);
        frame.write_vertices(mesh, self.tube.positions(), self.tube.normals());
        write_faces(mesh, self.tube.triangles(), self.tube.uvs().to_vec());
        Ok(())
    }

    pub fn cloth(
        &mut self,
        cloth: &plain::Cloth,
        lag: f32,
        (frame, mesh): (&Frame, &mut Mesh),
    ) -> Result {
        let buffers = &mut self.cloth;
        buffers.update(cloth, (1.0 - lag).max(0.0))?;
        buffers.positions().clone_into(&mut self.points);
        if lag > 1.0 {
            buffers.update(cloth, 1.0)?;
            trace_back(&mut self.points, buffers.positions(), lag);
        }
        frame.write_vertices(mesh, &self.points, buffers.normals());
        if self.version.replace(buffers.version()) != Some(buffers.version()) {
            write_faces(mesh, buffers.triangles(), buffers.uvs().to_vec());
        }
        Ok(())
    }

    closed_surface!(soft_shell, SoftShell, skin);
    closed_surface!(soft_solid, SoftSolid, surface);
}

/// Takes `points` from where they were before the latest step to where they were `lag` steps ago.
fn trace_back(points: &mut [Vect], latest: &[Vect], lag: f32) {
    points
        .iter_mut()
        .zip(latest)
        .for_each(|(point, &latest)| *point = latest + (*point - latest) * lag);
}

fn write_faces(mesh: &mut Mesh, triangles: &[[u32; 3]], uvs: Vec<[f32; 2]>) {
    mesh.insert_indices(Indices::U32(triangles.as_flattened().to_vec()));
    mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, uvs);
}

/// Those of a picture that just covers the points, seen along z.
fn projected_uvs(points: &[Vect]) -> Vec<[f32; 2]> {
    let flat = || points.iter().map(|point| Vec2::new(point.x, -point.y));
    let (least, most) = (flat().fold(Vec2::MAX, Vec2::min), flat().fold(Vec2::MIN, Vec2::max));
    flat().map(|point| ((point - least) / (most - least)).into()).collect()
}
