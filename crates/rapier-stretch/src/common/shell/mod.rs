//! Soft bodies: a closed skin of edges around a fixed volume.

mod builder;
mod form;

pub use builder::SoftShellBuilder;

use super::mesh::Layout;
use super::rapier::*;
use super::surroundings::Surroundings;
use super::swarm::{ParticleHit, Swarm, swarm_getters};
use super::{StretchEvent, skin, space};
use crate::error::Result;
use crate::label::{Label, label_getters};
use crate::particles::Edges;
use crate::{EventKind, check, clock};
use form::{Form, weighted_mean, weighted_spin};

/// By default, `ω·h` of an edge is at most this, so that one pass gives it its true stiffness.
const EDGE_RESOLUTION: f32 = 0.5;
/// The longest default substep, in s.
const LONGEST_SUBSTEP: f32 = 1.0 / 240.0;
/// In one default substep, the bodies on it press the whole skin in by at most this share of an edge.
const DENT: f32 = 0.005;
/// The shortest substep that they can ask for, in s.
const SHORTEST_SUBSTEP: f32 = 1.0 / 3840.0;
/// How fast the volume follows a new `pressure`, as a share of itself per second. All at once, the
/// skin would burst outwards and the body would jump.
const INFLATION_RATE: f32 = 3.0;

/// How much faster than its wobble a body that lay wholly on the ground would lose its spin.
const ROLLING_RESISTANCE: f32 = 4.0;

/// A soft body: an elastic skin that keeps its volume (its area in 2D).
#[derive(Clone, Debug)]
#[doc(alias = "SoftBody")]
pub struct SoftShell {
    pub(super) label: Label,
    /// A particle's slot is its index.
    pub(super) swarm: Swarm,
    pub(super) layout: Layout<DIM>,
    edges: Edges,
    /// A ball needs none.
    form: Option<Form>,
    mass: f32,
    /// Of one particle on one edge, in rad/s.
    edge_frequency: f32,
    /// The rate at which motion that is not rigid dies away, in 1/s.
    calming: f32,
    substeps: Option<usize>,
    pressure: f32,
    /// The pressure in effect, on its way to `pressure`.
    inflation: f32,
    rest_volume: f32,
    volume: f32,
    /// Scratch: the gradient of the volume at each particle.
    gradient: Vec<Vector>,
}

fn check_pressure(pressure: f32) -> Result<f32> {
    check::within("pressure", pressure, 0.01..=100.0)
}

impl SoftShell {
    label_getters!();
    swarm_getters!();

    /// The skin, as indices: triangles in 3D and edges in 2D, anticlockwise seen from outside.
    pub fn faces(&self) -> &[[u32; DIM]] {
        &self.swarm.faces
    }

    /// Its volume in m³, or its area in m² in 2D.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    /// Its volume, as a share of its volume at the start.
    pub fn volume_ratio(&self) -> f32 {
        self.volume / self.rest_volume
    }

    /// The volume that it keeps, as a share of its volume at the start.
    pub fn pressure(&self) -> f32 {
        self.pressure
    }

    /// Sets the [pressure](SoftShellBuilder::pressure). The volume follows within a fraction of a
    /// second: doubling takes a quarter.
    pub fn set_pressure(&mut self, pressure: f32) -> Result<()> {
        self.pressure = check_pressure(pressure)?;
        Ok(())
    }

    pub(super) fn step(&mut self, around: &Surroundings<'_>, mut emit: impl FnMut(StretchEvent)) {
        if self.swarm.faulted {
            return;
        }
        let _span = tracing::debug_span!("stretch.soft_body", name = self.name()).entered();
        let gravity = around.gravity * self.swarm.surface.gravity_scale;
        self.calm(around.dt);
        self.swarm.follow_partners(around);
        self.swarm.find_contacts(around, self.swarm.spacing + self.swarm.speed() * around.dt);
        let substeps = self.substeps.unwrap_or_else(|| self.default_substeps(around.dt));
        let h = around.dt / substeps as f32;

        let flight = self.swarm.contacts.is_empty().then(|| self.momenta());
        for left in (0..substeps).rev() {
            self.swarm.begin_substep((substeps - left - 1) as f32 * h, h, around.dt);
            self.inflate(h);
            self.swarm.particles.predict(gravity.into(), 0.0, h);
            if let Some(form) = &mut self.form {
                form.solve(&mut self.swarm, libm::powf(self.inflation, 1.0 / DIM as f32), h);
            }
            self.swarm.particles.solve_gathered_edges(&self.edges, 1.0, h);
            self.solve_volume();
            self.swarm.solve_contacts(left as f32 * h, h);
            self.swarm.particles.settle(h);
        }

        if let Some((drift, whirl)) = flight {
            self.restore_momenta(drift + gravity * around.dt, whirl);
        }

        self.swarm.publish();
        if self.swarm.faulted {
            emit(StretchEvent::new(EventKind::Fault, &self.label, self.center()));
        } else {
            self.volume = self.measure_volume();
        }
    }

