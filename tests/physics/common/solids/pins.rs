//! Pins on solids and soft bodies. A pin that stands still does no work.

use super::lab::*;
use super::{block, region};

#[test]
fn a_distant_pin_draws_a_solid_in_gently() {
    let mut lab = Lab::weightless();
    let solid = lab.add_solid(block());
    let target = lab.solid(solid).positions()[0] - at(2.0, 0.0);
    lab.stretch().pin_particle(solid, 0, target).unwrap();
    let speeds = lab.record(3.0, |lab| lab.solid(solid).speed());
    assert!(largest(&speeds) < 8.0, "{}", largest(&speeds));
    assert!(lab.solid(solid).positions()[0].distance(target) < 1e-3);
}

/// In 2D the two neighbours of a particle push each other apart at a sharp fold. Here both are pinned.
#[test]
fn two_pins_can_pinch_a_skin_shut() {
    let mut lab = Lab::weightless();
    let ball = lab.add_shell(SoftShellBuilder::ball(Vector::ZERO, 0.5).self_collision(true));
    let fingers = [0, 2].map(|index| (index, lab.shell(ball).positions()[index]));
    let middle = fingers[0].1.midpoint(fingers[1].1);
    for step in 1..=90 {
        for (index, start) in fingers {
            let place = start.lerp(middle, step as f32 / 100.0);
            lab.stretch().soft_shell_mut(ball).unwrap().move_pin(index, place).unwrap();
        }
        lab.run(DT);
    }
    assert!(!lab.shell(ball).is_faulted());
    assert_near(lab.shell(ball).volume_ratio(), 1.0, 0.02);
}

#[test]
fn a_taut_skin_does_not_spin_about_one_pin() {
    let ball = || SoftShellBuilder::ball(Vector::ZERO, 0.3).mass(2.0);
    for ball in [ball().gas_pressure(2e4), ball().stiffness(1.0).pressure(1.5)] {
        let mut lab = Lab::weightless();
        let ball = lab.add_shell(ball.can_sleep(false));
        lab.run(1.0);
        lab.stretch().soft_shell_mut(ball).unwrap().pin(0).unwrap();
        lab.run(3.0);
        assert!(lab.shell(ball).speed() < 0.05, "{}", lab.shell(ball).speed());
    }
}

/// Both fall 5 mm, at up to 0.3 m/s. The plates are around the mass of the particles that are pinned to them.
#[test]
fn a_solid_lies_still_beside_a_light_plate_that_it_is_pinned_to() {
    for share in [0.1, 0.2, 0.25, 0.4] {
        let mut lab = Lab::new();
        lab.floor();
        let plate = RigidBodyBuilder::dynamic().translation(at(0.3, 0.255));
        let shape = SharedShape::new(Cuboid::new(at(0.05, 0.25) + 0.25 * out_of_plane()));
        let mass = share * 200.0 * 0.5_f32.powi(DIM as i32);
        let plate = lab.world().insert(plate, ColliderBuilder::new(shape).mass(mass)).0;
        let (face, pose) = region(at(0.25, 0.25), 0.02, 0.3);
        let cube = SoftSolidBuilder::cuboid(at(0.0, 0.255), Vector::splat(0.25)).cell_size(0.125);
        let cube = lab.add_solid(cube.attach_inside(plate, face, pose));
        lab.run(1.0);
        let speeds = lab.record(4.0, |lab| lab.solid(cube).speed());
        assert!(largest(&speeds) < 0.15, "{share}: {}", largest(&speeds));
        assert!((lab.body(plate).translation().x - 0.3).abs() < 3e-3);
    }
}
