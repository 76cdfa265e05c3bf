//! One rope's share of an implicit substep.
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
//! The `T` in that geometric stiffness comes from the previous linear solve and not from `l` (Tournier et al.
//! 2015): an iterate that is off by a micrometre would otherwise look as taut as steel.
//!
//! A held node has no unknowns of its own. It moves with its support, which takes its forces.

mod bend;
mod flow;
mod hinge;
mod rod;
mod terms;

use super::chain::{Chain, Node};
use super::common;
use super::hold::Support;
use crate::numerics::bdf2::Motion;
use common::coupling::SolverBody;
use common::solver::implicit::{
    LEAST_STRAIN, PointJacobian, STIFFEST, Substep, System, UNFORESEEN_SHARE,
};
use common::world::{Block, Point};
use flow::Flows;
use rod::RodTerms;
use terms::{Crush, NodeTerm, SegmentTerm, tighten};

/// A segment that resists bending is squeezed by a tenth at the load that would buckle it, which is
/// about `10·EI/l²`.
const SQUEEZE: f64 = 100.0;

/// An iteration is the last if it leaves no more error than this strain, plus a share of the extension.
const UNFORESEEN_STRAIN: f64 = 2e-8;

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub struct RopeTerms {
    pub nodes: Vec<NodeTerm>,
    pub segments: Vec<SegmentTerm>,
    pub flows: Flows,
    pub rod: RodTerms,
}

/// Setting up.
impl RopeTerms {
    /// Makes the terms, with slots from `*slots` on.
    pub fn begin(&mut self, chain: &Chain, slots: &mut usize, substep: &Substep) {
        let bdf = &substep.bdf;
        self.nodes.clear();
        self.nodes.extend(chain.nodes.iter().map(|node| node_term(node, chain, slots, substep)));

        let material = chain.material;
        let rigidity = material.rigidity * (1.0 + material.lag / bdf.beta);
        let spacing = chain.detail.spacing;
        let squeeze = (SQUEEZE * material.bending / (spacing * spacing)).min(rigidity);
        let memory = material.lag / (bdf.beta + material.lag);
        self.segments.clear();
        self.segments.extend(chain.segments.iter().enumerate().map(|(i, segment)| {
            let remembered = chain.elastic(segment.strain + bdf.carry * segment.strain_rate);
            let onset = chain.relaxed(i) + memory * remembered * segment.built;
            SegmentTerm {
                stiffness: (rigidity / segment.built).min(STIFFEST * self.nodes[i].inertia),
                slack_stiffness: if segment.broken { 0.0 } else { squeeze / segment.built },
                onset: if segment.broken { f64::INFINITY } else { onset },
                inflow: 0.0,
                direction: Point::x(),
                length: 0.0,
                tension: segment.tension,
                taut: !segment.broken && (material.pushes || segment.tension > 0.0),
                crush: Crush::of(chain, i, [&self.nodes[i], &self.nodes[i + 1]], bdf),
            }
        }));

        self.rod.clear();
        if let Some(rod) = &chain.rod {
            for (segment, section) in self.segments.iter_mut().zip(&rod.sections) {
                segment.stiffness *= section.area;
                segment.slack_stiffness *= section.area;
            }
            self.rod.begin((chain, rod), &self.nodes, slots, substep);
        }
    }

    /// Makes the first guess, once the solver bodies have their slots too.
    pub fn first_guess(
        &mut self,
        chain: &Chain,
        solver_bodies: &[SolverBody],
        system: &mut System,
        substep: &Substep,
    ) {
        for (term, node) in self.nodes.iter().zip(&chain.nodes) {
            if let Some(slot) = term.flow {
                system.total_mut(slot).x = node.flow.mean_velocity.x * substep.bdf.h;
            }
        }
        chain.rod.iter().for_each(|rod| self.rod.first_guess(rod, system));
        self.measure(chain, solver_bodies, system, substep);
        self.segments.iter_mut().for_each(|segment| segment.taut |= segment.is_overdrawn());
        self.flows.begin(chain, &self.nodes, &self.segments, &substep.bdf);
    }
}

