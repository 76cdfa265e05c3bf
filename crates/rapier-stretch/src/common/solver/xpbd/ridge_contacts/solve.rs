//! Measuring and solving the listed pairs in a substep.

use super::common::collision::{ContactPoint, FrictionAnchor, Ridge, Solid};
use super::common::rapier::*;
use super::common::solver::xpbd::constraints::{ContactConstraint, LEAST_FREE, blend};
use super::common::solver::xpbd::contacts::Contacts;
use super::common::solver::xpbd::island::XpbdSubstep;
use super::common::solver::xpbd::met_bodies::MetBody;
use super::common::solver::xpbd::report::Report;
use super::common::solver::xpbd::rigid_bodies::RigidCopy;
use super::common::solver::xpbd::straying::Straying;
use super::common::world::SpatialVector32;
use super::{Ends, Group, Hinge, Pair, RidgeContacts};
use crate::base::operations::{CONTACT, GLANCE, MOVING_CONTACT};
use crate::numerics::particles::{BLOCK, Particles, Plane};

/// The cosine by which a plane may lean into a face of a ridge, and still be hinged on it.
const LEANING: f32 = 0.05;

/// A pair that presses keeps its plane while things stray by this share of its clearance.
const STILL: f32 = 0.02;

/// Where a solid is at the end of a substep.
struct Placed<'a> {
    solid: &'a Solid,
    pivot: Vector,
    /// How far it is from its straight path, and how far it was a substep earlier.
    deviations: [SpatialVector32; 2],
    /// The rate of that.
    speed: SpatialVector32,
    substep: &'a XpbdSubstep,
}

/// What has become of a hinged plane.
enum Turned {
    /// The new plane, and its arm.
    To(Plane<DIM>, Vector),
    /// It need not turn until its particle has moved this far.
    Not { room: f32 },
}

/// Once a substep, for the solids that are `moved` by the particles, or for the others.
impl Contacts {
    /// Places the ridges, and turns the planes that are hinged on them.
    pub(crate) fn turn_hinged_planes(
        &mut self,
        particles: &Particles<DIM>,
        moved: bool,
        bodies: (&[MetBody], &[RigidCopy]),
        substep: &XpbdSubstep,
    ) {
        let RidgeContacts { groups, ridges, peaks, hinges, .. } = &mut self.ridges;
        for (from, Group { solid, is_convex, ends, straying }) in each(groups, moved) {
            let placed = Placed::new(solid, bodies, substep);
            straying.advance(self.stride, solid.path + placed.speed, substep.h);
            let motion = solid.path * (substep.dt - substep.remaining) + placed.deviations[0];
            if motion != SpatialVector32::default() {
                let pose = solid.pose_after(motion);
                ridges[from.ridges..ends.ridges]
                    .iter_mut()
                    .for_each(|[local, now]| *now = local.transformed(&pose));
                peaks[from.peaks..ends.peaks]
                    .iter_mut()
                    .for_each(|[local, now]| *now = local.transformed(&pose));
            }
            let listed = hinges[from.hinges..ends.hinges].iter_mut();
            for &mut Hinge { ridge, slot, plane: place, ref mut due } in
                listed.filter(|it| straying.has_reached(it.due))
            {
                let (ridge, x) = (&ridges[ridge][1], Vector::from(particles.position(slot)));
                let plane = if moved {
                    self.on_bodies.all[place].plane
                } else {
                    self.blocks[place].get(slot % BLOCK)
                };
                let turned =
                    (*is_convex || ridge.is_beside(x)).then(|| placed.turned(&plane, ridge, x));
                match turned {
                    Some(Turned::To(new, arm)) if moved => {
                        let shift = placed.at_end(x, arm) - x
                            + placed.deviations[0].at(self.on_bodies.all[place].arm)
                            - Vector::from(plane.velocity) * substep.remaining;
                        self.on_bodies.turn(place, (new, arm), shift);
                    }
                    Some(Turned::To(new, _)) => self.blocks[place].set(slot % BLOCK, new),
                    Some(Turned::Not { room }) => *due = straying.due_after(room),
                    None => {}
                }
            }
        }
    }

