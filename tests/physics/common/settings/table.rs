//! One walk over each table of settings: getter, setter, command, waking, save and refusals.

use std::fmt::Debug;

use rapier_stretch::{SettingInfo, SettingKind};

use super::lab::*;
use super::saves::{Saved, assert_same, new_game};

/// One kind of object. Each is called "it", and is alone in its world.
trait Subject: Copy + Debug + PartialEq + 'static {
    const ALL: &[Self];

    fn about(self) -> &'static SettingInfo;
    /// Adds the object, with `given` passed to its builder.
    fn add(lab: &mut Lab, given: Option<(Self, SettingValue)>) -> Result<(), StretchError>;
    fn get(self, lab: &Lab) -> SettingValue;
    fn set(self, lab: &mut Lab, value: SettingValue) -> Result<(), StretchError>;
    /// Through the getter and the setter of its own name.
    fn get_by_name(self, lab: &Lab) -> SettingValue;
    fn set_by_name(self, lab: &mut Lab, value: SettingValue) -> Result<(), StretchError>;
    fn command(self, value: SettingValue) -> StretchCommand;
    fn is_sleeping(lab: &Lab) -> bool;
}

/// The argument of a setter.
trait Argument {
    fn of(value: SettingValue) -> Self;
}

macro_rules! arguments {
    ($($type:ty: $pattern:pat => $value:expr;)*) => {$(
        impl Argument for $type {
            fn of(value: SettingValue) -> Self {
                let $pattern = value else { panic!("{value} is of another type") };
                $value
            }
        }
    )*};
}

arguments! {
    f32: SettingValue::Number(it) => it;
    bool: SettingValue::Flag(it) => it;
    usize: SettingValue::Integer(it) => it as usize;
    i32: SettingValue::Integer(it) => it as i32;
    LinkPreset: SettingValue::LinkPreset(it) => it;
    ClothPreset: SettingValue::ClothPreset(it) => it;
    InteractionGroups: SettingValue::Groups { memberships, .. } => {
        InteractionGroups::all().with_memberships(Group::from_bits_retain(memberships))
    };
}

/// Implements [`Subject`]. A setting that is left out of the list of getters and setters fails the walk.
macro_rules! subject {
    (
        $enum:ident, $named:ident, $get:ident, $get_mut:ident, $add:ident($builder:expr),
        $command:ident { $name:ident }, asleep: $asleep:expr,
        $(@by_hand $special:ident $special_getter:ident $special_setter:expr,)?
        $($variant:ident: $getter:ident, $setter:ident($type:ty);)*
    ) => {
        impl Subject for $enum {
            const ALL: &[Self] = $enum::ALL;

            fn about(self) -> &'static SettingInfo {
                self.info()
            }

            fn add(lab: &mut Lab, given: Option<(Self, SettingValue)>) -> Result<(), StretchError> {
                let builder: fn(&mut Lab) -> _ = $builder;
                let mut builder = builder(lab).name("it");
                if let Some((setting, value)) = given {
                    builder = builder.with_setting(setting, value)?;
                }
                lab.stretch().$add(builder).map(drop)
            }

            fn get(self, lab: &Lab) -> SettingValue {
                lab.read().$get(lab.read().$named("it").unwrap()).unwrap().setting(self)
            }

            fn set(self, lab: &mut Lab, value: SettingValue) -> Result<(), StretchError> {
                let handle = lab.read().$named("it")?;
                lab.stretch().$get_mut(handle)?.set_setting(self, value)
            }

            fn get_by_name(self, lab: &Lab) -> SettingValue {
                let object = lab.read().$get(lab.read().$named("it").unwrap()).unwrap();
                match self {
                    $(Self::$special => object.$special_getter().into(),)?
                    $(Self::$variant => object.$getter().into(),)*
                    _ => panic!("{self:?} is not listed"),
                }
            }

            fn set_by_name(self, lab: &mut Lab, value: SettingValue) -> Result<(), StretchError> {
                let (handle, mut stretch) = (lab.read().$named("it")?, lab.stretch());
                let object = stretch.$get_mut(handle)?;
                match self {
                    $(Self::$special => $special_setter(object, value),)?
                    $(Self::$variant => object.$setter(<$type>::of(value)),)*
                    _ => panic!("{self:?} is not listed"),
                }
            }

            fn command(self, value: SettingValue) -> StretchCommand {
                StretchCommand::$command { $name: "it".into(), setting: self, value }
            }

            fn is_sleeping(lab: &Lab) -> bool {
                let object = lab.read().$get(lab.read().$named("it").unwrap()).unwrap();
                $asleep(lab, object)
            }
        }
    };
}

