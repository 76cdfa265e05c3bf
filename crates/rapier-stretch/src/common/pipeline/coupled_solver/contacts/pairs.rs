//! Listing the pairs of segments and facets that touch in a substep.

use super::common::collision::{Facet, ParticleRef, around, meeting_places, nearest_on_facet};
use super::common::objects::rope::{Rope, Support};
use super::common::pipeline::coupled_solver::particle_proxy::ParticleProxies;
use super::common::pipeline::coupled_solver::term_point::{Participants, TermPoint};
use super::common::pipeline::islands::Island;
use super::common::pipeline::object_store::Ropes;
use super::common::rapier::*;
use super::common::solver::implicit::{Substep, System};
use super::common::solver::xpbd::Deformable;
use super::common::world::{Point, wide};
use super::{Patch, RopeObjectContact, RopeObjectContacts, SQUASH};

/// Nothing collides within this many resting distances of a hold, where knotted things overlap, or with
/// the same rope as near along it.
const CLEARANCE: f64 = 2.5;
/// Two ropes are held at one place if their holds are within this many resting distances.
const SHARED: f64 = 1.5;
/// A contact takes a share of its particles once its gap is under this share of its distance.
const NEAR: f64 = 0.05;

impl Rope {
    /// How far from its nodes it may touch something in a step of `dt`.
    pub(crate) fn leeway(&self, dt: f32) -> f32 {
        2.0 * (self.collision.radius + self.speed() * dt) + 0.5 * self.chain.detail.spacing as f32
    }

    fn ends_of(&self, segment: usize) -> [Point; 2] {
        [segment, segment + 1].map(|node| self.chain.nodes[node].position)
    }

    /// Whether one of its segments collides with a later one.
    fn meets_itself(&self, first: usize, second: usize) -> bool {
        let mut between = (first + 1..second).scan(0.0, |sum, i| {
            *sum += self.chain.rest(i);
            Some(*sum)
        });
        self.collision.self_collision
            && between.any(|sum| sum > CLEARANCE * f64::from(self.collision.radius))
    }

    /// Whether `point` is near a hold at which it may overlap `other`: a tie to an object, or a place that both are
    /// held at.
    fn is_knotted_near(&self, point: Point, other: &Rope, distance: f64) -> bool {
        self.chain.holds().any(|(node, hold)| {
            let held = self.chain.nodes[node].position;
            let shared = || {
                other.chain.holds().any(|(it, _)| {
                    (other.chain.nodes[it].position - held).norm() < SHARED * distance
                })
            };
            (held - point).norm() < CLEARANCE * distance
                && (matches!(hold.support, Support::Object(_)) || shared())
        })
    }

    fn is_near_hold(&self, point: Point, distance: f64) -> bool {
        let mut held = self.chain.holds().map(|(node, _)| self.chain.nodes[node].position);
        held.any(|held| (held - point).norm() < CLEARANCE * distance)
    }
}

impl RopeObjectContacts {
    /// Lists the facets that the island's ropes may reach in a step of `dt`, and adds their proxies.
    pub fn survey(
        &mut self,
        island: &Island,
        ropes: &Ropes,
        members: &[&mut dyn Deformable],
        proxies: &mut ParticleProxies,
        dt: f32,
    ) {
        (self.dt, self.work) = (dt.into(), 0);
        self.facets.clear();
        self.members.clear();
        let colliding = island.ropes.iter().filter(|&&rope| ropes[rope].collision.collide_objects);
        self.boxes.fill(colliding.take_while(|_| !members.is_empty()).flat_map(|&handle| {
            let (rope, margin) = (&ropes[handle], f64::from(ropes[handle].leeway(dt)));
            (0..rope.chain.last_node()).map(move |i| (around(rope.ends_of(i), margin), handle, i))
        }));
        for (member, body) in members.iter().map(|member| member.body()).enumerate() {
            self.members.push(body.collision);
            let meets = body.collision.collide_objects && !self.boxes.segments.is_empty();
            for face in body.faces.iter().take_while(|_| meets) {
                let corners = face.map(|index| ParticleRef { member, index: index as usize });
                let points = corners.map(|corner| wide(body.positions()[corner.index]));
                if self.boxes.near(around(points, body.leeway(dt).into())).next().is_none() {
                    continue;
                }
                self.facets.push(Facet { count: DIM, corners });
                for (side, corner) in corners.into_iter().enumerate() {
                    let next = corners[(side + 1) % DIM];
                    let mut edge = [corner.max(next); DIM];
                    edge[0] = corner.min(next);
                    self.facets.extend((DIM > 2).then_some(Facet { count: 2, corners: edge }));
                    self.facets.push(Facet { count: 1, corners: [corner; DIM] });
                    proxies.add(corner, false);
                }
            }
        }
        self.facets.sort_unstable();
        self.facets.dedup();
    }

