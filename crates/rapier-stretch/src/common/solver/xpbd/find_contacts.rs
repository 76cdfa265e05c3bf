//! Finding the contacts of a particle body with solids, once a step.

use super::body::ParticleBody;
use super::common::collision::{
    ColliderSource, ContactPoint, NearSolid, Pushed, Query, Solid, SolidSource, Sweep, is_slim,
};
use super::common::rapier::*;
use super::common::skin;
use super::common::world::{Environment, WILD, wide};
use super::constraints::ContactConstraint;
use super::contacts::Contacts;
use super::met_bodies::MetBody;
use super::report::Push;
use crate::base::STANDARD_GRAVITY;
use crate::numerics::particles::{BLOCK, ContactBlock, Plane};

/// A body of this many times an object's mass sleeps on when the object changes its substeps.
const UNSHAKEN: f32 = 4.0;
/// A particle is beneath a body if its normal points down by this much.
const BENEATH: f32 = 0.1;
/// In a step, a particle is lifted out of a solid that yields by at most this share of an edge.
const GENTLE_LIFT: f32 = 0.15;

/// Which of two solids has its way when they pinch a particle: the later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Firmness {
    /// It moves, and the particles cannot stop it.
    Driven,
    /// The same, while it stands still.
    Parked,
    /// It is fixed, or else the particles can push it.
    Firm,
}

impl Firmness {
    const ALL: [Self; 3] = [Self::Driven, Self::Parked, Self::Firm];
}

impl ParticleBody {
    /// Finds this step's contacts. `slack` is how far constraints may deflect a particle.
    pub fn find_contacts(
        &mut self,
        environment: &Environment,
        colliders: ColliderSource<'_>,
        gravity: Vector,
        slack: f32,
    ) {
        let _span = tracing::debug_span!("stretch.contacts").entered();

        let mut sweep =
            Sweep { dt: environment.dt, radius: self.collision.radius, slack, lift: 0.0, gravity };
        let contacts = &mut self.contacts;
        contacts.body_pins.sort_unstable_by_key(|body_pin| body_pin.slot);
        contacts.blocks.clear();
        contacts.block_sources.clear();
        contacts.report.clear();
        contacts.constraints.clear();
        contacts.faces.clear();
        contacts.ridges.clear();
        contacts.let_go.clear();
        (contacts.resting, contacts.ground, contacts.meets_unstoppable) = Default::default();
        // A particle body that is about to overflow would reach every body, and spoil the step of all that is on them.
        if sweep.reach(self.speed).is_nan()
            || sweep.reach(self.speed) > WILD * environment.length_unit
        {
            return;
        }

        // A moving solid can drive particles into another one that they would not have reached.
        let mut nearby = std::mem::take(&mut contacts.nearby);
        let (mut fastest, mut present) = (contacts.jostling.unwrap_or(0.0), [false; 3]);
        colliders.visit(&self.query(&sweep), &environment.motions, &mut nearby, |solid, _| {
            fastest = fastest.max(solid.top_speed());
            present[self.firmness_of(solid, colliders) as usize] = true;
        });
        let size = self.local_bounds.extents().length();
        sweep.slack += (fastest * environment.dt).min(size);
        let gentle = Sweep { lift: (GENTLE_LIFT * self.spacing).max(0.5 * sweep.radius), ..sweep };
        for firmness in
            Firmness::ALL.into_iter().filter(|&it| present[it as usize] || it == Firmness::Firm)
        {
            let yields = firmness != Firmness::Firm;
            sweep.lift = if yields { gentle.lift } else { sweep.radius + sweep.slack };
            colliders.visit(
                &self.query(&sweep),
                &environment.motions,
                &mut nearby,
                |solid, shape| {
                    if self.firmness_of(solid, colliders) == firmness {
                        self.meet_solid((solid, shape), yields, &sweep, environment, colliders);
                    }
                },
            );
        }
        if !self.contacts.sunk.is_empty() {
            colliders.visit(&self.query(&sweep), &environment.motions, &mut nearby, |solid, _| {
                if let Some((_, blocks)) =
                    self.contacts.sunk.iter().find(|it| it.0 == solid.source).cloned()
                {
                    self.slip_off(
                        &solid.relative_to(self.origin).rewound(sweep.dt),
                        blocks,
                        &gentle,
                    );
                }
            });
            self.contacts.sunk.clear();
        }
        self.contacts.let_go.remember_entries();
        let Contacts { block_sources, meets_unstoppable, may_pinch, .. } = &mut self.contacts;
        *may_pinch = *meets_unstoppable && block_sources.first() != block_sources.last();
        self.contacts.nearby = nearby;
        self.pair_faces();
        self.weigh_burden(gravity.length().max(STANDARD_GRAVITY * environment.length_unit), size);
    }

