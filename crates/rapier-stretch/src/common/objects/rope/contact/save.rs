//! A rope's contacts in a save.

use super::Contacts;
use super::common::save::{self, Loaded, Saved, saved_as, schema};
use super::report::{Sum, Tally};

saved_as! {
    struct Contacts => Contacts { released, surveyed, tally }
    without {
        parts: Default::default(), filter: Default::default(), planes: Vec::new(),
        detector: Default::default(), jammed: Vec::new(), clear: false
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
