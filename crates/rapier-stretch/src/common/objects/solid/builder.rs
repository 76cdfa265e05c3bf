//! Describing a solid.

use super::cage::{Cage, Shape, right_handed, surface_of};
use super::common::collision::{FaceTree, edges_of};
use super::common::rapier::*;
use super::common::skin;
use super::common::solver::xpbd::{
    Launch, Layout, ParticleBody, PinPlan, Source, Welded, bulk_builder_methods,
    pin_builder_methods,
};
use super::common::world::{Anchor, Sites};
use super::embedding::Embedding;
use super::material::properties;
use super::{SoftSolid, fill};
use crate::base::{
    Label, Result, SolidBasis, SolidSettings, StretchError, check, label_setters,
    solid_builder_methods,
};

/// By default a solid is about this many cubes, or squares in 2D.
const USUAL_CUBES: f32 = if DIM == 3 { 200.0 } else { 60.0 };
/// A box that is more than this many times as long as it is thick can fold onto itself.
const SLENDER: f32 = 4.0;
/// The detail of the surface that a ball or a box is drawn with.
const SUBDIVISIONS: usize = 3;

#[derive(Clone, Debug)]
enum Outline {
    Ball(f32),
    Cuboid(Vector),
    Mesh(Source<DIM>),
    Cells(Source<{ DIM + 1 }>),
}

/// Describes a [`SoftSolid`]. Its values are checked when it is added.
#[derive(Clone, Debug)]
#[must_use]
pub struct SoftSolidBuilder {
    center: Vector,
    outline: Outline,
    uvs: Option<Vec<[f32; 2]>>,
    launch: Launch,
    pins: PinPlan,
    settings: SolidSettings,
    label: Label,
}

/// Cells, and the surface that is drawn on them. Both are relative to `origin`.
struct Form {
    origin: Vector,
    cage: Cage,
    surface: Layout<DIM>,
    points: Vec<Vector>,
    volume: f32,
    size: f32,
}

impl SoftSolidBuilder {
    /// A ball (a disc in 2D) around `center`, in m.
    pub fn ball(center: impl Into<Vector>, radius: f32) -> Self {
        Self::new(center.into(), Outline::Ball(radius))
    }

    /// A box around `center` that reaches `half_extents` along each axis, in m.
    pub fn cuboid(center: impl Into<Vector>, half_extents: impl Into<Vector>) -> Self {
        Self::new(center.into(), Outline::Cuboid(half_extents.into()))
    }

    /// What is inside a closed mesh that does not cross itself. Its `vertices` are in world space, in m, and its `faces` are
    /// triangles in 3D and edges in 2D.
    ///
    /// Vertices that lie in one place are joined, and faces may be wound either way.
    pub fn mesh(
        vertices: impl IntoIterator<Item = impl Into<Vector>>,
        faces: impl IntoIterator<Item = [u32; DIM]>,
    ) -> Self {
        Self::new(Vector::ZERO, Outline::Mesh(Source::new(vertices, faces)))
    }

    /// Your own `cells`, which are tetrahedra in 3D and triangles in 2D, with their corners in any order. The `vertices` are in
    /// world space, in m. The smallest cell sets the substeps.
    #[doc(alias = "tetrahedra")]
    pub fn cells(
        vertices: impl IntoIterator<Item = impl Into<Vector>>,
        cells: impl IntoIterator<Item = [u32; DIM + 1]>,
    ) -> Self {
        Self::new(Vector::ZERO, Outline::Cells(Source::new(vertices, cells)))
    }

    fn new(center: Vector, outline: Outline) -> Self {
        Self {
            center,
            outline,
            uvs: None,
            launch: Launch::default(),
            pins: PinPlan::default(),
            settings: SolidSettings::default(),
            label: Label::default(),
        }
    }

    bulk_builder_methods!();
    pin_builder_methods!();
    solid_builder_methods!();
    label_setters!();

