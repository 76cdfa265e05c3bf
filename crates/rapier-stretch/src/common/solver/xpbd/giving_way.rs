//! Contacts that cannot be met.
//!
//! Nothing stops a kinematic body. If it walks through a curtain's rail, or presses a cape into another limb, no
//! position of the cloth suits everything, and insisting would stretch it without end. So its contacts *yield*:
//!
//! - A plane that others keep from being met falls back to where its particle is.
//! - A particle whose thread is overstretched is let go of for the rest of the step.
//!
//! Whatever has sunk in is lifted out slowly, once it can be. If the body has come right through, the particles on
//! either side of it would be lifted opposite ways, and hold it there. So it has no contacts around that place, and
//! the cloth slips off it under its own weight.

use std::ops::Range;

use super::body::ParticleBody;
use super::common::collision::{ColliderKey, ContactCache, ContactPoint, Solid};
use super::common::rapier::*;
use super::skeleton::Skeleton;
use super::sweep::Sweep;
use crate::numerics::particles::BLOCK;

/// The share of a solid's depth beyond which a particle is too near its middle to know the way out.
const CORE: f32 = 0.5;
/// Contacts are off within this many times a piercing's depth and an edge.
const PIERCING_REACH: f32 = 3.0;

/// For each particle that is inside a collider, by its index: the normal of the surface where it went in.
pub type Entries = ContactCache<(ColliderKey, usize), Vector>;

/// The slots that yielding contacts have let go of in this step.
#[derive(Clone, Debug, Default)]
pub struct LetGo {
    slots: Vec<bool>,
    /// One of them was being pushed, or is inside.
    under_load: bool,
    /// The indices of the pins that are watched, and whether a solid that yields reaches one of them in this step.
    pins: Vec<usize>,
    reaches_pin: bool,
    /// Those of the step before.
    pub entries: Entries,
    /// The convex solids that have particles inside, each with its blocks.
    sunken: Vec<(Solid, Range<usize>)>,
    sounding: Sounding,
}

/// How one solid lies in the particle body. It is scratch space.
#[derive(Clone, Debug, Default)]
struct Sounding {
    /// By particle.
    depths: Vec<ContactPoint>,
    /// The middle and the radius of a ball around each place where the solid has come right through.
    piercings: Vec<(Vector, f32)>,
    /// Those of this step so far.
    entries: Entries,
}

impl Sounding {
    /// Measures how deep each particle is in a `solid`, and finds the edges whose ends would leave it opposite ways.
    fn take(&mut self, solid: &Solid, skeleton: &Skeleton, spacing: f32) {
        let (points, bounds) =
            (&skeleton.points, solid.bounds().add_half_extents(Vector::splat(spacing)));
        self.depths.clear();
        self.depths.resize(points.len(), ContactPoint::new(Vector::ZERO, f32::INFINITY));
        for index in skeleton.within(bounds) {
            let found = solid.whole().approach_point(points[index], solid.clearance, spacing);
            self.depths[index] = found.unwrap_or(self.depths[index]);
        }
        self.piercings.clear();
        for index in skeleton.within(bounds) {
            for other in skeleton.edges.of(index as u32).iter().map(|&other| other as usize) {
                let (ours, theirs) = (self.depths[index], self.depths[other]);
                let depth = -ours.distance.min(theirs.distance);
                if ours.normal.dot(theirs.normal) < 0.0 && depth > 0.0 {
                    let middle = points[index].midpoint(points[other]);
                    self.piercings.push((middle, PIERCING_REACH * (depth + spacing)));
                }
            }
        }
    }

    /// Notes where each particle that is in the solid went in. One that has gone past the middle counts as a piercing.
    fn follow_entries(
        &mut self,
        (collider, earlier): (ColliderKey, &Entries),
        points: &[Vector],
        [radius, spacing]: [f32; 2],
    ) {
        for (index, now) in self.depths.iter().enumerate().filter(|(_, it)| it.distance < radius) {
            let is_inside = now.distance < 0.0;
            let Some(entry) = earlier.get((collider, index)).or(is_inside.then_some(now.normal))
            else {
                continue;
            };
            self.entries.insert((collider, index), entry);
            if is_inside && entry.dot(now.normal) < 0.0 {
                self.piercings.push((points[index], PIERCING_REACH * (spacing - now.distance)));
            }
        }
    }

