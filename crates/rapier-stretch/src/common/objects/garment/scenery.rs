//! A garment's contact with Rapier's colliders, such as the ground under a long cape.
//!
//! Each particle that is near a collider gets a plane for the step. In local space that plane moves.

use super::common::animation::Frame;
use super::common::collision::{Candidates, ColliderSource, CollisionProperties, Part, Solid};
use super::common::rapier::*;
use super::common::world::{ContactGroups, Environment, RapierSets};
use super::drape::Substep;
use crate::base::GarmentSettings;
use crate::numerics::particles::{BLOCK, BlockBounds, Particles};

/// What is deeper in a collider than this, in m, is left there: its wearer is in it too.
const DEEPEST: f32 = 0.15;
/// What is in a collider at the start of a step comes out at this speed, in m/s.
const RECOVERY: f32 = 1.0;
/// Besides its own velocity, a particle may gain this much in a step, in m/s.
const SURPRISE: f32 = 2.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Scenery {
    candidates: Candidates,
    contacts: Vec<Contact>,
}

/// A plane in local space, at the start and at the end of the step.
#[derive(Clone, Copy, Debug)]
struct Contact {
    slot: usize,
    points: [Vector; 2],
    normals: [Vector; 2],
}

impl Scenery {
    pub fn len(&self) -> usize {
        self.contacts.len()
    }

    /// `frames` are local space at the start and at the end of the step.
    pub fn find(
        &mut self,
        (particles, blocks): (&Particles<DIM>, &BlockBounds<DIM>),
        frames @ [from, to]: &[Frame; 2],
        settings: &GarmentSettings,
        (environment, world): (&Environment, &RapierSets<'_>),
    ) {
        self.contacts.clear();
        if world.colliders.is_empty() || !(settings.collide_fixed() || settings.collide_moving()) {
            return;
        }
        let (dt, unit, thickness) =
            (environment.dt, settings.basis.length_unit, settings.thickness() * to.scale);
        let ahead = |point: Vector, slot| {
            to.pose.transform_point(point + Vector::from(particles.velocity(slot)) * dt)
        };
        let slack = thickness + SURPRISE * unit * dt;
        // Around the path of a block, in world space.
        let spheres = blocks.spheres().enumerate().map(|(block, (center, radius))| {
            let start = from.pose.transform_point(center.into());
            (
                block,
                start,
                radius * to.scale
                    + slack
                    + 1.5 * start.distance(ahead(center.into(), block * BLOCK)),
            )
        });
        let boxes = spheres
            .clone()
            .map(|(_, center, radius)| Aabb::from_half_extents(center, Vector::splat(radius)));
        let bounds = Aabb::from_points(boxes.flat_map(|it| [it.mins, it.maxs]));
        if !bounds.extents().is_finite() {
            return;
        }
        let groups = ContactGroups {
            collision: settings.collision_groups().into(),
            ..ContactGroups::default()
        };
        let properties = CollisionProperties {
            radius: thickness,
            groups,
            one_way: true,
            ..CollisionProperties::default()
        };
        self.candidates.find(
            (ColliderSource::World(world), &environment.motions),
            &properties,
            bounds,
            dt,
        );

        let is_met = |it: &&Solid| {
            if it.is_fixed() { settings.collide_fixed() } else { settings.collide_moving() }
        };
        for solid in self.candidates.solids.iter().filter(is_met) {
            let part = Part::whole(&*solid.shape).placed(&solid.pose_after(solid.path * -dt));
            let sweep = solid.top_speed() * dt + solid.skin;
            let near = spheres.clone().filter(|&(_, center, radius)| {
                part.approach_point(center, thickness, radius + sweep).is_some()
            });
            let slots = near.flat_map(|(block, ..)| block * BLOCK..(block + 1) * BLOCK);
            for slot in slots.filter(|&slot| particles.inv_mass(slot) > 0.0) {
                let local = Vector::from(particles.position(slot));
                let start = from.pose.transform_point(local);
                let travel = ahead(local, slot) - start;
                let Some(contact) =
                    part.approach_point(start, thickness, slack + sweep + travel.length())
                else {
                    continue;
                };
                let (normal, gap) = (contact.normal, contact.distance - solid.clearance);
                let drift = solid.velocity_at(start) * dt;
                // A mesh has no inside, so the side that counts is the wearer's.
                let is_cut_off = !solid.shape.is_convex()
                    && normal.dot(from.pose.translation - start) + contact.distance < 0.0;
                if is_cut_off || gap < -DEEPEST * unit || gap + normal.dot(travel - drift) > slack {
                    continue;
                }
                let ends = [
                    start - normal * gap.max(0.0),
                    start + drift - normal * gap.max(-RECOVERY * unit * dt),
                ];
                self.contacts.push(Contact {
                    slot,
                    points: [0, 1].map(|end| frames[end].local(ends[end])),
                    normals: frames
                        .each_ref()
                        .map(|it| (it.pose.matrix.transpose() * normal).normalize_or_zero()),
                });
            }
        }
    }

    /// Pushes the particles off their planes. Friction takes back up to `μ·depth` of their slip in the substep.
    pub fn collide(&self, particles: &mut Particles<DIM>, substep: Substep, friction: f32) {
        let share = substep.end();
        for &Contact { slot, points: [from, to], normals } in &self.contacts {
            let (x, normal) =
                (Vector::from(particles.position(slot)), normals[0].lerp(normals[1], share));
            let depth = normal.dot(from.lerp(to, share) - x);
            if depth > 0.0 {
                let moved = x
                    - Vector::from(particles.start_of_substep(slot, substep.h))
                    - (to - from) / substep.count as f32;
                let held = moved.reject_from_normalized(normal).clamp_length_max(friction * depth);
                particles.set_position(slot, (x + normal * depth - held).into());
            }
        }
    }
}
