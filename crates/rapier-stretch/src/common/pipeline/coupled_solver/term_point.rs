//! The points that terms act on, and how those move with the unknowns.

use super::common::coupling::SolverBody;
use super::common::pipeline::attachments::End;
use super::common::pipeline::islands::Island;
use super::common::pipeline::object_store::Ropes;
use super::common::rapier::*;
use super::common::solver::implicit::{PointJacobian, Substep, System};
use super::common::world::{Anchor, Block, Point, direction, wide};
use super::particle_proxy::ParticleProxies;
use crate::base::RopeHandle;

/// As a share of a segment.
const ON_NODE: f64 = 1e-4;

#[derive(Clone, Copy, Debug)]
pub enum TermPoint {
    Fixed(Point),
    Body {
        solver_body: usize,
        local: Vector,
    },
    /// A node, whatever flows through it.
    Node {
        rope: RopeHandle,
        node: usize,
    },
    /// The bit of rope that starts the substep the share `share` of the way along a segment.
    Along {
        rope: RopeHandle,
        segment: usize,
        share: f64,
    },
    Proxy(usize),
}

/// All that a point can be on.
pub struct Participants<'a> {
    pub ropes: &'a Ropes,
    pub solver_bodies: &'a [SolverBody],
    pub proxies: &'a ParticleProxies,
}

impl TermPoint {
    /// Visits the nodes that it lies between, with the share of each.
    #[inline(always)]
    fn visit_nodes(self, mut visit: impl FnMut(RopeHandle, usize, f64)) {
        let (rope, first, share) = match self {
            Self::Node { rope, node } => (rope, node, 0.0),
            Self::Along { rope, segment, share } => (rope, segment, share),
            _ => return,
        };
        if share < 1.0 {
            visit(rope, first, 1.0 - share);
        }
        if share > 0.0 {
            visit(rope, first + 1, share);
        }
    }
}

