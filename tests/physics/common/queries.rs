//! Rays, blades and impulses reach ropes and links as they reach cloth.

use super::lab::*;

/// A blade across the plane that both dimensions share, from `a` to `b`.
fn swipe(a: Vector, b: Vector) -> [Vector; DIM] {
    let corners =
        [a - out_of_plane() * 1e-3, b - out_of_plane() * 1e-3, a.midpoint(b) + out_of_plane()];
    std::array::from_fn(|corner| corners[corner])
}

#[test]
fn a_ray_meets_the_surface_of_a_rope_from_any_distance() {
    let mut lab = Lab::new();
    let rope = lab.add_rope(RopeBuilder::new(Vector::ZERO, at(0.0, -2.0)).radius(0.02));
    for away in [1.0, 300.0] {
        let ray = Ray::new(at(-away, -0.7), at(2.0, 0.0));
        let hit = lab.rope(rope).cast_ray(&ray, f32::MAX).unwrap();
        assert_near(hit.time_of_impact, 0.5 * (away - 0.02), 1e-5);
        assert_near(hit.distance, 0.7, 1e-3);
        assert_near(hit.normal.x, -1.0, 1e-3);
        assert_eq!(lab.rope(rope).cast_ray(&ray, 0.4 * away), None);
    }
    for miss in [
        Ray::new(at(-1.0, 0.03), Vector::X),
        Ray::new(at(-1.0, -0.7), -Vector::X),
        Ray::new(at(-1.0, -0.7), Vector::ZERO),
        Ray::new(Vector::NAN, Vector::X),
    ] {
        assert_eq!(lab.rope(rope).cast_ray(&miss, f32::MAX), None);
    }
}

#[test]
fn a_ray_through_everything_meets_the_nearest_first() {
    let mut lab = Lab::new();
    let link = lab.add_link(LinkBuilder::new(at(1.0, 1.0), at(1.0, -3.0)));
    let rope = lab.add_rope(RopeBuilder::new(at(2.0, 1.0), at(2.0, -1.0)));
    let ball = lab.add_shell(SoftShellBuilder::ball(at(4.0, 0.0), 0.5));
    let ray = Ray::new(Vector::ZERO, Vector::X);
    assert_near(lab.link(link).cast_ray(&ray, 9.0, 0.1).unwrap().share, 0.25, 1e-4);

    for (object, x) in [(link.into(), 0.9), (rope.into(), 1.89), (ObjectHandle::from(ball), 3.5)] {
        let hit = lab.read().cast_ray(&ray, 9.0, 0.1).unwrap();
        assert_eq!(
            (hit.object, hit.anchor.and_then(|it| it.object())),
            (object, Some(object).filter(|_| x > 1.0))
        );
        assert_near(hit.position.x, x, 0.01);
        lab.stretch().remove(object).unwrap();
    }
    assert_eq!(lab.read().cast_ray(&ray, 9.0, 0.1), None);
}

#[test]
fn a_swipe_cuts_the_links_ropes_and_cloth_that_it_crosses() {
    let mut lab = Lab::new();
    let load = lab.ball(at(-2.0, -1.0), 1.0);
    let link = lab.add_link(LinkBuilder::new(at(-2.0, 0.0), load));
    let spared = lab.add_link(LinkBuilder::new(at(-6.0, 0.0), at(-6.0, -1.0)));
    let bight =
        RopeBuilder::between(at(-1.5, 0.0), at(-0.5, 0.0)).via([at(-1.5, -1.0), at(-0.5, -1.0)]);
    let (rope, cloth) = (lab.add_rope(bight), lab.add_cloth(curtain()));

    let cuts = lab.stretch().cut(swipe(at(-3.0, -0.42), at(3.0, -0.42))).unwrap();
    assert_eq!((&cuts.links[..], cuts.ropes.len(), cuts.cloths[0].0), (&[link][..], 2, cloth));
    assert!(lab.read().link(spared).is_ok() && lab.cloth(cloth).pieces() == 2);
    let pieces = [rope, cuts.ropes[1].1, cuts.ropes[0].1].map(|it| lab.rope(it).rest_length());
    for (piece, expected) in pieces.into_iter().zip([0.42, 3.0 - 0.84, 0.42]) {
        assert_near(piece, expected, 1e-3);
    }
    lab.run(0.5);
    assert_near(-1.0 - lab.y(load), 0.5 * G * 0.25, 0.02);
    assert!(
        lab.events.is_empty()
            && lab.stretch().cut(swipe(at(-3.0, 5.0), at(3.0, 5.0))).unwrap().is_empty()
    );
}

