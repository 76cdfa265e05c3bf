//! The air in a save.

use super::common::save::{self, Loaded, Saved, load, saved_as, schema};
use super::{Atmosphere, Gusts, Wind};
use crate::base::mismatched;

saved_as!(struct Gusts => Gusts { strength, period, seed });

impl Atmosphere {
    pub fn save(&self) -> schema::Atmosphere {
        let Self { wind: Wind { velocity, gusts, field }, density, time, origin } = self;
        schema::Atmosphere {
            wind: velocity.save(),
            gusts: gusts.save(),
            function: field.is_some(),
            density: *density,
            time: *time,
            origin: origin.save(),
        }
    }

    /// A wind function cannot be saved, so that is taken from this one.
    pub fn load(&self, form: schema::Atmosphere) -> Loaded<Self> {
        let missing = || mismatched("a wind function", "none: set the wind first");
        let field =
            form.function.then(|| self.wind.field.clone().ok_or_else(missing)).transpose()?;
        let (velocity, gusts) = (load("wind", form.wind)?, load("gusts", form.gusts)?);
        let mut atmosphere = Self { time: load("time", form.time)?, ..Self::default() };
        atmosphere.set_wind(Wind { velocity, gusts, field })?;
        atmosphere.set_density(form.density)?;
        atmosphere.origin = load("origin", form.origin)?;
        Ok(atmosphere)
    }
}