subject! {
    LinkSetting, link_named, link, link_mut,
    add_link(|lab| LinkBuilder::new(at(0.0, 2.0), lab.ball(at(0.0, 1.0), 0.1)).damping(5.0)),
    LinkSetValue { link },
    asleep: |lab: &Lab, link: &Link| lab.body(link.anchors()[1].body().unwrap()).is_sleeping(),
    @by_hand TensionOnly tension_only |link: &mut Link, value| {
        link.set_tension_only(bool::of(value));
        Ok(())
    },
    Length: get_length, set_length(f32);
    Stiffness: stiffness, set_stiffness(f32);
    Damping: damping, set_damping(f32);
    Preset: preset, set_preset(LinkPreset);
    YieldStrain: yield_strain, set_yield_strain(f32);
    Hardening: hardening, set_hardening(f32);
    BreakStrain: break_strain, set_break_strain(f32);
    BreakForce: break_force, set_break_force(f32);
    CompressiveYieldStrain: compressive_yield_strain, set_compressive_yield_strain(f32);
    CompressiveBreakStrain: compressive_break_strain, set_compressive_break_strain(f32);
    CompressiveBreakForce: compressive_break_force, set_compressive_break_force(f32);
}

subject! {
    RopeSetting, rope_named, rope, rope_mut,
    add_rope(|_| RopeBuilder::new(at(0.0, 0.01), at(1.0, 0.01)).segments(4)),
    RopeSetValue { rope },
    asleep: |_, rope: &Rope| rope.is_sleeping(),
    @by_hand Segments segments |rope: &mut Rope, value| rope.set_setting(RopeSetting::Segments, value),
    Length: get_length, set_length(f32);
    Mass: get_mass, set_mass(f32);
    YoungsModulus: youngs_modulus, set_youngs_modulus(f32);
    Area: area, set_area(f32);
    Radius: radius, set_radius(f32);
    Damping: damping, set_damping(f32);
    BendingStiffness: bending_stiffness, set_bending_stiffness(f32);
    Drag: drag, set_drag(f32);
    DragCoefficient: drag_coefficient, set_drag_coefficient(f32);
    Restitution: restitution, set_restitution(f32);
    Rod: rod, set_rod(bool);
    TwistStiffness: twist_stiffness, set_twist_stiffness(f32);
    ShearModulus: shear_modulus, set_shear_modulus(f32);
    SecondMoment: second_moment, set_second_moment(f32);
    Taper: taper, set_taper(f32);
    BendingDamping: bending_damping, set_bending_damping(f32);
    YieldMoment: yield_moment, set_yield_moment(f32);
    BreakMoment: break_moment, set_break_moment(f32);
    CollideAttached: collide_attached, set_collide_attached(bool);
    SelfCollision: self_collision, set_self_collision(bool);
    YieldStrain: yield_strain, set_yield_strain(f32);
    Hardening: hardening, set_hardening(f32);
    BreakStrain: break_strain, set_break_strain(f32);
    BreakForce: break_force, set_break_force(f32);
    CompressiveYieldStrain: compressive_yield_strain, set_compressive_yield_strain(f32);
    CompressiveBreakStrain: compressive_break_strain, set_compressive_break_strain(f32);
    CompressiveBreakForce: compressive_break_force, set_compressive_break_force(f32);
    Friction: friction, set_friction(f32);
    CollisionGroups: collision_groups, set_collision_groups(InteractionGroups);
    SolverGroups: solver_groups, set_solver_groups(InteractionGroups);
    CollideObjects: collide_objects, set_collide_objects(bool);
    GravityScale: gravity_scale, set_gravity_scale(f32);
    Effort: effort, set_effort(f32);
    CanSleep: can_sleep, set_can_sleep(bool);
}

subject! {
    ClothSetting, cloth_named, cloth, cloth_mut,
    add_cloth(|_| ClothBuilder::grid(3, 3, 0.1).origin(at(0.0, 1.0)).pinned(Pins::Top)),
    ClothSet { cloth },
    asleep: |_, cloth: &Cloth| cloth.is_sleeping(),
    Preset: preset, set_preset(ClothPreset);
    Mass: get_mass, set_mass(f32);
    Thickness: thickness, set_thickness(f32);
    LayerGap: layer_gap, set_layer_gap(f32);
    StretchStiffness: stretch_stiffness, set_stretch_stiffness(f32);
    WarpStiffness: warp_stiffness, set_warp_stiffness(f32);
    WeftStiffness: weft_stiffness, set_weft_stiffness(f32);
    ShearStiffness: shear_stiffness, set_shear_stiffness(f32);
    BendStiffness: bend_stiffness, set_bend_stiffness(f32);
    Damping: damping, set_damping(f32);
    DragCoefficient: drag_coefficient, set_drag_coefficient(f32);
    LiftCoefficient: lift_coefficient, set_lift_coefficient(f32);
    StretchLimit: stretch_limit, set_stretch_limit(f32);
    TearStrain: tear_strain, set_tear_strain(f32);
    TearForce: tear_force, set_tear_force(f32);
    SelfCollision: self_collision, set_self_collision(bool);
    Substeps: substeps, set_substeps(usize);
    Iterations: iterations, set_iterations(usize);
    Priority: priority, set_priority(i32);
    OneWay: one_way, set_one_way(bool);
    Friction: friction, set_friction(f32);
    CollisionGroups: collision_groups, set_collision_groups(InteractionGroups);
    SolverGroups: solver_groups, set_solver_groups(InteractionGroups);
    CollideObjects: collide_objects, set_collide_objects(bool);
    GravityScale: gravity_scale, set_gravity_scale(f32);
    Effort: effort, set_effort(f32);
    CanSleep: can_sleep, set_can_sleep(bool);
}

