//! The particles of one cloth or soft body, placed in the world.

use super::contact::{Nearby, Query, Solid, Surface, Sweep};
use super::rapier::*;
use super::surroundings::Surroundings;
use crate::particles::{BLOCK, ContactBlock, Particles, Plane};

/// Particles, their contacts, and their place in the world.
///
/// The solver's coordinates are relative to `origin`, which follows the object: far from zero, `f32`
/// cannot hold the small moves of a substep.
#[derive(Clone, Debug)]
pub(super) struct Swarm {
    pub particles: Particles<DIM>,
    pub origin: Vector,
    /// The slot of each particle, by the index that users know it by.
    slots: Vec<u32>,
    /// By index, in world space, as of the latest step.
    positions: Vec<Vector>,
    /// Of the solver's positions.
    local_bounds: Aabb,
    speed: f32,
    pub surface: Surface,
    pub thickness: f32,
    pub contacts: Vec<ContactBlock<DIM>>,
    /// How many particles started the step on a solid.
    pub resting: usize,
    nearby: Nearby,
    pub faulted: bool,
}

impl Swarm {
    /// Puts `(slot, position relative to origin, mass)` particles, in index order, into `particles`.
    pub fn new(
        mut particles: Particles<DIM>,
        origin: Vector,
        members: impl Iterator<Item = (usize, Vector, f32)>,
        surface: Surface,
        thickness: f32,
    ) -> Self {
        let mut slots = Vec::new();
        for (slot, position, mass) in members {
            particles.set_position(slot, position.into());
            particles.set_inv_mass(slot, 1.0 / mass);
            slots.push(slot as u32);
        }
        let mut swarm = Self {
            particles,
            origin,
            positions: vec![origin; slots.len()],
            slots,
            local_bounds: Aabb::new_invalid(),
            speed: 0.0,
            surface,
            thickness,
            contacts: Vec::new(),
            resting: 0,
            nearby: Nearby::default(),
            faulted: false,
        };
        swarm.publish();
        swarm
    }

    pub fn slot(&self, index: usize) -> usize {
        self.slots[index] as usize
    }

    pub fn positions(&self) -> &[Vector] {
        &self.positions
    }

    pub fn velocities(&self) -> impl ExactSizeIterator<Item = Vector> {
        let velocity = |&slot: &u32| self.particles.velocity(slot as usize).into();
        self.slots.iter().map(move |slot| if self.faulted { Vector::ZERO } else { velocity(slot) })
    }

    pub fn bounds(&self) -> Aabb {
        self.local_bounds.translated(self.origin)
    }

    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// The position in a slot, relative to `origin`.
    pub fn local(&self, slot: usize) -> Vector {
        self.particles.position(slot).into()
    }

    /// Adds `velocity` to every particle that is not pinned.
    pub fn add_velocity(&mut self, velocity: Vector) {
        for slot in self.slots.iter().map(|&slot| slot as usize) {
            if self.particles.inv_mass(slot) > 0.0 {
                let sum = Vector::from(self.particles.velocity(slot)) + velocity;
                self.particles.set_velocity(slot, sum.into());
            }
        }
        self.speed += velocity.length();
    }

    /// Finds this step's contact planes. `slack` is how far constraints may deflect a particle.
    pub fn find_contacts(&mut self, around: &Surroundings<'_>, slack: f32) {
        let _span = tracing::debug_span!("stretch.contacts").entered();
        let sweep = Sweep {
            dt: around.dt,
            radius: self.thickness,
            slack,
            gravity: around.gravity * self.surface.gravity_scale,
        };
        let query = Query {
            bounds: self.bounds().add_half_extents(Vector::splat(sweep.reach(self.speed))),
            groups: self.surface.groups,

            dt: around.dt,
        };
        self.contacts.clear();
        self.resting = 0;
        let mut nearby = std::mem::take(&mut self.nearby);
        around.scenery.visit(&query, &mut nearby, |solid| {
            self.touch(&solid.relative_to(self.origin), &sweep);
        });
        self.nearby = nearby;
    }

