//! Ropes in the wind, and against each other, cloth and soft bodies.

use super::lab::*;

/// The force is `½·ρ·C·d·L·v²` across a rope, and nothing along it.
#[test]
fn the_wind_drags_on_a_rope() {
    for (segments, mass, unit) in [(16, 1.0, 1.0), (64, 0.002, 1.0), (16, 1.0, 100.0)] {
        let drag = |wind: Vector| {
            let mut lab = Lab::in_units(unit);
            lab.world().gravity = Vector::ZERO;
            lab.stretch().set_wind(wind * unit).unwrap();
            let rope = RopeBuilder::between(Vector::ZERO, at(4.0, 0.0) * unit);
            let rope = lab.add_rope(rope.segments(segments).mass(mass));
            lab.run(5.0);
            lab.rope(rope).end_forces().into_iter().sum::<Vector>() / unit
        };
        assert_near(drag(at(0.0, 10.0)).y, 0.5 * 1.2 * 1.2 * 0.02 * 4.0 * 100.0, 0.01);
        assert!(drag(at(10.0, 0.0)).length() < 1e-3);
    }
}

/// It falls broadside at the speed at which the drag is its weight.
#[test]
fn a_light_rope_floats_down() {
    let mut lab = Lab::new();
    let rope = lab.add_rope(RopeBuilder::new(Vector::ZERO, at(2.0, 0.0)).mass(0.01).drag(0.0));
    lab.run(2.0);
    assert_near(lab.rope(rope).speed(), (0.01 * G / (0.5 * 1.2 * 1.2 * 0.02 * 2.0)).sqrt(), 0.01);
}

fn washing_line(lab: &mut Lab) -> RopeHandle {
    let line = RopeBuilder::between(at(-1.5, 0.0), at(1.5, 0.0)).segments(12).drag(5.0);
    lab.add_rope(cable(line, 0.3, 1e5).collide_objects(true))
}

fn borne(lab: &Lab, line: RopeHandle) -> f32 {
    -lab.rope(line).end_forces().into_iter().sum::<Vector>().y / G
}

/// In 3D it lies across the line, and in 2D along it.
#[test]
fn a_line_bears_a_loaded_rope_that_collides_with_it() {
    for (collides, mass) in [(true, 0.5), (true, 40.0), (false, 0.5)] {
        let mut lab = Lab::new();
        let line = washing_line(&mut lab);
        let half = if DIM == 3 { out_of_plane() } else { Vector::X };
        let rope =
            RopeBuilder::new(at(0.1, 0.1) - half, at(0.1, 0.1) + half).mass(mass).segments(21);
        let rope = lab.add_rope(rope.drag(5.0).collide_objects(collides));
        lab.run(6.0);
        assert_near(borne(&lab, line), if collides { 0.3 + mass } else { 0.3 }, 0.02);
        let middle = lab.rope(rope).point_at(1.0).unwrap().position;
        let apart = lab.rope(line).nearest(middle).unwrap().position.distance(middle);
        assert!(!collides || (0.018..0.06).contains(&apart), "{apart}");
    }
}

#[test]
fn a_line_bears_a_towel() {
    let mut lab = Lab::new();
    let line = washing_line(&mut lab);
    let towel =
        lab.add_cloth(level_sheet(16, 1.0, 0.1).mass(0.5).damping(3.0).collide_objects(true));
    lab.run(6.0);
    assert_near(mean(&lab.record(1.0, |lab| borne(lab, line))), 0.8, 0.02);
    assert!(lab.cloth(towel).speed() < 0.02, "{}", lab.cloth(towel).speed());
}

#[test]
fn a_rope_rests_on_a_tarp_and_on_a_soft_body() {
    let rope =
        |y| RopeBuilder::new(at(-0.2, y), at(0.2, y)).segments(8).drag(5.0).collide_objects(true);
    let mut lab = Lab::new();
    let tarp = lab.add_cloth(tarp(10).damping(3.0).collide_objects(true));
    lab.add_rope(rope(0.5).mass(2.0));
    lab.run(6.0);
    assert!(lab.cloth(tarp).speed() < 0.002, "{}", lab.cloth(tarp).speed());
    assert!(
        lab.read().ropes().all(|(_, rope)| rope.bounds().mins.y > -0.2 && rope.speed() < 0.002)
    );

    let mut lab = Lab::new();
    lab.floor();
    let cube = SoftShellBuilder::cuboid(at(0.0, 0.31), Vector::splat(0.3)).collide_objects(true);
    let (cube, rope) = (lab.add_shell(cube), lab.add_rope(rope(1.0)));
    lab.run(3.0);
    assert!((lab.rope(rope).center().y - lab.shell(cube).bounds().maxs.y).abs() < 0.05);
}

/// Lowered on a floor, a rope that collides with itself piles up, and never passes through itself.
#[test]
fn a_rope_piles_on_itself() {
    let mut lab = Lab::new();
    lab.floor();
    let zigzag = (1..6).map(|i| at(0.25 * (i % 2) as f32, 0.1 + 0.1 * i as f32));
    let rope = RopeBuilder::new(at(0.0, 0.1), at(0.0, 0.7)).via(zigzag).segments(48);
    let rope = lab.add_rope(rope.self_collision(true).drag(3.0));
    let closest = lab.record(2.0, |lab| {
        let nodes: Vec<_> =
            lab.rope(rope).positions().iter().zip(lab.rope(rope).distances()).collect();
        let pairs = nodes.iter().flat_map(|a| nodes.iter().map(move |b| (a, b)));
        let far = pairs.filter(|(a, b)| b.1 - a.1 > 0.12);
        least(&far.map(|(a, b)| a.0.distance(*b.0)).collect::<Vec<_>>())
    });
    assert!(least(&closest) > 0.018, "{}", least(&closest));
    assert!(lab.rope(rope).bounds().maxs.y > 0.025);
}