subject! {
    SoftShellSetting, soft_shell_named, soft_shell, soft_shell_mut,
    add_soft_shell(|_| SoftShellBuilder::cuboid(at(0.0, 0.21), Vector::splat(0.2)).subdivisions(1)),
    SoftShellSet { soft_shell },
    asleep: |_, shell: &SoftShell| shell.is_sleeping(),
    @by_hand Subdivisions subdivisions |shell: &mut SoftShell, value| {
        shell.set_setting(SoftShellSetting::Subdivisions, value)
    },
    Mass: get_mass, set_mass(f32);
    Stiffness: stiffness, set_stiffness(f32);
    Pressure: pressure, set_pressure(f32);
    GasPressure: gas_pressure, set_gas_pressure(f32);
    Viscosity: viscosity, set_viscosity(f32);
    DampingRatio: damping_ratio, set_damping_ratio(f32);
    Thickness: thickness, set_thickness(f32);
    LayerGap: layer_gap, set_layer_gap(f32);
    SelfCollision: self_collision, set_self_collision(bool);
    Substeps: substeps, set_substeps(usize);
    OneWay: one_way, set_one_way(bool);
    Friction: friction, set_friction(f32);
    CollisionGroups: collision_groups, set_collision_groups(InteractionGroups);
    SolverGroups: solver_groups, set_solver_groups(InteractionGroups);
    CollideObjects: collide_objects, set_collide_objects(bool);
    GravityScale: gravity_scale, set_gravity_scale(f32);
    Effort: effort, set_effort(f32);
    CanSleep: can_sleep, set_can_sleep(bool);
}

subject! {
    SoftSolidSetting, soft_solid_named, soft_solid, soft_solid_mut,
    add_soft_solid(|_| SoftSolidBuilder::cuboid(at(0.0, 0.21), Vector::splat(0.2)).cell_size(0.2)),
    SoftSolidSet { solid },
    asleep: |_, solid: &SoftSolid| solid.is_sleeping(),
    @by_hand CellSize cell_size |solid: &mut SoftSolid, value| {
        solid.set_setting(SoftSolidSetting::CellSize, value)
    },
    YoungsModulus: youngs_modulus, set_youngs_modulus(f32);
    PoissonRatio: poisson_ratio, set_poisson_ratio(f32);
    Density: density, set_density(f32);
    Viscosity: viscosity, set_viscosity(f32);
    Damping: damping, set_damping(f32);
    YieldStress: yield_stress, set_yield_stress(f32);
    Thickness: thickness, set_thickness(f32);
    LayerGap: layer_gap, set_layer_gap(f32);
    SelfCollision: self_collision, set_self_collision(bool);
    OneWay: one_way, set_one_way(bool);
    Friction: friction, set_friction(f32);
    CollisionGroups: collision_groups, set_collision_groups(InteractionGroups);
    SolverGroups: solver_groups, set_solver_groups(InteractionGroups);
    CollideObjects: collide_objects, set_collide_objects(bool);
    GravityScale: gravity_scale, set_gravity_scale(f32);
    Effort: effort, set_effort(f32);
    CanSleep: can_sleep, set_can_sleep(bool);
}

fn world_with<S: Subject>(given: Option<(S, SettingValue)>) -> Result<Lab, StretchError> {
    let mut lab = new_game();
    lab.floor();
    S::add(&mut lab, given).map(|()| lab)
}