    fn default_substeps(&self, dt: f32) -> usize {
        let loaded = (DENT * self.swarm.spacing * self.mass / self.swarm.contacts.burden).sqrt();
        let form_frequency = self.form.as_ref().map_or(0.0, |form| form.frequency);
        let longest = (EDGE_RESOLUTION / self.edge_frequency.max(form_frequency))
            .min(LONGEST_SUBSTEP)
            .min(loaded.max(SHORTEST_SUBSTEP))
            .min(self.swarm.longest_substep());
        clock::substeps(dt, longest, check::MAX_SUBSTEPS)
    }

    /// Its mean velocity, and its angular momentum about its centre of mass.
    fn momenta(&self) -> (Vector, AngVector) {
        let swarm = &self.swarm;
        let velocity = |slot| Vector::from(swarm.particles.velocity(slot));
        let (center, drift) =
            (weighted_mean(swarm, |i| swarm.local(i)), weighted_mean(swarm, velocity));
        let moment =
            |(i, &mass)| space::moment(swarm.local(i) - center, (velocity(i) - drift) * mass);
        (drift, swarm.masses.iter().enumerate().map(moment).sum())
    }

    /// A skin under pressure, solved one edge after another, pushes itself round a little. In flight
    /// nothing would stop that from adding up.
    fn restore_momenta(&mut self, drift: Vector, whirl: AngVector) {
        let (drift_now, whirl_now) = self.momenta();
        let swarm = &mut self.swarm;
        let center = weighted_mean(swarm, |slot| swarm.local(slot));
        let masses =
            swarm.masses.iter().enumerate().map(|(i, &mass)| (swarm.local(i) - center, mass));
        let spin = space::spin_for(masses, whirl - whirl_now);
        for slot in 0..swarm.masses.len() {
            let change = drift - drift_now + space::swing(spin, swarm.local(slot) - center);
            let velocity = Vector::from(swarm.particles.velocity(slot)) + change;
            swarm.particles.set_velocity(slot, velocity.into());
        }
    }

    fn inflate(&mut self, h: f32) {
        let growth = 1.0 + INFLATION_RATE * h;
        self.inflation = self.pressure.clamp(self.inflation / growth, self.inflation * growth);
    }

    /// Restores the volume `V` to its target, moving each particle along its gradient `∇ᵢV`.
    ///
    /// ```text
    /// xᵢ ← xᵢ + wᵢ·∇ᵢV · (target − V) / Σ wⱼ·|∇ⱼV|²
    /// ```
    fn solve_volume(&mut self) {
        let error = self.inflation * self.rest_volume - self.measure_volume();
        let (particles, gradients) = (&mut self.swarm.particles, self.gradient.iter().enumerate());
        let terms =
            gradients.clone().map(|(slot, g)| particles.inv_mass(slot) * g.length_squared());
        let weight: f32 = terms.sum();
        if weight > 0.0 {
            gradients.for_each(|(slot, &g)| particles.push(slot, (g * (error / weight)).into()));
        }
    }

    /// Fills in `gradient` and returns the volume, which by Euler's theorem is `Σ xᵢ·∇ᵢV / DIM`.
    fn measure_volume(&mut self) -> f32 {
        self.gradient.fill(Vector::ZERO);
        for face in &self.swarm.faces {
            let gradient = skin::volume_gradient(face.map(|i| self.swarm.local(i as usize)));
            for &corner in face {
                self.gradient[corner as usize] += gradient;
            }
        }
        let pivot = self.swarm.local(0);
        let terms =
            self.gradient.iter().enumerate().map(|(i, g)| g.dot(self.swarm.local(i) - pivot));
        terms.sum::<f32>() / DIM as f32
    }

    /// Draws each velocity towards the body's rigid motion, which keeps both momenta. On a solid the
    /// spin dies away too, by the share of the skin that lies there: that is its rolling resistance.
    fn calm(&mut self, dt: f32) {
        let (swarm, count) = (&mut self.swarm, self.gradient.len());
        let velocity = |slot| Vector::from(swarm.particles.velocity(slot));
        let (center, drift) =
            (weighted_mean(swarm, |i| swarm.local(i)), weighted_mean(swarm, velocity));
        let spin = weighted_spin(swarm, |i| (swarm.local(i) - center, velocity(i) - drift));
        let kept = 1.0 / (1.0 + self.calming * dt);
        let rolling =
            ROLLING_RESISTANCE * self.calming * swarm.contacts.resting as f32 / count as f32;
        let braking = spin * (rolling * dt / (1.0 + rolling * dt));
        for slot in 0..count {
            let arm = swarm.local(slot) - center;
            let rigid = drift + space::swing(spin, arm);
            let wobble = Vector::from(swarm.particles.velocity(slot)) - rigid;
            let velocity = rigid + wobble * kept - space::swing(braking, arm);
            swarm.particles.set_velocity(slot, velocity.into());
        }
    }
}
