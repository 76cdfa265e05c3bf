//! Contact of ropes with each other, and with cloth and soft bodies.
//!
//! Each contact's plane comes from the start of the substep, while the two are still apart. Two ropes are
//! solved together. A point of a swarm's surface is not among the unknowns, since a towel on a line would
//! fill the system: it gives way by its compliance, and its particles are moved afterwards. A particle
//! in `n` contacts lends each of them `1/n` of its mass, so that together they do not overshoot.

use super::super::super::crowd::Deformable;
use super::super::super::rapier::*;
use super::super::super::skin;
use super::super::Rope;
use super::super::contact::{Press, RIGID, STILL, lift};
use super::super::math::{Point, narrow, wide};
use super::super::rigging::{Carrier, Group, Ropes};
use super::super::solver::{Freedom, LEAST_STRAIN, Substep, System};
use super::bead::{Beads, Particle};
use super::near::{SegmentBoxes, around, nearest_on_segments};
use super::spot::{self, Spot, Stage};
use crate::RopeHandle;

/// Nothing collides within this many resting distances of a hold, where knotted things overlap, or with
/// the same rope as near along it.
const CLEARANCE: f64 = 2.5;
/// A contact takes a share of its particles once its gap is under this share of its distance.
const NEAR: f64 = 0.05;

/// A particle, an edge or a face of a swarm. It repeats its last corner as needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Facet {
    count: usize,
    corners: [Particle; DIM],
}

/// How a swarm meets ropes.
#[derive(Clone, Copy, Debug)]
struct Hide {
    thickness: f64,
    friction: f64,
    groups: InteractionGroups,
}

/// How far a segment has slipped on a facet that should have held it. The particles give less than each
/// of their contacts expects, and without this memory a rope would creep.
#[derive(Clone, Copy, Debug)]
pub struct Foothold {
    place: (Facet, usize),
    slip: Point,
}

/// A point of a facet.
#[derive(Clone, Copy, Debug)]
struct Patch {
    facet: Facet,
    /// Beads, and their shares.
    corners: [(usize, f64); DIM],
}

#[derive(Clone, Copy, Debug)]
struct Rub {
    /// The second is where a point of a swarm would be with no contact.
    spots: [Spot; 2],
    patch: Option<Patch>,
    /// From the first spot to the second: at the start, or where they last held.
    chord: Point,
    /// On the first spot.
    press: Press,
    inertia: f64,
    tolerance: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Rubs {
    /// Those that a rope may reach in this step.
    facets: Vec<Facet>,
    /// By member.
    hides: Vec<Hide>,
    boxes: SegmentBoxes,
    all: Vec<Rub>,
    dt: f64,
}

impl Rope {
    /// How far from its nodes it may touch something in a step of `dt`.
    pub(super) fn leeway(&self, dt: f32) -> f32 {
        2.0 * (self.sheath.radius + self.speed() * dt) + 0.5 * self.chain.detail.spacing as f32
    }

    fn ends_of(&self, segment: usize) -> [Point; 2] {
        [segment, segment + 1].map(|node| self.chain.nodes[node].position)
    }

    fn is_near_hold(&self, point: Point, distance: f64) -> bool {
        let mut held = self.chain.holds().map(|(node, _)| self.chain.nodes[node].position);
        held.any(|held| (held - point).norm() < CLEARANCE * distance)
    }
}

/// Finding them.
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
        self.dt = dt.into();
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
        self.find_among_ropes(ropes, substep);
        self.find_on_facets(ropes, beads, substep);

        beads.all.iter_mut().for_each(|bead| bead.shares = 0);
        for rub in &mut self.all {
            rub.follow(&Stage { ropes, carriers: &[], beads }, system);
            rub.press.pressing = rub.press.depth() > -rub.tolerance;
            // Going by `pressing` alone, the shares would flicker.
            let near = rub.press.pressing || rub.press.room < NEAR * rub.chord.norm();
            let corners = rub.corners().filter(|_| near);
            corners.for_each(|(bead, share)| beads.all[bead].shares += u32::from(share > 0.0));
        }
    }

    fn find_among_ropes(&mut self, ropes: &Ropes, substep: &Substep) {
        for &(bounds, ours, first) in &self.boxes.segments {
            for (theirs, second) in self.boxes.near(bounds).filter(|&other| other > (ours, first)) {
                let [a, b] = [ours, theirs].map(|rope| &ropes[rope]);
                let distance = f64::from(a.sheath.radius + b.sheath.radius);
                let meet = if ours == theirs {
                    let mut between = (first + 1..second).scan(0.0, |sum, i| {
                        *sum += a.chain.rest(i);
                        Some(*sum)
                    });
                    a.sheath.self_collision && between.any(|sum| sum > 0.5 * CLEARANCE * distance)
                } else {
                    let both = a.sheath.collide_objects && b.sheath.collide_objects;
                    both && a.sheath.surface.groups.test(b.sheath.surface.groups)
                };
                if !meet {
                    continue;
                }
                let ends = [a.ends_of(first), b.ends_of(second)];
                let shares = nearest_on_segments(ends[0], ends[1]);
                let [x, y] = [0, 1].map(|side| ends[side][0].lerp(&ends[side][1], shares[side]));
                if a.is_near_hold(x, distance) || b.is_near_hold(y, distance) {
                    continue;
                }
                let spots = [
                    Spot::Along { rope: ours, segment: first, share: shares[0] },
                    Spot::Along { rope: theirs, segment: second, share: shares[1] },
                ];
                let friction =
                    0.5 * f64::from(a.sheath.surface.friction + b.sheath.surface.friction);
                self.all.extend(Rub::new(spots, y - x, distance, friction, |overlap| {
                    lift(overlap, substep)
                }));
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
                // The particles' own constraints undo a little of each push, so this is quicker than a lift.
                let recover = |overlap: f64| overlap.min(distance * substep.bdf.h / self.dt);
                let rub =
                    Rub::new(spots, blend(starts) - a.lerp(&b, share), distance, friction, recover);
                let corners = std::array::from_fn(|i| (places[i], weights[i]));
                self.all
                    .extend(rub.map(|rub| rub.on(Patch { facet: *facet, corners }, rope, segment)));
            }
        }
    }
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

