//! From format 1 to format 2.
//!
//! Format 1 did not say which settings had been given, so every value in effect counts as given. What the
//! solvers read is carried over as it is. The settings that are worked back from it are for the getters, and
//! for later changes to start from.

use super::common::rapier::*;
use super::common::skin;
use super::schema;
use crate::base::{
    ClothSetting, DEFAULT_WORK_LIMIT, LinkSetting, LinkSettings, RopeSetting, STANDARD_GRAVITY,
    SettingValue, SoftShellSetting, check,
};

type Given<Setting> = Vec<(Setting, SettingValue)>;

/// Lists `Variant: value` pairs of one kind of setting, and then the rows that come from a `Surface`.
macro_rules! given {
    ($setting:ident; $($variant:ident: $value:expr),* $(; surface: $surface:expr)? ) => {{
        let mut given: Given<$setting> = Vec::new();
        given.extend([$(($setting::$variant, $value.into())),*]);
        $(
            let schema::v1::Surface { friction, groups, gravity_scale, effort, can_sleep } = $surface;
            let schema::Groups { memberships, filter, either } = groups;
            given.extend([
                ($setting::Friction, friction.into()),
                ($setting::CollisionGroups, SettingValue::Groups { memberships, filter, either }),
                ($setting::GravityScale, gravity_scale.into()),
                ($setting::Effort, effort.into()),
                ($setting::CanSleep, can_sleep.into()),
            ]);
        )?
        given
    }};
}

/// The rows that come from a `Strength`.
macro_rules! strength {
    ($setting:ident, $strength:expr) => {
        given!($setting;
            YieldStrain: $strength.yield_strain,
            Hardening: $strength.hardening,
            BreakStrain: $strength.break_strain,
            BreakForce: $strength.break_force
        )
    };
}

impl schema::v1::Stretch {
    /// `length_unit` is that of the world which was saved with it.
    pub fn migrate(self, length_unit: f32) -> schema::Stretch {
        schema::Stretch {
            step: self.step,
            links: each(self.links, |link| link.migrate(length_unit)),
            ropes: each(self.ropes, |rope| rope.migrate(length_unit)),
            grips: self.grips,
            cloths: each(self.cloths, |cloth| cloth.migrate(length_unit)),
            soft_bodies: each(self.soft_bodies, |body| body.migrate(length_unit)),
            solids: Vec::new(),
            carriers: self.carriers,
            characters: schema::Characters::default(),
            ground: self.ground,
            atmosphere: self.atmosphere,
            particle_budget: self.particle_budget,
            // It was by priority and then by age, which gives the same order again.
            queue: self.queue,
            effort: self.effort,
            paused: false,
            work_limit: Some(DEFAULT_WORK_LIMIT),
            max_rapier_substeps: self.max_rapier_substeps,
        }
    }
}

impl schema::v1::Link {
    fn migrate(self, length_unit: f32) -> schema::Link {
        let schema::v1::LinkSettings { length, stiffness, damping, tension_only, strength } =
            self.settings;
        let mut given = given!(LinkSetting; Length: length, Stiffness: stiffness, Damping: damping, TensionOnly: tension_only);
        given.extend(strength!(LinkSetting, strength));
        let basis = schema::LinkBasis {
            length_unit,
            length,
            stiffness: LinkSettings::PLAIN_STIFFNESS,
            damping: 0.0,
        };
        schema::Link {
            label: self.label,
            settings: schema::Settings { given, basis },
            spring: self.spring,
            plastic: self.plastic,
            yielded: self.yielded,
            force: self.force,
            unseen_speed: self.unseen_speed,
            changed: self.changed,
            slumber: self.slumber,
        }
    }
}

