//! What the objects of a scene are tied to.

use rapier_stretch::ObjectKind;

use super::lib::*;
use super::rapier::Vector;
use super::values::optional;
use super::{Named, Sim};
use crate::error::{Fault, Result, within};
use crate::scene::{Coords, PinTable, RopeTable};

const TIED_TO: &str = "the name of a body, a rope, a cloth or a soft body";

impl Sim {
    /// The rope or the cloth that the key of that name, `field`, names.
    pub(super) fn object<H: TryFrom<ObjectHandle>>(
        &self,
        field: &'static str,
        name: &str,
    ) -> Result<H> {
        let handle = self.particles_named(field, name)?.and_then(|it| it.try_into().ok());
        handle.ok_or_else(|| Fault::invalid(field, name, format!("the name of a {field}")))
    }

    /// The rope, cloth or soft body that the key `field` names, or `None` if it names something else.
    fn particles_named(&self, field: &'static str, name: &str) -> Result<Option<ObjectHandle>> {
        let stretch = self.host.stretch_ref()?;
        let handle = match self.named(name)? {
            Named::Object(ObjectKind::Rope) => stretch.rope_named(name).map(Into::into),
            Named::Object(ObjectKind::Cloth) => stretch.cloth_named(name).map(Into::into),
            Named::Object(ObjectKind::SoftShell) => stretch.soft_shell_named(name).map(Into::into),
            Named::Object(ObjectKind::SoftSolid) => stretch.soft_solid_named(name).map(Into::into),
            _ => return Ok(None),
        };
        handle.map(Some).map_err(|_| Fault::invalid(field, name, "in the world at that time"))
    }

    /// The same, but what it names otherwise must be a body.
    fn tied_to(&self, field: &'static str, name: &str) -> Result<Option<ObjectHandle>> {
        match (self.particles_named(field, name)?, self.named(name)?) {
            (None, Named::Joint(_) | Named::Chain(_) | Named::Object(_)) => {
                Err(Fault::invalid(field, name, TIED_TO))
            }
            (object, _) => Ok(object),
        }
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
        match (self.tied_to(on, name)?, point) {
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

    /// Ties the ends of a rope that are on other objects, where they lie.
    pub(super) fn tie_rope(&mut self, rope: RopeHandle, table: &RopeTable) -> Result<()> {
        for (field, name, end) in [("a", &table.a, RopeEnd::From), ("b", &table.b, RopeEnd::To)] {
            let Some(name) = name else { continue };
            let Some(object) = self.tied_to(field, name)? else { continue };
            let positions = self.host.stretch_ref()?.rope(rope)?.positions();
            let at = positions[if end == RopeEnd::From { 0 } else { positions.len() - 1 }];
            let anchor = self.anchor_near(object, at)?;
            self.host.stretch()?.attach_rope(rope, end, anchor)?;
        }
        Ok(())
    }

    /// Ties the pins that have their own anchors.
    pub(super) fn tie_pins(&mut self, object: ObjectHandle, pins: &[PinTable]) -> Result<()> {
        pins.iter().try_for_each(|pin| {
            let stretch = self.host.stretch_ref()?;
            let index = match object {
                ObjectHandle::SoftShell(it) => stretch.soft_shell(it)?.particle_of(pin.index)?,
                ObjectHandle::SoftSolid(it) => stretch.soft_solid(it)?.particle_of(pin.index)?,
                _ => stretch.cloth(object.try_into()?)?.particle_of(pin.index)?,
            };
            self.pin_to(object, index, &pin.on, &pin.anchor)
        })
    }

    /// `stretch.pin`. With nothing to pin it to, the particle is held where it is.
    pub(super) fn pin(
        &mut self,
        name: &str,
        index: usize,
        on: &Option<String>,
        anchor: &Option<Coords>,
    ) -> Result<()> {
        let object = self.particles_named("object", name)?;
        let object = object.filter(|it| !matches!(it, ObjectHandle::Rope(_))).ok_or_else(|| {
            Fault::invalid("object", name, "the name of a cloth, a soft body or a solid")
        })?;
        if on.is_some() || anchor.is_some() {
            return self.pin_to(object, index, on, anchor);
        }
        let here = self.particle_position(object, index)?;
        Ok(self.host.stretch()?.pin_particle(object, index, here)?)
    }

    /// Pins a particle. On an object, and with no `anchor`, it goes to the nearest place.
    pub(super) fn pin_to(
        &mut self,
        object: ObjectHandle,
        index: usize,
        on: &Option<String>,
        anchor: &Option<Coords>,
    ) -> Result<()> {
        let holder = on.as_ref().map(|name| self.tied_to("on", name)).transpose()?.flatten();
        let anchor = match holder {
            Some(holder) if anchor.is_none() => {
                self.anchor_near(holder, self.particle_position(object, index)?)?
            }
            _ => self.anchor(["on", "anchor"], on, anchor)?,
        };
        Ok(self.host.stretch()?.pin_particle(object, index, anchor)?)
    }

    fn particle_position(&self, object: ObjectHandle, index: usize) -> Result<Vector> {
        let stretch = self.host.stretch_ref()?;
        let positions = match object {
            ObjectHandle::SoftShell(it) => stretch.soft_shell(it)?.positions(),
            ObjectHandle::SoftSolid(it) => stretch.soft_solid(it)?.positions(),
            _ => stretch.cloth(object.try_into()?)?.positions(),
        };
        Ok(positions[within("index", index, 0, positions.len() - 1)?])
    }
}
