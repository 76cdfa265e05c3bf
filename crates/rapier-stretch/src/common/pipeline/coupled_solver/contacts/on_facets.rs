//! Listing the pairs of a segment and a facet that touch in a substep.
//!
//! The facets near the ropes are listed once a step. Each is then left alone until things have strayed far enough to
//! close its gap, as in a Verlet list (Verlet 1967).

use super::among_ropes::holds_near;
use super::common::collision::{Facet, ParticleRef, SegmentBox, around, nearest_on_facet};
use super::common::pipeline::coupled_solver::particle_proxy::ParticleProxies;
use super::common::pipeline::coupled_solver::term_point::TermPoint;
use super::common::pipeline::islands::Island;
use super::common::pipeline::object_store::Ropes;
use super::common::rapier::*;
use super::common::solver::implicit::Substep;
use super::common::solver::xpbd::Deformable;
use super::common::world::Point;
use super::{CAUTION, CLEARANCE, Patch, RopeObjectContact, RopeObjectContacts};
use crate::base::operations::{GLANCE, QUERY};

/// A facet looks for ropes as far as things would stray in this many substeps.
const FORESIGHT: f64 = 16.0;

/// A facet that a rope may reach in this step.
#[derive(Clone, Copy, Debug)]
pub struct NearFacet {
    facet: Facet,
    /// Those of its corners.
    proxies: [usize; DIM],
    /// It cannot touch until things have strayed this far.
    due: f64,
}

impl RopeObjectContacts {
    /// Lists the facets that the island's ropes may reach in a step of `dt`. It adds their proxies, and sorts all.
    pub fn survey(
        &mut self,
        island: &Island,
        ropes: &Ropes,
        members: &[&mut dyn Deformable],
        proxies: &mut ParticleProxies,
        dt: f32,
    ) {
        (self.dt, self.strayed, self.work) = (dt.into(), 0.0, 0);
        self.facets.clear();
        self.members.clear();
        let colliding = island.ropes.iter().filter(|&&rope| ropes[rope].collision.collide_objects);
        self.boxes.fill(colliding.take_while(|_| !members.is_empty()).flat_map(|&handle| {
            let (rope, margin) = (&ropes[handle], f64::from(ropes[handle].leeway(dt)));
            (0..rope.chain.last_node()).map(move |segment| SegmentBox {
                bounds: around(rope.ends_of(segment), margin),
                rope: handle,
                segment,
                stride: 0.0,
            })
        }));
        for (member, body) in members.iter().map(|member| member.body()).enumerate() {
            self.members.push(body.collision);
            let meets = body.collision.collide_objects && !self.boxes.segments.is_empty();
            let leeway = Vector::splat(body.leeway(dt));
            for face in body.faces.iter().take_while(|_| meets) {
                let bounds =
                    Aabb::from_points(face.map(|corner| body.positions()[corner as usize]));
                if self.boxes.any_near(&bounds.add_half_extents(leeway)) {
                    let corners = face.map(|index| ParticleRef { member, index: index as usize });
                    corners.iter().for_each(|&corner| proxies.add(corner, false));
                    self.add_facets(corners);
                }
            }
        }
        self.work += QUERY * self.facets.len() as u64;
        proxies.sort();
        self.facets.sort_unstable_by_key(|it| it.facet);
        self.facets.dedup_by_key(|it| it.facet);
        self.facets
            .iter_mut()
            .for_each(|it| it.proxies = it.facet.corners.map(|corner| proxies.find(corner)));
    }

    /// Adds a face, its edges and its corners.
    fn add_facets(&mut self, corners: [ParticleRef; DIM]) {
        let mut add = |count, corners| {
            self.facets.push(NearFacet {
                facet: Facet { count, corners },
                proxies: [0; DIM],
                due: 0.0,
            })
        };
        add(DIM, corners);
        for (side, corner) in corners.into_iter().enumerate() {
            let next = corners[(side + 1) % DIM];
            let mut edge = [corner.max(next); DIM];
            edge[0] = corner.min(next);
            if DIM > 2 {
                add(2, edge);
            }
            add(1, [corner; DIM]);
        }
    }

