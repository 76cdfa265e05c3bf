//! Solids against Hooke's law, beam theory and von Mises's criterion.

use super::lab::*;
use super::{block, nearest, region};

/// A weightless solid on a floor with no friction.
fn on_ice(solid: SoftSolidBuilder) -> (Lab, SoftSolidHandle) {
    let mut lab = Lab::new();
    lab.world().insert_collider(cuboid(5.0, 0.5).translation(at(0.0, -0.505)).friction(0.0), None);
    let solid = lab.add_solid(solid.gravity_scale(0.0).friction(0.0));
    (lab, solid)
}

/// Presses a [`block`] down to `height` in 2 s, holds it, and lets it go for 4 s.
fn squeezed(solid: SoftSolidBuilder, height: f32) -> (Lab, SoftSolidHandle) {
    let (mut lab, solid) = on_ice(solid);
    let plate = lab.mover(at(0.0, 1.505), Vector::ZERO);
    lab.world().insert_collider(cuboid(5.0, 0.5).friction(0.0), Some(plate));
    let speed = 0.5 * (1.0 - height);
    for (velocity, seconds) in [(-speed, 2.0), (0.0, 0.5)] {
        lab.body_mut(plate).set_linvel(at(0.0, velocity), true);
        lab.run(seconds);
    }
    assert_near(lab.solid(solid).bounds().extents().y, height, 0.1);
    lab.body_mut(plate).set_linvel(at(0.0, 0.5), true);
    lab.run(4.0);
    (lab, solid)
}

#[test]
fn a_cube_under_a_load_follows_hookes_law() {
    for (ratio, size) in [(0.0, 0.25), (0.3, 0.25), (0.3, 0.125), (0.45, 0.5)] {
        let (mut lab, solid) = on_ice(block().poisson_ratio(ratio).cell_size(size));
        let plate = RigidBodyBuilder::dynamic().translation(at(0.0, 1.11)).lock_rotations();
        let weight = cuboid(1.0, 0.1).mass(0.02 * 1e5 / G).friction(0.0);
        let plate = lab.world().insert(plate, weight).0;
        lab.lower_gently(plate);
        let sizes = lab.record(2.0, |lab| lab.solid(solid).bounds().extents() - Vector::ONE);
        let strain = sizes.iter().sum::<Vector>() / sizes.len() as f32;
        assert_near(strain.y, -0.02, 0.05);
        assert!((strain.x - 0.02 * ratio).abs() < 0.002, "{strain}");
        assert_near(lab.solid(solid).elastic_energy(), 0.5 * 1e5 * 0.02 * 0.02, 0.15);
    }
}

/// `δ = w·L⁴ / (8·E·I)`, and its first mode has `ω = 3.516·√(E·I / (ρ·A·L⁴))`.
#[test]
fn a_clamped_bar_sags_as_a_beam() {
    let (mut lab, (wall, place)) = (Lab::new(), region(at(-0.5, 0.0), 0.5, 1.0));
    let bar = SoftSolidBuilder::cuboid(at(4.0, 0.0), at(4.0, 0.5) + 0.5 * out_of_plane());
    let bar = bar.youngs_modulus(1e8).density(1000.0).poisson_ratio(0.3).cell_size(1.0 / 6.0);
    let bar = lab.add_solid(bar.pin_inside(wall, place));
    let (tip, rigidity) = (nearest(lab.solid(bar).positions(), at(8.0, 0.0)), 1e8 / 12.0_f32);
    let period = std::f32::consts::TAU / (3.516 * (rigidity / (1000.0 * 4096.0)).sqrt());
    lab.run(period);
    let sag = lab.record(period, |lab| -lab.solid(bar).positions()[tip].y);
    assert_near(mean(&sag), 1000.0 * G * 4096.0 / (8.0 * rigidity), 0.15);
}

/// It springs back by the strain at which it yields, 5e3 / 1e5.
#[test]
fn a_cube_dents_past_its_yield_stress() {
    let (lab, solid) = squeezed(block().yield_stress(5e3), 0.8);
    let height = lab.solid(solid).bounds().extents().y;
    assert!((height - 0.85).abs() < 0.02, "{height}");
    assert_eq!(lab.count(EventKind::Yield), 1);
    assert!(lab.solid(solid).plastic_strain() > 0.1);

    let (lab, solid) = squeezed(block().yield_stress(5e3), 0.96);
    assert_near(lab.solid(solid).bounds().extents().y, 1.0, 0.005);
    assert_eq!((lab.count(EventKind::Yield), lab.solid(solid).plastic_strain()), (0, 0.0));
}

#[test]
fn a_cube_that_is_crushed_flat_regains_its_shape() {
    let rest = {
        let (lab, solid) = on_ice(block());
        lab.solid(solid).positions().to_vec()
    };
    let (lab, solid) = squeezed(block(), 0.05);
    let solid = lab.solid(solid);
    assert_near(solid.volume_ratio(), 1.0, 0.02);
    assert_eq!(solid.inverted_cells(), 0);
    for (now, built) in solid.positions().iter().zip(&rest) {
        assert!((now.distance(solid.positions()[0]) - built.distance(rest[0])).abs() < 0.02);
    }
}

/// A Kelvin–Voigt solid creeps to its strain in the time `η / μ`.
#[test]
fn a_viscous_cube_creeps() {
    let (mut lab, solid) = on_ice(
        block().poisson_ratio(0.0).viscosity(2e4).cell_size(0.5).thickness(0.005).can_sleep(false),
    );
    let plate = RigidBodyBuilder::dynamic().translation(at(0.0, 1.105)).lock_rotations();
    lab.world().insert(plate, cuboid(1.0, 0.1).mass(100.0).friction(0.0));
    let strains = lab.record(2.0, |lab| 1.0 - lab.solid(solid).bounds().extents().y);
    for (steps, share) in [(24, 1.0 - (-1.0_f32).exp()), (120, 1.0)] {
        assert_near(strains[steps - 1], share * 100.0 * G / 1e5, 0.05);
    }
}

#[test]
fn the_cells_have_the_mass_of_the_shape() {
    let ball = if DIM == 3 { 4.0 / 3.0 * 0.3 } else { 1.0 } * std::f32::consts::PI * 0.3 * 0.3;
    let mut lab = Lab::new();
    let solid = lab.add_solid(SoftSolidBuilder::ball(Vector::ZERO, 0.3).density(500.0));
    assert_near(lab.solid(solid).mass(), 500.0 * ball, 0.02);
    assert_near(lab.solid(solid).volume(), ball, 0.08);
}
