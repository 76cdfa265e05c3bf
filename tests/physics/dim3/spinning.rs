//! Objects on bodies that turn out of the plane.

use super::common::lab::*;

/// A rope through its centre has no moment, so a plank tumbles as it would alone.
#[test]
fn a_plank_on_a_rope_keeps_its_spin() {
    for rate in [5.0, 20.0] {
        let mut lab = Lab::new();
        let plank =
            RigidBodyBuilder::dynamic().angvel(Vector::new(1.0, 0.7, 0.4).normalize() * rate);
        let (plank, _) =
            lab.world().insert(plank, ColliderBuilder::cuboid(0.6, 0.03, 0.15).mass(5.0));
        lab.add_rope(RopeBuilder::between(at(0.0, 2.0), plank));
        lab.step();
        let energy = lab.body(plank).kinetic_energy();
        lab.run(10.0);
        assert_near(lab.body(plank).kinetic_energy(), energy, 0.05);
    }
}

#[test]
fn a_quaternion_and_its_negative_are_one_rotation() {
    let mut lab = Lab::new();
    let hero = lab.world().insert_body(RigidBodyBuilder::kinematic_position_based());
    lab.world().insert_collider(
        ColliderBuilder::ball(0.2).translation(Vector::new(0.5, -0.5, 0.25)),
        Some(hero),
    );
    let cape = lab.add_cloth(curtain().attach(hero).damping(2.0));
    let [lamp, bob] = [2.0, 3.0].map(|x| lab.ball(at(x, -1.0), 1.0));
    lab.add_rope(RopeBuilder::between(Anchor::on(hero, at(2.0, 0.0)), lamp));
    lab.add_link(LinkBuilder::new(Anchor::on(hero, at(3.0, 0.0)), bob).damping(30.0));
    lab.run(3.0);
    for step in 0..30 {
        let sign = if step % 2 == 0 { -1.0 } else { 1.0 };
        lab.body_mut(hero).set_next_kinematic_rotation(Rotation::IDENTITY * sign);
        lab.step();
        let speeds = [lamp, bob].map(|it| lab.body(it).linvel().length());
        assert!(lab.cloth(cape).speed() < 0.05 && largest(&speeds) < 0.01, "{speeds:?}");
    }
}

/// Friction of 1 holds what goes round at 2 rad/s within 2.4 m of the axis.
#[test]
fn a_turntable_carries_a_cloth_and_a_rope() {
    for table in [
        RigidBodyBuilder::kinematic_velocity_based(),
        RigidBodyBuilder::dynamic().lock_translations(),
    ] {
        let mut lab = Lab::new();
        let disc = ColliderBuilder::cylinder(0.05, 1.5).mass(1e3).friction(1.0);
        let (table, _) =
            lab.world().insert(table.translation(at(0.0, -0.05)).angvel(yaw(2.0)), disc);
        let cloth = lab.add_cloth(level_sheet(6, 0.3, 0.0).origin(at(0.6, 0.02)).friction(1.0));
        let rope = lab.add_rope(RopeBuilder::new(at(-1.0, 0.02), at(-0.5, 0.02)).friction(1.0));
        let places = |lab: &Lab| {
            let points = [lab.cloth(cloth).positions()[0], lab.rope(rope).positions()[0]];
            points.map(|point| lab.body(table).position().inverse_transform_point(point))
        };
        lab.run(1.0);
        let before = places(&lab);
        lab.run(10.0);
        for (before, after) in before.into_iter().zip(places(&lab)) {
            assert!(before.distance(after) < 0.02, "{before} {after}");
        }
    }
}
