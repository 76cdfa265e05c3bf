//! Carrying out a scene's commands.

use rapier_stretch::{Command, Info};

use super::Sim;
use super::build::gravity_field;
use super::lib::{Gravity, Reply, StretchHost};
use super::rapier::RigidBody;
use super::values::vector;
use crate::error::Result;
use crate::scene::{Coords, WorldCommand};

impl Sim {
    pub(super) fn apply_to_stretch(&mut self, command: &Command<Coords>) -> Result<Option<Info>> {
        let command = command.clone().try_map(|field, coords| vector(field, &coords))?;
        Ok(match self.host.stretch()?.execute(&command)? {
            Reply::Info(info) => Some(info),
            _ => None,
        })
    }

    pub(super) fn apply_to_world(&mut self, command: &WorldCommand) -> Result<()> {
        match command {
            WorldCommand::Enable { name } => self.host.enable(name)?,
            WorldCommand::Disable { name } => self.host.disable(name)?,
            WorldCommand::SetGravity(table) => {
                self.host.capability_mut::<Gravity>()?.0.set_field(gravity_field(table)?)?;
            }
            WorldCommand::SetMotor { chain, hinge, speed, max_torque } => {
                self.chain(chain)?.set_motor(*hinge, *speed, *max_torque, self.host.world_mut())?;
            }
            WorldCommand::Attach { rope, end, on, anchor } => {
                self.named(rope)?;
                let anchor = self.anchor(["on", "anchor"], on, anchor)?;
                let mut stretch = self.host.stretch()?;
                stretch.attach_rope(stretch.rope_named(rope)?, *end, anchor)?;
            }
            WorldCommand::SetVelocity { body, velocity } => {
                self.body_mut(body)?.set_linvel(vector("velocity", velocity)?, true);
            }
            WorldCommand::SetForce { body, force } => {
                let (body, force) = (self.body_mut(body)?, vector("force", force)?);
                body.reset_forces(true);
                body.add_force(force, true);
            }
            WorldCommand::Teleport { body, position } => {
                self.body_mut(body)?.set_translation(vector("position", position)?, true);
            }
            WorldCommand::Remove { body } => {
                let body = self.body("body", body)?;
                self.host.world_mut().remove_body(body);
            }
        }
        Ok(())
    }

    fn body_mut(&mut self, name: &str) -> Result<&mut RigidBody> {
        let body = self.body("body", name)?;
        Ok(&mut self.host.world_mut().bodies[body])
    }
}
