//! Keeping one garment outside another.
//!
//! The order is known, so a contact needs no history: a particle on the wrong side of the other garment is pushed back through
//! it. The push is along a normal that is smoothed over the folds. Along their own normals, the two flanks of a fold would push
//! against each other without end.
//!
//! Each particle carries a *bump* that is as high as the gap and as wide as its triangles. The other garment rests on the highest
//! bump, so it bridges the folds.

use super::Garment;
use super::common::animation::JointPose;
use super::common::rapier::*;
use super::common::skin;
use super::drape::Substep;
use super::outfit::Piece;
use super::topology::Topology;
use crate::numerics::particles::{BLOCK, Particles, Shape};

/// A particle that is further than this from the other garment, in m, has nothing to do with it. Where the mesh is coarse, it is
/// one and a half spacings. Normals are smoothed over about as far.
const REACH: f32 = 0.13;
/// The most rounds of smoothing.
const ROUNDS: usize = 24;
/// The weight of the skin's normal, beside the mean of the cloth's unit normals.
const SKIN_SHARE: f32 = 0.5;
/// A bump falls away by this share of the gap in the middle of a triangle, and with the fourth power of the distance.
const FALL: f32 = 0.25;
/// A substep pushes two particles apart by no more than this share of the gap, and adds no more than this speed, in m/s.
const PUSH: f32 = 0.25;
const PARTING_SPEED: f32 = 0.7;

/// What one garment knows of the others in a step.
#[derive(Clone, Debug, Default)]
pub(super) struct Layers {
    /// Of its particles at the start of the step.
    points: Vec<Vector>,
    normals: Vec<Vector>,
    scratch: Vec<Vector>,
    /// Around each block.
    spheres: Vec<(Vector, f32)>,
    /// With each garment of another layer in turn.
    contacts: Vec<Contact>,
}

/// A particle over the bump of a particle of another garment.
#[derive(Clone, Copy, Debug)]
struct Contact {
    /// That garment's place in the group.
    other: u32,
    slots: [u32; 2],
    /// From the second particle to the side that the first belongs on, in the second's local space.
    normal: Vector,
    /// How far the bump has fallen away, as a share of the gap.
    fall: f32,
}

impl Layers {
    pub fn len(&self) -> usize {
        self.contacts.len()
    }

    fn survey(
        &mut self,
        topology: &Topology,
        particles: &Particles<DIM>,
        skin: &Shape<DIM>,
        rounds: usize,
    ) {
        let Self { points, normals, scratch, spheres, .. } = self;
        points.clear();
        points.extend(particles.positions(0..topology.points.len()).map(Vector::from));
        spheres.clear();
        spheres.extend(points.chunks(BLOCK).map(|block| {
            let center = block.iter().sum::<Vector>() / block.len() as f32;
            (center, block.iter().map(|it| it.distance_squared(center)).fold(0.0, f32::max).sqrt())
        }));
        for round in 0..=rounds {
            std::mem::swap(normals, scratch);
            normals.clear();
            normals.resize(points.len(), Vector::ZERO);
            for corners in topology.triangles.iter().map(|it| it.map(|corner| corner as usize)) {
                let [a, b, c] = corners.map(|it| if round == 0 { points[it] } else { scratch[it] });
                let normal = if round == 0 {
                    skin::area_vector(&[a, b, c]).normalize_or_zero()
                } else {
                    (a + b + c) * (1.0 / 3.0)
                };
                corners.into_iter().for_each(|corner| normals[corner] += normal);
            }
            normals
                .iter_mut()
                .zip(&topology.fan_shares)
                .for_each(|(normal, share)| *normal *= share);
        }
        // Where the cloth is crumpled its normals cancel, and that of the skin is left.
        for (slot, normal) in normals.iter_mut().enumerate() {
            *normal = (*normal + Vector::from(skin.normal(slot)) * SKIN_SHARE).normalize_or_zero();
        }
    }

    /// The particle within `reach` whose bump reaches furthest along the unit vector `up` at `point`, and how far that has fallen
    /// away. Only those count whose normal leans towards `side · up`: the rest are not back to front with it.
    fn highest(
        &self,
        (point, up): (Vector, Vector),
        side: f32,
        spans: &[f32],
        (gap, reach): (f32, f32),
    ) -> Option<(usize, f32)> {
        let mut best = (-0.5 * reach, None);
        for (block, &(center, radius)) in self.spheres.iter().enumerate() {
            if center.distance_squared(point) > (radius + reach) * (radius + reach) {
                continue;
            }
            let slots = block * BLOCK..self.points.len().min((block + 1) * BLOCK);
            for (slot, (&other, span)) in
                slots.clone().zip(self.points[slots.clone()].iter().zip(&spans[slots]))
            {
                let way = other - point;
                let (height, squared) = (way.dot(up), way.length_squared());
                let aside = (squared - height * height) / span;
                let fall = FALL * aside * aside;
                if height - gap * fall > best.0
                    && squared < reach * reach
                    && self.normals[slot].dot(up) * side > 0.0
                {
                    best = (height - gap * fall, Some((slot, fall)));
                }
            }
        }
        best.1
    }
}

