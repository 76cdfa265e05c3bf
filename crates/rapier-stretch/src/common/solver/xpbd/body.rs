//! The particles of one cloth or soft body, placed in the world.

use super::common::collision::{FrictionAnchors, Surface};
use super::common::coupling::XpbdSolverBodies;
use super::common::rapier::*;
use super::common::world::{Environment, RapierSets, SleepState};
use super::common::{skin, space};
use super::contacts::Contacts;
use crate::numerics::particles::{Particles, make_room};

/// How a particle body meets solids.
#[derive(Clone, Debug)]
pub(crate) struct Hull {
    pub surface: Surface,
    pub thickness: f32,
    /// The length of a typical edge.
    pub spacing: f32,
    /// By index.
    pub faces: Vec<[u32; DIM]>,
    pub one_way: bool,
    pub collide_objects: bool,
}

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
    pub surface: Surface,
    pub thickness: f32,
    pub spacing: f32,
    pub faces: Vec<[u32; DIM]>,
    pub hems: Vec<[u32; 2]>,
    /// It moves no body.
    pub one_way: bool,
    pub collide_objects: bool,
    pub contacts: Contacts,
    pub friction_anchors: FrictionAnchors,
    pub solver_bodies: XpbdSolverBodies,
    pub faulted: bool,
    /// The greatest acceleration that ropes and ties give a particle: as the substeps are sized for, and
    /// in the latest step.
    pub tugs: [f32; 2],
    pub sleep: SleepState,
}

impl ParticleBody {
    /// Puts `(slot, position relative to origin, mass)` particles, in index order, into `particles`.
    pub fn new(
        particles: Particles<DIM>,
        origin: Vector,
        members: impl Iterator<Item = (usize, Vector, f32)>,
        hull: Hull,
    ) -> Self {
        let mut body = Self::unpublished(particles, origin, members, hull);
        body.publish();
        body.hold_pose();
        body
    }

    pub fn unpublished(
        mut particles: Particles<DIM>,
        origin: Vector,
        members: impl Iterator<Item = (usize, Vector, f32)>,
        Hull { surface, thickness, spacing, faces, one_way, collide_objects }: Hull,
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
            surface,
            thickness,
            spacing,
            hems: skin::hems(&faces),
            faces,
            one_way,
            collide_objects,
            contacts: Contacts::default(),
            friction_anchors: FrictionAnchors::default(),
            solver_bodies: XpbdSolverBodies::default(),
            faulted: false,
            tugs: [0.0; 2],
            sleep: SleepState::default(),
        }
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

    /// The gravity that all its particles feel in a step: that at the middle of its bounds.
    pub fn gravity(&self, environment: &Environment) -> Vector {
        environment.gravity_at(self.bounds().center()) * self.surface.gravity_scale
    }

    /// The position in a slot, relative to `origin`.
    pub fn local(&self, slot: usize) -> Vector {
        self.particles.position(slot).into()
    }

    /// Sets it moving as a rigid body, with `spin` about `center`, which is relative to `origin`.
    pub fn launch(&mut self, velocity: Vector, spin: AngVector, center: Vector) {
        for slot in self.slots.iter().map(|&slot| slot as usize) {
            let velocity = velocity + space::swing(spin, self.local(slot) - center);
            self.particles.set_velocity(slot, velocity.into());
            self.speed = self.speed.max(velocity.length());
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
        self.publish();
        self.previous.clone_from(&self.positions);
    }

    /// Lets go of the bodies while it is not stepped, and is drawn at rest.
    pub fn stand_still(&mut self, world: &mut RapierSets<'_>) {
        self.solver_bodies.withdraw(world);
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

/// The builder methods that fill in the fields `one_way` and `collide_objects`.
macro_rules! hull_setters {
    () => {
        /// Whether dynamic bodies move it without being moved back, as suits a cape. That is also
        /// cheaper. Default: false.
        pub fn one_way(mut self, one_way: bool) -> Self {
            self.one_way = one_way;
            self
        }

        /// Whether it collides with the other ropes, cloths and soft bodies that have this set, as far as their
        /// collision groups allow. Those that are near each other all take the substeps of the one
        /// that needs most. Default: false.
        pub fn collide_objects(mut self, collide: bool) -> Self {
            self.collide_objects = collide;
            self
        }
    };
}
pub(crate) use hull_setters;

/// The methods of an object with a `body` and a `layout` field.
macro_rules! particle_readings {
    () => {
        /// Where each particle is, in world space, in m.
        pub fn positions(&self) -> &[Vector] {
            self.body.positions()
        }

        /// The velocity of each particle, in m/s.
        pub fn velocities(&self) -> impl ExactSizeIterator<Item = Vector> {
            self.body.velocities()
        }

        /// The mass of each particle, in kg.
        pub fn masses(&self) -> impl ExactSizeIterator<Item = f32> {
            self.body.masses.iter().copied()
        }

        /// In kg.
        pub fn mass(&self) -> f32 {
            self.masses().map(f64::from).sum::<f64>() as f32
        }

        /// Its centre of mass, in m.
        pub fn center(&self) -> Vector {
            let (first, total) = (self.positions()[0], self.mass());
            let particles = self.positions().iter().zip(self.masses());
            first + particles.map(|(&x, mass)| (x - first) * (mass / total)).sum::<Vector>()
        }

        /// The smallest box around the particles, in m.
        pub fn bounds(&self) -> Aabb {
            self.body.bounds()
        }

        /// The speed of the fastest particle, in m/s.
        pub fn speed(&self) -> f32 {
            self.body.speed()
        }

        /// The particle that a vertex hangs on. Those of a mesh that lie in one place share a particle.
        pub fn particle_of(&self, vertex: usize) -> Result<usize> {
            self.layout.particle_of(vertex)
        }

        /// The first face that `ray` meets within `max_time_of_impact` lengths of its direction. In 2D
        /// the faces are the outline.
        pub fn cast_ray(&self, ray: &Ray, max_time_of_impact: f32) -> Option<ParticleHit> {
            self.body.cast_ray(ray, max_time_of_impact)
        }

        /// Gives one particle an impulse, in N·s. A pin that moves no body ignores it.
        pub fn apply_impulse(&mut self, index: usize, impulse: impl Into<Vector>) -> Result<()> {
            self.body.apply_impulse(index, impulse.into())
        }

        /// Whether it has come to rest, and is not stepped until something disturbs it.
        pub fn is_sleeping(&self) -> bool {
            self.body.sleep.is_asleep()
        }

        /// The factor on its number of substeps.
        pub fn effort(&self) -> f32 {
            self.body.surface.effort
        }

        /// Sets the factor on its number of substeps, from 0.1 to 16, as for a level of detail.
        pub fn set_effort(&mut self, effort: f32) -> Result<()> {
            self.body.surface.effort = check_effort(effort)?;
            Ok(())
        }

        /// Whether it has been set aside after a fault.
        pub fn is_faulted(&self) -> bool {
            self.body.faulted
        }
    };
}
pub(crate) use particle_readings;
