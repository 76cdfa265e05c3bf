//! A rigid body as the solvers move it. Every object that holds or touches the body shares this one.
//!
//! - A body that only ropes hold has its step redone as a [`Flight`], which keeps a swing's energy.
//! - Any other body follows the [`Track`] that Rapier gave it, plus a correction for the pull that was not
//!   foreseen. Only Rapier knows the forces of its contacts and joints.
//!
//! For the implicit solver its unknowns `u` are scaled so that its mass is the identity: it moves by
//! `coast + W·u`, with `W·Wᵀ = M⁻¹`. A locked axis is then just a zero in `W`.

use super::common::rapier::*;
use super::common::world::{Block, BodyState, Point, SpatialVector64, inertia_root, wide};
use super::flight::Flight;
use super::prediction::Record;
use super::track::Track;

#[derive(Clone, Debug)]
pub struct SolverBody {
    pub body: RigidBodyHandle,
    pub local_center: Vector,
    /// At the start of the substep. The `f64` centre lasts for as long as the game leaves the body alone.
    pub center: Point,
    pub rotation: Rotation,
    /// `None` if no force can move it.
    pub mobility: Option<Mobility>,
    pub track: Track,
    /// Present if it takes the place of the track.
    pub flight: Option<Flight>,
    pub record: Record,
    /// In this step a wall has kept it from where it was solved to be.
    pub(super) stopped_short: bool,
    pub slot: usize,
    /// Over the substep: the move with no pull, and as last solved.
    pub coast: SpatialVector64,
    pub moved: SpatialVector64,
    /// `1/β²`.
    pub inertia: f64,
    /// The velocity that is expected for the substep.
    pub velocity: SpatialVector64,
}

/// `W`.
#[derive(Clone, Copy, Debug)]
pub struct Mobility {
    pub linear: Point,
    pub angular: Block,
}

impl Mobility {
    pub fn of(body: &RigidBody) -> Option<Self> {
        let mass = body.mass_properties();
        is_movable(body).then(|| Self {
            linear: wide(mass.effective_inv_mass).map(f64::sqrt),
            angular: inertia_root(mass.effective_world_inv_inertia),
        })
    }

    /// `Wᵀ·force`: a force on the unknowns.
    pub fn scale(&self, force: SpatialVector64) -> SpatialVector64 {
        let linear = self.linear.component_mul(&force.linear);
        SpatialVector64 { linear, angular: self.angular.tr_mul(&force.angular) }
    }

    /// `W·u`.
    pub fn motion(&self, u: SpatialVector64) -> SpatialVector64 {
        SpatialVector64 {
            linear: self.linear.component_mul(&u.linear),
            angular: self.angular * u.angular,
        }
    }

    /// The `u` of a `motion`, without its parts along locked axes. `W` is triangular.
    pub fn unknowns(&self, mut motion: SpatialVector64) -> SpatialVector64 {
        let ratio = |part: f64, mobility: f64| if mobility > 0.0 { part / mobility } else { 0.0 };
        let mut u = SpatialVector64 {
            linear: motion.linear.zip_map(&self.linear, ratio),
            angular: Point::zeros(),
        };
        for axis in 0..DIM {
            u.angular[axis] = ratio(motion.angular[axis], self.angular[(axis, axis)]);
            motion.angular -= self.angular.column(axis) * u.angular[axis];
        }
        u
    }

    /// `M⁻¹·force`.
    pub fn acceleration(&self, force: SpatialVector64) -> SpatialVector64 {
        self.motion(self.scale(force))
    }
}

/// Where it is.
impl SolverBody {
    pub(super) fn new(handle: RigidBodyHandle, body: &RigidBody) -> Self {
        Self {
            body: handle,
            local_center: body.local_center_of_mass(),
            center: BodyState::of(body).center(body.local_center_of_mass()),
            rotation: *body.rotation(),
            mobility: None,
            track: Track::default(),
            flight: None,
            record: Default::default(),
            stopped_short: false,
            slot: 0,
            coast: SpatialVector64::default(),
            moved: SpatialVector64::default(),
            inertia: 0.0,
            velocity: SpatialVector64::default(),
        }
    }

    /// Where the point `local` of the body is.
    pub fn anchor(&self, local: Vector) -> Point {
        self.center + wide(self.rotation * (local - self.local_center))
    }

    pub fn arm_length(&self, local: Vector) -> f64 {
        local.distance(self.local_center).into()
    }
}

/// Whether a force can move a body.
pub fn is_movable(body: &RigidBody) -> bool {
    body.is_enabled() && body.is_dynamic() && !body.is_soft_frame()
}