    /// Lifts the threads off the ridges, and the faces off the peaks. Returns the work that it took.
    pub(crate) fn solve_ridges(
        &mut self,
        particles: &mut Particles<DIM>,
        moved: bool,
        (met, copies): (&[MetBody], &mut [RigidCopy]),
        substep: &XpbdSubstep,
    ) -> u64 {
        let (
            RidgeContacts { groups, ridges, peaks, threads, faces, on_threads, on_faces, .. },
            mut work,
        ) = (&mut self.ridges, 0);
        for (from, Group { solid, ends, straying, .. }) in each(groups, moved) {
            let (placed, report) = (Placed::new(solid, (met, copies), substep), &mut self.report);
            let is_free = |slots: &[usize]| solid.yields() && self.let_go.has_any(slots);
            let (threads, faces) =
                (&mut threads[from.threads..ends.threads], &mut faces[from.faces..ends.faces]);
            work += MOVING_CONTACT
                + GLANCE * (threads.len() + faces.len()) as u64
                + CONTACT / 4 * (ends.hinges - from.hinges) as u64;
            for pair in threads.iter_mut().filter(|it| it.is_due(straying) && !is_free(&it.slots)) {
                if straying.has_reached(pair.due) {
                    let ([a, b], ridge) = (pair.slots, &ridges[pair.feature][1]);
                    let ends = [particles.position(a).into(), particles.position(b).into()];
                    let start =
                        |slot| placed.carried(particles.start_of_substep(slot, substep.h).into());
                    let room = if pair.presses {
                        0.0
                    } else {
                        ridge.room_of_thread(ends, solid.clearance)
                    };
                    let approach = if room > 0.0 {
                        None
                    } else {
                        ridge.approach_thread(ends, || [start(a), start(b)])
                    };
                    work += placed.aim(
                        (pair, on_threads),
                        (room, approach),
                        particles,
                        (straying, report),
                    );
                }
                work += pair.solve(on_threads, particles, (met, copies), report, substep);
            }
            for pair in faces.iter_mut().filter(|it| it.is_due(straying) && !is_free(&it.slots)) {
                if straying.has_reached(pair.due) {
                    let corners = std::array::from_fn(|i| particles.position(pair.slots[i]).into());
                    let (distance, approach) =
                        peaks[pair.feature][1].approach_face(corners, solid.clearance);
                    work += CONTACT
                        + placed.aim(
                            (pair, on_faces),
                            (distance - solid.clearance, approach),
                            particles,
                            (straying, report),
                        );
                }
                work += pair.solve(on_faces, particles, (met, copies), report, substep);
            }
        }
        work
    }
}

impl<const N: usize> Pair<N> {
    #[inline]
    fn is_due(&self, straying: &Straying) -> bool {
        self.presses || straying.has_reached(self.due)
    }

    /// Solves its constraint, if it presses. Returns the work that it took.
    #[inline]
    fn solve(
        &self,
        constraints: &mut [ContactConstraint<N>],
        particles: &mut Particles<DIM>,
        bodies: (&[MetBody], &mut [RigidCopy]),
        report: &mut Report,
        substep: &XpbdSubstep,
    ) -> u64 {
        let Some(constraint) = self.held.filter(|_| self.presses).map(|it| &mut constraints[it])
        else {
            return 0;
        };
        let push = constraint.solve(particles, bodies, substep.remaining, substep.h);
        report.add(constraint, push);
        2 * CONTACT
    }
}

/// The groups whose solids are `moved` or not, each with where its entries start.
fn each(groups: &mut [Group], moved: bool) -> impl Iterator<Item = (Ends, &mut Group)> {
    let all = groups
        .iter_mut()
        .scan(Ends::default(), |from, group| Some((std::mem::replace(from, group.ends), group)));
    all.filter(move |(_, group)| group.solid.body.is_some() == moved)
}

impl<'a> Placed<'a> {
    fn new(
        solid: &'a Solid,
        (met, copies): (&[MetBody], &[RigidCopy]),
        substep: &'a XpbdSubstep,
    ) -> Self {
        let copy = solid.body.and_then(|body| Some(&copies[met[body].copy?]));
        let deviations = copy
            .map(|it| [it.deviation(), it.deviation() + it.speed * -substep.h])
            .unwrap_or_default();
        let pivot = solid.pivot
            + solid.path.linear * (substep.dt - substep.remaining)
            + deviations[0].linear;
        Self {
            solid,
            pivot,
            deviations,
            speed: copy.map(|it| it.speed).unwrap_or_default(),
            substep,
        }
    }

    /// Where `x` would end the step if it went along with the end of `arm`, with no deviation. Planes are given so.
    #[inline]
    fn at_end(&self, x: Vector, arm: Vector) -> Vector {
        x - self.deviations[0].at(arm) + self.solid.path.at(arm) * self.substep.remaining
    }

