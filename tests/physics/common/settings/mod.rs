//! Every setting can be read and changed while its object runs, and the change takes effect.

mod effects;
mod table;

use super::{lab, saves};
