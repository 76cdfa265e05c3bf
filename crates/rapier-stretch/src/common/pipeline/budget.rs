//! Which cloths are stepped.

use std::cmp::Reverse;

use super::common::objects::cloth::Cloth;
use crate::base::{ClothHandle, ParticleCount, Quality, Set};

#[derive(Clone, Debug)]
pub(crate) struct Budget {
    count: ParticleCount,
    /// By priority, and then by age.
    queue: Vec<Claim>,
    /// The particles of those that fit, frozen or not.
    granted: usize,
    /// How many cloths have been added.
    added: u64,
}

#[derive(Clone, Debug)]
struct Claim {
    cloth: ClothHandle,
    priority: Reverse<i32>,
    /// How many were added before it.
    arrival: u64,
    /// As built, so that a tear never pushes a cloth out.
    particles: usize,
    warned: bool,
}

impl Claim {
    /// Decides whether its cloth is stepped, once all that come before it have been `granted` their particles.
    fn settle(
        &self,
        cloths: &mut Set<ClothHandle, Cloth>,
        count: &mut ParticleCount,
        granted: &mut usize,
    ) {
        let (cloth, fits) = (&mut cloths[self.cloth], *granted + self.particles <= count.budget);
        cloth.stepped = fits && !cloth.frozen;
        *granted += if fits { self.particles } else { 0 };
        count.asked += self.particles;
        count.stepped += if cloth.stepped { self.particles } else { 0 };
    }
}

impl Default for Budget {
    fn default() -> Self {
        let count =
            ParticleCount { budget: Quality::default().particle_budget(), asked: 0, stepped: 0 };
        Self { count, queue: Vec::new(), granted: 0, added: 0 }
    }
}

impl Budget {
    pub fn count(&self) -> ParticleCount {
        self.count
    }

    pub fn set_limit(&mut self, particles: usize, cloths: &mut Set<ClothHandle, Cloth>) {
        self.count.budget = particles;
        self.share_out(cloths);
    }

    /// The cloths, the oldest first.
    #[cfg(feature = "serde")]
    pub fn by_age(&self) -> Vec<ClothHandle> {
        let mut claims: Vec<_> = self.queue.iter().collect();
        claims.sort_unstable_by_key(|claim| claim.arrival);
        claims.into_iter().map(|claim| claim.cloth).collect()
    }

    pub fn add(&mut self, handle: ClothHandle, cloths: &mut Set<ClothHandle, Cloth>) {
        let Ok(cloth) = cloths.get(handle) else { return };
        let claim = Claim {
            cloth: handle,
            priority: Reverse(cloth.priority()),
            arrival: self.added,
            particles: cloth.nu() * cloth.nv(),
            warned: false,
        };
        self.added += 1;
        let place = self.queue.partition_point(|c| c.priority <= claim.priority);
        let displaces =
            place < self.queue.len() && self.count.asked + claim.particles > self.count.budget;
        self.queue.insert(place, claim);
        if displaces {
            self.share_out(cloths);
        } else {
            self.queue[place].settle(cloths, &mut self.count, &mut self.granted);
        }
    }

    /// Spends the budget afresh if the priority of a cloth has changed.
    pub fn follow_priorities(&mut self, cloths: &mut Set<ClothHandle, Cloth>) {
        let mut changed = false;
        for claim in &mut self.queue {
            let priority = Reverse(cloths[claim.cloth].priority());
            changed |= std::mem::replace(&mut claim.priority, priority) != priority;
        }
        if changed {
            self.queue.sort_unstable_by_key(|claim| (claim.priority, claim.arrival));
            self.share_out(cloths);
        }
    }

    /// Drops the claims of cloths that are gone, and decides afresh which of the rest fit.
    pub fn share_out(&mut self, cloths: &mut Set<ClothHandle, Cloth>) {
        (self.count.asked, self.count.stepped, self.granted) = (0, 0, 0);
        self.queue.retain(|claim| cloths.get(claim.cloth).is_ok());
        self.queue
            .iter()
            .for_each(|claim| claim.settle(cloths, &mut self.count, &mut self.granted));
    }

    /// Warns once about each cloth that is left out. It waits for a step, because until then the
    /// game may still raise the budget.
    pub fn warn(&mut self, cloths: &Set<ClothHandle, Cloth>) {
        for claim in self.queue.iter_mut().filter(|claim| !claim.warned) {
            if let Some(cloth) =
                cloths.get(claim.cloth).ok().filter(|cloth| !cloth.stepped && !cloth.frozen)
            {
                claim.warned = true;
                tracing::warn!(
                    name = cloth.name(),
                    particles = claim.particles,
                    budget = self.count.budget,
                    "a cloth does not fit in the particle budget and is not stepped"
                );
            }
        }
    }
}
