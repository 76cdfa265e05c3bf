//! Meshes out of their plane, and cloth that lies on itself.

use super::common::lab::*;
use super::sheets::{crossings, sheet};

/// A grid's triangles as a mesh, with each vertex moved to `place`.
fn meshed(grid: ClothBuilder, place: impl Fn(Vector) -> Vector) -> ClothBuilder {
    let grid = grid.standalone(Vector::ZERO).unwrap();
    ClothBuilder::mesh(grid.positions().iter().map(|&x| place(x)), grid.triangles().to_vec())
}

fn level_strip(nu: usize, nv: usize, spacing: f32) -> ClothBuilder {
    ClothBuilder::grid(nu, nv, spacing).u(Vector::X).v(Vector::Z)
}

/// A strip that lands on its end, `lean` off upright, and buckles into folds.
fn pile(lean: f32) -> (Lab, ClothHandle) {
    let strip = ClothBuilder::grid(6, 41, 0.05).origin(at(0.0, 2.1)).u(Vector::Z).v(at(lean, -1.0));
    let mut lab = Lab::new();
    lab.floor();
    let cloth = lab.add_cloth(strip.damping(1.0).self_collision(true));
    (lab, cloth)
}

/// Swung down from level, an irregular mesh keeps its mean strain under 1 %, as a grid does.
#[test]
fn a_swinging_mesh_barely_stretches() {
    let curtain = mesh_curtain(0.3).standalone(at(0.0, -G)).unwrap();
    let (rest, pins): (_, Pins) = (curtain.positions(), curtain.pins().collect());
    let mut cloth = mesh_curtain(0.3).pinned(pins).standalone(Vector::Z * G).unwrap();
    cloth.set_air_density(0.0).unwrap();
    for _ in 0..90 {
        cloth.step(DT).unwrap();
        let length = |x: &[Vector], [a, b]: [u32; 2]| x[a as usize].distance(x[b as usize]);
        let strain = |ends| (length(cloth.positions(), ends) / length(rest, ends) - 1.0).abs();
        assert!(mean(&cloth.edges().map(strain).collect::<Vec<_>>()) < 0.01);
    }
}

/// A limp strip, built as half a cylinder of radius r, hangs π·r long: its tethers follow the cloth.
#[test]
fn a_curved_mesh_hangs_at_its_full_length() {
    let radius = 1.0 / std::f32::consts::PI;
    let roll = |x: Vector| {
        Vector::new(x.x, radius * ((x.z / radius).cos() - 1.0), radius * (x.z / radius).sin())
    };
    let strip = meshed(level_strip(6, 21, 0.05), roll).pinned((0..6).collect::<Pins>());
    let mut cloth = strip.bend_stiffness(0.0).damping(3.0).standalone(at(0.0, -G)).unwrap();
    (0..300).for_each(|_| cloth.step(DT).unwrap());
    assert_near(-cloth.bounds().mins.y, 1.0, 0.005);
}

/// A strip of length L, clamped level, droops by w·L⁴ / (8·B), whether its hinges are solved in every
/// substep or in every few.
#[test]
fn a_mesh_bends_by_its_stiffness_at_any_substeps() {
    let droops = [40, 160].map(|substeps| {
        let strip = meshed(level_strip(8, 7, 0.02), |x| x).mass(0.14 * 0.12);
        let strip = strip.pinned((0..16).collect::<Pins>()).bend_stiffness(0.02).damping(20.0);
        let mut cloth = strip.substeps(substeps).standalone(at(0.0, -G)).unwrap();
        (0..120).for_each(|_| cloth.step(DT).unwrap());
        assert!(cloth.speed() < 1e-3, "{}", cloth.speed());
        -cloth.bounds().mins.y
    });
    // The clamp acts from between the two pinned rows.
    droops.iter().for_each(|&droop| assert_near(droop, G * 0.11_f32.powi(4) / (8.0 * 0.02), 0.2));
}

/// Static friction holds the layers, so nothing creeps and no fold slumps.
#[test]
fn a_pile_of_folds_comes_to_rest() {
    for lean in [0.02, 0.05, 0.12, 0.3] {
        let (mut lab, cloth) = pile(lean);
        lab.run(6.0);
        let speeds = lab.record(1.0, |lab| lab.cloth(cloth).speed());
        assert!(speeds.iter().all(|&speed| speed < 0.01), "{lean}: {speeds:?}");
        assert_eq!(crossings(lab.cloth(cloth), lab.cloth(cloth)), 0);
    }
}

#[test]
fn a_sheet_drapes_over_a_ball_without_crossing_itself() {
    let grid = || sheet(32, 2.0, 1.2);
    for cloth in [grid(), meshed(grid(), |x| x)] {
        let mut lab = Lab::new();
        lab.floor();
        lab.world().insert_collider(ColliderBuilder::ball(0.5).translation(at(0.0, 0.5)), None);
        let cloth = lab.add_cloth(cloth.self_collision(true));
        lab.run(3.0);
        assert_eq!(crossings(lab.cloth(cloth), lab.cloth(cloth)), 0);
    }
}

#[test]
fn every_lane_width_gives_the_same_pile() {
    let run = |width| {
        let (mut lab, _) = pile(0.05);
        lab.stretch().set_lane_width(width);
        lab.run(1.2);
        lab.bits()
    };
    let reference = run(LaneWidth::One);
    assert!(LaneWidth::ALL.iter().all(|&width| run(width) == reference));
}
