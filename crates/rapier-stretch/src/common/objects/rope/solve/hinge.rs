//! The law of one of a rod's hinges in one substep.
//!
//! A spring and a damper act side by side on the elastic strain `ε`, and a slider in series with them yields:
//!
//! ```text
//! M = s·Gᵀ·K·(ε − memory)        K = (1 + lag/β)·diag(C, B, B)/l        G = J⁻¹(turn)·Rₐᵀ
//! ```
//!
//! `G` takes a small rotation of the later frame, in world space, to the change of `ε`. The stiffness is `s·Gᵀ·K·G`, as
//! Gauss and Newton would take it, which keeps it positive. The *softening* `s` is 1 until the hinge yields. It is then
//! adjusted between iterations until `|M|` is at the limit, in the way that a contact meets Coulomb's law.

use nalgebra::Matrix3;

use super::common::objects::rope::chain::Chain;
use super::common::objects::rope::rod::{Rod, flat_angular};
use super::common::rapier::*;
use super::common::world::{Block, Point};
use crate::numerics::bdf2::Bdf2;
use crate::numerics::rotation::{self, Axial, Frame};

/// A hinge that yields may miss its limit by this share.
const YIELD_TOLERANCE: f64 = 0.02;
/// It keeps at least this share of its stiffness.
const SOFTEST: f64 = 1e-9;

#[derive(Clone, Copy, Debug, Default)]
pub struct HingeTerm {
    /// It has a frame on both sides, and neither segment is broken.
    pub acts: bool,
    /// The diagonal of `K`.
    stiffness: Axial,
    memory: Axial,
    limit: Option<f64>,
    /// At the start of the substep, and now.
    pub strains: [Axial; 2],
    /// `M` and its stiffness, before softening.
    trial: Point,
    tangent: Block,
    /// For the next solve, and in the latest.
    pub softening: f64,
    solved_softening: f64,
    /// On the frame before it, as last solved.
    pub moment: Point,
}

impl HingeTerm {
    /// `stiffest` is the most that the inertia around it can be told from.
    pub fn new(chain: &Chain, rod: &Rod, node: usize, stiffest: f64, bdf: &Bdf2) -> Self {
        let idle = Self { softening: 1.0, solved_softening: 1.0, ..Self::default() };
        if chain.sides(node).is_none() || chain.beside(node).iter().any(|segment| segment.broken) {
            return idle;
        }
        let (hinge, lag, bending) = (&rod.hinges[node], rod.material.lag, chain.material.bending);
        let (strain, limit) = (chain.hinge_strain(rod, node), rod.yield_limit(node, bending));
        Self {
            acts: true,
            stiffness: rod
                .stiffness(node, bending)
                .map(|it| (it * (1.0 + lag / bdf.beta)).min(stiffest)),
            memory: (strain + hinge.strain_rate * bdf.carry) * (lag / (bdf.beta + lag)),
            limit,
            strains: [strain; 2],
            softening: limit.map_or(1.0, |_| hinge.softening),
            ..idle
        }
    }

    pub fn twisting(&self) -> f64 {
        self.stiffness.x
    }

    /// Follows the frame `before` it, and the `turn` from there to the next, which has no moment if it is `relaxed`.
    pub fn measure(&mut self, before: &Frame, turn: Axial, relaxed: Axial) {
        self.strains[1] = turn - relaxed;
        let gradient =
            rotation::inverse_jacobian(turn) * before.inverse().to_rotation_matrix().matrix();
        let moment =
            gradient.tr_mul(&self.stiffness.component_mul(&(self.strains[1] - self.memory)));
        let tangent = gradient.tr_mul(&(Matrix3::from_diagonal(&self.stiffness) * gradient));
        self.trial = flat_angular(moment);
        self.tangent = Block::zeros();
        for axis in 0..ANG_DIM {
            self.tangent.set_column(axis, &flat_angular(tangent.column(3 - ANG_DIM + axis).into()));
            // What Gauss and Newton leave out is of the size of the moment. A limp rod under a torque needs it.
            self.tangent[(axis, axis)] += moment.norm();
        }
    }

    /// The moment after a further small `turn` of the later frame, and its stiffness.
    pub fn linearise(&self, turn: Point) -> (Point, Block) {
        ((self.trial + self.tangent * turn) * self.softening, self.tangent * self.softening)
    }

    /// Notes the `turn` that a solve has found.
    pub fn read_step(&mut self, turn: Point) {
        (self.moment, self.solved_softening) = (self.linearise(turn).0, self.softening);
    }

    /// Softens or firms it towards its limit, and returns whether it is still off that.
    pub fn update(&mut self) -> bool {
        let Some(limit) = self.limit else { return false };
        let ratio = limit / self.moment.norm().max(f64::MIN_POSITIVE);
        self.softening = (self.softening * ratio).clamp(SOFTEST, 1.0);
        (self.softening / self.solved_softening - 1.0).abs() > YIELD_TOLERANCE
    }

    /// The strain that has become permanent in this substep.
    pub fn flow(&self) -> Axial {
        (self.strains[1] - self.memory) * (1.0 - self.solved_softening)
    }

    pub fn is_yielding(&self) -> bool {
        let is_reached = |limit| self.moment.norm() > (1.0 - YIELD_TOLERANCE) * limit;
        self.solved_softening < 1.0 && self.limit.is_some_and(is_reached)
    }
}