impl schema::v1::Rope {
    fn migrate(self, length_unit: f32) -> schema::Rope {
        let (sheath, material) = (self.sheath, &self.chain.material);
        let length: f64 = self.chain.segments.iter().map(|segment| segment.built).sum();
        let radius = f64::from(sheath.radius);
        let mut given = given!(RopeSetting;
            Segments: self.chain.detail.segments as usize,
            Mass: positive_setting(material.density * length),
            YoungsModulus: positive_setting(material.rigidity / (std::f64::consts::PI * radius * radius)),
            Radius: sheath.radius,
            BendingStiffness: material.bending as f32,
            Drag: material.drag as f32,
            DragCoefficient: ((material.windage / (2.0 * radius)) as f32).min(100.0),
            Restitution: sheath.restitution,
            Rod: material.rod,
            CollideAttached: sheath.collide_attached,
            CollideObjects: sheath.collide_objects,
            SelfCollision: sheath.self_collision;
            surface: sheath.surface
        );
        given.extend(strength!(RopeSetting, self.strength));
        if material.keeps_damping {
            let damping = non_negative_setting(material.lag * material.rigidity / length);
            given.push((RopeSetting::Damping, damping.into()));
        }
        schema::Rope {
            label: self.label,
            settings: schema::Settings { given, basis: schema::RopeBasis { length_unit, length } },
            chain: self.chain,
            points: self.points,
            yielded: self.yielded,
            recoiling: self.recoiling,
            faulted: self.faulted,
            slumber: self.slumber,
            contacts: self.contacts,
            work: schema::Account::default(),
            unsettled: 0,
            footholds: self.footholds,
        }
    }
}

impl schema::v1::Cloth {
    fn migrate(self, length_unit: f32) -> schema::Cloth {
        let (settings, stiffness) = (self.settings, &self.stiffness);
        let mass = positive_setting(self.swarm.masses.iter().copied().map(f64::from).sum());
        let (swarm, old) = self.swarm.migrate();
        let given = given!(ClothSetting;
            Mass: mass,
            Thickness: old.thickness,
            StretchStiffness: stiffness.stretch.map(|it| positive_setting(it.into())),
            ShearStiffness: non_negative_setting(stiffness.shear.into()),
            BendStiffness: non_negative_setting(stiffness.bend.into()),
            Damping: settings.damping,
            DragCoefficient: settings.drag_coefficient,
            LiftCoefficient: settings.lift_coefficient,
            StretchLimit: settings.stretch_limit,
            TearStrain: settings.tear_strain,
            TearForce: settings.tear_force,
            SelfCollision: settings.self_collision,
            Substeps: settings.substeps.map(|count| count as usize),
            Iterations: settings.iterations as usize,
            Priority: settings.priority,
            OneWay: old.one_way,
            CollideObjects: old.collide_objects;
            surface: old.surface
        );
        let basis = schema::ClothBasis { length_unit, area: mass / self.density };
        schema::Cloth {
            label: self.label,
            settings: schema::Settings { given, basis },
            density: self.density,
            grid: self.grid,
            columns: 0,
            warps: Vec::new(),
            rest: self.rest,
            splits: self.splits,
            torn: self.torn,
            mesh: self.mesh,
            swarm,
            pins: self.pins,
            leash: self.leash,
            substep: self.substep,
            gravity: self.gravity,
            drift: [0.0; DIM],
            common: [0.0; DIM],
            limpness: 0.0,
            frozen: false,
            since_tear: 1.0,
            calm_for: 0.0,
            idles: false,
            load: schema::LoadMemory::default(),
            ceiling: 0.0,
            toe: 0.0,
            charges: Vec::new(),
        }
    }
}

