//! One implicit substep of an island, by Newton's method on all of it at once.

use super::common::coupling::SolverBody;
use super::common::objects::rope::Rope;
use super::common::pipeline::islands::Island;
use super::common::pipeline::prepare::Surroundings;
use super::common::solver::implicit::{
    Convergence, Freedom, LEAST_TURN, RowTerms, Substep, System,
};
use super::common::world::{Emit, LONGEST_SUBSTEP};
use super::object_terms::Interactions;
use crate::base::operations::{PRODUCT, TERM};
use crate::base::{Meter, RopeHandle, Set};
use crate::numerics::bdf2::Bdf2;

/// A substep is solved again if its contacts turn out to have been too few.
const MAX_ATTEMPTS: usize = 3;
const MAX_ITERATIONS: usize = 60;
/// After this many iterations nothing goes slack, opens or slips, which ends any cycling.
const FREE_ITERATIONS: usize = 24;
/// Friction, and a rod's yielding, get this many iterations. What it lacks then, it makes up in the next substeps. So substeps that are
/// as many times shorter than usual wait for none.
const FRICTION_ITERATIONS: usize = 5;
/// The work limit leaves the first iterations free. After those nothing may let go, and the solve is cut short at the
/// second number, or as soon after that as an iteration is taken whole. At the third it is given up.
const HURRIED_ITERATIONS: [usize; 3] = [2, 4, 10];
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
    pub meter: &'a mut Meter,
    /// Of all that can move in the island, in kg.
    pub mass: f64,
    /// In this step, in operations.
    pub work: u64,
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

        let has_contacts =
            self.island.ropes.iter().any(|&it| !self.ropes[it].contacts.parts.all.is_empty());
        let is_hurried = has_contacts && self.meter.economises(progress[0]);
        for &handle in &self.island.ropes {
            self.ropes[handle].chain.ease(h, self.mass, self.substep.length_unit);
            self.ropes[handle].find_contacts(self.solver_bodies, h, is_hurried);
        }
        let mut convergence = self.run();
        for _ in 1..MAX_ATTEMPTS {
            if is_hurried || has_contacts && self.meter.hurries(progress[1]) {
                break;
            }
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
            convergence = self.run();
        }
        if convergence != Convergence::Reached && self.meter.has_hurried {
            self.forbid_gain();
        }
        self.commit(convergence, emit);
        for &handle in &self.island.ropes {
            self.ropes[handle].end_substep(handle, convergence, emit);
        }
    }

    /// Finds where everything ends the substep. It changes no rope and no solver body, so it may be tried again.
    fn run(&mut self) -> Convergence {
        self.begin();
        let is_brief = self.substep.bdf.h * FRICTION_ITERATIONS as f64 <= LONGEST_SUBSTEP.into();
        let [unhurried, short, longest] = HURRIED_ITERATIONS;
        for iteration in 0..MAX_ITERATIONS {
            let is_hurried = iteration >= unhurried && self.meter.hurries(self.substep.progress[1]);
            if !self.solve() {
                break;
            }
            let [settled, whole] = self.take_step();
            let may = Freedom {
                friction: iteration < FRICTION_ITERATIONS && !is_hurried,
                letting_go: iteration < FREE_ITERATIONS && !is_hurried,
            };
            let [changed, friction_off] = self.update(may);
            if settled && !changed && !(friction_off && may.friction && !is_brief) {
                return Convergence::Reached;
            }
            // In a dense heap, the factorisations alone would take more than there is.
            let factoring = PRODUCT * self.system.products() * short as u64;
            let is_dense = iteration + 1 >= unhurried && self.meter.shortage(factoring).is_some();
            if whole && (is_dense || is_hurried && iteration + 1 >= short) {
                return Convergence::CutShort;
            }
            if is_hurried && iteration + 1 >= longest {
                break;
            }
        }
        self.restrain();
        Convergence::Failed
    }

    /// Numbers the unknowns, and sets up the terms.
    fn begin(&mut self) {
        let (substep, members, mut slots) = (&self.substep, self.island.implicit_members(), 0);
        for &handle in &self.island.ropes {
            let rope = &mut self.ropes[handle];
            rope.terms.begin(&rope.chain, &mut slots, substep);
        }
        members
            .iter()
            .for_each(|member| self.solver_bodies[member.solver_body].take_slots(&mut slots));
        self.interactions.terms.proxies.take_slots(&mut slots);
        self.system.reset(slots);

        members
            .iter()
            .for_each(|member| self.solver_bodies[member.solver_body].first_guess(self.system));
        let mut search = 0;
        for &handle in &self.island.ropes {
            let Rope { terms, chain, contacts, .. } = &mut self.ropes[handle];
            terms.first_guess(chain, self.solver_bodies, self.system, substep);
            contacts.begin(chain, terms, self.solver_bodies, substep);
            search += contacts.take_work();
        }
        self.rows.begin(self.island.implicit_rows(), self.solver_bodies, substep);
        search += self.interactions.begin(
            self.island,
            (self.ropes, self.solver_bodies),
            self.system,
            substep,
        );
        self.charge(search + self.work_of_pass());
    }

    /// Solves the linear system. A force of friction that is too great would throw a light rope far the
    /// wrong way, so that friction is made to grip, and the system is solved again. Returns whether
    /// the solution is finite.
    fn solve(&mut self) -> bool {
        let mut reversed = true;
        while reversed {
            self.assemble();
            let is_finite = self.system.solve();
            self.charge(self.work_of_pass() + PRODUCT * self.system.products());
            if !is_finite {
                return false;
            }
            reversed = self.rows.catch_reversals(self.system);
            for &handle in &self.island.ropes {
                reversed |= self.ropes[handle].terms.flows.catch_reversals(self.system);
            }
        }
        true
    }

    /// Of one pass over all the terms.
    fn work_of_pass(&self) -> u64 {
        let of_rope = |rope: &Rope| rope.work_of_nodes() + TERM * rope.contacts.count() as u64;
        let others = self.interactions.terms.count()
            + self.island.implicit_members().len()
            + self.island.implicit_rows().len();
        self.island.ropes.iter().map(|&it| of_rope(&self.ropes[it])).sum::<u64>()
            + TERM * others as u64
    }

    fn charge(&mut self, work: u64) {
        self.work += work;
        self.meter.add(work);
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

    /// Moves everything by the solution, and returns whether that was too little to need another, and whether it was
    /// taken whole.
    fn take_step(&mut self) -> [bool; 2] {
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
        [settled && body_turn <= LEAST_TURN, scale == 1.0]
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
            note([terms.update_taut(chain, may.letting_go), may.friction && terms.rod.update()]);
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

    /// After a solve that was hurried: scales down what it does to the bodies, until their kinetic energy does not rise.
    fn forbid_gain(&mut self) {
        let bodies =
            self.island.implicit_members().iter().map(|it| &self.solver_bodies[it.solver_body]);
        let gains = bodies.clone().map(|body| body.energy_gain(self.system, self.substep.bdf.h));
        let [a, b, c] = gains.fold([0.0; 3], |sum, gain| [0, 1, 2].map(|i| sum[i] + gain[i]));
        if a + b + c > 0.0 {
            let share = ((b * b - 4.0 * a * c).sqrt() - b) / (2.0 * c);
            bodies.for_each(|body| body.scale_pull(self.system, share));
            self.follow();
        }
    }

    /// Ends the substep.
    fn commit(&mut self, convergence: Convergence, emit: &mut impl Emit) {
        let peaks = self.island.ropes.iter().map(|&handle| {
            let rope = &self.ropes[handle];
            rope.terms.peaks(&rope.chain)
        });
        let [greatest, snatched] =
            peaks.fold([0.0_f64; 2], |a, b| [a[0].max(b[0]), a[1].max(b[1])]);
        // BDF2 would carry a snatch on into the next substep, and rebound faster than it came.
        let parts = (&mut *self.ropes, &mut *self.solver_bodies);
        let smooth = convergence != Convergence::Failed
            && self.interactions.commit(parts, self.system, &self.substep, emit)
            && convergence == Convergence::Reached
            && snatched <= SNATCH * greatest;

        for &handle in &self.island.ropes {
            let Rope { terms, chain, contacts, .. } = &mut self.ropes[handle];
            if convergence == Convergence::CutShort
                || convergence == Convergence::Failed && self.meter.has_hurried
            {
                terms.forgive_stretch(chain);
            }
            terms.commit(chain, self.solver_bodies, self.system, &self.substep);
            contacts.commit(chain, self.solver_bodies, &self.substep);
            chain.previous_substep = smooth.then_some(self.substep.bdf.h);
        }
        for member in self.island.implicit_members() {
            self.solver_bodies[member.solver_body].commit(&self.substep);
        }
    }
}
