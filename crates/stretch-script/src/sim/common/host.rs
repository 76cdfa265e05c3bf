//! Building the host that a scene runs in, from the top level of its file.

use super::lib::*;
use super::rapier::*;
use super::values::{optional, vector};
use crate::error::{Fault, Result, refuse, within};
use crate::scene::{File, GravityTable, if_set};

pub fn build_host(file: &File, dt: f32) -> Result<PhysicsHost> {
    let (world, stretch) = (build_world(file, dt)?, build_stretch(file)?);
    let field = if_set(&file.gravity_field, |table| Ok(Gravity::new(gravity_field(table)?)?))?;
    let unchanged = Gravity::new(GravityField::uniform(world.gravity))?;

    let mut host = PhysicsHost::new(world);
    host.register(field.unwrap_or(unchanged))?;
    host.set_enabled(Gravity::NAME, file.gravity_field.is_some())?;
    host.register(JointStrength::default())?;
    host.enable(JointStrength::NAME)?;
    host.register(stretch)?;
    host.enable(Stretch::NAME)?;
    Ok(host)
}

pub fn gravity_field(table: &GravityTable) -> Result<GravityField> {
    let uniform = GravityField::uniform(optional("uniform", &table.uniform)?.unwrap_or_default());
    table.attractors.iter().try_fold(uniform, |field, it| {
        Ok(field.attractor(vector("center", &it.center)?, it.radius, it.surface_gravity))
    })
}

fn build_world(file: &File, dt: f32) -> Result<PhysicsWorld> {
    let unit = if_set(&file.length_unit, |&unit| within("length_unit", unit, 1e-4, 1e6))?;
    let gravity = if_set(&file.gravity, |gravity| vector("gravity", gravity))?;
    let iterations = if_set(&file.solver_iterations, |&n| within("solver_iterations", n, 1, 1024))?;

    let mut world = PhysicsWorld::new();
    let parameters = &mut world.integration_parameters;
    (parameters.dt, parameters.length_unit) = (dt, unit.unwrap_or(1.0));
    parameters.num_solver_iterations = iterations.unwrap_or(parameters.num_solver_iterations);
    world.gravity = gravity.unwrap_or(world.gravity * parameters.length_unit);
    Ok(world)
}

fn build_stretch(file: &File) -> Result<Stretch> {
    let mut stretch = Stretch::default();
    if_set(&file.wind, |wind| Ok(stretch.set_wind(vector("wind", wind)?)?))?;
    if_set(&file.gusts, |gusts| {
        refuse("without `wind`", [("gusts", stretch.wind() == Vector::ZERO)])?;
        let wind = Wind::steady(stretch.wind()).gusts(gusts.strength, gusts.period, gusts.seed);
        Ok(stretch.set_wind(wind)?)
    })?;
    if_set(&file.viewpoint, |point| Ok(stretch.set_viewpoint(vector("viewpoint", point)?)?))?;
    if_set(&file.air_density, |&density| Ok(stretch.set_air_density(density)?))?;
    // The tier comes first, so that the two settings that it stands for can overrule it.
    if let Some(quality) = &file.quality {
        stretch.set_quality(*quality.get_ref());
    }
    if let Some(budget) = &file.particle_budget {
        stretch.set_particle_budget(*budget.get_ref());
    }
    if let Some(limit) = &file.work_limit {
        stretch.set_work_limit(Some(*limit.get_ref()));
    }
    if_set(&file.effort, |&effort| Ok(stretch.set_effort(effort)?))?;
    if_set(&file.max_rapier_substeps, |&most| Ok(stretch.set_max_rapier_substeps(most)?))?;
    if let Some(width) = if_set(&file.lane_width, |&lanes| lane_width(lanes))? {
        stretch.set_lane_width(width);
    }
    Ok(stretch)
}

fn lane_width(lanes: usize) -> Result<LaneWidth> {
    let counts = Vec::from_iter(LaneWidth::ALL.iter().map(|width| width.count()));
    let width = LaneWidth::ALL.iter().copied().find(|width| width.count() == lanes);
    width.ok_or_else(|| Fault::invalid("lane_width", lanes, format!("one of {counts:?}")))
}
