//! Wind, fabrics, pose limits and rays.

use super::lab::*;

#[test]
fn gusts_follow_their_seed_and_stay_within_their_strength() {
    let record = |seed| {
        let mut lab = Lab::new();
        lab.stretch().set_wind(Wind::steady(at(8.0, 0.0)).gusts(0.5, 0.25, seed)).unwrap();
        // The gusts travel with the wind: 8 m/s is 2 m in 15 steps.
        lab.record(60.0, |lab| [0.0, 2.0].map(|x| lab.read().wind_at(at(x, 0.0))))
    };
    let winds = record(1);
    assert!(winds == record(1) && winds != record(2));
    assert!(winds.iter().zip(&winds[15..]).all(|(now, later)| now[0].distance(later[1]) < 1e-3));
    let along: Vec<_> = winds.iter().map(|wind| wind[0].x).collect();
    assert!((4.0..5.0).contains(&least(&along)) && (11.0..=12.0).contains(&largest(&along)));
    assert_near(mean(&along), 8.0, 0.05);
    let error = Stretch::default().set_wind(Wind::default().gusts(0.5, 0.0, 1)).unwrap_err();
    assert!(error.to_string().starts_with("`period` is 0"));
}

#[test]
fn a_function_gives_each_place_its_wind() {
    let mut lab = Lab::new();
    let field = |point: Vector, time: f64| match point.x {
        x if x > 20.0 => Vector::NAN,
        x => at(if x < 5.0 && time < 3.0 { 8.0 } else { 0.0 }, 0.0),
    };
    lab.stretch().set_wind(Wind::from_fn(field)).unwrap();
    let flags = [0.0, 10.0, 30.0].map(|x| lab.add_cloth(flag().damping(3.0).origin(at(x, 0.0))));
    let flying = |lab: &Lab| flags.map(|flag| lab.cloth(flag).bounds().mins.y > -0.7);
    lab.run(2.9);
    assert_eq!(flying(&lab), [true, false, false], "{:?}", flags.map(|f| lab.cloth(f).bounds()));
    lab.run(3.0);
    assert_eq!((flying(&lab), lab.events.len()), ([false; 3], 0));
}

/// Rubber of 1 kg/m² and 1,500 N/m lengthens by σ·g·L² / (2K), in any unit of length.
#[test]
fn presets_have_their_mass_and_stretch() {
    use ClothPreset::*;
    for unit in [1.0, 50.0] {
        let sheet = |preset| {
            let sheet = ClothBuilder::grid(11, 11, 0.2 * unit).preset(preset).pinned(Pins::Top);
            sheet.damping(10.0).standalone_scaled(at(0.0, -G * unit), unit).unwrap()
        };
        for (preset, density) in [(Silk, 0.05), (Cotton, 0.2), (Canvas, 0.45), (Rubber, 1.0)] {
            assert_near(sheet(preset).mass(), 4.0 * density, 1e-4);
        }
        let mut rubber = sheet(Rubber);
        (0..120).for_each(|_| rubber.step(DT).unwrap());
        assert_near(-rubber.bounds().mins.y / unit - 2.0, G * 4.0 / 3000.0, 0.2);
    }
}

/// The runner weaves at up to 6 m/s, so the cape is thrown both ways against its limits.
#[test]
fn a_cape_stays_within_its_limits_and_outside_its_runner() {
    let mut lab = Lab::new();
    let body = RigidBodyBuilder::kinematic_position_based();
    let (hero, _) = lab.world().insert(body, ColliderBuilder::capsule_y(0.6, 0.25));
    let (u, origin) = match DIM {
        3 => (out_of_plane(), at(-0.27, 0.5) - out_of_plane() * 0.25),
        _ => (-Vector::X, at(-0.27, 0.5)),
    };
    let cape = lab.add_cloth(
        ClothBuilder::grid(11, 21, 0.05).u(u).origin(origin).pinned(Pins::Top).attach(hero),
    );
    let bind_pose = lab.cloth(cape).positions().to_vec();
    let distances: Vec<_> = (0..231).map(|index| 0.01 * (index / 11) as f32).collect();
    let mut furthest = 0.0_f32;
    for step in 1..=180 {
        let place = at(2.0 - 2.0 * (3.0 * DT * step as f32).cos(), 0.0);
        let pose: Vec<_> = bind_pose.iter().map(|&point| point + place).collect();
        lab.body_mut(hero).set_next_kinematic_translation(place);
        lab.stretch().cloth_mut(cape).unwrap().set_pose_limits(&pose, &distances).unwrap();
        lab.step();
        for ((&x, &skinned), limit) in lab.cloth(cape).positions().iter().zip(&pose).zip(&distances)
        {
            furthest = furthest.max(x.distance(skinned));
            assert!(x.distance(skinned) < limit + 2e-3, "{} {limit}", x.distance(skinned));
            assert!(x.distance(place + at(0.0, x.y.clamp(-0.6, 0.6))) > 0.255);
        }
    }
    assert_near(furthest, 0.2, 0.01);
    assert!(lab.stretch().cloth_mut(cape).unwrap().set_pose_limits(&[], &distances).is_err());
}

#[test]
fn a_ray_finds_a_particle_to_poke() {
    let jelly = SoftShellBuilder::cuboid(at(2.0, 0.0), Vector::splat(0.5)).mass(2.0);
    let mut jelly = jelly.standalone(Vector::ZERO).unwrap();
    let ray = Ray::new(at(0.0, 0.02), at(2.0, 0.0));
    assert_eq!(jelly.cast_ray(&ray, 0.7), None);
    let hit = jelly.cast_ray(&ray, 10.0).unwrap();
    assert_near(hit.time_of_impact, 0.75, 1e-5);
    assert!(hit.normal.distance(-Vector::X) < 1e-5);
    assert!(jelly.positions()[hit.particle].distance(at(1.5, 0.0)) < 1e-5);

    jelly.apply_impulse(hit.particle, at(0.1, 0.0)).unwrap();
    (0..120).for_each(|_| jelly.step(DT).unwrap());
    assert_near(jelly.center().x - 2.0, 2.0 * 0.1 / 2.0, 0.01);
    assert!(jelly.apply_impulse(9999, Vector::X).is_err());
}
