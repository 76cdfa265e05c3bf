//! Contact with the sharp edges and corners of solids.
//!
//! The pairs that may touch are listed once a step, and measured in every substep in which they could:
//!
//! - A thread rests on a ridge, and a face on a peak.
//! - A particle's plane is *hinged* on a ridge, and turns round it with the particle. Otherwise the plane of a
//!   table's side would reach up past its top for a whole step.

mod find;
mod solve;

use super::common;
use super::common::collision::{Peak, Relief, Ridge, Solid};
use super::common::rapier::*;
use super::constraints::ContactConstraint;
use super::straying::Straying;

#[derive(Clone, Debug, Default)]
pub struct RidgeContacts {
    groups: Vec<Group>,
    /// In their solids' frames, and where they are in this substep.
    ridges: Vec<[Ridge; 2]>,
    peaks: Vec<[Peak; 2]>,
    threads: Vec<Pair<2>>,
    faces: Vec<Pair<DIM>>,
    /// Of those that have pressed in this step.
    on_threads: Vec<ContactConstraint<2>>,
    on_faces: Vec<ContactConstraint<DIM>>,
    hinges: Vec<Hinge>,
    /// Scratch space: the particles near one solid, each with how near it may come to a feature.
    near: Vec<(usize, f32)>,
    relief: Relief,
}

/// One solid, with where its entries end in each list.
#[derive(Clone, Debug)]
struct Group {
    solid: Solid,
    is_convex: bool,
    ends: Ends,
    straying: Straying,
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
    /// The place of its constraint, once it has pressed, and whether it still does.
    held: Option<usize>,
    presses: bool,
    /// It is measured again once its solid has strayed this far.
    due: f32,
}

#[derive(Clone, Copy, Debug)]
struct Hinge {
    ridge: usize,
    slot: usize,
    /// The place of the plane's block or, on a body that moves, of its constraint.
    plane: usize,
    /// The plane need not turn until its solid has strayed this far.
    due: f32,
}
