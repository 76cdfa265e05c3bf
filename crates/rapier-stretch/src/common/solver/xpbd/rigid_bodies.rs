//! The solver bodies of an island, as XPBD's substeps move them.
//!
//! These are working copies in `f32`, which a job can take to another thread. Each follows its body's track, plus a
//! correction: the force that was foreseen is taken back, and the pushes that really happen are added. At rest the
//! two cancel.

use super::body_rows::BodyRows;
use super::common::coupling::{ConstraintRow, IslandBody, SolverBody};
use super::common::rapier::*;
use super::common::space;
use super::common::world::{RapierSets, SpatialVector32, narrow, wide};
use super::island::XpbdSubstep;
use super::met_bodies::MetBody;

#[derive(Clone, Debug)]
pub struct RigidCopy {
    pub solver_body: usize,
    /// The implicit solver moves it too, and keeps its correction.
    pub implicit: bool,
    inv_mass: Vector,
    inv_inertia: AngularInertia,
    largest_inv_inertia: f32,
    /// How far its track is from a straight line: in the middle of the step, and at the end of this substep.
    bulge: Vector,
    bulged: Vector,
    /// How far a point that goes round with it is from its chord then, for each unit of inward acceleration.
    pub sagitta: f32,
    /// The correction, its rate, and the rate of that if nothing pushes.
    pub offset: SpatialVector32,
    pub speed: SpatialVector32,
    pub acceleration: SpatialVector32,
    /// The sum of the objects' impulses in this step.
    pub impulse: SpatialVector32,
    /// Present while it is taken to stand firm.
    pub footing: Option<Footing>,
    /// From its centre of mass to its furthest point.
    reach: f32,
}

/// A light body that stands on something, under a heavier object.
///
/// Each contact would push the body instead of its particle, and the floor would push it back: the object would
/// shake on it. So the contacts take it for fixed, and their pushes go to its rows together. Once those cannot
/// hold it, it is an ordinary body for the rest of the step.
///
/// A body with pins on it has no footing. They would follow it a substep late both ways, and pump it up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footing {
    /// In this substep: the sum of the pushes, and the greatest error that one has mended.
    load: SpatialVector32,
    deepest: f32,
    /// Its correction before it was given them.
    before: SpatialVector32,
}

impl RigidCopy {
    fn of(member: &IslandBody, solver_body: &SolverBody, body: &RigidBody) -> Self {
        let (track, mass) = (&solver_body.track, body.mass_properties());
        Self {
            solver_body: member.solver_body,
            implicit: member.implicit,
            inv_mass: mass.effective_inv_mass,
            inv_inertia: mass.effective_world_inv_inertia,
            largest_inv_inertia: space::largest_inv_inertia(mass.effective_world_inv_inertia),
            bulge: narrow(track.bulge),
            bulged: Vector::ZERO,
            sagitta: 0.0,
            offset: track.offset.narrow(),
            speed: SpatialVector32::default(),
            acceleration: track.foreseen.narrow() * if member.implicit { 0.0 } else { -1.0 },
            impulse: SpatialVector32::default(),
            footing: None,
            reach: mass.max_extent(),
        }
    }

    /// How far it is from the straight line between the ends of its track.
    #[inline]
    pub fn deviation(&self) -> SpatialVector32 {
        SpatialVector32 { linear: self.offset.linear + self.bulged, ..self.offset }
    }

    /// `M⁻¹·force`.
    #[inline]
    pub fn response(&self, force: SpatialVector32) -> SpatialVector32 {
        SpatialVector32 {
            linear: self.inv_mass * force.linear,
            angular: space::spin(self.inv_inertia, force.angular),
        }
    }

    /// The inverse mass of the end of `arm` along the unit vector `direction`.
    #[inline]
    pub fn mobility(&self, arm: Vector, direction: Vector) -> f32 {
        if self.footing.is_some() {
            return 0.0;
        }
        self.response(SpatialVector32::of_force(direction, arm)).at(arm).dot(direction)
    }

    /// The most that its [mobility](Self::mobility) there can be in any direction, with no footing.
    pub fn greatest_mobility(&self, arm: Vector) -> f32 {
        self.inv_mass.max_element() + self.largest_inv_inertia * arm.length_squared()
    }

    /// An object pushes the end of `arm` by `push`, a mass times a distance, to mend an `error` within a substep of `h`.
    #[inline]
    pub fn push(&mut self, arm: Vector, push: Vector, error: f32, h: f32) {
        self.take_push(SpatialVector32::of_force(push, arm), error, h);
    }

    /// The same for a push and its moment.
    #[inline]
    pub fn take_push(&mut self, push: SpatialVector32, error: f32, h: f32) {
        match &mut self.footing {
            Some(footing) => {
                (footing.load, footing.deepest) = (footing.load + push, footing.deepest.max(error))
            }
            None => self.shift(self.response(push), h),
        }
        self.impulse = self.impulse + push * (1.0 / h);
    }

    /// Moves it within a substep of `h`.
    #[inline]
    pub fn shift(&mut self, moved: SpatialVector32, h: f32) {
        self.offset = self.offset + moved;
        self.speed = self.speed + moved * (1.0 / h);
    }