    fn firmness_of(&self, solid: &Solid<'_>, colliders: ColliderSource<'_>) -> Firmness {
        let body = solid.body.and_then(|body| colliders.world()?.bodies.get(body));
        let is_stoppable = |body: &RigidBody| {
            body.is_dynamic() && !self.collision.one_way && Pushed::between(body) != Pushed::Object
        };
        match body {
            Some(body) if body.is_fixed() || is_stoppable(body) => Firmness::Firm,
            _ if solid.velocity != Vector::ZERO || solid.spin != AngVector::default() => {
                Firmness::Driven
            }
            Some(_) => Firmness::Parked,
            None => Firmness::Firm,
        }
    }

    fn meet_solid(
        &mut self,
        (solid, shape): (&Solid<'_>, &SharedShape),
        yields: bool,
        sweep: &Sweep,
        environment: &Environment,
        colliders: ColliderSource<'_>,
    ) {
        let body = solid.body.and_then(|body| Some((body, colliders.world()?.bodies.get(body)?)));
        let pushed = body.map_or(Pushed::Object, |(_, body)| Pushed::between(body));
        let met = body
            .filter(|_| pushed != Pushed::Object)
            .and_then(|(body, _)| self.meet(body, environment, colliders));
        let resting = self.contacts.resting;
        if met.is_some() || pushed != Pushed::Body {
            self.collide_with(solid, shape, sweep, (met, pushed, yields));
        }
        self.contacts.meets_unstoppable |= yields;
        match met.map(|met| self.met.all[met].mass) {
            _ if self.contacts.resting == resting => {}
            Some(mass) => self.contacts.ground.add_mass(mass.into(), wide(solid.velocity)),
            None => self.contacts.ground.add_ground(wide(solid.velocity)),
        }
    }

    fn query(&self, sweep: &Sweep) -> Query {
        let bounds = self.bounds().add_half_extents(Vector::splat(sweep.reach(self.speed)));
        Query { bounds, groups: self.collision.groups, dt: sweep.dt }
    }

    fn collide_with(
        &mut self,
        solid: &Solid<'_>,
        shape: &SharedShape,
        sweep: &Sweep,
        (body, pushed, yields): (Option<usize>, Pushed, bool),
    ) {
        let solid = solid.relative_to(self.origin).rewound(sweep.dt);
        let (friction, speed) = (solid.friction.with(self.collision.friction), self.speed);
        let near =
            || NearSolid::new((&solid, shape), (sweep, speed), friction, (body, pushed, yields));
        if yields {
            self.note_reach(&solid, sweep);
        }
        let is_slim = is_slim(solid.shape, self.spacing);
        if is_slim {
            self.contacts.faces.add(near());
            // The sheet may stop a small body early in the step, and planes for all of it would be wrong.
            if body.is_some() && skin::FACES_COVER_SHEETS {
                return;
            }
        }
        let (first, first_constraint) =
            (self.contacts.blocks.len(), self.contacts.constraints.len());
        let inside = match solid
            .as_rounded_box(friction)
            .filter(|_| body.is_none() && !self.contacts.filter.is_set())
        {
            Some(simple) => {
                let Contacts { body_pins, blocks, resting, .. } = &mut self.contacts;
                let body_pinned = body_pins.iter().map(|body_pin| body_pin.slot);
                let [on, inside] =
                    self.particles.find_planes(&simple, &sweep.flight(), body_pinned, blocks);
                *resting += on;
                inside
            }
            None => self.find_planes_one_by_one(&solid, sweep, friction, (body, pushed)),
        };
        self.contacts.sunk.extend(
            (yields && inside > 0 && solid.shape.is_convex())
                .then_some((solid.source, first..self.contacts.blocks.len())),
        );
        let turn = solid.turn(sweep.dt);
        self.contacts.blocks[first..]
            .iter_mut()
            .for_each(|block| (block.turn, block.yields) = (turn, yields));
        self.contacts.block_sources.resize(self.contacts.blocks.len(), solid.source);
        if !is_slim && solid.has_edges() {
            self.find_ridge_contacts(
                near(),
                if body.is_some() { first_constraint } else { first },
                sweep,
            );
        }
    }

    /// Returns how many particles are inside the solid.
    fn find_planes_one_by_one(
        &mut self,
        solid: &Solid<'_>,
        sweep: &Sweep,
        friction: f32,
        (body, pushed): (Option<usize>, Pushed),
    ) -> usize {
        let mut inside = 0;
        let (bounds, mut points) = (solid.bounds(), std::mem::take(&mut self.contacts.points));
        for span in 0..self.particles.spans().len() {
            for first in self.particles.spans()[span].clone().step_by(BLOCK) {
                let layers = self.contacts.blocks.len();
                for slot in first..first + BLOCK {
                    if self.is_pinned(slot) {
                        continue;
                    }
                    let (x, v) = (self.local(slot), self.particles.velocity(slot).into());
                    solid.contact_points(&bounds, sweep, (x, v), &mut points);
                    if self.contacts.filter.is_set() {
                        let accepts = |it: &ContactPoint| {
                            self.contacts.filter.accepts(
                                solid.source,
                                self.origin + x,
                                it.normal,
                                it.gap,
                            )
                        };
                        points.retain(accepts);
                    }
                    let Some(nearest) = points.first() else { continue };
                    self.contacts.resting += usize::from(nearest.gap < 0.5 * sweep.radius);
                    inside += usize::from(nearest.gap < -sweep.radius);
                    match body {
                        Some(body) => self.add_constraints(
                            slot,
                            &points,
                            sweep,
                            friction,
                            (solid.source, body, pushed),
                        ),
                        None => self.add_planes(slot, &points, sweep, friction, layers),
                    }
                }
            }
        }
        self.contacts.points = points;
        inside
    }

    /// Gives a particle its planes on a solid that does not yield, one in each block from `layers` on.
    fn add_planes(
        &mut self,
        slot: usize,
        points: &[ContactPoint],
        sweep: &Sweep,
        friction: f32,
        layers: usize,
    ) {
        let (start, lane) = (self.local(slot), slot % BLOCK);
        let mut lifted = Vector::ZERO;
        let moved_by = |contact: &ContactPoint, by| ContactPoint {
            gap: contact.gap + contact.normal.dot(by),
            ..*contact
        };
        for contact in points {
            lifted += contact.normal * moved_by(contact, lifted).lift(sweep);
        }
        self.particles.set_position(slot, (start + lifted).into());
        for (layer, contact) in (layers..).zip(points) {
            if layer == self.contacts.blocks.len() {
                self.contacts.blocks.push(ContactBlock::new(slot - lane, friction));
            }
            let plane = plane(&moved_by(contact, lifted), start + lifted, sweep.dt);
            self.contacts.blocks[layer].set(lane, plane);
        }
    }

    /// Gives a particle its planes on a dynamic body.
    fn add_constraints(
        &mut self,
        slot: usize,
        points: &[ContactPoint],
        sweep: &Sweep,
        friction: f32,
        (source, body, pushed): (SolidSource, usize, Pushed),
    ) {
        self.met.all[body].engaged = true;
        let (_, slip) = self.contacts.pressed.recall(source, [slot; DIM]);
        for contact in points {
            let beneath = contact.normal.dot(sweep.gravity) > BENEATH * sweep.gravity.length();
            self.met.all[body].idle &= !(beneath && contact.gap < sweep.radius);
            let plane =
                plane(contact, self.local(slot) - contact.normal * contact.gap.min(0.0), sweep.dt);
            let friction_anchor = self.local(slot) - slip + contact.velocity * sweep.dt;
            let tally = self.contacts.report.pushes.len();
            self.contacts.report.pushes.push(Push::new(source));
            self.contacts.constraints.push(ContactConstraint {
                tally,
                slots: [slot],
                weights: [1.0],
                plane,
                friction_anchor,
                arm: contact.arm,
                friction,
                body: Some(body),
                pushed,
            });
        }
    }

    /// A body's weight, and the force that stops it within the particle body's `size`. A light body that cannot
    /// get away counts too: one pass pushes the body and not the particles, which then sink into it. A heavy one that sleeps under it counts for nothing.
    fn weigh_burden(&mut self, gravity: f32, size: f32) {
        let drift = Vector::from(self.particles.velocity(self.slot(0)));
        self.contacts.body_pins.iter().for_each(|pin| self.met.all[pin.body].idle = false);
        let own: f32 = self.masses.iter().take_while(|_| !self.met.all.is_empty()).sum();
        self.met.all.iter_mut().for_each(|it| it.idle &= it.mass > UNSHAKEN * own);
        let engaged = self.met.all.iter().filter(|it| it.engaged && !it.idle);
        let stopping =
            |it: &MetBody| it.path.linear.distance_squared(drift) / size.max(self.spacing);
        let mut burden: f32 = engaged.clone().map(|it| it.backing * (gravity + stopping(it))).sum();
        if let Some(lightest) =
            engaged.filter(|it| it.constrained && it.mass > 0.0).map(|it| it.mass).reduce(f32::min)
        {
            burden = burden.max(own * own / lightest * gravity);
        }
        let touches = self.met.engaged().next().is_some();
        self.contacts.burden = if touches { burden.max(self.contacts.burden) } else { 0.0 };
    }
}

/// The plane for a particle that starts the step at `x`.
fn plane(contact: &ContactPoint, x: Vector, dt: f32) -> Plane<DIM> {
    Plane {
        normal: contact.normal.into(),
        offset: contact.normal.dot(x + contact.velocity * dt) - contact.gap.max(0.0),
        velocity: contact.velocity.into(),
    }
}
