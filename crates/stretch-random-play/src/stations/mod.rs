//! The things that stand in a yard, and what is done to them.

mod contact;
mod loads;
mod scenery;
mod shapes;

pub use scenery::ground;

use crate::yard::Yard;

pub const ALL: &[fn(&mut Yard)] = &[
    loads::hammock,
    loads::tarp_on_crates,
    loads::curtain,
    loads::banner_with_a_bar,
    loads::net_on_slings,
    loads::pendulum,
    loads::crane,
    loads::pulley,
    loads::swing,
    loads::tow,
    loads::tower_of_links,
    loads::bungee,
    loads::jelly,
    loads::jelly_on_a_tether,
    loads::chain_with_a_load,
    contact::tablecloth,
    contact::tugged_curtain,
    contact::pinched_cape,
    contact::crossed_sheets,
    contact::heap_of_cloth,
    contact::press,
    contact::swing_round_tiles,
];

/// Every yard ends with one of these.
pub const SHAPES: &[fn(&mut Yard)] = &[
    shapes::solid,
    shapes::solid_on_a_tether,
    shapes::solid_in_a_press,
    shapes::aerial,
    shapes::fishing_rod,
];
