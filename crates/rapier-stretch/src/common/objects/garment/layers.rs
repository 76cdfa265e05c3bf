//! Keeping one garment outside another.
//!
//! The order is known, so a contact needs no history: a particle on the wrong side of the other garment is pushed back through
//! it. The triangle that it meets is found by a walk from the one that it is nearest to in the bind pose.

use std::sync::Arc;

use super::Garment;
use super::common::animation::{JointPose, Skeleton};
use super::common::rapier::*;
use super::common::skin;
use super::common::solver::xpbd::{NearestPoints, barycentric};
use super::drape::Substep;
use super::outfit::Piece;
use super::topology::Topology;
use crate::base::GarmentHandle;
use crate::numerics::particles::Particles;

/// The most triangles that a walk crosses, at the start of a step and in a substep.
const LONG_WALK: usize = 24;
const SHORT_WALK: usize = 2;
/// A particle that is further than this from the other garment, in m, has nothing to do with it. Where the mesh is coarse, it is
/// two of its spacings.
const REACH: f32 = 0.12;
/// Layers that are on the wrong side of each other part at no more than this speed, in m/s.
const PARTING_SPEED: f32 = 1.0;

/// What the particles of one garment know of the others.
#[derive(Clone, Debug, Default)]
pub(super) struct Layers(Vec<Overlap>);

#[derive(Clone, Debug)]
struct Overlap {
    other: GarmentHandle,
    /// For each particle, the other's nearest triangle in the bind pose.
    homes: Arc<[u32]>,
    /// Each particle that is near the other in this step, with the triangle that it is over.
    contacts: Vec<(u32, u32)>,
    /// From this garment's local space to the other's, at the start and at the end of the step.
    maps: [JointPose; 2],
}

/// Which of two layers gives way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moved {
    Both,
    Outer,
}

impl Layers {
    pub fn len(&self) -> usize {
        self.0.iter().map(|overlap| overlap.contacts.len()).sum()
    }
}

/// Calls `visit` with each garment and each one of another layer.
fn each_pair(group: &mut [Piece<'_>], mut visit: impl FnMut(&mut Garment, &mut Piece<'_>)) {
    for first in 0..group.len() {
        for second in 0..group.len() {
            if let Ok([(_, own), other]) = group.get_disjoint_mut([first, second])
                && own.layer() != other.1.layer()
            {
                visit(own, other);
            }
        }
    }
}

