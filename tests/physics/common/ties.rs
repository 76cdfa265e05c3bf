//! Ropes, links and pins that are tied to ropes, cloth and soft bodies.

use std::f32::consts::PI;

use super::lab::*;

/// 2 m and 0.1 kg, with a stiffness of 5 kN/m.
fn cord(from: impl Into<Anchor>, to: impl Into<Anchor>) -> RopeBuilder {
    cable(RopeBuilder::between(from, to), 0.1, 1e4).segments(8).damping(200.0)
}

/// 2 m of [`cord`] that hangs from the origin.
fn hanging_cord(lab: &mut Lab) -> RopeHandle {
    let rope = RopeBuilder::new(Vector::ZERO, at(0.0, -2.0)).fix_from();
    lab.add_rope(cable(rope, 0.1, 1e4).segments(8).damping(200.0))
}

/// Springs in series add their stretches, whether the lower one is a rope or a link.
#[test]
fn what_is_tied_to_a_rope_loads_it() {
    for (mass, by_link) in [(20.0, false), (20.0, true), (0.5, false), (200.0, true)] {
        let mut lab = Lab::new();
        let (upper, load) = (hanging_cord(&mut lab), lab.ball(at(0.0, -4.0), mass));
        let knot = Anchor::on_rope(upper, 2.0);
        let between = if by_link {
            let link = lab.add_link(LinkBuilder::new(knot, load).stiffness(5e3).damping(200.0));
            lab.lower_gently(load);
            lab.run(15.0);
            assert_near(lab.link(link).force(), mass * G, 0.01);
            0.0
        } else {
            let lower = lab.add_rope(cord(knot, load));
            lab.run(10.0);
            assert_near(lab.rope(lower).force(), (mass + 0.1) * G, 0.01);
            0.1
        };
        assert_near(lab.rope(upper).force(), (mass + 0.1 + between) * G, 0.01);
        assert_near(-4.0 - lab.y(load), (2.0 * mass + 0.05 + 1.5 * between) * G / 5e3, 0.01);
    }
}

/// A weight at a kink is borne as the triangle of forces says, even between the nodes as built.
#[test]
fn a_rope_kinks_where_it_is_tied() {
    // Both make right triangles with sides of 3, 4 and 5.
    for (segments, half_span, [first, second]) in [(3, 2.0, [2.5, 2.5]), (4, 2.5, [3.0, 4.0])] {
        let mut lab = Lab::new();
        let line =
            RopeBuilder::between(at(-half_span, 0.0), at(half_span, 0.0)).length(first + second);
        let line =
            lab.add_rope(cable(line, 0.01, 1e6).segments(segments).drag(5.0).drag_coefficient(0.0));
        let load = lab.ball(at(0.0, -2.0), 30.0);
        lab.body_mut(load).set_linear_damping(2.0);
        lab.add_rope(cord(Anchor::on_rope(line, first), load));
        lab.run(10.0);
        let (depth, share) = if first == second { (1.5, 0.5 / 0.6) } else { (2.4, 0.8) };
        assert_near(-lab.rope(line).bounds().mins.y, depth, 0.01);
        assert_near(lab.rope(line).force(), 30.1 * G * share, 0.01);
    }
}

#[test]
fn a_tie_stays_on_its_bit_of_rope_through_reeling_and_a_cut() {
    let mut lab = Lab::new();
    let (line, load) = (hanging_cord(&mut lab), lab.ball(at(0.0, -2.5), 2.0));
    let link = LinkBuilder::new(Anchor::on_rope(line, 1.4), load).stiffness(1e4).damping(100.0);
    let link = lab.add_link(link);
    lab.run(1.0);
    let height = lab.y(load);
    lab.reel(line, Winch::new(0.5));
    lab.run(2.0);
    lab.reel(line, Winch::new(0.0));
    lab.run(1.0);
    assert_near(height - lab.y(load), 1.0, 0.01);
    let Anchor::Rope { distance, .. } = lab.link(link).anchors()[0] else { panic!() };
    assert_near(distance, 2.4, 1e-3);

    let piece = lab.stretch().cut_rope(line, 2.0).unwrap();
    let Anchor::Rope { rope, distance } = lab.link(link).anchors()[0] else { panic!() };
    assert_eq!(rope, piece);
    assert_near(distance, 0.4, 1e-2);
    lab.run(0.5);
    assert_near(-lab.body(load).linvel().y, 0.5 * G, 0.02);
    assert!(lab.events.is_empty());
}

