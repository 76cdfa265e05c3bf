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
use super::common::collision::{Solid, SolidSource, Sweep};
use super::common::rapier::*;
use super::skeleton::Skeleton;
use crate::numerics::particles::BLOCK;

/// The share of a solid's depth beyond which a particle is too near its middle to know the way out.
const CORE: f32 = 0.5;
/// Contacts are off within this many times a piercing's depth and an edge.
const PIERCING_REACH: f32 = 3.0;

/// A particle that is inside a collider, and the normal of the surface where it went in.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub collider: ColliderHandle,
    pub index: usize,
    pub normal: Vector,
}

impl Entry {
    fn key(&self) -> ((u32, u32), usize) {
        (self.collider.into_raw_parts(), self.index)
    }
}

/// The slots that yielding contacts have let go of in this step.
#[derive(Clone, Debug, Default)]
pub struct LetGo {
    slots: Vec<bool>,
    /// One of them was being pushed, or is inside.
    under_load: bool,
    /// The indices of the pins that are watched, and whether a solid that yields reaches one of them in this step.
    pins: Vec<usize>,
    reaches_pin: bool,
    /// Scratch space: the way out of a solid and the distance from it, by particle, and the balls around its piercings.
    depths: Vec<(Vector, f32)>,
    piercings: Vec<(Vector, f32)>,
    /// Those of the step before, in order, and those of this one so far.
    pub entries: Vec<Entry>,
    fresh: Vec<Entry>,
}

impl LetGo {
    pub fn clear(&mut self) {
        self.slots.clear();
        (self.under_load, self.reaches_pin) = (false, false);
    }

    /// Once a step, after every [`slip_off`](ParticleBody::slip_off).
    pub fn remember_entries(&mut self) {
        std::mem::swap(&mut self.entries, &mut self.fresh);
        self.fresh.clear();
        self.entries.sort_unstable_by_key(Entry::key);
    }

    /// Notes where each particle that is in a solid went in. One that has gone past the middle counts as a piercing.
    fn follow_entries(
        &mut self,
        collider: ColliderHandle,
        points: &[Vector],
        [radius, spacing]: [f32; 2],
    ) {
        for (index, &(normal, distance)) in
            self.depths.iter().enumerate().filter(|(_, it)| it.1 < radius)
        {
            let now = Entry { collider, index, normal };
            let known = self
                .entries
                .binary_search_by_key(&now.key(), Entry::key)
                .map(|it| self.entries[it]);
            let entry = known.ok().or((distance < 0.0).then_some(now));
            self.fresh.extend(entry);
            if entry.is_some_and(|entry| entry.normal.dot(normal) < 0.0) && distance < 0.0 {
                self.piercings.push((points[index], PIERCING_REACH * (spacing - distance)));
            }
        }
    }

    pub fn watch(&mut self, pins: impl Iterator<Item = usize>) {
        self.pins.clear();
        self.pins.extend(pins);
    }

    /// Measures how deep each particle is in a `solid`, and finds the edges whose ends would leave it opposite ways.
    fn sound(&mut self, solid: &Solid<'_>, skeleton: &Skeleton, spacing: f32) {
        let (points, bounds) =
            (&skeleton.points, solid.bounds().add_half_extents(Vector::splat(spacing)));
        self.depths.clear();
        self.depths.resize(points.len(), (Vector::ZERO, f32::INFINITY));
        for index in skeleton.within(bounds) {
            self.depths[index] =
                solid.nearest(points[index], spacing).unwrap_or(self.depths[index]);
        }
        self.piercings.clear();
        for index in skeleton.within(bounds) {
            for other in skeleton.edges.of(index as u32).iter().map(|&other| other as usize) {
                let (ours, theirs) = (self.depths[index], self.depths[other]);
                let depth = -ours.1.min(theirs.1);
                if ours.0.dot(theirs.0) < 0.0 && depth > 0.0 {
                    self.piercings.push((
                        points[index].midpoint(points[other]),
                        PIERCING_REACH * (depth + spacing),
                    ));
                }
            }
        }
    }

    pub fn has_any(&self, slots: &[usize]) -> bool {
        !self.slots.is_empty() && slots.iter().any(|&slot| self.slots.get(slot) == Some(&true))
    }
}

impl ParticleBody {
    /// Whether it is near a solid whose contacts yield.
    pub fn meets_unstoppable(&self) -> bool {
        self.contacts.meets_unstoppable
    }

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

    pub(super) fn note_reach(&mut self, solid: &Solid<'_>, sweep: &Sweep) {
        let reaches =
            |&pin: &usize| solid.nearest(self.local(self.slot(pin)), sweep.reach(0.0)).is_some();
        self.contacts.let_go.reaches_pin |= self.contacts.let_go.pins.iter().any(reaches);
    }

    /// Whether a body is being let through in this step.
    pub fn is_giving_way(&self) -> bool {
        self.contacts.let_go.under_load
    }

    /// Takes back the planes and the lifts that a convex `solid` has given in these `blocks`, wherever a lift might go the
    /// wrong way: around a piercing, and near or past the solid's middle.
    pub(super) fn slip_off(&mut self, solid: &Solid<'_>, blocks: Range<usize>, sweep: &Sweep) {
        let mut skeleton = std::mem::take(&mut self.contacts.ridges.skeleton);
        skeleton.measure(&self.faces, self.slots.iter().map(|&slot| self.local(slot as usize)));
        self.contacts.let_go.sound(solid, &skeleton, self.spacing);

        if let SolidSource::Collider(collider) = solid.source {
            self.contacts.let_go.follow_entries(
                collider,
                &skeleton.points,
                [sweep.radius, self.spacing],
            );
        }
        let core = CORE * solid.shape.ccd_thickness();
        for (index, &point) in skeleton.points.iter().enumerate() {
            let (slot, LetGo { depths, piercings, .. }) = (self.slot(index), &self.contacts.let_go);
            let (normal, distance) = depths[index];
            let is_pierced = || {
                piercings
                    .iter()
                    .any(|&(middle, radius)| middle.distance_squared(point) < radius * radius)
            };
            if distance < -core || is_pierced() {
                let mut planes =
                    self.contacts.blocks[blocks.clone()].iter_mut().filter(|it| it.holds(slot));
                let Some(block) = planes.next().filter(|_| self.particles.inv_mass(slot) > 0.0)
                else {
                    continue;
                };
                block.withdraw(slot % BLOCK);
                self.contacts.let_go.under_load = true;
                if distance < 0.9 * sweep.radius {
                    self.particles.set_position(slot, (point - normal * sweep.lift).into());
                }
            }
        }
        self.contacts.ridges.skeleton = skeleton;
    }
}
