//! Finding and solving the contacts of a particle body.

use super::body::ParticleBody;
use super::common::collision::{
    ColliderSource, ContactPoint, Nearby, Query, SlimSolid, Solid, SolidSource, Sweep, is_slim,
};
use super::common::rapier::*;
use super::common::skin;
use super::common::world::{Environment, RapierSets};
use super::constraints::{BodyPin, ContactConstraint};
use super::face_contacts::FaceContacts;
use super::report::{Push, Report};
use crate::base::STANDARD_GRAVITY;
use crate::numerics::particles::{BLOCK, ContactBlock, Plane};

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
    pub fn follow_solver_bodies(&mut self, colliders: ColliderSource<'_>) {
        self.contacts.body_pins.clear();
        if let Some(world) = colliders.world() {
            self.solver_bodies.follow(self.origin, world);
        }
    }

    /// The solver body for `body`, unless this particle body does not move it.
    pub fn meet(&mut self, body: RigidBodyHandle, colliders: ColliderSource<'_>) -> Option<usize> {
        self.solver_bodies.meet(
            body,
            self.origin,
            colliders.world().filter(|_| !self.collision.one_way)?,
        )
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
        contacts.resting = 0;

        // A moving solid can drive particles into another one that they would not have reached.
        let mut nearby = std::mem::take(&mut contacts.nearby);
        let mut fastest = contacts.jostling.unwrap_or(0.0);
        colliders.visit(&self.query(&sweep), &environment.swept, &mut nearby, |solid, _| {
            fastest = fastest.max(solid.top_speed());
        });
        let size = self.local_bounds.extents().length();
        sweep.slack += (fastest * environment.dt).min(size);
        colliders.visit(&self.query(&sweep), &environment.swept, &mut nearby, |solid, shape| {
            self.collide_with(solid, shape, &sweep, colliders);
        });
        self.contacts.nearby = nearby;
        self.pair_faces();
        self.weigh_burden(gravity.length().max(STANDARD_GRAVITY * environment.length_unit), size);
    }

    /// Ends a step: hands the bodies what the particle body did to them, unless it has faulted.
    pub fn write_back(&mut self, world: &mut RapierSets<'_>) {
        self.contacts.faces.clear();
        if self.faulted {
            self.solver_bodies.withdraw(world)
        } else {
            self.solver_bodies.write_back(world)
        }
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
        colliders: ColliderSource<'_>,
    ) {
        let mut solid = solid.relative_to(self.origin);
        let solver_body = solid.body.and_then(|body| self.meet(body, colliders));
        if let Some(path) = solver_body.map(|solver_body| self.solver_bodies.all[solver_body].path)
        {
            (solid.velocity, solid.spin) = (path.linear, path.angular);
        }
        let solid = solid.rewound(sweep.dt);
        let friction = solid.friction.with(self.collision.friction);
        if is_slim(solid.shape, self.spacing) {
            let slim = SlimSolid::new((&solid, shape), (sweep, self.speed), friction, solver_body);
            self.contacts.faces.add(slim);
            // The sheet may stop a small body early in the step, and planes for all of it would be wrong.
            if solver_body.is_some() && skin::FACES_COVER_SHEETS {
                return;
            }
        }

        match solid.as_rounded_box(friction).filter(|_| solver_body.is_none()) {
            Some(simple) => {
                let Contacts { body_pins, blocks, resting, .. } = &mut self.contacts;
                let body_pinned = body_pins.iter().map(|body_pin| body_pin.slot);
                *resting +=
                    self.particles.find_planes(&simple, &sweep.flight(), body_pinned, blocks);
            }
            None => self.find_planes_one_by_one(&solid, sweep, friction, solver_body),
        }
        self.contacts.block_sources.resize(self.contacts.blocks.len(), solid.source);
    }

    fn find_planes_one_by_one(
        &mut self,
        solid: &Solid<'_>,
        sweep: &Sweep,
        friction: f32,
        solver_body: Option<usize>,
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
                    let Some(nearest) = points.first() else { continue };
                    self.contacts.resting += usize::from(nearest.gap < 0.5 * sweep.radius);
                    match solver_body {
                        Some(solver_body) => self.add_constraints(
                            slot,
                            &points,
                            sweep,
                            friction,
                            (solid.source, solver_body),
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

    /// Gives a particle its planes on a dynamic body. Lifting it out of an overlap would cost the body
    /// nothing, and the body would sink through, so the plane moves out slowly instead.
    fn add_constraints(
        &mut self,
        slot: usize,
        points: &[ContactPoint],
        sweep: &Sweep,
        friction: f32,
        (source, solver_body): (SolidSource, usize),
    ) {
        self.solver_bodies.all[solver_body].engaged = true;
        for contact in points {
            let recovery = (-contact.gap).clamp(0.0, 0.5 * sweep.radius) / sweep.dt;
            let contact =
                ContactPoint { velocity: contact.velocity + contact.normal * recovery, ..*contact };
            let (plane, solver_body) =
                (plane(&contact, self.local(slot), sweep.dt), Some(solver_body));
            let friction_anchor = self.local(slot) + contact.velocity * sweep.dt;
            let tally = self.contacts.report.pushes.len();
            self.contacts.report.pushes.push(Push::new(source));
            self.contacts.constraints.push(ContactConstraint {
                tally,
                slots: [slot],
                weights: [1.0],
                plane,
                friction_anchor,
                arm: None,
                friction,
                solver_body,
            });
        }
    }

    /// Whether a slot is empty or holds a pin.
    fn is_pinned(&self, slot: usize) -> bool {
        self.particles.inv_mass(slot) == 0.0 || self.contacts.is_body_pinned(slot)
    }

    fn pair_faces(&mut self) {
        let mut contacts = std::mem::take(&mut self.contacts.faces);
        let mut solver_bodies = std::mem::take(&mut self.solver_bodies.all);
        let faces = self.faces.iter().map(|face| face.map(|index| self.slot(index as usize)));
        contacts.pair_up(faces, &self.particles, |slot| self.is_pinned(slot), &mut solver_bodies);
        (self.contacts.faces, self.solver_bodies.all) = (contacts, solver_bodies);
    }

    /// A body's weight, and the force that stops it within the particle body's `size`.
    fn weigh_burden(&mut self, gravity: f32, size: f32) {
        let drift = Vector::from(self.particles.velocity(self.slot(0)));
        let engaged = self.solver_bodies.all.iter().filter(|solver_body| solver_body.engaged);
        let forces = engaged.map(|solver_body| {
            let stopping = solver_body.path.linear.distance_squared(drift) / size.max(self.spacing);
            solver_body.mass * (gravity + stopping)
        });
        let burden: f32 = forces.sum();
        self.contacts.burden = if burden > 0.0 { burden.max(self.contacts.burden) } else { 0.0 };
    }
}

/// Once a substep.
impl ParticleBody {
    /// Runs before the particles move, `elapsed` seconds into a step of `dt`.
    pub fn begin_substep(&mut self, elapsed: f32, h: f32, dt: f32) {
        let Contacts { faces, report, .. } = &mut self.contacts;
        report.per_push = 1.0 / (h * dt);
        faces.aim(&self.particles, &self.solver_bodies.all, &mut report.pushes, [elapsed, h, dt]);
        self.solver_bodies.all.iter_mut().for_each(|solver_body| solver_body.predict(h));
    }

    /// The solids that do not yield come last, so that nothing is pressed through a floor.
    pub fn solve_contacts(&mut self, remaining: f32, h: f32) {
        let Self { particles, contacts, solver_bodies, .. } = self;
        let solver_bodies = &mut solver_bodies.all[..];
        contacts
            .body_pins
            .iter_mut()
            .for_each(|body_pin| body_pin.solve(particles, solver_bodies, remaining, h));
        for constraint in &mut contacts.faces.constraints {
            let push = constraint.solve(particles, solver_bodies, remaining, h);
            contacts.report.add(constraint, push);
        }
        for constraint in &mut contacts.constraints {
            let push = constraint.solve(particles, solver_bodies, remaining, h);
            contacts.report.add(constraint, push);
        }
        solver_bodies.iter_mut().for_each(|solver_body| solver_body.lean_on_supports(h));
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
