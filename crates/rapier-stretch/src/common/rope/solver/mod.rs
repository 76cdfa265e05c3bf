//! One implicit substep of ropes and the bodies on them, by Newton's method on all of it at once.
//!
//! The new positions `x` balance, at each node,
//!
//! ```text
//! (m/β²)·(x − x_coast) = Tᵢ·nᵢ − Tᵢ₋₁·nᵢ₋₁ + contact + bending
//! T = max(0, K·(l − onset))        K = (EA/l₀)·(1 + lag/β)
//! ```
//!
//! where a segment has length `l`, direction `n` and tension `T`, and `onset` is its rest length plus
//! what its damper remembers and what has flowed into it. Its stiffness is `K·nnᵀ + (T/l)·(I − nnᵀ)`.
//! The `T` in that comes from the previous linear solve and not from `l`: an iterate that is off by a
//! micrometre would otherwise look as taut as steel.
//!
//! A held node has no unknowns of its own. It moves with its support, which takes its forces.

mod bend;
mod clutch;
mod flow;
mod strand;
mod system;
mod terms;

pub use clutch::Clutch;
pub use strand::{STIFFEST, Strand};
pub use system::{Port, System};
pub use terms::LEAST_STRAIN;

use super::bond::Web;
use super::rigging::{Carrier, Emit, Group};
use super::{ContactFilter, Rope};
use crate::RopeHandle;
use crate::bdf::Bdf;
use crate::handle::Set;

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

#[derive(Clone, Copy, Debug)]
pub struct Substep {
    pub bdf: Bdf,
    /// The shares of the step that are done at its start and its end.
    pub progress: [f64; 2],
    pub length_unit: f64,
}

impl Substep {
    /// Its share of the step.
    pub fn share(&self) -> f64 {
        self.progress[1] - self.progress[0]
    }

    /// Its weight in a mean over the step so far.
    pub fn weight(&self) -> f64 {
        self.share() / self.progress[1]
    }
}

/// What an iteration may still change. Each is given up in turn, so that the iterations end.
#[derive(Clone, Copy, Debug)]
pub struct Freedom {
    /// Friction may rise, and not only fall.
    pub friction: bool,
    /// Segments may go slack, and contacts open.
    pub letting_go: bool,
}

/// A group's substep.
pub struct Solver<'a> {
    pub group: &'a mut Group,
    pub ropes: &'a mut Set<RopeHandle, Rope>,
    pub carriers: &'a mut [Carrier],
    pub system: &'a mut System,
    pub web: Web<'a>,
    pub substep: Substep,
}

