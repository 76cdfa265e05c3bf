//! Carrying out commands.

use std::fmt;

use super::Stretch;
use super::common::objects::bone_chain::BoneChain;
use super::common::objects::cloth::Cloth;
use super::common::objects::garment::Garment;
use super::common::objects::link::Link;
use super::common::objects::rope::{GripMut, Rope};
use super::common::objects::soft_body::SoftShell;
use super::common::objects::solid::SoftSolid;
use super::common::rapier::*;
use super::common::space;
use super::common::world::Anchor;
use super::view::StretchMut;
use crate::base::{
    Command, GripMode, Holder, Reply, Result, SettingInfo, SettingValue, StretchError, Turn, Winch,
    check,
};

/// A request to the `stretch` capability.
pub type StretchCommand = Command<Vector>;

impl StretchMut<'_> {
    /// Carries out a command.
    pub fn execute(&mut self, command: &StretchCommand) -> Result<Reply> {
        use Command::*;
        match *command {
            Info {} => return Ok(Reply::Info(self.info())),
            Clear {} => self.clear(),
            ShiftOrigin { new_origin } => self.shift_origin(new_origin)?,
            SetQuality { quality } => self.set_quality(quality),
            SetEffort { effort } => self.set_effort(effort)?,
            SetParticleBudget { particles } => self.set_particle_budget(particles),
            SetWorkLimit { operations } => self.set_work_limit(operations),
            SetObjectEffort { object, effort } => self.set_effort_of(object, effort)?,
            SetFrozen { cloth, frozen } => self.set_frozen(cloth, frozen)?,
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
            ClothSet { ref cloth, setting, value } => {
                self.cloth_called(cloth)?.set_setting(setting, value)?
            }
            ClothClear { ref cloth, setting } => {
                self.cloth_called(cloth)?.set_setting(setting, cleared(setting, setting.info())?)?
            }
            ClothPinTo { ref cloth, index, ref on, anchor } => {
                self.pin_to(self.cloth_named(cloth)?, index, self.anchor_on(on.as_ref(), anchor)?)?
            }
            ClothTeleport { ref cloth, translation, rotation } => {
                self.cloth_called(cloth)?.teleport(motion(translation, rotation)?)?
            }
            ClothRemove { ref cloth } => self.remove(self.cloth_named(cloth)?)?,

            LinkSet { ref link, setting, value } => {
                self.link_called(link)?.set_setting(setting, value)?
            }
            LinkClear { ref link, setting } => {
                self.link_called(link)?.set_setting(setting, cleared(setting, setting.info())?)?
            }
            LinkSetValue { ref link, setting, value } => {
                self.link_called(link)?.set_setting(setting, value)?
            }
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
            RopeClamp { ref rope, end } => self.clamp_rope(self.rope_named(rope)?, end)?,
            RopeUnclamp { ref rope, end } => self.rope_called(rope)?.unclamp(end)?,
            RopeTurnClamp { ref rope, end, turn } => {
                self.rope_called(rope)?.turn_clamp(end, angular("turn", turn)?)?
            }
            RopeSet { ref rope, setting, value } => {
                self.rope_called(rope)?.set_setting(setting, value)?
            }
            RopeClear { ref rope, setting } => {
                self.rope_called(rope)?.set_setting(setting, cleared(setting, setting.info())?)?
            }
            RopeSetValue { ref rope, setting, value } => {
                self.rope_called(rope)?.set_setting(setting, value)?
            }
            RopeAttach { ref rope, end, ref on, anchor } => {
                self.attach_rope(self.rope_named(rope)?, end, self.anchor_on(on.as_ref(), anchor)?)?
            }
            RopeApplyImpulse { ref rope, distance, impulse } => {
                self.rope_called(rope)?.apply_impulse(distance, impulse)?
            }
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
            SoftShellSet { ref soft_shell, setting, value } => {
                self.shell_called(soft_shell)?.set_setting(setting, value)?
            }
            SoftShellTeleport { ref soft_shell, translation, rotation } => {
                self.shell_called(soft_shell)?.teleport(motion(translation, rotation)?)?
            }
            SoftShellRemove { ref soft_shell } => {
                self.remove(self.soft_shell_named(soft_shell)?)?
            }

            SoftSolidSet { ref solid, setting, value } => {
                self.solid_called(solid)?.set_setting(setting, value)?
            }
            SoftSolidApplyImpulse { ref solid, index, impulse } => {
                self.solid_called(solid)?.apply_impulse(index, impulse)?
            }
            SoftSolidTeleport { ref solid, translation, rotation } => {
                self.solid_called(solid)?.teleport(motion(translation, rotation)?)?
            }
            SoftSolidRemove { ref solid } => self.remove(self.soft_solid_named(solid)?)?,

            Pin { ref object, index, on: None, anchor: None } => {
                let object = self.object_called(object)?;
                self.state.objects.wake_particle_body(object)?.pin(index)?
            }
            Pin { ref object, index, ref on, anchor } => {
                let (object, anchor) =
                    (self.object_called(object)?, self.anchor_on(on.as_ref(), anchor)?);
                self.pin_particle(object, index, anchor)?
            }
            Release { ref object, index } => self.release(object, index)?,
            Drive { ref object, force, torque } => {
                self.drive(object, force.unwrap_or_default(), angular_or_zero("torque", torque)?)?
            }

            SetViewpoint { position } => self.set_viewpoint(position)?,
            SkeletonResetToPose { ref skeleton } => {
                let skeleton = self.skeleton_named(skeleton)?;
                self.reset_to_pose(skeleton)?
            }
            SkeletonRemove { ref skeleton } => self.remove(self.skeleton_named(skeleton)?)?,
            GarmentSet { ref garment, setting, value } => {
                self.garment_called(garment)?.set_setting(setting, value)?
            }
            GarmentSetWind { ref garment, velocity } => {
                self.garment_called(garment)?.set_wind(velocity)?
            }
            GarmentResetToPose { ref garment } => self.garment_called(garment)?.reset_to_pose(),
            GarmentPaint { ref garment, paint, ref values } => {
                self.garment_called(garment)?.set_paint(paint, values.iter().copied())?
            }
            GarmentRemove { ref garment } => self.remove(self.garment_named(garment)?)?,
            BoneChainSet { ref bone_chain, setting, value } => {
                self.chain_called(bone_chain)?.set_setting(setting, value)?
            }
            BoneChainSetWind { ref bone_chain, velocity } => {
                self.chain_called(bone_chain)?.set_wind(velocity)?
            }
            BoneChainResetToPose { ref bone_chain } => {
                self.chain_called(bone_chain)?.reset_to_pose()
            }
            BoneChainRemove { ref bone_chain } => {
                self.remove(self.bone_chain_named(bone_chain)?)?
            }

            BodyTeleport { body, position } => self.teleport_body(body, position)?,
            Cut { ref blade } => return self.cut(corners_of(blade)?).map(Reply::Cuts),
            WindSetGusts { strength, period, seed } => {
                self.state.atmosphere.set_gusts(strength, period, seed)?
            }
            WindSet { velocity } => self.set_wind(velocity)?,
        }
        Ok(Reply::Done)
    }

    fn teleport_body(&mut self, (index, generation): (u32, u32), position: Vector) -> Result<()> {
        let position = check::vector("position", position)?;
        let gone = || StretchError::StaleBody {
            field: "body",
            handle: format!("{:?}", (index, generation)),
        };
        let body = self.world.bodies.get_mut(RigidBodyHandle::from_raw_parts(index, generation));
        body.ok_or_else(gone)?.set_translation(position, true);
        Ok(())
    }
}

