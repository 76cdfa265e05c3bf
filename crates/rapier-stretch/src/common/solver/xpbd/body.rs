//! The particles of one cloth, soft body or solid, placed in the world.

use std::collections::BTreeMap;

use super::common::collision::{CollisionProperties, PairAnchors};
use super::common::rapier::*;
use super::common::skin;
use super::common::world::{Environment, RapierSets, SleepState};
use super::contacts::Contacts;
use super::met_bodies::MetBodies;
use super::pins::Pin;
use crate::base::{Account, SubstepCount};
use crate::numerics::particles::{Particles, make_room};

/// The faces that solids meet, by index, and the length of a typical edge.
pub(crate) type Skin = (Vec<[u32; DIM]>, f32);

/// The settings in effect that say how a particle body is stepped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dynamics {
    pub gravity_scale: f32,
    pub effort: f32,
    pub can_sleep: bool,
}

/// The [`CollisionProperties`] and the [`Dynamics`] in the settings of a cloth or a soft body.
macro_rules! body_properties {
    ($settings:expr) => {
        (
            CollisionProperties {
                radius: $settings.thickness(),
                half_gap: 0.5 * $settings.layer_gap(),
                friction: $settings.friction(),
                groups: ContactGroups {
                    collision: $settings.collision_groups().into(),
                    solver: $settings.solver_groups().into(),
                },
                collide_objects: $settings.collide_objects(),
                self_collision: $settings.self_collision(),
                one_way: $settings.one_way(),
                ..CollisionProperties::default()
            },
            Dynamics {
                gravity_scale: $settings.gravity_scale(),
                effort: $settings.effort(),
                can_sleep: $settings.can_sleep(),
            },
        )
    };
}
pub(crate) use body_properties;

/// Particles, their contacts, and their place in the world.
///
/// The solver's coordinates are relative to `origin`, which follows the object: far from zero, `f32`
/// cannot hold the small moves of a substep.
#[derive(Clone, Debug)]
pub(crate) struct ParticleBody {
    pub particles: Particles<DIM>,
    pub origin: Vector,
    /// The slot of each particle, by the index that users know it by.
    pub slots: Vec<u32>,
    /// By index, in world space, as of the latest step.
    pub positions: Vec<Vector>,
    /// The same, a step earlier.
    pub previous: Vec<Vector>,
    /// By index.
    pub masses: Vec<f32>,
    /// Of the solver's positions.
    pub local_bounds: Aabb,
    pub speed: f32,
    pub collision: CollisionProperties,
    pub dynamics: Dynamics,
    /// The length of a typical edge.
    pub spacing: f32,
    pub faces: Vec<[u32; DIM]>,
    pub hems: Vec<[u32; 2]>,
    /// How many particles, at the end, are inside it. They meet no other particles' faces.
    pub inner: usize,
    /// By index.
    pub pins: BTreeMap<usize, Pin>,
    /// Whether a particle has lost or regained its mass since the object last cleared this.
    pub is_repinned: bool,

    pub contacts: Contacts,
    pub friction_anchors: PairAnchors,
    /// The steps since its island was last found to have no crossings. The first member counts them.
    pub clear_for: u32,
    pub met: MetBodies,
    /// How many substeps it needs in this step, and how many times as many that is as the work limit leaves it.
    pub substeps: SubstepCount,
    pub shortfall: f32,
    pub account: Account,
    pub faulted: bool,
    /// The greatest acceleration that ropes and ties give a particle: as the substeps are sized for, and
    /// in the latest step.
    pub tugs: [f32; 2],
    /// The mass of the ropes and the bodies that it was solved with in the latest step, if it had ropes or ties.
    pub tied_mass: f32,
    pub sleep: SleepState,
}

