//! What the library relies on in Rapier. After an upgrade, a failure here shows what has changed.

mod joints;
mod queries;
mod sleep;
mod stepping;

use super::lab::*;

fn weightless() -> PhysicsWorld {
    PhysicsWorld { gravity: Vector::ZERO, ..PhysicsWorld::new() }
}

/// A ball of 1 kg.
fn ball(world: &mut PhysicsWorld, body: RigidBodyBuilder) -> RigidBodyHandle {
    world.insert(body, ColliderBuilder::ball(0.1).mass(1.0)).0
}

fn alone(body: RigidBodyBuilder) -> (PhysicsWorld, RigidBodyHandle) {
    let mut world = weightless();
    let body = ball(&mut world, body);
    (world, body)
}

fn run(world: &mut PhysicsWorld, steps: usize) {
    (0..steps).for_each(|_| world.step());
}

/// 1 kg, hung 1 m below a fixed body.
fn hung(joint: impl Into<GenericJoint>) -> (PhysicsWorld, RigidBodyHandle, ImpulseJointHandle) {
    let mut world = PhysicsWorld::new();
    let ceiling = world.insert_body(RigidBodyBuilder::fixed());
    let bob = ball(&mut world, RigidBodyBuilder::dynamic().translation(at(0.0, -1.0)));
    let joint = world.insert_impulse_joint(ceiling, bob, joint);
    (world, bob, joint)
}

fn spring() -> GenericJoint {
    SpringJointBuilder::new(1.0, 100.0, 20.0).into()
}

/// A ball of 1 kg that is free to move but not to turn, as the link of a multibody on a fixed base.
fn multibody_link(world: &mut PhysicsWorld) -> RigidBodyHandle {
    let base = world.insert_body(RigidBodyBuilder::fixed());
    let link = ball(world, RigidBodyBuilder::dynamic());
    world.insert_multibody_joint(base, link, GenericJoint::new(JointAxesMask::ANG_AXES)).unwrap();
    link
}
