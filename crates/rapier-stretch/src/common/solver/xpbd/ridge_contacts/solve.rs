//! Measuring and solving the listed pairs in a substep.

use super::common::collision::{ContactPoint, FrictionAnchor, Ridge, Solid};
use super::common::rapier::*;
use super::common::solver::xpbd::constraints::{ContactConstraint, LEAST_FREE, blend};
use super::common::solver::xpbd::contacts::Contacts;
use super::common::solver::xpbd::island::XpbdSubstep;
use super::common::solver::xpbd::met_bodies::MetBody;
use super::common::solver::xpbd::report::Report;
use super::common::solver::xpbd::rigid_bodies::RigidCopy;
use super::common::world::SpatialVector32;
use super::{Ends, Group, Hinge, Pair, RidgeContacts};
use crate::numerics::particles::{BLOCK, Particles, Plane};

/// The cosine by which a plane may lean into a face of a ridge, and still be hinged on it.
const LEANING: f32 = 0.05;

/// Where a solid is at the end of a substep.
struct Placed<'a> {
    solid: &'a Solid,
    pivot: Vector,
    /// How far it is from its straight path, and how far it was a substep earlier.
    deviations: [SpatialVector32; 2],
    substep: &'a XpbdSubstep,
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
        for (from, Group { solid, is_convex, ends }) in each(groups, moved) {
            let placed = Placed::new(solid, bodies, substep);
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
            for &Hinge { ridge, slot, plane } in &hinges[from.hinges..ends.hinges] {
                let (ridge, x) = (&ridges[ridge][1], Vector::from(particles.position(slot)));
                if !is_convex && !ridge.is_beside(x) {
                    continue;
                }
                if moved {
                    let constraint = &mut self.constraints[plane];
                    if let Some((plane, arm)) = placed.turned(&constraint.plane, ridge, x) {
                        constraint.friction_anchor.place += placed.at_end(x, arm) - x
                            + placed.deviations[0].at(constraint.arm)
                            - Vector::from(constraint.plane.velocity) * substep.remaining;
                        (constraint.plane, constraint.arm) = (plane, arm);
                    }
                } else if let Some((turned, _)) =
                    placed.turned(&self.blocks[plane].get(slot % BLOCK), ridge, x)
                {
                    self.blocks[plane].set(slot % BLOCK, turned);
                }
            }
        }
    }

    /// Lifts the threads off the ridges, and the faces off the peaks.
    pub(crate) fn solve_ridges(
        &mut self,
        particles: &mut Particles<DIM>,
        moved: bool,
        (met, copies): (&[MetBody], &mut [RigidCopy]),
        substep: &XpbdSubstep,
    ) {
        let RidgeContacts { groups, ridges, peaks, threads, faces, .. } = &mut self.ridges;
        for (from, Group { solid, ends, .. }) in each(groups, moved) {
            let placed = Placed::new(solid, (met, copies), substep);
            let let_go = |slots: &[usize]| solid.yields() && self.let_go.has_any(slots);
            for pair in
                threads[from.threads..ends.threads].iter_mut().filter(|it| !let_go(&it.slots))
            {
                let ends = pair.slots.map(|it| particles.position(it).into());
                let before = || {
                    pair.slots
                        .map(|it| placed.carried(particles.start_of_substep(it, substep.h).into()))
                };
                let approach = ridges[pair.feature][1].approach_thread(ends, before);
                placed.solve(pair, approach, particles, (met, copies), &mut self.report);
            }
            for pair in faces[from.faces..ends.faces].iter_mut().filter(|it| !let_go(&it.slots)) {
                let approach = peaks[pair.feature][1].approach_face(
                    pair.slots.map(|it| particles.position(it).into()),
                    solid.clearance,
                );
                placed.solve(pair, approach, particles, (met, copies), &mut self.report);
            }
        }
    }
}

