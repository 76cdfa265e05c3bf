//! One small function for each kind of constraint, generic over the lane width.
//!
//! Symbols: `x` position, `v` velocity, `w` inverse mass, `h` the substep, and `α = compliance / h²`.
//! Each file holds its kernels and the [`Particles`](super::Particles) methods that launch them.

mod air;
mod ballast;
mod bands;
mod bend;
mod body_contact;
mod cell;
mod colour;
mod contact;
mod edge;
mod energy;
mod extent;
mod fibre;
mod gap;
mod gathered;
mod hinge;
mod integrate;
mod limited_edge;
mod moments;
mod moving_frame;
mod near;
mod pose_limits;
mod pull;
mod records;
mod round_cone;
mod rounded;
mod runs;
mod skinning;
mod stay;
mod tally;
mod tether;

pub(crate) use air::{Air, Slopes};
pub(crate) use ballast::{Ballast, LEAD, STABLE, Trim};
pub(crate) use body_contact::{BodyContact, BodyContacts, Deviation};
#[cfg(feature = "serde")]
pub(crate) use cell::CellMemory;
pub(crate) use cell::{Cells, Elasticity};
pub(crate) use contact::{ContactBlock, Plane, Turn};
pub(crate) use fibre::{Fibres, Grain};
pub(crate) use gap::{Gap, Gaps};
pub(crate) use gathered::Edges;
pub(crate) use hinge::{Bend, FAN, FAN_ROWS, Hinges};
pub(crate) use limited_edge::{LimitedEdge, LimitedEdges, StrainLimits};
pub(crate) use moments::{Affine, Moments};
pub(crate) use moving_frame::{Draught, FrameForces, Tween};
pub(crate) use near::{Search, Seeker};
pub(crate) use pose_limits::{PoseLimits, UNLIMITED};
pub(crate) use pull::{Hooke, Pulls};
pub(crate) use round_cone::{BlockBounds, Clearance, RoundCone};
pub(crate) use rounded::{Flight, LOOKS, RoundedBox, Sighting};
pub(crate) use runs::Pass;
pub(crate) use skinning::{JointMatrix, Shape, Skin};
pub(crate) use stay::Stays;
pub(crate) use tether::Tethers;

/// Added to a denominator that may be zero along with its numerator.
const TINY: f32 = 1e-30;
