//! Contact between faces and the solids that are slim enough to slip between particles.
//!
//! A face and a solid meet at a point that wanders, so unlike a particle's plane it is found anew in
//! every substep. That happens at the substep's start, while the two are still apart: afterwards a
//! taut sheet may have pulled the face right through the solid.

use super::super::contact::{Solid, Sweep, nearest};
use super::super::rapier::*;
use super::super::space::rapier::parry::bounding_volume::BoundingVolume;
use super::super::{skin, space};
use super::partner::{Partner, Twist};
use super::press::{Press, blend};
use crate::particles::{Particles, Plane};

/// A solid is slim if it fits through a gap of this many edges.
const SLIM: f32 = 2.0;
/// Rounds of projecting from face to solid and back. Each substep goes on from the one before.
const ROUNDS: usize = 2;

#[derive(Clone, Debug, Default)]
pub struct FaceContacts {
    solids: Vec<Slim>,
    pairs: Vec<Pair>,
    pub presses: Vec<Press<DIM>>,
}

/// A slim solid, at the start of the step.
#[derive(Clone, Debug)]
struct Slim {
    shape: SharedShape,
    pose: Pose,
    pivot: Vector,
    path: Twist,
    /// The radius of a ball or a capsule. Projecting from its core finds the nearest point at once.
    rounding: f32,
    /// How far from its surface a face rests.
    clearance: f32,
    /// Around every face that it may meet in this step.
    region: Aabb,
    friction: f32,
    partner: Option<usize>,
}

#[derive(Clone, Debug)]
struct Pair {
    solid: usize,
    slots: [usize; DIM],
    weights: [f32; DIM],
    /// How much of the overlap that they were first seen with is still let stand.
    overlap: Option<f32>,
}

/// Whether `shape` could pass between particles that are `spacing` apart.
pub fn is_slim(shape: &dyn Shape, spacing: f32) -> bool {
    let extents = shape.compute_local_aabb().extents().to_array();
    extents.iter().filter(|&&extent| extent >= SLIM * spacing).count() <= 1
}

impl FaceContacts {
    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub fn clear(&mut self) {
        self.solids.clear();
        self.pairs.clear();
        self.presses.clear();
    }

