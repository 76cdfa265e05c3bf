//! Soft bodies: a closed skin of edges around a fixed volume.

mod builder;
mod cusps;
mod lattice;
mod rigid_motion;
#[cfg(feature = "serde")]
mod save;
mod settings;
mod shape_matching;
mod volume;

pub use builder::SoftShellBuilder;

use super::common;
use crate::base::operations::SKIN_PARTICLE;
use crate::base::{
    EventKind, Label, Meter, Result, SoftBodySettings, SubstepCount, check, clock, label_getters,
};
use common::collision::{ColliderSource, Interior};
use common::rapier::*;
use common::solver::xpbd::{
    Deformable, Layout, ParticleBody, ParticleContact, ParticleHit, XpbdSubstep, particle_readings,
};
use common::world::{Environment, LONGEST_SUBSTEP, SHORTEST_SUBSTEP, StretchEvent, check_pose};
use lattice::Lattice;
use rigid_motion::{RigidMotion, cancel_torque};
use shape_matching::ShapeMatching;
use volume::Volume;

/// By default, `ω·h` of an edge is at most this, so that one pass gives it its true stiffness.
const EDGE_RESOLUTION: f32 = 0.5;
/// In one default substep, the bodies on it press the whole skin in by at most this share of an edge.
const DENT: f32 = 0.005;
/// The longest default substep, in s, of a body that can fold and is among others. Its skin may be one of many layers.
const PILED_SUBSTEP: f32 = 1.0 / 480.0;
/// How fast the volume follows a new `pressure`, as a share of itself per second. All at once, the
/// skin would burst outwards and the body would jump.
const INFLATION_RATE: f32 = 3.0;
/// Untangling deflates it to no less than this share of its volume. A slacker skin would crumple, and tangle again.
const LEAST_SHARE: f32 = 0.8;

/// How much faster than its wobble a body that lay wholly on the ground would lose its spin.
const ROLLING_RESISTANCE: f32 = 4.0;

/// A soft body: an elastic skin that keeps its volume (its area in 2D).
#[derive(Clone, Debug)]
#[doc(alias = "SoftBody")]
pub struct SoftShell {
    pub(crate) label: Label,
    /// A particle's slot is its index.
    pub(crate) body: ParticleBody,
    pub(crate) layout: Layout<DIM>,
    lattice: Lattice,
    /// A ball needs none.
    shape_matching: Option<ShapeMatching>,
    pub(crate) settings: SoftBodySettings,
    /// The rate at which motion that is not rigid dies away, in 1/s.
    calming: f32,

    /// The pressure in effect, on its way to the one that is set.
    inflation: f32,
    rest_volume: f32,
    volume: f32,
    /// In this step.
    gravity: Vector,
    /// Its motion at the start of this step, if nothing is near enough to change its momenta.
    flight: Option<RigidMotion>,
    interior: Volume,
}

impl SoftShell {
    label_getters!();
    particle_readings!();

    /// The skin, as indices: triangles in 3D and edges in 2D, anticlockwise seen from outside.
    pub fn faces(&self) -> &[[u32; DIM]] {
        &self.body.faces
    }

    /// Its volume in m³, or its area in m² in 2D.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    /// Its volume, as a share of its volume at the start.
    pub fn volume_ratio(&self) -> f32 {
        self.volume / self.rest_volume
    }

    /// The energy that its deformation stores, in J.
    pub fn elastic_energy(&self) -> f32 {
        if self.is_faulted() {
            return 0.0;
        }
        let edges = self.body.particles.gathered_edge_energy(&self.lattice.edges, 0.0) as f32;
        let form = self.shape_matching.as_ref().map_or(0.0, |form| {
            let scale = libm::powf(self.inflation, 1.0 / DIM as f32);
            form.energy(&self.body.particles, scale) * self.settings.mass()
        });
        edges + form
    }

    /// Moves it at once: each point `x` goes to `motion * x`. It keeps its shape and gains no speed.
    pub fn teleport(&mut self, motion: Pose) -> Result<()> {
        self.body.carry(check_pose("motion", motion)?);
        if let Some(form) = &mut self.shape_matching {
            form.rotation = (motion.rotation * form.rotation).normalize();
        }
        Ok(())
    }
}

impl Deformable for SoftShell {
    fn body(&self) -> &ParticleBody {
        &self.body
    }

    fn body_mut(&mut self) -> &mut ParticleBody {
        &mut self.body
    }

    fn self_collision(&self) -> Option<&[Vector]> {
        self.settings.self_collision().then_some(&self.lattice.rest)
    }

    fn interior(&self) -> Interior {
        Interior::Hollow
    }