    fn touch(&mut self, solid: &Solid<'_>, sweep: &Sweep) {
        let (bounds, friction) = (solid.bounds(), solid.friction.with(self.surface.friction));
        for span in 0..self.particles.spans().len() {
            for first in self.particles.spans()[span].clone().step_by(BLOCK) {
                let mut block = None;
                for slot in first..first + BLOCK {
                    if let Some(plane) = self.plane(slot, solid, &bounds, sweep) {
                        let block = block.get_or_insert_with(|| ContactBlock::new(first, friction));
                        block.set(slot - first, plane);
                    }
                }
                self.contacts.extend(block);
            }
        }
    }

    fn plane(
        &mut self,
        slot: usize,
        solid: &Solid<'_>,
        bounds: &Aabb,
        sweep: &Sweep,
    ) -> Option<Plane<DIM>> {
        if self.particles.inv_mass(slot) == 0.0 {
            return None;
        }
        let x = self.local(slot);
        let touch = solid.touch(bounds, sweep, x, self.particles.velocity(slot).into())?;
        self.resting += usize::from(touch.gap < 0.5 * sweep.radius);
        let x = x + touch.normal * touch.lift(sweep);
        self.particles.set_position(slot, x.into());
        Some(Plane {
            normal: touch.normal.into(),
            offset: touch.normal.dot(x + touch.velocity * sweep.dt) - touch.gap.max(0.0),
            velocity: touch.velocity.into(),
        })
    }

    /// Ends a step: copies the positions out, and keeps `origin` near. If anything is not finite it
    /// sets `faulted` instead, and the last good positions stand.
    pub fn publish(&mut self) {
        let (mut bounds, mut fastest, mut sum) = (Aabb::new_invalid(), 0.0_f32, 0.0);
        for slot in self.slots.iter().map(|&slot| slot as usize) {
            let x = self.local(slot);
            let speed_squared = Vector::from(self.particles.velocity(slot)).length_squared();
            bounds.take_point(x);
            fastest = fastest.max(speed_squared);
            sum += x.length_squared() + speed_squared;
        }
        self.faulted = !sum.is_finite();
        if self.faulted {
            self.speed = 0.0;
            return;
        }
        (self.local_bounds, self.speed) = (bounds, fastest.sqrt());
        for (position, &slot) in self.positions.iter_mut().zip(&self.slots) {
            *position = self.origin + Vector::from(self.particles.position(slot as usize));
        }
        if bounds.center().length() > 2.0 * bounds.extents().length() {
            self.move_origin(self.origin + bounds.center());
        }
    }

    /// Overrides a published position, where the trip through `origin` may have rounded it.
    pub fn report_at(&mut self, index: usize, position: Vector) {
        self.positions[index] = position;
    }

    fn move_origin(&mut self, origin: Vector) {
        let shift = self.origin - origin;
        for slot in self.slots.iter().map(|&slot| slot as usize) {
            self.particles.set_position(slot, (self.local(slot) + shift).into());
        }
        (self.origin, self.local_bounds) = (origin, self.local_bounds.translated(shift));
    }
}

/// The methods that read a `swarm` field.
macro_rules! swarm_getters {
    () => {
        /// Where each particle is, in world space, in m.
        pub fn positions(&self) -> &[Vector] {
            self.swarm.positions()
        }

        /// The velocity of each particle, in m/s.
        pub fn velocities(&self) -> impl ExactSizeIterator<Item = Vector> {
            self.swarm.velocities()
        }

        /// The mean of the particles' positions, in m.
        pub fn center(&self) -> Vector {
            let (positions, origin) = (self.positions(), self.swarm.origin);
            origin + positions.iter().map(|&x| x - origin).sum::<Vector>() / positions.len() as f32
        }

        /// The smallest box around the particles, in m.
        pub fn bounds(&self) -> Aabb {
            self.swarm.bounds()
        }

        /// The speed of the fastest particle, in m/s.
        pub fn speed(&self) -> f32 {
            self.swarm.speed()
        }

        /// Whether it has been set aside after a fault.
        pub fn is_faulted(&self) -> bool {
            self.swarm.faulted
        }
    };
}
pub(super) use swarm_getters;