#[inline(always)]
fn node_term(node: &Node, chain: &Chain, slots: &mut usize, substep: &Substep) -> NodeTerm {
    let bdf = &substep.bdf;
    let mut take_slot = || std::mem::replace(slots, *slots + 1);
    let (mut mass, mut acceleration) =
        (node.mass, node.gravity + node.air.push + chain.drift * chain.material.drag);
    let mut drag = chain.material.drag + node.air.rate;
    let (mut start, mut free) = (node.position, true);
    if let Some(hold) = node.hold() {
        free = !hold.leads();
        if let Support::Mass { mass: load, force } = hold.support {
            mass += load;
            acceleration = (acceleration * node.mass + force) / mass + hold.gravity * (load / mass);
            drag *= node.mass / mass;
            start += hold.narrowed_gap(bdf.h, substep.length_unit) - hold.gap;
        }
    }
    NodeTerm {
        x: start + node.motion.mean_velocity * bdf.h,
        coast: start + node.motion.coast(bdf, acceleration, drag),
        inertia: mass * (1.0 + bdf.beta * drag) / (bdf.beta * bdf.beta),
        jacobian: if free { PointJacobian::Free(take_slot()) } else { PointJacobian::Fixed },
        error: Point::zeros(),
        load: Point::zeros(),
        flow: node.flows().then(take_slot),
    }
}

/// One of Newton's iterations.
impl RopeTerms {
    pub fn assemble(&self, chain: &Chain, solver_bodies: &[SolverBody], system: &mut System) {
        for (i, node) in self.nodes.iter().enumerate() {
            let force = (node.coast - node.x - node.error) * node.inertia;
            match node.jacobian {
                PointJacobian::Fixed => {}
                PointJacobian::Free(slot) => system.add_inertia(slot, force, node.inertia),
                PointJacobian::OnBody { slot, ref angular, .. } => {
                    let inertia = Block::from_diagonal_element(node.inertia);
                    system.weighted(&node.jacobian, 1.0).add(force, &inertia);
                    // The pull swings the arm back into line, like a spring.
                    let restoring =
                        self.tension_at(i).norm() / arm_of(&chain.nodes[i], solver_bodies);
                    let restoring = Block::from_diagonal_element(restoring);
                    system
                        .with(&PointJacobian::Free(slot + 1), angular)
                        .add(Point::zeros(), &restoring);
                }
            }
        }
        for (segment, ends) in self.segments.iter().zip(self.nodes.windows(2)) {
            let (a, b) = (&ends[0], &ends[1]);
            let (force, stiffness) = segment.linearise();
            if let (&PointJacobian::Free(a), &PointJacobian::Free(b), None) =
                (&a.jacobian, &b.jacobian, a.flow.or(b.flow))
            {
                system.add_plain_spring([a, b], force, &stiffness);
                continue;
            }
            let force = force + stiffness * (b.error - a.error);
            if a.flow.or(b.flow).is_none() {
                system.add_spring([&a.jacobian, &b.jacobian], force, &stiffness);
                continue;
            }
            // Rope that flows in eases a segment just as a move of its first node along it does.
            let along = segment.direction * Point::x().transpose();
            for (node, sign) in [(a, 1.0), (b, -1.0)] {
                system.weighted(&node.jacobian, sign);
                system.with(
                    &node.flow.map_or(PointJacobian::Fixed, PointJacobian::Free),
                    &(along * sign),
                );
            }
            system.add(force, &stiffness);
        }
        self.flows.assemble(system);
        if chain.rod.is_some() {
            self.rod.assemble(&self.nodes, system);
        } else if chain.material.bending > 0.0 {
            self.assemble_bends(chain, system);
        }
    }

