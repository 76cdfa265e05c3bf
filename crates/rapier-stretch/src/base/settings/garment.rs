//! The settings of a garment.

use super::table::{Limit, Optional, Plain, Rapier, if_any, within};
use super::value::{Groups, SettingInfo, SettingType, SettingValue};
use crate::base::{ClothPreset, Result, STANDARD_GRAVITY, StretchError, check};

/// By default, a garment's own weight bends it over no less than this share of its spacing. A mesh cannot show
/// finer folds, and would crumple along its edges in their place.
const LEAST_BEND: f32 = 0.6;

/// What a garment's defaults depend on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GarmentBasis {
    pub length_unit: f32,
    /// At rest.
    pub area: f32,
    /// The side of a square with the area of two of its triangles.
    pub spacing: f32,
}

settings! {
    {
        /// The settings of a garment.
        enum GarmentSetting,
        struct GarmentSettings(GarmentBasis),
        macros garment_builder_methods garment_setting_methods
    }
    []
    {
        /// The fabric whose mass per area and stiffnesses stand in for those that are not set. Default: cotton.
        Preset(preset, set_preset): Plain<ClothPreset> { default: ClothPreset::default() }

        /// The mass of the whole garment, in kg, before any painted factors. Air moves a light one more.
        /// Default: the preset's, 0.2 kg for each m² of cotton.
        Mass(mass as get_mass, set_mass): Plain<f32> {
            unit: "kg", check: check::positive, default(s): s.preset_mass()
        }

        /// The force per width per strain along the edges, in N/m. With none they are inextensible. They turn rigid at
        /// a strain of 6 % in any case. Default: the preset's. Silk, cotton and canvas have none.
        StretchStiffness(stretch_stiffness, set_stretch_stiffness): Optional<f32> {
            unit: "N/m",
            check: if_any(check::positive),
            default(s): s.preset().textile().stretch.map(|length| s.weight_of(length))
        }

        /// Where the skin stretches an edge, the edge grows by this share of that, from 0 to 1. Give 1 for a tight skirt, which must
        /// stretch to let its wearer stride. Default: 0.
        SkinStretch(skin_stretch, set_skin_stretch): Plain<f32> { check: within(0.0..=1.0), default: 0.0 }

        /// The force per width per radian of shear, in N/m. It acts on the diagonals of quads. Default: the preset's.
        ShearStiffness(shear_stiffness, set_shear_stiffness): Plain<f32> {
            unit: "N/m", check: check::non_negative, default(s): s.weight_of(s.preset().textile().shear)
        }

        /// The moment per width per curvature, in N·m. Default: the preset's, or more where the mesh is too coarse
        /// for the preset's folds.
        BendStiffness(bend_stiffness, set_bend_stiffness): Plain<f32> {
            unit: "N·m", check: check::non_negative, default(s): s.preset_bend_stiffness()
        }

        /// The rate at which it loses its motion against its wearer, in 1/s. Motion under 4 cm/s dies faster, as if the
        /// fibres rubbed. Default: 1.
        Damping(damping, set_damping): Plain<f32> { unit: "1/s", check: check::non_negative, default: 1.0 }

        /// The air's force, as a multiple of ½·ρ·v² on the area that faces it, up to 100. Default: 1.2.
        DragCoefficient(drag_coefficient, set_drag_coefficient): Plain<f32> {
            check: within(0.0..=100.0), default: 1.2
        }

        /// How far from a collider it rests, in m. Default: 0.01.
        Thickness(thickness, set_thickness): Plain<f32> {
            unit: "m", check: check::size, default(s): 0.01 * s.basis.length_unit
        }

        /// The coefficient of friction on colliders. Default: 0.2.
        Friction(friction, set_friction): Plain<f32> { check: check::non_negative, default: 0.2 }

        /// A backstop is a sphere behind each vertex, and this is its radius, in m. Default: 0.3.
        BackstopRadius(backstop_radius, set_backstop_radius): Plain<f32> {
            unit: "m", check: check::size, default(s): 0.3 * s.basis.length_unit
        }

        /// Of two garments on one skeleton, the one with the higher number stays outside. Those with the same number pass
        /// through each other, which is cheaper. It has no effect in 2D. Default: 0.
        Layer(layer, set_layer): Plain<i32> { default: 0 }

        /// How far it rests from the layers below it, in m. Default: twice the `thickness`.
        LayerGap(layer_gap, set_layer_gap): Plain<f32> {
            unit: "m", check: check::size, default(s): 2.0 * s.thickness()
        }

        /// Whether it meets Rapier's fixed colliders, such as the ground. Default: true.
        CollideFixed(collide_fixed, set_collide_fixed): Plain<bool> { default: true }

        /// Whether it meets the colliders of kinematic and dynamic bodies. It never pushes them back. Leave its wearer's own
        /// capsule out with `collision_groups`. Default: false.
        CollideMoving(collide_moving, set_collide_moving): Plain<bool> { default: false }

        /// The groups that decide which of Rapier's colliders it meets. Default: all.
        CollisionGroups(collision_groups, set_collision_groups): Rapier<Groups> { default: Groups::ALL }

        /// Its claim on what the cloths leave of the particle budget: higher goes first, and then nearer. Default: 0.
        Priority(priority, set_priority): Plain<i32> { default: 0 }
    }
    worn
}

impl GarmentSettings {
    wearing!();

    /// In kg/m².
    pub fn density(&self) -> f32 {
        self.mass() / self.basis.area
    }

    /// Checks the defaults that depend on its size.
    pub fn check_derived(&self) -> Result<()> {
        check::size("thickness", self.thickness())?;
        check::positive("mass", self.mass()).map(drop)
    }

    fn preset_mass(&self) -> f32 {
        let unit = self.basis.length_unit;
        self.preset().textile().density / (unit * unit) * self.basis.area
    }

    /// The weight per width of a strip of it that is `metres` long.
    fn weight_of(&self, metres: f32) -> f32 {
        let unit = self.basis.length_unit;
        self.density() * (STANDARD_GRAVITY * unit) * (metres * unit)
    }

    /// The stiffness is weight · `c³`, for a bending length `c` (Peirce 1930).
    fn preset_bend_stiffness(&self) -> f32 {
        let unit = self.basis.length_unit;
        let length = (self.preset().textile().bend * unit).max(LEAST_BEND * self.basis.spacing);
        self.weight_of(length / unit) * length * length
    }
}