    /// Finds the contacts of a solve, once the ropes have their first guess.
    pub fn find(
        &mut self,
        island: &Island,
        ropes: &Ropes,
        proxies: &mut ParticleProxies,
        system: &System,
        substep: &Substep,
    ) {
        self.all.clear();
        if self.work > super::MOST_WORK {
            return;
        }
        let colliding = island.ropes.iter().map(|&handle| (handle, &ropes[handle]));
        let colliding =
            colliding.filter(|(_, it)| it.collision.collide_objects || it.collision.self_collision);
        self.boxes.fill(colliding.flat_map(|(handle, rope)| {
            (0..rope.chain.last_node()).map(move |i| {
                let moves = [i, i + 1]
                    .map(|node| rope.terms.nodes[node].x - rope.chain.nodes[node].position);
                let margin =
                    1.5 * (f64::from(rope.collision.radius) + moves[0].norm().max(moves[1].norm()));
                (around(rope.ends_of(i), margin), handle, i)
            })
        }));
        self.find_among_ropes(ropes);
        self.find_on_facets(ropes, proxies, substep);

        proxies.all.iter_mut().for_each(|proxy| proxy.shares = 0);
        for contact in &mut self.all {
            contact.follow(&Participants { ropes, solver_bodies: &[], proxies }, system);
            contact.constraint.pressing = contact.constraint.depth() > -contact.tolerance();
            // Going by `pressing` alone, the shares would flicker.
            let near =
                contact.constraint.pressing || contact.constraint.room < NEAR * contact.distance;
            let corners = contact.corners().filter(|_| near);
            corners.for_each(|(proxy, share)| proxies.all[proxy].shares += u32::from(share > 0.0));
        }
    }

    fn find_among_ropes(&mut self, ropes: &Ropes) {
        for &(bounds, ours, first) in &self.boxes.segments {
            for (theirs, second) in self.boxes.near(bounds).filter(|&other| other > (ours, first)) {
                let [a, b] = [ours, theirs].map(|rope| &ropes[rope]);
                if !(if ours == theirs {
                    a.meets_itself(first, second)
                } else {
                    a.collision.meets(&b.collision)
                }) {
                    continue;
                }
                let distance = f64::from(a.collision.radius + b.collision.radius);
                let friction = 0.5 * f64::from(a.collision.friction + b.collision.friction);
                let tension =
                    a.chain.segments[first].tension.abs() + b.chain.segments[second].tension.abs();
                let ends = [a.ends_of(first), b.ends_of(second)];
                for shares in meeting_places(ends) {
                    let [x, y] =
                        [0, 1].map(|side| ends[side][0].lerp(&ends[side][1], shares[side]));
                    let points = [
                        TermPoint::Along { rope: ours, segment: first, share: shares[0] },
                        TermPoint::Along { rope: theirs, segment: second, share: shares[1] },
                    ];
                    if !a.is_knotted_near(x, b, distance) && !b.is_knotted_near(y, a, distance) {
                        let contact =
                            RopeObjectContact::new(points, y - x, distance, friction, 2.0 * SQUASH);
                        self.all.extend(
                            contact.map(|contact| RopeObjectContact { tension, ..contact }),
                        );
                    }
                }
            }
        }
    }

    fn find_on_facets(&mut self, ropes: &Ropes, proxies: &ParticleProxies, substep: &Substep) {
        for facet in &self.facets {
            let other = self.members[facet.corners[0].member];
            let thickness = f64::from(other.half_gap);
            let places = facet.corners.map(|corner| proxies.find(corner));
            let [starts, coasts] =
                [places.map(|i| proxies.all[i].start), places.map(|i| proxies.all[i].coast)];
            let bounds = around(starts.into_iter().chain(coasts), 1.5 * thickness);
            for (handle, segment) in self.boxes.near(bounds) {
                let rope = &ropes[handle];
                let (ends, is_last) =
                    (rope.ends_of(segment), segment + 1 == rope.chain.last_node());
                let Some(nearest) = nearest_on_facet(ends, is_last, facet, starts) else {
                    continue;
                };
                // Rounded to `f32`, the shares do not quite add up to 1, which would matter far from the origin.
                let (share, mut weights) =
                    (f64::from(nearest.weights[0][1]), nearest.weights[1].map(f64::from));
                let total: f64 = weights.iter().sum();
                weights.iter_mut().for_each(|it| *it /= total);
                let blend =
                    |points: [Point; DIM]| (0..DIM).map(|i| points[i] * weights[i]).sum::<Point>();
                let ([a, b], distance) = (ends, thickness + f64::from(rope.collision.radius));

                if !rope.collision.meets(&other) || rope.is_near_hold(a.lerp(&b, share), distance) {
                    continue;
                }
                let points = [
                    TermPoint::Along { rope: handle, segment, share },
                    TermPoint::Fixed(blend(coasts)),
                ];
                let friction =
                    0.5 * (f64::from(other.friction) + f64::from(rope.collision.friction));
                let recovery = substep.bdf.h / self.dt;
                let contact = RopeObjectContact::new(
                    points,
                    blend(starts) - a.lerp(&b, share),
                    distance,
                    friction,
                    recovery,
                );
                let corners = std::array::from_fn(|i| (places[i], weights[i]));
                self.all
                    .extend(contact.map(|contact| {
                        contact.on(Patch { facet: *facet, corners }, rope, segment)
                    }));
            }
        }
    }
}
