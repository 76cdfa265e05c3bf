//! Gas, viscosity and drives: tyres, mattresses and blobs that a player steers.

use std::f32::consts::PI;

use super::block;
use super::lab::*;

/// The ball is flattened by `d` between two plates, so each touches a disc of radius `√(r·d)`, or more since it bulges. The
/// disc is measured by the particles that lie on the floor.
#[test]
fn a_ball_of_gas_touches_with_its_load_over_its_pressure() {
    for (pressure, area) in [(5e3, 0.1), (2e4, 0.1), (2e4, 0.2)] {
        let area = if DIM == 3 { area } else { 2.0 * area };
        let mut lab = Lab::new();
        lab.floor();
        let ball =
            SoftShellBuilder::ball(at(0.0, 0.51), 0.5).subdivisions(if DIM == 3 { 3 } else { 4 });
        let ball =
            lab.add_shell(ball.mass(2.0).stiffness(0.0).gas_pressure(pressure).viscosity(50.0));
        let plate = RigidBodyBuilder::dynamic()
            .translation(at(0.0, 1.12))
            .locked_axes(!LockedAxes::TRANSLATION_LOCKED_Y);
        let plate = lab.world().insert(plate, cuboid(1.0, 0.1).mass(pressure * area / G - 2.0)).0;
        lab.lower_gently(plate);
        lab.run(2.0);

        let ball = lab.shell(ball);
        let level = ball.bounds().mins.y + 1e-3;
        let share_of = |face: &[u32; DIM]| {
            let corners = face.map(|it| ball.positions()[it as usize]);
            let [a, b] = [corners[1] - corners[0], corners[DIM - 1] - corners[0]];
            let size = if DIM == 3 {
                0.5 * (a.length_squared() * b.length_squared() - a.dot(b).powi(2)).sqrt()
            } else {
                a.length()
            };
            size * corners.iter().filter(|it| it.y < level).count() as f32 / DIM as f32
        };
        let touching: f32 = ball.faces().iter().map(share_of).sum();
        assert_near(touching, area, 0.2);
    }
}

const WHEEL: f32 = 0.35;
const HUB: f32 = 0.2;

/// A car of 300 kg with a motor in each hub. `tyre` puts a tyre on a hub that is at some place, and returns it.
fn drives(tyre: impl Fn(&mut Lab, RigidBodyHandle, Vector) -> ObjectHandle) {
    let (mut lab, rate) = (Lab::new(), 10.0);
    lab.world().insert_collider(cuboid(100.0, 0.5).translation(at(0.0, -0.5)).friction(1.0), None);
    let chassis = RigidBodyBuilder::dynamic().translation(at(0.0, 1.0));
    let chassis = lab.world().insert(chassis, cuboid(0.8, 0.1).mass(300.0)).0;
    let sides = [0.9, -0.9].into_iter().take(DIM - 1).map(|z| out_of_plane() * z);
    let places = sides.flat_map(|side| [-1.0, 1.0].map(|x| at(x, WHEEL + 0.01) + side));
    let wheel = |place| {
        let hub = RigidBodyBuilder::dynamic().translation(place);
        let hub = lab.world().insert(hub, ColliderBuilder::ball(0.75 * HUB).mass(15.0)).0;
        let axle = super::lab::axle().local_anchor1(place - at(0.0, 1.0)).motor_velocity(0.0, 1e3);
        (hub, lab.world().insert_impulse_joint(chassis, hub, axle), tyre(&mut lab, hub, place))
    };
    let wheels: Vec<_> = places.map(wheel).collect();
    lab.run(1.0);
    for step in 1..=120 {
        for (_, axle, _) in &wheels {
            let axle = lab.world().impulse_joints.get_mut(*axle, true).unwrap();
            axle.data
                .as_revolute_mut()
                .unwrap()
                .set_motor_velocity(-rate * step as f32 / 120.0, 1e3);
        }
        lab.step();
    }
    lab.run(1.0);
    let samples = lab.record(2.0, |lab| [lab.body(chassis).linvel().x, lab.y(wheels[0].0)]);
    let [speed, radius] = [0, 1].map(|k| mean(&samples.iter().map(|it| it[k]).collect::<Vec<_>>()));
    assert!((0.8 * WHEEL..1.05 * WHEEL).contains(&radius), "{radius}");
    assert_near(speed, rate * radius, 0.1);
    for (hub, _, tyre) in wheels {
        let positions = match tyre {
            ObjectHandle::SoftSolid(it) => lab.solid(it).positions(),
            ObjectHandle::SoftShell(it) => lab.shell(it).positions(),
            _ => unreachable!(),
        };
        let center = positions.iter().sum::<Vector>() / positions.len() as f32;
        assert!(center.distance(lab.body(hub).translation()) < 0.2 * WHEEL, "{center}");
    }
    assert!(lab.events.is_empty(), "{:?}", lab.events);
}