/// An allowed value that is not the `present` one, and that breaks nothing.
fn another(info: &SettingInfo, present: SettingValue) -> SettingValue {
    match (info.kind, present) {
        (_, SettingValue::Flag(flag)) => (!flag).into(),
        (_, SettingValue::Integer(count)) => SettingValue::Integer(count + 1),
        (_, SettingValue::Number(0.0)) => 0.25.into(),
        (_, SettingValue::Number(number)) => (1.125 * number).into(),
        (SettingKind::Number, _) => if info.unit.is_empty() { 1.5 } else { 5e3 }.into(),
        (SettingKind::Count, _) => SettingValue::Integer(12),
        (SettingKind::LinkPreset, _) => LinkPreset::Bungee.into(),
        (SettingKind::ClothPreset, _) => ClothPreset::Rubber.into(),
        _ => InteractionGroups::all().with_memberships(Group::GROUP_2).into(),
    }
}

/// A value of the right type that is out of range, or else one of the wrong type.
fn refused(info: &SettingInfo) -> SettingValue {
    match info.kind {
        SettingKind::Number => f32::NAN.into(),
        SettingKind::Count => SettingValue::Integer(1 << 30),
        _ => 0.5.into(),
    }
}

#[track_caller]
fn assert_reads(found: SettingValue, expected: SettingValue, name: &str) {
    match (found, expected) {
        (SettingValue::Number(a), SettingValue::Number(b)) => {
            assert!((a - b).abs() <= 1e-6 * b.abs(), "{name}: {a} and {b}")
        }
        _ => assert_eq!(found, expected, "{name}"),
    }
}

/// The greatest distance between the same particle or body in two worlds.
fn furthest_apart(a: &Lab, b: &Lab) -> f32 {
    let points = |lab: &Lab| {
        let mut all = Vec::new();
        lab.read().debug_lines(|line| {
            all.extend((line.kind != DebugLineKind::Contact).then_some(line.b))
        });
        all
    };
    points(a).iter().zip(points(b)).map(|(a, b)| a.distance(b)).fold(0.0, f32::max)
}

fn walk<S: Subject>() {
    let mut resting = world_with::<S>(None).unwrap();
    resting.run(8.0);
    assert!(S::is_sleeping(&resting));
    let resting = Saved::of(&resting);

    for &setting in S::ALL {
        let (info, [mut by_name, mut by_table, mut by_command]) =
            (setting.about(), [(); 3].map(|()| resting.load().unwrap()));
        let (name, present) = (info.name, setting.get(&by_name));
        let value = another(info, present);
        assert!(info.doc.contains("Default:"), "{name} does not state its default");
        assert_eq!(setting.get_by_name(&by_name), present, "{name}");

        if info.is_fixed {
            let error = setting.set(&mut by_table, value).unwrap_err().to_string();
            assert!(error.contains(name) && error.contains("fixed"), "{error}");
            continue;
        }

        // A bad value gives the builder's error, and changes nothing.
        let error = setting.set(&mut by_table, refused(info)).unwrap_err();
        assert_eq!(Some(error), world_with(Some((setting, refused(info)))).err(), "{name}");
        assert_eq!(setting.get(&by_table), present, "{name}");

        // The three ways to change it do the same, and the getter tells.
        setting.set_by_name(&mut by_name, value).unwrap();
        setting.set(&mut by_table, value).unwrap();
        by_command.stretch().execute(&setting.command(value)).unwrap();
        assert_reads(setting.get_by_name(&by_name), value, name);
        let saved = Saved::of(&by_name);
        assert_same(&saved.state, &Saved::of(&by_table).state);
        assert_same(&saved.state, &Saved::of(&by_command).state);

        // It wakes, and a save goes on in the same way.
        let mut loaded = saved.load().unwrap();
        assert_reads(setting.get(&loaded), value, name);
        for lab in [&mut by_name, &mut loaded] {
            lab.step();
            assert!(!S::is_sleeping(lab), "{name} did not wake it");
            lab.run(0.2);
        }
        assert!(loaded.bits() == by_name.bits(), "{name} differs after a save");

        // Set before the first step, it does what it would have done in the builder.
        let (mut built, mut changed) =
            (world_with(Some((setting, value))).unwrap(), world_with::<S>(None).unwrap());
        setting.set(&mut changed, value).unwrap();
        for lab in [&mut built, &mut changed] {
            lab.stretch().set_wind(at(3.0, 0.0)).unwrap();
            lab.run(0.2);
        }
        assert!(furthest_apart(&built, &changed) < 1e-4, "{name} is not as if built so");
    }
}

#[test]
fn every_setting_of_a_link_is_live() {
    walk::<LinkSetting>();
}

#[test]
fn every_setting_of_a_rope_is_live() {
    walk::<RopeSetting>();
}

#[test]
fn every_setting_of_a_cloth_is_live() {
    walk::<ClothSetting>();
}

#[test]
fn every_setting_of_a_soft_body_is_live() {
    walk::<SoftShellSetting>();
}

#[test]
fn every_setting_of_a_solid_is_live() {
    walk::<SoftSolidSetting>();
}
