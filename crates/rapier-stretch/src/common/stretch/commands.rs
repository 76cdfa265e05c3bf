//! Carrying out commands.

use super::super::rapier::{DIM, Vector};
use super::super::{GripMut, Rope, StretchCommand, Wind};
use super::{Stretch, StretchMut};
use crate::error::{Result, StretchError};
use crate::{ClothInfo, Command, GripMode, Info, Reply, SoftShellInfo, TensionInfo, Winch};

impl StretchMut<'_> {
    /// Carries out a command.
    pub fn execute(&mut self, command: &StretchCommand) -> Result<Reply> {
        match *command {
            Command::Info {} => return Ok(Reply::Info(self.info())),
            Command::SetQuality { quality } => self.set_quality(quality),
            Command::SetEffort { effort } => self.set_effort(effort)?,
            Command::SetParticleBudget { particles } => self.set_particle_budget(particles),
            Command::ClothSetEffort { ref cloth, effort } => {
                let cloth = self.cloth_named(cloth)?;
                self.cloth_mut(cloth)?.set_effort(effort)?;
            }
            Command::ClothPin { ref cloth, index, pinned } => {
                let cloth = self.cloth_named(cloth)?;
                let cloth = self.cloth_mut(cloth)?;
                if pinned { cloth.pin(index)? } else { cloth.release(index)? }
            }
            Command::ClothMove { ref cloth, index, position } => {
                let cloth = self.cloth_named(cloth)?;
                self.cloth_mut(cloth)?.move_pin(index, position)?;
            }
            Command::ClothCut { ref cloth, ref blade } => {
                let count = format_args!("{} points", blade.len());
                let wrong = |_| StretchError::invalid("blade", count, format!("{DIM} points"));
                let blade: [Vector; DIM] = blade[..].try_into().map_err(wrong)?;
                let cloth = self.cloth_named(cloth)?;
                self.cloth_mut(cloth)?.cut(blade)?;
            }
            Command::LinkSet { ref link, setting, value } => {
                let link = self.link_named(link)?;
                self.link_mut(link)?.set(setting, value)?;
            }
            Command::RopeCut { ref rope, distance } => {
                self.cut_rope(self.rope_named(rope)?, distance)?;
            }
            Command::RopeReel {
                ref rope,
                end,
                speed,
                max_force,
                min_length,
                max_length,
                ratchet,
            } => {
                let winch = Winch { speed, max_force, min_length, max_length, ratchet };
                self.rope_called(rope)?.set_winch(end, winch)?;
            }
            Command::RopeMoveEnd { ref rope, end, position } => {
                self.rope_called(rope)?.move_end(end, position)?
            }
            Command::RopeDetach { ref rope, end } => self.rope_called(rope)?.detach(end)?,
            Command::RopeRemove { ref rope } => self.remove(self.rope_named(rope)?)?,
            Command::GripHold { ref grip } => self.grip_called(grip)?.set_mode(GripMode::Hold)?,
            Command::GripClimb { ref grip, speed } => {
                self.grip_called(grip)?.set_mode(GripMode::Climb { speed })?
            }
            Command::GripSlide { ref grip, friction, brake } => {
                self.grip_called(grip)?.set_mode(GripMode::Slide { friction, brake })?;
            }
            Command::GripSetForce { ref grip, force } => {
                self.grip_called(grip)?.set_force(force)?
            }
            Command::GripSetVelocity { ref grip, velocity } => {
                self.grip_called(grip)?.set_velocity(velocity)?
            }
            Command::GripStopAt { ref grip, position } => {
                self.grip_called(grip)?.stop_at(position)?
            }
            Command::GripRelease { ref grip } => self.remove(self.grip_named(grip)?)?,
            Command::SoftBodySetPressure { ref soft_body, pressure } => {
                let shell = self.soft_shell_named(soft_body)?;
                self.soft_shell_mut(shell)?.set_pressure(pressure)?;
            }
            Command::WindSetGusts { strength, period, seed } => {
                let wind = Wind::steady(self.wind()).gusts(strength, period, seed);
                self.set_wind(wind)?;
            }
            Command::WindSet { velocity } => self.set_wind(velocity)?,
        }
        Ok(Reply::Done)
    }

    fn rope_called(&mut self, name: &str) -> Result<&mut Rope> {
        let rope = self.rope_named(name)?;
        self.rope_mut(rope)
    }

    fn grip_called(&mut self, name: &str) -> Result<GripMut<'_>> {
        let grip = self.grip_named(name)?;
        self.grip_mut(grip)
    }
}

/// Links and ropes have the same readings.
macro_rules! tension_info {
    ($objects:expr) => {
        $objects
            .map(|(_, object)| TensionInfo {
                name: object.name().map(String::from),
                length: object.length(),
                rest_length: object.rest_length(),
                strain: object.strain(),
                plastic_set: object.plastic_set(),
                force: object.force(),
            })
            .collect()
    };
}

impl Stretch {
    /// A report on every object and on the particle budget: the answer to `stretch.info`.
    pub fn info(&self) -> Info {
        let cloths = self.cloths().map(|(_, cloth)| ClothInfo {
            name: cloth.name().map(String::from),
            particles: cloth.positions().len(),
            stepped: cloth.is_stepped(),
            strain: cloth.strain(),
            torn: cloth.torn(),
            pieces: cloth.pieces(),
        });
        let soft_shells = self.soft_shells().map(|(_, shell)| SoftShellInfo {
            name: shell.name().map(String::from),
            particles: shell.positions().len(),
            volume_ratio: shell.volume_ratio(),
        });
        Info {
            links: tension_info!(self.links()),
            ropes: tension_info!(self.ropes()),
            cloths: cloths.collect(),
            soft_shells: soft_shells.collect(),
            particles: self.particles(),
            lanes: self.lane_width().count(),
        }
    }
}