    /// Reads the tensions off the solution, and returns the furthest that it turns a loaded segment, and
    /// whether that leaves every length right. Turning by θ stretches a segment by θ²/2, unforeseen.
    pub fn read_step(&mut self, system: &System) -> (f64, bool) {
        let mut settled = true;
        let step = |node: &NodeTerm| {
            let flow = node.flow.map_or(0.0, |slot| system.step(slot).x);
            (system.step_of(&node.jacobian) + node.error, flow)
        };
        let (mut first, mut turn_squared) = (step(&self.nodes[0]), 0.0_f64);
        for (segment, node) in self.segments.iter_mut().zip(&self.nodes[1..]) {
            let second = step(node);
            let (change, inflow) = (second.0 - first.0, first.1 - second.1);
            let along = change.dot(&segment.direction);
            let extension = segment.length + along - segment.onset - inflow;
            segment.tension = if segment.taut { segment.stiffness * extension } else { 0.0 };
            if segment.taut || segment.slack_stiffness > 0.0 {
                let length = segment.onset.max(segment.length);
                let across_squared = change.norm_squared() - along * along;
                let squared = across_squared / (length * length);
                turn_squared = turn_squared.max(squared);
                settled &= 0.5 * squared * length
                    <= UNFORESEEN_STRAIN * length + UNFORESEEN_SHARE * extension.max(0.0);
            }
            first = second;
        }
        let (rod_turn, rod_settled) = self.rod.read_step(&self.nodes, system);
        (turn_squared.sqrt().max(rod_turn), settled && rod_settled)
    }

    /// Moves the nodes by the share `scale` of the solution.
    pub fn advance(&mut self, system: &System, scale: f64) {
        for node in &mut self.nodes {
            node.x += (system.step_of(&node.jacobian) + node.error) * scale;
        }
    }

    /// Follows the supports, the nodes and the flows to where they are now.
    pub fn measure(
        &mut self,
        chain: &Chain,
        solver_bodies: &[SolverBody],
        system: &System,
        substep: &Substep,
    ) {
        for (i, hold) in chain.holds() {
            let term = &mut self.nodes[i];
            let point;
            (point, term.jacobian) = match hold.support {
                Support::Point { from, to } => {
                    (from.lerp(&to, substep.progress[1]), PointJacobian::Fixed)
                }
                Support::Body { local, solver_body, .. } => {
                    solver_bodies[solver_body].anchor_ahead(local)
                }
                Support::Mass { .. } | Support::Object(_) => continue,
            };
            term.error = point + hold.narrowed_gap(substep.bdf.h, substep.length_unit) - term.x;
        }
        let flowed = |node: &NodeTerm| node.flow.map_or(0.0, |slot| system.total(slot).x);
        for (segment, ends) in self.segments.iter_mut().zip(self.nodes.windows(2)) {
            segment.measure(ends[1].x - ends[0].x);
            let inflow = flowed(&ends[0]) - flowed(&ends[1]);
            segment.onset += inflow - std::mem::replace(&mut segment.inflow, inflow);
        }
        if let Some(rod) = &chain.rod {
            self.rod.measure((chain, rod), &self.segments, solver_bodies, system);
        }
    }

    /// Slackens segments that push and tightens those that are overdrawn. Returns whether any changed.
    pub fn update_taut(&mut self, chain: &Chain, may_let_go: bool) -> bool {
        if chain.material.pushes {
            return false;
        }
        let tightened = self.segments.iter().any(|s| !s.taut && s.is_overdrawn());
        if tightened {
            tighten(&mut self.segments);
        }
        let mut slackened = false;
        for (segment, node) in self.segments.iter_mut().zip(&self.nodes) {
            let least = -node.inertia.min(segment.stiffness) * LEAST_STRAIN * segment.onset;
            if may_let_go && segment.taut && segment.tension < least {
                (segment.taut, segment.tension, slackened) = (false, 0.0, true);
            }
        }
        tightened || slackened
    }

    /// The force of the segments on a node.
    fn tension_at(&self, node: usize) -> Point {
        let force = |i: usize| self.segments.get(i).map_or(Point::zeros(), SegmentTerm::force);
        force(node) - force(node.wrapping_sub(1))
    }
}

/// The distance of a held node from its body's centre of mass. It is never zero.
fn arm_of(node: &Node, solver_bodies: &[SolverBody]) -> f64 {
    match node.hold().map(|hold| hold.support) {
        Some(Support::Body { local, solver_body, .. }) => {
            solver_bodies[solver_body].arm_length(local).max(1e-30)
        }
        _ => f64::INFINITY,
    }
}

/// Whether a segment has gone from as good as slack to taut. The air alone keeps some tension in a rope.
fn is_snatch(before: f64, now: f64) -> bool {
    before.abs() < 0.01 * now
}

