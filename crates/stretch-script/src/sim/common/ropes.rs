//! A scene's ropes, grips and guides.

use rapier_stretch::ObjectKind;

use super::build::{configure, tie_ends, with_settings};
use super::lib::*;
use super::values::{optional, points, vector};
use super::{Named, Sim};
use crate::error::{Fault, Result, refuse};
use crate::scene::{GripTable, RopeTable};

impl Sim {
    pub(super) fn add_rope(&mut self, table: &RopeTable) -> Result<RopeHandle> {
        let yields = table.settings.has("yield_strain") || table.settings.has("yield_moment");
        refuse(
            "without `yield_strain`",
            [("hardening", table.settings.has("hardening") && !yields)],
        )?;
        let via = table.via.iter().map(|point| vector("via", point)).collect::<Result<Vec<_>>>()?;
        let rope =
            RopeBuilder::new(vector("from", &table.from)?, vector("to", &table.to)?).via(via);
        // An end that is not on a body is tied once all is built.
        let on_body = |name: &Option<String>, fixed| {
            name.clone().filter(|name| fixed || matches!(self.named(name), Ok(Named::Body(_))))
        };
        let (a, b) = (on_body(&table.a, table.fix_from), on_body(&table.b, table.fix_to));
        let on_bodies = RopeTable { a, b, ..table.clone() };
        let rope = tie_ends!(self, rope, on_bodies);
        let rope = self.as_rod(rope, table)?;
        let rope = with_settings!(configure!(rope, table, name, twist), table, RopeSetting);
        Ok(self.host.stretch()?.add_rope(rope)?)
    }

    /// Gives a rope the clamps and the shape at rest of its table.
    fn as_rod(&self, mut rope: RopeBuilder, table: &RopeTable) -> Result<RopeBuilder> {
        let ends = [("a", &table.a, table.clamp_from), ("b", &table.b, table.clamp_to)];
        for (field, name, clamped) in ends {
            if let Some(name) = name.as_ref().filter(|_| clamped)
                && !matches!(self.named(name)?, Named::Body(_))
            {
                return Err(Fault::invalid(field, name, "the name of a body, to be clamped"));
            }
        }
        rope = if table.clamp_from { rope.clamp_from() } else { rope };
        rope = if table.clamp_to { rope.clamp_to() } else { rope };
        match (&table.rest_shape, table.keep_shape) {
            (Some(_), true) => Err(Fault::new("give `rest_shape` or `keep_shape`, not both")),
            (Some(shape), false) => Ok(rope.rest_shape(points("rest_shape", shape, 2)?)),
            (None, true) => Ok(rope.keep_shape()),
            (None, false) => Ok(rope),
        }
    }

    /// Adds a grip that is in `mode`, unless its table makes it slide.
    pub(super) fn add_grip(&mut self, table: &GripTable, mode: GripMode) -> Result<GripHandle> {
        let rope = self.object("rope", &table.rope)?;
        let mode = match (table.friction, table.brake) {
            (None, None) => mode,
            (friction, brake) => {
                GripMode::Slide { friction: friction.unwrap_or(0.0), brake: brake.unwrap_or(0.0) }
            }
        };
        let grip =
            configure!(self.holder(table)?.mode(mode), table, name, distance, reach; velocity);
        Ok(self.host.stretch()?.add_grip(rope, grip)?)
    }

    /// A grip by an anchor, or by a point mass.
    fn holder(&self, table: &GripTable) -> Result<GripBuilder> {
        let anchor = self.anchor(["on", "anchor"], &table.on, &table.anchor)?;
        let Some(mass) = table.mass else {
            let keys = [
                ("velocity", table.velocity.is_some()),
                ("stands_for", table.stands_for.is_some()),
            ];
            return refuse("without `mass`", keys).map(|()| GripBuilder::new(anchor));
        };
        let Anchor::World(position) = anchor else {
            return Err(Fault::new("give `on` or `mass`, not both"));
        };
        let grip = GripBuilder::mass(mass, position);
        Ok(match &table.stands_for {
            Some(body) => grip.stands_for(self.body("stands_for", body)?),
            None => grip,
        })
    }

    /// What a name such as `line#2` stands for.
    pub(super) fn piece(&self, name: &str) -> Option<Named> {
        let (stem, number) = name.rsplit_once('#')?;
        match (*self.names.get(stem)?, number.parse::<u32>()) {
            (rope @ Named::Object(ObjectKind::Rope), Ok(2..)) => Some(rope),
            _ => None,
        }
    }
}
