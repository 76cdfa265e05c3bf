//! Building a scene's world.

use toml::Spanned;

use super::lib::*;
use super::rapier::*;
use super::values::{optional, vector};
use super::{Named, Sim};
use crate::error::{Fault, Result, refuse, within};
use crate::scene::{File, GravityTable, LinkTable, if_set, placed};

/// Calls, for each key that the table sets, the builder method of the same name. The keys after the
/// semicolon are vectors.
macro_rules! configure {
    ($builder:expr, $table:expr, $($key:ident),* $(; $($vector:ident),*)?) => {{
        let mut builder = $builder;
        $(if let Some(value) = $table.$key.as_ref().cloned() {
            builder = builder.$key(value);
        })*
        $($(if let Some(value) = optional(stringify!($vector), &$table.$vector)? {
            builder = builder.$vector(value);
        })*)?
        builder
    }};
}

/// Ties the two ends of a rope or a chain, each to a body or to the world, as its table says.
macro_rules! tie_ends {
    ($sim:expr, $builder:expr, $table:expr) => {{
        let builder = tie_ends!($sim, $builder, $table, a, fix_from);
        tie_ends!($sim, builder, $table, b, fix_to)
    }};
    ($sim:expr, $builder:expr, $table:expr, $body:ident, $fix:ident) => {
        match (&$table.$body, $table.$fix) {
            (None, false) => $builder,
            (None, true) => $builder.$fix(),
            (Some(body), false) => $builder.$body($sim.body(stringify!($body), body)?),
            (Some(_), true) => {
                let (body, fix) = (stringify!($body), stringify!($fix));
                return Err(Fault::new(format!("give `{body}` or `{fix}`, not both")));
            }
        }
    };
}

pub(super) use {configure, tie_ends};

impl Sim {
    pub fn build(file: &File, dt: f32) -> Result<Self> {
        let mut sim = Self {
            host: build_host(file, dt)?,
            folder: file.folder.clone(),
            names: Default::default(),
            chains: Vec::new(),
        };
        sim.add_all(&file.body, |table| &table.name, Self::add_body)?;
        sim.add_all(&file.chain, |table| &table.name, Self::add_chain)?;
        sim.add_all(&file.joint, |table| &table.name, Self::add_joint)?;
        let ropes = sim.add_all(&file.rope, |table| &table.name, Self::add_rope)?;
        let cloths = sim.add_all(&file.cloth, |table| &table.name, Self::add_cloth)?;
        sim.add_all(&file.soft_body, |table| &table.name, Self::add_soft_body)?;
        sim.tie_all(&file.rope, ropes, Self::tie_rope)?;
        sim.tie_all(&file.cloth, cloths, Self::tie_cloth)?;
        sim.add_all(&file.link, |table| &table.name, Self::add_link)?;
        for (table, guide) in file.grips() {
            placed(table, |table| sim.name(table.name.clone(), |sim| sim.add_grip(table, guide)))?;
        }
        Ok(sim)
    }

    fn add_all<T>(
        &mut self,
        tables: &[Spanned<T>],
        name_of: fn(&T) -> &Option<String>,
        add: fn(&mut Self, &T) -> Result<Named>,
    ) -> Result<Vec<Named>> {
        let add =
            |table| placed(table, |table| self.name(name_of(table).clone(), |sim| add(sim, table)));
        tables.iter().map(add).collect()
    }

    /// Ties the objects that `tables` were `built` as.
    fn tie_all<T, H: TryFrom<ObjectHandle, Error = StretchError>>(
        &mut self,
        tables: &[Spanned<T>],
        built: Vec<Named>,
        tie: fn(&mut Self, H, &T) -> Result<()>,
    ) -> Result<()> {
        for (table, built) in tables.iter().zip(built) {
            if let Named::Object(object) = built {
                placed(table, |table| tie(self, object.try_into()?, table))?;
            }
        }
        Ok(())
    }

    /// Gives `name`, which must be new, to what `add` builds.
    pub(super) fn name(
        &mut self,
        name: Option<String>,
        add: impl FnOnce(&mut Self) -> Result<Named>,
    ) -> Result<Named> {
        if let Some(name) = name.as_ref().filter(|&name| self.names.contains_key(name)) {
            return Err(Fault::invalid("name", name, "unique in the scene"));
        }
        let added = add(self)?;
        self.names.extend(name.map(|name| (name, added)));
        Ok(added)
    }

    fn add_link(&mut self, table: &LinkTable) -> Result<Named> {
        let link = LinkBuilder::new(
            self.anchor(["a", "anchor_a"], &table.a, &table.anchor_a)?,
            self.anchor(["b", "anchor_b"], &table.b, &table.anchor_b)?,
        );
        let link = configure!(
            link,
            table,
            name,
            preset,
            length,
            stiffness,
            damping,
            tension_only,
            yield_strain,
            hardening,
            break_strain,
            break_force
        );
        Ok(Named::Object(self.host.stretch()?.add_link(link)?.into()))
    }
}

pub(super) fn gravity_field(table: &GravityTable) -> Result<GravityField> {
    let uniform = GravityField::uniform(optional("uniform", &table.uniform)?.unwrap_or_default());
    table.attractors.iter().try_fold(uniform, |field, it| {
        Ok(field.attractor(vector("center", &it.center)?, it.radius, it.surface_gravity))
    })
}

fn build_host(file: &File, dt: f32) -> Result<PhysicsHost> {
    let mut world = PhysicsWorld::new();
    let unit =
        if_set(&file.length_unit, |&unit| within("length_unit", unit, 1e-4, 1e6))?.unwrap_or(1.0);
    world.gravity =
        if_set(&file.gravity, |g| vector("gravity", g))?.unwrap_or(world.gravity * unit);
    let parameters = &mut world.integration_parameters;
    (parameters.dt, parameters.length_unit) = (dt, unit);
    if let Some(iterations) =
        if_set(&file.solver_iterations, |&n| within("solver_iterations", n, 1, 1024))?
    {
        parameters.num_solver_iterations = iterations;
    }

    let mut stretch = Stretch::default();
    if_set(&file.wind, |wind| Ok(stretch.set_wind(vector("wind", wind)?)?))?;
    if_set(&file.gusts, |gusts| {
        refuse("without `wind`", [("gusts", file.wind.is_none())])?;
        let wind = Wind::steady(stretch.wind()).gusts(gusts.strength, gusts.period, gusts.seed);
        Ok(stretch.set_wind(wind)?)
    })?;
    if_set(&file.air_density, |&density| Ok(stretch.set_air_density(density)?))?;
    stretch.set_quality(file.quality.unwrap_or_default());
    if_set(&file.effort, |&effort| Ok(stretch.set_effort(effort)?))?;
    if let Some(budget) = file.particle_budget {
        stretch.set_particle_budget(budget);
    }

    let field = if_set(&file.gravity_field, |table| Ok(Gravity::new(gravity_field(table)?)?))?;
    let unchanged = Gravity::new(GravityField::uniform(world.gravity))?;

    let mut host = PhysicsHost::new(world);
    host.register(field.unwrap_or(unchanged))?;
    host.set_enabled(Gravity::NAME, file.gravity_field.is_some())?;
    host.register(JointStrength::default())?;
    host.enable(JointStrength::NAME)?;
    host.register(stretch)?;
    host.enable(Stretch::NAME)?;
    Ok(host)
}
