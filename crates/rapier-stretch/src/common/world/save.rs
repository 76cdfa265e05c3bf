//! Anchors, spatial vectors and sleep states in a save.

use super::anchor::Anchor;
use super::common::save::{self, saved_as};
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
    }
}
saved_as!(struct SpatialVector64 => SpatialVector64 { linear, angular });
saved_as!(struct SleepState => SleepState { calm_for, resting_at, watch, bodies, company });
saved_as!(struct Watch => Watch { region as bed, fingerprint });
saved_as!(struct WakeRegion => WakeRegion { bounds, groups });
