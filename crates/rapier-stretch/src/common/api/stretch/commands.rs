//! Carrying out commands.

use super::Stretch;
use super::common::objects::cloth::Cloth;
use super::common::objects::link::Link;
use super::common::objects::rope::{GripMut, Rope};
use super::common::objects::soft_body::SoftShell;
use super::common::rapier::*;
use super::view::StretchMut;
use crate::base::{Command, GripMode, Reply, Result, StretchError, Winch};

/// A request to the `stretch` capability.
pub type StretchCommand = Command<Vector>;

impl StretchMut<'_> {
    /// Carries out a command.
    pub fn execute(&mut self, command: &StretchCommand) -> Result<Reply> {
        use Command::*;
        match *command {
            Info {} => return Ok(Reply::Info(self.info())),
            SetQuality { quality } => self.set_quality(quality),
            SetEffort { effort } => self.set_effort(effort)?,
            SetParticleBudget { particles } => self.set_particle_budget(particles),
            SetAirDensity { air_density } => self.set_air_density(air_density)?,
            SetMaxRapierSubsteps { substeps } => self.set_max_rapier_substeps(substeps)?,

            ClothSetEffort { ref cloth, effort } => self.cloth_called(cloth)?.set_effort(effort)?,
            ClothPin { ref cloth, index, pinned: true } => self.cloth_called(cloth)?.pin(index)?,
            ClothPin { ref cloth, index, .. } => self.cloth_called(cloth)?.release(index)?,
            ClothMove { ref cloth, index, position } => {
                self.cloth_called(cloth)?.move_pin(index, position)?
            }
            ClothCut { ref cloth, ref blade } => {
                return self.cloth_called(cloth)?.cut(corners_of(blade)?).map(Reply::Torn);
            }
            ClothApplyImpulse { ref cloth, index, impulse } => {
                self.cloth_called(cloth)?.apply_impulse(index, impulse)?
            }
            ClothSetPoseLimits { ref cloth, ref pose, ref distances } => {
                self.cloth_called(cloth)?.set_pose_limits(pose, distances)?
            }
            ClothClearPoseLimits { ref cloth } => self.cloth_called(cloth)?.clear_pose_limits(),
            ClothRemove { ref cloth } => self.remove(self.cloth_named(cloth)?)?,

            LinkSet { ref link, setting, value } => {
                self.link_called(link)?.set(setting, Some(value))?
            }
            LinkClear { ref link, setting } => self.link_called(link)?.set(setting, None)?,
            LinkSetTensionOnly { ref link, tension_only } => {
                self.link_called(link)?.set_tension_only(tension_only)
            }
            LinkRemove { ref link } => self.remove(self.link_named(link)?)?,

            RopeCut { ref rope, distance } => {
                return self.cut_rope(self.rope_named(rope)?, distance).map(Reply::Piece);
            }
            RopeReel { ref rope, end, speed, max_force, min_length, max_length, ratchet } => {
                let winch = Winch { speed, max_force, min_length, max_length, ratchet };
                self.rope_called(rope)?.set_winch(end, winch)?
            }
            RopeMoveEnd { ref rope, end, position } => {
                self.rope_called(rope)?.move_end(end, position)?
            }
            RopeDetach { ref rope, end } => self.rope_called(rope)?.detach(end)?,
            RopeSet { ref rope, setting, value } => {
                self.rope_called(rope)?.set(setting, Some(value))?
            }
            RopeClear { ref rope, setting } => self.rope_called(rope)?.set(setting, None)?,
            RopeSetEffort { ref rope, effort } => self.rope_called(rope)?.set_effort(effort)?,
            RopeRemove { ref rope } => self.remove(self.rope_named(rope)?)?,

            GripHold { ref grip } => self.grip_called(grip)?.set_mode(GripMode::Hold)?,
            GripClimb { ref grip, speed } => {
                self.grip_called(grip)?.set_mode(GripMode::Climb { speed })?
            }
            GripSlide { ref grip, friction, brake } => {
                self.grip_called(grip)?.set_mode(GripMode::Slide { friction, brake })?
            }
            GripSetForce { ref grip, force } => self.grip_called(grip)?.set_force(force)?,
            GripSetVelocity { ref grip, velocity } => {
                self.grip_called(grip)?.set_velocity(velocity)?
            }
            GripStopAt { ref grip, position } => self.grip_called(grip)?.stop_at(position)?,
            GripRelease { ref grip } => self.remove(self.grip_named(grip)?)?,

            SoftShellSetPressure { ref soft_shell, pressure } => {
                self.shell_called(soft_shell)?.set_pressure(pressure)?
            }
            SoftShellSetEffort { ref soft_shell, effort } => {
                self.shell_called(soft_shell)?.set_effort(effort)?
            }
            SoftShellApplyImpulse { ref soft_shell, index, impulse } => {
                self.shell_called(soft_shell)?.apply_impulse(index, impulse)?
            }
            SoftShellRemove { ref soft_shell } => {
                self.remove(self.soft_shell_named(soft_shell)?)?
            }

            WindSetGusts { strength, period, seed } => {
                self.state.atmosphere.set_gusts(strength, period, seed)?
            }
            WindSet { velocity } => self.set_wind(velocity)?,
        }
        Ok(Reply::Done)
    }
}

impl Stretch {
    fn link_called(&mut self, name: &str) -> Result<&mut Link> {
        self.link_mut(self.link_named(name)?)
    }

    fn rope_called(&mut self, name: &str) -> Result<&mut Rope> {
        self.rope_mut(self.rope_named(name)?)
    }

    fn grip_called(&mut self, name: &str) -> Result<GripMut<'_>> {
        self.grip_mut(self.grip_named(name)?)
    }

    fn cloth_called(&mut self, name: &str) -> Result<&mut Cloth> {
        self.cloth_mut(self.cloth_named(name)?)
    }

    fn shell_called(&mut self, name: &str) -> Result<&mut SoftShell> {
        self.soft_shell_mut(self.soft_shell_named(name)?)
    }
}

fn corners_of(blade: &[Vector]) -> Result<[Vector; DIM]> {
    let count = format_args!("{} points", blade.len());
    blade.try_into().map_err(|_| StretchError::invalid("blade", count, format!("{DIM} points")))
}
