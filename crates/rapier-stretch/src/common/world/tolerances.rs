//! The thresholds that several solvers share, and those that look alike but differ for a reason.
//!
//! Lengths are in m and speeds in m/s. Multiply them by the world's `length_unit`.

/// What is slower than this is at rest, and may fall asleep. Rapier's own limit is a hundred times as
/// high, which on a rope or a spring can be far from rest.
pub(crate) const REST_SPEED: f64 = 1e-3;
/// The same for a body on a cloth or a soft body. It is higher, because XPBD solves in `f32` and leaves
/// the body a little jitter.
pub(crate) const XPBD_REST_SPEED: f32 = 5e-3;
/// A rope's contact that slips slower than this is taken as stuck. It is far below [`REST_SPEED`], so that
/// a rope does not creep off a peg while it counts as sliding.
pub(crate) const STICKING_SPEED: f64 = 5e-5;

/// A rope, a cloth or a soft body sleeps after this many seconds at rest.
pub(crate) const OBJECT_CALM_TIME: f32 = 0.5;
/// A body that objects pull is kept awake until it has been at rest for this many seconds. Rapier's own wait
/// comes on top.
pub(crate) const BODY_CALM_TIME: f32 = 0.25;
/// The error, as a share of its extension, with which a link or a rope may fall asleep.
pub(crate) const SLEEP_ERROR: f64 = 1e-3;

/// One of Rapier's contacts still bears its load across this gap. The gap is
/// measured after Rapier's step, so it can be tight.
pub(crate) const BEARING_GAP: f64 = 1e-4;

/// Tied points that are found this much further apart than they were left have been teleported.
pub(crate) const TELEPORT_DISTANCE: f64 = 0.05;

/// The share of a coordinate's size that is lost in a step's worth of `f32` rounding.
pub(crate) const F32_ROUNDING: f32 = 16.0 * f32::EPSILON;

/// The longest default substep of a rope or a soft body, in s.
pub(crate) const LONGEST_SUBSTEP: f32 = 1.0 / 240.0;
/// The shortest substep that a cloth or a soft body chooses for its own material and load, in s.
pub(crate) const SHORTEST_SUBSTEP: f32 = 1.0 / 3840.0;
/// The shortest that its ties can ask for. It is shorter, because a tie puts a whole load on one particle.
pub(crate) const SHORTEST_TIED_SUBSTEP: f32 = 1.0 / 7680.0;

/// At this speed, or this move in a step, a solve has run wild. It is a hundred times Rapier's top speed.
pub(crate) const WILD: f32 = 4e4;
