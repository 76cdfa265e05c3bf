//! Rapier's own soft bodies beside the capabilities.

use super::common::lab::*;

#[test]
fn they_follow_a_gravity_field() {
    let mut lab = Lab::new();
    lab.host.register(Gravity::new(GravityField::uniform(at(4.0, 0.0))).unwrap()).unwrap();
    lab.host.enable("gravity").unwrap();
    let ball = lab.world().insert_soft_body(SoftBodyBuilder::sphere(Vector::ZERO, 0.3, 1));
    lab.run(1.0);
    let particles = lab.host.world().soft_bodies[ball].particles();
    let center = particles.iter().map(|it| it.position()).sum::<Vector>() / particles.len() as f32;
    assert!(center.distance(at(2.0, 0.0)) < 0.05, "{center}");
}