    /// Adds a solid that the object's particles, at up to `speed`, may meet.
    pub fn add(
        &mut self,
        (solid, shape): (&Solid<'_>, &SharedShape),
        (sweep, speed): (&Sweep, f32),
        friction: f32,
        partner: Option<usize>,
    ) {
        let rounding = shape.as_ball().map(|ball| ball.radius);
        let reach = sweep.reach(speed + solid.top_speed());
        self.solids.push(Slim {
            shape: shape.clone(),
            pose: solid.pose,
            pivot: solid.pivot,
            path: Twist { linear: solid.velocity, angular: solid.spin },
            rounding: rounding.or(shape.as_capsule().map(|capsule| capsule.radius)).unwrap_or(0.0),
            clearance: sweep.radius + solid.skin,
            region: solid.bounds().add_half_extents(Vector::splat(reach)),
            friction,
            partner,
        });
    }

    /// Pairs the solids with the faces near them. A face is left out if it is pinned inside the solid,
    /// as a flag is in its pole.
    pub fn pair_up(
        &mut self,
        faces: impl Iterator<Item = [usize; DIM]> + Clone,
        particles: &Particles<DIM>,
        is_pinned: impl Fn(usize) -> bool,
        partners: &mut [Partner],
    ) {
        self.pairs.clear();
        for (index, solid) in self.solids.iter().enumerate() {
            let holds = |slot: usize| {
                let probe = solid.nearest(&solid.pose, particles.position(slot).into());
                probe.is_some_and(|(_, distance)| distance < solid.clearance)
            };
            for slots in faces.clone() {
                let corners = slots.map(|slot| Vector::from(particles.position(slot)));
                if Aabb::from_points(corners).intersects(&solid.region)
                    && !slots.into_iter().any(|slot| is_pinned(slot) && holds(slot))
                {
                    let weights = skin::nearest_on_face(corners, solid.pose.translation);
                    self.pairs.push(Pair { solid: index, slots, weights, overlap: None });
                    solid.partner.inspect(|&partner| partners[partner].engaged = true);
                }
            }
        }
    }

    /// The longest substep, in s, in which no solid moves past a face by more than its own width.
    pub fn longest_substep(&self, velocity: Vector) -> f32 {
        let time = |solid: &Slim| {
            let width = solid.shape.ccd_thickness() + solid.clearance;
            width / (solid.path.linear - velocity).length()
        };
        self.solids.iter().map(time).fold(f32::INFINITY, f32::min)
    }

    /// Finds the planes for the substep of `h` that starts `elapsed` seconds into a step of `dt`.
    pub fn aim(
        &mut self,
        particles: &Particles<DIM>,
        partners: &[Partner],
        [elapsed, h, dt]: [f32; 3],
    ) {
        self.presses.clear();
        for pairs in self.pairs.chunk_by_mut(|a, b| a.solid == b.solid) {
            let solid = &self.solids[pairs[0].solid];
            let offset = solid.partner.map(|partner| partners[partner].offset).unwrap_or_default();
            let moved = solid.path * elapsed + offset;
            let (pose, pivot) = (solid.pose_after(moved), solid.pivot + moved.linear);
            let near = solid.shape.compute_aabb(&pose);
            let margin = 2.0 * (solid.clearance + solid.path.linear.length() * h);

            for Pair { slots, weights, overlap, .. } in pairs {
                let corners = slots.map(|slot| Vector::from(particles.position(slot)));
                let face = Aabb::from_points(corners);
                let room = Vector::splat(margin + 0.5 * face.extents().max_element());
                if !face.add_half_extents(room).intersects(&near) {
                    *overlap = Some(0.0);
                    continue;
                }
                let Some((x, normal, distance)) = solid.approach(&pose, corners, weights) else {
                    continue;
                };
                // An old overlap is worked off slowly, so that it does not shoot the face away.
                let overlap = overlap.get_or_insert(solid.clearance - distance);
                *overlap = (*overlap - 0.5 * solid.clearance * h / dt).max(0.0);
                let gap = distance - solid.clearance + *overlap;
                let arm = x - normal * distance - pivot;
                let velocity = solid.path.at(arm);
                let end = x - offset.at(arm) + velocity * (dt - elapsed);
                let plane = Plane {
                    normal: normal.into(),
                    offset: normal.dot(end) - gap,
                    velocity: velocity.into(),
                };
                // Next to a pin, a solid that cannot yield would lever the far corners away.
                let free = |slot| [f32::from(particles.inv_mass(slot) > 0.0); DIM];
                if solid.partner.is_some() || blend(*slots, *weights, free).x > 0.25 {
                    let (friction, partner) = (solid.friction, solid.partner);
                    self.presses.push(Press {
                        slots: *slots,
                        weights: *weights,
                        plane,
                        foothold: end,
                        arm: Some(arm),
                        friction,
                        partner,
                    });
                }
            }
        }
    }
}

impl Slim {
    fn pose_after(&self, moved: Twist) -> Pose {
        let turn = space::turned(Rotation::IDENTITY, moved.angular);
        let translation = self.pivot + moved.linear + turn * (self.pose.translation - self.pivot);
        Pose::from_parts(translation, turn * self.pose.rotation)
    }

    fn nearest(&self, pose: &Pose, point: Vector) -> Option<(Vector, f32)> {
        let local = pose.inverse_transform_point(point);
        let (normal, distance) = nearest(&*self.shape, local, 0.01 * self.clearance, f32::MAX)?;
        Some((pose.rotation * normal, distance))
    }

    /// Moves `weights` towards the face's point that is nearest to the solid. Returns that point, with
    /// the solid's normal and distance there.
    fn approach(
        &self,
        pose: &Pose,
        corners: [Vector; DIM],
        weights: &mut [f32; DIM],
    ) -> Option<(Vector, Vector, f32)> {
        let probe = |weights: &[f32; DIM]| {
            let x: Vector = corners.iter().zip(weights).map(|(&corner, &b)| corner * b).sum();
            self.nearest(pose, x).map(|(normal, distance)| (x, normal, distance))
        };
        for _ in 0..if self.rounding > 0.0 { 1 } else { ROUNDS } {
            let (x, normal, distance) = probe(weights)?;
            let reach = (distance + self.rounding).max(self.clearance);
            *weights = skin::nearest_on_face(corners, x - normal * reach);
        }
        probe(weights)
    }
}