    fn accept_shape(&mut self) {
        let least = self.inflation.min(LEAST_SHARE * self.settings.pressure());
        self.inflation = (self.interior.measure(&self.body) / self.rest_volume).max(least);
    }

    fn begin_step(
        &mut self,
        environment: &Environment,
        colliders: ColliderSource<'_>,
    ) -> SubstepCount {
        self.gravity = self.body.gravity(environment);
        self.calm(environment.dt);
        self.body.follow_bodies(environment, colliders);
        self.body.measure_stirring();
        let slack = self.body.spacing + self.body.speed() * environment.dt;
        self.body.find_contacts(environment, colliders, self.gravity, slack);
        self.flight = self.body.contacts.is_empty().then(|| RigidMotion::of(&self.body.particles));
        self.settings
            .substeps()
            .map_or_else(|| self.default_substeps(environment.dt), |it| SubstepCount::new(it, it))
    }

    fn own_work(&self) -> u64 {
        SKIN_PARTICLE * self.body.slots.len() as u64
    }

    fn deform(&mut self, &XpbdSubstep { h, .. }: &XpbdSubstep) {
        self.inflate(h);
        self.body.particles.predict(self.gravity.into(), 0.0, h);
        if let Some(form) = &mut self.shape_matching {
            form.solve(&mut self.body.particles, libm::powf(self.inflation, 1.0 / DIM as f32), h);
        }
        if self.settings.self_collision() {
            self.lattice.cusps.solve(&mut self.body.particles, self.inflation.min(1.0));
        }
        self.body.particles.solve_gathered_edges(&self.lattice.edges, h);
        self.interior.solve(&mut self.body, self.inflation * self.rest_volume);
        if self.flight.is_none() && (self.inflation > 1.0 || self.body.contacts.burden > 0.0) {
            cancel_torque(&mut self.body.particles);
        }
    }

    fn settle(&mut self, substep: &XpbdSubstep, _: &mut Meter) {
        self.body.solve_solids(substep);
        self.body.particles.settle(substep.h);
    }

    fn end_step(&mut self, dt: f32, emit: &mut dyn FnMut(StretchEvent)) {
        if let Some(start) = self.flight {
            self.restore_momenta(start.drift() + self.gravity * dt, start.whirl());
        }
        self.body.publish();
        if self.body.faulted {
            emit(StretchEvent::new(EventKind::Fault, &self.label, self.center()));
        } else {
            self.volume = self.interior.measure(&self.body);
        }
    }
}

impl SoftShell {
    fn default_substeps(&self, dt: f32) -> SubstepCount {
        let loaded =
            (DENT * self.body.spacing * self.settings.mass() / self.body.contacts.burden).sqrt();
        let is_in_a_pile = self.settings.self_collision() && self.body.contacts.jostling.is_some();
        let form_frequency = self.shape_matching.as_ref().map_or(0.0, |form| form.frequency);
        let own = (EDGE_RESOLUTION
            / self.lattice.frequency(self.settings.mass()).max(form_frequency))
        .min(LONGEST_SUBSTEP);
        let longest = own
            .min(if is_in_a_pile { PILED_SUBSTEP } else { own })
            .min(loaded.max(SHORTEST_SUBSTEP))
            .min(self.body.longest_substep());
        let [base, wanted] = [own, longest].map(|it| clock::substeps(dt, it, check::MAX_SUBSTEPS));
        SubstepCount::new(base, wanted)
    }

    /// A skin under pressure, solved one edge after another, pushes itself round a little. In flight
    /// nothing would stop that from adding up.
    fn restore_momenta(&mut self, drift: Vector, whirl: AngVector) {
        let now = RigidMotion::of(&self.body.particles);
        let spin = now.spin_for(whirl - now.whirl());
        now.steer(&mut self.body.particles, drift - now.drift(), spin, 0.0);
    }

    fn inflate(&mut self, h: f32) {
        let growth = 1.0 + INFLATION_RATE * h;
        self.inflation =
            self.settings.pressure().clamp(self.inflation / growth, self.inflation * growth);
    }

    /// Draws each velocity towards the body's rigid motion, which keeps both momenta. On a solid the
    /// spin dies away too, by the share of the skin that lies there: that is its rolling resistance.
    fn calm(&mut self, dt: f32) {
        let body = &mut self.body;
        let resting = body.contacts.resting as f32 / body.slots.len() as f32;
        let lost = |rate: f32| 1.0 - 1.0 / (1.0 + rate * dt);
        let (calmed, braked) =
            (lost(self.calming), lost(ROLLING_RESISTANCE * self.calming * resting));
        let rigid = RigidMotion::of(&body.particles);
        let spin = rigid.spin_for(rigid.whirl());
        rigid.steer(&mut body.particles, Vector::ZERO, spin * (calmed - braked), calmed);
    }
}
