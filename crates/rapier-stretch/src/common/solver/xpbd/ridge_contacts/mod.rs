//! Contact with the sharp edges and corners of solids.
//!
//! The pairs that may touch are listed once a step, and measured in every substep:
//!
//! - A thread rests on a ridge, and a face on a peak.
//! - A particle's plane is *hinged* on a ridge, and turns round it with the particle. Otherwise the plane of a
//!   table's side would reach up past its top for a whole step.

mod find;
mod solve;

use super::common;
use super::common::collision::{FrictionAnchor, Peak, Relief, Ridge, Solid};
use super::common::rapier::*;

#[derive(Clone, Debug, Default)]
pub struct RidgeContacts {
    groups: Vec<Group>,
    /// In their solids' frames, and where they are in this substep.
    ridges: Vec<[Ridge; 2]>,
    peaks: Vec<[Peak; 2]>,
    threads: Vec<Pair<2>>,
    faces: Vec<Pair<DIM>>,
    hinges: Vec<Hinge>,
    relief: Relief,
}

/// One solid, with where its entries end in each list.
#[derive(Clone, Debug)]
struct Group {
    solid: Solid,
    is_convex: bool,
    ends: Ends,
}

#[derive(Clone, Copy, Debug, Default)]
struct Ends {
    ridges: usize,
    peaks: usize,
    threads: usize,
    faces: usize,
    hinges: usize,
}

/// A thread and a ridge, or a face and a peak.
#[derive(Clone, Debug)]
struct Pair<const N: usize> {
    feature: usize,
    slots: [usize; N],
    /// How much of the overlap that they began the step with is still let stand.
    overlap: f32,
    /// Its place among the step's pushes, once it has pushed.
    tally: Option<usize>,
    /// While it presses: where it sticks, and the arm of the solid there.
    held: Option<(FrictionAnchor<[f32; N]>, Vector)>,
}

#[derive(Clone, Copy, Debug)]
struct Hinge {
    ridge: usize,
    slot: usize,
    /// The place of the plane's block or, on a body that moves, of its constraint.
    plane: usize,
}