impl Garment {
    fn reach(&self) -> f32 {
        (REACH * self.settings.basis.length_unit).max(1.5 * self.settings.basis.spacing)
    }

    /// 1 if it is outside an `other` and else −1, and the gap between them.
    fn side_of(&self, other: &Self) -> (f32, f32) {
        if self.layer() > other.layer() {
            (1.0, self.layer_gap())
        } else {
            (-1.0, other.layer_gap())
        }
    }

    /// From its local space to that of an `other`, at the start and at the end of the step.
    fn maps_to(&self, other: &Self) -> [JointPose; 2] {
        [0, 1]
            .map(|end| other.worn.motion.frames[end].local_pose(&self.worn.motion.frames[end].pose))
    }
}

/// At the start of a step: finds the particles that are near another layer.
pub(super) fn pair_up(group: &mut [Piece<'_>]) {
    let is_alone = group.len() == 1;
    for (_, garment) in &mut *group {
        garment.drape.layers.contacts.clear();
        if !is_alone {
            let spacings = garment.reach() / garment.settings.basis.spacing;
            garment.drape.layers.survey(
                &garment.pattern.topology,
                &garment.drape.particles,
                &garment.drape.guide.shapes[0],
                ((3.0 * spacings * spacings) as usize).min(ROUNDS),
            );
            garment.drape.layers.contacts.reserve(garment.pattern.topology.points.len());
        }
    }
    for (first, second) in (0..group.len())
        .flat_map(|first| (0..first).map(move |second| (first, second)))
        .flat_map(|(a, b)| [(a, b), (b, a)])
    {
        let Ok([(_, own), (_, other)]) = group.get_disjoint_mut([first, second]) else { continue };
        if own.layer() == other.layer() {
            continue;
        }
        let ([map, _], reach, theirs) = (own.maps_to(other), other.reach(), &other.drape.layers);
        let (side, gap) = own.side_of(other);
        let Layers { points, normals, contacts, .. } = &mut own.drape.layers;
        for (slot, (&point, &normal)) in points.iter().zip(&*normals).enumerate() {
            let (point, normal) =
                (map.transform_point(point), (map.matrix * normal).normalize_or_zero() * side);
            let found = theirs.highest(
                (point, normal),
                side,
                &other.pattern.topology.squared_spans,
                (gap, reach),
            );
            contacts.extend(found.map(|(under, fall)| Contact {
                other: second as u32,
                slots: [slot as u32, under as u32],
                normal,
                fall,
            }));
        }
    }
}

/// One pass over the contacts between all layers.
pub(super) fn keep_order(group: &mut [Piece<'_>], substep: Substep) {
    for index in 0..group.len() {
        let contacts = std::mem::take(&mut group[index].1.drape.layers.contacts);
        for contacts in contacts.chunk_by(|a, b| a.other == b.other) {
            if let Ok([(_, own), (_, other)]) =
                group.get_disjoint_mut([index, contacts[0].other as usize])
            {
                part(own, other, contacts, substep);
            }
        }
        group[index].1.drape.layers.contacts = contacts;
    }
}

fn part(own: &mut Garment, other: &mut Garment, contacts: &[Contact], substep: Substep) {
    let gap = own.side_of(other).1 * own.drape.guide.growth_at(substep.end());
    let (gentle, friction) = (
        PARTING_SPEED * own.settings.basis.length_unit * substep.h,
        0.5 * (own.friction() + other.friction()),
    );
    let [from, to] = own.maps_to(other);
    let [before, map] = substep.shares().map(|share| from.towards(&to, share));
    let (back, points, faces) =
        (map.matrix.inverse(), &mut own.drape.particles, &mut other.drape.particles);

    for &Contact { slots, normal, fall, .. } in contacts {
        let [a, b] = slots.map(|it| it as usize);
        let way = map.transform_point(points.position(a).into()) - Vector::from(faces.position(b));
        let depth = (gap * (1.0 - fall) - normal.dot(way)).min(PUSH * gap);
        let (wa, wb) = (points.inv_mass(a), faces.inv_mass(b));
        if depth > 0.0 && wa + wb > 0.0 {
            let old = before.transform_point(points.start_of_substep(a, substep.h).into())
                - Vector::from(faces.start_of_substep(b, substep.h));
            let held =
                (way - old).reject_from_normalized(normal).clamp_length_max(friction * depth);
            let (push, kept) = ((normal * depth - held) / (wa + wb), (gentle / depth).min(1.0));
            points.shift(a, (back * push * wa).into(), kept);
            faces.shift(b, (push * -wb).into(), kept);
        }
    }
}
