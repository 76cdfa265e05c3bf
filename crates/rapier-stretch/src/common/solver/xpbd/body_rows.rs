//! The joints and contacts of an island's bodies, as XPBD constraints on their corrections.
//!
//! A row has the value `C = Σ force·offset` over its bodies, and is pushed by `λ`, a mass times a distance:
//!
//! ```text
//! rigid:   λ = (goal − C) / w        spring:   λ = −(k·C + c·Ċ)·h² / (1 + (k·h² + c·h)·w)
//! ```

use super::common::coupling::{ConstraintRow, RowLaw};
use super::common::world::SpatialVector32;
use super::rigid_bodies::{RigidCopy, place_of};
use crate::base::operations::CONTACT;

/// The most passes that go into taking the foreseen forces off the rows.
const UNLOADING_PASSES: usize = 32;
/// They end once a pass changes no acceleration by this share of the greatest.
const UNLOADED: f32 = 1e-4;

/// The most passes in a substep, if a body is lighter than the objects of its island. What one pass leaves would be
/// pressed into the floor a little further in each step.
const PASSES_UNDER_LOAD: usize = 32;
/// They end once a pass moves nothing by this share of what the rows hold back.
const CONVERGED: f32 = 1e-3;

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub(super) struct BodyRows {
    rows: Vec<Row>,
    outweighed: bool,
}

#[derive(Clone, Copy, Debug)]
struct Row {
    sides: [Option<Side>; 2],
    /// `w`.
    mobility: f32,
    law: Law,
    goal: f32,
    /// The least and the greatest force.
    bounds: [f32; 2],
    /// The force that it bears throughout the step, for the taking back of the foreseen forces.
    unloading: f32,
    /// `λ` so far in this substep.
    pushed: f32,
    /// Its force is at a bound.
    slips: bool,
}

#[derive(Clone, Copy, Debug)]
struct Side {
    body: usize,
    /// For a unit of the row's force.
    force: SpatialVector32,
    response: SpatialVector32,
}

#[derive(Clone, Copy, Debug)]
enum Law {
    Rigid,
    Contact {
        first: bool,
    },
    /// The goal moves back at this speed, and is dragged along when the force is at a bound.
    Friction {
        speed: f32,
        coefficient: f32,
    },
    Spring {
        stiffness: f32,
        damping: f32,
        speed: f32,
    },
}

impl Row {
    fn new(row: &ConstraintRow, bodies: &[RigidCopy]) -> Option<Self> {
        let sides = row.sides.map(|side| {
            let (body, force) =
                side.and_then(|(it, force)| Some((place_of(it, bodies)?, force.narrow())))?;
            Some(Side { body, force, response: bodies[body].response(force) })
        });
        let mobility: f32 = sides.iter().flatten().map(|side| side.force.dot(side.response)).sum();
        let (law, goal) = match row.law {
            RowLaw::Rigid(goal) => (Law::Rigid, goal as f32),
            RowLaw::Closing { .. } => (Law::Rigid, 0.0),
            RowLaw::Contact { goal, first } => (Law::Contact { first }, goal as f32),
            RowLaw::Friction { speed, coefficient } => {
                (Law::Friction { speed: speed as f32, coefficient: coefficient as f32 }, 0.0)
            }
            RowLaw::Spring { stiffness, damping, per_mass, speed } => {
                let scale = if per_mass { 1.0 / mobility } else { 1.0 };
                (
                    Law::Spring {
                        stiffness: stiffness as f32 * scale,
                        damping: damping as f32 * scale,
                        speed: speed as f32,
                    },
                    0.0,
                )
            }
        };
        mobility.is_normal().then_some(Self {
            sides,
            mobility,
            law,
            goal,
            bounds: row.bounds.map(|bound| bound as f32),
            unloading: 0.0,
            pushed: 0.0,
            slips: false,
        })
    }

    /// `Σ force·motion`.
    fn measure(&self, bodies: &[RigidCopy], motion: impl Fn(&RigidCopy) -> SpatialVector32) -> f32 {
        self.sides.iter().flatten().map(|side| side.force.dot(motion(&bodies[side.body]))).sum()
    }

    /// Whether it holds bodies that XPBD alone moves, from the start of the step.
    fn holds(&self, bodies: &[RigidCopy]) -> bool {
        let own = self.sides.iter().flatten().all(|side| !bodies[side.body].implicit);
        own && self.goal == 0.0
            && matches!(
                self.law,
                Law::Rigid | Law::Contact { .. } | Law::Friction { speed: 0.0, .. }
            )
    }

    /// With a `warm` start, it first pushes as it did in the substep before.
    fn begin_substep(&mut self, bodies: &mut [RigidCopy], warm: bool, h: f32) {
        if warm {
            self.apply(self.pushed, bodies, h);
        } else {
            self.pushed = 0.0;
        }
        if let Law::Friction { speed, .. } = self.law {
            self.goal -= speed * h;
        }
    }

