//! One implicit substep of an island, by Newton's method on all of it at once.

use super::common::coupling::SolverBody;
use super::common::objects::rope::Rope;
use super::common::pipeline::islands::Island;
use super::common::pipeline::prepare::Surroundings;
use super::common::solver::implicit::{Freedom, RowTerms, Substep, System};
use super::common::world::Emit;
use super::object_terms::Interactions;
use crate::base::{RopeHandle, Set};
use crate::numerics::bdf2::Bdf2;

/// A substep is solved again if its contacts turn out to have been too few.
const MAX_ATTEMPTS: usize = 3;
const MAX_ITERATIONS: usize = 60;
/// After this many iterations nothing goes slack, opens or slips, which ends any cycling.
const FREE_ITERATIONS: usize = 24;
/// Friction gets this many iterations. What it lacks then, it makes up in the next substeps.
const FRICTION_ITERATIONS: usize = 5;
/// Converged: no body turned further than this in the last iteration, in radians.
const LEAST_TURN: f64 = 1e-3;
/// An iteration is scaled down so that no taut segment turns further than this.
const LARGEST_TURN: f64 = 0.5;
/// A segment that goes taut with this share of the greatest tension jerks everything.
const SNATCH: f64 = 0.05;

/// An island's substep.
pub struct Newton<'a> {
    pub island: &'a Island,
    pub ropes: &'a mut Set<RopeHandle, Rope>,
    pub solver_bodies: &'a mut [SolverBody],
    pub system: &'a mut System,
    pub rows: &'a mut RowTerms,
    pub interactions: Interactions<'a>,
    pub substep: Substep,
}