/// At the start of a step: finds the particles that are near another layer.
pub(super) fn pair_up(group: &mut [Piece<'_>], skeleton: &Skeleton) {
    for index in 0..group.len() {
        let (mut overlaps, layer) =
            (std::mem::take(&mut group[index].1.drape.layers.0), group[index].1.layer());
        overlaps.retain(|it| {
            group.iter().any(|(handle, other)| *handle == it.other && other.layer() != layer)
        });
        group[index].1.drape.layers.0 = overlaps;
    }
    each_pair(group, |own, (handle, other)| {
        let known = own.drape.layers.0.iter().position(|it| it.other == *handle);
        let index = known.unwrap_or_else(|| {
            let homes = homes(own, other, skeleton);
            let contacts = Vec::with_capacity(homes.len());
            own.drape.layers.0.push(Overlap {
                other: *handle,
                homes,
                contacts,
                maps: Default::default(),
            });
            own.drape.layers.0.len() - 1
        });
        let (reach, particles) = (reach_of(other), &own.drape.particles);
        let Overlap { homes, contacts, maps, .. } = &mut own.drape.layers.0[index];
        *maps = [0, 1]
            .map(|end| other.worn.motion.frames[end].local_pose(&own.worn.motion.frames[end].pose));
        contacts.clear();
        for (slot, &(mut triangle)) in homes.iter().enumerate() {
            let point = maps[0].transform_point(particles.position(slot).into());
            let foot = walk(
                (&other.pattern.topology, &other.drape.particles),
                &mut triangle,
                point,
                LONG_WALK,
            );
            if foot.corners.iter().any(|corner| corner.distance_squared(point) < reach * reach) {
                contacts.push((slot as u32, triangle));
            }
        }
    });
}

fn reach_of(garment: &Garment) -> f32 {
    (REACH * garment.settings.basis.length_unit).max(2.0 * garment.settings.basis.spacing)
}

fn homes(own: &Garment, other: &Garment, skeleton: &Skeleton) -> Arc<[u32]> {
    let [from, to] = [own, other].map(|it| it.worn.mount.frame(skeleton.rest_pose()));
    let (map, Topology { points, triangles, .. }) =
        (to.local_pose(&from.pose), &other.pattern.topology);
    let nearest = NearestPoints::new(points.clone(), triangles.clone());
    let home = |&point: &Vector| {
        nearest.as_ref().map_or(0, |it| it.to(map.transform_point(point)).triangle as u32)
    };
    own.pattern.topology.points.iter().map(home).collect()
}

/// Where a point is over a triangle.
struct Foot {
    corners: [Vector; 3],
    shares: [f32; 3],
    /// It is beyond a hem, or the walk was too short.
    is_off: bool,
}

/// Moves `triangle` across the edges that `point` is beyond, up to `most` times.
#[inline]
fn walk(
    (topology, particles): (&Topology, &Particles<DIM>),
    triangle: &mut u32,
    point: Vector,
    most: usize,
) -> Foot {
    let mut last = None;
    for taken in 0.. {
        let corners = topology.triangles[*triangle as usize]
            .map(|it| Vector::from(particles.position(it as usize)));
        let shares = barycentric(corners, point);
        let apex = if shares[0] < shares[1] { 0 } else { 1 };
        let apex = if shares[apex] < shares[2] { apex } else { 2 };
        match topology.neighbours[*triangle as usize][apex] {
            _ if shares[apex] >= 0.0 => return Foot { corners, shares, is_off: false },
            // Over a ridge, a point is beyond the edge from both sides.
            next @ Some(_) if next == last && shares[apex] > -1.0 => {
                let shares = shares.map(|share| share.max(0.0));
                return Foot {
                    corners,
                    shares: shares.map(|it| it / (shares[0] + shares[1] + shares[2])),
                    is_off: false,
                };
            }
            Some(next) if taken < most && Some(next) != last => {
                last = Some(std::mem::replace(triangle, next))
            }
            _ => return Foot { corners, shares, is_off: true },
        }
    }
    unreachable!("each turn that does not return counts towards `most`")
}

/// One pass over the contacts between all layers.
pub(super) fn keep_order(group: &mut [Piece<'_>], substep: Substep, moved: Moved) {
    each_pair(group, |own, (handle, other)| {
        let is_outer = own.layer() > other.layer();
        let (side, gap) = if is_outer { (1.0, own.layer_gap()) } else { (-1.0, other.layer_gap()) };
        let gap = gap * own.drape.guide.growth_at(substep.end());
        let mobility = |is_outer: bool| f32::from(is_outer || moved == Moved::Both);
        let (reach, gentle) =
            (reach_of(other), PARTING_SPEED * own.settings.basis.length_unit * substep.h);
        let (points, faces) = (&mut own.drape.particles, &mut other.drape.particles);
        let Some(overlap) = own.drape.layers.0.iter_mut().find(|it| it.other == *handle) else {
            return;
        };
        let map = overlap.maps[0].towards(&overlap.maps[1], substep.end());
        let (back, topology) = (map.matrix.inverse(), &other.pattern.topology);

        for (slot, triangle) in &mut overlap.contacts {
            let point = map.transform_point(points.position(*slot as usize).into());
            let Foot { corners, shares, is_off } =
                walk((topology, faces), triangle, point, SHORT_WALK);
            let normal = skin::area_vector(&corners).normalize_or_zero() * side;
            let depth = gap - normal.dot(point - corners[0]);
            if is_off || depth <= 0.0 || depth > reach {
                continue;
            }
            let slots = topology.triangles[*triangle as usize].map(|it| it as usize);
            let w = points.inv_mass(*slot as usize) * mobility(is_outer);
            let weights =
                [0, 1, 2].map(|i| faces.inv_mass(slots[i]) * mobility(!is_outer) * shares[i]);
            let free = [0, 1, 2]
                .map(|i| if weights[i] > 0.0 { shares[i] } else { 0.0 })
                .iter()
                .sum::<f32>();
            // Next to a pin, a triangle would have to swing far to move the point of contact a little.
            if w == 0.0 && free < 0.5 {
                continue;
            }
            let push = normal
                * (depth
                    / (w + weights[0] * shares[0]
                        + weights[1] * shares[1]
                        + weights[2] * shares[2]));
            let kept = if moved == Moved::Both { (gentle / depth).min(1.0) } else { 0.0 };
            points.shift(*slot as usize, (back * push * w).into(), kept);
            (0..3).for_each(|i| faces.shift(slots[i], (push * -weights[i]).into(), kept));
        }
    });
}
