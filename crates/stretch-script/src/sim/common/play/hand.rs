//! Dragging with the mouse.
//!
//! The mouse leads a kinematic body, the palm, and a spring joins that to what is held. The palm stays
//! within a leash of the held point, so the pull is at most `FREQUENCY² · LEASH` for each kg: about
//! ten times its weight, however far the mouse goes.

use super::Sim;
use super::lib::*;
use super::rapier::*;
use super::{G, body_named, length_unit};
use crate::error::Result;

/// The spring's natural frequency with the mass that it holds, in rad/s.
const FREQUENCY: f32 = 15.0;
/// In m.
const LEASH: f32 = 0.45;
/// The share of a rope's load that counts as its mass. With none, a loaded rope could not be moved, and
/// with all of it the hand would snap most ropes.
const LOAD_SHARE: f32 = 0.4;
/// A cloth counts as this many times its mass, since the wind pulls it far harder than its weight does.
const CLOTH_HEFT: f32 = 4.0;

pub struct Hand {
    /// Where the mouse is.
    pub target: Vector,
    palm: RigidBodyHandle,
    hold: Hold,
}

enum Hold {
    /// By a Rapier joint, which works while `stretch` is off.
    Dynamic { body: RigidBodyHandle, local: Vector },
    /// No force moves it, so it is given a velocity. It gets `velocity` back afterwards.
    Kinematic { body: RigidBodyHandle, local: Vector, velocity: Vector },
    /// A rope, a cloth, a soft body or a solid, by a link that has no name.
    Object(LinkHandle),
}

impl Hand {
    /// Takes hold of the named thing at a world point, unless it cannot be moved.
    pub fn close_on(name: &str, point: Vector, sim: &mut Sim) -> Result<Option<Self>> {
        let body = body_named(name, sim).filter(|(_, body)| !body.is_fixed()).map(|(it, _)| it);
        let (object, host) = (loaded_mass(name, &sim.host), &mut sim.host);
        if body.is_none() && object.is_none() {
            return Ok(None);
        }
        let palm = RigidBodyBuilder::kinematic_position_based().translation(point);
        let palm = host.world_mut().insert_body(palm);
        let hold = match object {
            Some((object, mass)) => Some(hold_object(palm, object, mass, point, host)?),
            None => body.map(|body| hold_body(palm, body, point, host.world_mut())),
        };
        Ok(hold.map(|hold| Self { target: point, palm, hold }))
    }

    /// Where the held point is, unless what it was on is gone.
    pub fn held_point(&self, host: &PhysicsHost) -> Option<Vector> {
        match self.hold {
            Hold::Dynamic { body, local } | Hold::Kinematic { body, local, .. } => {
                Some(host.world().bodies.get(body)?.position().transform_point(local))
            }
            Hold::Object(link) => Some(host.stretch_ref().ok()?.link(link).ok()?.ends()[1]),
        }
    }

    /// Moves the palm for the next step. It is `None` if what was held is gone.
    pub fn pull(&self, host: &mut PhysicsHost) -> Option<()> {
        let held = self.held_point(host)?;
        let lead = (self.target - held).clamp_length_max(LEASH * length_unit(host));
        let world = host.world_mut();
        world.bodies[self.palm].set_next_kinematic_translation(held + lead);
        match self.hold {
            Hold::Dynamic { body, .. } => world.wake_up(body, true),
            Hold::Kinematic { body, .. } => {
                let rate = FREQUENCY.min(1.0 / world.integration_parameters.dt);
                world.bodies[body].set_linvel(lead * rate, true);
            }
            Hold::Object(_) => {}
        }
        Some(())
    }

    /// Lets go, and leaves nothing behind in the world.
    pub fn open(self, host: &mut PhysicsHost) -> Result<()> {
        match self.hold {
            Hold::Kinematic { body, velocity, .. } => {
                if let Some(body) = host.world_mut().bodies.get_mut(body) {
                    body.set_linvel(velocity, true);
                }
            }
            Hold::Object(link) if host.stretch_ref()?.link(link).is_ok() => {
                host.stretch()?.remove(link)?;
            }
            Hold::Object(_) | Hold::Dynamic { .. } => {}
        }
        host.world_mut().remove_body(self.palm);
        Ok(())
    }
}

fn hold_body(
    palm: RigidBodyHandle,
    body: RigidBodyHandle,
    point: Vector,
    world: &mut PhysicsWorld,
) -> Hold {
    let held = &world.bodies[body];
    let (mass, local) = (held.mass(), held.position().inverse_transform_point(point));
    if held.is_kinematic() {
        return Hold::Kinematic { body, local, velocity: held.linvel() };
    }
    let mut spring = GenericJointBuilder::new(JointAxesMask::empty()).local_anchor2(local).build();
    spring.motor_axes = JointAxesMask::LIN_AXES;
    spring.motors[..DIM].fill(JointMotor {
        stiffness: mass * FREQUENCY * FREQUENCY,
        damping: mass * FREQUENCY,
        model: MotorModel::ForceBased,
        ..JointMotor::default()
    });
    world.insert_impulse_joint(palm, body, spring);
    Hold::Dynamic { body, local }
}

fn hold_object(
    palm: RigidBodyHandle,
    object: ObjectHandle,
    mass: f32,
    point: Vector,
    host: &mut PhysicsHost,
) -> Result<Hold> {
    let cord = LinkBuilder::new(palm, host.stretch_ref()?.anchor_near(object, point)?)
        .length(1e-3 * length_unit(host))
        .tension_only(true)
        .stiffness(mass * FREQUENCY * FREQUENCY)
        .damping(mass * FREQUENCY);
    Ok(Hold::Object(host.stretch()?.add_link(cord)?))
}

/// The named rope, cloth, soft body or solid, and the mass that the hand must move, in kg.
fn loaded_mass(name: &str, host: &PhysicsHost) -> Option<(ObjectHandle, f32)> {
    let stretch = host.stretch_ref().ok()?;
    if let Ok(handle) = stretch.rope_named(name) {
        let rope = stretch.rope(handle).ok()?;
        return Some((handle.into(), rope.mass() + LOAD_SHARE * load(rope, stretch, host)));
    }
    if let Ok(cloth) = stretch.cloth_named(name) {
        let mass: f32 = stretch.cloth(cloth).ok()?.mass();
        return Some((cloth.into(), CLOTH_HEFT * mass));
    }
    if let Ok(solid) = stretch.soft_solid_named(name) {
        return Some((solid.into(), stretch.soft_solid(solid).ok()?.mass()));
    }
    let shell = stretch.soft_shell_named(name).ok()?;
    Some((shell.into(), stretch.soft_shell(shell).ok()?.mass()))
}

/// What a rope carries, in kg: the bodies on it, or what its tension stands for if that is more.
fn load(rope: &Rope, stretch: &Stretch, host: &PhysicsHost) -> f32 {
    let grips = rope.grips().map(|grip| stretch.grip(grip).ok()?.anchor());
    let bodies = rope.anchors().into_iter().chain(grips).filter_map(|anchor| match anchor? {
        Anchor::Body { body, .. } => host.world().bodies.get(body).filter(|it| it.is_dynamic()),
        _ => None,
    });
    bodies.map(RigidBody::mass).sum::<f32>().max(rope.force().abs() / (G * length_unit(host)))
}
