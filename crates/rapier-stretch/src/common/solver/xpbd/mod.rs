//! The solver of cloth and soft bodies.
//!
//! It is extended position-based dynamics (XPBD: Macklin, Müller and Chentanez 2016), with small steps
//! (Macklin et al. 2019): many substeps of one pass each, in place of many passes over one step.
//!
//! A [`ParticleBody`] holds the particles of one object and their contacts. The object adds its own
//! constraints through [`Deformable`], and a [`ParticleIsland`] steps objects that may touch together.

mod body;
mod constraints;
mod contacts;
mod face_contacts;
mod island;
mod mesh;
mod queries;
#[cfg(feature = "serde")]
mod save;
mod surface_contacts;

pub(crate) use body::{Hull, ParticleBody, hull_setters, particle_readings};
pub(crate) use constraints::BodyPin;
pub(crate) use island::{Deformable, ParticleIsland, XpbdSubstep};
pub(crate) use mesh::{Layout, Source, lump_masses, wind_outwards};
pub use queries::ParticleHit;

use super::common;
