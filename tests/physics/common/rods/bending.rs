//! A clamped rod bends as beam theory and the elastica say.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use super::lab::*;
use super::{about_z, cantilever, edit, tip, weight};

/// With Γ = w·L³/B, the heavy elastica gives the drop of the tip as a share of L (Bickley 1934).
const ELASTICA: [(f32, f32); 3] = [(1.0, 0.1235), (10.0, 0.7002), (100.0, 0.9375)];

fn heavy(gamma: f32) -> RopeBuilder {
    cantilever(0.1 * G / gamma).drag(8.0)
}

#[test]
fn a_rod_clamped_level_droops_as_the_heavy_elastica() {
    for (gamma, drop) in ELASTICA {
        for pushes in [true, false] {
            let mut lab = Lab::new();
            let rod = lab.add_rope(heavy(gamma).rod(pushes));
            lab.run(3.0);
            assert_near(-tip(&lab, rod).y, drop, 0.01);
        }
    }
}

/// The clamp starts out pointing up, and its body turns it level.
#[test]
fn a_rod_follows_a_body_that_turns() {
    for (gamma, drop) in ELASTICA {
        let mut lab = Lab::new();
        let hub = lab.mover(Vector::ZERO, Vector::ZERO);
        let rod = RopeBuilder::new(Vector::ZERO, at(0.0, 1.0)).a(hub).clamp_from().rod(true);
        let rod = lab.add_rope(rod.mass(0.1).bending_stiffness(0.1 * G / gamma).drag(8.0));
        lab.body_mut(hub).set_angvel(spin(-FRAC_PI_2), true);
        lab.run(1.0);
        lab.body_mut(hub).set_angvel(spin(0.0), true);
        lab.run(3.0);
        assert_near(-tip(&lab, rod).y, drop, 0.01);
        let moment = about_z(lab.rope(rod).end_moments()[0]);
        assert_near(-moment, 0.1 * G * lab.rope(rod).center().x, 0.01);
    }
}

/// A rod of 1 kg is clamped at the pivot of a pendulum of 5 kg whose weight is 0.5 m below. They come to rest with their
/// common centre of mass under the pivot, which takes the moment alone: the rod's force has no arm.
#[test]
fn a_body_feels_the_moment_of_its_clamp() {
    let mut lab = Lab::new();
    let (pivot, bob) =
        (lab.world().insert_body(RigidBodyBuilder::fixed()), lab.ball(at(0.0, -0.5), 5.0));
    lab.body_mut(bob).set_linear_damping(8.0);
    let joint = GenericJointBuilder::new(JointAxesMask::LIN_AXES).local_anchor2(at(0.0, 0.5));
    lab.world().insert_impulse_joint(pivot, bob, joint);
    let rod = lab.add_rope(cantilever(50.0).mass(1.0).a(bob).drag(8.0));
    lab.run(4.0);
    assert_near(-5.0 * lab.body(bob).translation().x, lab.rope(rod).center().x, 0.01);
}

/// A stiff rod on a free hub is one rigid body. A blow J at its tip spins it at J·d/I, about their common centre.
#[test]
fn a_free_body_turns_with_its_rod() {
    let mut lab = Lab::weightless();
    let hub =
        lab.world().insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.3).mass(1.0)).0;
    let rod = lab.add_rope(cantilever(1e3).mass(1.0).a(hub).drag(0.0).drag_coefficient(0.0));
    edit(&mut lab, rod, |rod| rod.apply_impulse(1.0, at(0.0, 0.2)));
    lab.run(1.0);
    let own = if DIM == 2 { 0.5 } else { 0.4 } * 0.3 * 0.3;
    let inertia = own + 1.0 / 12.0 + 2.0 * 0.25 * 0.25;
    assert_near(about_z(lab.body(hub).angvel()), 0.2 * 0.75 / inertia, 0.01);
}

/// Greenhill (1881): a column buckles under its own weight at Γ = 7.837.
#[test]
fn an_upright_rod_stands_until_it_is_too_heavy() {
    let [under, over] = [0.95, 1.05].map(|share| {
        let mut lab = Lab::new();
        let rod = RopeBuilder::new(Vector::ZERO, at(1e-3, 1.0)).clamp_from().rod(true).mass(0.1);
        let rod = lab.add_rope(rod.bending_stiffness(0.1 * G / (7.837 * share)).drag(1.0));
        lab.run(14.0);
        tip(&lab, rod).x
    });
    assert!(under < 0.03 && over > 0.3, "{under} and {over}");
}

/// A cantilever's first mode has ω = 3.516·√(B/(ρ·L⁴)), and its damping ratio is ω/2 times `bending_damping`.
#[test]
fn a_plucked_rod_rings_at_its_first_mode() {
    let mut lab = Lab::weightless();
    let rod = lab.add_rope(cantilever(1.0).drag(0.0).drag_coefficient(0.0));
    edit(&mut lab, rod, |rod| rod.apply_impulse(0.8, at(0.0, 0.005)));
    lab.run(0.5);
    let heights = lab.record(3.0, |lab| tip(lab, rod).y);
    let omega = 3.516 * 10.0_f32.sqrt();
    assert_near(period_of(&heights), TAU / omega, 0.01);
    let three_periods = (3.0 * TAU / omega / DT).round() as usize;
    let decay = (largest(&heights) / largest(&heights[three_periods..])).ln();
    assert_near(decay, 3.0 * TAU * 0.01 * omega / 2.0, 0.1);
}