    fn is_pierced_at(&self, point: Vector) -> bool {
        self.piercings
            .iter()
            .any(|&(middle, radius)| middle.distance_squared(point) < radius * radius)
    }
}

impl LetGo {
    pub fn clear(&mut self) {
        self.slots.clear();
        (self.under_load, self.reaches_pin) = (false, false);
    }

    pub fn note_sunken(&mut self, solid: &Solid, blocks: Range<usize>) {
        self.sunken.push((solid.clone(), blocks));
    }

    pub fn watch(&mut self, pins: impl Iterator<Item = usize>) {
        self.pins.clear();
        self.pins.extend(pins);
    }

    pub fn has_any(&self, slots: &[usize]) -> bool {
        !self.slots.is_empty() && slots.iter().any(|&slot| self.slots.get(slot) == Some(&true))
    }
}

impl ParticleBody {
    /// Frees a particle from the contacts that yield.
    pub fn let_go(&mut self, slot: usize) {
        let LetGo { slots: flags, under_load, .. } = &mut self.contacts.let_go;
        flags.resize(self.particles.slots(), false);
        if !std::mem::replace(&mut flags[slot], true) {
            let blocks = self.contacts.blocks.iter_mut().filter(|it| it.yields && it.holds(slot));
            blocks.for_each(|block| *under_load |= block.withdraw(slot % BLOCK));
        }
    }

    /// Whether such a solid is in it already, or is at one of the pins that are watched.
    pub fn is_past_stopping(&self) -> bool {
        self.contacts.let_go.under_load || self.contacts.let_go.reaches_pin
    }

    pub(super) fn note_reach(&mut self, solid: &Solid, sweep: &Sweep) {
        let reaches = |&pin: &usize| {
            solid
                .whole()
                .approach_point(self.local(self.slot(pin)), sweep.radius, sweep.reach(0.0))
                .is_some()
        };
        self.contacts.let_go.reaches_pin |= self.contacts.let_go.pins.iter().any(reaches);
    }

    /// Whether a body is being let through in this step.
    pub fn is_giving_way(&self) -> bool {
        self.contacts.let_go.under_load
    }

    /// Once a step, after all the planes have been found.
    pub(super) fn slip_off_sunken_solids(&mut self, sweep: &Sweep) {
        let mut sunken = std::mem::take(&mut self.contacts.let_go.sunken);
        if !sunken.is_empty() {
            // The particles have been lifted since any earlier measurement.
            self.contacts.skeleton.is_measured = false;
            self.measure_skeleton();
        }
        sunken.drain(..).for_each(|(solid, blocks)| self.slip_off(&solid, blocks, sweep));
        let let_go = &mut self.contacts.let_go;
        std::mem::swap(&mut let_go.entries, &mut let_go.sounding.entries);
        let_go.sounding.entries.clear();
        let_go.sunken = sunken;
    }

    /// Takes back the planes and the lifts that a convex `solid` has given in these `blocks`, wherever a lift might
    /// go the wrong way: around a piercing, and near or past the solid's middle.
    fn slip_off(&mut self, solid: &Solid, blocks: Range<usize>, sweep: &Sweep) {
        let (Self { particles, slots, contacts, spacing, .. }, core) =
            (self, CORE * solid.shape.ccd_thickness());
        let (LetGo { sounding, entries, under_load, .. }, skeleton) =
            (&mut contacts.let_go, &contacts.skeleton);
        sounding.take(solid, skeleton, *spacing);
        if let Some(collider) = solid.source.key() {
            sounding.follow_entries(
                (collider, entries),
                &skeleton.points,
                [sweep.radius, *spacing],
            );
        }
        for ((&point, depth), &slot) in skeleton.points.iter().zip(&sounding.depths).zip(&*slots) {
            let slot = slot as usize;
            if (depth.distance < -core || sounding.is_pierced_at(point))
                && particles.inv_mass(slot) > 0.0
                && let Some(block) =
                    contacts.blocks[blocks.clone()].iter_mut().find(|it| it.holds(slot))
            {
                block.withdraw(slot % BLOCK);
                *under_load = true;
                if depth.distance < 0.9 * sweep.radius {
                    let lifted = Vector::from(particles.position(slot));
                    particles.set_position(slot, (lifted - depth.normal * sweep.lift).into());
                }
            }
        }
    }
}
