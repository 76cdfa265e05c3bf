//! The contacts of a particle body: what they keep, and the order in which they are solved.

use super::body::ParticleBody;
use super::body_contacts::BodyContactSet;
use super::common::collision::{Candidates, ColliderSource, ObjectFilter, Solid, SolidSource};
use super::common::coupling::SolverBodies;
use super::common::rapier::*;
use super::common::skin;
use super::common::world::{CommonMotion, Environment};
use super::constraints::BodyPin;
use super::face_contacts::FaceContacts;
use super::find_contacts::{ContactPlane, MeshFaces};
use super::giving_way::LetGo;
use super::island::XpbdSubstep;
use super::met_bodies::MetBodies;
use super::pressed::{Pressed, PressedContacts};
use super::report::Report;
use super::ridge_contacts::RidgeContacts;
use super::rigid_bodies::{RigidCopy, repay};
use super::skeleton::Skeleton;
use super::straying::Stride;
use crate::base::operations::{CONTACT, LANE_CONTACT};
use crate::numerics::particles::{BLOCK, ContactBlock, Sighting};

/// A burden of idle bodies is dropped once their contacts bear less than this share of it. Jaws bear more.
const UNBURDENED: f32 = 0.25;

/// What holds a particle body in one step.
#[derive(Clone, Debug, Default)]
pub struct Contacts {
    /// With the solids that do not yield.
    pub(super) blocks: Vec<ContactBlock<DIM>>,
    /// The solid of each block.
    pub(super) block_sources: Vec<SolidSource>,
    /// With dynamic bodies.
    pub(super) on_bodies: BodyContactSet,
    pub(super) faces: FaceContacts,
    pub(super) ridges: RidgeContacts,
    /// Whether some of them yield, and whether others may pinch particles against those.
    pub unstoppable: bool,
    pub(super) may_pinch: bool,
    pub let_go: LetGo,
    /// Whether untangling has slid any of its particles in this step.
    pub is_sliding: bool,
    /// In the order of their slots.
    pub body_pins: Vec<BodyPin>,
    /// How many particles started the step on a solid.
    pub resting: usize,
    /// The largest force, in N, that the bodies in touch have been able to put on the particle body since it
    /// last touched none. Substeps are sized by it, and would jitter if it went up and down.
    pub burden: f32,
    /// Momentum that its ballast has taken from the bodies, until they get it back.
    pub borrowed: Vector,
    /// If it is stepped together with other particle bodies: the speed of the fastest.
    pub jostling: Option<f32>,
    pub filter: ObjectFilter,
    pub pressed: PressedContacts,
    /// The motion of what it rests on.
    pub ground: CommonMotion,
    /// As the step began: the speed of its fastest particle against their mean velocity, which is the stride's drift.
    pub stirring: f32,
    /// Of the latest substep, while ridges or faces need it.
    pub(super) stride: Stride,
    /// The operations that they have taken in the substeps of this step.
    pub(super) work: u64,
    pub(super) report: Report,
    /// Scratch space.
    pub(super) candidates: Candidates,
    pub(super) planes: Vec<ContactPlane>,
    pub(super) sightings: Vec<Sighting<DIM>>,
    pub(super) mesh: MeshFaces,
    pub(super) skeleton: Skeleton,
}

impl Contacts {
    pub(super) fn begin_step(&mut self) {
        self.body_pins.sort_unstable_by_key(|body_pin| body_pin.slot);
        self.blocks.clear();
        self.block_sources.clear();
        self.borrowed = Vector::ZERO;
        self.report.clear();
        self.on_bodies.clear();
        self.faces.clear();
        self.ridges.clear();
        self.let_go.clear();
        self.skeleton.is_measured = false;
        (self.resting, self.ground, self.unstoppable, self.is_sliding) = Default::default();
    }

    pub fn is_empty(&self) -> bool {
        self.jostling.is_none()
            && self.blocks.is_empty()
            && self.on_bodies.all.is_empty()
            && self.faces.is_empty()
            && self.ridges.is_empty()
    }

    /// The least work that they take in one substep.
    pub fn work(&self) -> u64 {
        self.work_of_blocks()
            + self.on_bodies.work()
            + CONTACT * self.body_pins.len() as u64
            + self.faces.work()
            + self.ridges.work()
    }

