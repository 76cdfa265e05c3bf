//! Cloth and soft bodies against Rapier's colliders.

use super::lab::*;

/// How far outside `collider` the nearest particle is.
fn clearance(lab: &Lab, cloth: ClothHandle, collider: ColliderHandle) -> f32 {
    let collider = &lab.host.world().colliders[collider];
    let distance = |&x: &Vector| collider.shape().distance_to_point(collider.position(), x, true);
    lab.cloth(cloth).positions().iter().map(distance).fold(f32::MAX, f32::min)
}

fn block_of_voxels() -> ColliderBuilder {
    let cell =
        |i: usize| Vector::from_array(std::array::from_fn(|axis| (i >> (2 * axis) & 3) as f32));
    let points: Vec<_> = (0..1 << (2 * DIM)).map(|i| (cell(i) - 1.5) * 0.15).collect();
    ColliderBuilder::voxels_from_points(Vector::splat(0.15), &points)
}

/// Each is 0.6 m tall and about as wide, around its origin.
fn solids() -> Vec<ColliderBuilder> {
    let corners = Aabb::from_half_extents(Vector::ZERO, Vector::splat(0.3)).vertices();
    let tapered = corners.map(|corner| corner * (1.0 - corner.y).min(1.0));
    let part = |x: f32, half_height: f32| {
        (Pose::from_translation(at(x, half_height - 0.3)), cuboid(0.2, half_height).shape)
    };
    let mut all = vec![
        ColliderBuilder::ball(0.3),
        cuboid(0.3, 0.3),
        ColliderBuilder::capsule_x(0.2, 0.3),
        ColliderBuilder::convex_hull(&tapered).unwrap(),
        ColliderBuilder::round_convex_hull(&corners.map(|c| c * 0.8), 0.06).unwrap(),
        ColliderBuilder::compound(vec![part(-0.15, 0.3), part(0.15, 0.2)]),
        block_of_voxels(),
    ];
    all.extend(super::own_solids());
    all
}

#[test]
fn cloth_rests_on_every_solid_of_every_kind() {
    let kinds =
        [RigidBodyType::Fixed, RigidBodyType::KinematicVelocityBased, RigidBodyType::Dynamic];
    for (solid, kind) in solids().into_iter().flat_map(|s| kinds.map(|kind| (s.clone(), kind))) {
        let mut lab = Lab::new();
        lab.floor();
        let drift = if kind.is_kinematic() { at(0.2, 0.1) } else { Vector::ZERO };
        let body = RigidBodyBuilder::new(kind).translation(at(0.0, 0.3)).linvel(drift);
        let shape = solid.shape.shape_type();
        let (_, solid) = lab.world().insert(body, solid.mass(20.0));
        let cloth = lab.add_cloth(level_sheet(13, 0.9, 0.7));
        lab.run(2.0);
        let gap = clearance(&lab, cloth, solid);
        // Threads that rest on edges may hold every particle clear.
        assert!((0.009..0.04).contains(&gap), "{shape:?}, {kind:?}: {gap}");
        assert!(lab.cloth(cloth).bounds().maxs.y > 0.4, "{shape:?}, {kind:?}");
    }
}

/// A particle in a valley needs a plane on each side, and the valley has no inside to push it out of.
#[test]
fn cloth_thrown_into_a_valley_of_triangles_stays_in_it() {
    for speed in [0.0, 20.0] {
        let mut lab = Lab::new();
        lab.stretch().set_air_density(0.0).unwrap();
        let valley = sheet(&[at(-2.0, 2.0), at(0.0, 0.0), at(2.0, 2.0)]).friction(0.0);
        lab.world().insert_collider(valley, None);
        let cloth = lab.add_cloth(level_sheet(11, 0.5, 1.0 + speed * speed / (2.0 * G)));
        let height = |x: &Vector| (x.y - x.x.abs()) / 2_f32.sqrt();
        let lowest = |lab: &mut Lab| {
            let over = lab.cloth(cloth).positions().iter().filter(|x| x.y < 1.9);
            over.map(height).fold(1.0, f32::min)
        };
        let lowest = lab.record(2.0 + speed / G, lowest);
        assert!(least(&lowest) > 0.0, "{}", least(&lowest));
        assert!(speed > 0.0 || (0.009..0.011).contains(&lowest[119]), "{}", lowest[119]);
    }
}

