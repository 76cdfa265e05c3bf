//! The solver of cloth, soft bodies and solids.
//!
//! It is extended position-based dynamics (XPBD: Macklin, Müller and Chentanez 2016), with small steps
//! (Macklin et al. 2019): many substeps of one pass each, in place of many passes over one step.
//!
//! A [`ParticleBody`] holds the particles of one object and their contacts. The object adds its own
//! constraints through [`Deformable`], and a [`ParticleIsland`] steps objects that may touch together.

mod body;
mod body_contacts;
mod body_rows;
mod bulk;
mod constraints;
mod contacts;
mod drive;
mod face_contacts;
mod find_contacts;
mod giving_way;
mod island;
mod mesh;
mod met_bodies;
mod pins;
mod pressed;
mod queries;
mod readings;
mod report;
mod ridge_contacts;
mod rigid_bodies;
mod rigid_motion;
#[cfg(feature = "serde")]
mod save;
mod skeleton;
mod straying;
mod surface_contacts;
mod sweep;
mod tugs;

pub(crate) use body::{Dynamics, ParticleBody, body_properties};
pub(crate) use bulk::{BulkStep, Launch, bulk_builder_methods};
pub(crate) use drive::{Drive, drive_methods};
pub(crate) use island::{Deformable, ParticleIsland, XpbdSubstep};
pub(crate) use mesh::{
    Layout, NearestPoints, SLIVER, Source, Welded, bend_at_rest, hinge, lump_masses, straighten,
    ways_along_edges,
};
pub(crate) use met_bodies::MetBody;
pub(crate) use pins::{PinPlan, pin_builder_methods, pin_methods};
pub use queries::ParticleHit;
pub(crate) use readings::particle_readings;
pub use report::ParticleContact;
pub(crate) use rigid_motion::{cancel_torque, matrix_of, moment_of};

use super::common;