impl Solver<'_> {
    /// Takes the substep between two shares of the step.
    pub fn substep(&mut self, progress: [f64; 2], filter: &ContactFilter, emit: &mut impl Emit) {
        let mut histories =
            self.group.ropes.iter().map(|&it| self.ropes[it].chain.previous_substep);
        let shared =
            histories.next().flatten().filter(|&h| histories.all(|other| other == Some(h)));
        let h = self.substep.bdf.h;
        (self.substep.bdf, self.substep.progress) = (Bdf::new(h, shared), progress);
        self.group.members.iter().for_each(|it| self.carriers[it.carrier].coast(&self.substep));

        for &handle in &self.group.ropes {
            self.ropes[handle].find_contacts(handle, (self.carriers, filter), h);
        }
        let mut converged = self.run();
        for _ in 1..MAX_ATTEMPTS {
            let mut again = false;
            for &handle in &self.group.ropes {
                again |= self.ropes[handle].review_contacts(handle, (self.carriers, filter), h);
            }
            if !again {
                break;
            }
            converged = self.run();
        }
        self.commit(converged, emit);
        for &handle in &self.group.ropes {
            self.ropes[handle].end_substep(handle, converged, emit);
        }
    }

    /// Finds where everything ends the substep, and returns whether that converged. It changes no rope and
    /// no carrier, so it may be tried again.
    fn run(&mut self) -> bool {
        self.begin();
        for iteration in 0..MAX_ITERATIONS {
            if !(self.web.afford(self.system) && self.solve()) {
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
        let mut members = self.group.members.iter().peekable();
        for (place, &handle) in self.group.ropes.iter().enumerate() {
            while let Some(member) = members.next_if(|member| member.ropes_before == place) {
                self.carriers[member.carrier].take_slots(&mut slots);
            }
            let rope = &mut self.ropes[handle];
            rope.strand.begin(&rope.chain, &mut slots, substep);
        }
        members.for_each(|member| self.carriers[member.carrier].take_slots(&mut slots));
        self.web.terms.beads.take_slots(&mut slots);
        self.system.reset(slots);
        for member in &self.group.members {
            self.carriers[member.carrier].first_guess(self.system);
        }
        for &handle in &self.group.ropes {
            let Rope { strand, chain, contacts, .. } = &mut self.ropes[handle];
            strand.connect(chain, self.carriers, self.system, substep);
            contacts.connect(chain, strand, self.carriers, self.system, substep);
        }
        self.group.rig.connect(self.carriers, self.system, substep);
        self.web.connect(self.group, (self.ropes, self.carriers), self.system, substep);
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
            reversed = self.group.rig.catch_reversals(self.system);
            for &handle in &self.group.ropes {
                reversed |= self.ropes[handle].strand.flows.catch_reversals(self.system);
            }
        }
        true
    }

    fn assemble(&mut self) {
        self.system.clear();
        for member in &self.group.members {
            self.carriers[member.carrier].assemble(self.system);
        }
        for &handle in &self.group.ropes {
            let rope = &self.ropes[handle];
            rope.strand.assemble(&rope.chain, self.carriers, self.system);
            rope.contacts.assemble(&rope.strand, self.system);
        }
        self.group.rig.assemble(self.system);
        self.web.assemble(self.ropes, self.carriers, self.system);
    }

    /// Moves everything by the solution, and returns whether that was too little to need another.
    fn take_step(&mut self) -> bool {
        let (mut turn, mut settled) = (0.0_f64, true);
        for &handle in &self.group.ropes {
            let step = self.ropes[handle].strand.read_step(self.system);
            (turn, settled) = (turn.max(step.0), settled && step.1);
        }
        let members = self.group.members.iter();
        let body_turn =
            members.map(|m| self.carriers[m.carrier].turn(self.system)).fold(0.0, f64::max);
        let scale = (LARGEST_TURN / turn.max(body_turn)).min(1.0);

        self.system.advance(scale);
        for &handle in &self.group.ropes {
            self.ropes[handle].strand.advance(self.system, scale);
        }
        self.follow();
        settled && body_turn <= LEAST_TURN
    }

    fn follow(&mut self) {
        for member in &self.group.members {
            self.carriers[member.carrier].follow(self.system);
        }
        for &handle in &self.group.ropes {
            let Rope { strand, chain, .. } = &mut self.ropes[handle];
            strand.measure(chain, self.carriers, self.system, &self.substep);
        }
    }

    /// Returns whether anything has taken hold or let go, and whether friction is still off.
    fn update(&mut self, may: Freedom) -> [bool; 2] {
        let mut outcome =
            [self.group.rig.update(self.system, may.letting_go, self.substep.length_unit), false];
        let mut note =
            |[changed, off]: [bool; 2]| outcome = [outcome[0] | changed, outcome[1] | off];
        for &handle in &self.group.ropes {
            let Rope { strand, chain, contacts, .. } = &mut self.ropes[handle];
            note([strand.update_taut(chain, may.letting_go), false]);
            note(strand.flows.update(self.system, &strand.segments, may));
            note(contacts.update(chain, strand, self.carriers, may));
        }
        note(self.web.update((self.ropes, self.carriers), self.system, may));
        outcome
    }

    /// After a failure: lets nothing move faster than the fastest thing did, or would by coasting.
    fn restrain(&mut self) {
        let mut furthest = 0.0_f64;
        for &handle in &self.group.ropes {
            let rope = &self.ropes[handle];
            let coasts = rope.strand.nodes.iter().zip(&rope.chain.nodes);
            furthest = coasts.map(|(a, b)| (a.coast - b.position).norm()).fold(furthest, f64::max);
        }
        for &handle in &self.group.ropes {
            let Rope { strand, chain, .. } = &mut self.ropes[handle];
            strand.restrain(chain, furthest);
        }
        for member in &self.group.members {
            self.carriers[member.carrier].restrain(self.system, furthest);
        }
        self.follow();
    }

    /// Ends the substep.
    fn commit(&mut self, converged: bool, emit: &mut impl Emit) {
        let peaks = self.group.ropes.iter().map(|&handle| {
            let rope = &self.ropes[handle];
            rope.strand.peaks(&rope.chain)
        });
        let [greatest, snatched] =
            peaks.fold([0.0_f64; 2], |a, b| [a[0].max(b[0]), a[1].max(b[1])]);
        // BDF2 would carry a snatch on into the next substep, and rebound faster than it came.
        let parts = (&mut *self.ropes, &mut *self.carriers);
        let smooth = converged
            && self.web.commit(parts, self.system, &self.substep, emit)
            && snatched <= SNATCH * greatest;

        for &handle in &self.group.ropes {
            let Rope { strand, chain, contacts, .. } = &mut self.ropes[handle];
            strand.commit(chain, self.carriers, self.system, &self.substep);
            contacts.commit(chain, self.carriers, &self.substep);
            chain.previous_substep = smooth.then_some(self.substep.bdf.h);
        }
        for member in &self.group.members {
            self.carriers[member.carrier].commit(&self.substep);
        }
    }
}
