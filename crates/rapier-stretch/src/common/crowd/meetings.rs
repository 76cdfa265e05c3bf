//! Contact between the particles and the faces of cloths and soft bodies.
//!
//! The pairs that are near are listed, and listed again once a particle has strayed far enough to meet
//! another face. A pair's plane comes from the start of the substep, while the two are still apart.

use super::super::rapier::*;
use super::super::skin;
use super::super::space::rapier::parry::partitioning::{Bvh, BvhBuildStrategy};
use super::{Deformable, Tick};

/// Pairs are listed this many edges before they touch.
const MARGIN: f32 = 0.5;
/// A particle never meets a face of its own that was built within this many edges of it.
const NEIGHBOURHOOD: f32 = 1.5;
/// The layers of one cloth rest at most this many edges apart, or a fold would be pushed open.
const WIDEST_FOLD: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub struct Meetings {
    /// Every member's particles at the start of the substep, relative to the first member's origin.
    points: Vec<Vector>,
    /// The same when the pairs were listed, and how far from there they may stray.
    listed_at: Vec<Vector>,
    leeway: f32,
    /// Where each member's particles start among `points`.
    firsts: Vec<usize>,
    pairs: Vec<Pair>,
}

/// A particle of one member, and a face of the same or another.
#[derive(Clone, Copy, Debug)]
struct Pair {
    members: [usize; 2],
    particle: usize,
    corners: [usize; DIM],
    /// How far apart they rest.
    distance: f32,
    friction: f32,
}

impl Meetings {
    pub fn forget(&mut self) {
        self.listed_at.clear();
    }

    pub fn begin_substep(&mut self, members: &[&mut dyn Deformable]) {
        self.points.clear();
        self.firsts.clear();
        for swarm in members.iter().map(|member| member.swarm()) {
            let shift = swarm.origin - members[0].swarm().origin;
            self.firsts.push(self.points.len());
            self.points.extend(swarm.slots.iter().map(|&slot| swarm.local(slot as usize) + shift));
        }
        if self.points.len() != self.listed_at.len() || self.has_strayed() {
            self.list_pairs(members);
        }
    }

    /// Whether any particle has moved too far, beyond the move that they have in common.
    fn has_strayed(&self) -> bool {
        let moves = self.points.iter().zip(&self.listed_at).map(|(&now, &then)| now - then);
        let common = moves.clone().sum::<Vector>() / self.points.len() as f32;
        moves.into_iter().any(|moved| moved.distance_squared(common) > self.leeway * self.leeway)
    }

    fn list_pairs(&mut self, members: &[&mut dyn Deformable]) {
        self.pairs.clear();
        self.listed_at.clone_from(&self.points);
        let spacings = members.iter().map(|member| member.swarm().spacing);
        let margin = MARGIN * spacings.fold(f32::INFINITY, f32::min);
        self.leeway = margin / 3.0;
        if !self.points.iter().all(|point| point.is_finite()) {
            return;
        }

        for (owner, member) in members.iter().enumerate() {
            let (points, swarm) = (&self.points[self.firsts[owner]..], member.swarm());
            let corners_of = |face: &[u32; DIM]| face.map(|corner| corner as usize);
            let bounds = |face| Aabb::from_points(corners_of(face).map(|corner| points[corner]));
            let faces = Bvh::from_iter(
                BvhBuildStrategy::Binned,
                swarm.faces.iter().map(bounds).enumerate(),
            );

            for (visitor, other) in members.iter().map(|other| other.swarm()).enumerate() {
                let rest = member.self_collision().filter(|_| visitor == owner);
                let distance = match rest {
                    Some(_) => (2.0 * swarm.thickness).min(WIDEST_FOLD * swarm.spacing),
                    None if visitor == owner
                        || !other.surface.groups.test(swarm.surface.groups) =>
                    {
                        continue;
                    }
                    None => swarm.thickness + other.thickness,
                };
                let friction = 0.5 * (swarm.surface.friction + other.surface.friction);
                for particle in 0..other.slots.len() {
                    let point = self.points[self.firsts[visitor] + particle];
                    let around = Aabb::from_half_extents(point, Vector::splat(distance + margin));
                    for face in faces.intersect_aabb(&around) {
                        let corners = corners_of(&swarm.faces[face as usize]);
                        let neighbours = rest.is_some_and(|rest| {
                            let apart = |&corner: &usize| rest[corner].distance(rest[particle]);
                            corners
                                .iter()
                                .any(|corner| apart(corner) < NEIGHBOURHOOD * swarm.spacing)
                        });
                        let gap =
                            || separation(point, corners.map(|corner| points[corner])).0.length();
                        if !neighbours && gap() < distance + margin {
                            let members = [visitor, owner];
                            self.pairs.push(Pair {
                                members,
                                particle,
                                corners,
                                distance,
                                friction,
                            });
                        }
                    }
                }
            }
        }
    }

    pub fn solve(&self, members: &mut [&mut dyn Deformable], tick: &Tick) {
        for pair in &self.pairs {
            self.solve_pair(pair, members, tick);
        }
    }

    /// The law of a contact with a solid, shared among the particle and the face's corners.
    fn solve_pair(
        &self,
        pair: &Pair,
        members: &mut [&mut dyn Deformable],
        tick: &Tick,
    ) -> Option<()> {
        let [visitor, owner] = pair.members;
        let corners = pair.corners.map(|corner| self.points[self.firsts[owner] + corner]);
        let (apart, weights) =
            separation(self.points[self.firsts[visitor] + pair.particle], corners);
        let mut normal = apart.try_normalize()?;
        if members[owner].is_closed() && skin::area_vector(&corners).dot(apart) < 0.0 {
            // It has slipped inside, and the way out is through the face that it is right behind.
            weights.iter().all(|&weight| weight > 0.0).then_some(())?;
            normal = -normal;
        }

        let (point, face) = (members[visitor].swarm(), members[owner].swarm());
        let (slot, slots) =
            (point.slot(pair.particle), pair.corners.map(|corner| face.slot(corner)));
        let (mut now, mut mobility) = (point.local(slot), point.particles.inv_mass(slot));
        for (slot, weight) in slots.into_iter().zip(weights) {
            now -= face.local(slot) * weight;
            mobility += face.particles.inv_mass(slot) * weight * weight;
        }
        now += point.origin - face.origin;
        // An overlap is worked off over a step, so that it does not shoot the two apart.
        let wanted = pair.distance.min(apart.dot(normal) + pair.distance * tick.h / tick.dt);
        let depth = wanted - now.dot(normal);
        (depth > 0.0 && mobility > 0.0).then_some(())?;

        let slip = (now - apart).reject_from_normalized(normal);
        let push = (normal * depth - slip.clamp_length_max(pair.friction * depth)) / mobility;
        members[visitor].swarm_mut().particles.push(slot, push.into());
        for (slot, weight) in slots.into_iter().zip(weights) {
            members[owner].swarm_mut().particles.push(slot, (push * -weight).into());
        }
        Some(())
    }
}

/// From the nearest point of a face to `point`, and that nearest point's share of each corner.
fn separation(point: Vector, corners: [Vector; DIM]) -> (Vector, [f32; DIM]) {
    let weights = skin::nearest_on_face(corners, point);
    (corners.iter().zip(weights).map(|(&corner, weight)| (point - corner) * weight).sum(), weights)
}
