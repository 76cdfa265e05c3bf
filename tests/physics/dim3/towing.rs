use rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};

use super::common::lab::*;

const MASS: f32 = 1e3;

fn car(lab: &mut Lab, x: f32, damping: f32) -> DynamicRayCastVehicleController {
    let body = RigidBodyBuilder::dynamic().translation(at(x, 0.6)).linear_damping(damping);
    let (body, _) = lab.world().insert(body, ColliderBuilder::cuboid(1.5, 0.2, 0.8).mass(MASS));
    let mut car = DynamicRayCastVehicleController::new(body);
    let tuning =
        WheelTuning { suspension_stiffness: 100.0, suspension_damping: 10.0, ..Default::default() };
    for (x, z) in [(1.2, 0.8), (1.2, -0.8), (-1.2, 0.8), (-1.2, -0.8)] {
        car.add_wheel(Vector::new(x, 0.0, z), -Vector::Y, Vector::Z, 0.3, 0.3, &tuning);
    }
    car
}

fn drive(car: &mut DynamicRayCastVehicleController, world: &mut PhysicsWorld) {
    let filter = QueryFilter::exclude_dynamic();
    let dispatcher = world.narrow_phase.query_dispatcher();
    let queries = world.broad_phase.as_query_pipeline_mut(
        dispatcher,
        &mut world.bodies,
        &mut world.colliders,
        filter,
    );
    car.update_vehicle(DT, queries);
}

/// The snatch peaks under v·√(k·m/2) plus the engine's force. Then the tension is what the towed car needs.
#[test]
fn one_car_snatches_and_tows_another() {
    let mut lab = Lab::new();
    lab.world().insert_collider(
        ColliderBuilder::cuboid(500.0, 0.5, 50.0).translation(at(0.0, -0.5)),
        None,
    );
    let mut cars = [car(&mut lab, 6.0, 0.0), car(&mut lab, 0.0, 0.1)];
    let [leader, towed] = [0, 1].map(|i| cars[i].chassis);
    let rope =
        RopeBuilder::between(Anchor::on(leader, at(-1.5, 0.0)), Anchor::on(towed, at(1.5, 0.0)));
    let rope = lab.add_rope(cable(rope, 1.5, 2e5).length(5.0).damping(4e3));
    cars[0].wheels_mut().iter_mut().for_each(|wheel| wheel.engine_force = 500.0);

    let samples = lab.record(12.0, |lab| {
        let sample = (lab.rope(rope).force(), lab.body(towed).linvel().x);
        cars.iter_mut().for_each(|car| drive(car, lab.world()));
        sample
    });
    let (force, speed): (Vec<_>, Vec<_>) = samples.into_iter().unzip();
    let closing = f32::sqrt(2.0 * 2.0 * 2.0);
    assert!(largest(&force) < closing * f32::sqrt(4e4 * 0.5 * MASS) + 2e3, "{}", largest(&force));
    let needed = MASS * ((speed[719] - speed[599]) / 2.0 + 0.1 * mean(&speed[600..]));
    assert!(needed > 1e3);
    force[600..].iter().for_each(|&force| assert_near(force, needed, 0.03));
}
