//! Sleep in a save.

use super::super::save::{self, saved_as};
use super::{Bed, Slumber, Watch};

saved_as!(struct Slumber => Slumber { calm_for, resting_at, watch, bodies, company });
saved_as!(struct Watch => Watch { bed, fingerprint });
saved_as!(struct Bed => Bed { bounds, groups });
