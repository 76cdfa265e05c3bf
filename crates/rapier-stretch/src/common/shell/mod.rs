//! Soft bodies: a closed skin of edges around a fixed volume.

mod builder;
mod bulk;
mod form;
mod lattice;
#[cfg(feature = "serde")]
mod save;
mod volume;

pub use builder::SoftShellBuilder;

use super::StretchEvent;
use super::contact::check_pose;
use super::crowd::{Deformable, Tick};
use super::mesh::Layout;
use super::rapier::*;
use super::surroundings::Surroundings;
use super::swarm::{ParticleHit, Swarm, swarm_getters};
use crate::error::Result;
use crate::label::{Label, label_getters};
use crate::{EventKind, check, clock};
use bulk::Bulk;
use form::Form;
use lattice::Lattice;
use volume::Volume;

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
    lattice: Lattice,
    /// A ball needs none.
    form: Option<Form>,
    mass: f32,
    /// The rate at which motion that is not rigid dies away, in 1/s.
    calming: f32,
    substeps: Option<usize>,
    pressure: f32,
    /// The pressure in effect, on its way to `pressure`.
    inflation: f32,
    rest_volume: f32,
    volume: f32,
    /// In this step.
    gravity: Vector,
    /// Its motion at the start of this step, if nothing is near enough to change its momenta.
    flight: Option<Bulk>,
    interior: Volume,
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

    /// Moves it at once: each point `x` goes to `motion * x`. It keeps its shape and gains no speed.
    pub fn teleport(&mut self, motion: Pose) -> Result<()> {
        self.swarm.carry(check_pose("motion", motion)?);
        if let Some(form) = &mut self.form {
            form.rotation = (motion.rotation * form.rotation).normalize();
        }
        Ok(())
    }
}

impl Deformable for SoftShell {
    fn swarm(&self) -> &Swarm {
        &self.swarm
    }

    fn swarm_mut(&mut self) -> &mut Swarm {
        &mut self.swarm
    }

    fn self_collision(&self) -> Option<&[Vector]> {
        None
    }

    fn is_closed(&self) -> bool {
        true
    }

    fn begin_step(&mut self, around: &Surroundings<'_>, _: &mut dyn FnMut(StretchEvent)) -> usize {
        self.gravity = around.gravity * self.swarm.surface.gravity_scale;
        self.calm(around.dt);
        self.swarm.follow_partners(around);
        self.swarm.find_contacts(around, self.swarm.spacing + self.swarm.speed() * around.dt);
        self.flight = self.swarm.contacts.is_empty().then(|| Bulk::of(&self.swarm.particles));
        self.substeps.unwrap_or_else(|| self.default_substeps(around.dt))
    }

    fn deform(&mut self, &Tick { h, dt, elapsed, .. }: &Tick) {
        self.swarm.begin_substep(elapsed, h, dt);
        self.inflate(h);
        self.swarm.particles.predict(self.gravity.into(), 0.0, h);
        if let Some(form) = &mut self.form {
            form.solve(&mut self.swarm.particles, libm::powf(self.inflation, 1.0 / DIM as f32), h);
        }
        self.swarm.particles.solve_gathered_edges(&self.lattice.edges, 1.0, h);
        self.interior.solve(&mut self.swarm, self.inflation * self.rest_volume);
    }

    fn settle(&mut self, &Tick { h, remaining, .. }: &Tick) {
        self.swarm.solve_contacts(remaining, h);
        self.swarm.particles.settle(h);
    }

    fn end_step(&mut self, dt: f32, emit: &mut dyn FnMut(StretchEvent)) {
        if let Some(start) = self.flight {
            self.restore_momenta(start.drift() + self.gravity * dt, start.whirl());
        }
        self.swarm.publish();
        if self.swarm.faulted {
            emit(StretchEvent::new(EventKind::Fault, &self.label, self.center()));
        } else {
            self.volume = self.interior.measure(&self.swarm);
        }
    }
}

impl SoftShell {
    fn default_substeps(&self, dt: f32) -> usize {
        let loaded = (DENT * self.swarm.spacing * self.mass / self.swarm.contacts.burden).sqrt();
        let form_frequency = self.form.as_ref().map_or(0.0, |form| form.frequency);
        let longest = (EDGE_RESOLUTION / self.lattice.frequency(self.mass).max(form_frequency))
            .min(LONGEST_SUBSTEP)
            .min(loaded.max(SHORTEST_SUBSTEP))
            .min(self.swarm.longest_substep());
        clock::substeps(dt, longest, check::MAX_SUBSTEPS)
    }

    /// A skin under pressure, solved one edge after another, pushes itself round a little. In flight
    /// nothing would stop that from adding up.
    fn restore_momenta(&mut self, drift: Vector, whirl: AngVector) {
        let now = Bulk::of(&self.swarm.particles);
        let spin = now.spin_for(whirl - now.whirl());
        now.steer(&mut self.swarm.particles, drift - now.drift(), spin, 0.0);
    }

    fn inflate(&mut self, h: f32) {
        let growth = 1.0 + INFLATION_RATE * h;
        self.inflation = self.pressure.clamp(self.inflation / growth, self.inflation * growth);
    }

    /// Draws each velocity towards the body's rigid motion, which keeps both momenta. On a solid the
    /// spin dies away too, by the share of the skin that lies there: that is its rolling resistance.
    fn calm(&mut self, dt: f32) {
        let swarm = &mut self.swarm;
        let resting = swarm.contacts.resting as f32 / swarm.slots.len() as f32;
        let lost = |rate: f32| 1.0 - 1.0 / (1.0 + rate * dt);
        let (calmed, braked) =
            (lost(self.calming), lost(ROLLING_RESISTANCE * self.calming * resting));
        let bulk = Bulk::of(&swarm.particles);
        let spin = bulk.spin_for(bulk.whirl());
        bulk.steer(&mut swarm.particles, Vector::ZERO, spin * (calmed - braked), calmed);
    }
}
