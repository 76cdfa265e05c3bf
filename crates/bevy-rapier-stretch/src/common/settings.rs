//! The library's settings, as fields that can be reflected.

use std::convert::Infallible;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use rapier_stretch::{ObjectHandle, SettingValue, StretchError};

use super::bevy_rapier::prelude::{CollisionGroups, Friction, GravityScale, SolverGroups};
use super::plain::{self, Stretch};
use super::rapier::InteractionGroups;
use crate::{ClothPreset, ComponentError, LinkPreset};

/// The settings that bevy_rapier has components for.
#[derive(QueryData)]
pub(crate) struct SharedComponents {
    friction: Option<&'static Friction>,
    gravity_scale: Option<&'static GravityScale>,
    collision_groups: Option<&'static CollisionGroups>,
    solver_groups: Option<&'static SolverGroups>,
}

/// Their values, by name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Shared([(&'static str, SettingValue); 4]);

impl From<SharedComponentsItem<'_, '_>> for Shared {
    fn from(it: SharedComponentsItem) -> Self {
        Self([
            ("friction", given(it.friction.map(|friction| friction.coefficient))),
            ("gravity_scale", given(it.gravity_scale.map(|scale| scale.0))),
            ("collision_groups", given(it.collision_groups.copied().map(InteractionGroups::from))),
            ("solver_groups", given(it.solver_groups.copied().map(InteractionGroups::from))),
        ])
    }
}

fn given(value: Option<impl Into<SettingValue>>) -> SettingValue {
    value.map_or(SettingValue::Default, Into::into)
}

/// The settings of one kind of object.
pub(crate) trait Settings: Copy + PartialEq + Send + Sync {
    type Setting: Copy + PartialEq;
    type Builder;

    /// Every setting with its value, and whether a change to it takes a new object.
    fn values(&self, shared: &Shared) -> Vec<(Self::Setting, SettingValue, bool)>;

    fn give(
        builder: Self::Builder,
        setting: Self::Setting,
        value: SettingValue,
    ) -> Result<Self::Builder, StretchError>;

    fn set(
        stretch: &mut Stretch,
        object: ObjectHandle,
        setting: Self::Setting,
        value: SettingValue,
    ) -> Result<(), StretchError>;
}

/// All the settings of an object: its component's, and those in bevy_rapier's components.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Material<S>(pub S, pub Shared);

impl<S: Settings> Material<S> {
    pub fn configure(&self, builder: S::Builder) -> Result<S::Builder, StretchError> {
        let mut values = self.0.values(&self.1).into_iter();
        values.try_fold(builder, |builder, (setting, value, _)| S::give(builder, setting, value))
    }

    /// Whether it differs from `old` in a setting that decides which particles there are.
    pub fn needs_new_object(&self, old: &Self) -> bool {
        self.changes(old).any(|(_, _, is_fixed)| is_fixed)
    }

    /// Gives a running object what differs from `old`, and returns what that refuses.
    pub fn apply(
        &self,
        old: &Self,
        stretch: &mut Stretch,
        object: ObjectHandle,
    ) -> Vec<ComponentError> {
        let results = self.changes(old).map(|(it, value, _)| S::set(stretch, object, it, value));
        results.filter_map(Result::err).map(Into::into).collect()
    }

    fn changes(&self, old: &Self) -> impl Iterator<Item = (S::Setting, SettingValue, bool)> {
        let pairs = self.0.values(&self.1).into_iter().zip(old.0.values(&old.1));
        pairs.filter(|(new, old)| new != old).map(|(new, _)| new)
    }
}

/// Those of a grip, which has none.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct NoSettings;

impl Settings for NoSettings {
    type Setting = Infallible;
    type Builder = ();

    fn values(&self, _: &Shared) -> Vec<(Infallible, SettingValue, bool)> {
        Vec::new()
    }

    fn give((): (), setting: Infallible, _: SettingValue) -> Result<(), StretchError> {
        match setting {}
    }

    fn set(
        _: &mut Stretch,
        _: ObjectHandle,
        setting: Infallible,
        _: SettingValue,
    ) -> Result<(), StretchError> {
        match setting {}
    }
}

/// Declares the settings of a component: the struct, and the component's method for each.
macro_rules! settings {
    (
        $name:ident of $component:ident: $enum:ident, $builder:ident, $object:ident
        { $($($field:ident $variant:ident),+: $type:ty;)* }
    ) => {
        #[doc = concat!("The settings of a [`", stringify!($component), "`](super::", stringify!($component), ").")]
        ///
        /// `None` is the default, and an infinite limit is no limit. Each links to its unit and its default.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
        #[reflect(Default, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(
                #[doc = concat!("See [`rapier_stretch::", stringify!($enum), "::", stringify!($variant), "`].")]
                pub $field: Option<$type>,
            )+)*
        }

        impl super::$component {
            $($(
                #[doc = concat!("Sets [`rapier_stretch::", stringify!($enum), "::", stringify!($variant), "`].")]
                pub fn $field(mut self, $field: $type) -> Self {
                    self.settings.$field = Some($field);
                    self
                }
            )+)*
        }

        impl Settings for $name {
            type Setting = rapier_stretch::$enum;
            type Builder = plain::$builder;

            fn values(&self, shared: &Shared) -> Vec<(Self::Setting, SettingValue, bool)> {
                let own = [$($((Self::Setting::$variant, given(self.$field)),)+)*];
                let shared = shared.0.iter().filter_map(|&(name, value)| {
                    Some((*Self::Setting::ALL.iter().find(|it| it.info().name == name)?, value))
                });
                let describe = |(setting, value): (Self::Setting, _)| {
                    let is_lifted =
                        setting.info().is_optional && value == SettingValue::Number(f32::INFINITY);
                    (setting, if is_lifted { SettingValue::None } else { value }, setting.info().is_fixed)
                };
                own.into_iter().chain(shared).map(describe).collect()
            }

            fn give(
                builder: Self::Builder,
                setting: Self::Setting,
                value: SettingValue,
            ) -> Result<Self::Builder, StretchError> {
                builder.with_setting(setting, value)
            }

            fn set(
                stretch: &mut Stretch,
                object: ObjectHandle,
                setting: Self::Setting,
                value: SettingValue,
            ) -> Result<(), StretchError> {
                stretch.$object(object.try_into()?)?.set_setting(setting, value)
            }
        }
    };
}

