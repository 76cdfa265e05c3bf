//! Changing the type of a command's vectors.

use super::Command;

impl<V> Command<V> {
    /// The same command with another vector type. `convert` is given each vector and its field's name.
    pub fn try_map<W, E>(
        self,
        mut convert: impl FnMut(&'static str, V) -> Result<W, E>,
    ) -> Result<Command<W>, E> {
        use Command::*;
        let mut convert_all = |field, vectors: Vec<V>| -> Result<Vec<W>, E> {
            vectors.into_iter().map(|vector| convert(field, vector)).collect()
        };
        Ok(match self {
            ClothCut { cloth, blade } => ClothCut { cloth, blade: convert_all("blade", blade)? },
            ClothSetPoseLimits { cloth, pose, distances } => {
                ClothSetPoseLimits { cloth, pose: convert_all("pose", pose)?, distances }
            }
            ClothMove { cloth, index, position } => {
                ClothMove { cloth, index, position: convert("position", position)? }
            }
            ClothApplyImpulse { cloth, index, impulse } => {
                ClothApplyImpulse { cloth, index, impulse: convert("impulse", impulse)? }
            }
            RopeMoveEnd { rope, end, position } => {
                RopeMoveEnd { rope, end, position: convert("position", position)? }
            }
            GripSetForce { grip, force } => GripSetForce { grip, force: convert("force", force)? },
            GripSetVelocity { grip, velocity } => {
                GripSetVelocity { grip, velocity: convert("velocity", velocity)? }
            }
            GripStopAt { grip, position } => {
                GripStopAt { grip, position: convert("position", position)? }
            }
            SoftShellApplyImpulse { soft_shell, index, impulse } => {
                SoftShellApplyImpulse { soft_shell, index, impulse: convert("impulse", impulse)? }
            }
            WindSet { velocity } => WindSet { velocity: convert("velocity", velocity)? },

            RopeAttach { rope, end, on, anchor } => RopeAttach {
                rope,
                end,
                on,
                anchor: anchor.map(|it| convert("anchor", it)).transpose()?,
            },
            RopeApplyImpulse { rope, distance, impulse } => {
                RopeApplyImpulse { rope, distance, impulse: convert("impulse", impulse)? }
            }
            ClothPinTo { cloth, index, on, anchor } => ClothPinTo {
                cloth,
                index,
                on,
                anchor: anchor.map(|it| convert("anchor", it)).transpose()?,
            },
            ClothTeleport { cloth, translation, rotation } => {
                let translation = translation.map(|it| convert("translation", it)).transpose()?;
                ClothTeleport { cloth, translation, rotation }
            }
            SoftShellTeleport { soft_shell, translation, rotation } => {
                let translation = translation.map(|it| convert("translation", it)).transpose()?;
                SoftShellTeleport { soft_shell, translation, rotation }
            }
            BodyTeleport { body, position } => {
                BodyTeleport { body, position: convert("position", position)? }
            }
            Cut { blade } => Cut { blade: convert_all("blade", blade)? },
            SetViewpoint { position } => {
                SetViewpoint { position: position.map(|it| convert("position", it)).transpose()? }
            }
            GarmentSetWind { garment, velocity } => {
                GarmentSetWind { garment, velocity: convert("velocity", velocity)? }
            }
            BoneChainSetWind { bone_chain, velocity } => {
                BoneChainSetWind { bone_chain, velocity: convert("velocity", velocity)? }
            }
            SoftSolidApplyImpulse { solid, index, impulse } => {
                SoftSolidApplyImpulse { solid, index, impulse: convert("impulse", impulse)? }
            }
            SoftSolidTeleport { solid, translation, rotation } => {
                let translation = translation.map(|it| convert("translation", it)).transpose()?;
                SoftSolidTeleport { solid, translation, rotation }
            }
            Pin { object, index, on, anchor } => {
                let anchor = anchor.map(|it| convert("anchor", it)).transpose()?;
                Pin { object, index, on, anchor }
            }
            Drive { object, force, torque } => {
                Drive { object, force: force.map(|it| convert("force", it)).transpose()?, torque }
            }
            // The rest have no vector.
            LinkSetValue { link, setting, value } => LinkSetValue { link, setting, value },
            RopeSetValue { rope, setting, value } => RopeSetValue { rope, setting, value },
            ClothSet { cloth, setting, value } => ClothSet { cloth, setting, value },
            ClothClear { cloth, setting } => ClothClear { cloth, setting },
            SoftShellSet { soft_shell, setting, value } => {
                SoftShellSet { soft_shell, setting, value }
            }
            Info {} => Info {},
            Clear {} => Clear {},
            ShiftOrigin { new_origin } => {
                ShiftOrigin { new_origin: convert("new_origin", new_origin)? }
            }
            SetQuality { quality } => SetQuality { quality },
            SetEffort { effort } => SetEffort { effort },
            SetParticleBudget { particles } => SetParticleBudget { particles },
            SetWorkLimit { operations } => SetWorkLimit { operations },
            SetObjectEffort { object, effort } => SetObjectEffort { object, effort },
            SetFrozen { cloth, frozen } => SetFrozen { cloth, frozen },
            SetAirDensity { air_density } => SetAirDensity { air_density },
            SetMaxRapierSubsteps { substeps } => SetMaxRapierSubsteps { substeps },
            ClothSetEffort { cloth, effort } => ClothSetEffort { cloth, effort },
            ClothPin { cloth, index, pinned } => ClothPin { cloth, index, pinned },
            ClothClearPoseLimits { cloth } => ClothClearPoseLimits { cloth },
            ClothRemove { cloth } => ClothRemove { cloth },
            LinkSet { link, setting, value } => LinkSet { link, setting, value },
            LinkClear { link, setting } => LinkClear { link, setting },
            LinkSetTensionOnly { link, tension_only } => LinkSetTensionOnly { link, tension_only },
            LinkRemove { link } => LinkRemove { link },
            RopeCut { rope, distance } => RopeCut { rope, distance },
            RopeReel { rope, end, speed, max_force, min_length, max_length, ratchet } => {
                RopeReel { rope, end, speed, max_force, min_length, max_length, ratchet }
            }
            RopeClamp { rope, end } => RopeClamp { rope, end },
            RopeUnclamp { rope, end } => RopeUnclamp { rope, end },
            RopeTurnClamp { rope, end, turn } => RopeTurnClamp { rope, end, turn },
            RopeDetach { rope, end } => RopeDetach { rope, end },
            RopeSet { rope, setting, value } => RopeSet { rope, setting, value },
            RopeClear { rope, setting } => RopeClear { rope, setting },
            RopeSetEffort { rope, effort } => RopeSetEffort { rope, effort },
            RopeRemove { rope } => RopeRemove { rope },
            GripHold { grip } => GripHold { grip },
            GripClimb { grip, speed } => GripClimb { grip, speed },
            GripSlide { grip, friction, brake } => GripSlide { grip, friction, brake },
            GripRelease { grip } => GripRelease { grip },
            SoftShellSetPressure { soft_shell, pressure } => {
                SoftShellSetPressure { soft_shell, pressure }
            }
            SoftShellSetEffort { soft_shell, effort } => SoftShellSetEffort { soft_shell, effort },
            SoftShellRemove { soft_shell } => SoftShellRemove { soft_shell },
            SoftSolidSet { solid, setting, value } => SoftSolidSet { solid, setting, value },
            SoftSolidRemove { solid } => SoftSolidRemove { solid },
            Release { object, index } => Release { object, index },
            SkeletonResetToPose { skeleton } => SkeletonResetToPose { skeleton },
            SkeletonRemove { skeleton } => SkeletonRemove { skeleton },
            GarmentSet { garment, setting, value } => GarmentSet { garment, setting, value },
            GarmentResetToPose { garment } => GarmentResetToPose { garment },
            GarmentRemove { garment } => GarmentRemove { garment },
            GarmentPaint { garment, paint, values } => GarmentPaint { garment, paint, values },
            BoneChainSet { bone_chain, setting, value } => {
                BoneChainSet { bone_chain, setting, value }
            }
            BoneChainResetToPose { bone_chain } => BoneChainResetToPose { bone_chain },
            BoneChainRemove { bone_chain } => BoneChainRemove { bone_chain },
            WindSetGusts { strength, period, seed } => WindSetGusts { strength, period, seed },
        })
    }
}