/// A load P at the tip bends a cantilever by P·L³/(3·E·I). A cone whose tip has the share t of its radius bends 1/t as far.
#[test]
fn stiffness_follows_from_the_material_the_section_and_the_taper() {
    let (solid, tube) =
        (PI * 0.01_f32.powi(4) / 4.0, PI * (0.01_f32.powi(4) - 0.008_f32.powi(4)) / 4.0);
    for (given, taper) in [(None, 1.0), (Some(tube), 1.0), (None, 0.4)] {
        let mut lab = Lab::new();
        let load = weight(&mut lab, at(1.0, 0.0), 10.0);
        let rod =
            RopeBuilder::new(Vector::ZERO, at(1.0, 0.0)).clamp_from().b(load).gravity_scale(0.0);
        let rod = rod.youngs_modulus(7e10).shear_modulus(2.6e10).taper(taper);
        let rod = lab.add_rope(given.into_iter().fold(rod, RopeBuilder::second_moment));
        lab.run(2.0);
        assert_near(-lab.y(load), 10.0 / (3.0 * 7e10 * given.unwrap_or(solid) * taper), 0.01);
        assert_near(lab.rope(rod).elastic_energy(), -0.5 * 10.0 * lab.y(load), 0.01);
    }
}

/// A cone's volume is π·L·(R² + R·r + r²)/3.
#[test]
fn a_taper_shares_out_the_mass_and_shows_in_the_mesh() {
    let mut lab = Lab::weightless();
    let rod = lab.add_rope(RopeBuilder::new(Vector::ZERO, at(1.0, 0.0)).radius(0.02).taper(0.5));
    let cone = |length: f32, [a, b]: [f32; 2]| 1e3 * PI * length * (a * a + a * b + b * b) / 3.0;
    assert_near(lab.rope(rod).mass(), cone(1.0, [0.02, 0.01]), 1e-4);
    let piece = lab.stretch().cut_rope(rod, 0.4).unwrap();
    assert_near(lab.rope(rod).masses().sum(), cone(0.4, [0.02, 0.016]), 1e-4);
    assert_near(lab.rope(piece).get_mass(), cone(0.6, [0.016, 0.01]), 1e-4);
    assert_near(lab.rope(piece).radius_at(0.3).unwrap(), 0.013, 1e-4);

    let (mut curve, mut mesh) = (RopeCurve::default(), RopeMesh::default());
    curve.update(lab.rope(piece), 1.0).unwrap();
    mesh.set_caps(RopeCaps::Open);
    mesh.update(&curve);
    for vertex in mesh.positions() {
        assert_near(vertex.reject_from(Vector::X).length(), 0.02 - 0.01 * vertex.x, 1e-3);
    }
}

/// A quarter of a circle of radius 1, which leaves the origin along x.
fn quarter_circle() -> impl Iterator<Item = Vector> + Clone {
    (0..=32).map(|i| FRAC_PI_2 * i as f32 / 32.0).map(|angle| at(angle.sin(), 1.0 - angle.cos()))
}

/// By Castigliano's theorem, a load P along y at the tip moves it by (3π/4 − 2)·P·R³/B.
#[test]
fn a_curved_rod_keeps_its_shape_and_bends_about_it() {
    let mut lab = Lab::new();
    let load = weight(&mut lab, at(1.0, 1.0), 1.0);
    let arc = RopeBuilder::new(Vector::ZERO, at(1.0, 1.0)).via(quarter_circle()).keep_shape();
    let rod = lab.add_rope(
        arc.clamp_from().b(load).rod(true).bending_stiffness(200.0).gravity_scale(0.0).drag(10.0),
    );
    assert!(lab.rope(rod).elastic_energy() < 1e-9);
    lab.run(2.5);
    assert_near(1.0 - lab.y(load), (0.75 * PI - 2.0) / 200.0, 0.02);
}

#[test]
fn a_rod_that_is_laid_straight_curls_into_its_rest_shape() {
    let mut lab = Lab::weightless();
    let rod = RopeBuilder::new(Vector::ZERO, at(FRAC_PI_2, 0.0)).rest_shape(quarter_circle());
    let rod = lab.add_rope(rod.rod(true).bending_stiffness(5.0).drag(10.0));
    // ½·B·κ²·L, of which half a segment at each end has no hinge.
    assert_near(lab.rope(rod).elastic_energy(), 0.5 * 5.0 * FRAC_PI_2 * 31.0 / 32.0, 0.01);
    lab.run(2.0);
    assert_near(tip(&lab, rod).distance(lab.rope(rod).positions()[0]), 2.0_f32.sqrt(), 0.002);
}
