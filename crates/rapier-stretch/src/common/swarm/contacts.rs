//! Finding and solving the contacts of a swarm.

use super::super::contact::{Nearby, Query, Scenery, Solid, Sweep, Touch};
use super::super::host::RapierSets;
use super::super::rapier::*;
use super::super::skin;
use super::super::surroundings::Surroundings;
use super::Swarm;
use super::faces::{FaceContacts, is_slim};
use super::press::{Press, Tie};
use crate::STANDARD_GRAVITY;
use crate::particles::{BLOCK, ContactBlock, Plane};

/// What holds a swarm in one step.
#[derive(Clone, Debug, Default)]
pub struct Contacts {
    /// With the solids that do not yield.
    blocks: Vec<ContactBlock<DIM>>,
    /// With dynamic bodies.
    presses: Vec<Press<1>>,
    faces: FaceContacts,
    /// In the order of their slots.
    pub ties: Vec<Tie>,
    /// How many particles started the step on a solid.
    pub resting: usize,
    /// The largest force, in N, that the bodies in touch have been able to put on the swarm since it
    /// last touched none. Substeps are sized by it, and would jitter if it went up and down.
    pub burden: f32,
    /// If it is stepped together with other swarms: the speed of the fastest.
    pub jostling: Option<f32>,
    nearby: Nearby,
    touches: Vec<Touch>,
}

impl Contacts {
    pub fn is_empty(&self) -> bool {
        self.jostling.is_none()
            && self.blocks.is_empty()
            && self.presses.is_empty()
            && self.faces.is_empty()
    }

    /// Gives the slot `new` the planes of `old`, for the rest of the step.
    pub(super) fn copy(&mut self, old: usize, new: usize) {
        for block in 0..self.blocks.len() {
            self.blocks.extend(self.blocks[block].copied(old, new));
        }
        for press in 0..self.presses.len() {
            let press = self.presses[press];
            self.presses.extend((press.slots == [old]).then_some(Press { slots: [new], ..press }));
        }
    }

    fn is_tied(&self, slot: usize) -> bool {
        self.ties.binary_search_by_key(&slot, |tie| tie.slot).is_ok()
    }
}

/// Once a step.
impl Swarm {
    /// Starts a step: takes up the paths of the bodies that it knows.
    pub fn follow_partners(&mut self, around: &Surroundings<'_>) {
        self.contacts.ties.clear();
        if let Some(world) = around.scenery.world() {
            self.partners.follow(self.origin, world);
        }
    }

    /// The partner for `body`, unless this swarm does not move it.
    pub fn meet(&mut self, body: RigidBodyHandle, scenery: Scenery<'_>) -> Option<usize> {
        self.partners.meet(body, self.origin, scenery.world().filter(|_| !self.one_way)?)
    }

    /// Finds this step's contacts. `slack` is how far constraints may deflect a particle.
    pub fn find_contacts(&mut self, around: &Surroundings<'_>, slack: f32) {
        let _span = tracing::debug_span!("stretch.contacts").entered();
        let gravity = around.gravity * self.surface.gravity_scale;
        let mut sweep = Sweep { dt: around.dt, radius: self.thickness, slack, gravity };
        let contacts = &mut self.contacts;
        contacts.ties.sort_unstable_by_key(|tie| tie.slot);
        contacts.blocks.clear();
        contacts.presses.clear();
        contacts.faces.clear();
        contacts.resting = 0;

        // A moving solid can drive particles into another one that they would not have reached.
        let mut nearby = std::mem::take(&mut contacts.nearby);
        let mut fastest = contacts.jostling.unwrap_or(0.0);
        around.scenery.visit(&self.query(&sweep), &mut nearby, |solid, _| {
            fastest = fastest.max(solid.top_speed());
        });
        let size = self.local_bounds.extents().length();
        sweep.slack += (fastest * around.dt).min(size);
        around.scenery.visit(&self.query(&sweep), &mut nearby, |solid, shape| {
            self.touch(solid, shape, &sweep, around.scenery);
        });
        self.contacts.nearby = nearby;
        self.pair_faces();
        self.weigh_burden(gravity.length().max(STANDARD_GRAVITY * around.length_unit), size);
    }

