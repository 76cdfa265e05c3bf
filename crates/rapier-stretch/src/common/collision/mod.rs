//! The collision front end, which ropes, cloth and soft bodies share. What is done about a contact is up to each
//! solver.
//!
//! 1. The [`broad_phase`] lists the [`Solid`]s that an object may meet in a step. Among objects, [`surfaces`] lists
//!    the pairs of particles, edges and faces that may meet.
//! 2. [`convex_parts`] takes a solid apart.
//! 3. The [`narrow_phase`] finds the closest points of two features, as a [`ContactPoint`].
//! 4. The game's [`filter`] may refuse it.
//! 5. A [`FrictionAnchor`] remembers where it sticks, and a [`ContactCache`] keeps that for the next step.

mod blade;
mod broad_phase;
mod contact_cache;
mod contact_point;
pub(crate) mod convex_parts;
mod face_tree;
mod filter;
mod friction_anchor;
mod narrow_phase;
mod properties;
mod ray;
#[cfg(feature = "serde")]
mod save;
mod solid;
mod surfaces;

pub(crate) use blade::Blade;
pub(crate) use broad_phase::{Candidates, ColliderSource, Nearby, Obstacle, Query};
pub(crate) use contact_cache::{ColliderKey, ContactCache};
pub(crate) use contact_point::{ContactPoint, Weights};
pub(crate) use convex_parts::{KeptPart, Part};
pub(crate) use face_tree::FaceTree;
pub use filter::NearContact;
pub(crate) use filter::{ContactFilter, ObjectFilter};
pub(crate) use friction_anchor::FrictionAnchor;
pub(crate) use narrow_phase::{
    Grain, PairKind, Peak, Relief, Ridge, SEARCH_STEPS, look_ahead, weights_within,
};
pub(crate) use properties::{CollisionProperties, Pushed};
pub(crate) use ray::cast_on_segment;
pub(crate) use solid::{Firmness, Solid, SolidSource};
pub(crate) use surfaces::{
    AdjacencyLists, Crossing, Crossings, Facet, GRAZING, Interior, PairAnchors, PairFinder,
    PairQuery, ParticleRef, RUN, SegmentAnchors, SegmentBox, SegmentBoxes, SurfaceOwner,
    SurfacePair, Surfaces, around, between, crossing_point, edges_of, meeting_places,
    nearest_on_facet,
};

use super::common;
