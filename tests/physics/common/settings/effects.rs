//! A setting that is changed in play gives the physics of its new value.

use super::lab::*;
use super::saves::{Saved, new_game};

/// The extension is `m·g·L / (E·A)`.
#[test]
fn a_loaded_rope_stretches_by_its_new_modulus() {
    let mut lab = Lab::new();
    let load = lab.ball(at(0.0, -2.0), 50.0);
    let rope =
        lab.add_rope(cable(RopeBuilder::between(Vector::ZERO, load), 0.01, 1e5).damping(1e3));
    lab.run(4.0);
    assert!(lab.rope(rope).is_sleeping());
    lab.stretch().rope_mut(rope).unwrap().set_youngs_modulus(2e4 / 1e-4).unwrap();
    lab.run(3.0);
    assert_near(-2.0 - lab.y(load), 50.0 * G * 2.0 / 2e4, 0.01);
}

#[test]
fn the_mass_of_a_rope_is_that_of_what_is_left_of_it() {
    let mut lab = Lab::new();
    let rope = lab.add_rope(RopeBuilder::new(Vector::ZERO, at(0.0, -4.0)).fix_from().mass(2.0));
    lab.stretch().cut_rope(rope, 1.0).unwrap();
    assert_near(lab.rope(rope).get_mass(), 0.5, 1e-4);
    lab.stretch().rope_mut(rope).unwrap().set_friction(0.1).unwrap();
    assert_near(lab.rope(rope).mass(), 0.5, 1e-4);
    lab.stretch().rope_mut(rope).unwrap().set_mass(2.0).unwrap();
    lab.run(1.0);
    assert_near(lab.rope(rope).force(), 2.0 * G, 0.01);
}

#[test]
fn ties_keep_their_share_of_a_rope_whose_length_is_set() {
    let mut lab = new_game();
    let rope = lab.add_rope(RopeBuilder::new(Vector::ZERO, at(0.0, -4.0)).fix_from());
    let tag = |lab: &mut Lab, distance: f32| {
        let ball = lab.ball(at(0.3, -distance), 0.1);
        lab.add_link(LinkBuilder::new(Anchor::on_rope(rope, distance), ball))
    };
    let old = tag(&mut lab, 3.96);
    lab.stretch().rope_mut(rope).unwrap().set_length(3.9).unwrap();
    let mut lab = Saved::of(&lab).load().unwrap();
    let new = tag(&mut lab, 2.0);
    lab.step();
    for (link, expected) in [(old, 0.99 * 3.9), (new, 2.0)] {
        let Anchor::Rope { distance, .. } = lab.link(link).anchors()[0] else { panic!() };
        assert_near(distance, expected, 1e-5);
    }
}

/// A strip of width `w` and length `L` stretches by `m·g·L / (2·k·w)` under its own weight.
#[test]
fn a_cut_cloth_takes_a_new_stiffness_and_mass_and_stays_cut() {
    let mut lab = Lab::new();
    let cloth = lab.add_cloth(curtain().damping(5.0));
    let blade = [
        at(-9.0, -0.51) - out_of_plane(),
        at(9.0, -0.51) - out_of_plane(),
        at(0.0, -0.51) + out_of_plane(),
    ];
    lab.stretch().cut(std::array::from_fn::<_, DIM, _>(|corner| blade[corner])).unwrap();
    lab.run(0.5);
    let mut stretch = lab.stretch();
    let sheet = stretch.cloth_mut(cloth).unwrap();
    sheet.set_mass(4.0).unwrap();
    sheet.set_stretch_stiffness(200.0).unwrap();
    sheet.set_shear_stiffness(0.0).unwrap();
    lab.run(3.0);

    let sheet = lab.cloth(cloth);
    let hanging = sheet.positions().iter().zip(sheet.masses()).filter(|(x, _)| x.y > -1.0);
    let (lowest, mass) = hanging.fold((0.0_f32, 0.0), |(y, m), (x, mass)| (y.min(x.y), m + mass));
    assert_eq!(sheet.pieces(), 2);
    assert_near(mass, 4.0 * 0.5 / 0.95, 0.01);
    assert_near(-lowest - 0.5, mass * G * 0.5 / (2.0 * 200.0 * 0.95), 0.1);
}

#[test]
fn a_cloth_that_is_made_to_tear_does() {
    let mut lab = Lab::new();
    let cloth = lab.add_cloth(curtain().mass(20.0));
    lab.run(0.5);
    lab.stretch().cloth_mut(cloth).unwrap().set_tear_force(0.5 * 20.0 * G / 0.95).unwrap();
    lab.run(1.0);
    assert!(lab.cloth(cloth).torn() > 0);
}

#[test]
fn a_default_follows_the_settings_that_it_depends_on() {
    let mut cloth = ClothBuilder::grid(3, 3, 0.5).standalone(Vector::ZERO).unwrap();
    cloth.set_preset(ClothPreset::Rubber).unwrap();
    assert_near(cloth.mass(), 1.0, 1e-5);
    cloth.set_mass(3.0).unwrap();
    cloth.set_preset(ClothPreset::Silk).unwrap();
    assert_near(cloth.mass(), 3.0, 1e-5);
    cloth.set_setting(ClothSetting::Mass, SettingValue::Default).unwrap();
    assert_near(cloth.mass(), 0.05, 1e-5);
}

#[test]
fn a_link_keeps_its_stiffness_when_its_length_is_set() {
    let mut lab = Lab::new();
    let link =
        lab.add_link(LinkBuilder::new(Vector::ZERO, at(2.0, 0.0)).preset(LinkPreset::Bungee));
    lab.stretch().link_mut(link).unwrap().set_length(4.0).unwrap();
    assert_eq!(lab.link(link).stiffness(), 2000.0 / 2.0);
    lab.stretch().link_mut(link).unwrap().set_preset(LinkPreset::RubberBand).unwrap();
    assert_eq!(lab.link(link).stiffness(), 5.0 / 4.0);
}

#[test]
fn a_higher_priority_takes_the_budget_and_the_older_cloth_wins_a_tie() {
    let mut lab = Lab::new();
    lab.stretch().set_particle_budget(400);
    let [old, new] = [(); 2].map(|()| lab.add_cloth(curtain()));
    for (priority, expected) in [(1, [false, true]), (0, [true, false])] {
        lab.stretch().cloth_mut(new).unwrap().set_priority(priority).unwrap();
        lab.step();
        assert_eq!([old, new].map(|it| lab.cloth(it).is_stepped()), expected);
    }
}

#[test]
fn a_crate_asleep_on_a_tarp_falls_when_the_tarp_stops_meeting_it() {
    let mut lab = Lab::new();
    let cloth = lab.add_cloth(tarp(11).damping(3.0));
    let load = lab
        .world()
        .insert(RigidBodyBuilder::dynamic().translation(at(0.0, 0.25)), cuboid(0.3, 0.2).mass(2.0))
        .0;
    lab.run(6.0);
    let resting = lab.y(load);
    lab.stretch()
        .cloth_mut(cloth)
        .unwrap()
        .set_collision_groups(InteractionGroups::none())
        .unwrap();
    lab.run(1.0);
    assert_near(resting - lab.y(load), 0.5 * G, 0.05);
}
