//! Contact between a rope and Rapier's colliders.
//!
//! Once a step the convex parts of the colliders near the rope are [`gather`]ed. In every substep
//! each node gets a plane from the parts that it could reach, and a segment that would sink between
//! its ends gets a new node there. Where a taut rope bends round a solid, its nodes become [`sliding`] nodes.

mod detect;
mod gather;
mod placed;
mod plane;
mod report;
mod sag;
#[cfg(feature = "serde")]
mod save;
mod sliding;

pub(crate) use detect::ContactScope;
pub use report::RopeContact;

use super::chain::{Chain, Node, NodeContact, Role};
use super::common;
use super::solve::RopeTerms;
use common::collision::{ObjectFilter, Pushed};
use common::coupling::SolverBody;
use common::rapier::*;
use common::solver::implicit::{Freedom, LEAST_STRAIN, PointJacobian, RIGID, Substep, System};
use detect::Detector;
use gather::NearbyParts;
use plane::Plane;
use report::Tally;

/// A lift is too hard if it takes this many times the rope's weight and latest tension.
const WEDGED: f64 = 10.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Contacts {
    pub parts: NearbyParts,
    pub filter: ObjectFilter,
    /// Bodies that have let go of the rope, and are passed through until they are clear of it.
    pub released: Vec<RigidBodyHandle>,
    /// Of the current substep, by node.
    planes: Vec<Plane>,
    detector: Detector,
    /// Scratch space: the segments that have run out.
    jammed: Vec<usize>,
    /// The nodes know their touches, and so which of them can be spared.
    surveyed: bool,
    /// Nothing is near and nothing flows, so the rest of the step needs no search.
    pub clear: bool,
    /// Of the current or latest step.
    pub tally: Tally,
}

impl Contacts {
    /// Gives the rope the nodes and the sliding nodes that this substep needs, and finds their planes.
    pub fn find(&mut self, chain: &mut Chain, scope: &ContactScope<'_>) {
        if self.clear {
            return;
        }
        sliding::update(chain, scope);
        self.clear =
            self.surveyed && self.parts.all.is_empty() && !chain.nodes.iter().any(Node::flows);
        if std::mem::replace(&mut self.surveyed, true) {
            chain.remesh(scope.h, (!self.parts.all.is_empty()).then_some(scope.radius));
        }
        for node in &mut chain.nodes {
            node.expected = (node.motion.velocity + node.gravity * scope.h) * scope.h;
        }
        self.detect(chain, scope);
    }

    /// Checks a solve, and returns whether it must be done again, with what has been learnt:
    ///
    /// - If a node moved much further than was expected, as when the rope snaps taut, it needs more planes.
    /// - If more flowed through a sliding node than its segment had, it needs a longer one.
    /// - If lifting a node out of an overlap took a great force, the overlap must wait.
    pub fn review(
        &mut self,
        chain: &mut Chain,
        terms: &RopeTerms,
        scope: &ContactScope<'_>,
    ) -> bool {
        if self.parts.all.is_empty() {
            return false;
        }
        let mut again = chain.nodes.iter().zip(&terms.nodes).any(|(node, term)| {
            let error = term.x + term.error - node.position - node.expected;
            error.norm() > 0.3 * scope.radius + 1.2 * node.expected.norm()
        });
        self.jammed.clear();
        self.jammed.extend(terms.flows.jammed());
        again |= self
            .jammed
            .iter()
            .any(|&it| chain.nodes[it..=it + 1].iter().any(|it| matches!(it.role, Role::Sliding)));
        let usual = || {
            let weight: f64 = chain.nodes.iter().map(|node| node.mass * node.gravity.norm()).sum();
            weight + chain.segments.iter().map(|segment| segment.tension).fold(0.0, f64::max)
        };
        let hardest = self.planes.iter().map(Plane::lifting_force).fold(0.0, f64::max);
        let wedged = hardest > 0.0 && hardest > WEDGED * usual();
        if again || wedged {
            for (node, term) in chain.nodes.iter_mut().zip(&terms.nodes) {
                node.expected = term.x + term.error - node.position;
            }
            // From the far end, so that the segments yet to come keep their numbers.
            self.jammed.iter().rev().for_each(|&segment| sliding::unjam(chain, segment));
            self.detect(chain, scope);
            self.planes.iter_mut().for_each(Plane::tolerate_overlap);
        }
        again || wedged
    }

    fn detect(&mut self, chain: &mut Chain, scope: &ContactScope<'_>) {
        self.detector.find(chain, (&self.parts, &self.filter), scope, &mut self.planes);
        sliding::free_lifted(chain);
        chain.weigh();
    }

    pub fn begin(
        &mut self,
        chain: &Chain,
        terms: &RopeTerms,
        solver_bodies: &[SolverBody],
        substep: &Substep,
    ) {
        for plane in &mut self.planes {
            let term = &terms.nodes[plane.node];
            let segment = &terms.segments[plane.node.min(terms.segments.len() - 1)];
            plane.begin(
                chain,
                term.x,
                (RIGID * term.inertia).max(segment.stiffness),
                solver_bodies,
                substep,
            );
        }
    }

    /// How many there are in this substep.
    pub fn count(&self) -> usize {
        self.planes.len()
    }

    /// The operations that have gone into finding them since the last call.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.detector.work)
    }

    pub fn assemble(&self, terms: &RopeTerms, system: &mut System) {
        for plane in &self.planes {
            if let Some((force, stiffness)) = plane.constraint.linearise() {
                let own = if plane.pushed == Pushed::Body {
                    &PointJacobian::Fixed
                } else {
                    &terms.nodes[plane.node].jacobian
                };
                system.add_spring([own, &plane.jacobian], force, &stiffness);
            }
        }
    }

    /// Returns whether any contact opened or closed, and whether friction is still off.
    pub fn update(
        &mut self,
        chain: &Chain,
        terms: &RopeTerms,
        solver_bodies: &[SolverBody],
        may: Freedom,
    ) -> [bool; 2] {
        let tolerance = 10.0 * LEAST_STRAIN * chain.detail.spacing;
        self.planes.iter_mut().fold([false; 2], |[changed, off], plane| {
            let term = &terms.nodes[plane.node];
            plane.follow(term.x, solver_bodies);
            let outcome = plane.constraint.update(term.inertia, tolerance, may);
            [changed || outcome[0], off || outcome[1]]
        })
    }

    /// Ends the substep, after the nodes have: stops them at the solids, and pushes those.
    pub fn commit(
        &mut self,
        chain: &mut Chain,
        solver_bodies: &mut [SolverBody],
        substep: &Substep,
    ) {
        for planes in self.planes.chunk_by(|a, b| a.node == b.node) {
            let node = &mut chain.nodes[planes[0].node];
            let contacts = planes.iter().map(|plane| plane.contact(substep));
            let firmest = |a: &NodeContact, b: &NodeContact| {
                a.load.total_cmp(&b.load).then(b.gap.total_cmp(&a.gap))
            };
            node.contact = contacts.max_by(firmest);
            for plane in planes {
                let Some(force) = plane.finish(node, substep) else { continue };
                self.tally.add(
                    plane.collider,
                    node.position,
                    plane.constraint.normal,
                    -force,
                    substep,
                );
                if let Some(solver_body) =
                    plane.solver_body.filter(|_| plane.pushed != Pushed::Object)
                {
                    solver_bodies[solver_body].add_pull(-force, node.position, substep);
                }
            }
        }
    }
}
