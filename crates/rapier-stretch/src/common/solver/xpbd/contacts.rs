//! Finding and solving the contacts of a particle body.

use super::body::ParticleBody;
use super::common::collision::{
    ColliderSource, ContactPoint, Nearby, ObjectFilter, Pushed, Query, SlimSolid, Solid,
    SolidSource, Sweep, is_slim,
};
use super::common::coupling::SolverBodies;
use super::common::rapier::*;
use super::common::skin;
use super::common::world::{CommonMotion, Environment, WILD, wide};
use super::constraints::{BodyPin, ContactConstraint};
use super::face_contacts::FaceContacts;
use super::island::XpbdSubstep;
use super::met_bodies::{MetBodies, MetBody};
use super::pressed::PressedContacts;
use super::report::{Push, Report};
use super::rigid_bodies::RigidCopy;
use crate::base::STANDARD_GRAVITY;
use crate::numerics::particles::{BLOCK, ContactBlock, Plane};

/// A particle is beneath a body if its normal points down by this much.
const BENEATH: f32 = 0.1;
/// A burden of idle bodies is dropped once their contacts bear less than this share of it. Jaws bear more.
const UNBURDENED: f32 = 0.25;
/// A body of this many times an object's mass sleeps on when the object changes its substeps.
const UNSHAKEN: f32 = 4.0;

/// What holds a particle body in one step.
#[derive(Clone, Debug, Default)]
pub struct Contacts {
    /// With the solids that do not yield.
    pub(super) blocks: Vec<ContactBlock<DIM>>,
    /// The solid of each block.
    pub(super) block_sources: Vec<SolidSource>,
    /// With dynamic bodies.
    constraints: Vec<ContactConstraint<1>>,
    faces: FaceContacts,
    /// In the order of their slots.
    pub body_pins: Vec<BodyPin>,
    /// How many particles started the step on a solid.
    pub resting: usize,
    /// The largest force, in N, that the bodies in touch have been able to put on the particle body since it
    /// last touched none. Substeps are sized by it, and would jitter if it went up and down.
    pub burden: f32,
    /// If it is stepped together with other particle bodies: the speed of the fastest.
    pub jostling: Option<f32>,
    pub filter: ObjectFilter,
    pub pressed: PressedContacts,
    /// The motion of what it rests on.
    pub ground: CommonMotion,
    pub(super) report: Report,
    nearby: Nearby,
    points: Vec<ContactPoint>,
}

impl Contacts {
    pub fn is_empty(&self) -> bool {
        self.jostling.is_none()
            && self.blocks.is_empty()
            && self.constraints.is_empty()
            && self.faces.is_empty()
    }

    /// Gives the slot `new` the planes of `old`, for the rest of the step.
    pub(super) fn copy(&mut self, old: usize, new: usize) {
        for block in 0..self.blocks.len() {
            self.blocks.extend(self.blocks[block].copied(old, new));
            self.block_sources.resize(self.blocks.len(), self.block_sources[block]);
        }
        for constraint in 0..self.constraints.len() {
            let constraint = self.constraints[constraint];
            self.constraints.extend(
                (constraint.slots == [old])
                    .then_some(ContactConstraint { slots: [new], ..constraint }),
            );
        }
    }

    fn is_body_pinned(&self, slot: usize) -> bool {
        self.body_pins.binary_search_by_key(&slot, |body_pin| body_pin.slot).is_ok()
    }
}

/// Once a step.
impl ParticleBody {
    /// Starts a step: takes up the paths of the bodies that it knows.
    pub fn follow_bodies(&mut self, environment: &Environment, colliders: ColliderSource<'_>) {
        self.contacts.body_pins.clear();
        if let Some(world) = colliders.world() {
            self.met.begin_step(self.origin, &environment.motions, world);
        }
    }

    /// The place of `body` among those that it has met, unless this particle body does not move it.
    pub fn meet(
        &mut self,
        body: RigidBodyHandle,
        environment: &Environment,
        colliders: ColliderSource<'_>,
    ) -> Option<usize> {
        let world = colliders.world().filter(|_| !self.collision.one_way)?;
        self.met.meet(body, self.origin, &environment.motions, world)
    }

