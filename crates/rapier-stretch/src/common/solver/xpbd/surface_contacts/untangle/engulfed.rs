//! Parting soft bodies that are deep in each other.
//!
//! Contacts push out the particles that are just under another's skin. Further in there is no face near enough, and
//! the nearest may be the wrong way out. Then the two bodies lose their contacts with each other. They stop closing
//! in, and are slid apart as wholes, in the direction that shrinks their overlap fastest.

use super::common::collision::{PairKind, SurfacePair, Surfaces};
use super::common::rapier::*;
use super::common::skin;

/// Two members that are deep in each other, and the direction in which the first gets out.
#[derive(Clone, Copy, Debug)]
pub struct Engulfment {
    pub members: [u32; 2],
    pub way_out: Vector,
}

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub struct Engulfments {
    /// In the order of their members.
    pub all: Vec<Engulfment>,
    bounds: Vec<Aabb>,
    suspects: Vec<[u32; 2]>,
    /// Each particle that has a pair with another member, and that member, in order.
    in_touch: Vec<[u32; 2]>,
    inside: Vec<bool>,
}

impl Engulfments {
    pub fn has(&self, pair: &SurfacePair, surfaces: &Surfaces) -> bool {
        !self.all.is_empty()
            && self.all.binary_search_by_key(&members_of(pair, surfaces), |it| it.members).is_ok()
    }

    /// `pairs` have just been listed, at `points`.
    pub fn find(&mut self, pairs: &[SurfacePair], surfaces: &Surfaces, points: &[Vector]) {
        self.list_suspects(pairs, surfaces, points);
        if self.suspects.is_empty() {
            return;
        }
        self.in_touch.clear();
        let touches = pairs.iter().filter(|it| it.kind == PairKind::ParticleOnFace);
        self.in_touch.extend(
            touches.map(|it| [it.corners[0][0], surfaces.owners[it.corners[1][0] as usize]]),
        );
        self.inside.resize(points.len(), false);
        for suspect in 0..self.suspects.len() {
            let [a, b] = self.suspects[suspect];
            let [(lost_a, out_a), (lost_b, out_b)] =
                [[a, b], [b, a]].map(|it| self.sound(it, surfaces, points));
            if lost_a || lost_b {
                // If one is wholly within the other, no direction shrinks the overlap at first.
                let apart = self.bounds[a as usize].center() - self.bounds[b as usize].center();
                let is_clear =
                    (out_b - out_a).length() > libm::powf(surfaces.spacing, DIM as f32 - 1.0);
                let way_out = if is_clear { out_b - out_a } else { apart }.normalize_or(Vector::X);
                self.all.push(Engulfment { members: [a, b], way_out });
            }
        }
    }

    /// Two bodies overlap only if a particle is under a skin, or if one is wholly within the other.
    fn list_suspects(&mut self, pairs: &[SurfacePair], surfaces: &Surfaces, points: &[Vector]) {
        self.suspects.clear();
        let closed = || {
            (0..surfaces.members.len() as u32)
                .filter(|&it| surfaces.members[it as usize].is_hollow())
        };
        if closed().nth(1).is_none() {
            return;
        }
        self.bounds.clear();
        self.bounds.extend(
            surfaces.members.iter().map(|it| Aabb::from_points_ref(&points[it.particles()])),
        );
        self.suspects
            .extend(pairs.iter().filter(|it| it.is_sunken).map(|it| members_of(it, surfaces)));
        for (a, b) in
            closed().flat_map(|b| closed().take_while(move |&a| a < b).map(move |a| (a, b)))
        {
            let [ours, theirs] = [a, b].map(|it| self.bounds[it as usize]);
            let nested = ours.contains_local_point(theirs.center())
                || theirs.contains_local_point(ours.center());
            self.suspects.extend(nested.then_some([a, b]));
        }
        self.suspects.retain(|members| {
            let [a, b] = members.map(|it| &surfaces.members[it as usize]);
            a.is_hollow() && b.is_hollow() && surfaces.gap(a.first, b.first).is_some()
        });
        self.suspects.sort_unstable();
        self.suspects.dedup();
    }

    /// Whether a member has a particle within the `other` that no contact reaches, and the area vector of all of its
    /// skin that is within.
    fn sound(
        &mut self,
        [own, other]: [u32; 2],
        surfaces: &Surfaces,
        points: &[Vector],
    ) -> (bool, Vector) {
        let corners = |face: &[u32; DIM]| face.map(|it| points[it as usize]);
        let (ours, theirs) = (&surfaces.members[own as usize], &surfaces.members[other as usize]);
        let is_inside = |particle: usize| {
            let faces = surfaces.faces[theirs.faces.clone()].iter();
            self.bounds[other as usize].contains_local_point(points[particle])
                && faces
                    .map(|face| skin::winding_share(corners(face), points[particle]))
                    .sum::<i32>()
                    > 0
        };
        let mut out_of_touch = ours
            .particles()
            .filter(|&it| self.in_touch.binary_search(&[it as u32, other]).is_err());
        if !out_of_touch.any(is_inside) {
            return (false, Vector::ZERO);
        }
        ours.particles().for_each(|particle| self.inside[particle] = is_inside(particle));
        let share = |face: &[u32; DIM]| {
            face.iter().filter(|&&it| self.inside[it as usize]).count() as f32 / DIM as f32
        };
        (
            true,
            surfaces.faces[ours.faces.clone()]
                .iter()
                .map(|it| skin::area_vector(&corners(it)) * share(it))
                .sum(),
        )
    }
}

fn members_of(pair: &SurfacePair, surfaces: &Surfaces) -> [u32; 2] {
    let [a, b] = pair.corners.map(|part| surfaces.owners[part[0] as usize]);
    [a.min(b), a.max(b)]
}
