//! Tells a number that the library spoiled from one that overflowed inside Rapier.
//!
//! Rapier caps the speed of an ordinary body but not of a multibody. One that is flung at hundreds of m/s, by
//! the game or by a rope, gains speed in each step until it overflows. A seed ends there, provided that all
//! that Rapier was given was a number.

use super::lab::*;

/// A capability that is the first to see the world after Rapier's step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Witness {
    movers_before: usize,
    pub saw_overflow: bool,
}

impl Witness {
    pub fn before_step(&mut self, world: &RapierSets<'_>) {
        let finite = movers(world).all(is_finite);
        assert!(finite || self.saw_overflow, "Rapier was given a body that is not finite");
        self.movers_before = movers(world).count();
    }

    pub fn after_step(&mut self, world: &RapierSets<'_>) {
        for (_, ImpulseJoint { data, .. }) in world.impulse_joints.iter() {
            let (motor, limits) = (data.motors[0], data.limits[0]);
            let numbers = [motor.target_pos, motor.stiffness, motor.damping, motor.max_force];
            let given = numbers.iter().chain([&limits.max]).all(|it| !it.is_nan())
                && data.local_frame1.is_finite()
                && data.local_frame2.is_finite();
            assert!(given || self.saw_overflow, "Rapier was given {data:?}");
        }
        // Rapier disables a body that it finds not to be finite.
        let overflowed = movers(world).filter(|body| is_finite(body)).count() < self.movers_before;
        self.saw_overflow |= overflowed && world.multibody_joints.iter().next().is_some();
    }
}

/// The enabled bodies that can move. The library's own is fixed, and comes and goes within a step.
fn movers<'a>(world: &'a RapierSets<'_>) -> impl Iterator<Item = &'a RigidBody> {
    world.bodies.iter().map(|(_, body)| body).filter(|body| body.is_enabled() && !body.is_fixed())
}

fn is_finite(body: &RigidBody) -> bool {
    body.position().is_finite() && body.vels().is_finite()
}

impl Capability for Witness {
    fn name(&self) -> &'static str {
        "witness"
    }

    fn order(&self) -> i32 {
        i32::MIN
    }

    fn prepare(&mut self, step: &mut StepContext<'_>, _: &mut Forces) {
        self.before_step(&step.world);
    }

    fn finish(&mut self, step: &mut StepContext<'_>) {
        self.after_step(&step.world);
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::new(*self)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StretchError> {
        snapshot.get().map(|&it| *self = it)
    }
}