impl schema::v1::SoftBody {
    fn migrate(self, length_unit: f32) -> schema::SoftBody {
        let (radius, count) = (self.radius(), self.rest.len());
        let wobble = (self.edge_stiffness / skin::edge_stiffness(0.25 * self.mass, count)).sqrt();
        let firmness = wobble * (radius / (STANDARD_GRAVITY * length_unit)).sqrt();
        let stiffness = (firmness.sqrt() - 1.0) / 3.0;
        let (swarm, old) = self.swarm.migrate();
        let mut given = given!(SoftShellSetting;
            Mass: self.mass,
            Stiffness: non_negative_setting(stiffness.into()).min(1.0),
            Pressure: self.pressure,
            DampingRatio: non_negative_setting((0.5 * self.calming / wobble).into()),
            Thickness: old.thickness,
            Substeps: self.substeps.map(|count| count as usize),
            OneWay: old.one_way,
            CollideObjects: old.collide_objects;
            surface: old.surface
        );
        let subdivisions = (0..=5).find(|&n| skin::particle_counts(n).contains(&count));
        given.extend(subdivisions.map(|n| (SoftShellSetting::Subdivisions, n.into())));
        schema::SoftBody {
            label: self.label,
            settings: schema::Settings {
                given,
                basis: schema::SoftBodyBasis { length_unit, radius, is_mesh: false },
            },
            rest: self.rest,
            mesh: self.mesh,
            swarm,
            edge_stiffness: self.edge_stiffness,
            form: self.form,
            calming: self.calming,
            inflation: self.inflation,
            filling: None,
            rest_volume: self.rest_volume,
            volume: self.volume,
            pins: Vec::new(),
            drive: schema::Drive::default(),
        }
    }

    /// That of a ball, which has no shape matching, or else `DIM`·volume ÷ surface.
    fn radius(&self) -> f32 {
        let point = |particle: u32| {
            self.rest.get(particle as usize).copied().map(Vector::from).unwrap_or_default()
        };
        if self.form.is_none() {
            return point(0).length();
        }
        let corner =
            |vertex: u32| point(self.mesh.vertices.get(vertex as usize).map_or(0, |it| it.0));
        let faces = self.mesh.faces.as_chunks::<DIM>().0.iter();
        let surface: f32 = faces.map(|face| skin::area_vector(&face.map(corner)).length()).sum();
        DIM as f32 * self.rest_volume / surface
    }
}

/// The settings that format 1 kept with the particles.
struct BodySettings {
    surface: schema::v1::Surface,
    thickness: f32,
    one_way: bool,
    collide_objects: bool,
}

impl schema::v1::ParticleBody {
    fn migrate(self) -> (schema::ParticleBody, BodySettings) {
        let Self { surface, thickness, one_way, collide_objects, .. } = self;
        let body = schema::ParticleBody {
            origin: self.origin,
            offsets: self.offsets,
            velocities: self.velocities,
            masses: self.masses,
            positions: self.positions,
            previous: self.previous,
            bounds: self.bounds,
            speed: self.speed,
            spacing: self.spacing,
            faulted: self.faulted,
            slumber: self.slumber,
            contacts: Vec::new(),
            resting: self.resting,
            burden: self.burden,
            pressed: Vec::new(),
            clear_for: 0,
            work: schema::Account::default(),
            entries: Vec::new(),
            tugs: self.tugs,
            tied_mass: 0.0,
            bodies: self.partners.iter().map(|it| it.body).collect(),
            footholds: self.footholds,
        };
        (body, BodySettings { surface, thickness, one_way, collide_objects })
    }
}

fn each<Old, New>(
    slots: Vec<schema::Slot<Old>>,
    migrate: impl Fn(Old) -> New,
) -> Vec<schema::Slot<New>> {
    let slot = |old: schema::Slot<Old>| schema::Slot {
        generation: old.generation,
        item: old.item.map(&migrate),
    };
    slots.into_iter().map(slot).collect()
}

/// The nearest value that a positive setting may have. One that is worked back can lie beyond the range.
fn positive_setting(value: f64) -> f32 {
    non_negative_setting(value).max(check::SMALLEST)
}

fn non_negative_setting(value: f64) -> f32 {
    if value > 0.0 { (value as f32).min(check::LARGEST) } else { 0.0 }
}
