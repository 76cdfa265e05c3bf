//! The ledger of what capabilities add to bodies for one step.

use super::common::rapier::*;
use super::common::space;
use super::sets::RapierSets;
use crate::base::{Result, check};

/// The forces that capabilities add for one of Rapier's steps.
///
/// They act beside the game's own forces, which read back unchanged after the step. They do not wake
/// a body, and are ignored on one that is missing or not dynamic.
#[derive(Debug, Default)]
pub struct Forces {
    added: Vec<(RigidBodyHandle, Addition)>,
    saved: Vec<Saved>,
    /// The game's own forces on the particles of Rapier's soft bodies that have been added to, and how many each has.
    particle_forces: Vec<Vector>,
    soft_bodies: Vec<(SoftBodyHandle, usize)>,
}

#[derive(Clone, Copy, Debug)]
enum Addition {
    Force(Vector),
    ForceAtPoint(Vector, Vector),
    Torque(AngVector),
    Acceleration(Vector),
    Effort(Effort),
}

/// Solver work beyond what the world's parameters give every body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effort {
    pub substeps: usize,
    pub passes: usize,
}

/// A body as it was before one addition.
#[derive(Debug)]
struct Saved {
    body: RigidBodyHandle,
    force: Vector,
    torque: AngVector,
    effort: Effort,
}

impl Forces {
    /// Adds a force in N at the body's centre of mass.
    pub fn add_force(&mut self, body: RigidBodyHandle, force: impl Into<Vector>) -> Result<()> {
        let force = check::vector("force", force.into())?;
        self.added.push((body, Addition::Force(force)));
        Ok(())
    }

    /// Adds a force in N at a point in world space.
    pub fn add_force_at_point(
        &mut self,
        body: RigidBodyHandle,
        force: impl Into<Vector>,
        point: impl Into<Vector>,
    ) -> Result<()> {
        let force = check::vector("force", force.into())?;
        let point = check::vector("point", point.into())?;
        self.added.push((body, Addition::ForceAtPoint(force, point)));
        Ok(())
    }

    /// Adds a torque in N·m.
    pub fn add_torque(&mut self, body: RigidBodyHandle, torque: AngVector) -> Result<()> {
        check::vector("torque", space::angular_parts(torque))?;
        self.added.push((body, Addition::Torque(torque)));
        Ok(())
    }

    /// Adds the force that gives the body an acceleration, in m/s².
    pub(super) fn accelerate(&mut self, body: RigidBodyHandle, acceleration: Vector) {
        self.added.push((body, Addition::Acceleration(acceleration)));
    }

    /// Gives each particle of one of Rapier's soft bodies the acceleration for its position, in m/s², at once.
    pub(super) fn accelerate_particles(
        &mut self,
        (handle, soft): (SoftBodyHandle, &mut SoftBody),
        acceleration: impl Fn(Vector) -> Vector,
    ) {
        self.soft_bodies.push((handle, soft.num_particles()));
        for index in 0..soft.num_particles() {
            let particle = &soft.particles()[index];
            self.particle_forces.push(particle.force());
            let force = acceleration(particle.position()) * particle.mass();
            if force.is_finite() {
                soft.add_particle_force(index, force, false);
            }
        }
    }

    /// Asks Rapier for at least this much extra work on the body's island.
    pub(crate) fn raise_effort(&mut self, body: RigidBodyHandle, effort: Effort) {
        self.added.push((body, Addition::Effort(effort)));
    }

    /// Puts the additions on their bodies, just before Rapier's step.
    pub(crate) fn apply(&mut self, RapierSets { bodies, .. }: &mut RapierSets<'_>) {
        for (handle, addition) in self.added.drain(..) {
            let Some(body) = bodies.get_mut(handle) else {
                continue;
            };
            let effort = Effort {
                substeps: body.additional_solver_iterations(),
                passes: body.additional_pgs_iterations(),
            };
            self.saved.push(Saved {
                body: handle,
                force: body.user_force(),
                torque: body.user_torque(),
                effort,
            });
            match addition {
                Addition::Force(force) => body.add_force(force, false),
                Addition::ForceAtPoint(force, point) => {
                    body.add_force_at_point(force, point, false)
                }
                Addition::Torque(torque) => body.add_torque(torque, false),
                Addition::Acceleration(acceleration) => {
                    let force = acceleration * body.mass();
                    if force.is_finite() {
                        body.add_force(force, false);
                    }
                }
                Addition::Effort(asked) => {
                    body.set_additional_solver_iterations(effort.substeps.max(asked.substeps));
                    body.set_additional_pgs_iterations(effort.passes.max(asked.passes));
                }
            }
        }
    }

    /// Puts back what the game had set. Subtracting the additions would leave rounding behind.
    pub(crate) fn restore(&mut self, RapierSets { bodies, soft_bodies, .. }: &mut RapierSets<'_>) {
        let mut saved = self.particle_forces.drain(..);
        for (handle, count) in self.soft_bodies.drain(..) {
            let mut soft = soft_bodies.get_mut(handle);
            soft.iter_mut().for_each(|soft| soft.reset_forces(false));
            for (index, force) in saved.by_ref().take(count).enumerate() {
                // It may have torn meanwhile.
                if let Some(soft) = soft.as_mut().filter(|soft| index < soft.num_particles()) {
                    soft.add_particle_force(index, force, false);
                }
            }
        }

        for saved in self.saved.drain(..).rev() {
            let Some(body) = bodies.get_mut(saved.body) else {
                continue;
            };
            body.set_additional_solver_iterations(saved.effort.substeps);
            body.set_additional_pgs_iterations(saved.effort.passes);
            if !body.is_dynamic() {
                continue;
            }
            body.reset_forces(false);
            body.reset_torques(false);
            // Rapier clears the forces of a body that went non-finite. They stay cleared.
            if saved.force.is_finite() {
                body.add_force(saved.force, false);
            }
            if space::angular_parts(saved.torque).iter().all(|t| t.is_finite()) {
                body.add_torque(saved.torque, false);
            }
        }
    }
}
