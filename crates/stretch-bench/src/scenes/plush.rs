//! A plush starfish with five arms is held by its middle, and its arms flop.
//!
//! Both engines get the same cells and masses. Each is measured against a converged run of its own.

use std::cell::Cell;
use std::f32::consts::TAU;

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;

use crate::engines::{self, OURS, RAPIER, Result, Simulation};
use crate::gauge::Gauge;
use crate::race::{Entrant, Race};

const STEPS: usize = 120;
/// In Pa.
const MODULUS: f32 = 1e5;

pub fn race() -> Result<Race> {
    let model = ours(1.0)?;
    let (_, solid) = model.stretch_ref()?.soft_solids().next().ok_or("no solid")?;
    let mut entrants =
        vec![Entrant::new(OURS, "defaults", vec![error(&record(ours(16.0)?))], || ours(1.0))?];
    let converged = record(rapier(solid, MODULUS, 512));
    for substeps in [4, 16, 64, 128] {
        let (setting, gauges) = (format!("{substeps} substeps"), vec![error(&converged)]);
        entrants
            .push(Entrant::new(RAPIER, setting, gauges, || Ok(rapier(solid, MODULUS, substeps)))?);
    }
    Ok(Race { steps: STEPS, entrants })
}

fn ours(effort: f32) -> Result<PhysicsHost> {
    let ball =
        SoftShellBuilder::ball(Vector::ZERO, 1.0).subdivisions(4).standalone(Vector::ZERO)?;
    let arms = (0..5).map(|arm| Rotation::from_rotation_y(TAU * arm as f32 / 5.0) * Vector::X);
    let reach = |way: Vector| {
        0.12 + arms.clone().map(|arm| 0.38 * (-arm.angle_between(way) / 0.3).exp()).sum::<f32>()
    };
    let vertices = ball.positions().iter().map(|&way| way * reach(way));
    let star = SoftSolidBuilder::mesh(vertices, ball.faces().to_vec())
        .youngs_modulus(MODULUS)
        .cell_size(0.04);
    let star =
        star.pin_inside(SharedShape::ball(0.1), Pose::IDENTITY).effort(effort).can_sleep(false);
    let mut host = engines::host(PhysicsWorld::new())?;
    host.stretch()?.add_soft_solid(star)?;
    Ok(host)
}

/// Rapier's corotational cells, in the place of those of a `solid` that has yet to move.
pub fn rapier(solid: &SoftSolid, modulus: f32, substeps: usize) -> PhysicsWorld {
    let material = SoftBodyMaterial {
        young_modulus: modulus,
        poisson_ratio: solid.poisson_ratio(),
        ..Default::default()
    };
    let body = SoftBodyBuilder::new(solid.positions().to_vec())
        .cells(solid.cells().to_vec())
        .masses(solid.masses().collect())
        .pinned_particles(solid.pins().map(|pin| pin as u32))
        .cell_model(SoftBodyCellModel::Corotational)
        .material(material)
        .self_contacts(solid.self_collision())
        .can_sleep(false);
    let mut world = PhysicsWorld::new();
    world.integration_parameters.num_solver_iterations = substeps;
    world.insert_soft_body(body);
    world
}

/// The points after each step.
fn record(mut simulation: impl Simulation) -> Vec<Vec<Vector>> {
    let step = |_| {
        simulation.step();
        simulation.points()
    };
    (0..STEPS).map(step).collect()
}

/// The root mean square of the particles' distances from a `converged` run, in the worst step.
fn error(converged: &[Vec<Vector>]) -> Gauge {
    let (converged, step) = (converged.to_vec(), Cell::new(0));
    Gauge::peak("error", "mm", move |points| {
        let right = &converged[step.replace(step.get() + 1)];
        let squares: f32 = points.iter().zip(right).map(|(a, b)| a.distance_squared(*b)).sum();
        1e3 * (squares / points.len() as f32).sqrt()
    })
}
