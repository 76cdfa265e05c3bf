//! A 1 t car drives onto an undamped truss, and is taken away. From then on the truss gains no energy.

use rayon::prelude::*;

use super::common::lab::*;

const BAYS: usize = 20;

fn meeting(own: Group, other: Group) -> InteractionGroups {
    InteractionGroups::new(own, other, InteractionTestMode::And)
}

/// A Warren truss on three piers, with hinged planks for its road.
fn build_bridge(lab: &mut Lab, stiffness: f32) {
    let (world, road) = (lab.world(), meeting(Group::GROUP_2, Group::GROUP_1));
    let mut node = |place, fixed| {
        let body = if fixed { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
        let mass = MassProperties::new(Vector::ZERO, 20.0, 1.0);
        world.insert_body(body.translation(place).additional_mass_properties(mass))
    };
    let low: Vec<_> = (0..=BAYS).map(|i| node(at(2.0 * i as f32, 0.0), i % 10 == 0)).collect();
    let high: Vec<_> = (0..BAYS).map(|i| node(at(2.0 * i as f32 + 1.0, 2.0), false)).collect();
    for i in 0..BAYS {
        let (plank, _) = world.insert(
            RigidBodyBuilder::dynamic().translation(at(2.0 * i as f32 + 1.0, 0.0)),
            ColliderBuilder::capsule_x(1.0, 0.08).mass(40.0).friction(1.0).collision_groups(road),
        );
        world.insert_impulse_joint(
            low[i],
            plank,
            RevoluteJointBuilder::new().local_anchor2(at(-1.0, 0.0)),
        );
        world.insert_impulse_joint(
            plank,
            low[i + 1],
            RevoluteJointBuilder::new().local_anchor1(at(1.0, 0.0)),
        );
    }
    for (half, x) in [(10.0, -10.0), (50.0, 2.0 * BAYS as f32 + 50.0)] {
        let bank = cuboid(half, 1.0).translation(at(x, -0.92));
        world.insert_collider(bank.friction(1.0).collision_groups(road), None);
    }
    for i in 0..BAYS {
        let chord = high.get(i + 1).map(|&next| (high[i], next));
        for (a, b) in [(low[i], low[i + 1]), (low[i], high[i]), (high[i], low[i + 1])]
            .into_iter()
            .chain(chord)
        {
            lab.add_link(LinkBuilder::new(a, b).stiffness(stiffness));
        }
    }
}

fn build_car(world: &mut PhysicsWorld) -> [RigidBodyHandle; 3] {
    let car = meeting(Group::GROUP_1, Group::GROUP_2);
    let (chassis, _) = world.insert(
        RigidBodyBuilder::dynamic().translation(at(-5.0, 0.9)).can_sleep(false),
        cuboid(1.3, 0.25).mass(900.0).collision_groups(car),
    );
    let [rear, front] = [-1.0, 1.0].map(|x| {
        let (wheel, _) = world.insert(
            RigidBodyBuilder::dynamic().translation(at(x - 5.0, 0.48)),
            ColliderBuilder::ball(0.4).mass(50.0).friction(1.0).collision_groups(car),
        );
        let axle = RevoluteJointBuilder::new().local_anchor1(at(x, -0.42)).contacts_enabled(false);
        world.insert_impulse_joint(
            chassis,
            wheel,
            axle.motor_velocity(-20.0, 1e3).motor_max_force(800.0),
        );
        wheel
    });
    [chassis, rear, front]
}

/// How far the energy rises, as a share of the kinetic and elastic energy that the car has left.
fn rise(stiffness: f32) -> f32 {
    let mut lab = Lab::new();
    build_bridge(&mut lab, stiffness);
    let car = build_car(lab.world());
    lab.run(400.0 * DT);
    assert!(lab.body(car[0]).translation().x > 5.0, "the car is on the bridge");
    car.into_iter().for_each(|body| _ = lab.world().remove_body(body));
    let left = lab.host.energy().unwrap();
    let rises =
        lab.record(500.0 * DT, |lab| (lab.host.energy().unwrap().total() - left.total()) as f32);
    largest(&rises) / (left.kinetic + left.elastic) as f32
}

#[test]
fn a_truss_gains_no_energy() {
    let stiffnesses = (0..12).into_par_iter().map(|i| 1e6 * 20.0_f32.powf(i as f32 / 11.0));
    let rises: Vec<_> = stiffnesses.map(rise).collect();
    assert!(largest(&rises) < 0.05, "{rises:?}");
}