impl Stretch {
    /// The anchor that the fields `on` and `anchor` of a command stand for.
    fn anchor_on(&self, on: Option<&Holder>, point: Option<Vector>) -> Result<Anchor> {
        if let Some(&Holder::Body(index, generation)) = on {
            return Ok(Anchor::on(
                RigidBodyHandle::from_raw_parts(index, generation),
                point.unwrap_or_default(),
            ));
        }
        let allowed = "a world point, unless `on` is a body";
        let point =
            point.ok_or_else(|| StretchError::invalid("anchor", format_args!("left out"), allowed));
        let Some(Holder::Object(name)) = on else { return point.map(Anchor::from) };
        let unknown =
            || StretchError::invalid("on", name, "the name of a rope, a cloth or a soft body");
        self.anchor_near(*self.state.objects.names.get(name.as_str()).ok_or_else(unknown)?, point?)
    }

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

    fn garment_called(&mut self, name: &str) -> Result<&mut Garment> {
        self.garment_mut(self.garment_named(name)?)
    }

    fn chain_called(&mut self, name: &str) -> Result<&mut BoneChain> {
        self.bone_chain_mut(self.bone_chain_named(name)?)
    }

    fn solid_called(&mut self, name: &str) -> Result<&mut SoftSolid> {
        self.soft_solid_mut(self.soft_solid_named(name)?)
    }

