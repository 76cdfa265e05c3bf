//! The kinds of island that the profile tells apart.

use tracing::{Span, info_span};

use super::common::solver::xpbd::ParticleBody;
use crate::base::{ObjectHandle, Phase, Profile};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Batch {
    /// Cloths that meet no other object, and that XPBD solves alone.
    #[default]
    Cloths,
    /// The same for soft bodies and solids.
    SoftBodies,
    /// Cloths and soft bodies that have `collide_objects`.
    Colliding,
    /// Whatever is solved with a rope or a tie.
    Coupled,
}

impl Batch {
    /// Those that XPBD solves alone.
    pub const OF_PARTICLES: [Self; 3] = [Self::Cloths, Self::SoftBodies, Self::Colliding];

    /// That of a cloth or a soft body with no rope or tie.
    pub fn of(object: ObjectHandle, body: &ParticleBody) -> Self {
        match object {
            _ if body.collision.collide_objects => Self::Colliding,
            ObjectHandle::Cloth(_) => Self::Cloths,
            _ => Self::SoftBodies,
        }
    }

    pub fn span(self) -> Span {
        match self {
            Self::Cloths => info_span!("stretch.cloths"),
            Self::SoftBodies => info_span!("stretch.soft_bodies"),
            Self::Colliding => info_span!("stretch.colliding"),
            Self::Coupled => info_span!("stretch.ropes"),
        }
    }

    pub fn phase(self, profile: &mut Profile) -> &mut Phase {
        match self {
            Self::Cloths => &mut profile.cloths,
            Self::SoftBodies => &mut profile.soft_shells,
            Self::Colliding => &mut profile.colliding,
            Self::Coupled => &mut profile.ropes,
        }
    }
}
