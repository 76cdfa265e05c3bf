//! Links in a save.

use super::common::save::{self, Loaded, require, saved_as};
use super::{Link, Settings};

saved_as! {
    struct Link => Link {
        label, settings, spring, plastic, yielded, force, unseen_speed, changed, sleep as slumber }
    without { parted: false }
    then Link::checked
}

saved_as! {
    struct Settings => LinkSettings { length, stiffness, damping, tension_only, strength }
    then Settings::checked
}

impl Link {
    fn checked(self) -> Loaded<Self> {
        let sound = self.plastic >= 0.0 && self.rest_length().is_finite();
        require(sound, "plastic", self.plastic, "zero or more, and leave the rest length finite")?;
        Ok(self)
    }
}
