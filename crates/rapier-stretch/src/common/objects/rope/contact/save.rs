//! A rope's contacts in a save.

use super::Contacts;
use super::common::collision::Sheath;
use super::common::save::{self, Loaded, Saved, saved_as, schema};
use super::report::{Sum, Tally};
use crate::base::check;

saved_as! {
    struct Sheath => Sheath {
        surface, radius, restitution, collide_attached, collide_objects, self_collision
    }
    then Sheath::checked
}

saved_as! {
    struct Contacts => Contacts { released, surveyed, tally }
    without {
        parts: Default::default(), planes: Vec::new(), detector: Default::default(), clear: false
    }
}

saved_as!(struct Sum => ContactSum { collider, force, weight, position, normal });

impl Saved for Tally {
    type Form = Vec<schema::ContactSum>;

    fn save(&self) -> Self::Form {
        self.0.save()
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        Saved::load(form).map(Self)
    }
}

impl Sheath {
    fn checked(self) -> Loaded<Self> {
        check::positive("radius", self.radius)?;
        check::within("restitution", self.restitution, 0.0..=1.0)?;
        Ok(self)
    }
}
