//! Commands: changes to a running capability, as plain data.

mod arguments;
mod map;
mod reply;

pub use arguments::{Holder, Turn};
pub use reply::{Cuts, Reply};

use super::handle::{ClothHandle, ObjectHandle};
use super::paint::Paint;
use super::quality::Quality;
use super::rope_controls::RopeEnd;
use super::settings::{
    BoneChainSetting, ClothSetting, GarmentSetting, LinkSetting, RopeSetting, SettingValue,
    SoftShellSetting, SoftSolidSetting,
};

/// A request to the `stretch` capability, with its vectors as `V`. Objects go by their names.
///
/// Each dimension calls its own `StretchCommand`. With the `serde` feature a command is a map whose
/// `do` key names it, as in a scene file.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde-commands",
    derive(serde::Serialize, serde::Deserialize),
    serde(tag = "do", deny_unknown_fields)
)]
#[non_exhaustive]
pub enum Command<V> {
    /// `stretch.info`: reports on every object and on the particle budget.
    #[cfg_attr(feature = "serde-commands", serde(rename = "stretch.info"))]
    Info {},
    /// `stretch.set_quality`: sets the particle budget and the effort to those of a tier.
    #[cfg_attr(feature = "serde-commands", serde(rename = "stretch.set_quality"))]
    SetQuality {
        /// The tier.
        quality: Quality,
    },
    /// `stretch.set_effort`: scales the substeps of all ropes, cloths and soft bodies.
    #[cfg_attr(feature = "serde-commands", serde(rename = "stretch.set_effort"))]
    SetEffort {
        /// The factor, from 0.1 to 16.
        effort: f32,
    },
    /// `stretch.set_particle_budget`: sets how many cloth particles may be stepped.
    #[cfg_attr(feature = "serde-commands", serde(rename = "stretch.set_particle_budget"))]
    SetParticleBudget {
        /// The budget.
        particles: usize,
    },
    /// `stretch.set_air_density`: sets the density of the air.
    #[cfg_attr(feature = "serde-commands", serde(rename = "stretch.set_air_density"))]
    SetAirDensity {
        /// In kg/m³.
        air_density: f32,
    },
    /// `stretch.set_max_rapier_substeps`: limits the substeps that stiff links may ask of Rapier.
    #[cfg_attr(feature = "serde-commands", serde(rename = "stretch.set_max_rapier_substeps"))]
    SetMaxRapierSubsteps {
        /// Up to 1,024.
        substeps: usize,
    },
    /// `cloth.set_effort`: scales the substeps of one cloth.
    #[cfg_attr(feature = "serde-commands", serde(rename = "cloth.set_effort"))]
    ClothSetEffort {
        /// The cloth's name.
        cloth: String,
        /// The factor, from 0.1 to 16.
        effort: f32,
    },
    /// `cloth.pin`: pins a particle where it is, or releases it.
    #[cfg_attr(feature = "serde-commands", serde(rename = "cloth.pin"))]
    ClothPin {
        /// The cloth's name.
        cloth: String,
        /// The particle: row · `nu` + column.
        index: usize,
        /// Whether to pin or to release.
        pinned: bool,
    },
    /// `cloth.move`: moves a pin during the next step, pinning the particle if need be.
    #[cfg_attr(feature = "serde-commands", serde(rename = "cloth.move"))]
    ClothMove {
        /// The cloth's name.
        cloth: String,
        /// The particle.
        index: usize,
        /// Where it goes, in world space, in m.
        position: V,
    },
    /// `cloth.cut`: cuts a cloth where it crosses a blade.
    #[cfg_attr(feature = "serde-commands", serde(rename = "cloth.cut"))]
    ClothCut {
        /// The cloth's name.
        cloth: String,
        /// The corners of a triangle in 3D, or the ends of a segment in 2D, in world space, in m.
        blade: Vec<V>,
    },
    /// `cloth.apply_impulse`: gives one particle an impulse.
    #[cfg_attr(feature = "serde-commands", serde(rename = "cloth.apply_impulse"))]
    ClothApplyImpulse {
        /// The cloth's name.
        cloth: String,
        /// The particle.
        index: usize,
        /// In N·s.
        impulse: V,
    },
    /// `cloth.set_pose_limits`: keeps each particle near its point of a pose.
    #[cfg_attr(feature = "serde-commands", serde(rename = "cloth.set_pose_limits"))]
    ClothSetPoseLimits {
        /// The cloth's name.
        cloth: String,
        /// A point for each particle as built, in world space, in m.
        pose: Vec<V>,
        /// How far each may stray, in m. An infinite distance leaves it free, and so does `f32::MAX`, which
        /// JSON can hold.
        distances: Vec<f32>,
    },
    /// `cloth.clear_pose_limits`: takes the pose limits away.
    #[cfg_attr(feature = "serde-commands", serde(rename = "cloth.clear_pose_limits"))]
    ClothClearPoseLimits {
        /// The cloth's name.
        cloth: String,
    },
    /// `cloth.remove`: removes a cloth.
    #[cfg_attr(feature = "serde-commands", serde(rename = "cloth.remove"))]
    ClothRemove {
        /// The cloth's name.
        cloth: String,
    },
    /// `link.set`: changes a setting of a link that is a number.
    #[cfg_attr(feature = "serde-commands", serde(rename = "link.set"))]
    LinkSet {
        /// The link's name.
        link: String,
        /// The setting.
        setting: LinkSetting,
        /// Its new value, in the setting's unit.
        value: f32,
    },
    /// `link.clear`: takes a limit off a link, which then no longer yields or breaks by it.
    #[cfg_attr(feature = "serde-commands", serde(rename = "link.clear"))]
    LinkClear {
        /// The link's name.
        link: String,
        /// The yield strain, the break strain or the break force.
        setting: LinkSetting,
    },
    /// `link.set_tension_only`: makes a link a cord, or a spring that also pushes.
    #[cfg_attr(feature = "serde-commands", serde(rename = "link.set_tension_only"))]
    LinkSetTensionOnly {
        /// The link's name.
        link: String,
        /// Whether it goes slack rather than push.
        tension_only: bool,
    },
    /// `link.remove`: removes a link, with no event.
    #[cfg_attr(feature = "serde-commands", serde(rename = "link.remove"))]
    LinkRemove {
        /// The link's name.
        link: String,
    },
    /// `rope.cut`: cuts a rope in two. The name stays with the piece at `from`.
    #[cfg_attr(feature = "serde-commands", serde(rename = "rope.cut"))]
    RopeCut {
        /// The rope's name.
        rope: String,
        /// Where to cut, in m of unstretched rope from its `from` end.
        distance: f32,
    },
    /// `rope.reel`: sets the [`Winch`](crate::Winch) at a tied end.
    #[cfg_attr(feature = "serde-commands", serde(rename = "rope.reel"))]
    RopeReel {
        /// The rope's name.
        rope: String,
        /// Which end. Default: `from`.
        #[cfg_attr(feature = "serde-commands", serde(default))]
        end: RopeEnd,
        /// In m/s. A positive speed pays out.
        speed: f32,
        /// The tension at which it stalls, in N.
        max_force: Option<f32>,
        /// The rest length at which it stops reeling in, in m.
        min_length: Option<f32>,
        /// The rest length at which it stops paying out, in m.
        max_length: Option<f32>,
        /// Whether it holds a pull that is over `max_force`. Default: false.
        #[cfg_attr(feature = "serde-commands", serde(default))]
        ratchet: bool,
    },
    /// `rope.move_end`: moves an end during the next step, tying it to the world if need be.
    #[cfg_attr(feature = "serde-commands", serde(rename = "rope.move_end"))]
    RopeMoveEnd {
        /// The rope's name.
        rope: String,
        /// Which end. Default: `from`.
        #[cfg_attr(feature = "serde-commands", serde(default))]
        end: RopeEnd,
        /// Where it goes, in world space, in m.
        position: V,
    },
    /// `rope.detach`: unties an end.
    #[cfg_attr(feature = "serde-commands", serde(rename = "rope.detach"))]
    RopeDetach {
        /// The rope's name.
        rope: String,
        /// Which end. Default: `from`.
        #[cfg_attr(feature = "serde-commands", serde(default))]
        end: RopeEnd,
    },
    /// `rope.set`: changes a setting of a rope that is a number.
    #[cfg_attr(feature = "serde-commands", serde(rename = "rope.set"))]
    RopeSet {
        /// The rope's name.
        rope: String,
        /// The setting.
        setting: RopeSetting,
        /// Its new value, in the setting's unit.
        value: f32,
    },
    /// `rope.clear`: takes a limit off a rope, which then no longer yields or breaks by it.
    #[cfg_attr(feature = "serde-commands", serde(rename = "rope.clear"))]
    RopeClear {
        /// The rope's name.
        rope: String,
        /// The yield strain, the break strain or the break force.
        setting: RopeSetting,
    },
    /// `rope.set_effort`: scales the substeps of one rope.
    #[cfg_attr(feature = "serde-commands", serde(rename = "rope.set_effort"))]
    RopeSetEffort {
        /// The rope's name.
        rope: String,
        /// The factor, from 0.1 to 16.
        effort: f32,
    },
    /// `rope.remove`: removes a rope, with its grips.
    #[cfg_attr(feature = "serde-commands", serde(rename = "rope.remove"))]
    RopeRemove {
        /// The rope's name.
        rope: String,
    },
    /// `grip.hold`: makes a grip hold fast.
    #[cfg_attr(feature = "serde-commands", serde(rename = "grip.hold"))]
    GripHold {
        /// The grip's name.
        grip: String,
    },
    /// `grip.climb`: moves a grip along its rope.
    #[cfg_attr(feature = "serde-commands", serde(rename = "grip.climb"))]
    GripClimb {
        /// The grip's name.
        grip: String,
        /// In m/s, towards the `to` end.
        speed: f32,
    },
    /// `grip.slide`: lets the rope run through a grip.
    #[cfg_attr(feature = "serde-commands", serde(rename = "grip.slide"))]
    GripSlide {
        /// The grip's name.
        grip: String,
        /// The coefficient of friction. Default: 0.
        #[cfg_attr(feature = "serde-commands", serde(default))]
        friction: f32,
        /// A further force against sliding, in N. Default: 0.
        #[cfg_attr(feature = "serde-commands", serde(default))]
        brake: f32,
    },
    /// `grip.set_force`: sets the force on a grip with no body.
    #[cfg_attr(feature = "serde-commands", serde(rename = "grip.set_force"))]
    GripSetForce {
        /// The grip's name.
        grip: String,
        /// In N.
        force: V,
    },
    /// `grip.set_velocity`: sets the velocity of a grip with no body.
    #[cfg_attr(feature = "serde-commands", serde(rename = "grip.set_velocity"))]
    GripSetVelocity {
        /// The grip's name.
        grip: String,
        /// In m/s.
        velocity: V,
    },
    /// `grip.stop_at`: tells a grip with no body where its character was stopped.
    #[cfg_attr(feature = "serde-commands", serde(rename = "grip.stop_at"))]
    GripStopAt {
        /// The grip's name.
        grip: String,
        /// In world space, in m.
        position: V,
    },
    /// `grip.release`: lets go, which removes the grip.
    #[cfg_attr(feature = "serde-commands", serde(rename = "grip.release"))]
    GripRelease {
        /// The grip's name.
        grip: String,
    },
    /// `soft_body.set_pressure`: changes the volume that a soft body keeps.
    #[cfg_attr(feature = "serde-commands", serde(rename = "soft_body.set_pressure"))]
    SoftShellSetPressure {
        /// The soft body's name.
        #[cfg_attr(feature = "serde-commands", serde(rename = "soft_body"))]
        soft_shell: String,
        /// The volume to keep, as a share of the volume at the start.
        pressure: f32,
    },
    /// `soft_body.set_effort`: scales the substeps of one soft body.
    #[cfg_attr(feature = "serde-commands", serde(rename = "soft_body.set_effort"))]
    SoftShellSetEffort {
        /// The soft body's name.
        #[cfg_attr(feature = "serde-commands", serde(rename = "soft_body"))]
        soft_shell: String,
        /// The factor, from 0.1 to 16.
        effort: f32,
    },
    /// `soft_body.apply_impulse`: gives one particle an impulse.
    #[cfg_attr(feature = "serde-commands", serde(rename = "soft_body.apply_impulse"))]
    SoftShellApplyImpulse {
        /// The soft body's name.
        #[cfg_attr(feature = "serde-commands", serde(rename = "soft_body"))]
        soft_shell: String,
        /// The particle.
        index: usize,
        /// In N·s.
        impulse: V,
    },
    /// `soft_body.remove`: removes a soft body.
    #[cfg_attr(feature = "serde-commands", serde(rename = "soft_body.remove"))]
    SoftShellRemove {
        /// The soft body's name.
        #[cfg_attr(feature = "serde-commands", serde(rename = "soft_body"))]
        soft_shell: String,
    },
    /// `wind.set_gusts`: gives the steady wind gusts.
    #[cfg_attr(feature = "serde-commands", serde(rename = "wind.set_gusts"))]
    WindSetGusts {
        /// The share by which they change the wind's speed, at most.
        strength: f32,
        /// The time in which they turn, in s.
        period: f32,
        /// The same number always gives the same gusts.
        #[cfg_attr(feature = "serde-commands", serde(default))]
        seed: u64,
    },
    /// `wind.set`: changes to a steady wind, with no gusts.
    #[cfg_attr(feature = "serde-commands", serde(rename = "wind.set"))]
    WindSet {
        /// The wind's velocity, in m/s.
        velocity: V,
    },
    /// `link.set_value`: changes any setting of a link, also one that is no number.
    #[cfg_attr(feature = "serde-commands", serde(rename = "link.set_value"))]
    LinkSetValue {
        /// The link's name.
        link: String,
        /// The setting.
        setting: LinkSetting,
        /// Its new value.
        value: SettingValue,
    },
    /// `rope.set_value`: changes any setting of a rope, also one that is no number.
    #[cfg_attr(feature = "serde-commands", serde(rename = "rope.set_value"))]
    RopeSetValue {
        /// The rope's name.
        rope: String,
        /// The setting.
        setting: RopeSetting,
        /// Its new value.
        value: SettingValue,
    },
    /// `cloth.set`: changes one setting of a cloth.
    #[cfg_attr(feature = "serde-commands", serde(rename = "cloth.set"))]
    ClothSet {
        /// The cloth's name.
        cloth: String,
        /// The setting.
        setting: ClothSetting,
        /// Its new value.
        value: SettingValue,
    },
    /// `cloth.clear`: takes the value off a setting that can have none, such as `tear_strain`.
    #[cfg_attr(feature = "serde-commands", serde(rename = "cloth.clear"))]
    ClothClear {
        /// The cloth's name.
        cloth: String,
        /// The setting.
        setting: ClothSetting,
    },
    /// `soft_body.set`: changes one setting of a soft body.
    #[cfg_attr(feature = "serde-commands", serde(rename = "soft_body.set"))]
    SoftShellSet {
        /// The soft body's name.
        #[cfg_attr(feature = "serde-commands", serde(rename = "soft_body"))]
        soft_shell: String,
        /// The setting.
        setting: SoftShellSetting,
        /// Its new value.
        value: SettingValue,
    },
    /// `rope.attach`: ties an end of a rope, in place of what held it.
    #[cfg_attr(feature = "serde-commands", serde(rename = "rope.attach"))]
    RopeAttach {
        /// The rope's name.
        rope: String,
        /// Which end. Default: `from`.
        #[cfg_attr(feature = "serde-commands", serde(default))]
        end: RopeEnd,
        /// What it is tied to. Default: the world.
        on: Option<Holder>,
        /// Where, in m. On a body it is in the body's frame, and by default its origin. Otherwise it is a world
        /// point, and the nearest place on an object is taken.
        anchor: Option<V>,
    },
    /// `rope.apply_impulse`: gives a point of a rope an impulse.
    #[cfg_attr(feature = "serde-commands", serde(rename = "rope.apply_impulse"))]
    RopeApplyImpulse {
        /// The rope's name.
        rope: String,
        /// In m of unstretched rope from its `from` end.
        distance: f32,
        /// In N·s.
        impulse: V,
    },
    /// `cloth.pin_to`: pins a particle to a body, an object or a world point.
    #[cfg_attr(feature = "serde-commands", serde(rename = "cloth.pin_to"))]
    ClothPinTo {
        /// The cloth's name.
        cloth: String,
        /// The particle.
        index: usize,
        /// What it is tied to. Default: the world.
        on: Option<Holder>,
        /// Where, as for [`RopeAttach`](Self::RopeAttach).
        anchor: Option<V>,
    },
    /// `cloth.teleport`: moves a cloth at once, with its pins on world points.
    #[cfg_attr(feature = "serde-commands", serde(rename = "cloth.teleport"))]
    ClothTeleport {
        /// The cloth's name.
        cloth: String,
        /// In m, after the rotation. Default: none.
        translation: Option<V>,
        /// About the world's origin. Default: none.
        rotation: Option<Turn>,
    },
    /// `soft_body.teleport`: moves a soft body at once.
    #[cfg_attr(feature = "serde-commands", serde(rename = "soft_body.teleport"))]
    SoftShellTeleport {
        /// The soft body's name.
        #[cfg_attr(feature = "serde-commands", serde(rename = "soft_body"))]
        soft_shell: String,
        /// In m, after the rotation. Default: none.
        translation: Option<V>,
        /// About the world's origin. Default: none.
        rotation: Option<Turn>,
    },
    /// `body.teleport`: moves a rigid body at once. What is tied to it comes along.
    #[cfg_attr(feature = "serde-commands", serde(rename = "body.teleport"))]
    BodyTeleport {
        /// The two numbers of its handle's `into_raw_parts()`.
        body: (u32, u32),
        /// In world space, in m.
        position: V,
    },
    /// `stretch.cut`: cuts every link, rope and cloth that crosses a blade.
    #[cfg_attr(feature = "serde-commands", serde(rename = "stretch.cut"))]
    Cut {
        /// The corners of a triangle in 3D, or the ends of a segment in 2D, in world space, in m.
        blade: Vec<V>,
    },
    /// `stretch.clear`: removes every object.
    #[cfg_attr(feature = "serde-commands", serde(rename = "stretch.clear"))]
    Clear {},
    /// `stretch.shift_origin`: moves the Rapier world and every object, so that a point becomes the origin.
    #[cfg_attr(feature = "serde-commands", serde(rename = "stretch.shift_origin"))]
    ShiftOrigin {
        /// In m.
        new_origin: V,
    },
    /// `stretch.set_work_limit`: limits the work that contacts and loads add to a step.
    #[cfg_attr(feature = "serde-commands", serde(rename = "stretch.set_work_limit"))]
    SetWorkLimit {
        /// The limit. Default: none.
        operations: Option<u64>,
    },
    /// `stretch.set_object_effort`: scales the substeps of one object, which need have no name.
    #[cfg_attr(feature = "serde-commands", serde(rename = "stretch.set_object_effort"))]
    SetObjectEffort {
        /// Its handle.
        object: ObjectHandle,
        /// The factor, from 0.1 to 16.
        effort: f32,
    },
    /// `stretch.set_frozen`: freezes a cloth, which need have no name, or lets it go on.
    #[cfg_attr(feature = "serde-commands", serde(rename = "stretch.set_frozen"))]
    SetFrozen {
        /// Its handle.
        cloth: ClothHandle,
        /// Whether it stands still.
        frozen: bool,
    },
    /// `stretch.set_viewpoint`: sets the point from which garments and bone chains count as far away.
    #[cfg_attr(feature = "serde-commands", serde(rename = "stretch.set_viewpoint"))]
    SetViewpoint {
        /// In world space, in m. Default: none, so nothing is far away.
        position: Option<V>,
    },
    /// `skeleton.reset_to_pose`: puts all that a skeleton wears on the animated pose, as after a cut.
    #[cfg_attr(feature = "serde-commands", serde(rename = "skeleton.reset_to_pose"))]
    SkeletonResetToPose {
        /// The skeleton's name.
        skeleton: String,
    },
    /// `skeleton.remove`: removes a skeleton, with all that it wears.
    #[cfg_attr(feature = "serde-commands", serde(rename = "skeleton.remove"))]
    SkeletonRemove {
        /// The skeleton's name.
        skeleton: String,
    },
    /// `garment.set`: changes one setting of a garment.
    #[cfg_attr(feature = "serde-commands", serde(rename = "garment.set"))]
    GarmentSet {
        /// The garment's name.
        garment: String,
        /// The setting.
        setting: GarmentSetting,
        /// Its new value.
        value: SettingValue,
    },
    /// `garment.set_wind`: sets a wind that one garment feels on top of the world's.
    #[cfg_attr(feature = "serde-commands", serde(rename = "garment.set_wind"))]
    GarmentSetWind {
        /// The garment's name.
        garment: String,
        /// In world space, in m/s.
        velocity: V,
    },
    /// `garment.reset_to_pose`: puts a garment on the animated pose, and blends it in again.
    #[cfg_attr(feature = "serde-commands", serde(rename = "garment.reset_to_pose"))]
    GarmentResetToPose {
        /// The garment's name.
        garment: String,
    },
    /// `garment.remove`: removes a garment.
    #[cfg_attr(feature = "serde-commands", serde(rename = "garment.remove"))]
    GarmentRemove {
        /// The garment's name.
        garment: String,
    },
    /// `garment.paint`: gives each vertex of a garment a new value.
    #[cfg_attr(feature = "serde-commands", serde(rename = "garment.paint"))]
    GarmentPaint {
        /// The garment's name.
        garment: String,
        /// Which value.
        paint: Paint,
        /// One for each vertex. `f32::MAX`, which JSON can hold, counts as an infinite distance.
        values: Vec<f32>,
    },
    /// `bone_chain.set`: changes one setting of a bone chain.
    #[cfg_attr(feature = "serde-commands", serde(rename = "bone_chain.set"))]
    BoneChainSet {
        /// The bone chain's name.
        bone_chain: String,
        /// The setting.
        setting: BoneChainSetting,
        /// Its new value.
        value: SettingValue,
    },
    /// `bone_chain.set_wind`: sets a wind that one bone chain feels on top of the world's.
    #[cfg_attr(feature = "serde-commands", serde(rename = "bone_chain.set_wind"))]
    BoneChainSetWind {
        /// The bone chain's name.
        bone_chain: String,
        /// In world space, in m/s.
        velocity: V,
    },
    /// `bone_chain.reset_to_pose`: puts a bone chain on the animated pose, and blends it in again.
    #[cfg_attr(feature = "serde-commands", serde(rename = "bone_chain.reset_to_pose"))]
    BoneChainResetToPose {
        /// The bone chain's name.
        bone_chain: String,
    },
    /// `bone_chain.remove`: removes a bone chain.
    #[cfg_attr(feature = "serde-commands", serde(rename = "bone_chain.remove"))]
    BoneChainRemove {
        /// The bone chain's name.
        bone_chain: String,
    },
    /// `rope.clamp`: clamps an end as it lies, tying it to the world if it is free.
    #[cfg_attr(feature = "serde-commands", serde(rename = "rope.clamp"))]
    RopeClamp {
        /// The rope's name.
        rope: String,
        /// Which end. Default: `from`.
        #[cfg_attr(feature = "serde-commands", serde(default))]
        end: RopeEnd,
    },
    /// `rope.unclamp`: lets a clamped end turn freely. It stays tied.
    #[cfg_attr(feature = "serde-commands", serde(rename = "rope.unclamp"))]
    RopeUnclamp {
        /// The rope's name.
        rope: String,
        /// Which end. Default: `from`.
        #[cfg_attr(feature = "serde-commands", serde(default))]
        end: RopeEnd,
    },
    /// `rope.turn_clamp`: turns a clamp against what holds it.
    #[cfg_attr(feature = "serde-commands", serde(rename = "rope.turn_clamp"))]
    RopeTurnClamp {
        /// The rope's name.
        rope: String,
        /// Which end. Default: `from`.
        #[cfg_attr(feature = "serde-commands", serde(default))]
        end: RopeEnd,
        /// In world space.
        turn: Turn,
    },
    /// `solid.set`: changes one setting of a solid.
    #[cfg_attr(feature = "serde-commands", serde(rename = "solid.set"))]
    SoftSolidSet {
        /// The solid's name.
        solid: String,
        /// The setting.
        setting: SoftSolidSetting,
        /// Its new value.
        value: SettingValue,
    },
    /// `solid.apply_impulse`: gives one particle an impulse.
    #[cfg_attr(feature = "serde-commands", serde(rename = "solid.apply_impulse"))]
    SoftSolidApplyImpulse {
        /// The solid's name.
        solid: String,
        /// The particle.
        index: usize,
        /// In N·s.
        impulse: V,
    },
    /// `solid.teleport`: moves a solid at once, with its pins on world points.
    #[cfg_attr(feature = "serde-commands", serde(rename = "solid.teleport"))]
    SoftSolidTeleport {
        /// The solid's name.
        solid: String,
        /// In m, after the rotation. Default: none.
        translation: Option<V>,
        /// About the world's origin. Default: none.
        rotation: Option<Turn>,
    },
    /// `solid.remove`: removes a solid.
    #[cfg_attr(feature = "serde-commands", serde(rename = "solid.remove"))]
    SoftSolidRemove {
        /// The solid's name.
        solid: String,
    },
    /// `stretch.pin`: pins a particle to a body, an object or a world point.
    #[cfg_attr(feature = "serde-commands", serde(rename = "stretch.pin"))]
    Pin {
        /// The name of a cloth, a soft body or a solid.
        object: String,
        /// The particle.
        index: usize,
        /// What it is tied to. Default: the world.
        on: Option<Holder>,
        /// Where, as for [`RopeAttach`](Self::RopeAttach). With neither this nor `on`, it is held where it is.
        anchor: Option<V>,
    },
    /// `stretch.release`: lets a pinned particle go.
    #[cfg_attr(feature = "serde-commands", serde(rename = "stretch.release"))]
    Release {
        /// The name of a cloth, a soft body or a solid.
        object: String,
        /// The particle. Default: all of them.
        index: Option<usize>,
    },
    /// `stretch.drive`: sets the force and the torque on the whole of a soft body or a solid.
    #[cfg_attr(feature = "serde-commands", serde(rename = "stretch.drive"))]
    Drive {
        /// Its name.
        object: String,
        /// In N. Default: zero.
        force: Option<V>,
        /// In N·m: a number in 2D, and a vector in 3D. Default: zero.
        torque: Option<Turn>,
    },
}
