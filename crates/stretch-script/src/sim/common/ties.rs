//! What the objects of a scene are tied to.

use super::lib::*;
use super::rapier::Vector;
use super::values::optional;
use super::{Named, Sim};
use crate::error::{Fault, Result};
use crate::scene::{ClothTable, Coords, RopeTable};

const TIED_TO: &str = "the name of a body, a rope, a cloth or a soft body";

impl Sim {
    /// The rope, cloth or soft body that has a name.
    pub(super) fn object(&self, name: &str) -> Option<ObjectHandle> {
        if let Some(&Named::Object(object)) = self.names.get(name) { Some(object) } else { None }
    }

    /// The point of a body that is at `point` in its frame, the point of an object that is nearest to
    /// the world point `point`, or that world point itself. The fields name the two in errors.
    pub(super) fn anchor(
        &self,
        fields: [&'static str; 2],
        name: &Option<String>,
        point: &Option<Coords>,
    ) -> Result<Anchor> {
        let ([on, at], point) = (fields, optional(fields[1], point)?);
        let Some(name) = name else {
            let missing = || Fault::new(format!("give `{on}`, or a world point as `{at}`"));
            return point.map(Anchor::from).ok_or_else(missing);
        };
        match (self.object(name), point) {
            (None, point) => Ok(Anchor::on(self.body(on, name)?, point.unwrap_or_default())),
            (Some(object), Some(point)) => self.anchor_near(object, point),
            (Some(_), None) => {
                Err(Fault::new(format!("give `{at}`, a world point, to say where on {name:?}")))
            }
        }
    }

    fn anchor_near(&self, object: ObjectHandle, point: Vector) -> Result<Anchor> {
        Ok(self.host.stretch_ref()?.anchor_near(object, point)?)
    }

    /// Ties the ends of a rope where they lie. This waits until all is built, so that the order of the
    /// tables does not matter.
    pub(super) fn tie_rope(&mut self, rope: RopeHandle, table: &RopeTable) -> Result<()> {
        let ends = [("a", &table.a, RopeEnd::From), ("b", &table.b, RopeEnd::To)];
        for (field, name, end) in ends {
            let Some(name) = name.as_ref().filter(|name| self.body(field, name).is_err()) else {
                continue;
            };
            self.named(name)?;
            let object = self.object(name).ok_or_else(|| Fault::invalid(field, name, TIED_TO))?;
            let positions = self.host.stretch_ref()?.rope(rope)?.positions();
            let at = positions[if end == RopeEnd::From { 0 } else { positions.len() - 1 }];
            let anchor = self.anchor_near(object, at)?;
            self.host.stretch()?.attach_rope(rope, end, anchor)?;
        }
        Ok(())
    }

    /// The same for the pins of a cloth that have their own anchors.
    pub(super) fn tie_cloth(&mut self, handle: ClothHandle, table: &ClothTable) -> Result<()> {
        for pin in &table.pin_to {
            let cloth = self.host.stretch_ref()?.cloth(handle)?;
            let index = cloth.particle_of(pin.index)?;
            let anchor = match pin.on.as_ref().and_then(|name| self.object(name)) {
                Some(object) if pin.anchor.is_none() => {
                    self.anchor_near(object, cloth.positions()[index])?
                }
                _ => self.anchor(["on", "anchor"], &pin.on, &pin.anchor)?,
            };
            self.host.stretch()?.pin_to(handle, index, anchor)?;
        }
        Ok(())
    }
}