#[test]
fn a_tie_that_is_reeled_in_stops_at_the_winch() {
    for (end, distance) in [(RopeEnd::From, 0.5), (RopeEnd::To, 1.5)] {
        let mut lab = Lab::new();
        let [top, bottom] = [Vector::ZERO, at(0.0, -2.0)];
        let line = match end {
            RopeEnd::From => RopeBuilder::new(top, bottom).fix_from(),
            RopeEnd::To => RopeBuilder::new(bottom, top).fix_to(),
        };
        let (line, load) = (lab.add_rope(line), lab.ball(at(0.0, -1.5), 1.0));
        let link = LinkBuilder::new(Anchor::on_rope(line, distance), load).damping(50.0);
        let link = lab.add_link(link);
        lab.stretch().rope_mut(line).unwrap().set_winch(end, Winch::new(-0.5)).unwrap();
        lab.run(2.0);
        assert!(lab.events.is_empty() && lab.link(link).ends()[0].length() < 1e-3);
    }
}

/// A net of 1 kg and 2 m, with a sling from each corner to the end of a hoist, and a crate in it.
#[test]
fn a_hoist_lifts_a_crate_in_a_net_on_slings() {
    for (side, mass, dt) in [(15, 200.0, DT), (11, 15.0, 1.0 / 30.0)] {
        let mut lab = Lab::new();
        lab.world().integration_parameters.dt = dt;
        let height = if DIM == 3 { 0.0 } else { -2.0 / (side - 1) as f32 };
        let net = lab.add_cloth(level_sheet(side, 2.0, height).mass(1.0).damping(2.0));
        let hoist = RopeBuilder::new(at(0.0, 6.0), at(0.0, 2.0)).fix_from().segments(8);
        let hoist = lab.add_rope(cable(hoist, 1.0, 1e6));
        let count = lab.cloth(net).positions().len();
        for corner in [0, side - 1, count - side, count - 1] {
            let sling =
                RopeBuilder::between(Anchor::on_rope(hoist, 4.0), Anchor::on_cloth(net, corner));
            lab.add_rope(cable(sling, 0.25, 2e5).segments(6));
        }
        let load = RigidBodyBuilder::dynamic().translation(at(0.0, 0.12)).linear_damping(2.0);
        let load = lab.world().insert(load, cuboid(0.4, 0.1).mass(mass)).0;
        lab.lower_gently(load);
        lab.run(3.0);

        let from = lab.y(load);
        // The winch speeds up and slows down smoothly, and takes in 1 m, which is 0.25 kg.
        let mut time = 0.0_f32;
        let forces = lab.record(4.0, |lab| {
            time += dt;
            lab.reel(hoist, Winch::new(-0.5 * (0.25 * PI * time).sin().powi(2)));
            lab.rope(hoist).force()
        });
        // The crate's damping takes 2/s × the mean speed of 0.25 m/s.
        assert_near(mean(&forces), (mass + 2.875) * G + 0.5 * mass, 0.02);
        lab.run(1.0);
        // The crate still bounces, so its change of momentum counts.
        let before = lab.body(load).linvel().y;
        let forces = lab.record(2.0, |lab| lab.rope(hoist).force());
        assert_near(
            mean(&forces),
            (mass + 2.75) * G + 0.5 * mass * (lab.body(load).linvel().y - before),
            0.01,
        );
        assert_near(lab.y(load) - from, 1.0, 0.05);
        assert!(lab.cloth(net).strain() < 0.15, "{}", lab.cloth(net).strain());
    }
}

