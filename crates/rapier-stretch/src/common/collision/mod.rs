//! Finding contacts. What is done about them is up to each solver.
//!
//! The [`broad_phase`] finds the colliders near an object. These detectors then find the contacts:
//!
//! | Module | Between |
//! |---|---|
//! | [`particle_vs_collider`], and [`particle_vs_box`] for simple shapes | a particle of a cloth or a soft body, and a collider |
//! | [`face_vs_collider`] | a face, and a collider that is slim enough to pass between particles |
//! | [`ridges`] | threads and faces, and a collider's sharp edges and corners |
//! | [`surface_vs_surface`] | cloths and soft bodies, with themselves and each other |
//! | [`rope_vs_collider`] | a rope and a collider |
//! | [`rope_vs_object`] | a rope, and a rope, a cloth or a soft body |

mod blade;
mod broad_phase;
mod closest_points;
pub(crate) mod convex_parts;
mod face_vs_collider;
mod filter;
mod particle_vs_box;
mod particle_vs_collider;
mod properties;
mod ray;
mod ridges;
mod rope_vs_collider;
mod rope_vs_object;
#[cfg(feature = "serde")]
mod save;
mod solid;
mod surface_vs_surface;

pub(crate) use blade::Blade;
pub(crate) use broad_phase::{ColliderSource, Nearby, Obstacle, Query};
pub(crate) use closest_points::weights_within;
pub(crate) use face_vs_collider::{NearSolid, is_slim};
pub use filter::NearContact;
pub(crate) use filter::{Accept, ObjectFilter};
pub(crate) use particle_vs_collider::{ContactPoint, Sweep};
pub(crate) use properties::{CollisionProperties, Pushed};
pub(crate) use ray::cast_on_segment;
pub(crate) use ridges::{Approach, Grain, Peak, Relief, Ridge};
pub(crate) use rope_vs_collider::{
    BodyMotion, NearbyParts, Part, Placed, Probe, RUN, SEARCH_STEPS, Sag, TOLERATED, look_ahead,
};
pub(crate) use rope_vs_object::{
    Facet, ParticleRef, RopeFrictionAnchor, SegmentBoxes, around, meeting_places, nearest_on_facet,
};
pub(crate) use solid::{Solid, SolidSource};
pub(crate) use surface_vs_surface::{
    AdjacencyLists, Crossing, Crossings, FrictionAnchor, FrictionAnchors, GRAZING, PairFinder,
    PairQuery, SurfaceOwner, SurfacePair, Surfaces, Weights, between, crossing_point, edges_of,
};

use super::common;
