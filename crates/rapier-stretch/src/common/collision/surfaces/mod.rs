//! Listing the features of objects that may touch each other.
//!
//! Cloths and soft bodies are tested in vertex-triangle pairs, and edge-edge pairs on the boundary (the *hems*), as in
//! Bridson et al., *Robust treatment of collisions, contact and friction for cloth animation* (2002). Only nearness is
//! tested, and not the path between two substeps, so substeps are kept short enough. A rope's [`segments`] are tested
//! against particles, edges and faces.

mod adjacency;
mod crossings;
mod members;
mod pair;
mod pair_finder;
mod segments;

pub(crate) use adjacency::{AdjacencyLists, edges_of};
pub(crate) use crossings::{Crossing, Crossings, crossing_point};
pub(crate) use members::{Interior, SurfaceOwner, Surfaces};
pub(crate) use pair::{GRAZING, PairAnchors, SurfacePair, between};
pub(crate) use pair_finder::{PairFinder, PairQuery};
pub(crate) use segments::{
    Facet, ParticleRef, RUN, SegmentAnchors, SegmentBox, SegmentBoxes, around, meeting_places,
    nearest_on_facet,
};

use super::common;