    fn object_called(&self, name: &str) -> Result<crate::ObjectHandle> {
        let unknown = || StretchError::invalid("object", name, "the name of an object");
        self.state.objects.names.get(name).copied().ok_or_else(unknown)
    }

    fn release(&mut self, object: &str, index: Option<usize>) -> Result<()> {
        let body = self.state.objects.wake_particle_body(self.object_called(object)?)?;
        let pins = index.map_or_else(|| body.pins.keys().copied().collect(), |index| vec![index]);
        pins.into_iter().try_for_each(|index| body.release(index))
    }

    fn drive(&mut self, object: &str, force: Vector, torque: AngVector) -> Result<()> {
        let drive = match self.object_called(object)? {
            crate::ObjectHandle::SoftShell(it) => &mut self.soft_shell_mut(it)?.drive,
            crate::ObjectHandle::SoftSolid(it) => &mut self.soft_solid_mut(it)?.drive,
            _ => {
                return Err(StretchError::invalid(
                    "object",
                    object,
                    "the name of a soft body or a solid",
                ));
            }
        };
        drive.set_force(force).and_then(|()| drive.set_torque(torque))
    }

    fn shell_called(&mut self, name: &str) -> Result<&mut SoftShell> {
        self.soft_shell_mut(self.soft_shell_named(name)?)
    }
}

fn corners_of(blade: &[Vector]) -> Result<[Vector; DIM]> {
    let count = format_args!("{} points", blade.len());
    blade.try_into().map_err(|_| StretchError::invalid("blade", count, format!("{DIM} points")))
}

impl From<RigidBodyHandle> for Holder {
    fn from(body: RigidBodyHandle) -> Self {
        let (index, generation) = body.into_raw_parts();
        Self::Body(index, generation)
    }
}

/// No value, if `setting` can have none.
fn cleared(setting: impl fmt::Debug, info: &SettingInfo) -> Result<SettingValue> {
    let allowed = "a limit, or another setting that can have no value";
    check::require(info.is_optional, "setting", setting, allowed).map(|_| SettingValue::None)
}

fn motion(translation: Option<Vector>, rotation: Option<Turn>) -> Result<Pose> {
    let turn = angular_or_zero("rotation", rotation)?;
    Ok(Pose::new(check::vector("translation", translation.unwrap_or_default())?, turn))
}

fn angular_or_zero(field: &'static str, turn: Option<Turn>) -> Result<AngVector> {
    turn.map_or(Ok(AngVector::default()), |turn| angular(field, turn))
}

fn angular(field: &'static str, turn: Turn) -> Result<AngVector> {
    let parts: &[f32] = match &turn {
        Turn::Angle(angle) => std::slice::from_ref(angle),
        Turn::AxisAngle(parts) => parts,
    };
    let allowed = "an angle in 2D, and axis × angle in 3D";
    let turn = parts.try_into().map_err(|_| StretchError::invalid(field, parts, allowed))?;
    Ok(space::angular_from(check::vector::<[f32; ANG_DIM], ANG_DIM>(field, turn)?))
}
