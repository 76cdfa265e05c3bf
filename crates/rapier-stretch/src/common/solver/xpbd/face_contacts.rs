//! Contact between faces and the solids that are slim enough to slip between particles.
//!
//! A face and a solid meet at a point that wanders, so unlike a particle's plane it is found anew in
//! every substep. That happens at the substep's start, while the two are still apart: afterwards a
//! taut sheet may have pulled the face right through the solid.

use super::common::collision::{NearSolid, SolidSource};
use super::common::rapier::*;
use super::common::skin;
use super::common::space::rapier::parry::bounding_volume::BoundingVolume;
use super::constraints::{ContactConstraint, LEAST_FREE, blend};
use super::giving_way::LetGo;
use super::met_bodies::MetBody;
use super::pressed::PressedContacts;
use super::report::Push;
use super::rigid_bodies::RigidCopy;
use crate::numerics::particles::{Particles, Plane};

#[derive(Clone, Debug, Default)]
pub struct FaceContacts {
    solids: Vec<NearSolid>,
    pairs: Vec<FacePair>,
    pub constraints: Vec<ContactConstraint<DIM>>,
}

#[derive(Clone, Debug)]
struct FacePair {
    solid: usize,
    slots: [usize; DIM],
    weights: [f32; DIM],
    /// How much of the overlap that they were first seen with is still let stand.
    overlap: Option<f32>,
    /// Its place among the step's pushes, once it has had a constraint.
    tally: Option<usize>,
}

impl FaceContacts {
    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub fn clear(&mut self) {
        self.solids.clear();
        self.pairs.clear();
        self.constraints.clear();
    }

    pub fn add(&mut self, solid: NearSolid) {
        self.solids.push(solid);
    }

    /// Pairs the solids with the faces near them. A face is left out if it is pinned inside the solid,
    /// as a flag is in its pole, or if the game's filter does not accept it.
    pub fn pair_up(
        &mut self,
        faces: impl Iterator<Item = [usize; DIM]> + Clone,
        particles: &Particles<DIM>,
        is_pinned: impl Fn(usize) -> bool,
        (met, accepts): (&mut [MetBody], Option<impl Fn(SolidSource, Vector, Vector, f32) -> bool>),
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
                    if let Some(accepts) = &accepts
                        && let Some((x, normal, distance)) =
                            solid.approach(&solid.pose, corners, &mut { weights })
                        && !accepts(solid.source, x, normal, distance - solid.clearance)
                    {
                        continue;
                    }
                    self.pairs.push(FacePair {
                        solid: index,
                        slots,
                        weights,
                        overlap: None,
                        tally: None,
                    });
                    solid.body.inspect(|&body| (met[body].engaged, met[body].idle) = (true, false));
                }
            }
        }
    }

    /// The longest substep, in s, in which no solid moves past a face by more than its own width.
    pub fn longest_substep(&self, velocity: Vector) -> f32 {
        let time = |solid: &NearSolid| {
            let width = solid.shape.ccd_thickness() + solid.clearance;
            width / (solid.path.linear - velocity).length()
        };
        self.solids.iter().map(time).fold(f32::INFINITY, f32::min)
    }

    /// Finds the planes for the substep of `h` that starts `elapsed` seconds into a step of `dt`.
    pub fn aim(
        &mut self,
        particles: &Particles<DIM>,
        (met, copies): (&[MetBody], &[RigidCopy]),
        (pushes, pressed, let_go): (&mut Vec<Push>, &PressedContacts, &LetGo),
        [elapsed, h, dt]: [f32; 3],
    ) {
        self.constraints.clear();
        for pairs in self.pairs.chunk_by_mut(|a, b| a.solid == b.solid) {
            let solid = &self.solids[pairs[0].solid];
            let copy = solid.body.and_then(|body| met[body].copy);
            let offset = copy.map(|copy| copies[copy].deviation()).unwrap_or_default();
            let moved = solid.path * elapsed + offset;
            let (pose, pivot) = (solid.pose_after(moved), solid.pivot + moved.linear);
            let near = solid.shape.compute_aabb(&pose);
            let margin = 2.0 * (solid.clearance + solid.path.linear.length() * h);

            for FacePair { slots, weights, overlap, tally, .. } in pairs {
                if solid.yields && let_go.has_any(slots) {
                    continue;
                }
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
                let overlap = overlap.get_or_insert_with(|| {
                    solid.clearance - distance - pressed.recall(solid.source, *slots).0
                });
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
                if solid.body.is_some() || blend(*slots, *weights, free).x > LEAST_FREE {
                    let &NearSolid { friction, body, pushed, .. } = solid;
                    let tally = *tally.get_or_insert_with(|| {
                        pushes.push(Push::new(solid.source));
                        pushes.len() - 1
                    });
                    self.constraints.push(ContactConstraint {
                        slots: *slots,
                        weights: *weights,
                        plane,
                        friction_anchor: end,
                        arm,
                        tally,
                        friction,
                        body,
                        pushed,
                    });
                }
            }
        }
    }
}