    /// One pass. Friction gains from the extra `pressure` on its manifold. Returns how far it has moved its bodies.
    fn solve(&mut self, bodies: &mut [RigidCopy], pressure: f32, h: f32) -> f32 {
        let value = self.measure(bodies, |body| body.offset);
        let change = match self.law {
            Law::Spring { stiffness, damping, speed } => {
                let force =
                    stiffness * value + damping * (self.measure(bodies, |body| body.speed) + speed);
                -(force * h * h + self.pushed)
                    / (1.0 + (stiffness * h + damping) * h * self.mobility)
            }
            _ => (self.goal - value) / self.mobility,
        };
        let leeway = match self.law {
            Law::Friction { coefficient, .. } => coefficient * pressure.max(0.0),
            _ => 0.0,
        };
        let wanted = self.pushed + change;
        let total =
            wanted.max(self.bounds[0] * h * h - leeway).min(self.bounds[1] * h * h + leeway);
        let push = total - self.pushed;
        self.slips = total != wanted;
        if push == 0.0 || !wanted.is_finite() {
            return 0.0;
        }
        self.pushed = total;
        self.apply(push, bodies, h);
        push.abs() * self.mobility
    }

    fn end_substep(&mut self, bodies: &[RigidCopy]) {
        if self.slips && matches!(self.law, Law::Friction { .. }) {
            self.goal = self.measure(bodies, |body| body.offset);
        }
    }

    fn apply(&self, push: f32, bodies: &mut [RigidCopy], h: f32) {
        self.sides
            .iter()
            .flatten()
            .for_each(|side| bodies[side.body].shift(side.response * push, h));
    }
}

impl BodyRows {
    /// The bodies are `outweighed` if one of them is lighter than the objects.
    pub fn begin_step(
        &mut self,
        rows: &[ConstraintRow],
        bodies: &mut [RigidCopy],
        outweighed: bool,
    ) {
        self.outweighed = outweighed;
        self.rows.clear();
        self.rows.extend(rows.iter().filter_map(|row| Row::new(row, bodies)));
        self.unload(bodies);
    }

    /// Lets the rows answer the taking back of the foreseen forces, once for the whole step.
    ///
    /// One pass gives way in proportion to its load. If that load depended on what was foreseen, which is a step
    /// late, a jelly would shake on a light crate.
    fn unload(&mut self, bodies: &mut [RigidCopy]) {
        let mut greatest = 0.0_f32;
        for _ in 0..UNLOADING_PASSES {
            let mut changed = 0.0_f32;
            for row in self.rows.iter_mut() {
                if !row.holds(bodies) {
                    continue;
                }
                let force = -row.measure(bodies, |body| body.acceleration) / row.mobility;
                let force = force.max(row.bounds[0]).min(row.bounds[1]);
                (row.bounds, row.unloading) =
                    (row.bounds.map(|bound| bound - force), row.unloading + force);
                for side in row.sides.iter().flatten() {
                    bodies[side.body].acceleration =
                        bodies[side.body].acceleration + side.response * force;
                }
                changed = changed.max(force.abs() * row.mobility);
            }
            greatest = greatest.max(changed);
            if changed <= UNLOADED * greatest {
                break;
            }
        }
    }

    /// The places of the bodies that have a contact which bears a load.
    pub fn standing(&self) -> impl Iterator<Item = usize> {
        let bearing = self.rows.iter().filter(|row| {
            matches!(row.law, Law::Contact { .. }) && row.bounds[0] + row.unloading < 0.0
        });
        bearing.flat_map(|row| row.sides.iter().flatten().map(|side| side.body))
    }

    /// In a substep of `h`. Returns the work that it took.
    pub fn solve(&mut self, bodies: &mut [RigidCopy], h: f32) -> u64 {
        let mut passes = 0;
        self.rows.iter_mut().for_each(|row| row.begin_substep(bodies, self.outweighed, h));
        for _ in 0..if self.outweighed { PASSES_UNDER_LOAD } else { 1 } {
            // How much harder the current manifold presses than it did in Rapier's step.
            let (mut pressure, mut moved, mut held) = (0.0, 0.0_f32, 0.0_f32);
            for row in &mut self.rows {
                moved = moved.max(row.solve(bodies, pressure, h));
                held = held.max(row.pushed.abs() * row.mobility);
                if let Law::Contact { first } = row.law {
                    pressure =
                        if first { 0.0 } else { pressure } + row.pushed + row.unloading * h * h;
                }
            }
            passes += 1;
            if moved <= CONVERGED * held {
                break;
            }
        }
        self.rows.iter_mut().for_each(|row| row.end_substep(bodies));
        passes * CONTACT * self.rows.len() as u64
    }
}
