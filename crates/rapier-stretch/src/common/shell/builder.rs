//! Describing a soft body.

use std::collections::BTreeSet;

use super::super::contact::{Surface, surface_setters};
use super::super::rapier::*;
use super::super::skin;
use super::super::swarm::{Hull, Swarm, one_way_setter};
use super::SoftShell;
use crate::error::Result;
use crate::label::{Label, label_setters};
use crate::particles::{Edges, Particles};
use crate::{STANDARD_GRAVITY, check};

/// Describes a [`SoftShell`]. Its values are checked when it is added.
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias = "SoftBodyBuilder")]
pub struct SoftShellBuilder {
    center: Vector,
    radius: f32,
    subdivisions: usize,
    velocity: Vector,
    mass: f32,
    stiffness: f32,
    pressure: f32,
    damping: f32,
    thickness: Option<f32>,
    substeps: Option<usize>,
    one_way: bool,
    surface: Surface,
    label: Label,
}

impl SoftShellBuilder {
    /// A ball (a disc in 2D) around `center`, in m.
    pub fn ball(center: impl Into<Vector>, radius: f32) -> Self {
        Self {
            center: center.into(),
            radius,
            subdivisions: 2,
            velocity: Vector::ZERO,
            mass: 1.0,
            stiffness: 0.5,
            pressure: 1.0,
            damping: 0.25,
            thickness: None,
            substeps: None,
            one_way: false,
            surface: Surface::default(),
            label: Label::default(),
        }
    }

    /// The detail `n` of the skin, from 0 to 5: `10·4ⁿ + 2` particles in 3D and `8·2ⁿ` in 2D.
    /// Default: 2.
    pub fn subdivisions(mut self, subdivisions: usize) -> Self {
        self.subdivisions = subdivisions;
        self
    }

    /// Its velocity at the start, in m/s. Default: zero.
    pub fn velocity(mut self, velocity: impl Into<Vector>) -> Self {
        self.velocity = velocity.into();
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

    /// How fast it stops wobbling, as a damping ratio: 0 never, and 1 at once. It leaves flight and
    /// spin alone. Default: 0.25.
    pub fn damping(mut self, ratio: f32) -> Self {
        self.damping = ratio;
        self
    }

    /// How far from a collider the particles rest, in m. Default: 1 % of the radius.
    pub fn thickness(mut self, thickness: f32) -> Self {
        self.thickness = Some(thickness);
        self
    }

    /// Substeps in each step, up to 1,024. Default: enough for the skin's stiffness.
    pub fn substeps(mut self, substeps: usize) -> Self {
        self.substeps = Some(substeps);
        self
    }

    one_way_setter!();
    surface_setters!();
    label_setters!();

    pub(crate) fn build(self, length_unit: f32) -> Result<SoftShell> {
        let center = check::vector("center", self.center)?;
        let radius = check::size("radius", self.radius)?;
        let subdivisions = check::within("subdivisions", self.subdivisions, 0..=5)?;
        let velocity = check::vector("velocity", self.velocity)?;
        let mass = check::positive("mass", self.mass)?;
        let stiffness = check::within("stiffness", self.stiffness, 0.0..=1.0)?;
        let pressure = super::check_pressure(self.pressure)?;
        let damping = check::non_negative("damping", self.damping)?;
        let thickness = check::positive("thickness", self.thickness.unwrap_or(0.01 * radius))?;
        let (substeps, surface) = (check::substeps(self.substeps)?, self.surface.checked()?);

        let (points, faces) = skin::ball(subdivisions);
        let count = points.len();
        let spacing = radius * points[faces[0][0] as usize].distance(points[faces[0][1] as usize]);
        // The skin's modulus is a multiple of weight ÷ radius, so that every size sags alike.
        let firmness = (1.0 + 3.0 * stiffness) * (1.0 + 3.0 * stiffness);
        let wobble_squared = firmness * firmness * STANDARD_GRAVITY * length_unit / radius;
        let edge_stiffness = skin::edge_stiffness(0.25 * mass * wobble_squared, count);
        let edges = edges_of(&faces).into_iter().map(|[a, b]| {
            let rest = radius * points[a as usize].distance(points[b as usize]);
            ([a, b], rest, 1.0 / edge_stiffness)
        });
        let edges = Edges::new(edges, count as u32);

        let particle_mass = mass / count as f32;
        let members =
            points.iter().enumerate().map(|(i, &point)| (i, point * radius, particle_mass));
        let particles = Particles::new(count + 1, std::iter::once(0..count).collect());
        let hull = Hull { surface, thickness, spacing, faces, one_way: self.one_way };
        let mut swarm = Swarm::new(particles, center, members, hull);
        swarm.add_velocity(velocity);

        let mut shell = SoftShell {
            label: self.label,
            swarm,
            edges,
            mass,
            edge_frequency: (edge_stiffness / particle_mass).sqrt(),
            calming: 2.0 * damping * wobble_squared.sqrt(),
            substeps,
            pressure,
            inflation: 1.0,
            rest_volume: 0.0,
            volume: 0.0,
            gradient: vec![Vector::ZERO; count],
        };
        shell.volume = shell.measure_volume();
        shell.rest_volume = shell.volume;
        Ok(shell)
    }
}

fn edges_of(faces: &[[u32; DIM]]) -> BTreeSet<[u32; 2]> {
    let sides = faces.iter().flat_map(|face| (0..DIM).map(|i| (face[i], face[(i + 1) % DIM])));
    sides.map(|(a, b)| [a.min(b), a.max(b)]).collect()
}
