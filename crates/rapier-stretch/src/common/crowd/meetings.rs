//! Contact between the particles and the faces of cloths and soft bodies, and between hems and edges.
//!
//! The pairs that are near are listed, and listed again once a particle has strayed far enough to meet
//! another face. A pair's plane comes from the start of the substep, while the two are still apart.

use super::super::rapier::*;
use super::super::space::rapier::parry::partitioning::{Bvh, BvhBuildStrategy};
use super::pair::{Kind, Pair};
use super::{Deformable, Tick};

/// Pairs are listed this many edges before they touch.
const MARGIN: f32 = 0.5;
/// Two parts of one cloth never meet if they were built within this many times their resting distance.
const NEIGHBOURHOOD: f32 = 1.2;
/// The layers of one cloth rest at most this many edges apart, or a fold would be pushed open.
const WIDEST_FOLD: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub struct Meetings {
    /// Every member's particles at the start of the substep, relative to the first member's origin.
    points: Vec<Vector>,
    /// The same after their own constraints have moved them.
    moved: Vec<Vector>,
    /// The same when the pairs were listed, and how far from there they may stray.
    listed_at: Vec<Vector>,
    leeway: f32,
    /// Where each member's particles start among `points`.
    firsts: Vec<usize>,
    pairs: Vec<Pair>,
}

impl Meetings {
    pub fn forget(&mut self) {
        self.listed_at.clear();
    }

    pub fn begin_substep(&mut self, members: &[&mut dyn Deformable]) {
        gather(members, &mut self.points);
        self.firsts.clear();
        self.firsts.extend(members.iter().scan(0, |next, member| {
            Some(std::mem::replace(next, *next + member.swarm().slots.len()))
        }));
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
                        || !(other.collide_objects && swarm.collide_objects)
                        || !other.surface.groups.test(swarm.surface.groups) =>
                    {
                        continue;
                    }
                    None => swarm.thickness + other.thickness,
                };
                let friction = 0.5 * (swarm.surface.friction + other.surface.friction);
                let own = &self.points[self.firsts[visitor]..];
                let mut consider = |kind, ours: [usize; DIM], theirs: [usize; DIM]| {
                    if rest.is_some() && ours.iter().any(|corner| theirs.contains(corner)) {
                        return;
                    }
                    let (members, corners) = ([visitor, owner], [ours, theirs]);
                    let pair =
                        Pair { kind, members, corners, distance, friction, normal: Vector::ZERO };
                    let (normal, apart) = pair.separation([own, points]).0.normalize_and_length();
                    let built_apart =
                        |rest| pair.separation([rest; 2]).0.length() > NEIGHBOURHOOD * distance;
                    if apart < distance + margin && rest.is_none_or(built_apart) {
                        self.pairs.push(Pair { normal, ..pair });
                    }
                };
                let around = |ends: [usize; 2]| {
                    Aabb::from_points(ends.map(|end| own[end]))
                        .add_half_extents(Vector::splat(distance + margin))
                };
                let face = |index: u32| corners_of(&swarm.faces[index as usize]);
                for particle in 0..other.slots.len() {
                    for theirs in faces.intersect_aabb(&around([particle; 2])).map(face) {
                        consider(Kind::ParticleOnFace, [particle; DIM], theirs);
                    }
                }
                // Two sheets can also cross edge to edge, and that starts at a hem.
                let edge =
                    |[a, b]: [usize; 2]| std::array::from_fn(|end| if end == 0 { a } else { b });
                for hem in other.hems.iter().map(|hem| hem.map(|end| end as usize)) {
                    for theirs in faces.intersect_aabb(&around(hem)).map(face) {
                        for side in (0..DIM).map(|i| [theirs[i], theirs[(i + 1) % DIM]]) {
                            consider(Kind::EdgeOnEdge, edge(hem), edge(side));
                        }
                    }
                }
            }
        }
    }

    pub fn solve(&mut self, members: &mut [&mut dyn Deformable], tick: &Tick) {
        gather(members, &mut self.moved);
        for pair in &mut self.pairs {
            let firsts = pair.members.map(|member| self.firsts[member]);
            if !pair.is_clear(firsts.map(|first| &self.moved[first..])) {
                pair.solve(firsts.map(|first| &self.points[first..]), members, tick);
            }
        }
    }
}

/// Fills `points` with every member's particles, relative to the first member's origin.
fn gather(members: &[&mut dyn Deformable], points: &mut Vec<Vector>) {
    points.clear();
    for swarm in members.iter().map(|member| member.swarm()) {
        let shift = swarm.origin - members[0].swarm().origin;
        points.extend(swarm.slots.iter().map(|&slot| swarm.local(slot as usize) + shift));
    }
}