/// Ending the substep.
impl RopeTerms {
    /// The greatest tension, and the greatest in a segment that has been snatched.
    pub fn peaks(&self, chain: &Chain) -> [f64; 2] {
        let pairs = chain.segments.iter().zip(&self.segments);
        pairs.fold([0.0; 2], |[any, snatched], (before, now)| {
            let fresh = if is_snatch(before.tension, now.tension) { now.tension } else { 0.0 };
            [any.max(now.tension), snatched.max(fresh)]
        })
    }

    /// Lets no free node move further than `furthest`.
    pub fn restrain(&mut self, chain: &Chain, furthest: f64) {
        for (term, node) in self.nodes.iter_mut().zip(&chain.nodes) {
            if let PointJacobian::Free(_) = term.jacobian {
                term.x = node.position + (term.x - node.position).cap_magnitude(furthest);
            }
        }
    }

    /// After a solve that was cut short: takes the stretch that it did not foresee off the segments. What slack cannot make
    /// up for is let off, and taken in gently. It would else jerk the rope's loads.
    pub fn forgive_stretch(&mut self, chain: &mut Chain) {
        let mut excess = 0.0;
        for term in
            self.segments.iter_mut().filter(|it| it.onset.is_finite() && !chain.material.pushes)
        {
            let foreseen =
                term.onset + if term.taut { term.tension.max(0.0) / term.stiffness } else { 0.0 };
            excess += term.length - foreseen;
            term.length = term.length.min(foreseen);
        }
        chain.surplus.gap.x += excess.max(0.0) * chain.eased_length() / chain.built_length();
    }

    pub fn commit(
        &self,
        chain: &mut Chain,
        solver_bodies: &mut [SolverBody],
        system: &System,
        substep: &Substep,
    ) {
        let bdf = &substep.bdf;
        for (i, term) in self.nodes.iter().enumerate() {
            let (x, mut start) = (term.x + term.error, chain.nodes[i].position);
            if chain.nodes[i].hold().is_some() {
                start += self.commit_hold(chain, i, solver_bodies, substep);
            }
            let node = &mut chain.nodes[i];
            node.motion.commit(bdf, x - start);
            node.position = x;
        }
        for (i, term) in self.segments.iter().enumerate() {
            let extension = chain.elastic(term.length - chain.relaxed(i) - term.inflow);
            let tension = chain.elastic(term.tension);
            let segment = &mut chain.segments[i];
            let (strain, snatched) =
                (extension / segment.built, is_snatch(segment.tension, tension));
            segment.strain_rate = (strain - segment.strain) / bdf.h;
            (segment.strain, segment.tension) = (strain, tension);
            segment.mean_tension += (tension - segment.mean_tension) * substep.weight();
            if snatched {
                // Remembered, the jerk would go on into the next substep.
                for node in &mut chain.nodes[i..=i + 1] {
                    node.motion = Motion::steady(node.motion.velocity);
                }
            }
        }
        self.rod.commit(chain, solver_bodies, substep);
        self.flows.commit(chain, system, bdf);
    }

    /// Notes the pull on a hold, which is what is left of its node's balance. Returns how far the node
    /// has moved for no other reason than that the gap to a mass has narrowed.
    fn commit_hold(
        &self,
        chain: &mut Chain,
        node: usize,
        solver_bodies: &mut [SolverBody],
        substep: &Substep,
    ) -> Point {
        let (term, force) =
            (&self.nodes[node], self.tension_at(node) + self.bending_force(chain, node));
        let force = force + term.load;
        let Some(hold) = chain.nodes[node].hold_mut() else { return Point::zeros() };
        if let Support::Object(_) = hold.support {
            // Its attachment keeps the gap and the pull.
            return Point::zeros();
        }
        let gap = hold.narrowed_gap(substep.bdf.h, substep.length_unit);
        let narrowing = gap - std::mem::replace(&mut hold.gap, gap);
        if let Support::Mass { .. } = hold.support {
            hold.pull = hold.pull.lerp(&force, substep.weight());
            return narrowing;
        }
        let pull = force + (term.coast - term.x - term.error) * term.inertia;
        hold.pull = hold.pull.lerp(&pull, substep.weight());
        if let Support::Body { solver_body, .. } = hold.support {
            let solver_body = &mut solver_bodies[solver_body];
            solver_body.add_pull(pull, term.x + term.error - gap, substep);
        }
        Point::zeros()
    }
}
