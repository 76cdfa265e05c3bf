//! Describing a soft body.

use std::borrow::Cow;

use super::SoftShell;
use super::common::rapier::*;
use super::common::skin;
use super::common::solver::xpbd::{
    Drive, Launch, ParticleBody, PinPlan, Source, bulk_builder_methods, lump_masses,
    pin_builder_methods,
};
use super::common::world::{Anchor, Sites};
use super::lattice::Lattice;
use super::settings::{Material, properties};
use super::shape_matching::ShapeMatching;
use super::volume::Volume;
use crate::base::{
    Label, Result, SoftBodyBasis, SoftBodySettings, check, label_setters, soft_body_builder_methods,
};

#[derive(Clone, Debug)]
enum Outline {
    Ball(f32),
    Cuboid(Vector),
    Mesh(Source<DIM>),
}

/// Describes a [`SoftShell`]. Its values are checked when it is added.
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias = "SoftBodyBuilder")]
pub struct SoftShellBuilder {
    center: Vector,
    outline: Outline,
    uvs: Option<Vec<[f32; 2]>>,
    launch: Launch,
    pins: PinPlan,
    settings: SoftBodySettings,
    label: Label,
}

impl SoftShellBuilder {
    /// A ball (a disc in 2D) around `center`, in m.
    pub fn ball(center: impl Into<Vector>, radius: f32) -> Self {
        Self::new(center.into(), Outline::Ball(radius))
    }

    /// A box around `center` that reaches `half_extents` along each axis, in m.
    pub fn cuboid(center: impl Into<Vector>, half_extents: impl Into<Vector>) -> Self {
        Self::new(center.into(), Outline::Cuboid(half_extents.into()))
    }

    /// Any closed mesh, with its `vertices` in world space, in m. Its `faces` are triangles in 3D and
    /// edges in 2D.
    ///
    /// Vertices that lie in one place become one particle, and faces may be wound either way.
    pub fn mesh(
        vertices: impl IntoIterator<Item = impl Into<Vector>>,
        faces: impl IntoIterator<Item = [u32; DIM]>,
    ) -> Self {
        Self::new(Vector::ZERO, Outline::Mesh(Source::new(vertices, faces)))
    }

    fn new(center: Vector, outline: Outline) -> Self {
        Self {
            center,
            outline,
            uvs: None,
            launch: Launch::default(),
            pins: PinPlan::default(),
            settings: SoftBodySettings::default(),
            label: Label::default(),
        }
    }

    bulk_builder_methods!();
    pin_builder_methods!();
    soft_body_builder_methods!();
    label_setters!();

    pub(crate) fn build(self, length_unit: f32, sites: Option<Sites<'_>>) -> Result<SoftShell> {
        let center = check::vector("center", self.center)?;
        self.launch.check()?;
        self.settings.check_given()?;
        let mass = self.settings.mass();

        let (mesh, layout) = self.source()?.close(self.uvs.as_deref())?;
        let (points, faces) = (mesh.points, mesh.faces);

        let corners = |face: &[u32; DIM]| face.map(|corner| points[corner as usize]);
        let sizes = faces.iter().map(|face| (*face, skin::area_vector(&corners(face)).length()));
        let moments = faces.iter().map(corners).map(|it| skin::area_vector(&it).dot(it[0]));
        // `DIM`·volume ÷ surface, which for a box is half its width.
        let depth = moments.sum::<f32>() / sizes.clone().map(|(_, size)| size).sum::<f32>();
        let (radius, masses) = match self.outline {
            Outline::Ball(radius) => (radius, vec![mass / points.len() as f32; points.len()]),
            _ => (depth, lump_masses(mass, points.len(), sizes)),
        };
        let settings = SoftBodySettings {
            basis: SoftBodyBasis {
                length_unit,
                radius,
                is_mesh: matches!(self.outline, Outline::Mesh(_)),
            },
            ..self.settings
        };
        settings.check_derived()?;

        let material = Material::of(&settings, None, points.len());
        let lattice = Lattice::new(points, &faces, material.edge_stiffness, material.prestrain);

        let members = lattice.rest.iter().zip(masses).enumerate().map(|(i, (&x, m))| (i, x, m));
        let (origin, skin) = (center + mesh.origin, (faces, lattice.spacing));
        let mut body =
            ParticleBody::new(lattice.particles(), origin, members, skin, properties(&settings));
        self.launch.apply(&mut body);
        self.pins.fasten(&mut body, |vertex| layout.particle_of(vertex), sites)?;

        let is_ball = matches!(self.outline, Outline::Ball(_));
        let mut shell = SoftShell {
            label: self.label,
            shape_matching: (!is_ball)
                .then(|| ShapeMatching::new(&body.particles, material.matching_frequency)),
            body,
            layout,
            lattice,
            settings,
            calming: material.calming,
            drive: Drive::default(),
            latest: Default::default(),
            inflation: 1.0,
            filling: None,
            rest_volume: 0.0,
            volume: 0.0,
            interior: Volume::default(),
        };
        shell.volume = shell.interior.measure(&shell.body);
        shell.rest_volume = shell.volume;
        shell.fill_at_first();
        Ok(shell)
    }

    fn source(&self) -> Result<Cow<'_, Source<DIM>>> {
        let subdivisions = self.settings.subdivisions();
        match self.outline {
            Outline::Ball(radius) => Source::ball(radius, subdivisions).map(Cow::Owned),
            Outline::Cuboid(half) => Source::cuboid(half, subdivisions).map(Cow::Owned),
            Outline::Mesh(ref mesh) => {
                let unset = self.settings.subdivisions.is_none();
                check::require(unset, "subdivisions", subdivisions, "left out for a mesh")?;
                Ok(Cow::Borrowed(mesh))
            }
        }
    }
}
