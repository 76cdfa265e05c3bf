//! Gravity that differs from place to place, in one step.

use std::sync::Arc;

use super::common::rapier::*;
use super::forces::Forces;
use super::sets::RapierSets;
use super::substeps::Substeps;

/// The acceleration at a point, in m/s². It is finite, or `None` where the world's gravity holds.
pub(crate) type Field = Arc<dyn Fn(Vector) -> Option<Vector> + Send + Sync>;

/// Adds to each body what `field` pulls it with beyond the world's gravity. A sleeping body gets it
/// too, since a contact may wake it inside the step.
///
/// Under a constant acceleration `a`, Rapier's `N` substeps give
///
/// ```text
/// v' = v + a·dt        x' = x + θ·v·dt + (1 − θ)·v'·dt        θ = (N − 1)/(2N)
/// ```
///
/// That is a drift, a kick and a drift. With `a` taken where the first drift ends it is symplectic,
/// so an orbit keeps its energy.
pub(crate) fn add_weights(
    field: &Field,
    substeps: &Substeps,
    world: &mut RapierSets<'_>,
    forces: &mut Forces,
) {
    let uniform = world.gravity;
    for (handle, soft) in world.soft_bodies.iter_mut() {
        let scale = soft.particle_settings().gravity_scale;
        forces.accelerate_particles((handle, soft), |point| {
            field(point).map_or(Vector::ZERO, |it| (it - uniform) * scale)
        });
    }

    for (handle, body) in world.bodies.iter() {
        if !body.is_dynamic() || !body.is_enabled() || body.is_soft_frame() {
            continue;
        }
        let count = substeps.of([handle]) as f32;
        let drift = body.linvel() * (world.dt() * (count - 1.0) / (2.0 * count));
        if let Some(gravity) = field(body.center_of_mass() + drift) {
            forces.accelerate(handle, (gravity - world.gravity) * body.gravity_scale());
        }
    }
}