settings! {
    LinkSettings of Link: LinkSetting, LinkBuilder, link_mut {
        length Length: f32;
        preset Preset: LinkPreset;
        stiffness Stiffness, damping Damping: f32;
        tension_only TensionOnly: bool;
        yield_strain YieldStrain, hardening Hardening, break_strain BreakStrain, break_force BreakForce,
        compressive_yield_strain CompressiveYieldStrain, compressive_break_strain CompressiveBreakStrain,
        compressive_break_force CompressiveBreakForce: f32;
    }
}

settings! {
    RopeSettings of Rope: RopeSetting, RopeBuilder, rope_mut {
        segments Segments: usize;
        length Length, mass Mass, youngs_modulus YoungsModulus, area Area, radius Radius, damping Damping,
        bending_stiffness BendingStiffness, drag Drag, drag_coefficient DragCoefficient,
        restitution Restitution: f32;
        twist_stiffness TwistStiffness, shear_modulus ShearModulus, second_moment SecondMoment, taper Taper,
        bending_damping BendingDamping, yield_moment YieldMoment, break_moment BreakMoment: f32;
        yield_strain YieldStrain, hardening Hardening, break_strain BreakStrain, break_force BreakForce,
        compressive_yield_strain CompressiveYieldStrain, compressive_break_strain CompressiveBreakStrain,
        compressive_break_force CompressiveBreakForce: f32;
        rod Rod, collide_attached CollideAttached, self_collision SelfCollision,
        collide_objects CollideObjects, can_sleep CanSleep: bool;
        effort Effort: f32;
    }
}

settings! {
    ClothSettings of Cloth: ClothSetting, ClothBuilder, cloth_mut {
        preset Preset: ClothPreset;
        mass Mass, thickness Thickness, layer_gap LayerGap, stretch_stiffness StretchStiffness,
        warp_stiffness WarpStiffness, weft_stiffness WeftStiffness, shear_stiffness ShearStiffness,
        bend_stiffness BendStiffness, damping Damping, drag_coefficient DragCoefficient,
        lift_coefficient LiftCoefficient, stretch_limit StretchLimit, tear_strain TearStrain,
        tear_force TearForce: f32;
        self_collision SelfCollision, collide_objects CollideObjects, one_way OneWay, can_sleep CanSleep: bool;
        priority Priority: i32;
        substeps Substeps, iterations Iterations: usize;
        effort Effort: f32;
    }
}

settings! {
    SoftShellSettings of SoftShell: SoftShellSetting, SoftShellBuilder, soft_shell_mut {
        subdivisions Subdivisions: usize;
        mass Mass, stiffness Stiffness, pressure Pressure, gas_pressure GasPressure, viscosity Viscosity,
        damping_ratio DampingRatio, thickness Thickness, layer_gap LayerGap: f32;
        self_collision SelfCollision, collide_objects CollideObjects, one_way OneWay, can_sleep CanSleep: bool;
        substeps Substeps: usize;
        effort Effort: f32;
    }
}

settings! {
    SoftSolidSettings of SoftSolid: SoftSolidSetting, SoftSolidBuilder, soft_solid_mut {
        cell_size CellSize, youngs_modulus YoungsModulus, poisson_ratio PoissonRatio, density Density,
        viscosity Viscosity, damping Damping, yield_stress YieldStress, thickness Thickness,
        layer_gap LayerGap: f32;
        self_collision SelfCollision, collide_objects CollideObjects, one_way OneWay, can_sleep CanSleep: bool;
        effort Effort: f32;
    }
}

settings! {
    BoneChainSettings of BoneChain: BoneChainSetting, BoneChainBuilder, bone_chain_mut {
        tip Tip, stiffness Stiffness, damping Damping, max_angle MaxAngle, radius Radius,
        terminal_speed TerminalSpeed: f32;
        linear_inertia LinearInertia, angular_inertia AngularInertia, max_linear_speed MaxLinearSpeed,
        max_angular_speed MaxAngularSpeed, air_scale AirScale, blend Blend, blend_time BlendTime,
        lod_distance LodDistance, effort Effort: f32;
        culled Culled: bool;
    }
}

#[cfg(feature = "render")]
settings! {
    GarmentSettings of Garment: GarmentSetting, GarmentBuilder, garment_mut {
        preset Preset: ClothPreset;
        mass Mass, stretch_stiffness StretchStiffness, skin_stretch SkinStretch, shear_stiffness ShearStiffness,
        bend_stiffness BendStiffness, damping Damping, drag_coefficient DragCoefficient, thickness Thickness,
        backstop_radius BackstopRadius, layer_gap LayerGap: f32;
        layer Layer, priority Priority: i32;
        collide_fixed CollideFixed, collide_moving CollideMoving: bool;
        linear_inertia LinearInertia, angular_inertia AngularInertia, max_linear_speed MaxLinearSpeed,
        max_angular_speed MaxAngularSpeed, air_scale AirScale, blend Blend, blend_time BlendTime,
        lod_distance LodDistance, effort Effort: f32;
        culled Culled: bool;
    }
}
