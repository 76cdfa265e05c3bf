//! Springs in a save.

use super::common::save::{self, Loaded, Saved, saved_as, schema};
use super::common::world::Site;
use super::joint::Ground;
use super::tuning::{Motor, Row};
use super::{Law, Span, Spring};
use crate::base::check;

saved_as! {
    struct Spring => Spring {
        anchors, span, law, joint, row, solved_force, previous_force, ambient, lead
    }
    without { substep: 0.0 }
    then Spring::checked
}

saved_as!(struct Site => End { position, velocity } without { mover: None, disabled: false });
saved_as!(struct Law => Law { rest, stiffness, damping, tension_only, yield_force, crush_force });
saved_as!(enum Row => Row { Idle, Motor(motor), Stop(length) });
saved_as!(struct Motor => Motor { rest, stiffness, damping, max_force, resolved, lag });
saved_as!(struct Ground => Ground { body, user_data });

impl Saved for Span {
    type Form = [schema::End; 2];

    fn save(&self) -> Self::Form {
        self.ends.save()
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        Saved::load(form).map(Self::new)
    }
}

impl Spring {
    fn checked(self) -> Loaded<Self> {
        for anchor in self.anchors {
            check::vector("anchors", anchor.local())?;
        }
        Ok(self)
    }
}
