//! One implicit substep of a rope, by Newton's method on the whole chain at once.
//!
//! The new positions `x` balance, at each node,
//!
//! ```text
//! (m/β²)·(x − x_coast) = Tᵢ·nᵢ − Tᵢ₋₁·nᵢ₋₁ + contact + tie
//! T = max(0, K·(l − onset))        K = (EA/l₀)·(1 + lag/β)
//! ```
//!
//! where a segment has length `l`, direction `n` and tension `T`, and `onset` is its rest length plus
//! what its damper remembers. Its stiffness is `K·nnᵀ + (T/l)·(I − nnᵀ)`. The `T` in that comes from
//! the previous linear solve and not from `l`: an iterate that is off by a micrometre would otherwise
//! look as taut as steel.

use super::super::rapier::DIM;
use super::chain::{Block, Chain, Point};
use super::contact::Contact;
use super::terms::{Crush, LEAST_STRAIN, NodeTerm, SegmentTerm, tighten};
use crate::bdf::Bdf;
use crate::tridiagonal::{self, Row};

const MAX_ITERATIONS: usize = 60;
/// After this many iterations no segment goes slack and no contact opens, which ends any cycling.
const FREE_ITERATIONS: usize = 24;
/// Friction gets this many iterations. What it lacks then, it makes up in the next substeps.
const FRICTION_ITERATIONS: usize = 5;
/// Converged: no segment turned further than this in the last iteration, in radians.
const LEAST_TURN: f64 = 2e-4;
/// An iteration is scaled down so that no taut segment turns further than this.
const LARGEST_TURN: f64 = 0.5;
/// Ties and contacts are springs this much stiffer than what they hold.
const RIGID: f64 = 1e6;
/// The most that a segment's stiffness may exceed a node's inertia before `f64` loses the inertia.
const STIFFEST: f64 = 1e12;

/// How an anchor holds an end node: under a pull `f` from the rope, it ends the substep at
/// `target + compliance·f`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tie {
    pub target: Point,
    pub compliance: Block,
}

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub(super) struct Solver {
    nodes: Vec<NodeTerm>,
    segments: Vec<SegmentTerm>,
    rows: Vec<Row<DIM>>,
}

pub(super) struct Solution {
    /// The rope's force on what holds each end.
    pub pulls: [Point; 2],
    pub converged: bool,
}

impl Solver {
    /// Advances `chain` by one substep.
    pub fn substep(
        &mut self,
        chain: &mut Chain,
        ties: [Option<Tie>; 2],
        contacts: &mut [Contact],
        gravity: Point,
        bdf: &Bdf,
    ) -> Solution {
        self.begin(chain, contacts, gravity, bdf);
        let ties = [0, 1].map(|end| Some(self.tie_term(chain.end_node(end), ties[end]?)));

        let converged = (0..MAX_ITERATIONS).any(|iteration| {
            self.assemble(&ties, contacts);
            tridiagonal::solve(&mut self.rows);
            let turn = self.take_step();
            let may_let_go = iteration < FREE_ITERATIONS;
            let segments_changed = self.update_taut(chain, may_let_go);
            let (contacts_changed, friction_off) =
                self.update_contacts(chain, contacts, may_let_go);
            let friction_off = friction_off && iteration < FRICTION_ITERATIONS;
            turn <= LEAST_TURN && !segments_changed && !contacts_changed && !friction_off
        });

        // BDF2 would carry a snatch on into the next substep, and rebound faster than it came.
        let mut tensions = chain.segments.iter().zip(&self.segments);
        let snatched = tensions.any(|(before, now)| before.tension == 0.0 && now.tension > 0.0);
        self.commit(chain, contacts, bdf);
        chain.previous_substep = (converged && !snatched).then_some(bdf.h);
        Solution { pulls: [0, 1].map(|end| self.pull(chain, end)), converged }
    }

    fn begin(&mut self, chain: &Chain, contacts: &mut [Contact], gravity: Point, bdf: &Bdf) {
        let material = chain.material;
        let per_mass = (1.0 + bdf.beta * material.drag) / (bdf.beta * bdf.beta);
        self.nodes.clear();
        self.nodes.extend(chain.nodes.iter().map(|node| NodeTerm {
            x: node.position + node.motion.mean_velocity * bdf.h,
            coast: node.position + node.motion.coast(bdf, gravity, material.drag),
            inertia: node.mass * per_mass,
        }));

        let rigidity = material.rigidity * (1.0 + material.lag / bdf.beta);
        let memory = material.lag / (bdf.beta + material.lag);
        self.segments.clear();
        for (i, segment) in chain.segments.iter().enumerate() {
            let remembered =
                chain.extension(segment.extension + bdf.carry * segment.extension_rate, 0.0);
            let mut term = SegmentTerm {
                stiffness: (rigidity / segment.built).min(STIFFEST * self.nodes[i].inertia),
                onset: if segment.broken {
                    f64::INFINITY
                } else {
                    chain.rest(i) + memory * remembered
                },
                direction: Point::x(),
                length: 0.0,
                tension: segment.tension,
                taut: false,
                crush: Crush::of(chain, i, [&self.nodes[i], &self.nodes[i + 1]], bdf),
            };
            term.measure(self.nodes[i + 1].x - self.nodes[i].x);
            term.taut =
                !segment.broken && (material.rod || term.tension > 0.0 || term.is_overdrawn());
            self.segments.push(term);
        }

        for contact in contacts {
            let (term, segment) = (self.nodes[contact.node], self.segment_at(contact.node));
            let stiffness = (RIGID * term.inertia).max(segment.stiffness);
            contact.begin(&chain.nodes[contact.node], term.x, stiffness, bdf.h);
        }
    }

