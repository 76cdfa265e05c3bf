//! Solids among other things.

use super::lab::*;
use super::{block, nearest, region, toy};

#[test]
fn the_limbs_of_a_toy_flop_meet_and_return() {
    let (mut lab, (hand, place)) = (Lab::new(), region(at(0.0, 0.6), 0.15, 0.1));
    let toy = lab.add_solid(toy().pin_inside(hand, place));
    let rest = lab.solid(toy).positions().to_vec();
    let [arm, left, right] =
        [at(0.55, 0.65), at(-0.05, 0.0), at(0.05, 0.0)].map(|it| nearest(&rest, it));
    lab.run(1.5);
    assert!(lab.solid(toy).positions()[arm].y < 0.55, "{}", lab.solid(toy).positions()[arm]);

    // Each foot is pushed towards the other with 20 N, which alone would bend its leg by over half a metre.
    let feet = [-0.1, 0.1].map(|x| {
        (
            nearest(&rest, at(x, 0.0)),
            at(-x.signum() * 20.0 * DT * if DIM == 3 { 0.1 } else { 1.0 }, 0.0),
        )
    });
    let gaps = lab.record(2.0, |lab| {
        for (foot, impulse) in feet {
            lab.stretch().soft_solid_mut(toy).unwrap().apply_impulse(foot, impulse).unwrap();
        }
        assert_eq!(lab.solid(toy).inverted_cells(), 0);
        lab.solid(toy).positions()[right].x - lab.solid(toy).positions()[left].x
    });
    assert!((-0.005..0.02).contains(&least(&gaps)), "{}", least(&gaps));

    lab.world().gravity = Vector::ZERO;
    lab.run(8.0);
    let off = lab.solid(toy).positions().iter().zip(&rest).map(|(now, built)| now.distance(*built));
    assert!(off.fold(0.0, f32::max) < 0.01);
}

#[test]
fn a_thrown_toy_lands_whole_and_sleeps() {
    let mut lab = Lab::new();
    lab.world().insert_collider(cuboid(50.0, 0.5).translation(at(0.0, -1.5)), None);
    let toy = lab.add_solid(toy().velocity(at(3.0, -6.0)).angular_velocity(spin(8.0)));
    let lowest = lab.record(12.0, |lab| lab.solid(toy).bounds().mins.y);
    assert!(least(&lowest) > -1.01, "{}", least(&lowest));
    let toy = lab.solid(toy);
    assert_near(toy.volume_ratio(), 1.0, 0.03);
    assert_eq!(toy.inverted_cells(), 0);
    assert!(toy.is_sleeping(), "{}", toy.speed());
}

#[test]
fn a_solid_in_flight_keeps_its_momentum_and_its_spin() {
    let mut lab = Lab::weightless();
    let solid = lab.add_solid(block().velocity(at(3.0, 1.0)).angular_velocity(spin(2.0)));
    let (corner, start) = (nearest(lab.solid(solid).positions(), at(0.5, 0.5)), at(0.0, 0.5));
    let sways = lab
        .record(10.0, |lab| (lab.solid(solid).positions()[corner] - lab.solid(solid).center()).y);
    assert!(lab.solid(solid).center().distance(start + at(30.0, 10.0)) < 0.03);
    assert_near(period_of(&sways), std::f32::consts::PI, 0.02);
}

#[test]
fn solids_stack_with_soft_bodies_and_crates() {
    let mut lab = Lab::new();
    lab.floor();
    let cube = |half, y| {
        SoftSolidBuilder::cuboid(at(0.0, y), Vector::splat(half))
            .cell_size(0.2)
            .collide_objects(true)
    };
    let pallet = RigidBodyBuilder::dynamic().translation(at(0.0, 0.1));
    let boards = SharedShape::new(Cuboid::new(at(0.7, 0.1) + 0.7 * out_of_plane()));
    lab.world().insert(pallet, ColliderBuilder::new(boards).mass(20.0));
    let [lower, upper] = [cube(0.5, 0.71), cube(0.4, 1.7)].map(|it| lab.add_solid(it));
    let shell = lab.add_shell(
        SoftShellBuilder::cuboid(at(0.0, 2.5), Vector::splat(0.3)).collide_objects(true),
    );
    lab.run(6.0);
    let bounds = [lab.solid(lower).bounds(), lab.solid(upper).bounds(), lab.shell(shell).bounds()];
    assert!((bounds[0].mins.y - 0.2).abs() < 0.02, "{bounds:?}");
    for pair in bounds.windows(2) {
        assert!((pair[1].mins.y - pair[0].maxs.y).abs() < 0.05, "{pair:?}");
    }
    assert!(lab.solid(upper).speed() < 0.02, "{}", lab.solid(upper).speed());
}

#[test]
fn a_rope_holds_the_weight_of_a_solid() {
    let mut lab = Lab::new();
    let solid = lab.add_solid(block().density(10.0));
    let top = nearest(lab.solid(solid).positions(), at(0.0, 1.0));
    let rope = RopeBuilder::between(at(0.0, 2.0), Anchor::on_soft_solid(solid, top));
    let rope = lab.add_rope(cable(rope, 0.05, 1e5));
    lab.run(2.0);
    assert_near(mean(&lab.record(2.0, |lab| lab.rope(rope).force())), 10.05 * G, 0.03);

    lab.stretch().remove(solid).unwrap();
    lab.step();
    assert_eq!(lab.count(EventKind::Detach), 1);
}

#[test]
fn a_body_feels_the_weight_of_what_is_pinned_to_it() {
    for is_solid in [true, false] {
        let mut lab = Lab::new();
        let hook = lab.ball(at(0.0, 1.0), 5.0);
        lab.add_link(LinkBuilder::new(at(0.0, 2.0), hook).stiffness(2e4).damping(500.0));
        let (grip, place) = region(at(0.0, 1.0), 0.3, 0.05);
        if is_solid {
            lab.add_solid(block().density(20.0).attach_inside(hook, grip, place));
        } else {
            let bag = SoftShellBuilder::ball(at(0.0, 0.5), 0.5).mass(20.0);
            lab.add_shell(bag.attach_inside(hook, grip, place));
        }
        lab.run(3.0);
        assert_near(mean(&lab.record(2.0, |lab| 1.0 - lab.y(hook))), 25.0 * G / 2e4, 0.03);
    }
}

#[test]
fn the_drawn_surface_follows_the_cells() {
    let mut lab = Lab::weightless();
    let toy = lab.add_solid(toy());
    let mut mesh = SoftSolidMesh::default();
    mesh.update(lab.solid(toy), 1.0).unwrap();
    let (built, motion) = (mesh.positions().to_vec(), Pose::new(at(3.0, 1.0), spin(1.0)));
    lab.stretch().soft_solid_mut(toy).unwrap().teleport(motion).unwrap();
    lab.run(0.5);
    mesh.update(lab.solid(toy), 1.0).unwrap();
    for (&now, &built) in mesh.positions().iter().zip(&built) {
        assert!(now.distance(motion * built) < 1e-3);
    }
}

#[test]
fn every_lane_width_gives_the_same_bits() {
    let run = |width| {
        let mut lab = Lab::new();
        lab.stretch().set_lane_width(width);
        lab.world().insert_collider(cuboid(5.0, 0.5).translation(at(0.0, -0.6)), None);
        lab.add_solid(
            toy().cell_size(0.1).yield_stress(3e3).viscosity(20.0).angular_velocity(spin(3.0)),
        );
        lab.run(1.0);
        lab.bits()
    };
    let reference = run(LaneWidth::One);
    assert!(LaneWidth::ALL.iter().all(|&width| run(width) == reference));
}
