//! Continuous collision detection for a correction. Rapier sweeps only the move that it makes itself.
//!
//! The rules are Rapier's: every body is stopped by what is fixed, and one with CCD enabled by other bodies too.

use super::common::collision::convex_parts;
use super::common::rapier::*;
use super::common::space::rapier::parry::query::ShapeCastOptions;
use super::common::world::{ContactGroups, RapierSets};

/// A correction is swept once it is this share of the distance from a collider's middle to its nearest side.
const FAST: f32 = 0.25;
/// Against what a collider touches already, only a ball of this share of that distance is swept. The whole shape
/// would be stopped by the floor that it slides on.
const CORE: f32 = 0.5;

/// The share of the move `shift` that a body can make before it meets a wall. Bodies for which `is_solved` holds
/// are no walls, since they are being moved as well.
pub(super) fn free_share(
    handle: RigidBodyHandle,
    shift: Vector,
    is_solved: impl Fn(RigidBodyHandle) -> bool,
    world: &RapierSets<'_>,
) -> f32 {
    let (body, mut share) = (&world.bodies[handle], 1.0);
    let colliders = body.colliders().iter().filter_map(|&it| world.colliders.get(it));
    let swept = colliders.filter(|own| {
        let thickness = own.shape().ccd_thickness();
        own.is_enabled() && !own.is_sensor() && thickness > 0.0 && shift.length() > FAST * thickness
    });
    for own in swept.take_while(|_| world.integration_parameters.max_ccd_substeps > 0) {
        let pose = *body.position() * own.position_wrt_parent().copied().unwrap_or_default();
        let start = own.shape().compute_aabb(&pose);
        let (bounds, queries) = (start.merged(&start.translated(shift)), world.queries());
        for (found, wall) in queries.intersect_aabb_conservative(bounds) {
            let stops = wall.parent().and_then(|it| Some((it, world.bodies.get(it)?))).is_none_or(
                |(other, it)| {
                    let counts = it.is_fixed()
                        || body.is_ccd_enabled() && !it.is_ccd_enabled() && !is_solved(other);
                    counts && !world.jointed(handle).any(|jointed| jointed == other)
                },
            );
            // The game's hooks might let it through, and cannot be asked here.
            let hooked = !(own.active_hooks() | wall.active_hooks()).is_empty();
            if stops && !hooked && ContactGroups::of(own).meet(wall) {
                let core = Ball::new(CORE * own.shape().ccd_thickness());
                let middle =
                    Pose::from_translation(pose * own.shape().mass_properties(1.0).local_com);
                let touches = world.touching(handle).any(|touched| touched == found);
                let mover: (&dyn Shape, _) =
                    if touches { (&core, middle) } else { (own.shape(), pose) };
                share = time_of_impact(mover, shift, (wall, &bounds), world).min(share);
            }
        }
    }
    share
}

/// The share of `shift` after which a posed shape meets the parts of `wall` that are within `bounds`.
fn time_of_impact(
    (shape, pose): (&dyn Shape, Pose),
    shift: Vector,
    (wall, bounds): (&Collider, &Aabb),
    world: &RapierSets<'_>,
) -> f32 {
    let options = ShapeCastOptions {
        max_time_of_impact: 1.0,
        stop_at_penetration: false,
        ..Default::default()
    };
    let cast = |part: &dyn Shape, place: Pose| {
        let (dispatcher, shift) =
            (world.narrow_phase.query_dispatcher(), place.rotation.inverse() * shift);
        let hit = dispatcher.cast_shapes(&place.inv_mul(&pose), shift, part, shape, options);
        hit.ok().flatten().map_or(1.0, |hit| hit.time_of_impact)
    };
    if !convex_parts::is_one_sided(wall.shape()) {
        return cast(wall.shape(), *wall.position());
    }
    let (to_local, mut first) = (wall.position().inverse(), 1.0);
    convex_parts::visit(wall.shape(), &bounds.transform_by(&to_local), &mut |part| {
        if part.front.is_none_or(|front| front.has(to_local * pose.translation)) {
            first = cast(part.shape, *wall.position()).min(first);
        }
    });
    first
}