impl ParticleBody {
    /// Puts `(slot, position relative to origin, mass)` particles, in index order, into `particles`.
    pub fn new(
        particles: Particles<DIM>,
        origin: Vector,
        members: impl Iterator<Item = (usize, Vector, f32)>,
        skin: Skin,
        properties: (CollisionProperties, Dynamics),
    ) -> Self {
        let mut body = Self::unpublished(particles, origin, members, skin, properties);
        body.publish();
        body.hold_pose();
        body
    }

    pub fn unpublished(
        mut particles: Particles<DIM>,
        origin: Vector,
        members: impl Iterator<Item = (usize, Vector, f32)>,
        (faces, spacing): Skin,
        (collision, dynamics): (CollisionProperties, Dynamics),
    ) -> Self {
        let (mut slots, mut masses) = (Vec::new(), Vec::new());
        for (slot, position, mass) in members {
            particles.set_position(slot, position.into());
            particles.set_mass(slot, mass);
            particles.set_inv_mass(slot, 1.0 / mass);
            slots.push(slot as u32);
            masses.push(mass);
        }
        Self {
            particles,
            origin,
            positions: vec![origin; slots.len()],
            previous: vec![origin; slots.len()],
            slots,
            masses,
            local_bounds: Aabb::new_invalid(),
            speed: 0.0,
            collision,
            dynamics,
            spacing,
            hems: skin::hems(&faces),
            inner: 0,
            pins: BTreeMap::new(),
            is_repinned: false,
            faces,
            contacts: Contacts::default(),
            friction_anchors: PairAnchors::default(),
            clear_for: 0,
            met: MetBodies::default(),
            substeps: SubstepCount::default(),
            shortfall: 1.0,
            account: Account::default(),
            faulted: false,
            tugs: [0.0; 2],
            tied_mass: 0.0,
            sleep: SleepState::default(),
        }
    }

    #[inline]
    pub fn slot(&self, index: usize) -> usize {
        self.slots[index] as usize
    }