    pub(super) fn find_on_facets(
        &mut self,
        ropes: &Ropes,
        proxies: &ParticleProxies,
        substep: &Substep,
    ) {
        let Self { facets, members, boxes, holds, all, work, strayed, .. } = self;
        let of_particles =
            proxies.all.iter().map(|it| (it.coast - it.start).norm_squared()).fold(0.0, f64::max);
        let of_ropes = boxes.segments.iter().map(|it| it.stride).fold(0.0, f64::max);
        // The ropes' guess repeats their latest move.
        *strayed += of_ropes;
        let (before, recovery) =
            (*strayed + proxies.strayed.unwrap_or(0.0), substep.bdf.h / self.dt);
        let stride = CAUTION * (of_particles.sqrt() + of_ropes);
        let foresight = stride + (FORESIGHT * substep.share() * before / substep.progress[1]);
        *work += GLANCE * (facets.len() + 10 * proxies.all.len()) as u64;

        for NearFacet { facet, proxies: places, due } in
            facets.iter_mut().filter(|it| it.due <= before + stride)
        {
            let other = members[facet.corners[0].member];
            let thickness = f64::from(other.half_gap);
            let starts: [Point; DIM] = std::array::from_fn(|i| proxies.all[places[i]].start);
            let coasts: [Point; DIM] = std::array::from_fn(|i| proxies.all[places[i]].coast);
            let own_stride =
                (0..DIM).map(|i| (coasts[i] - starts[i]).norm_squared()).fold(0.0, f64::max).sqrt();
            if *due > before + CAUTION * (own_stride + of_ropes) {
                continue;
            }
            let mut room = foresight + thickness;
            *work += QUERY;
            boxes.visit_near(
                &around(starts, CAUTION * thickness + room),
                &mut |near: &SegmentBox| {
                    let (handle, segment, rope) = (near.rope, near.segment, &ropes[near.rope]);
                    let (ends, distance) =
                        (rope.ends_of(segment), thickness + f64::from(rope.collision.radius));
                    let (apart, nearest) = nearest_on_facet(
                        ends,
                        segment + 1 == rope.chain.last_node(),
                        facet,
                        starts,
                    );
                    let gap = f64::from(apart) - CAUTION * distance;
                    (room, *work) = (room.min(gap), *work + QUERY / 2);
                    let Some(nearest) =
                        nearest.filter(|_| gap < CAUTION * (own_stride + near.stride))
                    else {
                        return;
                    };
                    // Rounded to `f32`, the shares do not quite add up to 1, which would matter far from the origin.
                    let (share, mut weights) =
                        (f64::from(nearest.weights[0][1]), nearest.weights[1].map(f64::from));
                    let total: f64 = weights.iter().sum();
                    weights.iter_mut().for_each(|it| *it /= total);
                    let blend = |points: &[Point; DIM]| {
                        (1..DIM).fold(points[0] * weights[0], |sum, i| sum + points[i] * weights[i])
                    };
                    let point = ends[0].lerp(&ends[1], share);
                    if !rope.collision.meets(&other)
                        || holds_near(holds, handle, point, CLEARANCE * distance).next().is_some()
                    {
                        return;
                    }
                    let points = [
                        TermPoint::Along { rope: handle, segment, share },
                        TermPoint::Fixed(blend(&coasts)),
                    ];
                    let friction =
                        0.5 * (f64::from(other.friction) + f64::from(rope.collision.friction));
                    let contact = RopeObjectContact::new(
                        points,
                        blend(&starts) - point,
                        distance,
                        friction,
                        recovery,
                    );
                    let patch = Patch {
                        facet: *facet,
                        corners: std::array::from_fn(|i| (places[i], weights[i])),
                    };
                    all.extend(contact.map(|contact| contact.on(patch, rope, segment)));
                },
            );
            *due = before + room;
        }
    }
}
