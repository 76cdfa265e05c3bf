//! What every solver sees of the game: Rapier's sets, anchors, gravity, the air, and shared tolerances.

mod anchor;
mod common_motion;
mod easing;
mod environment;
mod events;
mod forces;
mod gravity;
mod groups;
mod math;
mod motions;
mod pose;
#[cfg(feature = "serde")]
mod save;
mod sets;
mod site;
mod sites;
mod sleep_state;
mod spatial;
mod step_context;
mod substeps;
mod tolerances;
mod upkeep;
mod wind;

pub use anchor::Anchor;
pub(crate) use common_motion::CommonMotion;
pub(crate) use easing::Easing;
pub(crate) use environment::Environment;
pub(crate) use events::Emit;
pub use events::StretchEvent;
pub(crate) use forces::Effort;
pub use forces::Forces;
pub(crate) use gravity::{Field, add_weights};
pub(crate) use groups::ContactGroups;
pub(crate) use math::{
    Block, Point, direction, inertia_root, lever, narrow, narrow_angular, swung, turned, wide,
    wide_angular,
};
pub(crate) use motions::{BodyState, Motions};
pub(crate) use pose::check_pose;
pub use sets::RapierSets;
pub(crate) use site::Site;
pub(crate) use sites::{ObjectSites, Sites};
pub(crate) use sleep_state::{IslandKind, SleepState, WakeRegion, Watch};
pub(crate) use spatial::{SpatialVector32, SpatialVector64};
pub use step_context::StepContext;
pub(crate) use substeps::Substeps;
pub(crate) use tolerances::{
    BEARING_GAP, BODY_CALM_TIME, F32_ROUNDING, LONGEST_SUBSTEP, REST_SPEED, SHORTEST_SUBSTEP,
    SHORTEST_TIED_SUBSTEP, SLEEP_ERROR, STICKING_SPEED, TELEPORT_DISTANCE, WILD, XPBD_REST_SPEED,
};
pub(crate) use upkeep::{colliders_of, refresh_broad_phase};
pub(crate) use wind::Atmosphere;
pub use wind::Wind;

use super::common;
