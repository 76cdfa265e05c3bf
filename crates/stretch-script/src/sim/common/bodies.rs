//! Building Rapier's own bodies.

use super::build::in_groups;
use super::rapier::*;
use super::shapes::build_shape;
use super::values::optional;
use super::{Named, Sim, space};
use crate::error::{Fault, Result, refuse, within};
use crate::scene::{Angular, BodyKind, BodyTable};

impl Sim {
    pub(super) fn add_body(&mut self, table: &BodyTable) -> Result<Named> {
        let angular = |field, value: &Option<Angular>| {
            value.as_ref().map_or(Ok(AngVector::default()), |value| space::angular(field, value))
        };
        let damping = within("damping", table.damping.unwrap_or(0.0), 0.0, 1e9)?;
        let mass = table.mass.map(|mass| within("mass", mass, 1e-9, 1e15)).transpose()?;
        let body = match table.kind {
            BodyKind::Dynamic => RigidBodyBuilder::dynamic(),
            BodyKind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
            BodyKind::Fixed if table.velocity.is_none() && table.angular_velocity.is_none() => {
                RigidBodyBuilder::fixed()
            }
            BodyKind::Fixed => {
                return Err(Fault::new("a fixed body has no velocity; make it kinematic"));
            }
        };
        let body = body
            .translation(optional("position", &table.position)?.unwrap_or_default())
            .rotation(angular("rotation", &table.rotation)?)
            .linvel(optional("velocity", &table.velocity)?.unwrap_or_default())
            .angvel(angular("angular_velocity", &table.angular_velocity)?)
            .linear_damping(damping)
            .angular_damping(damping)
            .gravity_scale(within("gravity_scale", table.gravity_scale.unwrap_or(1.0), -1e9, 1e9)?)
            .can_sleep(table.can_sleep.unwrap_or(true));

        let world = self.host.world_mut();
        let Some(shape) = &table.shape else {
            let surface = [
                ("friction", table.friction.is_some()),
                ("restitution", table.restitution.is_some()),
                ("sensor", table.sensor.is_some()),
                ("collision_groups", table.collision_groups.is_some()),
            ];
            refuse("without a `shape`", surface)?;
            return Ok(Named::Body(world.insert_body(body.additional_mass(mass.unwrap_or(1.0)))));
        };
        let collider = ColliderBuilder::new(build_shape(shape)?)
            .friction(within("friction", table.friction.unwrap_or(0.5), 0.0, 1e9)?)
            .restitution(within("restitution", table.restitution.unwrap_or(0.0), 0.0, 1.0)?)
            .sensor(table.sensor.unwrap_or(false))
            .mass(mass.unwrap_or(1.0));
        Ok(Named::Body(world.insert(body, in_groups!(collider, table)).0))
    }
}
