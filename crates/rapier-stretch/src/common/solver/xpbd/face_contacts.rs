//! Contact between faces and the solids that are slim enough to slip between particles.
//!
//! A face and a solid meet at a point that wanders, so unlike a particle's plane it is found anew in
//! every substep. That happens at the substep's start, while the two are still apart: afterwards a
//! taut sheet may have pulled the face right through the solid.

use super::body::ParticleBody;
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
use super::straying::{Straying, Stride};
use crate::base::operations::{CONTACT, GLANCE, MOVING_CONTACT};
use crate::numerics::particles::{Particles, Plane};

/// The point of a face that is nearest to a solid has been found once no share of a corner changes by this much.
const SETTLED: f32 = 0.1;
/// A face needs a plane if it is within this many strides.
const JERK: f32 = 3.0;

#[derive(Clone, Debug, Default)]
pub struct FaceContacts {
    solids: Vec<SlimSolid>,
    pairs: Vec<FacePair>,
    pub constraints: Vec<ContactConstraint<DIM>>,
}

#[derive(Clone, Debug)]
struct SlimSolid {
    solid: Solid,
    /// Around every face that it may meet in this step.
    region: Aabb,
    straying: Straying,
}

#[derive(Clone, Debug)]
struct FacePair {
    solid: usize,
    slots: [usize; DIM],
    /// Of its nearest point, once that has been looked for.
    weights: Option<[f32; DIM]>,
    /// How much of the overlap that they were first seen with is still let stand.
    overlap: Option<f32>,
    /// Its place among the step's pushes, once it has had a constraint.
    tally: Option<usize>,
    /// It cannot touch until its solid has strayed this far.
    due: f32,
}

#[inline]
fn bounds_of(corners: [Vector; DIM]) -> Aabb {
    corners
        .into_iter()
        .fold(Aabb::new(corners[0], corners[0]), |it, x| Aabb::new(it.mins.min(x), it.maxs.max(x)))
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

    pub fn has_solids(&self) -> bool {
        !self.solids.is_empty()
    }

    /// The least that they take in one substep.
    pub fn work(&self) -> u64 {
        GLANCE * self.pairs.len() as u64
    }

    /// Particles within `bounds` may come as near as `reach` to the `solid` in this step.
    pub fn add(&mut self, solid: &Solid, bounds: &Aabb, reach: f32) {
        let region = solid.bounds().add_half_extents(Vector::splat(reach));
        self.solids.push(SlimSolid {
            solid: solid.clone(),
            region,
            straying: Straying::new(solid, bounds),
        });
    }

    /// Pairs the solids with the faces of a `body` that are near them. A face is left out if it is pinned inside the solid,
    /// as a flag is in its pole, or if the game's filter does not accept it.
    pub fn pair_up(&mut self, body: &ParticleBody, met: &mut [MetBody]) {
        self.pairs.clear();
        let (skeleton, filter) = (&body.contacts.skeleton, &body.contacts.filter);
        for (index, SlimSolid { solid, region, .. }) in self.solids.iter().enumerate() {
            let holds = |slot: usize| {
                solid
                    .whole()
                    .approach_point(body.local(slot), solid.clearance, solid.clearance)
                    .is_some()
            };
            let firsts = skeleton.within(region.add_half_extents(Vector::splat(skeleton.longest)));
            for &face in firsts.flat_map(|first| skeleton.faces.of(first as u32)) {
                let slots: [_; DIM] =
                    std::array::from_fn(|i| body.slot(body.faces[face as usize][i] as usize));
                let corners: [_; DIM] = std::array::from_fn(|i| body.local(slots[i]));
                if !bounds_of(corners).intersects(region)
                    || slots.into_iter().any(|slot| body.is_pinned(slot) && holds(slot))
                {
                    continue;
                }
                if filter.is_set()
                    && let Some(it) = solid.whole().approach_face(
                        corners,
                        skin::nearest_on_face(corners, solid.pose.translation),
                        solid.clearance,
                    )
                    && !filter.accepts(
                        solid,
                        body.origin + blend(slots, it.weights, |slot| body.local(slot).into()),
                        &it.at(()),
                    )
                {
                    continue;
                }
                self.pairs.push(FacePair {
                    solid: index,
                    slots,
                    weights: None,
                    overlap: None,
                    tally: None,
                    due: 0.0,
                });
                solid.body.inspect(|&body| (met[body].engaged, met[body].idle) = (true, false));
            }
        }
    }

    /// The longest substep, in s, in which no solid moves past a face by more than its own width.
    pub fn longest_substep(&self, velocity: Vector) -> f32 {
        let time = |SlimSolid { solid, .. }: &SlimSolid| {
            let width = solid.shape.ccd_thickness() + solid.clearance;
            width / (solid.path.linear - velocity).length()
        };
        self.solids.iter().map(time).fold(f32::INFINITY, f32::min)
    }

    /// Finds the planes for the substep of `h` that starts `elapsed` seconds into a step of `dt`, after one with
    /// this `stride`. Returns the work that it took.
    pub fn aim(
        &mut self,
        (particles, stride): (&Particles<DIM>, Stride),
        (met, copies): (&[MetBody], &[RigidCopy]),
        (report, pressed, let_go): (&mut Report, &PressedContacts, &LetGo),
        [elapsed, h, dt]: [f32; 3],
    ) -> u64 {
        self.constraints.clear();
        let mut work = GLANCE * self.pairs.len() as u64;
        for pairs in self.pairs.chunk_by_mut(|a, b| a.solid == b.solid) {
            let SlimSolid { solid, straying, .. } = &mut self.solids[pairs[0].solid];
            let copy = solid.body.and_then(|body| met[body].copy);
            let offset = copy.map(|copy| copies[copy].deviation()).unwrap_or_default();
            straying.advance(
                stride,
                solid.path + copy.map(|it| copies[it].speed).unwrap_or_default(),
                h,
            );
            let moved = solid.path * elapsed + offset;
            let (pose, pivot) = (solid.pose_after(moved), solid.pivot + moved.linear);
            let (placed, near) = (Part { pose, ..solid.whole() }, solid.shape.compute_aabb(&pose));
            let margin = 2.0 * (solid.clearance + solid.path.linear.length() * h);

            for FacePair { slots, weights, overlap, tally, due, .. } in
                pairs.iter_mut().filter(|it| straying.has_reached(it.due))
            {
                if solid.yields() && let_go.has_any(slots) {
                    continue;
                }
                let corners: [_; DIM] =
                    std::array::from_fn(|i| Vector::from(particles.position(slots[i])));
                let face = bounds_of(corners);
                let room = (face.mins - near.maxs).max(near.mins - face.maxs).max_element()
                    - margin
                    - 0.5 * face.extents().max_element();
                work += CONTACT;
                if room > 0.0 {
                    (*overlap, *due) = (Some(0.0), straying.due_after(room));
                    continue;
                }
                work += MOVING_CONTACT;
                let weights =
                    weights.get_or_insert_with(|| skin::nearest_on_face(corners, pose.translation));
                let Some(contact) = placed.approach_face(corners, *weights, solid.clearance) else {
                    continue;
                };
                let ContactPoint { normal, distance, .. } = contact;
                let has_settled =
                    (0..DIM).all(|i| (weights[i] - contact.weights[i]).abs() < SETTLED);
                *weights = contact.weights;
                let room = distance - 2.0 * solid.clearance - JERK * straying.latest;
                if has_settled && room > 0.0 {
                    (*overlap, *due) = (Some(0.0), straying.due_after(room));
                    continue;
                }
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
                    let &mut Solid { friction, body, pushed, .. } = solid;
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
        work
    }
}
