//! A soft body or a solid taken as a whole: its centre, its drift and its spin. All is per unit of mass.
//!
//! Damping acts only on what is left of the velocities without this motion (Müller et al. 2007).

use super::body::ParticleBody;
use super::common::rapier::*;
use super::common::space;
use crate::numerics::particles::{Affine, Moments, Particles};

/// In the fit of a rigid motion, a pin that has no mass counts as this many times the mass of all the particles.
const PIN_WEIGHT: f32 = 100.0;

/// The body's motion at one instant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RigidMotion(Moments<DIM>);

impl RigidMotion {
    pub fn of(particles: &Particles<DIM>) -> Self {
        Self(particles.moments(None))
    }

    pub fn center(&self) -> Vector {
        self.0.center.into()
    }

    /// Its mean velocity.
    pub fn drift(&self) -> Vector {
        self.0.mean.into()
    }

    /// Its angular momentum about its centre of mass.
    pub fn whirl(&self) -> AngVector {
        moment_of(Matrix::from_cols_array_2d(&self.0.mixed))
    }

    /// The spin with which it would have that angular momentum, if it were rigid.
    pub fn spin_for(&self, whirl: AngVector) -> AngVector {
        space::spin_for(Matrix::from_cols_array_2d(&self.0.spread), whirl)
    }

    /// ```text
    /// v ← v + push + spin × r − calmed·(v − drift)
    /// ```
    pub fn steer(
        &self,
        particles: &mut Particles<DIM>,
        push: Vector,
        spin: AngVector,
        calmed: f32,
    ) {
        let change = Affine {
            constant: push.into(),
            by_arm: matrix_of(|arm| space::swing(spin, arm)).to_cols_array_2d(),
            by_companion: matrix_of(|wobble| wobble * -calmed).to_cols_array_2d(),
        };
        particles.add_affine(None, &self.0, &change);
    }
}

impl ParticleBody {
    /// The rigid motion that fits its velocities best, of those that its pins allow.
    pub fn rigid_motion(&mut self) -> RigidMotion {
        if self.led_pins().next().is_none() {
            return RigidMotion::of(&self.particles);
        }
        let heavy = PIN_WEIGHT * self.masses.iter().sum::<f32>();
        self.weigh_led_pins(|_| heavy);
        let motion = RigidMotion::of(&self.particles);
        self.weigh_led_pins(|own| own);
        motion
    }

    fn weigh_led_pins(&mut self, mass: impl Fn(f32) -> f32) {
        for (&index, _) in self.pins.iter().filter(|(_, pin)| pin.is_led()) {
            self.particles.set_mass(self.slots[index] as usize, mass(self.masses[index]));
        }
    }

    /// Draws each velocity the share `calmed` of the way to that motion, and takes the share `braked` off its spin. With no
    /// pins and no braking, that keeps both momenta.
    pub fn calm(&mut self, calmed: f32, braked: f32) {
        let rigid = self.rigid_motion();
        let spin = rigid.spin_for(rigid.whirl());
        rigid.steer(&mut self.particles, Vector::ZERO, spin * (calmed - braked), calmed);
    }

    /// Once its contacts have been found: its motion, if nothing is near enough to change its momenta in this step.
    pub fn flight(&self) -> Option<RigidMotion> {
        (self.contacts.is_empty() && self.pins.is_empty()).then(|| RigidMotion::of(&self.particles))
    }

    /// Ends a step that it began in flight, with the motion `start`, and in which it should have `gained` a velocity. Its own
    /// forces push it round a little, and in flight nothing would stop that from adding up.
    pub fn restore_momenta(&mut self, start: RigidMotion, gained: Vector) {
        let now = RigidMotion::of(&self.particles);
        let spin = now.spin_for(start.whirl() - now.whirl());
        now.steer(&mut self.particles, start.drift() + gained - now.drift(), spin, 0.0);
    }
}

/// Takes back the turn that the constraints of this substep have given the whole body.
///
/// Each edge of a taut skin pulls along where the edges before it have left it. That adds up to a steady torque, which would
/// roll a ball away.
pub(crate) fn cancel_torque(particles: &mut Particles<DIM>) {
    particles.correct_by_moments(|moments| {
        let back = RigidMotion(*moments);
        let turn = back.spin_for(back.whirl());
        let by_arm = matrix_of(|arm| space::swing(turn, arm)).to_cols_array_2d();
        Affine { constant: [0.0; DIM], by_arm, by_companion: [[0.0; DIM]; DIM] }
    });
}

/// The matrix of a linear map.
pub(crate) fn matrix_of(map: impl Fn(Vector) -> Vector) -> Matrix {
    Matrix::from_cols_array_2d(&Vector::AXES.map(|axis| map(axis).into()))
}

/// The mean of `r × c`, from that of `c·rᵀ`.
pub(crate) fn moment_of(mixed: Matrix) -> AngVector {
    (0..DIM).map(|axis| space::moment(Vector::AXES[axis], mixed.col(axis))).sum()
}