impl Participants<'_> {
    pub fn point(&self, end: End, island: &Island) -> TermPoint {
        let point = match end {
            End::Hold { rope, nth } => self.ropes[rope]
                .chain
                .holds()
                .nth(nth)
                .map(|(node, _)| TermPoint::Node { rope, node }),
            End::Anchor(Anchor::World(point)) => Some(TermPoint::Fixed(wide(point))),
            End::Anchor(Anchor::Body { body, local }) => {
                let mut solver_bodies = island.members.iter().map(|member| member.solver_body);
                let solver_body =
                    solver_bodies.find(|&solver_body| self.solver_bodies[solver_body].body == body);
                solver_body.map(|solver_body| TermPoint::Body { solver_body, local })
            }
            End::Anchor(Anchor::Rope { rope, distance }) => {
                let chain = &self.ropes[rope].chain;
                let length = chain.distance(chain.last_node());
                let distance = chain.shift.of(distance, length);
                // An end's own node will not go into a winch.
                let end = [(0.0, 0), (length, chain.last_node())]
                    .into_iter()
                    .find(|end| end.0 == distance);
                let (segment, share) = chain.locate(distance);
                // A knot that is as good as on a node does not join that to the next one in the system.
                let share =
                    if (share - share.round()).abs() < ON_NODE { share.round() } else { share };
                Some(end.map_or(TermPoint::Along { rope, segment, share }, |(_, node)| {
                    TermPoint::Node { rope, node }
                }))
            }
            End::Anchor(_) => {
                end.particle(island).map(|it| TermPoint::Proxy(self.proxies.find(it)))
            }
        };
        point.unwrap_or(TermPoint::Fixed(Point::zeros()))
    }

    /// Where it is at the start of the substep.
    pub fn start(&self, point: TermPoint) -> Point {
        match point {
            TermPoint::Fixed(point) => point,
            TermPoint::Body { solver_body, local } => self.solver_bodies[solver_body].anchor(local),
            TermPoint::Proxy(proxy) => self.proxies.all[proxy].start,
            TermPoint::Node { .. } | TermPoint::Along { .. } => {
                let mut sum = Point::zeros();
                point.visit_nodes(|rope, node, share| {
                    sum += self.ropes[rope].chain.nodes[node].position * share
                });
                sum
            }
        }
    }

    /// Where it ends the substep, as last solved.
    #[inline]
    pub fn position(&self, point: TermPoint, system: &System) -> Point {
        match point {
            TermPoint::Fixed(point) => point,
            TermPoint::Body { solver_body, local } => {
                self.solver_bodies[solver_body].anchor_ahead(local).0
            }
            TermPoint::Proxy(proxy) => {
                self.proxies.all[proxy].coast + self.proxies.all[proxy].solved_move(system)
            }
            TermPoint::Node { .. } | TermPoint::Along { .. } => {
                let mut sum = Point::zeros();
                point.visit_nodes(|rope, node, share| {
                    let term = &self.ropes[rope].terms.nodes[node];
                    sum += (term.x + term.error) * share;
                    if let Some(slot) = term.flow {
                        sum += self.carried_by_flow(point) * (system.total(slot).x * share);
                    }
                });
                sum
            }
        }
    }

    /// From the first point to the second, as last solved.
    pub fn chord(&self, [a, b]: [TermPoint; 2], system: &System) -> Point {
        self.position(b, system) - self.position(a, system)
    }

    /// Its mass as a stiffness, and the stiffness of the rope beside it. Both are zero unless it is on a
    /// rope or a free particle.
    pub fn firmness(&self, point: TermPoint) -> [f64; 2] {
        if let TermPoint::Proxy(proxy) = point {
            let compliance = self.proxies.all[proxy].compliance;
            return [if compliance > 0.0 { 1.0 / compliance } else { 0.0 }, 0.0];
        }
        let mut first = None;
        point.visit_nodes(|rope, node, _| {
            let terms = &self.ropes[rope].terms;
            first.get_or_insert([
                terms.nodes[node].inertia,
                terms.segments[node.saturating_sub(1)].stiffness,
            ]);
        });
        first.unwrap_or_default()
    }

    /// Adds a spring that pulls the first point with `force` and the second against it.
    pub fn add_spring(
        &self,
        [a, b]: [TermPoint; 2],
        force: Point,
        stiffness: &Block,
        system: &mut System,
    ) {
        self.involve(a, 1.0, system);
        self.involve(b, -1.0, system);
        system.add(force, stiffness);
    }

    /// Makes the next term depend on the move of a point, times `sign`.
    #[inline]
    fn involve(&self, point: TermPoint, sign: f64, system: &mut System) {
        match point {
            TermPoint::Body { solver_body, local } => {
                system.weighted(&self.solver_bodies[solver_body].anchor_ahead(local).1, sign);
            }
            TermPoint::Proxy(proxy) => _ = system.weighted(&self.proxies.all[proxy].jacobian, sign),
            _ => {}
        }
        point.visit_nodes(|rope, node, share| {
            let term = &self.ropes[rope].terms.nodes[node];
            system.weighted(&term.jacobian, sign * share);
            if let Some(slot) = term.flow {
                let along = self.carried_by_flow(point) * (sign * share);
                system.with(&PointJacobian::Free(slot), &(along * Point::x().transpose()));
            }
        });
    }

    /// How a point moves for each unit of rope that flows through a node beside it.
    fn carried_by_flow(&self, point: TermPoint) -> Point {
        let TermPoint::Along { rope, segment, .. } = point else { return Point::zeros() };
        direction(self.ropes[rope].chain.span(segment))
    }
}

/// Notes a `force` on the first point, and its opposite on the second, for the bodies that are to feel them.
pub fn apply_force(
    points: [TermPoint; 2],
    force: Point,
    (ropes, solver_bodies): (&mut Ropes, &mut [SolverBody]),
    substep: &Substep,
) {
    for (point, force) in points.into_iter().zip([force, -force]) {
        if let TermPoint::Body { solver_body, local } = point {
            let point = solver_bodies[solver_body].anchor_ahead(local).0;
            solver_bodies[solver_body].add_pull(force, point, substep);
        }
        point.visit_nodes(|rope, node, share| ropes[rope].terms.nodes[node].load += force * share);
    }
}