    /// A tie as a spring: its node, its rest point and its stiffness.
    fn tie_term(&self, node: usize, tie: Tie) -> (usize, Point, Block) {
        let rigid = RIGID * (self.nodes[node].inertia + self.segment_at(node).stiffness);
        // Along a locked axis the compliance is zero, and has no inverse without this.
        let least = (1.0 / rigid).max(tie.compliance.trace() / RIGID);
        let compliance = tie.compliance + Block::identity() * least;
        let stiffness = compliance.try_inverse().unwrap_or(Block::identity() * rigid);
        (node, tie.target, stiffness)
    }

    fn assemble(&mut self, ties: &[Option<(usize, Point, Block)>; 2], contacts: &[Contact]) {
        self.rows.clear();
        self.rows.extend(self.nodes.iter().map(|node| Row {
            diagonal: Block::from_diagonal_element(node.inertia),
            coupling: Block::zeros(),
            value: (node.coast - node.x) * node.inertia,
        }));
        for (i, segment) in self.segments.iter().enumerate() {
            let (force, stiffness) = segment.linearise(self.nodes[i + 1].x - self.nodes[i].x);
            self.rows[i].coupling = stiffness;
            self.rows[i].diagonal += stiffness;
            self.rows[i].value += force;
            self.rows[i + 1].diagonal += stiffness;
            self.rows[i + 1].value -= force;
        }
        for &(node, target, stiffness) in ties.iter().flatten() {
            self.rows[node].diagonal += stiffness;
            self.rows[node].value += stiffness * (target - self.nodes[node].x);
        }
        for contact in contacts {
            if let Some((force, stiffness)) = contact.linearise(self.nodes[contact.node].x) {
                self.rows[contact.node].diagonal += stiffness;
                self.rows[contact.node].value += force;
            }
        }
    }

    /// Moves the nodes by the solution, and returns the furthest that it turns a taut segment.
    fn take_step(&mut self) -> f64 {
        let mut turn_squared = 0.0_f64;
        for (i, segment) in self.segments.iter_mut().enumerate() {
            segment.tension = 0.0;
            if segment.taut {
                let change = self.rows[i + 1].value - self.rows[i].value;
                let along = change.dot(&segment.direction);
                let across_squared = change.norm_squared() - along * along;
                segment.tension = segment.stiffness * (segment.length + along - segment.onset);
                let length = segment.onset.max(segment.length);
                turn_squared = turn_squared.max(across_squared / (length * length));
            }
        }
        let turn = turn_squared.sqrt();
        let scale = if turn > LARGEST_TURN { LARGEST_TURN / turn } else { 1.0 };
        for (node, row) in self.nodes.iter_mut().zip(&self.rows) {
            node.x += row.value * scale;
        }
        for (segment, ends) in self.segments.iter_mut().zip(self.nodes.windows(2)) {
            segment.measure(ends[1].x - ends[0].x);
        }
        turn
    }

    /// Slackens segments that push and tightens those that are overdrawn. Returns whether any changed.
    fn update_taut(&mut self, chain: &Chain, may_let_go: bool) -> bool {
        if chain.material.rod {
            return false;
        }
        let tightened = self.segments.iter().any(|s| !s.taut && s.is_overdrawn());
        if tightened {
            tighten(&mut self.segments);
        }
        let mut slackened = false;
        for (segment, node) in self.segments.iter_mut().zip(&self.nodes) {
            if may_let_go
                && segment.tension
                    < -node.inertia.min(segment.stiffness) * LEAST_STRAIN * segment.onset
            {
                (segment.taut, segment.tension, slackened) = (false, 0.0, true);
            }
        }
        tightened || slackened
    }

    fn update_contacts(
        &self,
        chain: &Chain,
        contacts: &mut [Contact],
        may_open: bool,
    ) -> (bool, bool) {
        let tolerance = 10.0 * LEAST_STRAIN * chain.segments[0].built;
        contacts.iter_mut().fold((false, false), |(changed, off), contact| {
            let node = self.nodes[contact.node];
            let outcome = contact.update(node.x, node.inertia, tolerance, may_open);
            (changed || outcome.0, off || outcome.1)
        })
    }

    fn commit(&mut self, chain: &mut Chain, contacts: &mut [Contact], bdf: &Bdf) {
        for (i, term) in self.segments.iter().enumerate() {
            let extension = chain.extension(term.length, chain.rest(i));
            let segment = &mut chain.segments[i];
            segment.tension = if chain.material.rod { term.tension } else { term.tension.max(0.0) };
            segment.extension_rate = (extension - segment.extension) / bdf.h;
            segment.extension = extension;
        }
        for ((node, term), row) in chain.nodes.iter_mut().zip(&self.nodes).zip(&mut self.rows) {
            // The rows are spent, and now keep the velocity that each node came with.
            row.value = node.motion.velocity;
            node.motion.commit(bdf, term.x - node.position);
            node.position = term.x;
        }
        for contact in contacts {
            contact.finish(&mut chain.nodes[contact.node], self.rows[contact.node].value);
        }
    }

    /// What is left of an end node's balance. The tie's own spring is too stiff to read it from.
    fn pull(&self, chain: &Chain, end: usize) -> Point {
        let node = self.nodes[chain.end_node(end)];
        let segment = self.segment_at(chain.end_node(end));
        let crush = segment.crush.map(|crush| crush.force(segment.direction * segment.length));
        let force = segment.direction * segment.tension + crush.unwrap_or_default();
        (if end == 0 { force } else { -force }) + (node.coast - node.x) * node.inertia
    }

    fn segment_at(&self, node: usize) -> &SegmentTerm {
        &self.segments[node.min(self.segments.len() - 1)]
    }
}