    /// The slots of the particles on its surface.
    pub fn outer_slots(&self) -> &[u32] {
        &self.slots[..self.slots.len() - self.inner]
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

    /// The gravity that all its particles feel in a step: that at the middle of its bounds.
    pub fn gravity(&self, environment: &Environment) -> Vector {
        environment.gravity_at(self.bounds().center()) * self.dynamics.gravity_scale
    }

    /// The position in a slot, relative to `origin`.
    #[inline]
    pub fn local(&self, slot: usize) -> Vector {
        self.particles.position(slot).into()
    }

    /// Adds to the velocity of every particle.
    pub fn kick(&mut self, change: Vector) {
        for slot in self.slots.iter().map(|&slot| slot as usize) {
            self.particles
                .set_velocity(slot, (Vector::from(self.particles.velocity(slot)) + change).into());
        }
        self.speed += change.length();
    }

    /// Takes away what is left of the velocities, as it falls asleep.
    pub fn halt(&mut self) {
        self.slots.iter().for_each(|&slot| self.particles.set_velocity(slot as usize, [0.0; DIM]));
        self.speed = 0.0;
    }

    /// Takes on changed settings, and wakes.
    pub fn set_properties(&mut self, (collision, dynamics): (CollisionProperties, Dynamics)) {
        (self.collision, self.dynamics) = (collision, dynamics);
        if self.hems.is_empty() && (collision.self_collision || collision.collide_objects) {
            self.hems = skin::hems(&self.faces);
        }
        self.sleep.wake();
    }

    /// Multiplies the mass of every particle by `factor`.
    pub fn scale_masses(&mut self, factor: f32) {
        for (&slot, mass) in self.slots.iter().zip(&mut self.masses) {
            let slot = slot as usize;
            *mass *= factor;
            self.particles.set_mass(slot, *mass);
            if self.particles.inv_mass(slot) > 0.0 {
                self.particles.set_inv_mass(slot, 1.0 / *mass);
            }
        }
    }

    /// Takes every point `x` to `motion * x` at once, and turns the velocities with them.
    pub fn carry(&mut self, motion: Pose) {
        if self.faulted {
            return;
        }
        self.origin = motion.transform_point(self.origin);
        for slot in self.slots.iter().map(|&slot| slot as usize) {
            let velocity = Vector::from(self.particles.velocity(slot));
            self.particles.set_position(slot, (motion.rotation * self.local(slot)).into());
            self.particles.set_velocity(slot, (motion.rotation * velocity).into());
        }
        self.forget_contacts();
        self.publish();
        self.previous.clone_from(&self.positions);
    }

    /// Follows a move of the whole world by `shift`.
    pub fn translate(&mut self, shift: Vector) {
        self.origin += shift;
        self.positions.iter_mut().chain(&mut self.previous).for_each(|point| *point += shift);
        self.contacts.report.loaded.iter_mut().for_each(|contact| contact.position += shift);
        for pin in self.pins.values_mut() {
            pin.anchor.translate(shift);
            (pin.target, pin.left_at.translation) =
                (pin.target + shift, pin.left_at.translation + shift);
        }
    }

    /// Lets go of the bodies while it is not stepped, and is drawn at rest.
    pub fn stand_still(&mut self, world: &mut RapierSets<'_>) {
        self.met.withdraw(world);
        self.hold_pose();
    }

    /// From now on it is drawn at rest.
    pub fn hold_pose(&mut self) {
        self.previous.clone_from(&self.positions);
    }

    /// Where a particle is `alpha` of the way from the previous step to the latest.
    pub fn between(&self, index: usize, alpha: f32) -> Vector {
        let latest = self.positions[index];
        if self.faulted { latest } else { latest + (self.previous[index] - latest) * (1.0 - alpha) }
    }

    /// Adds a free particle that takes the share `share` of the mass of `old`. Returns its index.
    pub fn split(&mut self, old: usize, share: f32) -> usize {
        let (from, slot, mass) =
            (self.slot(old), self.particles.append(), self.masses[old] * share);
        self.masses[old] -= mass;
        if self.particles.inv_mass(from) > 0.0 {
            self.particles.set_inv_mass(from, 1.0 / self.masses[old]);
        }
        self.particles.set_mass(from, self.masses[old]);
        self.particles.set_mass(slot, mass);
        self.particles.set_inv_mass(slot, 1.0 / mass);
        self.particles.set_position(slot, self.particles.position(from));
        self.particles.set_velocity(slot, self.particles.velocity(from));
        self.contacts.copy(from, slot);
        make_room(&mut self.positions, self.slots.len() + 1);
        make_room(&mut self.previous, self.slots.len() + 1);
        self.slots.push(slot as u32);
        self.masses.push(mass);
        self.positions.push(self.positions[old]);
        self.previous.push(self.previous[old]);
        self.slots.len() - 1
    }

    /// Ends a step: copies the positions out, and keeps `origin` near. If anything is not finite it
    /// sets `faulted` instead, and the last good positions stand.
    pub fn publish(&mut self) {
        let extent = self.particles.extent();
        self.faulted = extent.is_none();
        let Some(extent) = extent else {
            self.speed = 0.0;
            return;
        };
        let bounds = Aabb::new(extent.mins.into(), extent.maxs.into());
        (self.local_bounds, self.speed) = (bounds, extent.speed);
        std::mem::swap(&mut self.positions, &mut self.previous);
        let locals = self.particles.positions(self.slots.iter().map(|&slot| slot as usize));
        let origin = self.origin;
        self.positions
            .iter_mut()
            .zip(locals)
            .for_each(|(x, local)| *x = origin + Vector::from(local));
        if bounds.center().length() > 2.0 * bounds.extents().length() {
            self.move_origin(self.origin + bounds.center());
        }
    }

    fn move_origin(&mut self, origin: Vector) {
        let shift = self.origin - origin;
        for slot in self.slots.iter().map(|&slot| slot as usize) {
            self.particles.set_position(slot, (self.local(slot) + shift).into());
        }
        (self.origin, self.local_bounds) = (origin, self.local_bounds.translated(shift));
    }
}