#[test]
fn a_swipe_at_the_very_end_of_a_rope_cuts_it() {
    let mut lab = Lab::new();
    lab.add_rope(RopeBuilder::new(Vector::ZERO, at(0.0, -2.0)).fix_from());
    assert_eq!(lab.stretch().cut(swipe(at(-1.0, -1e-6), at(1.0, -1e-6))).unwrap().ropes.len(), 1);
}

#[test]
fn a_cut_too_near_the_end_is_refused_with_the_range_that_is_allowed() {
    let mut lab = Lab::new();
    let rope = lab.add_rope(RopeBuilder::new(Vector::ZERO, at(2.0, 0.0)));
    let error = lab.stretch().cut_rope(rope, 1.999999).unwrap_err().to_string();
    let most: f32 = error.rsplit(' ').next().unwrap().parse().unwrap();
    assert!(most < 1.999999 && lab.stretch().cut_rope(rope, most).is_ok(), "{error}");
}

#[test]
fn an_impulse_on_a_rope_adds_that_momentum_to_it_and_its_load() {
    for distance in [0.0, 0.77, 2.0] {
        let mut lab = Lab::weightless();
        lab.stretch().set_air_density(0.0).unwrap();
        let load = lab.ball(at(2.0, 0.0), 3.0);
        let rope =
            lab.add_rope(RopeBuilder::new(Vector::ZERO, at(2.0, 0.0)).b(load).mass(1.0).drag(0.0));
        *lab.body_mut(load).activation_mut() = RigidBodyActivation::cannot_sleep();
        let impulse = at(-0.05, 0.1);
        lab.run(0.1);
        lab.stretch().rope_mut(rope).unwrap().apply_impulse(distance, impulse).unwrap();
        lab.run(0.5);
        let nodes = lab.rope(rope).velocities().zip(lab.rope(rope).masses());
        let momentum = nodes.map(|(v, m)| v * m).sum::<Vector>() + lab.body(load).linvel() * 3.0;
        assert!(momentum.distance(impulse) < 3e-3, "{momentum} from {distance}");
    }
}

#[test]
fn debug_lines_show_every_object_once() {
    let mut lab = Lab::new();
    lab.floor();
    lab.add_link(LinkBuilder::new(at(5.0, 1.0), at(5.0, 2.0)));
    let rope = lab.add_rope(RopeBuilder::new(at(3.0, 4.0), at(3.0, 2.0)).fix_from().segments(4));
    lab.add_grip(rope, GripBuilder::mass(1.0, at(3.0, 3.0)));
    lab.add_cloth(ClothBuilder::grid(3, 2, 0.1).origin(at(1.0, 1.0)).pinned(Pins::Corners));
    let ball = lab.add_shell(SoftShellBuilder::ball(at(0.0, 0.3), 0.3).subdivisions(0));
    lab.run(0.5);

    let mut lines = Vec::new();
    lab.read().debug_lines(|line| lines.push(line));
    let count = |kind| lines.iter().filter(|line| line.kind == kind).count();
    // An icosahedron has 30 edges. Each mark has a stroke along each axis.
    let skin = if DIM == 3 { 30 } else { 8 };
    let contacts = lab.shell(ball).contacts().len();
    use DebugLineKind as Kind;
    let kinds = [
        Kind::Link,
        Kind::Rope,
        Kind::Cloth,
        Kind::SoftShell,
        Kind::Anchor,
        Kind::Grip,
        Kind::Contact,
    ];
    assert_eq!(kinds.map(count), [1, 4, 7, skin, 5 * DIM, DIM, contacts]);
    assert!(contacts > 0);
}

#[test]
fn a_blade_that_stays_where_it_is_cuts_once() {
    let mut lab = Lab::weightless();
    lab.add_rope(RopeBuilder::new(Vector::ZERO, at(0.0, -2.0)).fix_from());

    lab.record(0.2, |lab| lab.stretch().cut(swipe(at(-1.0, -0.7), at(1.0, -0.7))).unwrap());
    assert_eq!(lab.read().ropes().len(), 2);
}