impl Rub {
    /// `recover` gives how much of an overlap to undo.
    fn new(
        spots: [Spot; 2],
        chord: Point,
        distance: f64,
        friction: f64,
        recover: impl Fn(f64) -> f64,
    ) -> Option<Self> {
        let gap = chord.norm() - distance;
        let room = if gap < 0.0 { -recover(-gap) } else { gap };
        let press = Press::new(-chord.try_normalize(1e-6 * distance)?, friction, room);
        Some(Self {
            spots,
            patch: None,
            chord,
            press,
            inertia: 0.0,
            tolerance: 100.0 * LEAST_STRAIN * distance,
        })
    }

    fn on(self, patch: Patch, rope: &Rope, segment: usize) -> Self {
        let known = rope.footholds.binary_search_by_key(&(patch.facet, segment), |it| it.place);
        let slip = known.map(|place| self.press.in_plane(rope.footholds[place].slip));
        Self { patch: Some(patch), chord: self.chord + slip.unwrap_or_default(), ..self }
    }

    fn corners(&self) -> impl Iterator<Item = (usize, f64)> + use<> {
        self.patch.into_iter().flat_map(|patch| patch.corners)
    }

    /// Once the beads have been moved.
    fn foothold(&self, beads: &Beads) -> Option<(RopeHandle, Foothold)> {
        let (Some(patch), Spot::Along { rope, segment, .. }) = (self.patch, self.spots[0]) else {
            return None;
        };
        let given: Point = self.corners().map(|(bead, share)| beads.all[bead].moved * share).sum();
        let held = self.press.friction * self.press.load.max(0.0) / self.press.stiffness;
        let slip = self.press.in_plane(self.press.moved - given).cap_magnitude(held);
        Some((rope, Foothold { place: (patch.facet, segment), slip }))
    }

    fn follow(&mut self, stage: &Stage<'_>, system: &System) {
        self.press.moved = self.chord - stage.chord(self.spots, system);
    }
}

/// Solving them.
impl Rubs {
    pub fn connect(&mut self, stage: &Stage<'_>, system: &mut System, substep: &Substep) {
        for rub in &mut self.all {
            let compliance = rub.corners().map(|(bead, share)| {
                let bead = &stage.beads.all[bead];
                share * share * bead.compliance * f64::from(bead.shares.max(1))
            });
            let [inertia, rope] = stage.firmness(rub.spots[0]);
            rub.press.stiffness =
                1.0 / (compliance.sum::<f64>() + 1.0 / (RIGID * inertia).max(rope));
            rub.inertia = inertia.min(rub.press.stiffness);
            let still = STILL * substep.length_unit * substep.bdf.h;
            let still = if rub.patch.is_some() { f64::INFINITY } else { still };
            rub.press.guess_friction(rub.press.moved, still);
            stage.connect(rub.spots, system);
        }
    }

    pub fn assemble(&self, stage: &Stage<'_>, system: &mut System) {
        for rub in &self.all {
            if let Some((force, stiffness)) = rub.press.linearise() {
                stage.add_spring(rub.spots, force, &stiffness, system);
            }
        }
    }

    /// Returns whether any opened or closed, and whether friction is still off.
    pub fn update(&mut self, stage: &Stage<'_>, system: &System, may: Freedom) -> [bool; 2] {
        self.all.iter_mut().fold([false; 2], |[changed, off], rub| {
            rub.follow(stage, system);
            let outcome = rub.press.update(rub.inertia, rub.tolerance, may);
            [changed || outcome[0], off || outcome[1]]
        })
    }

    /// Hands on the forces, and returns whether there were any.
    pub fn commit(
        &self,
        beads: &mut Beads,
        (ropes, carriers): (&mut Ropes, &mut [Carrier]),
        substep: &Substep,
    ) -> bool {
        for rub in self.all.iter().filter(|rub| rub.press.pressing) {
            spot::load(rub.spots, rub.press.force, (ropes, carriers), substep);
            for (bead, share) in rub.corners() {
                let bead = &mut beads.all[bead];
                bead.moved -= rub.press.force * (share * bead.compliance);
            }
        }
        self.boxes.segments.iter().for_each(|&(_, rope, _)| ropes[rope].footholds.clear());
        let pressing = self.all.iter().filter(|rub| rub.press.pressing);
        // They were found in the order of their places.
        for (rope, foothold) in pressing.clone().filter_map(|rub| rub.foothold(beads)) {
            ropes[rope].footholds.push(foothold);
        }
        pressing.count() > 0
    }
}
