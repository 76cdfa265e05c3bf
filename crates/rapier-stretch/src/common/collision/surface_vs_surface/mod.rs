//! Contact of cloths and soft bodies with themselves and with each other.
//!
//! It tests vertex-triangle pairs, and edge-edge pairs on the boundary (the *hems*), as in Bridson et al.,
//! *Robust treatment of collisions, contact and friction for cloth animation* (2002). Only nearness is
//! tested, and not the path between two substeps, so substeps are kept short enough.

mod adjacency;
mod crossings;
mod friction_anchor;
mod pair;
mod pair_finder;
mod surfaces;

pub(crate) use adjacency::{AdjacencyLists, edges_of};
pub(crate) use crossings::{Crossing, Crossings, crossing_point};
pub(crate) use friction_anchor::{FrictionAnchor, FrictionAnchors};
#[cfg(feature = "serde")]
pub(crate) use pair::PairKind;
pub(crate) use pair::{GRAZING, SurfacePair, Weights, between};
pub(crate) use pair_finder::{PairFinder, PairQuery};
pub(crate) use surfaces::{SurfaceOwner, Surfaces};

use super::common;
