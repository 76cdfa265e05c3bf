//! What the broad phase finds, and what Parry says of a point.

use super::*;

#[test]
fn queries_see_inserts_and_teleports_after_a_step_and_include_sensors() {
    let mut world = weightless();
    let sensor = world.insert_collider(ColliderBuilder::ball(0.1).sensor(true), None);
    let seen =
        |world: &PhysicsWorld, x| world.intersect_point(at(x, 0.0), QueryFilter::default()).count();
    assert_eq!(seen(&world, 0.0), 0);
    world.step();
    assert_eq!(seen(&world, 0.0), 1);
    world.colliders[sensor].set_translation(at(5.0, 0.0));
    assert_eq!(seen(&world, 5.0), 0);
    world.step();
    assert_eq!(seen(&world, 5.0), 1);
}

#[test]
fn a_ball_has_no_nearest_point_to_its_centre() {
    assert!(SharedShape::ball(1.0).project_local_point(Vector::ZERO, false).point.is_nan());
}

#[test]
fn a_heightfield_and_a_plain_mesh_have_no_inside() {
    for surface in [level_field(), sheet(&[at(-1.0, 0.0), at(1.0, 0.0)])] {
        for side in [-0.1, 0.1] {
            assert!(!surface.shape.project_local_point(at(0.1, side), false).is_inside);
        }
    }
}

#[test]
fn a_filter_ignores_solver_groups() {
    let mut world = weightless();
    world
        .insert_collider(ColliderBuilder::ball(0.1).solver_groups(InteractionGroups::none()), None);
    world.step();
    let filter = QueryFilter::new().groups(InteractionGroups::all());
    assert_eq!(world.intersect_point(Vector::ZERO, filter).count(), 1);
}

#[test]
fn a_projection_ignores_the_contact_skin() {
    let mut world = weightless();
    world.insert_collider(ColliderBuilder::ball(1.0).contact_skin(0.5), None);
    world.step();
    let nearest = world.project_point(at(3.0, 0.0), 10.0, false, QueryFilter::new());
    assert_near(nearest.unwrap().1.point.x, 1.0, 1e-6);
}

#[test]
fn the_other_rule_wins_over_the_average() {
    use CoefficientCombineRule::*;
    let combined = [Average, Min, Multiply, Max]
        .map(|rule| CoefficientCombineRule::combine(0.5, 0.25, Average, rule));
    assert_eq!(combined, [0.375, 0.25, 0.125, 0.5]);
}

#[test]
fn a_half_space_meets_a_query_that_is_far_above_it() {
    let mut world = weightless();
    world.insert_collider(ColliderBuilder::new(SharedShape::halfspace(Vector::Y)), None);
    world.step();
    let far = Aabb::from_half_extents(at(1e3, 1e3), Vector::ONE);
    assert_eq!(world.intersect_aabb_conservative(far, QueryFilter::new()).count(), 1);
}

#[test]
fn a_mesh_has_no_nearest_point_beyond_the_distance_asked() {
    let mesh = sheet(&[at(-1.0, 0.0), at(1.0, 0.0)]).shape;
    let within = |range| mesh.project_local_point_with_max_dist(at(0.1, 0.5), false, range);
    assert!(within(0.4).is_none() && within(0.6).is_some());
}

/// Two cubes side by side meet at x = 0. The surface of the whole is 0.5 m from the point.
#[test]
fn a_compound_and_voxels_project_onto_their_inner_faces() {
    let cube = |x| (Pose::from_translation(at(x, 0.0)), cuboid(0.5, 0.5).shape);
    let compound = SharedShape::compound(vec![cube(-0.5), cube(0.5)]);
    let voxels = SharedShape::voxels(Vector::ONE, &[IVector::ZERO, -IVector::X]);
    for (shape, seam) in [(compound, Vector::ZERO), (voxels, Vector::splat(0.5) - at(0.5, 0.0))] {
        let nearest = shape.project_local_point(seam + at(0.1, 0.0), false).point;
        assert!(nearest.distance(seam) < 1e-6, "{nearest}");
    }
}

#[test]
fn a_soft_body_of_rapiers_has_colliders_on_a_body_that_says_it_is_dynamic() {
    let mut world = weightless();
    world.insert_soft_body(SoftBodyBuilder::rope(Vector::ZERO, Vector::X, 4));
    world.step();
    let parents = world.colliders.iter().filter_map(|(_, collider)| collider.parent());
    let parents: Vec<_> = parents.map(|body| &world.bodies[body]).collect();
    assert!(!parents.is_empty());
    assert!(parents.iter().all(|body| body.is_dynamic() && body.is_soft_frame()));
}