    /// Ends a step: hands the bodies what the swarm did to them, unless it has faulted.
    pub fn correct_partners(&mut self, world: &mut RapierSets<'_>) {
        self.contacts.faces.clear();
        if self.faulted { self.partners.withdraw(world) } else { self.partners.correct(world) }
    }

    /// Replaces the faces, which may be done between substeps. Hems are slow to find, and serve only
    /// a swarm that meets itself or others.
    pub fn set_faces(&mut self, faces: Vec<[u32; DIM]>, meets_itself: bool) {
        let hemmed = meets_itself || self.collide_objects;
        (self.hems, self.faces) = (if hemmed { skin::hems(&faces) } else { Vec::new() }, faces);
        self.pair_faces();
    }

    /// The longest substep that its contacts allow, in s.
    pub fn longest_substep(&self) -> f32 {
        self.contacts.faces.longest_substep(self.particles.velocity(self.slot(0)).into())
    }

    fn query(&self, sweep: &Sweep) -> Query {
        let bounds = self.bounds().add_half_extents(Vector::splat(sweep.reach(self.speed)));
        Query { bounds, groups: self.surface.groups, dt: sweep.dt }
    }

    fn touch(
        &mut self,
        solid: &Solid<'_>,
        shape: &SharedShape,
        sweep: &Sweep,
        scenery: Scenery<'_>,
    ) {
        let mut solid = solid.relative_to(self.origin);
        let partner = solid.body.and_then(|body| self.meet(body, scenery));
        if let Some(path) = partner.map(|partner| self.partners.all[partner].path) {
            (solid.velocity, solid.spin) = (path.linear, path.angular);
        }
        let solid = solid.rewound(sweep.dt);
        let friction = solid.friction.with(self.surface.friction);
        if is_slim(solid.shape, self.spacing) {
            self.contacts.faces.add((&solid, shape), (sweep, self.speed), friction, partner);
            // The sheet may stop a small body early in the step, and planes for all of it would be wrong.
            if partner.is_some() && skin::FACES_COVER_SHEETS {
                return;
            }
        }

        match solid.as_rounded_box(friction).filter(|_| partner.is_none()) {
            Some(simple) => {
                let Contacts { ties, blocks, resting, .. } = &mut self.contacts;
                let tied = ties.iter().map(|tie| tie.slot);
                *resting += self.particles.find_planes(&simple, &sweep.flight(), tied, blocks);
            }
            None => self.touch_one_by_one(&solid, sweep, friction, partner),
        }
    }

    fn touch_one_by_one(
        &mut self,
        solid: &Solid<'_>,
        sweep: &Sweep,
        friction: f32,
        partner: Option<usize>,
    ) {
        let (bounds, mut touches) = (solid.bounds(), std::mem::take(&mut self.contacts.touches));
        for span in 0..self.particles.spans().len() {
            for first in self.particles.spans()[span].clone().step_by(BLOCK) {
                let layers = self.contacts.blocks.len();
                for slot in first..first + BLOCK {
                    if self.is_pinned(slot) {
                        continue;
                    }
                    let (x, v) = (self.local(slot), self.particles.velocity(slot).into());
                    solid.touches(&bounds, sweep, (x, v), &mut touches);
                    let Some(nearest) = touches.first() else { continue };
                    self.contacts.resting += usize::from(nearest.gap < 0.5 * sweep.radius);
                    match partner {
                        Some(partner) => self.press(slot, &touches, sweep, friction, partner),
                        None => self.block(slot, &touches, sweep, friction, layers),
                    }
                }
            }
        }
        self.contacts.touches = touches;
    }

    /// Gives a particle its planes on a solid that does not yield, one in each block from `layers` on.
    fn block(
        &mut self,
        slot: usize,
        touches: &[Touch],
        sweep: &Sweep,
        friction: f32,
        layers: usize,
    ) {
        let (start, lane) = (self.local(slot), slot % BLOCK);
        let mut lifted = Vector::ZERO;
        let moved_by =
            |touch: &Touch, by| Touch { gap: touch.gap + touch.normal.dot(by), ..*touch };
        for touch in touches {
            lifted += touch.normal * moved_by(touch, lifted).lift(sweep);
        }
        self.particles.set_position(slot, (start + lifted).into());
        for (layer, touch) in (layers..).zip(touches) {
            if layer == self.contacts.blocks.len() {
                self.contacts.blocks.push(ContactBlock::new(slot - lane, friction));
            }
            let plane = plane(&moved_by(touch, lifted), start + lifted, sweep.dt);
            self.contacts.blocks[layer].set(lane, plane);
        }
    }

