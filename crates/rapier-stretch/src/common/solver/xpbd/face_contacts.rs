//! Contact between faces and the solids that are slim enough to slip between particles.
//!
//! A face and a solid meet at a point that wanders, so unlike a particle's plane it is found anew in
//! every substep. That happens at the substep's start, while the two are still apart: afterwards a
//! taut sheet may have pulled the face right through the solid.

use super::common::collision::{ContactPoint, FrictionAnchor, Part, Solid};
use super::common::rapier::*;
use super::common::skin;
use super::common::space::rapier::parry::bounding_volume::BoundingVolume;
use super::constraints::{ContactConstraint, LEAST_FREE, blend};
use super::giving_way::LetGo;
use super::met_bodies::MetBody;
use super::pressed::{Pressed, PressedContacts};
use super::report::Report;
use super::rigid_bodies::RigidCopy;
use crate::numerics::particles::{Particles, Plane};

#[derive(Clone, Debug, Default)]
pub struct FaceContacts {
    /// Each with the box around every face that it may meet in this step.
    solids: Vec<(Solid, Aabb)>,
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

    pub fn add(&mut self, solid: &Solid, reach: f32) {
        self.solids.push((solid.clone(), solid.bounds().add_half_extents(Vector::splat(reach))));
    }

    /// Pairs the solids with the faces near them. A face is left out if it is pinned inside the solid,
    /// as a flag is in its pole, or if the game's filter does not accept it.
    pub fn pair_up(
        &mut self,
        faces: impl Iterator<Item = [usize; DIM]> + Clone,
        particles: &Particles<DIM>,
        is_pinned: impl Fn(usize) -> bool,
        (met, accepts): (&mut [MetBody], Option<impl Fn(&Solid, Vector, ContactPoint) -> bool>),
    ) {
        self.pairs.clear();
        for (index, (solid, region)) in self.solids.iter().enumerate() {
            let holds = |slot: usize| {
                let x = particles.position(slot).into();
                solid.whole().approach_point(x, solid.clearance, solid.clearance).is_some()
            };
            for slots in faces.clone() {
                let corners = slots.map(|slot| Vector::from(particles.position(slot)));
                if Aabb::from_points(corners).intersects(region)
                    && !slots.into_iter().any(|slot| is_pinned(slot) && holds(slot))
                {
                    let weights = skin::nearest_on_face(corners, solid.pose.translation);
                    if let Some(accepts) = &accepts
                        && let Some(it) =
                            solid.whole().approach_face(corners, weights, solid.clearance)
                        && !accepts(
                            solid,
                            blend(slots, it.weights, |slot| particles.position(slot)),
                            it.at(()),
                        )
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
        let time = |(solid, _): &(Solid, _)| {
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
        (report, pressed, let_go): (&mut Report, &PressedContacts, &LetGo),
        [elapsed, h, dt]: [f32; 3],
    ) {
        self.constraints.clear();
        for pairs in self.pairs.chunk_by_mut(|a, b| a.solid == b.solid) {
            let solid = &self.solids[pairs[0].solid].0;
            let copy = solid.body.and_then(|body| met[body].copy);
            let offset = copy.map(|copy| copies[copy].deviation()).unwrap_or_default();
            let moved = solid.path * elapsed + offset;
            let (pose, pivot) = (solid.pose_after(moved), solid.pivot + moved.linear);
            let (placed, near) = (Part { pose, ..solid.whole() }, solid.shape.compute_aabb(&pose));
            let margin = 2.0 * (solid.clearance + solid.path.linear.length() * h);

            for FacePair { slots, weights, overlap, tally, .. } in pairs {
                if solid.yields() && let_go.has_any(slots) {
                    continue;
                }
                let corners = slots.map(|slot| Vector::from(particles.position(slot)));
                let face = Aabb::from_points(corners);
                let room = Vector::splat(margin + 0.5 * face.extents().max_element());
                if !face.add_half_extents(room).intersects(&near) {
                    *overlap = Some(0.0);
                    continue;
                }
                let Some(contact) = placed.approach_face(corners, *weights, solid.clearance) else {
                    continue;
                };
                let ContactPoint { normal, distance, .. } = contact;
                *weights = contact.weights;
                let x = blend(*slots, *weights, |slot| particles.position(slot));
                // An old overlap is worked off slowly, so that it does not shoot the face away.
                let overlap = overlap.get_or_insert_with(|| {
                    solid.clearance
                        - distance
                        - Pressed::recall(pressed, solid.source, *slots).depth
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
                    let &Solid { friction, body, pushed, .. } = solid;
                    let tally = *tally.get_or_insert_with(|| report.open(solid.source));
                    self.constraints.push(ContactConstraint {
                        slots: *slots,
                        weights: *weights,
                        plane,
                        friction_anchor: FrictionAnchor::new(end),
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
