//! Tearing: which way a rip runs from an overloaded particle.

use super::Cloth;
use super::common::rapier::*;
use super::common::world::StretchEvent;
use super::strength::{Overload, SURVEY};
use crate::base::EventKind;

/// The most particles in a scrap.
const SCRAP: usize = 8;

impl Cloth {
    /// Splits at most one particle. That relieves the threads in line with it and loads those beside
    /// it, so an overload runs as one rip and does not shred the cloth.
    pub(super) fn tear_worst_place(&mut self, hurries: impl FnOnce() -> bool) {
        let (overloads, torn) = (self.overloads(hurries), self.fabric.torn);
        let mut places = overloads.iter().copied();
        let found = places
            .clone()
            .find(|&it| self.tear(it))
            .or_else(|| places.find(|it| self.tear_off(it.particle)));
        if let Some(Overload { particle, way, strain, .. }) = found {
            let position = self.body.origin + self.local(particle);
            let stiffness = self.fabric.stiffness.stretch.map_or(0.0, |it| it[way]);
            let event = self
                .latest
                .tear
                .get_or_insert_with(|| StretchEvent::new(EventKind::Tear, &self.label, position));
            event.strain.get_or_insert(strain);
            event.force.get_or_insert(strain * stiffness * self.fabric.spacing);
            event.torn += self.fabric.torn - torn;
            self.since_tear = 0.0;
            if self.loading.is_trimmed && self.has_come_apart(particle) {
                self.shed_ballast();
            }
        }
    }

    /// At the end of a step in which it has torn.
    pub(super) fn mend_after_tears(&mut self) {
        if self.fabric.weave.is_none() {
            self.tie_loose();
            self.refit_loading();
        }
    }

    /// Whether a `particle` and the newest one are in different pieces, of which neither is a scrap.
    fn has_come_apart(&self, particle: u32) -> bool {
        let pieces = self.fabric.piece_of_each();
        let halves = [pieces[particle as usize], pieces[pieces.len() - 1]];
        halves[0] != halves[1]
            && halves.iter().all(|half| pieces.iter().filter(|&it| it == half).count() > SCRAP)
    }

    /// Splits a particle across its overloaded threads, unless they all run to one side of it.
    ///
    /// Within the cloth, that opens the two edges that run most nearly across them. At a hem or the tip of a rip it opens
    /// only the one that leads on, since a second would fork the rip.
    fn tear(&mut self, Overload { particle, way, .. }: Overload) -> bool {
        let (fabric, fan) = (&self.fabric, self.fan(particle));
        let arm = |corner: u32| fabric.rest[corner as usize] - fabric.rest[particle as usize];
        let Some([along, across]) = fan.iter().find_map(|&triangle| {
            let weights = fabric.grain(triangle)?.weights;
            Some([way, 1 - way].map(|way| fabric.direction_of(triangle, weights[way])))
        }) else {
            return false;
        };
        let middles = fan
            .iter()
            .map(|&it| fabric.triangles[it].map(arm).iter().sum::<Vector>().normalize_or_zero());
        let ahead = middles.clone().filter(|middle| middle.dot(along) > 0.0).count();

        let is_lip = |corner: &u32| {
            fan.iter().filter(|&&it| fabric.triangles[it].contains(corner)).count() == 1
        };
        let (lips, inner): (Vec<_>, Vec<_>) =
            self.corners(&fan).into_iter().filter(|&it| it != particle).partition(is_lip);
        let heading = |corner: u32| arm(corner).normalize_or_zero();
        let nearest_to = |side: Vector| {
            inner
                .iter()
                .copied()
                .max_by(|&a, &b| heading(a).dot(side).total_cmp(&heading(b).dot(side)))
        };
        let onward = middles.sum::<Vector>() / fan.len() as f32
            - lips.iter().map(|&it| heading(it)).sum::<Vector>();
        let side = across * onward.dot(across).signum();
        let opened = [nearest_to(side), nearest_to(-side).filter(|_| lips.is_empty())];
        (1..fan.len()).contains(&ahead) && self.part(particle, &self.first_sector(particle, opened))
    }

    /// The last resort: takes one triangle off a particle, or a last scrap off its pin.
    fn tear_off(&mut self, particle: u32) -> bool {
        if self.part(particle, &self.fan(particle)[..1]) {
            return true;
        }
        let released = self.body.pins.contains_key(&(particle as usize))
            && self.release(particle as usize).is_ok();
        self.fabric.torn += usize::from(released);
        if released {
            self.refit_loading();
        }
        released
    }

    /// Splits some `triangles` off a particle, and mends what that leaves.
    fn part(&mut self, particle: u32, triangles: &[usize]) -> bool {
        let (around, count) = (self.corners(&self.fan(particle)), self.positions().len());
        let parted = self.split(particle, |_, triangle| triangles.contains(&triangle));
        if parted {
            self.part_corners(around, count);
            // Making a mesh's constraints anew is slow, so until the step ends its bends still run across the rip.
            if self.fabric.weave.is_some() {
                self.tie_loose();
            }
            self.refit();
            self.body.account.charge(3 * SURVEY * self.fabric.triangles.len() as u64);
        }
        parted
    }
}
