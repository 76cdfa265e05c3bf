//! Finding where ropes touch each other, and the facets of swarms.

use super::super::super::super::crowd::Deformable;
use super::super::super::super::rapier::*;
use super::super::super::super::skin;
use super::super::super::Rope;
use super::super::super::math::{Point, narrow, wide};
use super::super::super::rigging::{Group, Ropes};
use super::super::super::solver::{Substep, System};
use super::super::bead::{Beads, Particle};
use super::super::near::{around, nearest_on_segments};
use super::super::spot::{Spot, Stage};
use super::{Facet, Hide, Patch, Rub, Rubs, SQUASH};

/// Nothing collides within this many resting distances of a hold, where knotted things overlap, or with
/// the same rope as near along it.
const CLEARANCE: f64 = 2.5;
/// A contact takes a share of its particles once its gap is under this share of its distance.
const NEAR: f64 = 0.05;

impl Rope {
    /// How far from its nodes it may touch something in a step of `dt`.
    pub(crate) fn leeway(&self, dt: f32) -> f32 {
        2.0 * (self.sheath.radius + self.speed() * dt) + 0.5 * self.chain.detail.spacing as f32
    }

    fn ends_of(&self, segment: usize) -> [Point; 2] {
        [segment, segment + 1].map(|node| self.chain.nodes[node].position)
    }

    fn meets(&self, other: &Self) -> bool {
        let both = self.sheath.collide_objects && other.sheath.collide_objects;
        both && self.sheath.surface.groups.test(other.sheath.surface.groups)
    }

    /// Whether one of its segments collides with a later one.
    fn meets_itself(&self, first: usize, second: usize) -> bool {
        let mut between = (first + 1..second).scan(0.0, |sum, i| {
            *sum += self.chain.rest(i);
            Some(*sum)
        });
        self.sheath.self_collision
            && between.any(|sum| sum > CLEARANCE * f64::from(self.sheath.radius))
    }

    fn is_near_hold(&self, point: Point, distance: f64) -> bool {
        let mut held = self.chain.holds().map(|(node, _)| self.chain.nodes[node].position);
        held.any(|held| (held - point).norm() < CLEARANCE * distance)
    }
}

impl Rubs {
    /// Lists the facets that the group's ropes may reach in a step of `dt`, and adds their beads.
    pub fn survey(
        &mut self,
        group: &Group,
        ropes: &Ropes,
        members: &[&mut dyn Deformable],
        beads: &mut Beads,
        dt: f32,
    ) {
        (self.dt, self.work) = (dt.into(), 0);
        self.facets.clear();
        self.hides.clear();
        let colliding = group.ropes.iter().filter(|&&rope| ropes[rope].sheath.collide_objects);
        self.boxes.fill(colliding.take_while(|_| !members.is_empty()).flat_map(|&handle| {
            let (rope, margin) = (&ropes[handle], f64::from(ropes[handle].leeway(dt)));
            (0..rope.chain.last_node()).map(move |i| (around(rope.ends_of(i), margin), handle, i))
        }));
        for (member, swarm) in members.iter().map(|member| member.swarm()).enumerate() {
            let [thickness, friction] = [swarm.thickness, swarm.surface.friction].map(f64::from);
            self.hides.push(Hide { thickness, friction, groups: swarm.surface.groups });
            let meets = swarm.collide_objects && !self.boxes.segments.is_empty();
            for face in swarm.faces.iter().take_while(|_| meets) {
                let corners = face.map(|index| Particle { member, index: index as usize });
                let points = corners.map(|corner| wide(swarm.positions()[corner.index]));
                if self.boxes.near(around(points, swarm.leeway(dt).into())).next().is_none() {
                    continue;
                }
                self.facets.push(Facet { count: DIM, corners });
                for (side, corner) in corners.into_iter().enumerate() {
                    let next = corners[(side + 1) % DIM];
                    let mut edge = [corner.max(next); DIM];
                    edge[0] = corner.min(next);
                    self.facets.extend((DIM > 2).then_some(Facet { count: 2, corners: edge }));
                    self.facets.push(Facet { count: 1, corners: [corner; DIM] });
                    beads.add(corner, false);
                }
            }
        }
        self.facets.sort_unstable();
        self.facets.dedup();
    }

    /// Finds the contacts of a solve, once the ropes have their first guess.
    pub fn find(
        &mut self,
        group: &Group,
        ropes: &Ropes,
        beads: &mut Beads,
        system: &System,
        substep: &Substep,
    ) {
        self.all.clear();
        if self.work > super::MOST_WORK {
            return;
        }
        let colliding = group.ropes.iter().map(|&handle| (handle, &ropes[handle]));
        let colliding =
            colliding.filter(|(_, it)| it.sheath.collide_objects || it.sheath.self_collision);
        self.boxes.fill(colliding.flat_map(|(handle, rope)| {
            (0..rope.chain.last_node()).map(move |i| {
                let moves = [i, i + 1]
                    .map(|node| rope.strand.nodes[node].x - rope.chain.nodes[node].position);
                let margin =
                    1.5 * (f64::from(rope.sheath.radius) + moves[0].norm().max(moves[1].norm()));
                (around(rope.ends_of(i), margin), handle, i)
            })
        }));
        self.find_among_ropes(ropes);
        self.find_on_facets(ropes, beads, substep);

        beads.all.iter_mut().for_each(|bead| bead.shares = 0);
        for rub in &mut self.all {
            rub.follow(&Stage { ropes, carriers: &[], beads }, system);
            rub.press.pressing = rub.press.depth() > -rub.tolerance();
            // Going by `pressing` alone, the shares would flicker.
            let near = rub.press.pressing || rub.press.room < NEAR * rub.distance;
            let corners = rub.corners().filter(|_| near);
            corners.for_each(|(bead, share)| beads.all[bead].shares += u32::from(share > 0.0));
        }
    }