#[test]
fn a_curtain_hangs_on_a_line_by_its_pins() {
    let mut lab = Lab::new();
    let line = RopeBuilder::between(at(-0.5, 0.0), at(1.45, 0.0));
    let line = lab.add_rope(cable(line, 0.1, 1e4).segments(8).drag(5.0));
    let pegs =
        [0, 6, 13, 19].map(|index| (index, Anchor::on_rope(line, 0.5 + 0.05 * index as f32)));
    let pegged = |it: ClothBuilder, (index, anchor)| it.pin_to(index, anchor);
    let cloth =
        lab.add_cloth(pegs.into_iter().fold(curtain().pinned(Pins::None).damping(5.0), pegged));
    lab.run(5.0);
    let pins: Vector = lab.cloth(cloth).pin_forces().into_iter().map(|(_, force)| force).sum();
    assert_near(-pins.y, 0.4 * G, 0.02);
    assert_near(-lab.rope(line).end_forces().into_iter().sum::<Vector>().y, 0.5 * G, 0.02);
    let peg = lab.rope(line).point_at(0.8).unwrap().position;
    assert!(peg.y < -0.01 && peg.distance(lab.cloth(cloth).positions()[6]) < 1e-4);

    lab.stretch().remove(line).unwrap();
    lab.run(0.5);
    assert_eq!((lab.count(EventKind::Detach), lab.cloth(cloth).pins().len()), (1, 0));
    assert!(lab.cloth(cloth).bounds().maxs.y < -0.4);
}

#[test]
fn a_soft_body_hangs_on_a_rope_and_bears_a_link() {
    let mut lab = Lab::new();
    let shell = lab.add_shell(SoftShellBuilder::ball(at(0.0, -2.3), 0.3).mass(2.0).stiffness(0.9));
    let [top, bottom] = [-2.0, -2.6].map(|y| lab.read().anchor_near(shell, at(0.0, y)).unwrap());
    let rope = lab.add_rope(cord(Vector::ZERO, top));
    let load = lab.ball(at(0.0, -3.6), 1.0);
    let link = lab.add_link(LinkBuilder::new(bottom, load).stiffness(100.0).damping(10.0));
    lab.run(8.0);
    assert_near(mean(&lab.record(2.0, |lab| lab.rope(rope).force())), 3.1 * G, 0.01);
    assert_near(lab.link(link).strain(), G / 100.0, 0.02);

    lab.stretch().remove(shell).unwrap();
    lab.step();
    assert_eq!(lab.count(EventKind::Detach), 2);
    assert!(lab.read().link(link).is_err() && lab.rope(rope).anchors()[1].is_none());
}

/// The law is that of any link: 100 N at the yield point, and a break past 30 %.
#[test]
fn a_link_on_a_cloth_yields_and_breaks() {
    let mut lab = Lab::new();
    let cloth = lab.add_cloth(curtain().mass(4.0));
    let hand = lab.mover(at(0.5, -1.95), at(0.0, -0.1));
    let link =
        LinkBuilder::new(Anchor::on_cloth(cloth, 390), hand).yield_strain(0.1).break_strain(0.3);
    let link = lab.add_link(link.name("wire"));
    lab.run(2.0);
    assert_near(lab.link(link).force(), 100.0, 0.01);
    lab.run(2.0);
    assert_eq!([EventKind::Yield, EventKind::Break].map(|kind| lab.count(kind)), [1, 1]);
    assert!(lab.read().link_named("wire").is_err());
}

