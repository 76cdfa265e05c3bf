//! Finding the planes that the kernel does not put into blocks itself.
//!
//! Once a step, each solid gives one plane for each particle that could reach it, or several if it is not
//! convex. The substeps then see only planes.

use super::common::collision::{
    ContactPoint, FrictionAnchor, Part, Solid, convex_parts, look_ahead,
};
use super::common::rapier::*;
use super::common::solver::xpbd::body::ParticleBody;
use super::common::solver::xpbd::constraints::ContactConstraint;
use super::common::solver::xpbd::pressed::Pressed;
use super::common::solver::xpbd::sweep::Sweep;
use crate::base::operations::QUERY;
use crate::numerics::particles::{BLOCK, ContactBlock, Plane, RoundedBox, Sighting};

/// A particle is beneath a body if its normal points down by this much.
const BENEATH: f32 = 0.1;
/// A part needs no plane of its own if it rises above another's by less than this share of the radius.
const FLUSH: f32 = 0.25;

/// A plane that one particle must stay outside of during one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactPlane {
    contact: ContactPoint,
    /// From the solid's pivot to the point of its surface, and the velocity of that point.
    arm: Vector,
    velocity: Vector,
}

impl ContactPlane {
    /// For a particle that ends the step of `dt` at least `gap` behind where it starts, at `x`.
    fn behind(&self, x: Vector, gap: f32, dt: f32) -> Plane<DIM> {
        let normal = self.contact.normal;
        let offset = normal.dot(x + self.velocity * dt) - gap;
        Plane { normal: normal.into(), offset, velocity: self.velocity.into() }
    }
}

/// One particle that looks for its planes on a solid.
pub(super) struct Seeker<'a> {
    x: Vector,
    velocity: Vector,
    /// How far from the solid's shape it looks.
    pub range: f32,
    solid: &'a Solid,
    sweep: &'a Sweep,
}

impl<'a> Seeker<'a> {
    #[inline]
    pub fn new(body: &ParticleBody, slot: usize, solid: &'a Solid, sweep: &'a Sweep) -> Self {
        let (x, velocity) = (body.local(slot), Vector::from(body.particles.velocity(slot)));
        Self {
            x,
            velocity,
            range: sweep.reach((velocity - solid.velocity_at(x)).length()) + solid.skin,
            solid,
            sweep,
        }
    }

    /// Adds its planes, the nearest first.
    fn find(&self, planes: &mut Vec<ContactPlane>) {
        let Self { x, solid, sweep, .. } = *self;
        if !convex_parts::has_parts(&*solid.shape) {
            return planes.extend(self.plane_on(solid.whole()));
        }
        let around = Aabb::from_half_extents(
            solid.pose.inverse_transform_point(x),
            Vector::splat(self.range),
        );
        let for_each_part = |visit: &mut dyn FnMut(Part<'_>)| {
            convex_parts::visit(&*solid.shape, &around, &mut |part| {
                visit(part.placed(&solid.pose))
            });
        };
        let mut least = self.range;
        for_each_part(&mut |part| {
            if let Some(contact) = part.approach_point(x, sweep.radius, least) {
                least = contact.distance;
                planes.clear();
                planes.extend(self.plane_on(part));
            }
        });
        if !planes.is_empty() {
            for_each_part(&mut |part| {
                if !self.is_hidden(&part, planes) {
                    planes.extend(self.plane_on(part));
                }
            });
        }
    }

    /// Whether a `part` lies behind one of its `planes`. Those of a flat floor's other triangles lean, and would trip a
    /// sliding particle.
    pub fn is_hidden(&self, part: &Part<'_>, planes: &[ContactPlane]) -> bool {
        planes.iter().any(|it| {
            part.is_behind(
                self.x,
                it.contact.normal,
                it.contact.distance - FLUSH * self.sweep.radius,
            )
        })
    }

    pub fn plane_on(&self, part: Part<'_>) -> Option<ContactPlane> {
        Some(self.plane_from(part, part.approach_point(self.x, self.sweep.radius, self.range)?))
    }

    /// The same, given its `first` contact with the part.
    pub fn plane_from(&self, part: Part<'_>, first: ContactPoint) -> ContactPlane {
        let Self { x, solid, sweep, .. } = *self;
        let turning = solid.velocity_at(x - first.apart()) - solid.path.linear;
        let closing =
            self.velocity - solid.path.linear - turning.project_onto_normalized(first.normal);
        let (contact, ahead) = look_ahead(first, sweep.travel(closing), solid.clearance, |ahead| {
            part.approach_point(x + ahead, sweep.radius, 2.0 * self.range)
        });
        let point = x + ahead.reject_from_normalized(contact.normal) - contact.apart();
        let velocity = solid.surface_velocity(point, contact.normal, sweep.dt);
        ContactPlane { contact, arm: point - solid.pivot, velocity }
    }
}

/// The planes of one solid, as they are handed to the particles in the order of their slots.
pub(super) struct Dealing<'a> {
    solid: &'a Solid,
    sweep: &'a Sweep,
    /// The latest particle's block of slots, and the first of the contact blocks for that.
    block: Option<(usize, usize)>,
    /// How many particles rest on the solid, and how many are inside it.
    pub counts: [usize; 2],
}

impl<'a> Dealing<'a> {
    pub fn new(solid: &'a Solid, sweep: &'a Sweep) -> Self {
        Self { solid, sweep, block: None, counts: [0; 2] }
    }
}

