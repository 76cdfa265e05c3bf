//! Cloth out of its plane, which only 3D has.

use super::common::lab::*;

/// A level square sheet centred over the origin.
fn sheet(side: usize, size: f32, height: f32) -> ClothBuilder {
    let corner = Vector::new(-0.5 * size, height, -0.5 * size);
    ClothBuilder::grid(side, side, size / (side - 1) as f32)
        .origin(corner)
        .u(Vector::X)
        .v(Vector::Z)
}

#[test]
fn a_sheet_dropped_on_a_ball_rests_at_its_thickness() {
    for (side, thickness) in [(21, 0.01), (32, 0.03)] {
        let mut lab = Lab::new();
        lab.world().insert_collider(ColliderBuilder::ball(0.5), None);
        let cloth = lab.add_cloth(sheet(side, 1.5, 0.8).thickness(thickness));
        let gap = |lab: &mut Lab| {
            lab.cloth(cloth).positions().iter().map(|x| x.length() - 0.5).fold(1.0, f32::min)
        };
        let gaps = lab.record(15.0, gap);
        assert!(least(&gaps) > 0.8 * thickness);
        assert_near(gaps[899], thickness, 0.2);
        assert!(
            lab.cloth(cloth).center().y > 0.0 && lab.cloth(cloth).speed() < 0.02,
            "{}",
            lab.cloth(cloth).speed()
        );
    }
}

#[test]
fn a_sheet_lands_on_shapes_of_every_kind() {
    let corners =
        [(-2.0, -2.0), (2.0, -2.0), (2.0, 2.0), (-2.0, 2.0)].map(|(x, z)| Vector::new(x, 0.0, z));
    let slab = |x: f32| (Pose::translation(x, -0.5, 0.0), SharedShape::cuboid(1.0, 0.5, 2.0));
    let below = |shape: ColliderBuilder| shape.translation(at(0.0, -0.5));
    for floor in [
        below(ColliderBuilder::cylinder(0.5, 2.0)),
        below(ColliderBuilder::round_cuboid(2.0, 0.4, 2.0, 0.1)),
        ColliderBuilder::compound(vec![slab(-1.0), slab(1.0)]),
        ColliderBuilder::trimesh(corners.into(), vec![[0, 2, 1], [0, 3, 2]]).unwrap(),
        ColliderBuilder::heightfield(Array2::zeros(5, 5), Vector::splat(4.0)),
        ColliderBuilder::new(SharedShape::halfspace(Vector::Y)),
    ] {
        let mut lab = Lab::new();
        lab.stretch().set_air_density(0.0).unwrap();
        lab.world().insert_collider(floor, None);
        let cloth = lab.add_cloth(sheet(11, 1.0, 3.0));
        lab.run(2.0);
        let bounds = lab.cloth(cloth).bounds();
        assert!(bounds.mins.y > 0.009 && bounds.maxs.y < 0.011, "{bounds:?}");
    }
}

/// A level sheet falls no faster than where ½·ρ·C·v² meets its weight per area.
#[test]
fn a_level_sheet_falls_at_its_terminal_speed() {
    for (side, dt) in [(5, 1.0 / 30.0), (30, 1.0 / 240.0)] {
        let mut cloth =
            sheet(side, 1.0, 0.0).mass(0.2).damping(0.0).standalone(at(0.0, -G)).unwrap();
        (0..(1.0 / dt) as usize).for_each(|_| cloth.step(dt).unwrap());
        assert_near(cloth.speed(), f32::sqrt(0.2 * G / (0.5 * 1.2 * 1.2)), 0.01);
    }
}

/// A strip of length L, clamped level, droops by w·L⁴ / (8·B) under its weight per area w.
#[test]
fn bend_stiffness_is_physical() {
    let strip = ClothBuilder::grid(4, 12, 0.02).u(Vector::X).v(Vector::Z).mass(0.06 * 0.22);
    let strip =
        strip.pinned((0..8).collect::<Pins>()).bend_stiffness(0.2).damping(20.0).substeps(200);
    let mut cloth = strip.standalone(at(0.0, -G)).unwrap();
    (0..120).for_each(|_| cloth.step(DT).unwrap());
    // The clamp acts from between the two pinned rows.
    assert_near(-cloth.bounds().mins.y, G * 0.21_f32.powi(4) / (8.0 * 0.2), 0.1);
}

/// Swung down from level, a sheet at default settings keeps its mean strain under 1 %.
#[test]
fn a_swinging_sheet_barely_stretches() {
    for (side, size, dt) in [(64, 1.0, DT), (20, 1.0, DT), (30, 4.0, 1.0 / 30.0)] {
        let mut cloth = sheet(side, size, 0.0).pinned(Pins::Top).standalone(at(0.0, -G)).unwrap();
        cloth.set_air_density(0.0).unwrap();
        let spacing = size / (side - 1) as f32;
        for _ in 0..90 {
            cloth.step(dt).unwrap();
            let x = cloth.positions();
            let strains = cloth
                .edges()
                .map(|[a, b]| (x[a as usize].distance(x[b as usize]) / spacing - 1.0).abs());
            assert!(strains.sum::<f32>() / (cloth.edges().count() as f32) < 0.01);
        }
    }
}