    pub(crate) fn build(self, sites: Sites<'_>) -> Result<SoftSolid> {
        let center = check::vector("center", self.center)?;
        self.launch.check()?;
        self.settings.check_given()?;

        let Form { origin, cage, surface, points, volume, size } = self.form()?;
        let can_fold = match self.outline {
            Outline::Ball(_) => false,
            Outline::Cuboid(half) => half.max_element() > SLENDER * half.min_element(),
            Outline::Mesh(_) | Outline::Cells(_) => true,
        };
        let basis = SolidBasis {
            length_unit: sites.world.length_unit(),
            dimensions: DIM,
            volume,
            size,
            stoutness: 0.0,
            can_fold,
        };
        let settings = SolidSettings { basis, ..self.settings };
        settings.check_derived()?;

        let shapes = cage.shapes();
        let volumes = cage.lumped_volumes(&shapes);
        let density = settings.mass() / volumes.iter().sum::<f32>();
        let members = cage
            .rest
            .iter()
            .zip(volumes)
            .enumerate()
            .map(|(i, (&x, volume))| (i, x, density * volume));
        let mut body = ParticleBody::new(
            cage.particles(),
            center + origin,
            members,
            cage.skin(),
            properties(&settings),
        );
        self.launch.apply(&mut body);
        let layout = Embedding::new(surface, &points, (&cage, &shapes), size);
        self.pins.fasten(&mut body, |vertex| layout.particle_of(vertex), Some(sites))?;
        let mut solid = SoftSolid::new(self.label, settings, (cage, &shapes), body, layout);
        solid.measure_reach();
        Ok(solid)
    }

    fn form(&self) -> Result<Form> {
        match self.outline {
            Outline::Ball(radius) => self.fill(&Source::ball(radius, SUBDIVISIONS)?),
            Outline::Cuboid(half) => self.fill(&Source::cuboid(half, SUBDIVISIONS)?),
            Outline::Mesh(ref mesh) => self.fill(mesh),
            Outline::Cells(ref cells) => self.take_cells(cells),
        }
    }

    fn fill(&self, given: &Source<DIM>) -> Result<Form> {
        let (mesh, surface) = given.close(self.uvs.as_deref())?;
        let tree = FaceTree::new(&mesh.points, &mesh.faces);
        if matches!(self.outline, Outline::Mesh(_)) {
            check_uncrossed(&mesh, &tree)?;
        }
        let moment = |face: &[u32; DIM]| {
            let corners = face.map(|it| mesh.points[it as usize]);
            f64::from(skin::area_vector(&corners).dot(corners[0]))
        };
        let volume = mesh.faces.iter().map(moment).sum::<f64>() as f32 / DIM as f32;
        let size =
            self.settings.cell_size.unwrap_or(libm::powf(volume / USUAL_CUBES, 1.0 / DIM as f32));
        let cage = fill::cage(&tree, Aabb::from_points_ref(&mesh.points), size)?;
        Ok(Form { origin: mesh.origin, cage, surface, points: mesh.points, volume, size })
    }

    fn take_cells(&self, given: &Source<{ DIM + 1 }>) -> Result<Form> {
        if let Some(size) = self.settings.cell_size {
            return Err(StretchError::invalid(
                "cell_size",
                size,
                "left out for a solid with cells of your own",
            ));
        }
        let Welded { origin, points, particles, faces: cells, .. } = given.weld("cells")?;
        let cells: Vec<_> = cells.into_iter().map(|cell| right_handed(cell, &points)).collect();
        let mut vertex_of = vec![0; points.len()];
        particles
            .iter()
            .enumerate()
            .rev()
            .for_each(|(vertex, &point)| vertex_of[point as usize] = vertex as u32);
        let faces = surface_of(&cells)
            .into_iter()
            .map(|face| face.map(|it| vertex_of[it as usize]))
            .collect();
        let cage = Cage::new(&points, cells)?;
        let surface = Layout::new(
            (particles.into_iter(), &points),
            (faces, Vec::new()),
            self.uvs.as_deref(),
        )?;

        let volume: f32 = cage.cells.iter().map(|cell| Shape::volume(cage.corners(cell))).sum();
        let cubes = cage.cells.len() as f32 / skin::CELLS_OF_CUBE.len() as f32;
        Ok(Form {
            origin,
            cage,
            surface,
            points,
            volume,
            size: libm::powf(volume / cubes, 1.0 / DIM as f32),
        })
    }
}

/// A surface that crosses itself has no one inside.
fn check_uncrossed(mesh: &Welded<DIM>, tree: &FaceTree<'_>) -> Result<()> {
    for edge in edges_of(&mesh.faces) {
        let ends = edge.map(|it| mesh.points[it as usize]);
        if tree.crossings(ends).next().is_some() {
            let vertices = edge
                .map(|point| mesh.particles.iter().position(|&it| it == point).unwrap_or_default());
            let place = (mesh.origin + ends[0].midpoint(ends[1])).to_array();
            let value = format_args!(
                "crossed by the edge between the vertices {vertices:?}, near {place:?}"
            );
            return Err(StretchError::invalid(
                "faces",
                value,
                "a surface that does not cross itself",
            ));
        }
    }
    Ok(())
}
