//! One contact between two surfaces.

use super::super::rapier::*;
use super::super::skin;
use super::{Deformable, Tick};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    ParticleOnFace,
    EdgeOnEdge,
}

/// A part of one member, and a part of the same or another.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub kind: Kind,
    pub members: [usize; 2],
    /// The particles of each part. One that has fewer than a face repeats its last.
    pub corners: [[usize; DIM]; 2],
    /// How far apart they rest.
    pub distance: f32,
    pub friction: f32,
    /// From the second part to the first, as last found.
    pub normal: Vector,
}

impl Pair {
    /// From the second part's nearest point to the first's, and the share of each corner in those.
    /// `points` are the particles of each member.
    pub fn separation(&self, points: [&[Vector]; 2]) -> (Vector, [[f32; DIM]; 2]) {
        let zero = points[0][self.corners[0][0]];
        let [a, b] = [0, 1].map(|side| self.corners[side].map(|i| points[side][i] - zero));
        let along = |share: f32| std::array::from_fn(|corner| [1.0 - share, share, 0.0][corner]);
        let weights = match self.kind {
            Kind::ParticleOnFace => [along(0.0), skin::nearest_on_face(b, Vector::ZERO)],
            Kind::EdgeOnEdge => nearest_on_edges(a[1], [b[0], b[1]]).map(along),
        };
        ((0..DIM).map(|i| a[i] * weights[0][i] - b[i] * weights[1][i]).sum(), weights)
    }

    /// Whether the latest normal shows them to be apart at `points`, which is far cheaper to tell.
    pub fn is_clear(&self, points: [&[Vector]; 2]) -> bool {
        let [a, b] =
            [0, 1].map(|side| self.corners[side].map(|i| points[side][i].dot(self.normal)));
        a.iter().all(|a| b.iter().all(|b| a - b >= self.distance))
    }

    /// The law of a contact with a solid, shared among all the corners. `points` are the particles of
    /// each member at the start of the substep.
    pub fn solve(
        &mut self,
        points: [&[Vector]; 2],
        members: &mut [&mut dyn Deformable],
        tick: &Tick,
    ) {
        let (apart, weights) = self.separation(points);
        let Some(mut normal) = apart.try_normalize() else { return };
        if self.kind == Kind::ParticleOnFace
            && members[self.members[1]].is_closed()
            && skin::area_vector(&self.corners[1].map(|i| points[1][i])).dot(apart) < 0.0
        {
            // It has slipped inside, and the way out is through the face that it is right behind.
            if weights[1].contains(&0.0) {
                return;
            }
            normal = -normal;
        }

        self.normal = normal;
        let Self { corners, members: owners, .. } = *self;
        let shares = [(0, 1.0), (1, -1.0)].into_iter().flat_map(|(side, sign)| {
            let corners = corners[side].into_iter().zip(weights[side]);
            let used = corners.filter(|&(_, weight)| weight != 0.0);
            used.map(move |(corner, weight)| (owners[side], corner, sign * weight))
        });
        let [first, second] = self.members.map(|member| members[member].swarm().origin);
        let (mut now, mut mobility) = (first - second, 0.0);
        for (member, corner, share) in shares.clone() {
            let swarm = members[member].swarm();
            now += swarm.local(swarm.slot(corner)) * share;
            mobility += swarm.particles.inv_mass(swarm.slot(corner)) * share * share;
        }
        // An overlap is worked off over a step, so that it does not shoot the two apart.
        let wanted = self.distance.min(apart.dot(normal) + self.distance * tick.h / tick.dt);
        let depth = wanted - now.dot(normal);
        if depth > 0.0 && mobility > 0.0 {
            let slip = (now - apart).reject_from_normalized(normal);
            let push = (normal * depth - slip.clamp_length_max(self.friction * depth)) / mobility;
            for (member, corner, share) in shares {
                let swarm = members[member].swarm_mut();
                swarm.particles.push(swarm.slot(corner), (push * share).into());
            }
        }
    }
}

/// How far along the edge from zero to `u`, and along another, the two are nearest.
fn nearest_on_edges(u: Vector, [start, end]: [Vector; 2]) -> [f32; 2] {
    let within = |share: f32| if share > 0.0 { share.min(1.0) } else { 0.0 };
    let v = end - start;
    let across = u.reject_from(v);
    let first = within(start.dot(across) / across.length_squared());
    let second = within((u * first - start).dot(v) / v.length_squared());
    [within((start + v * second).dot(u) / u.length_squared()), second]
}
