//! Soft bodies and solids.

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;

use super::{G, Study, after};
use crate::engines::{self, OURS, RAPIER, Result};
use crate::gauge;
use crate::scenes::{plush, world_with_floor};

pub fn volume() -> Result<Study> {
    let ball = SoftShellBuilder::ball(Vector::Y * 0.6, 0.3);
    let built = ball.clone().standalone(Vector::ZERO)?;
    let ratio = |points: Vec<Vector>| gauge::volume(&points, built.faces()) / built.volume();
    Study {
        name: "volume",
        title: "A soft body keeps its volume",
        about: "A ball of 1 kg and 162 particles rests on a floor. Its `pressure`, or Rapier's `volume_factor`, is the share of its\n\
                first volume that it is to have. Rapier's ball has the same mesh, and its default material.",
        axes: ["Pressure", "Volume ratio"],
        inputs: &[0.7, 1.0, 1.5, 2.0, 3.0],
        exact: |pressure| pressure,
        answers: Vec::new(),
    }
    .with(OURS, |pressure| {
        let mut host = engines::host(world_with_floor())?;
        host.stretch()?.add_soft_shell(ball.clone().pressure(pressure))?;
        Ok(ratio(after(4.0, host)))
    })?
    .with(RAPIER, |pressure| {
        let mut world = world_with_floor();
        let ball = SoftBodyBuilder::trimesh(built.positions().to_vec(), built.faces().to_vec()).expect("a ball is a mesh");
        world.insert_soft_body(ball.mass(1.0).shape_matching(false).volume_preservation(true).volume_factor(pressure));
        Ok(ratio(after(4.0, world)))
    })
}

pub fn column() -> Result<Study> {
    let build = |modulus: f32| -> Result<PhysicsHost> {
        let column = SoftSolidBuilder::cuboid(Vector::NEG_Y * 0.5, [0.2, 0.5, 0.2]).cell_size(0.1);
        let column = column.youngs_modulus(1e3 * modulus).poisson_ratio(0.0).density(1000.0);
        let mut host = engines::host(PhysicsWorld::new())?;
        let ceiling = SharedShape::cuboid(1.0, 0.01, 1.0);
        host.stretch()?.add_soft_solid(column.pin_inside(ceiling, Pose::IDENTITY))?;
        Ok(host)
    };
    let drop = |points: Vec<Vector>| {
        let foot: Vec<_> = points.iter().map(|it| -1.0 - it.y).filter(|&it| it > -0.02).collect();
        1e3 * foot.iter().sum::<f32>() / foot.len() as f32
    };
    Study {
        name: "column",
        title: "A solid follows Hooke's law",
        about: "A column of 0.4 × 1 × 0.4 m and 1,000 kg/m³, with a Poisson's ratio of 0, hangs by its top. Its foot drops by\n\
                `ρ·g·L² / (2·E)`. Rapier has the same cells, with its corotational model.",
        axes: ["Young's modulus in kPa", "Drop in mm"],
        inputs: &[100.0, 300.0, 1e3, 3e3, 1e4],
        exact: |modulus| 1000.0 * G / (2.0 * modulus),
        answers: Vec::new(),
    }
    .with(OURS, |modulus| Ok(drop(after(4.0, build(modulus)?))))?
    .with(RAPIER, |modulus| {
        let model = build(modulus)?;
        let (_, solid) = model.stretch_ref()?.soft_solids().next().ok_or("no solid")?;
        Ok(drop(after(4.0, plush::rapier(solid, 1e3 * modulus, 4))))
    })
}