    fn find_among_ropes(&mut self, ropes: &Ropes) {
        for &(bounds, ours, first) in &self.boxes.segments {
            for (theirs, second) in self.boxes.near(bounds).filter(|&other| other > (ours, first)) {
                let [a, b] = [ours, theirs].map(|rope| &ropes[rope]);
                if !(if ours == theirs { a.meets_itself(first, second) } else { a.meets(b) }) {
                    continue;
                }
                let distance = f64::from(a.sheath.radius + b.sheath.radius);
                let friction =
                    0.5 * f64::from(a.sheath.surface.friction + b.sheath.surface.friction);
                let tension =
                    a.chain.segments[first].tension.abs() + b.chain.segments[second].tension.abs();
                let ends = [a.ends_of(first), b.ends_of(second)];
                for shares in meeting_places(ends) {
                    let [x, y] =
                        [0, 1].map(|side| ends[side][0].lerp(&ends[side][1], shares[side]));
                    let spots = [
                        Spot::Along { rope: ours, segment: first, share: shares[0] },
                        Spot::Along { rope: theirs, segment: second, share: shares[1] },
                    ];
                    if !a.is_near_hold(x, distance) && !b.is_near_hold(y, distance) {
                        let rub = Rub::new(spots, y - x, distance, friction, 2.0 * SQUASH);
                        self.all.extend(rub.map(|rub| Rub { tension, ..rub }));
                    }
                }
            }
        }
    }

    fn find_on_facets(&mut self, ropes: &Ropes, beads: &Beads, substep: &Substep) {
        for facet in &self.facets {
            let hide = self.hides[facet.corners[0].member];
            let places = facet.corners.map(|corner| beads.find(corner));
            let [starts, coasts] =
                [places.map(|i| beads.all[i].start), places.map(|i| beads.all[i].coast)];
            let bounds = around(starts.into_iter().chain(coasts), 1.5 * hide.thickness);
            for (handle, segment) in self.boxes.near(bounds) {
                let rope = &ropes[handle];
                let Some((share, weights)) = nearest(rope, segment, facet, starts) else {
                    continue;
                };
                let blend =
                    |points: [Point; DIM]| (0..DIM).map(|i| points[i] * weights[i]).sum::<Point>();
                let ([a, b], distance) =
                    (rope.ends_of(segment), hide.thickness + f64::from(rope.sheath.radius));
                let meet =
                    rope.sheath.collide_objects && rope.sheath.surface.groups.test(hide.groups);
                if !meet || rope.is_near_hold(a.lerp(&b, share), distance) {
                    continue;
                }
                let spots =
                    [Spot::Along { rope: handle, segment, share }, Spot::Fixed(blend(coasts))];
                let friction = 0.5 * (hide.friction + f64::from(rope.sheath.surface.friction));
                let recovery = substep.bdf.h / self.dt;
                let rub = Rub::new(
                    spots,
                    blend(starts) - a.lerp(&b, share),
                    distance,
                    friction,
                    recovery,
                );
                let corners = std::array::from_fn(|i| (places[i], weights[i]));
                self.all
                    .extend(rub.map(|rub| rub.on(Patch { facet: *facet, corners }, rope, segment)));
            }
        }
    }
}

/// Where two segments are nearest, and where the first node of each lies beside the other, as shares of the
/// way along them. Two that lie side by side would else be kept apart at one end only.
fn meeting_places([a, b]: [[Point; 2]; 2]) -> impl Iterator<Item = [f64; 2]> {
    let nearest = nearest_on_segments(a, b);
    let beside = |node, other| {
        Some(nearest_on_segments([node; 2], other)[1]).filter(|&it| 0.0 < it && it < 1.0)
    };
    let ours = beside(a[0], b).filter(|_| nearest[0] > 0.0).map(|share| [0.0, share]);
    let theirs = beside(b[0], a).filter(|_| nearest[1] > 0.0).map(|share| [share, 0.0]);
    [nearest].into_iter().chain(ours).chain(theirs)
}

/// Where a segment is nearest to a particle or to the inside of an edge, or where its first node lies over
/// a face: the share of the way along the segment, and the share of each corner.
fn nearest(
    rope: &Rope,
    segment: usize,
    facet: &Facet,
    corners: [Point; DIM],
) -> Option<(f64, [f64; DIM])> {
    let ends = rope.ends_of(segment);
    if facet.count < DIM {
        let [share, along] = nearest_on_segments(ends, [corners[0], corners[1]]);
        let weights = std::array::from_fn(|corner| [1.0 - along, along, 0.0][corner]);
        return (facet.count == 1 || 0.0 < along && along < 1.0).then_some((share, weights));
    }
    let over = |end: usize| {
        let weights = skin::nearest_on_face(corners.map(|it| narrow(it - ends[end])), Vector::ZERO);
        (!weights.contains(&0.0)).then_some((end as f64, weights.map(f64::from)))
    };
    // No segment starts at the rope's last node.
    (segment + 1 == rope.chain.last_node()).then(|| over(1)).flatten().or_else(|| over(0))
}