    /// Finds this step's contacts. `slack` is how far constraints may deflect a particle.
    pub fn find_contacts(
        &mut self,
        environment: &Environment,
        colliders: ColliderSource<'_>,
        gravity: Vector,
        slack: f32,
    ) {
        let _span = tracing::debug_span!("stretch.contacts").entered();

        let mut sweep = Sweep { dt: environment.dt, radius: self.collision.radius, slack, gravity };
        let contacts = &mut self.contacts;
        contacts.body_pins.sort_unstable_by_key(|body_pin| body_pin.slot);
        contacts.blocks.clear();
        contacts.block_sources.clear();
        contacts.report.clear();
        contacts.constraints.clear();
        contacts.faces.clear();
        (contacts.resting, contacts.ground) = Default::default();
        // A particle body that is about to overflow would reach every body, and spoil the step of all that is on them.
        if sweep.reach(self.speed).is_nan()
            || sweep.reach(self.speed) > WILD * environment.length_unit
        {
            return;
        }

        // A moving solid can drive particles into another one that they would not have reached.
        let mut nearby = std::mem::take(&mut contacts.nearby);
        let mut fastest = contacts.jostling.unwrap_or(0.0);
        colliders.visit(&self.query(&sweep), &environment.motions, &mut nearby, |solid, _| {
            fastest = fastest.max(solid.top_speed());
        });
        let size = self.local_bounds.extents().length();
        sweep.slack += (fastest * environment.dt).min(size);
        colliders.visit(&self.query(&sweep), &environment.motions, &mut nearby, |solid, shape| {
            let body =
                solid.body.and_then(|body| Some((body, colliders.world()?.bodies.get(body)?)));
            let pushed = body.map_or(Pushed::Object, |(_, body)| Pushed::between(body));
            let met = body
                .filter(|_| pushed != Pushed::Object)
                .and_then(|(body, _)| self.meet(body, environment, colliders));
            let resting = self.contacts.resting;
            if met.is_some() || pushed != Pushed::Body {
                self.collide_with(solid, shape, &sweep, (met, pushed));
            }
            match met.map(|met| self.met.all[met].mass) {
                _ if self.contacts.resting == resting => {}
                Some(mass) => self.contacts.ground.add_mass(mass.into(), wide(solid.velocity)),
                None => self.contacts.ground.add_ground(wide(solid.velocity)),
            }
        });
        self.contacts.nearby = nearby;
        self.pair_faces();
        self.weigh_burden(gravity.length().max(STANDARD_GRAVITY * environment.length_unit), size);
    }

    /// Finds the bodies that it has met among the `copies` of its island, for a step of `dt`.
    pub fn join(&mut self, copies: &[RigidCopy], solver_bodies: &SolverBodies, dt: f32) {
        self.met.find_copies(copies, solver_bodies);
        let (Contacts { body_pins, constraints, pressed, report, .. }, bodies) =
            (&mut self.contacts, (&self.met.all[..], copies));
        body_pins.iter_mut().for_each(|pin| pin.begin_step(bodies, dt));
        for constraint in constraints {
            let (kept, _) =
                pressed.recall(report.pushes[constraint.tally].source, [constraint.slots[0]; DIM]);
            constraint.begin_step(&self.particles, bodies, [kept, 0.5 * self.collision.radius], dt);
        }
    }

    /// Ends a step: notes what its contacts carry over, and holds on to no collider's shape.
    pub fn leave(&mut self, copies: &[RigidCopy]) {
        let Contacts { constraints, faces, pressed, report, burden, .. } = &mut self.contacts;
        if self.met.all.iter().all(|it| it.idle || !it.engaged)
            && report.total_force() < UNBURDENED * *burden
        {
            *burden = 0.0;
        }
        let (particles, bodies, deepest) =
            (&self.particles, (&self.met.all[..], copies), self.collision.radius);
        let points = constraints
            .iter()
            .filter_map(|it| it.pressed(particles, bodies, &report.pushes[it.tally], deepest));
        let sides = faces
            .constraints
            .iter()
            .filter_map(|it| it.pressed(particles, bodies, &report.pushes[it.tally], deepest));
        pressed.keep(points.chain(sides));
        faces.clear();
    }

    /// Replaces the faces, which may be done between substeps. Hems are slow to find, and serve only
    /// a particle body that meets itself or others.
    pub fn set_faces(&mut self, faces: Vec<[u32; DIM]>) {
        let hemmed = self.collision.self_collision || self.collision.collide_objects;
        (self.hems, self.faces) = (if hemmed { skin::hems(&faces) } else { Vec::new() }, faces);
        self.pair_faces();
    }

