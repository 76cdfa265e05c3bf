//! Building a scene's world.

use rapier_stretch::ObjectKind;
use toml::Spanned;

use super::host::build_host;
use super::lib::*;
use super::{Named, Sim};
use crate::error::{Fault, Result};
use crate::scene::{File, LinkTable, Object, placed};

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

/// Gives a builder the settings of its table, which are of the enum `$setting`.
macro_rules! with_settings {
    ($builder:expr, $table:expr, $setting:ident) => {
        $table.settings.configure($builder, |builder, key, value| {
            Ok(builder.with_setting($setting::named(key)?, value)?)
        })?
    };
}

/// Gives a builder the `collision_groups` of its table, if that has any.
macro_rules! in_groups {
    ($builder:expr, $table:expr) => {
        match &$table.collision_groups {
            Some(groups) => $builder.collision_groups(super::values::groups(groups)?),
            None => $builder,
        }
    };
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

pub(super) use {configure, in_groups, tie_ends, with_settings};

impl Sim {
    pub fn build(file: &File, dt: f32) -> Result<Self> {
        let mut sim = Self {
            host: build_host(file, dt)?,
            folder: file.folder.clone(),
            names: Default::default(),
            chains: Vec::new(),
            actors: Vec::new(),
            snapshot: None,
        };
        sim.add_all(&file.body, |table| &table.name, Self::add_body)?;
        sim.add_all(&file.chain, |table| &table.name, Self::add_chain)?;
        sim.add_all(&file.joint, |table| &table.name, Self::add_joint)?;
        let objects = Vec::from_iter(file.objects());
        sim.add_all(&objects, Object::name, |_, object| Ok(Named::Object(object.kind())))?;
        sim.add_first(objects.iter().filter(|object| object.get_ref().at().is_none()))?;
        Ok(sim)
    }

    fn add_all<T>(
        &mut self,
        tables: &[Spanned<T>],
        name_of: fn(&T) -> &Option<String>,
        add: fn(&mut Self, &T) -> Result<Named>,
    ) -> Result<()> {
        tables.iter().try_for_each(|table| {
            placed(table, |table| self.name(name_of(table).clone(), |sim| add(sim, table)))
        })
    }

    /// Adds the objects that the scene starts with. None is tied until all that can be tied to are there,
    /// so that the order of the tables does not matter.
    fn add_first<'a>(&mut self, objects: impl Iterator<Item = &'a Spanned<Object>>) -> Result<()> {
        let is_tie = |it: &Object| matches!(it.kind(), ObjectKind::Link | ObjectKind::Grip);
        let (ties, tied): (Vec<_>, Vec<_>) = objects.partition(|it| is_tie(it.get_ref()));
        let handles = tied.iter().map(|object| placed(object, |object| self.add_untied(object)));
        let handles = handles.collect::<Result<Vec<_>>>()?;
        for (object, handle) in tied.into_iter().zip(handles) {
            placed(object, |object| self.tie(object, handle))?;
        }
        ties.into_iter().try_for_each(|object| placed(object, |object| self.add(object)))
    }

    pub(super) fn add(&mut self, object: &Object) -> Result<()> {
        let handle = self.add_untied(object)?;
        self.tie(object, handle)
    }

    fn add_untied(&mut self, object: &Object) -> Result<ObjectHandle> {
        Ok(match object {
            Object::Rope(table) => self.add_rope(table)?.into(),
            Object::Cloth(table) => self.add_cloth(table)?.into(),
            Object::SoftBody(table) => self.add_soft_body(table)?.into(),
            Object::Solid(table) => self.add_solid(table)?.into(),
            Object::Link(table) => self.add_link(table)?.into(),
            Object::Guide(table) => self.add_grip(table, GripMode::FREE)?.into(),
            Object::Grip(table) => self.add_grip(table, GripMode::Hold)?.into(),
            Object::Skeleton(table) => self.add_skeleton(table)?.into(),
            Object::Garment(table) => self.add_garment(table)?.into(),
            Object::BoneChain(table) => self.add_bone_chain(table)?.into(),
        })
    }

    fn tie(&mut self, object: &Object, handle: ObjectHandle) -> Result<()> {
        match object {
            Object::Rope(table) => self.tie_rope(handle.try_into()?, table),
            Object::Cloth(table) => self.tie_pins(handle, &table.pin_to),
            Object::SoftBody(table) | Object::Solid(table) => self.tie_pins(handle, &table.pin_to),
            _ => Ok(()),
        }
    }

    /// Gives `name`, which must be new, to what `add` builds.
    pub(super) fn name(
        &mut self,
        name: Option<String>,
        add: impl FnOnce(&mut Self) -> Result<Named>,
    ) -> Result<()> {
        if let Some(name) = name.as_ref().filter(|&name| self.names.contains_key(name)) {
            return Err(Fault::invalid("name", name, "unique in the scene"));
        }
        let added = add(self)?;
        self.names.extend(name.map(|name| (name, added)));
        Ok(())
    }

    fn add_link(&mut self, table: &LinkTable) -> Result<LinkHandle> {
        let link = LinkBuilder::new(
            self.anchor(["a", "anchor_a"], &table.a, &table.anchor_a)?,
            self.anchor(["b", "anchor_b"], &table.b, &table.anchor_b)?,
        );
        let link = with_settings!(configure!(link, table, name), table, LinkSetting);
        Ok(self.host.stretch()?.add_link(link)?)
    }
}
