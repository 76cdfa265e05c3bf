//! Building Rapier's own bodies.

use super::build::in_groups;
use super::rapier::*;
use super::shapes::build_shape;
use super::values::optional;
use super::{Named, Sim, space};
use crate::error::{Fault, Result, refuse, within};
use crate::scene::{Angular, BodyKind, BodyTable};

/// What a body is made of.
struct Material {
    mass: f32,
    friction: f32,
    restitution: f32,
}

impl Material {
    fn of(table: &BodyTable) -> Result<Self> {
        let mass = within("mass", table.mass.unwrap_or(BodyTable::MASS), 1e-9, 1e15)?;
        if table.shape.is_none() {
            let surface = [
                ("friction", table.friction.is_some()),
                ("restitution", table.restitution.is_some()),
                ("sensor", table.sensor.is_some()),
                ("collision_groups", table.collision_groups.is_some()),
                ("solver_groups", table.solver_groups.is_some()),
            ];
            refuse("without a `shape`", surface)?;
        }
        Ok(Self {
            mass,
            friction: within("friction", table.friction.unwrap_or(BodyTable::FRICTION), 0.0, 1e9)?,
            restitution: within(
                "restitution",
                table.restitution.unwrap_or(BodyTable::RESTITUTION),
                0.0,
                1.0,
            )?,
        })
    }
}

impl Sim {
    /// Gives the body that was built from `table` the material that this has now, if it is still there.
    pub(super) fn retune_body(&mut self, table: &BodyTable) -> Result<()> {
        let Material { mass, friction, restitution } = Material::of(table)?;
        let Some(Ok(handle)) = table.name.as_ref().map(|name| self.body("name", name)) else {
            return Ok(());
        };
        let world = self.host.world_mut();
        match world.bodies[handle].colliders().first() {
            Some(&collider) => {
                let collider = &mut world.colliders[collider];
                collider.set_mass(mass);
                collider.set_friction(friction);
                collider.set_restitution(restitution);
            }
            None => world.bodies[handle].set_additional_mass(mass, false),
        }
        world.wake_up(handle, true);
        Ok(())
    }

    pub(super) fn add_body(&mut self, table: &BodyTable) -> Result<Named> {
        let angular = |field, value: &Option<Angular>| {
            value.as_ref().map_or(Ok(AngVector::default()), |value| space::angular(field, value))
        };
        let damping = within("damping", table.damping.unwrap_or(0.0), 0.0, 1e9)?;
        let Material { mass, friction, restitution } = Material::of(table)?;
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
            let body = world.insert_body(body.additional_mass(mass));
            // Rapier would leave it with no mass until its first step.
            world.bodies[body].recompute_mass_properties_from_colliders(&world.colliders);
            return Ok(Named::Body(body));
        };
        let collider = ColliderBuilder::new(build_shape(shape)?)
            .friction(friction)
            .restitution(restitution)
            .sensor(table.sensor.unwrap_or(false))
            .mass(mass);
        let solver_groups = table.solver_groups.as_ref().map(super::values::groups).transpose()?;
        let collider = collider.solver_groups(solver_groups.unwrap_or(InteractionGroups::all()));
        Ok(Named::Body(world.insert(body, in_groups!(collider, table)).0))
    }
}
