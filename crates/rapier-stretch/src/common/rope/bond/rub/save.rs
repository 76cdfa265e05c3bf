//! A rope's footholds in a save. They are only looked up, so any will do.

use super::super::super::super::save::{self, saved_as};
use super::super::bead::Particle;
use super::{Facet, Foothold};

saved_as!(struct Foothold => RopeFoothold { place, slip });
saved_as!(struct Facet => Facet { count, corners });
saved_as!(struct Particle => Particle { member, index });