impl Newton<'_> {
    /// Takes the substep between two shares of the step.
    pub fn substep(&mut self, progress: [f64; 2], around: Surroundings<'_>, emit: &mut impl Emit) {
        let mut histories =
            self.island.ropes.iter().map(|&it| self.ropes[it].chain.previous_substep);
        let shared =
            histories.next().flatten().filter(|&h| histories.all(|other| other == Some(h)));
        let h = self.substep.bdf.h;
        (self.substep.bdf, self.substep.progress) = (Bdf2::new(h, shared), progress);
        self.island
            .implicit_members()
            .iter()
            .for_each(|it| self.solver_bodies[it.solver_body].coast(&self.substep));

        for &handle in &self.island.ropes {
            self.ropes[handle].chain.ease(h, self.substep.length_unit);
            self.ropes[handle].find_contacts(self.solver_bodies, h);
        }
        let mut converged = self.run();
        for _ in 1..MAX_ATTEMPTS {
            let mut again = false;
            for &handle in &self.island.ropes {
                again |= self.ropes[handle].review_contacts(
                    self.solver_bodies,
                    (&around.step.world, &around.environment.motions),
                    h,
                );
            }
            if !again {
                break;
            }
            converged = self.run();
        }
        self.commit(converged, emit);
        for &handle in &self.island.ropes {
            self.ropes[handle].end_substep(handle, converged, emit);
        }
    }

    /// Finds where everything ends the substep, and returns whether that converged. It changes no rope and
    /// no solver body, so it may be tried again.
    fn run(&mut self) -> bool {
        self.begin();
        for iteration in 0..MAX_ITERATIONS {
            if !(self.interactions.afford(self.system) && self.solve()) {
                break;
            }
            let settled = self.take_step();
            let may = Freedom {
                friction: iteration < FRICTION_ITERATIONS,
                letting_go: iteration < FREE_ITERATIONS,
            };
            let [changed, friction_off] = self.update(may);
            if settled && !changed && !(friction_off && may.friction) {
                return true;
            }
        }
        self.restrain();
        false
    }

    /// Numbers the unknowns, each body's next to the last node that meets it, and shapes the system.
    fn begin(&mut self) {
        let (substep, mut slots) = (&self.substep, 0);
        let mut members = self.island.implicit_members().iter().peekable();
        for (place, &handle) in self.island.ropes.iter().enumerate() {
            while let Some(member) = members.next_if(|member| member.ropes_before == place) {
                self.solver_bodies[member.solver_body].take_slots(&mut slots);
            }
            let rope = &mut self.ropes[handle];
            rope.terms.begin(&rope.chain, &mut slots, substep);
        }
        members.for_each(|member| self.solver_bodies[member.solver_body].take_slots(&mut slots));
        self.interactions.terms.proxies.take_slots(&mut slots);
        self.system.reset(slots);
        for member in self.island.implicit_members() {
            self.solver_bodies[member.solver_body].first_guess(self.system);
        }
        for &handle in &self.island.ropes {
            let Rope { terms, chain, contacts, .. } = &mut self.ropes[handle];
            terms.connect(chain, self.solver_bodies, self.system, substep);
            contacts.connect(chain, terms, self.solver_bodies, self.system, substep);
        }
        self.rows.connect(self.island.implicit_rows(), self.solver_bodies, self.system, substep);
        self.interactions.connect(
            self.island,
            (self.ropes, self.solver_bodies),
            self.system,
            substep,
        );
    }

    /// Solves the linear system. A force of friction that is too great would throw a light rope far the
    /// wrong way, so that friction is made to grip, and the system is solved again. Returns whether
    /// the solution is finite.
    fn solve(&mut self) -> bool {
        let mut reversed = true;
        while reversed {
            self.assemble();
            if !self.system.solve() {
                return false;
            }
            reversed = self.rows.catch_reversals(self.system);
            for &handle in &self.island.ropes {
                reversed |= self.ropes[handle].terms.flows.catch_reversals(self.system);
            }
        }
        true
    }

    fn assemble(&mut self) {
        self.system.clear();
        for member in self.island.implicit_members() {
            self.solver_bodies[member.solver_body].assemble(self.system);
        }
        for &handle in &self.island.ropes {
            let rope = &self.ropes[handle];
            rope.terms.assemble(&rope.chain, self.solver_bodies, self.system);
            rope.contacts.assemble(&rope.terms, self.system);
        }
        self.rows.assemble(self.system);
        self.interactions.assemble(self.ropes, self.solver_bodies, self.system);
    }

    /// Moves everything by the solution, and returns whether that was too little to need another.
    fn take_step(&mut self) -> bool {
        let (mut turn, mut settled) = (0.0_f64, true);
        for &handle in &self.island.ropes {
            let step = self.ropes[handle].terms.read_step(self.system);
            (turn, settled) = (turn.max(step.0), settled && step.1);
        }
        let members = self.island.implicit_members().iter();
        let body_turn = members
            .map(|m| self.solver_bodies[m.solver_body].turn(self.system))
            .fold(0.0, f64::max);
        let scale = (LARGEST_TURN / turn.max(body_turn)).min(1.0);

        self.system.advance(scale);
        for &handle in &self.island.ropes {
            self.ropes[handle].terms.advance(self.system, scale);
        }
        self.follow();
        settled && body_turn <= LEAST_TURN
    }

    fn follow(&mut self) {
        for member in self.island.implicit_members() {
            self.solver_bodies[member.solver_body].follow(self.system);
        }
        for &handle in &self.island.ropes {
            let Rope { terms, chain, .. } = &mut self.ropes[handle];
            terms.measure(chain, self.solver_bodies, self.system, &self.substep);
        }
    }

    /// Returns whether anything has taken hold or let go, and whether friction is still off.
    fn update(&mut self, may: Freedom) -> [bool; 2] {
        let mut outcome =
            [self.rows.update(self.system, may.letting_go, self.substep.length_unit), false];
        let mut note =
            |[changed, off]: [bool; 2]| outcome = [outcome[0] | changed, outcome[1] | off];
        for &handle in &self.island.ropes {
            let Rope { terms, chain, contacts, .. } = &mut self.ropes[handle];
            note([terms.update_taut(chain, may.letting_go), false]);
            note(terms.flows.update(self.system, &terms.segments, may));
            note(contacts.update(chain, terms, self.solver_bodies, may));
        }
        note(self.interactions.update((self.ropes, self.solver_bodies), self.system, may));
        outcome
    }

    /// After a failure: lets nothing move faster than the fastest thing did, or would by coasting.
    fn restrain(&mut self) {
        let mut furthest = 0.0_f64;
        for &handle in &self.island.ropes {
            let rope = &self.ropes[handle];
            let coasts = rope.terms.nodes.iter().zip(&rope.chain.nodes);
            furthest = coasts.map(|(a, b)| (a.coast - b.position).norm()).fold(furthest, f64::max);
        }
        for &handle in &self.island.ropes {
            let Rope { terms, chain, .. } = &mut self.ropes[handle];
            terms.restrain(chain, furthest);
        }
        for member in self.island.implicit_members() {
            self.solver_bodies[member.solver_body].restrain(self.system, furthest);
        }
        self.follow();
    }

    /// Ends the substep.
    fn commit(&mut self, converged: bool, emit: &mut impl Emit) {
        let peaks = self.island.ropes.iter().map(|&handle| {
            let rope = &self.ropes[handle];
            rope.terms.peaks(&rope.chain)
        });
        let [greatest, snatched] =
            peaks.fold([0.0_f64; 2], |a, b| [a[0].max(b[0]), a[1].max(b[1])]);
        // BDF2 would carry a snatch on into the next substep, and rebound faster than it came.
        let parts = (&mut *self.ropes, &mut *self.solver_bodies);
        let smooth = converged
            && self.interactions.commit(parts, self.system, &self.substep, emit)
            && snatched <= SNATCH * greatest;

        for &handle in &self.island.ropes {
            let Rope { terms, chain, contacts, .. } = &mut self.ropes[handle];
            terms.commit(chain, self.solver_bodies, self.system, &self.substep);
            contacts.commit(chain, self.solver_bodies, &self.substep);
            chain.previous_substep = smooth.then_some(self.substep.bdf.h);
        }
        for member in self.island.implicit_members() {
            self.solver_bodies[member.solver_body].commit(&self.substep);
        }
    }
}
