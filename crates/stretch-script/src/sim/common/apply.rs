//! Carrying out a scene's commands.

use rapier_stretch::{Command, Info};

use super::host::gravity_field;
use super::lib::{Breakable, ClothHandle, Gravity, Reply, StretchHost};
use super::rapier::{Pose, RigidBody, Vector};
use super::values::{optional, vector};
use super::{Sim, space};
use crate::error::{Fault, Result};
use crate::scene::{Angular, Coords, WorldCommand};

impl Sim {
    pub(super) fn apply_to_stretch(&mut self, command: &Command<Coords>) -> Result<Option<Info>> {
        let command = command.clone().try_map(|field, coords| vector(field, &coords))?;
        let mut stretch = self.host.stretch()?;
        if matches!(command, Command::WindSetGusts { .. }) && stretch.wind() == Vector::ZERO {
            return Err(Fault::new("`wind.set_gusts` has no meaning without a wind"));
        }
        let reply = stretch.execute(&command)?;
        if let Command::ShiftOrigin { new_origin } = command {
            self.shift_actors(new_origin);
        }
        Ok(match reply {
            Reply::Info(info) => Some(info),
            _ => None,
        })
    }

    pub(super) fn apply_to_world(&mut self, command: &WorldCommand) -> Result<()> {
        use WorldCommand::*;
        match command {
            Enable { name } => self.host.enable(name)?,
            Disable { name } => self.host.disable(name)?,
            Snapshot {} => self.snapshot = Some((self.host.snapshot(), self.actors.clone())),
            Restore {} => {
                let none = || Fault::new("`host.restore` needs a `host.snapshot` before it");
                let (host, actors) = self.snapshot.as_ref().ok_or_else(none)?;
                self.actors.clone_from(actors);
                self.host.restore(host)?
            }
            ShiftOrigin { new_origin } => {
                let new_origin = vector("new_origin", new_origin)?;
                self.shift_actors(new_origin);
                self.host.shift_origin(new_origin)?
            }
            Clear {} => self.host.clear(),
            SetGravity(table) => {
                self.host.capability_mut::<Gravity>()?.0.set_field(gravity_field(table)?)?
            }

            AddStrength { joint, break_force, break_torque } => {
                let breakable = Breakable::new(self.joint(joint)?).name(joint);
                self.watch(breakable.break_force(*break_force).break_torque(*break_torque))?
            }
            RemoveJoint { joint } => {
                let joint = self.joint(joint)?;
                self.host.world_mut().remove_impulse_joint(joint);
            }
            SetMotor { chain, hinge, speed, max_torque } => {
                self.chain(chain)?.set_motor(*hinge, *speed, *max_torque, self.host.world_mut())?
            }
            RemoveChain { chain } => self.chain(chain)?.remove(self.host.world_mut()),

            Attach { rope, end, on, anchor } => {
                let rope = self.object("rope", rope)?;
                let anchor = self.anchor(["on", "anchor"], on, anchor)?;
                self.host.stretch()?.attach_rope(rope, *end, anchor)?
            }
            PinTo { cloth, index, on, anchor } => {
                self.pin_to(self.object::<ClothHandle>("cloth", cloth)?.into(), *index, on, anchor)?
            }
            Pin { object, index, on, anchor } => self.pin(object, *index, on, anchor)?,
            TeleportSolid { solid, translation, rotation } => {
                let (solid, motion) =
                    (self.object("solid", solid)?, motion(translation, rotation)?);
                self.host.stretch()?.soft_solid_mut(solid)?.teleport(motion)?
            }
            TeleportCloth { cloth, translation, rotation } => {
                let cloth = self.object("cloth", cloth)?;
                self.host.stretch()?.cloth_mut(cloth)?.teleport(motion(translation, rotation)?)?
            }
            TeleportSoftBody { soft_body, translation, rotation } => {
                let (shell, motion) =
                    (self.object("soft_body", soft_body)?, motion(translation, rotation)?);
                self.host.stretch()?.soft_shell_mut(shell)?.teleport(motion)?
            }

            Play { skeleton, clip, fade, speed, looped } => self.actor(skeleton)?.play(
                clip,
                fade.unwrap_or(0.2),
                speed.unwrap_or(1.0),
                looped.unwrap_or(true),
            )?,
            Steer { skeleton, velocity, angular_velocity, ramp } => {
                self.actor(skeleton)?.steer(velocity, angular_velocity, ramp.unwrap_or(0.0))?
            }
            TeleportSkeleton { skeleton, position, rotation } => {
                self.actor(skeleton)?.teleport(position, rotation)?
            }

            SetVelocity { body, velocity } => {
                let body = self.body_that(body, "is not fixed", |body| !body.is_fixed())?;
                body.set_linvel(vector("velocity", velocity)?, true)
            }
            SetForce { body, force } => {
                let body = self.body_that(body, "is dynamic", RigidBody::is_dynamic)?;
                body.reset_forces(true);
                body.add_force(vector("force", force)?, true)
            }
            Teleport { body, position } => {
                let (body, position) = (self.body("body", body)?, vector("position", position)?);
                self.host.world_mut().bodies[body].set_translation(position, true)
            }
            Remove { body } => {
                let body = self.body("body", body)?;
                self.host.world_mut().remove_body(body);
            }
        }
        Ok(())
    }

    /// The body that the key `body` names. Rapier would ignore the command unless it `fits`.
    fn body_that(
        &mut self,
        name: &str,
        in_words: &str,
        fits: fn(&RigidBody) -> bool,
    ) -> Result<&mut RigidBody> {
        let handle = self.body("body", name)?;
        let body = Some(&mut self.host.world_mut().bodies[handle]).filter(|body| fits(body));
        body.ok_or_else(|| Fault::invalid("body", name, format!("a body that {in_words}")))
    }
}

fn motion(translation: &Option<Coords>, rotation: &Option<Angular>) -> Result<Pose> {
    if translation.is_none() && rotation.is_none() {
        return Err(Fault::new("give `translation`, `rotation` or both"));
    }
    let turn = rotation.as_ref().map(|turn| space::angular("rotation", turn)).transpose()?;
    let shift = optional("translation", translation)?.unwrap_or_default();
    Ok(Pose::new(shift, turn.unwrap_or_default()))
}