    fn take_load(&mut self, h: f32) {
        if let Some(footing) = &mut self.footing {
            footing.before = self.offset;
            let load = footing.load;
            self.shift(self.response(load), h);
        }
    }

    /// If it has moved further than the objects did, they have pushed too hard, and the surplus is taken back.
    fn check_footing(&mut self, h: f32) {
        let Some(Footing { deepest, before, .. }) = self.footing else { return };
        let moved = self.offset + before * -1.0;
        let distance = moved.linear.length() + moved.wide().angular.norm() as f32 * self.reach;
        let gives = deepest > 0.0 && distance > deepest;
        self.footing = (!gives).then(Footing::default);
        if gives {
            self.shift(moved * (deepest / distance - 1.0), h);
        }
    }
}

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub struct RigidCopies {
    /// In the order of their solver bodies.
    pub all: Vec<RigidCopy>,
    rows: BodyRows,
}

/// Once a step.
impl RigidCopies {
    /// Copies an island's `members` that can be moved, with those of its `rows` that XPBD solves. Its objects have this `mass`.
    pub fn gather(
        &mut self,
        (members, rows): (&[IslandBody], &[ConstraintRow]),
        solver_bodies: &[SolverBody],
        mass: f32,
        world: &RapierSets<'_>,
    ) {
        self.all.clear();
        for member in members {
            let solver_body = &solver_bodies[member.solver_body];
            if solver_body.mobility.is_some() && solver_body.flight.is_none() {
                self.all.push(RigidCopy::of(member, solver_body, &world.bodies[solver_body.body]));
            }
        }
        self.all.sort_unstable_by_key(|copy| copy.solver_body);
        let is_light = |copy: &RigidCopy| copy.inv_mass.max_element() * mass > 1.0;
        let outweighed = self.all.iter().any(is_light);
        self.rows.begin_step(rows, &mut self.all, outweighed);
        for place in self.rows.standing().take_while(|_| outweighed) {
            let copy = &mut self.all[place];
            copy.footing = (is_light(copy) && !copy.implicit).then(Footing::default);
        }
    }

    /// Hands the corrections and the forces of a step of `dt` to the solver bodies.
    pub fn hand_back(&self, solver_bodies: &mut [SolverBody], dt: f32) {
        for copy in &self.all {
            let solver_body = &mut solver_bodies[copy.solver_body];
            let SolverBody { center, track, record, .. } = solver_body;
            record.pull += copy.impulse.wide() * (1.0 / f64::from(dt));
            record.on_particles = true;
            if !copy.implicit {
                *center += track.travel.linear + wide(copy.offset.linear) - track.offset.linear;
                (track.offset, track.speed) = (copy.offset.wide(), copy.speed.wide());
            }
        }
    }
}

/// Shares some `momentum` among the `met` bodies that have been pushed in this step, so that all gain the same velocity.
pub(super) fn repay(momentum: Vector, met: &[MetBody], copies: &mut [RigidCopy], h: f32) {
    let pushed = |met: &MetBody, copies: &[RigidCopy]| {
        met.copy.filter(|&it| copies[it].impulse.linear != Vector::ZERO)
    };
    let mass: f32 = met.iter().filter(|it| pushed(it, copies).is_some()).map(|it| it.mass).sum();
    for met in met.iter().filter(|_| mass > 0.0) {
        if let Some(copy) = pushed(met, copies) {
            copies[copy].push(Vector::ZERO, momentum * (h * met.mass / mass), 0.0, h);
        }
    }
}

/// The place among `copies` of a solver body's.
pub(super) fn place_of(solver_body: usize, copies: &[RigidCopy]) -> Option<usize> {
    copies.binary_search_by_key(&solver_body, |copy| copy.solver_body).ok()
}

/// Once a substep.
impl RigidCopies {
    pub fn predict(&mut self, &XpbdSubstep { h, dt, remaining, .. }: &XpbdSubstep) {
        let left = remaining / dt;
        for copy in &mut self.all {
            copy.speed = copy.speed + copy.acceleration * h;
            copy.offset = copy.offset + copy.speed * h;
            copy.bulged = copy.bulge * (4.0 * left * (1.0 - left));
            copy.sagitta = 0.5 * remaining * (dt - remaining);
        }
    }

    /// Returns the work that it took.
    pub fn solve_rows(&mut self, h: f32) -> u64 {
        self.all.iter_mut().for_each(|copy| copy.take_load(h));
        let work = self.rows.solve(&mut self.all, h);
        self.all.iter_mut().for_each(|copy| copy.check_footing(h));
        work
    }

    /// Before the implicit solver's substep: tells it of the pushes on the bodies that it moves.
    pub fn lend(&self, solver_bodies: &mut [SolverBody]) {
        for copy in self.all.iter().filter(|copy| copy.implicit) {
            let track = &mut solver_bodies[copy.solver_body].track;
            track.speed += (copy.speed + track.speed.narrow() * -1.0).wide();
        }
    }

    /// After that substep: takes on what it has made of them.
    pub fn follow(&mut self, solver_bodies: &[SolverBody]) {
        for copy in self.all.iter_mut().filter(|copy| copy.implicit) {
            let track = &solver_bodies[copy.solver_body].track;
            (copy.offset, copy.speed) = (track.offset.narrow(), track.speed.narrow());
        }
    }
}
