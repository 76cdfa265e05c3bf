//! A scene's ropes, grips and guides.

use super::build::{configure, tie_ends};
use super::lib::*;
use super::values::{optional, vector};
use super::{Named, Sim};
use crate::error::{Fault, Result, refuse};
use crate::scene::{GripTable, RopeTable};

impl Sim {
    pub(super) fn add_rope(&mut self, table: &RopeTable) -> Result<Named> {
        let idle = table.hardening.is_some() && table.yield_strain.is_none();
        refuse("without `yield_strain`", [("hardening", idle)])?;
        let via = table.via.iter().map(|point| vector("via", point)).collect::<Result<Vec<_>>>()?;
        let rope =
            RopeBuilder::new(vector("from", &table.from)?, vector("to", &table.to)?).via(via);
        // An end that is not on a body is tied once all is built.
        let on_body = |name: &Option<String>, fixed| {
            name.clone().filter(|name| fixed || self.body("a", name).is_ok())
        };
        let (a, b) = (on_body(&table.a, table.fix_from), on_body(&table.b, table.fix_to));
        let on_bodies = RopeTable { a, b, ..table.clone() };
        let rope = tie_ends!(self, rope, on_bodies);
        let rope = configure!(
            rope,
            table,
            name,
            length,
            segments,
            mass,
            youngs_modulus,
            area,
            radius,
            damping,
            drag,
            drag_coefficient,
            friction,
            restitution,
            bending_stiffness,
            rod,
            collide_attached,
            collide_objects,
            self_collision,
            gravity_scale,
            effort,
            can_sleep,
            yield_strain,
            hardening,
            break_strain,
            break_force
        );
        Ok(Named::Object(self.host.stretch()?.add_rope(rope)?.into()))
    }

    /// Takes hold now, or else checks what can be checked of a grip that comes later.
    pub(super) fn add_grip(&mut self, table: &GripTable, guide: bool) -> Result<Named> {
        match table.at {
            None => self.take_hold(table, guide)?,
            Some(_) => drop(self.describe_grip(table, guide)?),
        }
        Ok(Named::Grip)
    }

    pub(super) fn take_hold(&mut self, table: &GripTable, guide: bool) -> Result<()> {
        let grip = self.describe_grip(table, guide)?;
        let mut stretch = self.host.stretch()?;
        stretch.add_grip(stretch.rope_named(&table.rope)?, grip)?;
        Ok(())
    }

    fn describe_grip(&self, table: &GripTable, guide: bool) -> Result<GripBuilder> {
        self.named(&table.rope)?;
        let mut grip = match (table.mass, self.anchor(["on", "anchor"], &table.on, &table.anchor)?)
        {
            (None, _) if table.velocity.is_some() => {
                return Err(Fault::new("`velocity` needs `mass`"));
            }
            (None, anchor) => GripBuilder::new(anchor),
            (Some(mass), Anchor::World(position)) => GripBuilder::mass(mass, position),
            (Some(_), _) => return Err(Fault::new("give `on` or `mass`, not both")),
        };
        if guide || table.friction.or(table.brake).is_some() {
            let [friction, brake] = [table.friction, table.brake].map(Option::unwrap_or_default);
            grip = grip.mode(GripMode::Slide { friction, brake });
        }
        Ok(configure!(grip, table, name, distance, reach; velocity))
    }

    /// What a name such as `line#2` stands for.
    pub(super) fn piece(&self, name: &str) -> Option<Named> {
        let (stem, number) = name.rsplit_once('#')?;
        match (self.names.get(stem)?, number.parse::<u32>()) {
            (&Named::Object(ObjectHandle::Rope(rope)), Ok(2..)) => Some(Named::Piece(rope)),
            _ => None,
        }
    }
}