#[test]
fn a_car_rolls_on_solid_tyres() {
    drives(|lab, hub, place| {
        let tyre =
            SoftSolidBuilder::ball(place, WHEEL).density(if DIM == 3 { 100.0 } else { 40.0 });
        let tyre = tyre.youngs_modulus(if DIM == 3 { 5e5 } else { 2e5 }).friction(1.0);
        lab.add_solid(tyre.attach_inside(
            hub,
            SharedShape::ball(HUB),
            Pose::from_translation(place),
        ))
        .into()
    });
}

/// The rim of a ball is the two caps that its axle goes through. In 2D a tyre has spokes instead.
#[test]
fn a_car_rolls_on_tyres_of_gas() {
    drives(|lab, hub, place| {
        let tyre = SoftShellBuilder::ball(place, WHEEL).mass(10.0).gas_pressure(3e4).friction(1.0);
        if DIM == 3 {
            let axle = SharedShape::new(Capsule::new(-out_of_plane(), out_of_plane(), HUB));
            return lab
                .add_shell(tyre.attach_inside(hub, axle, Pose::from_translation(place)))
                .into();
        }
        let tyre = lab.add_shell(tyre);
        for (index, point) in
            lab.shell(tyre).positions().to_vec().into_iter().enumerate().step_by(2)
        {
            let side = if index % 4 == 0 { 0.25 * PI } else { -0.25 * PI };
            let on_rim = Pose::new(Vector::ZERO, spin(side)) * (point - place) * (HUB / WHEEL);
            let spoke =
                LinkBuilder::new(Anchor::on(hub, on_rim), Anchor::on_soft_shell(tyre, index));
            lab.add_link(spoke.stiffness(1e4).damping(30.0));
        }
        tyre.into()
    });
}

/// How far 70 kg rises again after falling 0.85 m on what `bed` adds, which is 0.3 m thick.
fn rebound(bed: impl Fn(&mut Lab, Vector, Vector)) -> f32 {
    let mut lab = Lab::new();
    lab.floor();
    bed(&mut lab, at(0.0, 0.16), at(1.0, 0.15) + 0.5 * out_of_plane());
    let sleeper = RigidBodyBuilder::dynamic().translation(at(0.0, 1.26));
    let sleeper = lab.world().insert(sleeper, cuboid(0.35, 0.1).mass(70.0)).0;
    let heights = lab.record(3.0, |lab| lab.y(sleeper));
    assert!(least(&heights) > 0.12, "it reaches the floor: {}", least(&heights));
    let lowest = heights.windows(2).position(|pair| pair[1] > pair[0]).unwrap_or(heights.len() - 1);
    largest(&heights[lowest..]) - heights[lowest].max(heights[heights.len() - 1])
}

#[test]
fn a_viscous_mattress_takes_a_fall() {
    let solid = |viscosity| {
        rebound(|lab, center, half| {
            lab.add_solid(
                SoftSolidBuilder::cuboid(center, half)
                    .youngs_modulus(5e4)
                    .density(60.0)
                    .viscosity(viscosity),
            );
        })
    };
    let shell = |viscosity| {
        rebound(|lab, center, half| {
            lab.add_shell(
                SoftShellBuilder::cuboid(center, half)
                    .mass(30.0)
                    .stiffness(0.8)
                    .viscosity(viscosity),
            );
        })
    };
    let rebounds = [solid(0.0), solid(500.0), shell(0.0), shell(2000.0)];
    assert!(rebounds[1] < 0.1 && rebounds[3] < 0.1, "{rebounds:?}");
    assert!(rebounds[0] > 0.1 && rebounds[2] > rebounds[3], "{rebounds:?}");
}