    fn work_of_blocks(&self) -> u64 {
        LANE_CONTACT * (BLOCK * self.blocks.len()) as u64 / 2
    }

    /// Gives the slot `new` the planes of `old`, for the rest of the step.
    pub(super) fn copy(&mut self, old: usize, new: usize) {
        for block in 0..self.blocks.len() {
            self.blocks.extend(self.blocks[block].copied(old, new));
            self.block_sources.resize(self.blocks.len(), self.block_sources[block]);
        }
        self.on_bodies.copy(old, new);
    }

    /// The places of a slot's planes among the blocks from `first` on or, on a body that is `moved`, among the
    /// constraints.
    pub(super) fn planes_of(
        &self,
        slot: usize,
        first: usize,
        moved: bool,
    ) -> std::ops::Range<usize> {
        let before = |slot: usize| {
            first
                + match moved {
                    true => self.on_bodies.all[first..].partition_point(|it| it.slots[0] < slot),
                    false => self.blocks[first..].partition_point(|it| it.first_slot() < slot),
                }
        };
        let own = if moved { slot } else { slot - slot % BLOCK };
        before(own)..before(own + 1)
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

    /// Once its pins have their velocities, and before its contacts are found.
    pub fn measure_stirring(&mut self) {
        let drift = self.particles.mean_velocity();
        (self.contacts.stride.drift, self.contacts.stirring) =
            (drift.into(), self.particles.top_speed(drift));
    }

    /// The most that any of its particles and any point of a `solid` can close at, as they move now.
    pub(super) fn closing_speed(&self, solid: &Solid) -> f32 {
        (self.speed + solid.top_speed())
            .min(self.contacts.stirring + solid.top_speed_against(self.contacts.stride.drift))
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

    /// Finds the bodies that it has met among the `copies` of its island, for a step of `dt`.
    pub fn join(&mut self, copies: &mut [RigidCopy], solver_bodies: &SolverBodies, dt: f32) {
        self.met.find_copies(copies, solver_bodies);
        for copy in self.contacts.body_pins.iter().filter_map(|pin| self.met.all[pin.body].copy) {
            copies[copy].footing = None;
        }
        let (Contacts { body_pins, on_bodies, pressed, report, .. }, bodies) =
            (&mut self.contacts, (&self.met.all[..], &*copies));
        body_pins.iter_mut().for_each(|pin| pin.begin_step(bodies, dt));
        for constraint in &mut on_bodies.all {
            let source = report.pushes[constraint.tally].source;
            let kept = Pressed::recall(pressed, source, [constraint.slots[0]; DIM]).depth;
            constraint.begin_step(&self.particles, bodies, [kept, 0.5 * self.collision.radius], dt);
        }
        on_bodies.deal_out(&self.particles, bodies);
    }

    /// Ends a step: notes what its contacts carry over, and holds on to no collider's shape.
    pub fn leave(&mut self, copies: &[RigidCopy], dt: f32) {
        let Contacts { on_bodies, faces, pressed, report, burden, .. } = &mut self.contacts;
        on_bodies.gather_in(report);
        for met in &mut self.met.all {
            met.pull = met.copy.map_or(Vector::ZERO, |copy| copies[copy].impulse.linear / dt);
        }
        if self.met.all.iter().all(|it| it.idle || !it.engaged)
            && report.total_force() < UNBURDENED * *burden
        {
            *burden = 0.0;
        }
        let (particles, bodies, deepest) =
            (&self.particles, (&self.met.all[..], copies), self.collision.radius);
        let points = on_bodies
            .all
            .iter()
            .filter_map(|it| it.pressed(particles, bodies, &report.pushes[it.tally], deepest));
        let sides = faces
            .constraints
            .iter()
            .filter_map(|it| it.pressed(particles, bodies, &report.pushes[it.tally], deepest));
        pressed.refill(points.chain(sides), |it| it.depth);
        faces.clear();
        self.contacts.ridges.clear();
    }

    /// Replaces the faces, which may be done between substeps. Hems are slow to find, and serve only
    /// a particle body that meets itself or others.
    pub fn set_faces(&mut self, faces: Vec<[u32; DIM]>) {
        let hemmed = self.collision.self_collision || self.collision.collide_objects;
        (self.hems, self.faces) = (if hemmed { skin::hems(&faces) } else { Vec::new() }, faces);
        self.contacts.skeleton.outdate();
        self.pair_faces();
    }

    /// The longest substep that its contacts allow, in s.
    pub fn longest_substep(&self) -> f32 {
        self.contacts.faces.longest_substep(self.particles.velocity(self.slot(0)).into())
    }

    /// Whether a slot is empty or holds a pin.
    pub(super) fn is_pinned(&self, slot: usize) -> bool {
        self.particles.inv_mass(slot) == 0.0 || self.contacts.is_body_pinned(slot)
    }

    pub(super) fn pair_faces(&mut self) {
        if self.contacts.faces.has_solids() {
            self.measure_skeleton();
        }
        let (mut contacts, mut met) =
            (std::mem::take(&mut self.contacts.faces), std::mem::take(&mut self.met.all));
        contacts.pair_up(self, &mut met);
        self.account.charge(contacts.work() * CONTACT);
        (self.contacts.faces, self.met.all) = (contacts, met);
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
        let Contacts { faces, report, pressed, let_go, stride, stirring, .. } = &mut self.contacts;
        report.per_push = 1.0 / (h * dt);
        if elapsed == 0.0 {
            stride.length = *stirring * h;
        }
        let work = faces.aim(
            (&self.particles, *stride),
            (&self.met.all, copies),
            (report, pressed, let_go),
            [elapsed, h, dt],
        );
        self.charge_contacts(work);
    }

    pub(super) fn charge_contacts(&mut self, work: u64) {
        self.contacts.work += work;
        self.account.charge(work);
    }

    fn measure_stride(&mut self, h: f32) {
        let stride = &mut self.contacts.stride;
        stride.length = self.particles.longest_stride(stride.drift.into(), h);
    }

    /// Solves its pins and contacts on the bodies that it moves.
    pub fn solve_bodies(&mut self, copies: &mut [RigidCopy], substep: &XpbdSubstep) {
        if self.contacts.ridges.has_any(true) {
            self.measure_stride(substep.h);
        }
        let Self { particles, contacts, met: MetBodies { all: met }, .. } = self;
        let &XpbdSubstep { h, remaining, .. } = substep;
        contacts.turn_hinged_planes(particles, true, (met, copies), substep);
        let Contacts { body_pins, faces, on_bodies, report, .. } = contacts;
        body_pins.iter_mut().for_each(|pin| pin.solve(particles, (met, copies), remaining, h));
        for constraint in faces.constraints.iter_mut().filter(|it| it.body.is_some()) {
            let push = constraint.solve(particles, (met, copies), remaining, h);
            report.add(constraint, push);
        }
        let mut work = on_bodies.solve(particles, (met, copies), report, substep)
            + CONTACT * body_pins.len() as u64;
        work += contacts.solve_ridges(particles, true, (met, copies), substep);
        if contacts.borrowed != Vector::ZERO {
            repay(std::mem::take(&mut contacts.borrowed), met, copies, h);
        }
        self.charge_contacts(work);
    }

    /// Solves its contacts with the solids that do not yield. They come last, so that nothing is pressed through a
    /// floor.
    pub fn solve_solids(&mut self, substep: &XpbdSubstep) {
        if self.contacts.ridges.has_any(false) || !self.contacts.faces.is_empty() {
            self.measure_stride(substep.h);
        }
        let (Self { particles, contacts, .. }, &XpbdSubstep { h, remaining, .. }) =
            (&mut *self, substep);
        for constraint in contacts.faces.constraints.iter_mut().filter(|it| it.body.is_none()) {
            let push = constraint.solve(particles, (&[], &mut []), remaining, h);
            contacts.report.add(constraint, push);
        }
        contacts.turn_hinged_planes(particles, false, (&[], &[]), substep);
        let work = contacts.solve_ridges(particles, false, (&[], &mut []), substep)
            + contacts.work_of_blocks();
        particles.solve_contacts(&mut contacts.blocks, remaining, h);
        if contacts.may_pinch {
            particles.yield_contacts(&mut contacts.blocks, remaining);
        }
        self.charge_contacts(work);
    }
}
