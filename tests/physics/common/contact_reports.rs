//! The contacts of a cloth or a soft body add up to the forces that it bears.

use super::lab::*;
use super::saves::{Saved, new_game};

fn force_on(collider: ColliderHandle, contacts: impl Iterator<Item = ParticleContact>) -> Vector {
    contacts.filter(|it| it.collider == collider).map(|it| it.force).sum()
}

#[test]
fn a_sheet_presses_on_the_floor_with_its_weight_awake_asleep_and_after_a_save() {
    for floor in [cuboid(2.0, 0.5).translation(at(0.0, -0.5)), level_field()] {
        let mut lab = new_game();
        let floor = lab.world().insert_collider(floor, None);
        let cloth = lab.add_cloth(level_sheet(6, 1.0, 0.02).mass(0.5));
        for seconds in [0.4, 3.0] {
            lab.run(seconds);
            assert_near(force_on(floor, lab.cloth(cloth).contacts()).y, -0.5 * G, 0.02);
        }
        let loaded = Saved::of(&lab).load().unwrap();
        assert!(
            loaded.cloth(cloth).is_sleeping()
                && loaded.cloth(cloth).contacts().eq(lab.cloth(cloth).contacts())
        );
        for contact in lab.cloth(cloth).contacts() {
            assert!(
                contact.normal.distance(Vector::Y) < 1e-3
                    && (contact.position.y - 0.01).abs() < 1e-3,
                "{contact:?}"
            );
            assert!(
                contact.position.distance(lab.cloth(cloth).positions()[contact.particle]) < 0.1
            );
        }
    }
}

#[test]
fn a_tarp_holds_up_a_crate_and_a_pebble() {
    for (load, mass) in [(cuboid(0.4, 0.2), 3.0), (ColliderBuilder::ball(0.1), 0.2)] {
        let mut lab = Lab::new();
        let cloth = lab.add_cloth(tarp(11).damping(3.0));
        let body = RigidBodyBuilder::dynamic()
            .translation(at(0.03, 0.25))
            .linear_damping(1.0)
            .angular_damping(3.0);
        let (_, load) = lab.world().insert(body, load.mass(mass));
        lab.run(3.0);
        let forces = lab.record(1.0, |lab| force_on(load, lab.cloth(cloth).contacts()).y);
        assert_near(mean(&forces), mass * G, 0.03);
    }
}

/// Over a landing, the floor's impulse is the weight times the time, as the body starts and ends at rest.
#[test]
fn the_forces_of_a_landing_add_up_to_its_impulse() {
    let mut lab = Lab::new();
    lab.floor();
    let ball = lab.add_shell(SoftShellBuilder::ball(at(0.0, 1.0), 0.3).mass(2.0));
    let forces = lab.record(4.0, |lab| lab.shell(ball).contacts().map(|it| it.force.y).sum());
    assert_eq!(forces[0], 0.0);
    assert_near(mean(&forces), -2.0 * G, 0.01);
}

#[test]
fn a_sheet_that_slides_drags_the_floor_by_its_friction() {
    let mut sheet =
        level_sheet(4, 0.3, 0.01).mass(1.0).damping(0.0).standalone(at(0.8 * G, -G)).unwrap();
    sheet.set_air_density(0.0).unwrap();
    let floor = sheet.add_obstacle(SharedShape::halfspace(Vector::Y), Pose::IDENTITY, 0.5).unwrap();
    (0..20).for_each(|_| sheet.step(DT).unwrap());
    assert!(sheet.contacts().all(|it| it.obstacle == Some(floor)));
    let force: Vector = sheet.contacts().map(|it| it.force).sum();
    assert_near(force.x, -0.5 * force.y, 0.02);
    assert_near(force.y, -G, 0.05);
}