    /// Where a point of the solid that began the substep at `x` is now.
    #[inline]
    fn carried(&self, x: Vector) -> Vector {
        let arm = x - self.pivot;
        x + self.solid.path.at(arm) * self.substep.h + self.deviations[0].at(arm)
            - self.deviations[1].at(arm)
    }

    /// The plane that a point at `x` is `gap` outside of, and its arm.
    #[inline]
    fn plane(&self, x: Vector, normal: Vector, gap: f32) -> (Plane<DIM>, Vector) {
        let arm = x - normal * (gap + self.solid.clearance) - self.pivot;
        let offset = normal.dot(self.at_end(x, arm)) - gap;
        (Plane { normal: normal.into(), offset, velocity: self.solid.path.at(arm).into() }, arm)
    }

    /// Turns a `plane` that touches `ridge`, if that leaves a particle at `x` more room.
    #[inline]
    fn turned(&self, plane: &Plane<DIM>, ridge: &Ridge, x: Vector) -> Turned {
        let (old, clearance) = (Vector::from(plane.normal), self.solid.clearance);
        let shift = Vector::from(plane.velocity) * self.substep.remaining
            - self.deviations[0].at(x - self.pivot);
        let gap = |point: Vector| old.dot(point + shift) - plane.offset;
        if gap(x) > clearance || old == Vector::ZERO {
            return Turned::Not { room: gap(x) };
        }
        let ContactPoint { normal, distance, .. } = ridge.approach_point(x);
        if old.dot(normal) > 0.9999 {
            return Turned::Not { room: ridge.room_over_face(x) };
        }
        let touches = gap(ridge.ends[0]).max(gap(ridge.ends[1])) + ridge.rounding + clearance;
        if ridge.supports(old, LEANING)
            && distance - clearance > gap(x)
            && touches.abs() < 0.5 * clearance
        {
            let (plane, arm) = self.plane(x, normal, distance - clearance);
            return Turned::To(plane, arm);
        }
        Turned::Not { room: gap(x).max(0.25 * clearance) }
    }

    /// Gives a `pair` that has just been measured its constraint, if it presses. Returns the work that it took.
    #[inline]
    fn aim<const N: usize>(
        &self,
        (pair, constraints): (&mut Pair<N>, &mut Vec<ContactConstraint<N>>),
        (room, approach): (f32, Option<ContactPoint<[f32; N]>>),
        particles: &Particles<DIM>,
        (straying, report): (&Straying, &mut Report),
    ) -> u64 {
        let (
            &Solid { clearance, friction, body, pushed, source, .. },
            &XpbdSubstep { h, dt, remaining, .. },
        ) = (self.solid, self.substep);
        let earlier =
            pair.held.filter(|_| std::mem::take(&mut pair.presses)).map(|it| &constraints[it]);
        pair.overlap =
            if room > 0.0 { 0.0 } else { (pair.overlap - 0.5 * clearance * h / dt).max(0.0) };
        let (slots, free) = (pair.slots, |slot| [f32::from(particles.inv_mass(slot) > 0.0); DIM]);
        let presses = |it: &ContactPoint<_>| {
            it.distance + pair.overlap < clearance && blend(slots, it.weights, free).x >= LEAST_FREE
        };
        let Some(ContactPoint { weights, normal, distance }) = approach.filter(presses) else {
            pair.due = straying.due_after(room);
            return 2 * CONTACT;
        };
        let x = blend(slots, weights, |slot| particles.position(slot));
        let (plane, arm) = self.plane(x, normal, distance + pair.overlap - clearance);
        let start = |weights, arm| {
            blend(slots, weights, |slot| particles.start_of_substep(slot, h))
                - self.deviations[1].at(arm)
                + self.solid.path.at(arm) * (remaining + h)
        };
        let slipped =
            earlier.map_or(Vector::ZERO, |it| start(it.weights, it.arm) - it.friction_anchor.place);
        let friction_anchor = FrictionAnchor::new(start(weights, arm) - slipped);
        let tally = pair.held.map_or_else(|| report.open(source), |it| constraints[it].tally);
        let constraint = ContactConstraint {
            slots,
            weights,
            plane,
            friction_anchor,
            friction,
            body,
            pushed,
            arm,
            tally,
        };
        match pair.held {
            Some(place) => constraints[place] = constraint,
            None => {
                pair.held = Some(constraints.len());
                constraints.push(constraint);
            }
        }
        pair.presses = true;
        pair.due =
            straying.due_after(if pair.overlap > 0.0 { -clearance } else { STILL * clearance });
        3 * CONTACT
    }
}