#[test]
fn a_force_and_a_torque_move_the_whole_body() {
    let mut lab = Lab::weightless();
    let solid = lab.add_solid(block().density(10.0).cell_size(0.1));
    let shell = lab.add_shell(SoftShellBuilder::ball(at(0.0, 5.0), 0.5).mass(10.0));
    lab.stretch().soft_solid_mut(solid).unwrap().set_force(at(20.0, 0.0)).unwrap();
    lab.stretch().soft_solid_mut(solid).unwrap().set_torque(spin(1.0)).unwrap();
    lab.stretch().soft_shell_mut(shell).unwrap().set_force(at(20.0, 0.0)).unwrap();
    let rim = super::nearest(lab.solid(solid).positions(), at(0.5, 0.5));
    lab.run(1.0);
    assert_near(lab.solid(solid).center().x, 1.0, 0.02);
    assert_near(lab.shell(shell).center().x, 1.0, 0.02);
    // θ = τ·t² / (2·I), with I = m·a² / 6.
    let arm = lab.solid(solid).positions()[rim] - lab.solid(solid).center();
    assert_near(arm.y.atan2(arm.x), 0.3, 0.05);
}

/// A thin shell has `I = k·m·r²`, with `k` = 2/3, or 1 in 2D. So `a = τ / ((1 + k)·m·r)`, less its rolling resistance.
#[test]
fn a_torque_rolls_a_blob_and_wakes_it() {
    let mut lab = Lab::new();
    lab.floor();
    let blob = lab.add_shell(
        SoftShellBuilder::ball(at(0.0, 0.5), 0.5).mass(10.0).stiffness(0.9).friction(1.0),
    );
    lab.run(6.0);
    assert!(lab.shell(blob).is_sleeping());
    lab.stretch().soft_shell_mut(blob).unwrap().set_torque(spin(-15.0)).unwrap();
    lab.run(1.0);
    let free = 0.5 * 15.0 / (if DIM == 3 { 5.0 / 3.0 } else { 2.0 } * 10.0 * 0.5);
    assert!(
        (0.4 * free..free).contains(&lab.shell(blob).center().x),
        "{} of {free}",
        lab.shell(blob).center().x
    );
}

/// Its middle rises by less than its half width as it rounds off. In the end it holds all the gas, by Boyle's law.
#[test]
fn a_gas_rounds_off_a_box_gently() {
    let mut lab = Lab::new();
    lab.floor();
    let bed = SoftShellBuilder::cuboid(at(0.0, 0.11), at(0.5, 0.1) + 0.5 * out_of_plane());
    let bed = lab.add_shell(bed.mass(2.0).gas_pressure(2e4));
    let heights = lab.record(2.0, |lab| lab.shell(bed).center().y);
    assert!(largest(&heights) < 0.6, "{}", largest(&heights));
    let absolute = (101_325.0 + 2e4) / lab.shell(bed).volume_ratio();
    assert_near(lab.shell(bed).inner_pressure().unwrap() + 101_325.0, absolute, 1e-3);
}

#[test]
fn a_taut_skin_in_flight_does_not_turn() {
    let mut lab = Lab::weightless();
    let ball =
        lab.add_shell(SoftShellBuilder::ball(Vector::ZERO, 0.3).gas_pressure(1e4).can_sleep(false));
    lab.run(0.5);
    let before = lab.shell(ball).positions()[0];
    lab.run(2.0);
    assert!(lab.shell(ball).positions()[0].distance(before) < 3e-3);
}

/// As it rounds off, its middle rises by what it had sagged.
#[test]
fn a_gas_flows_into_a_sagging_ball_gently() {
    let mut lab = Lab::new();
    lab.floor();
    let ball = lab.add_shell(SoftShellBuilder::ball(at(0.0, 0.31), 0.3).mass(2.0));
    lab.run(1.0);
    lab.stretch().soft_shell_mut(ball).unwrap().set_gas_pressure(Some(1e5)).unwrap();
    let heights = lab.record(2.0, |lab| lab.shell(ball).center().y);
    assert!(largest(&heights) < 0.35, "{}", largest(&heights));
    assert_near(lab.shell(ball).inner_pressure().unwrap(), 1e5, 0.1);
}

#[test]
fn a_ball_takes_no_more_gas_than_it_can_hold() {
    let mut lab = Lab::weightless();
    let ball = lab.add_shell(SoftShellBuilder::ball(Vector::ZERO, 0.3).mass(2.0).gas_pressure(1e9));
    lab.run(0.2);
    assert_near(lab.shell(ball).volume_ratio(), 1.0, 0.05);
    assert!(lab.read().info().soft_shells[0].pressure_share < 0.1);
}
