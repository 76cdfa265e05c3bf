//! Links in a save.

use super::Link;
use super::common::save::{self, Loaded, require, saved_as};
use super::settings::Material;

saved_as! {
    struct Link => Link {
        label, settings, spring, plastic, yielded, force, unseen_speed, changed, sleep as slumber }
    without { parted: false, material: Material::default() }
    then Link::checked
}

impl Link {
    fn checked(mut self) -> Loaded<Self> {
        self.settings.check_derived()?;
        self.material = Material::of(&self.settings);
        let sound = self.plastic >= -1.0 && self.rest_length().is_finite();
        require(sound, "plastic", self.plastic, "−1 or more, and leave the rest length finite")?;
        Ok(self)
    }
}
