//! The `gravity` capability in a save.

use super::Gravity;
use super::common::save::{self, Loaded, Saved, load, saved_as, schema};
use super::field::{Attractor, GravityField};
use crate::base::mismatched;

saved_as!(struct Attractor => Attractor { center, radius, surface_gravity });

impl Gravity {
    pub(super) fn to_saved(&self) -> schema::Gravity {
        let GravityField { uniform, function, attractors, origin } = &*self.field;
        schema::Gravity {
            uniform: uniform.save(),
            function: function.is_some(),
            attractors: attractors.save(),
            changed: self.changed,
            origin: origin.save(),
        }
    }

    /// A function cannot be saved, so that is taken from this one.
    pub(super) fn with_saved(&self, form: schema::Gravity) -> Loaded<Self> {
        let missing = || mismatched("a gravity function", "none: set the field first");
        let function = form.function.then(|| self.field.function.clone().ok_or_else(missing));
        let field = GravityField {
            uniform: load("uniform", form.uniform)?,
            function: function.transpose()?,
            attractors: load("attractors", form.attractors)?,
            origin: load("origin", form.origin)?,
        };
        Ok(Self { changed: form.changed, ..Self::new(field)? })
    }
}
