//! Describing a soft body.

use std::borrow::Cow;

use super::SoftShell;
use super::common::collision::{Surface, surface_setters};
use super::common::rapier::*;
use super::common::solver::xpbd::{
    Hull, Layout, ParticleBody, Source, hull_setters, lump_masses, wind_outwards,
};
use super::common::{skin, space};
use super::lattice::Lattice;
use super::rigid_motion::RigidMotion;
use super::shape_matching::ShapeMatching;
use super::volume::Volume;
use crate::base::{Label, Result, STANDARD_GRAVITY, check, label_setters};

/// The springs to a body's form are this many times as quick as its wobble.
const FORM_FREQUENCY: f32 = 3.0;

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
    subdivisions: Option<usize>,
    velocity: Vector,
    angular_velocity: AngVector,
    mass: f32,
    stiffness: f32,
    pressure: f32,
    damping_ratio: f32,
    thickness: Option<f32>,
    substeps: Option<usize>,
    one_way: bool,
    collide_objects: bool,
    surface: Surface,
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
        let vertices = vertices.into_iter().map(Into::into).collect();
        Self::new(
            Vector::ZERO,
            Outline::Mesh(Source { vertices, faces: faces.into_iter().collect() }),
        )
    }

    fn new(center: Vector, outline: Outline) -> Self {
        Self {
            center,
            outline,
            uvs: None,
            angular_velocity: AngVector::default(),
            subdivisions: None,
            velocity: Vector::ZERO,
            mass: 1.0,
            stiffness: 0.5,
            pressure: 1.0,
            damping_ratio: 0.25,
            thickness: None,
            substeps: None,
            one_way: false,
            collide_objects: false,
            surface: Surface::default(),
            label: Label::default(),
        }
    }

    /// The detail `n` of a ball or a box, from 0 to 5. In 3D a ball has `10·4ⁿ + 2` particles and a box
    /// `6·4ⁿ + 2`. In 2D both have `8·2ⁿ`. Default: 2.
    pub fn subdivisions(mut self, subdivisions: usize) -> Self {
        self.subdivisions = Some(subdivisions);
        self
    }

    /// Its velocity at the start, in m/s. Default: zero.
    pub fn velocity(mut self, velocity: impl Into<Vector>) -> Self {
        self.velocity = velocity.into();
        self
    }

    /// Its spin at the start, in rad/s. Default: zero.
    pub fn angular_velocity(mut self, spin: impl Into<AngVector>) -> Self {
        self.angular_velocity = spin.into();
        self
    }

    /// The texture coordinates of each vertex, for drawing. Default: zeros.
    pub fn uvs(mut self, uvs: impl IntoIterator<Item = [f32; 2]>) -> Self {
        self.uvs = Some(uvs.into_iter().collect());
        self
    }

    /// In kg. Default: 1.
    pub fn mass(mut self, mass: f32) -> Self {
        self.mass = mass;
        self
    }

    /// How firmly the skin holds its shape, from 0 (a water balloon) to 1 (a soft rubber ball). A value sags
    /// alike under standard gravity whatever the mass, size, detail and substeps. Default: 0.5.
    pub fn stiffness(mut self, stiffness: f32) -> Self {
        self.stiffness = stiffness;
        self
    }

    /// The volume that it keeps, as a share of its volume at the start, from 0.01 to 100. Default: 1.
    pub fn pressure(mut self, pressure: f32) -> Self {
        self.pressure = pressure;
        self
    }

    /// How fast it stops wobbling, as a share of critical damping: 0 never, and 1 at once. It leaves flight and
    /// spin alone. Default: 0.25.
    pub fn damping_ratio(mut self, ratio: f32) -> Self {
        self.damping_ratio = ratio;
        self
    }

    /// How far from a collider the particles rest, in m. Default: 1 % of its radius, or of half its
    /// width.
    pub fn thickness(mut self, thickness: f32) -> Self {
        self.thickness = Some(thickness);
        self
    }

    /// Substeps in each step at an effort of 1, up to 1,024. Default: enough for the skin's stiffness.
    pub fn substeps(mut self, substeps: usize) -> Self {
        self.substeps = Some(substeps);
        self
    }

    hull_setters!();
    surface_setters!();
    label_setters!();

    pub(crate) fn build(self, length_unit: f32) -> Result<SoftShell> {
        let center = check::vector("center", self.center)?;
        let velocity = check::vector("velocity", self.velocity)?;
        check::vector("angular_velocity", space::angular_parts(self.angular_velocity))?;
        let mass = check::positive("mass", self.mass)?;
        let stiffness = check::within("stiffness", self.stiffness, 0.0..=1.0)?;
        let pressure = super::check_pressure(self.pressure)?;
        let damping = check::non_negative("damping_ratio", self.damping_ratio)?;
        let (substeps, surface) = (check::substeps(self.substeps)?, self.surface.checked()?);

        let source = self.source()?;
        let mut mesh = source.weld("faces")?;
        let Source { faces: given, .. } = source.into_owned();
        let mut turned = vec![false; given.len()];
        for (turn, face) in wind_outwards(&mut mesh)?.into_iter().zip(&mesh.kept) {
            turned[*face] = turn;
        }
        let (points, faces, vertices) = (mesh.points, mesh.faces, mesh.particles.into_iter());
        let layout = Layout::new((vertices, &points), (given, turned), self.uvs.as_deref())?;

        let corners = |face: &[u32; DIM]| face.map(|corner| points[corner as usize]);
        let sizes = faces.iter().map(|face| (*face, skin::area_vector(&corners(face)).length()));
        let moments = faces.iter().map(corners).map(|it| skin::area_vector(&it).dot(it[0]));
        // `DIM`·volume ÷ surface, which for a box is half its width.
        let depth = moments.sum::<f32>() / sizes.clone().map(|(_, size)| size).sum::<f32>();
        let (radius, masses) = match self.outline {
            Outline::Ball(radius) => (radius, vec![mass / points.len() as f32; points.len()]),
            _ => (depth, lump_masses(mass, points.len(), sizes)),
        };
        let thickness = check::positive("thickness", self.thickness.unwrap_or(0.01 * radius))?;

        // The skin's modulus is a multiple of weight ÷ radius, so that every size sags alike.
        let firmness = (1.0 + 3.0 * stiffness) * (1.0 + 3.0 * stiffness);
        let wobble_squared = firmness * firmness * STANDARD_GRAVITY * length_unit / radius;
        let edge_stiffness = skin::edge_stiffness(0.25 * mass * wobble_squared, points.len());
        let lattice = Lattice::new(points, &faces, edge_stiffness);
        let (particles, spacing, wobble) =
            (lattice.particles(), lattice.spacing, wobble_squared.sqrt());

        let members = lattice.rest.iter().zip(masses).enumerate().map(|(i, (&x, m))| (i, x, m));
        let Self { one_way, collide_objects, .. } = self;
        let hull = Hull { surface, thickness, spacing, faces, one_way, collide_objects };
        let mut body = ParticleBody::new(particles, center + mesh.origin, members, hull);
        let middle = RigidMotion::of(&body.particles).center();
        body.launch(velocity, self.angular_velocity, middle);

        let is_ball = matches!(self.outline, Outline::Ball(_));
        let mut shell = SoftShell {
            label: self.label,
            shape_matching: (!is_ball)
                .then(|| ShapeMatching::new(&body.particles, FORM_FREQUENCY * wobble)),
            body,
            layout,
            lattice,
            mass,
            calming: 2.0 * damping * wobble,
            substeps,
            pressure,
            gravity: Vector::ZERO,
            flight: None,
            inflation: 1.0,
            rest_volume: 0.0,
            volume: 0.0,
            interior: Volume::default(),
        };
        shell.volume = shell.interior.measure(&shell.body);
        shell.rest_volume = shell.volume;
        Ok(shell)
    }

    fn source(&self) -> Result<Cow<'_, Source<DIM>>> {
        let subdivisions = check::within("subdivisions", self.subdivisions.unwrap_or(2), 0..=5)?;
        let ((points, faces), scale) = match self.outline {
            Outline::Mesh(ref mesh) => {
                let unset = self.subdivisions.is_none();
                check::require(unset, "subdivisions", subdivisions, "left out for a mesh")?;
                return Ok(Cow::Borrowed(mesh));
            }
            Outline::Ball(radius) => {
                (skin::ball(subdivisions), Vector::splat(check::size("radius", radius)?))
            }
            Outline::Cuboid(half) => {
                half.to_array()
                    .into_iter()
                    .try_for_each(|x| check::size("half_extents", x).map(drop))?;
                (skin::cube(subdivisions), half)
            }
        };
        let vertices = points.into_iter().map(|point| point * scale).collect();
        Ok(Cow::Owned(Source { vertices, faces }))
    }
}
