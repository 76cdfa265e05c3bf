//! The mechanical energy of a whole world.

use super::Stretch;
use super::common::api::host::PhysicsHost;
use super::common::coupling::is_movable;
use super::common::rapier::*;
use super::common::world::wide;
use super::view::StretchHost;
use crate::base::Result;

/// The mechanical energy of every dynamic body and every object, in J.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Energy {
    /// Of motion and spin.
    pub kinetic: f64,
    /// Of height in a uniform gravity, counted from the origin.
    pub potential: f64,
    /// Stored in links, ropes, cloths, soft bodies and solids.
    pub elastic: f64,
}

impl Energy {
    /// The sum of the three.
    pub fn total(&self) -> f64 {
        self.kinetic + self.potential + self.elastic
    }

    fn add_masses(&mut self, masses: impl Iterator<Item = (f32, Vector, Vector)>, gravity: Vector) {
        for (mass, position, velocity) in masses {
            self.kinetic += 0.5 * f64::from(mass) * wide(velocity).norm_squared();
            self.potential -= f64::from(mass) * wide(gravity).dot(&wide(position));
        }
    }
}

/// Energy.
impl Stretch {
    /// The energy of the dynamic `bodies` and of all its objects, under the uniform `gravity` in m/s². With nothing
    /// to drive the world, the total should never rise.
    ///
    /// It leaves out faulted objects, Rapier's own springs and soft bodies, and any `gravity` field. It visits every
    /// particle, so it costs about as much as a step.
    pub fn energy(&self, bodies: &RigidBodySet, gravity: impl Into<Vector>) -> Energy {
        let (gravity, mut energy) = (gravity.into(), Energy::default());
        for (_, body) in bodies.iter().filter(|(_, body)| is_movable(body)) {
            let weight = wide(gravity) * f64::from(body.mass() * body.gravity_scale());
            energy.kinetic += f64::from(body.kinetic_energy());
            energy.potential -= weight.dot(&wide(body.center_of_mass()));
        }
        for (_, rope) in self.ropes().filter(|(_, rope)| !rope.is_faulted()) {
            let nodes = rope.masses().zip(rope.positions()).zip(rope.velocities());
            energy.add_masses(nodes.map(|((m, &x), v)| (m, x, v)), gravity * rope.gravity_scale());
            energy.add_masses(rope.riders(), gravity);
            energy.kinetic += rope.spin_energy();
        }
        for (_, body) in self.state.objects.all_particle_bodies().filter(|(_, it)| !it.faulted) {
            let particles = body.masses.iter().zip(body.positions()).zip(body.velocities());
            energy.add_masses(
                particles.map(|((&m, &x), v)| (m, x, v)),
                gravity * body.dynamics.gravity_scale,
            );
        }
        let links = self.links().map(|(_, it)| it.elastic_energy());
        let ropes = self.ropes().map(|(_, it)| it.elastic_energy());
        let cloths = self.cloths().map(|(_, it)| it.elastic_energy());
        let soft_bodies = self.soft_shells().map(|(_, it)| it.elastic_energy());
        let solids = self.soft_solids().map(|(_, it)| it.elastic_energy());
        energy.elastic =
            links.chain(ropes).chain(cloths).chain(soft_bodies).chain(solids).map(f64::from).sum();
        energy
    }
}

impl PhysicsHost {
    /// The [energy](Stretch::energy) of its world and of its `stretch` capability, which must be registered.
    pub fn energy(&self) -> Result<Energy> {
        Ok(self.stretch_ref()?.energy(&self.world().bodies, self.world().gravity))
    }
}