/// Nothing outside acts, so the whole keeps its momentum while the ties snatch.
#[test]
fn ties_keep_momentum() {
    let mut lab = Lab::weightless();
    lab.stretch().set_air_density(0.0).unwrap();
    let cloth = lab.add_cloth(curtain().pinned(Pins::None).damping(0.0).mass(2.0));
    let (tug, float) = (lab.ball(at(-1.0, 0.0), 3.0), lab.ball(at(2.0, -1.0), 1.0));
    let rope = lab.add_rope(cord(tug, Anchor::on_cloth(cloth, 0)).drag(0.0).length(1.2));
    lab.add_link(LinkBuilder::new(Anchor::on_cloth(cloth, 399), float).tension_only(true));
    lab.body_mut(tug).set_linvel(at(-2.0, 0.0), true);
    lab.run(3.0);
    let (rope, cloth) = (lab.rope(rope), lab.cloth(cloth));
    let nodes = rope.velocities().zip(rope.masses());
    let particles = nodes.chain(cloth.velocities().zip(cloth.masses()));
    let bodies = [tug, float].map(|body| (lab.body(body).linvel(), lab.body(body).mass()));
    let momentum: Vector = particles.chain(bodies).map(|(velocity, mass)| velocity * mass).sum();
    assert!(momentum.distance(at(-6.0, 0.0)) < 0.06, "{momentum}");
    assert!(lab.body(float).linvel().x < -0.1);
}

/// A rope that is tied from afar is drawn in at 3 m/s at most, and so is one whose cloth has jumped.
#[test]
fn a_knot_closes_smoothly() {
    let mut lab = Lab::weightless();
    let cloth = lab.add_cloth(curtain());
    let rope = lab.add_rope(RopeBuilder::new(at(3.0, 0.0), at(4.0, 0.0)).segments(4).drag(20.0));
    lab.stretch().attach_rope(rope, RopeEnd::From, Anchor::on_cloth(cloth, 19)).unwrap();
    for _ in 0..2 {
        let speeds = lab.record(3.0, |lab| lab.rope(rope).velocities().next().unwrap().length());
        assert!(largest(&speeds) < 3.1, "{}", largest(&speeds));
        assert!(lab.rope(rope).positions()[0].distance(lab.cloth(cloth).positions()[19]) < 1e-3);
        lab.stretch()
            .cloth_mut(cloth)
            .unwrap()
            .teleport(Pose::from_translation(at(0.0, 4.0)))
            .unwrap();
    }
}

#[test]
fn a_bad_anchor_is_refused_and_changes_nothing() {
    let mut lab = Lab::new();
    let (rope, cloth) = (hanging_cord(&mut lab), lab.add_cloth(curtain()));
    let gone = hanging_cord(&mut lab);
    lab.stretch().remove(gone).unwrap();
    let before = lab.bits();
    for (anchor, word) in [
        (Anchor::on_rope(rope, 2.1), "distance"),
        (Anchor::on_rope(rope, f32::NAN), "distance"),
        (Anchor::on_rope(gone, 1.0), "stale"),
        (Anchor::on_cloth(cloth, 400), "index"),
    ] {
        let mut stretch = lab.stretch();
        let errors = [
            stretch.add_link(LinkBuilder::new(anchor, Vector::ONE)).err(),
            stretch.add_rope(cord(Vector::ONE, anchor)).err(),
            stretch.add_cloth(curtain().pin_to(0, anchor)).err(),
            stretch.add_grip(rope, GripBuilder::new(anchor)).err(),
            stretch.attach_rope(rope, RopeEnd::To, anchor).err(),
            stretch.pin_to(cloth, 0, anchor).err(),
        ];
        assert!(errors.into_iter().all(|error| error.unwrap().to_string().contains(word)));
    }
    let offset = LinkBuilder::new(Anchor::on_rope(rope, 1.1), Vector::ONE).anchor_a(Vector::X);
    assert!(lab.stretch().add_link(offset).unwrap_err().to_string().contains("anchor_a"));
    assert_eq!(lab.bits(), before);
}
