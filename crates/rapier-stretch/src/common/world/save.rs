//! Anchors, spatial vectors and sleep states in a save.

use super::anchor::Anchor;
use super::common::rapier::*;
use super::common::save::{self, Loaded, Saved, load, saved_as, schema};
use super::easing::Easing;
use super::groups::ContactGroups;
use super::sleep_state::{SleepState, WakeRegion, Watch};
use super::spatial::SpatialVector64;

// Every step looks anchors up again, and detaches those that lead nowhere.
saved_as! {
    enum Anchor => Anchor {
        World(point),
        Body { body, local },
        Rope { rope, distance },
        Cloth { cloth, index },
        SoftShell { shell, index },
        SoftSolid { solid, index },
    }
}
saved_as!(struct SpatialVector64 => SpatialVector64 { linear, angular });
saved_as!(struct SleepState => SleepState { calm_for, resting_at, watch, bodies, company });
saved_as!(struct Watch => Watch { region as bed, fingerprint });
saved_as!(struct Easing => Easing { gap, rate });

impl Saved for WakeRegion {
    type Form = schema::WakeRegion;

    fn save(&self) -> Self::Form {
        let ContactGroups { collision, solver } = self.groups;
        schema::WakeRegion {
            bounds: self.bounds.save(),
            groups: collision.save(),
            solver_groups: Some(solver.save()),
        }
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        let solver: Option<_> = load("solver_groups", form.solver_groups)?;
        let groups = ContactGroups {
            collision: load("groups", form.groups)?,
            solver: solver.unwrap_or(InteractionGroups::all()),
        };
        Ok(Self { bounds: load("bounds", form.bounds)?, groups })
    }
}