/// Each of the first two returns how many particles rest on the solid, and how many are inside it.
impl ParticleBody {
    /// For a solid of any shape.
    pub(super) fn find_planes_one_by_one(&mut self, solid: &Solid, sweep: &Sweep) -> [usize; 2] {
        let (bounds, mut planes) = (solid.bounds(), std::mem::take(&mut self.contacts.planes));
        let mut dealing = Dealing::new(solid, sweep);
        for span in 0..self.particles.spans().len() {
            for slot in self.particles.spans()[span].clone() {
                let seeker = Seeker::new(self, slot, solid, sweep);
                if (bounds.mins - seeker.x).max(seeker.x - bounds.maxs).max_element()
                    <= seeker.range
                    && !self.is_pinned(slot)
                {
                    planes.clear();
                    seeker.find(&mut planes);
                    self.account.charge(QUERY * (2 + planes.len() as u64));
                    self.deal(slot, &mut planes, &mut dealing);
                }
            }
        }
        self.contacts.planes = planes;
        dealing.counts
    }

    /// For a `simple` solid that moves with the particles, or whose contacts the game may refuse.
    pub(super) fn sight_planes(
        &mut self,
        (solid, simple): (&Solid, &RoundedBox<DIM>),
        sweep: &Sweep,
    ) -> [usize; 2] {
        let (mut sightings, mut planes) = (
            std::mem::take(&mut self.contacts.sightings),
            std::mem::take(&mut self.contacts.planes),
        );
        let mut dealing = Dealing::new(solid, sweep);
        self.particles.sight_planes(simple, &sweep.flight(), &mut sightings);
        for Sighting { slot, normal, gap, point } in sightings.drain(..) {
            let contact = ContactPoint::new(normal.into(), gap + solid.clearance);
            let point = Vector::from(point) - contact.normal * solid.skin;
            let velocity = solid.surface_velocity(point, contact.normal, sweep.dt);
            planes.clear();
            planes.extend((!self.is_pinned(slot)).then_some(ContactPlane {
                contact,
                arm: point - solid.pivot,
                velocity,
            }));
            self.deal(slot, &mut planes, &mut dealing);
        }
        (self.contacts.sightings, self.contacts.planes) = (sightings, planes);
        dealing.counts
    }

    /// Gives a particle those of its `planes` that the game accepts.
    pub(super) fn deal(
        &mut self,
        slot: usize,
        planes: &mut Vec<ContactPlane>,
        dealing: &mut Dealing<'_>,
    ) {
        let Dealing { solid, sweep, block, counts: [resting, inside] } = dealing;
        if self.contacts.filter.is_set() {
            planes.retain(|it| {
                self.contacts.filter.accepts(solid, self.origin + self.local(slot), &it.contact)
            });
        }
        let Some(nearest) = planes.first() else { return };
        let gap = nearest.contact.distance - solid.clearance;
        *resting += usize::from(gap < 0.5 * sweep.radius);
        *inside += usize::from(gap < -sweep.radius);
        self.account.charge(QUERY * planes.len() as u64);
        block.take_if(|(first, _)| *first != slot / BLOCK);
        let (_, layers) = *block.get_or_insert((slot / BLOCK, self.contacts.blocks.len()));
        match solid.body {
            Some(body) => self.add_constraints(slot, planes, (solid, body), sweep),
            None => self.add_to_blocks(slot, planes, (solid, layers), sweep),
        }
    }

    /// Gives a particle its planes on a solid that it cannot move, one in each block from `layers` on.
    ///
    /// A particle that starts inside is lifted. That happens between steps, so it gives no velocity, and an overlap
    /// does not shoot the particle out. A deep overlap is worked off over several steps.
    fn add_to_blocks(
        &mut self,
        slot: usize,
        planes: &[ContactPlane],
        (solid, layers): (&Solid, usize),
        sweep: &Sweep,
    ) {
        let (start, lane) = (self.local(slot), slot % BLOCK);
        let gap_after = |ContactPlane { contact, .. }: &ContactPlane, lift| {
            contact.distance - solid.clearance + contact.normal.dot(lift)
        };
        let lift = planes.iter().fold(Vector::ZERO, |lift, plane| {
            lift + plane.contact.normal * (-gap_after(plane, lift)).clamp(0.0, sweep.lift)
        });
        self.particles.set_position(slot, (start + lift).into());
        for (layer, plane) in (layers..).zip(planes) {
            if layer == self.contacts.blocks.len() {
                self.contacts.blocks.push(ContactBlock::new(slot - lane, solid.friction));
            }
            let gap = gap_after(plane, lift).max(0.0);
            self.contacts.blocks[layer].set(lane, plane.behind(start + lift, gap, sweep.dt));
        }
    }

    /// Gives a particle its planes on a solid of the dynamic `body`.
    fn add_constraints(
        &mut self,
        slot: usize,
        planes: &[ContactPlane],
        (solid, body): (&Solid, usize),
        sweep: &Sweep,
    ) {
        self.met.all[body].engaged = true;
        let x = self.local(slot);
        let anchor =
            x + Pressed::recall(&self.contacts.pressed, solid.source, [slot; DIM]).anchor.place;
        for plane in planes {
            let (normal, gap) = (plane.contact.normal, plane.contact.distance - solid.clearance);
            let beneath = normal.dot(sweep.gravity) > BENEATH * sweep.gravity.length();
            self.met.all[body].idle &= !(beneath && gap < sweep.radius);
            self.contacts.on_bodies.all.push(ContactConstraint {
                tally: self.contacts.report.open(solid.source),
                slots: [slot],
                weights: [1.0],
                plane: plane.behind(x, gap, sweep.dt),
                friction_anchor: FrictionAnchor::new(anchor + plane.velocity * sweep.dt),
                arm: plane.arm,
                friction: solid.friction,
                body: Some(body),
                pushed: solid.pushed,
            });
        }
    }
}