    /// The longest substep that its contacts allow, in s.
    pub fn longest_substep(&self) -> f32 {
        self.contacts.faces.longest_substep(self.particles.velocity(self.slot(0)).into())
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
        (body, pushed): (Option<usize>, Pushed),
    ) {
        let solid = solid.relative_to(self.origin).rewound(sweep.dt);
        let friction = solid.friction.with(self.collision.friction);
        if is_slim(solid.shape, self.spacing) {
            let slim =
                SlimSolid::new((&solid, shape), (sweep, self.speed), friction, (body, pushed));
            self.contacts.faces.add(slim);
            // The sheet may stop a small body early in the step, and planes for all of it would be wrong.
            if body.is_some() && skin::FACES_COVER_SHEETS {
                return;
            }
        }

        let first = self.contacts.blocks.len();
        match solid
            .as_rounded_box(friction)
            .filter(|_| body.is_none() && !self.contacts.filter.is_set())
        {
            Some(simple) => {
                let Contacts { body_pins, blocks, resting, .. } = &mut self.contacts;
                let body_pinned = body_pins.iter().map(|body_pin| body_pin.slot);
                *resting +=
                    self.particles.find_planes(&simple, &sweep.flight(), body_pinned, blocks);
            }
            None => self.find_planes_one_by_one(&solid, sweep, friction, (body, pushed)),
        }
        let turn = solid.turn(sweep.dt);
        self.contacts.blocks[first..].iter_mut().for_each(|block| block.turn = turn);
        self.contacts.block_sources.resize(self.contacts.blocks.len(), solid.source);
    }

    fn find_planes_one_by_one(
        &mut self,
        solid: &Solid<'_>,
        sweep: &Sweep,
        friction: f32,
        (body, pushed): (Option<usize>, Pushed),
    ) {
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

    /// Whether a slot is empty or holds a pin.
    fn is_pinned(&self, slot: usize) -> bool {
        self.particles.inv_mass(slot) == 0.0 || self.contacts.is_body_pinned(slot)
    }

    fn pair_faces(&mut self) {
        let mut contacts = std::mem::take(&mut self.contacts.faces);
        let (mut met, filter) = (std::mem::take(&mut self.met.all), &self.contacts.filter);
        let accepts = filter
            .is_set()
            .then_some(|solid, x, normal, gap| filter.accepts(solid, self.origin + x, normal, gap));
        let faces = self.faces.iter().map(|face| face.map(|index| self.slot(index as usize)));
        contacts.pair_up(faces, &self.particles, |slot| self.is_pinned(slot), (&mut met, accepts));
        (self.contacts.faces, self.met.all) = (contacts, met);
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

/// Once a substep.
impl ParticleBody {
    /// Runs before the particles and the bodies move.
    pub fn begin_substep(
        &mut self,
        copies: &[RigidCopy],
        &XpbdSubstep { h, dt, elapsed, .. }: &XpbdSubstep,
    ) {
        let Contacts { faces, report, pressed, .. } = &mut self.contacts;
        report.per_push = 1.0 / (h * dt);
        faces.aim(
            &self.particles,
            (&self.met.all, copies),
            (&mut report.pushes, pressed),
            [elapsed, h, dt],
        );
    }

    /// Solves its pins and contacts on the bodies that it moves.
    pub fn solve_bodies(
        &mut self,
        copies: &mut [RigidCopy],
        &XpbdSubstep { h, remaining, .. }: &XpbdSubstep,
    ) {
        let Self { particles, contacts, met: MetBodies { all: met }, .. } = self;
        let Contacts { body_pins, faces, constraints, report, .. } = contacts;
        body_pins.iter_mut().for_each(|pin| pin.solve(particles, (met, copies), remaining, h));
        for constraint in faces.constraints.iter_mut().filter(|it| it.body.is_some()) {
            let push = constraint.solve(particles, (met, copies), remaining, h);
            report.add(constraint, push);
        }
        for constraint in constraints {
            let push = constraint.solve(particles, (met, copies), remaining, h);
            report.add(constraint, push);
        }
    }

    /// Solves its contacts with the solids that do not yield. They come last, so that nothing is pressed through a floor.
    pub fn solve_solids(&mut self, remaining: f32, h: f32) {
        let Self { particles, contacts, .. } = self;
        for constraint in contacts.faces.constraints.iter_mut().filter(|it| it.body.is_none()) {
            let push = constraint.solve(particles, (&[], &mut []), remaining, h);
            contacts.report.add(constraint, push);
        }
        particles.solve_contacts(&mut contacts.blocks, remaining, h);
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