/// The groups whose solids are `moved` or not, each with where its entries start.
fn each(groups: &[Group], moved: bool) -> impl Iterator<Item = (Ends, &Group)> {
    let starts = std::iter::once(Ends::default()).chain(groups.iter().map(|group| group.ends));
    starts.zip(groups).filter(move |(_, group)| group.solid.body.is_some() == moved)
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
        Self { solid, pivot, deviations, substep }
    }

    /// Where `x` would end the step if it went along with the end of `arm`, with no deviation. Planes are given so.
    fn at_end(&self, x: Vector, arm: Vector) -> Vector {
        x - self.deviations[0].at(arm) + self.solid.path.at(arm) * self.substep.remaining
    }

    /// Where a point of the solid that began the substep at `x` is now.
    fn carried(&self, x: Vector) -> Vector {
        let arm = x - self.pivot;
        x + self.solid.path.at(arm) * self.substep.h + self.deviations[0].at(arm)
            - self.deviations[1].at(arm)
    }

    /// The plane that a point at `x` is `gap` outside of, and its arm.
    fn plane(&self, x: Vector, normal: Vector, gap: f32) -> (Plane<DIM>, Vector) {
        let arm = x - normal * (gap + self.solid.clearance) - self.pivot;
        let offset = normal.dot(self.at_end(x, arm)) - gap;
        (Plane { normal: normal.into(), offset, velocity: self.solid.path.at(arm).into() }, arm)
    }

    /// A plane that leaves a particle at `x` more room than `plane`, if that touches `ridge`.
    fn turned(&self, plane: &Plane<DIM>, ridge: &Ridge, x: Vector) -> Option<(Plane<DIM>, Vector)> {
        let (old, clearance) = (Vector::from(plane.normal), self.solid.clearance);
        let ContactPoint { normal, distance, .. } = ridge.approach_point(x);
        if old == Vector::ZERO || old.dot(normal) > 0.9999 || !ridge.supports(old, LEANING) {
            return None;
        }
        let shift = Vector::from(plane.velocity) * self.substep.remaining
            - self.deviations[0].at(x - self.pivot);
        let gap = |point: Vector| old.dot(point + shift) - plane.offset;
        let touches = gap(ridge.ends[0]).max(gap(ridge.ends[1])) + ridge.rounding + clearance;
        (distance - clearance > gap(x) && touches.abs() < 0.5 * clearance)
            .then(|| self.plane(x, normal, distance - clearance))
    }

    #[inline]
    fn solve<const N: usize>(
        &self,
        pair: &mut Pair<N>,
        approach: Option<ContactPoint<[f32; N]>>,
        particles: &mut Particles<DIM>,
        bodies: (&[MetBody], &mut [RigidCopy]),
        report: &mut Report,
    ) {
        let (
            &Solid { clearance, friction, body, pushed, source, .. },
            &XpbdSubstep { h, dt, remaining, .. },
        ) = (self.solid, self.substep);
        pair.overlap = (pair.overlap - 0.5 * clearance * h / dt).max(0.0);
        let held = pair.held.take();
        let Some(ContactPoint { weights, normal, distance }) =
            approach.filter(|it| it.distance + pair.overlap < clearance)
        else {
            return;
        };
        let (slots, free) = (pair.slots, |slot| [f32::from(particles.inv_mass(slot) > 0.0); DIM]);
        if blend(slots, weights, free).x < LEAST_FREE {
            return;
        }
        let (plane, arm) = self.plane(
            blend(slots, weights, |slot| particles.position(slot)),
            normal,
            distance + pair.overlap - clearance,
        );
        let start = |weights, arm| {
            blend(slots, weights, |slot| particles.start_of_substep(slot, h))
                - self.deviations[1].at(arm)
                + self.solid.path.at(arm) * (remaining + h)
        };
        let slipped =
            held.map_or(Vector::ZERO, |(anchor, arm)| start(anchor.weights, arm) - anchor.place);
        let friction_anchor = FrictionAnchor::new(start(weights, arm) - slipped);
        let tally = *pair.tally.get_or_insert_with(|| report.open(source));

        let mut constraint = ContactConstraint {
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
        let push = constraint.solve(particles, bodies, remaining, h);
        report.add(&constraint, push);
        pair.held =
            Some((FrictionAnchor { weights, place: constraint.friction_anchor.place }, arm));
    }
}