/// A strip slides down a slope with g·(sin θ − μ·cos θ), however the slope is put together. With the
/// rule `Min`, μ is the lesser of the two.
#[test]
fn seams_in_a_floor_do_not_trip_a_sliding_cloth() {
    let points: Vec<_> = (0..41).map(|i| at(0.1 * i as f32 - 2.0, 0.0)).collect();
    let tile = |x: &Vector| (Pose::from_translation(*x + at(0.0, -0.5)), cuboid(0.5, 0.5).shape);
    let tiles = ColliderBuilder::compound(points.iter().step_by(10).map(tile).collect());
    for floor in [
        sheet(&points),
        level_field(),
        tiles,
        ColliderBuilder::new(SharedShape::halfspace(Vector::Y)),
    ] {
        let (sin, cos) = 35_f32.to_radians().sin_cos();
        let mut lab = Lab::new();
        lab.world().gravity = at(sin, -cos) * G;
        lab.stretch().set_air_density(0.0).unwrap();
        let floor = floor.friction(0.5).friction_combine_rule(CoefficientCombineRule::Min);
        lab.world().insert_collider(floor.contact_skin(0.02), None);
        let cloth = lab.add_cloth(level_sheet(5, 0.2, 0.03).friction(2.0).damping(0.0));
        let start = lab.cloth(cloth).center();
        lab.run(1.4);
        assert_near(
            lab.cloth(cloth).center().x - start.x,
            0.5 * G * (sin - 0.5 * cos) * 1.96,
            0.05,
        );
        assert_near(lab.cloth(cloth).bounds().mins.y, 0.03, 0.02);
    }
}

/// The plate moves 1 m in a step, and is 2 cm thick.
#[test]
fn a_fast_plate_sweeps_cloth_and_jelly_along() {
    let mut lab = Lab::weightless();
    let body = RigidBodyBuilder::kinematic_velocity_based().translation(at(0.0, -2.4));
    let (plate, _) = lab.world().insert(body.linvel(at(0.0, 60.0)), cuboid(5.0, 0.01));
    let cloth = lab.add_cloth(level_sheet(6, 0.5, 0.0));
    let shell = lab.add_shell(SoftShellBuilder::ball(at(2.0, 0.2), 0.2));
    lab.run(0.2);
    assert!(lab.cloth(cloth).bounds().mins.y > lab.y(plate));
    assert!(lab.shell(shell).bounds().mins.y > lab.y(plate));
}

/// The rail is 2 cm thick and lies between two rows of particles that are 20 cm apart.
#[test]
fn cloth_hangs_on_a_rail_that_is_thinner_than_its_cells() {
    let mut lab = Lab::new();
    let rail = ColliderBuilder::capsule_from_endpoints(-out_of_plane(), out_of_plane(), 0.01);
    lab.world().insert_collider(rail, None);
    let cloth = lab.add_cloth(level_sheet(6, 1.0, 0.05));
    lab.run(2.0);
    assert!(lab.cloth(cloth).bounds().maxs.y > -0.05, "{:?}", lab.cloth(cloth).bounds());
}

/// At 5 km, `f32` resolves half a millimetre.
#[test]
fn cloth_hangs_and_lies_the_same_far_from_the_origin() {
    let settle = |place: Vector| {
        let mut lab = Lab::new();
        lab.world().insert_collider(cuboid(2.0, 0.5).translation(place + at(3.0, -1.5)), None);
        let hanging = curtain().origin(place);
        let lying = level_sheet(9, 0.8, 0.0).origin(place + at(3.0, -0.9));
        let cloths = [hanging, lying].map(|cloth| lab.add_cloth(cloth.damping(2.0)));
        lab.run(3.0);
        assert!(cloths.iter().all(|&cloth| lab.cloth(cloth).speed() < 5e-3));
        let all = cloths.iter().flat_map(|&cloth| lab.cloth(cloth).positions());
        all.map(|&point| point - place).collect::<Vec<_>>()
    };
    let (near, far) = (settle(Vector::ZERO), settle(at(5e3, 0.0)));
    assert!(near.iter().zip(&far).all(|(near, &far)| near.distance(far) < 2e-3));
}

/// These have no inside, or no end.
#[test]
fn a_rising_floor_of_any_kind_lifts_cloth() {
    let plane = ColliderBuilder::new(SharedShape::halfspace(Vector::Y));
    for floor in [sheet(&[at(-2.0, 0.0), at(2.0, 0.0)]), level_field(), plane] {
        let mut lab = Lab::new();
        let lift = RigidBodyBuilder::kinematic_velocity_based().linvel(at(0.0, 3.0));
        let (lift, _) = lab.world().insert(lift, floor);
        let cloth = lab.add_cloth(level_sheet(9, 0.8, 0.5));
        lab.run(1.5);
        assert_near(lab.cloth(cloth).bounds().mins.y - lab.y(lift), 0.01, 0.1);
    }
}