    /// Gives a particle its planes on a dynamic body. Lifting it out of an overlap would cost the body
    /// nothing, and the body would sink through, so the plane moves out slowly instead.
    fn press(
        &mut self,
        slot: usize,
        touches: &[Touch],
        sweep: &Sweep,
        friction: f32,
        partner: usize,
    ) {
        self.partners.all[partner].engaged = true;
        for touch in touches {
            let recovery = (-touch.gap).clamp(0.0, 0.5 * sweep.radius) / sweep.dt;
            let touch = Touch { velocity: touch.velocity + touch.normal * recovery, ..*touch };
            let (plane, partner) = (plane(&touch, self.local(slot), sweep.dt), Some(partner));
            let foothold = self.local(slot) + touch.velocity * sweep.dt;
            self.contacts.presses.push(Press {
                slots: [slot],
                weights: [1.0],
                plane,
                foothold,
                arm: None,
                friction,
                partner,
            });
        }
    }

    /// Whether a slot is empty or holds a pin.
    fn is_pinned(&self, slot: usize) -> bool {
        self.particles.inv_mass(slot) == 0.0 || self.contacts.is_tied(slot)
    }

    fn pair_faces(&mut self) {
        let mut contacts = std::mem::take(&mut self.contacts.faces);
        let mut partners = std::mem::take(&mut self.partners.all);
        let faces = self.faces.iter().map(|face| face.map(|index| self.slot(index as usize)));
        contacts.pair_up(faces, &self.particles, |slot| self.is_pinned(slot), &mut partners);
        (self.contacts.faces, self.partners.all) = (contacts, partners);
    }

    /// A body's weight, and the force that stops it within the swarm's `size`.
    fn weigh_burden(&mut self, gravity: f32, size: f32) {
        let drift = Vector::from(self.particles.velocity(self.slot(0)));
        let engaged = self.partners.all.iter().filter(|partner| partner.engaged);
        let forces = engaged.map(|partner| {
            let stopping = partner.path.linear.distance_squared(drift) / size.max(self.spacing);
            partner.mass * (gravity + stopping)
        });
        let burden: f32 = forces.sum();
        self.contacts.burden = if burden > 0.0 { burden.max(self.contacts.burden) } else { 0.0 };
    }
}

/// Once a substep.
impl Swarm {
    /// Runs before the particles move, `elapsed` seconds into a step of `dt`.
    pub fn begin_substep(&mut self, elapsed: f32, h: f32, dt: f32) {
        self.contacts.faces.aim(&self.particles, &self.partners.all, [elapsed, h, dt]);
        self.partners.all.iter_mut().for_each(|partner| partner.predict(h));
    }

    /// The solids that do not yield come last, so that nothing is pressed through a floor.
    pub fn solve_contacts(&mut self, remaining: f32, h: f32) {
        let Self { particles, contacts, partners, .. } = self;
        let partners = &mut partners.all[..];
        contacts.ties.iter_mut().for_each(|tie| tie.solve(particles, partners, remaining, h));
        contacts
            .faces
            .presses
            .iter_mut()
            .for_each(|it| it.solve(particles, partners, remaining, h));
        contacts
            .presses
            .iter_mut()
            .for_each(|press| press.solve(particles, partners, remaining, h));
        partners.iter_mut().for_each(|partner| partner.lean_on_supports(h));
        particles.solve_contacts(&contacts.blocks, remaining, h);
    }
}

/// The plane for a particle that starts the step at `x`.
fn plane(touch: &Touch, x: Vector, dt: f32) -> Plane<DIM> {
    Plane {
        normal: touch.normal.into(),
        offset: touch.normal.dot(x + touch.velocity * dt) - touch.gap.max(0.0),
        velocity: touch.velocity.into(),
    }
}
