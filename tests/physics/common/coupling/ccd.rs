//! Continuous collision detection, and scene queries.

use super::lab::*;

/// A world in which a fast ball bounces between two walls, so that Rapier splits its steps into `passes`.
fn with_passes(passes: usize) -> Lab {
    let mut lab = Lab::new();
    lab.world().integration_parameters.max_ccd_substeps = passes;
    for x in [49.0, 51.0] {
        lab.world()
            .insert_collider(cuboid(0.1, 5.0).translation(at(x, 0.0)).restitution(1.0), None);
    }
    let ball = RigidBodyBuilder::dynamic().translation(at(50.0, 0.0)).linvel(at(70.0, 0.0));
    let bouncy = ColliderBuilder::ball(0.05).restitution(1.0).friction(0.0);
    lab.world().insert(ball.gravity_scale(0.0).ccd_enabled(true), bouncy);
    lab
}

#[test]
fn passes_feed_no_spring() {
    for passes in [2, 4] {
        let mut lab = with_passes(passes);
        let bob = lab.ball(at(1.1, 0.0), 1.0);
        lab.body_mut(bob).set_gravity_scale(0.0, true);
        lab.add_link(LinkBuilder::new(Vector::ZERO, bob).length(1.0).stiffness(100.0));
        let swings = lab.record(10.0, |lab| (lab.body(bob).translation().x - 1.0).abs());
        assert!((0.09..0.102).contains(&largest(&swings)), "{}", largest(&swings));
    }
}

#[test]
fn a_stiff_link_reads_its_load_in_any_pass() {
    for passes in [2, 4] {
        let mut lab = with_passes(passes);
        let load = lab.ball(at(0.0, -1.0), 10.0);
        lab.body_mut(load).activation_mut().normalized_linear_threshold = -1.0;
        let link = lab.add_link(LinkBuilder::new(Vector::ZERO, load).stiffness(1e8));
        lab.run(0.5);
        for force in lab.record(1.0, |lab| lab.link(link).force()) {
            assert_near(force, 10.0 * G, 0.03);
        }
    }
}

#[test]
fn a_cloth_stays_on_a_platform_in_any_pass() {
    for passes in [2, 4] {
        let mut lab = with_passes(passes);
        let platform = RigidBodyBuilder::kinematic_position_based().translation(at(0.0, -0.1));
        let (platform, _) = lab.world().insert(platform, cuboid(2.0, 0.1).friction(1.0));
        let cloth = lab.add_cloth(level_sheet(6, 0.5, 0.02).friction(1.0));
        lab.run(1.0);
        let start = lab.cloth(cloth).center().x;
        for time in (1..=120).map(|step| step as f32 * DT) {
            lab.body_mut(platform).set_next_kinematic_translation(at(0.25 * time * time, -0.1));
            lab.step();
        }
        assert_near(lab.cloth(cloth).center().x - start, 1.0, 0.01);
    }
}

/// Tries `push` on a ball of 0.2 m, at each speed and from each distance to a wall of 0.1 m.
fn assert_stopped_by_a_wall(push: impl Fn(&mut Lab, RigidBodyHandle, f32)) {
    for speed in [5.0, 10.0, 20.0, 30.0] {
        for gap in [0.0, 0.1, 0.2, 0.3] {
            let mut lab = Lab::weightless();
            let groups = InteractionGroups::all().with_memberships(Group::GROUP_2);
            let wall = ColliderBuilder::new(SharedShape::new(Cuboid::new(
                Vector::splat(5.0).with_x(0.05),
            )));
            lab.world()
                .insert_collider(wall.translation(at(0.05, 0.0)).collision_groups(groups), None);
            let ball =
                RigidBodyBuilder::dynamic().translation(at(-0.1 - gap, 0.0)).ccd_enabled(true);
            let (ball, _) = lab.world().insert(ball, ColliderBuilder::ball(0.1).mass(1.0));
            push(&mut lab, ball, speed);
            let furthest = largest(&lab.record(0.5, |lab| lab.body(ball).translation().x));
            assert!((-0.11..0.0).contains(&furthest), "at {speed} m/s from {gap} m: {furthest}");
        }
    }
}

#[test]
fn a_rope_pulls_no_ball_through_a_wall() {
    assert_stopped_by_a_wall(|lab, ball, speed| {
        let runner = lab.ball(at(2.0, 0.0), 5.0);
        lab.body_mut(runner).set_linvel(at(speed, 0.0), true);
        let rope = RopeBuilder::between(ball, runner).length(3.0);
        lab.add_rope(rope.collision_groups(InteractionGroups::none()));
    });
}

#[test]
fn a_jelly_knocks_no_ball_through_a_wall() {
    assert_stopped_by_a_wall(|lab, _, speed| {
        let jelly = SoftShellBuilder::ball(at(-1.5, 0.0), 0.4).mass(10.0);
        lab.add_shell(jelly.velocity(at(speed, 0.0)));
    });
}

#[test]
fn a_ray_finds_a_body_in_the_step_that_catches_it() {
    for by_rope in [false, true] {
        let mut lab = Lab::weightless();
        let ball = lab.ball(at(0.0, 1.0), 0.05);
        lab.body_mut(ball).set_linvel(at(0.0, -20.0), true);
        if by_rope {
            lab.add_rope(RopeBuilder::between(at(0.0, 2.0), ball).length(1.8).mass(0.01));
        } else {
            lab.add_cloth(tarp(21));
        }
        for _ in 0..12 {
            lab.step();
            let ray = Ray::new(lab.body(ball).translation() - at(3.0, 0.0), Vector::X);
            let hit = lab.host.world().cast_ray(&ray, 9.0, true, QueryFilter::default());
            assert_near(hit.unwrap().1, 2.95, 1e-3);
        }
        assert!(lab.body(ball).linvel().y > -5.0, "it was not caught");
    }
}
