//! Contact between a rope and Rapier's colliders.
//!
//! Once a step the colliders near the rope are taken apart into convex [`parts`]. In every substep
//! each node gets a plane from the parts that it could reach, and a segment that would sink between
//! its ends gets a new node there. Where a taut rope bends round a solid, its nodes become [`seat`]s.

mod detect;
mod parts;
mod plane;
mod press;
mod report;
mod sag;
#[cfg(feature = "serde")]
mod save;
mod seat;

pub use report::{ContactFilter, RopeContact};

use super::super::contact::Surface;
use super::super::rapier::RigidBodyHandle;
use super::chain::{Chain, Node, Role, Touch};
use super::rigging::Carrier;
use super::solver::{Freedom, LEAST_STRAIN, Strand, Substep, System};
use detect::Detector;
pub(super) use detect::Scope;
use parts::Parts;
pub(super) use parts::RUN;
use plane::Plane;
pub(super) use plane::STILL;
pub(super) use press::Press;
use report::Tally;

/// A contact is a spring this much stiffer than its node's inertia.
pub(super) const RIGID: f64 = 1e6;

/// A lift is too hard if it takes this many times the rope's weight and latest tension.
const WEDGED: f64 = 10.0;

/// How a rope meets solids.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sheath {
    pub surface: Surface,
    pub radius: f32,
    pub restitution: f32,
    pub collide_attached: bool,
    pub collide_objects: bool,
    pub self_collision: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Contacts {
    pub parts: Parts,
    /// Bodies that have let go of the rope, and are passed through until they are clear of it.
    pub released: Vec<RigidBodyHandle>,
    /// Of the current substep, by node.
    planes: Vec<Plane>,
    detector: Detector,
    /// The nodes know their touches, and so which of them can be spared.
    surveyed: bool,
    /// Nothing is near and nothing flows, so the rest of the step needs no search.
    pub clear: bool,
    /// Of the current or latest step.
    pub tally: Tally,
}

impl Contacts {
    /// Gives the rope the nodes and the seats that this substep needs, and finds their planes.
    pub fn find(&mut self, chain: &mut Chain, scope: &Scope<'_>) {
        if self.clear {
            return;
        }
        seat::update(chain, scope);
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
    /// - If more flowed through a seat than its segment had, the seat must give way.
    /// - If lifting a node out of an overlap took a great force, the overlap must wait.
    pub fn review(&mut self, chain: &mut Chain, strand: &Strand, scope: &Scope<'_>) -> bool {
        if self.parts.all.is_empty() {
            return false;
        }
        let mut again = chain.nodes.iter().zip(&strand.nodes).any(|(node, term)| {
            let error = term.x + term.error - node.position - node.expected;
            error.norm() > 0.3 * scope.radius + 1.2 * node.expected.norm()
        });
        for node in strand.flows.jammed().flat_map(|segment| [segment, segment + 1]) {
            if matches!(chain.nodes[node].role, Role::Seat) {
                chain.loosen(node);
                again = true;
            }
        }
        let usual = || {
            let weight: f64 = chain.nodes.iter().map(|node| node.mass * node.gravity.norm()).sum();
            weight + chain.segments.iter().map(|segment| segment.tension).fold(0.0, f64::max)
        };
        let hardest = self.planes.iter().map(Plane::lifting_force).fold(0.0, f64::max);
        let wedged = hardest > 0.0 && hardest > WEDGED * usual();
        if again || wedged {
            for (node, term) in chain.nodes.iter_mut().zip(&strand.nodes) {
                node.expected = term.x + term.error - node.position;
            }
            self.detect(chain, scope);
            self.planes.iter_mut().for_each(Plane::tolerate_overlap);
        }
        again || wedged
    }

    fn detect(&mut self, chain: &mut Chain, scope: &Scope<'_>) {
        self.detector.find(chain, &self.parts, scope, &mut self.planes);
        seat::free_lifted(chain);
        chain.weigh();
    }

    pub fn connect(
        &mut self,
        chain: &Chain,
        strand: &Strand,
        carriers: &[Carrier],
        system: &mut System,
        substep: &Substep,
    ) {
        for plane in &mut self.planes {
            let term = &strand.nodes[plane.node];
            let segment = &strand.segments[plane.node.min(strand.segments.len() - 1)];
            plane.begin(
                chain,
                term.x,
                (RIGID * term.inertia).max(segment.stiffness),
                carriers,
                substep,
            );
            system.connect(term.port.slots().chain(plane.port.slots()));
        }
    }

    pub fn assemble(&self, strand: &Strand, system: &mut System) {
        for plane in &self.planes {
            if let Some((force, stiffness)) = plane.press.linearise() {
                system.add_spring([&strand.nodes[plane.node].port, &plane.port], force, &stiffness);
            }
        }
    }

    /// Returns whether any contact opened or closed, and whether friction is still off.
    pub fn update(
        &mut self,
        chain: &Chain,
        strand: &Strand,
        carriers: &[Carrier],
        may: Freedom,
    ) -> [bool; 2] {
        let tolerance = 10.0 * LEAST_STRAIN * chain.detail.spacing;
        self.planes.iter_mut().fold([false; 2], |[changed, off], plane| {
            let term = &strand.nodes[plane.node];
            plane.follow(term.x, carriers);
            let outcome = plane.press.update(term.inertia, tolerance, may);
            [changed || outcome[0], off || outcome[1]]
        })
    }

    /// Ends the substep, after the nodes have: stops them at the solids, and pushes those.
    pub fn commit(&mut self, chain: &mut Chain, carriers: &mut [Carrier], substep: &Substep) {
        for planes in self.planes.chunk_by(|a, b| a.node == b.node) {
            let node = &mut chain.nodes[planes[0].node];
            let touches = planes.iter().map(|plane| plane.touch(substep));
            let firmest =
                |a: &Touch, b: &Touch| a.load.total_cmp(&b.load).then(b.gap.total_cmp(&a.gap));
            node.touch = touches.max_by(firmest);
            for plane in planes {
                let Some(force) = plane.finish(node, substep) else { continue };
                self.tally.add(plane.collider, node.position, plane.press.normal, -force, substep);
                if let Some(carrier) = plane.carrier {
                    carriers[carrier].add_pull(-force, node.position, substep);
                }
            }
        }
    }
}
