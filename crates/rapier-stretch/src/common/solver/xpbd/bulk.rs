//! What soft bodies and solids do alike: how they are launched, and how they begin and end a step.

use super::body::ParticleBody;
use super::common::collision::ColliderSource;
use super::common::rapier::*;
use super::common::space;
use super::common::world::{Environment, StretchEvent};
use super::drive::Drive;
use super::rigid_motion::RigidMotion;
use crate::base::{Label, Result, check};

/// The rigid motion that it starts with.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Launch {
    pub velocity: Vector,
    pub spin: AngVector,
}

/// The methods of a builder with the fields `launch` and `uvs`.
macro_rules! bulk_builder_methods {
    () => {
        /// Its velocity at the start, in m/s. Default: zero.
        pub fn velocity(mut self, velocity: impl Into<Vector>) -> Self {
            self.launch.velocity = velocity.into();
            self
        }

        /// Its spin at the start, in rad/s. Default: zero.
        pub fn angular_velocity(mut self, spin: impl Into<AngVector>) -> Self {
            self.launch.spin = spin.into();
            self
        }

        /// The texture coordinates of each vertex, for drawing. Default: zeros.
        pub fn uvs(mut self, uvs: impl IntoIterator<Item = [f32; 2]>) -> Self {
            self.uvs = Some(uvs.into_iter().collect());
            self
        }
    };
}
pub(crate) use bulk_builder_methods;

impl Launch {
    pub fn check(&self) -> Result<()> {
        check::vector("velocity", self.velocity)?;
        check::vector("angular_velocity", space::angular_parts(self.spin)).map(drop)
    }

    /// The spin is about the centre of mass.
    pub fn apply(&self, body: &mut ParticleBody) {
        let center = RigidMotion::of(&body.particles).center();
        for slot in body.slots.iter().map(|&slot| slot as usize) {
            let velocity = self.velocity + space::swing(self.spin, body.local(slot) - center);
            body.particles.set_velocity(slot, velocity.into());
            body.speed = body.speed.max(velocity.length());
        }
    }
}

/// What the beginning of a step hands on to its substeps and its end.
#[derive(Clone, Debug, Default)]
pub(crate) struct BulkStep {
    /// With the force that drives it.
    pub gravity: Vector,
    /// Its motion at the start, if nothing is near enough to change its momenta.
    flight: Option<RigidMotion>,
    pins_move: bool,
    detach: Option<StretchEvent>,
}

impl BulkStep {
    /// Calms the `body` at the rate `calming` in 1/s, drives it, aims its pins and finds its contacts.
    pub fn begin(
        (body, label): (&mut ParticleBody, &Label),
        (drive, calming): (&Drive, f32),
        environment: &Environment,
        colliders: ColliderSource<'_>,
    ) -> Self {
        drive.calm(body, calming, environment.dt);
        let gravity = drive.act(body, environment);
        let detach = body.locate_pins(environment, colliders, label);
        body.follow_bodies(environment, colliders);
        let pin_speed = body.aim_pins(environment, colliders);
        body.measure_stirring();
        let slack = body.spacing + body.speed().max(pin_speed) * environment.dt;
        body.find_contacts(environment, colliders, gravity, slack);
        Self { gravity, flight: body.flight(), pins_move: pin_speed > 0.0, detach }
    }

    /// Reports a pin that was lost, and publishes the positions.
    pub fn end(&mut self, body: &mut ParticleBody, dt: f32, emit: &mut dyn FnMut(StretchEvent)) {
        self.detach.take().into_iter().for_each(emit);
        if let Some(start) = self.flight {
            body.restore_momenta(start, self.gravity * dt);
        }
        body.publish_pinned(self.pins_move, dt);
    }
}
