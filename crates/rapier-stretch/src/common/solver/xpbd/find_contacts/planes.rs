//! Finding planes one particle at a time, for the solids that the kernel does not take.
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
use crate::numerics::particles::{BLOCK, ContactBlock, Plane};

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
struct Seeker<'a> {
    x: Vector,
    velocity: Vector,
    /// How far from the solid's shape it looks.
    range: f32,
    solid: &'a Solid,
    sweep: &'a Sweep,
}

impl Seeker<'_> {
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
        // The planes of a flat floor's other triangles lean, and would trip a sliding particle.
        if !planes.is_empty() {
            for_each_part(&mut |part| {
                let hides = |ContactPlane { contact, .. }: &ContactPlane| {
                    part.is_behind(x, contact.normal, contact.distance - FLUSH * sweep.radius)
                };
                if !planes.iter().any(hides) {
                    planes.extend(self.plane_on(part));
                }
            });
        }
    }

    fn plane_on(&self, part: Part<'_>) -> Option<ContactPlane> {
        let Self { x, solid, sweep, .. } = *self;
        let first = part.approach_point(x, sweep.radius, self.range)?;
        let turning = solid.velocity_at(x - first.apart()) - solid.path.linear;
        let closing =
            self.velocity - solid.path.linear - turning.project_onto_normalized(first.normal);
        let (contact, ahead) = look_ahead(first, sweep.travel(closing), solid.clearance, |ahead| {
            part.approach_point(x + ahead, sweep.radius, 2.0 * self.range)
        });
        let point = x + ahead.reject_from_normalized(contact.normal) - contact.apart();
        let velocity = solid.surface_velocity(point, contact.normal, sweep.dt);
        Some(ContactPlane { contact, arm: point - solid.pivot, velocity })
    }
}

impl ParticleBody {
    /// Returns how many particles rest on the solid, and how many are inside it.
    pub(super) fn find_planes_one_by_one(&mut self, solid: &Solid, sweep: &Sweep) -> [usize; 2] {
        let (mut resting, mut inside) = (0, 0);
        let (bounds, mut planes) = (solid.bounds(), std::mem::take(&mut self.contacts.planes));
        for span in 0..self.particles.spans().len() {
            for first in self.particles.spans()[span].clone().step_by(BLOCK) {
                let layers = self.contacts.blocks.len();
                for slot in first..first + BLOCK {
                    let (x, velocity) =
                        (self.local(slot), Vector::from(self.particles.velocity(slot)));
                    let reach = sweep.reach((velocity - solid.velocity_at(x)).length());
                    if (bounds.mins - x).max(x - bounds.maxs).max_element() > reach
                        || self.is_pinned(slot)
                    {
                        continue;
                    }
                    planes.clear();
                    Seeker { x, velocity, range: reach + solid.skin, solid, sweep }
                        .find(&mut planes);
                    planes.retain(|it| {
                        self.contacts.filter.accepts(solid, self.origin + x, &it.contact)
                    });
                    let Some(nearest) = planes.first() else { continue };
                    let gap = nearest.contact.distance - solid.clearance;
                    resting += usize::from(gap < 0.5 * sweep.radius);
                    inside += usize::from(gap < -sweep.radius);
                    match solid.body {
                        Some(body) => self.add_constraints(slot, &planes, (solid, body), sweep),
                        None => self.add_to_blocks(slot, &planes, (solid, layers), sweep),
                    }
                }
            }
        }
        self.contacts.planes = planes;
        [resting, inside]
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
            self.contacts.constraints.push(ContactConstraint {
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
