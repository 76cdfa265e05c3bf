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
    /// The nodes that it lies between, with the share of each.
    fn nodes(self) -> impl Iterator<Item = (RopeHandle, usize, f64)> {
        let (rope, first, share) = match self {
            Self::Node { rope, node } => (Some(rope), node, 0.0),
            Self::Along { rope, segment, share } => (Some(rope), segment, share),
            _ => (None, 0, 0.0),
        };
        let nodes = [(first, 1.0 - share), (first + 1, share)].into_iter();
        nodes.filter_map(move |(node, share)| (share > 0.0).then_some((rope?, node, share)))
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
                let nodes = point.nodes();
                nodes
                    .map(|(rope, node, share)| self.ropes[rope].chain.nodes[node].position * share)
                    .sum()
            }
        }
    }

    /// Where it ends the substep, as last solved.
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
                let position = |(rope, node, share): (_, usize, f64)| {
                    let term = &self.ropes[rope].terms.nodes[node];
                    let flowed =
                        term.flow.map(|slot| self.carried_by_flow(point) * system.total(slot).x);
                    (term.x + term.error + flowed.unwrap_or_default()) * share
                };
                point.nodes().map(position).sum()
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
        point.nodes().next().map_or([0.0; 2], |(rope, node, _)| {
            let terms = &self.ropes[rope].terms;
            [terms.nodes[node].inertia, terms.segments[node.saturating_sub(1)].stiffness]
        })
    }

    pub fn connect(&self, points: [TermPoint; 2], system: &mut System) {
        let mut first = usize::MAX;
        for point in points {
            self.visit_jacobians(point, |jacobian, _| {
                first = jacobian.slots().fold(first, usize::min)
            });
        }
        for point in points {
            self.visit_jacobians(point, |jacobian, _| {
                jacobian.slots().for_each(|slot| system.connect_pair(first, slot));
            });
        }
    }

    /// Adds a spring that pulls the first point with `force` and the second against it.
    pub fn add_spring(
        &self,
        points: [TermPoint; 2],
        force: Point,
        stiffness: &Block,
        system: &mut System,
    ) {
        for (point, sign) in points.into_iter().zip([1.0, -1.0]) {
            self.visit_jacobians(point, |jacobian, map| {
                system.with(jacobian, &(map * sign));
            });
        }
        system.add(force, stiffness);
    }

    /// Visits the terms of a point's move, which is `Σ map·jacobian`.
    fn visit_jacobians(&self, point: TermPoint, mut visit: impl FnMut(&PointJacobian, Block)) {
        match point {
            TermPoint::Body { solver_body, local } => {
                visit(&self.solver_bodies[solver_body].anchor_ahead(local).1, Block::identity());
            }
            TermPoint::Proxy(proxy) => visit(&self.proxies.all[proxy].jacobian, Block::identity()),
            _ => {}
        }
        for (rope, node, share) in point.nodes() {
            let term = &self.ropes[rope].terms.nodes[node];
            visit(&term.jacobian, Block::from_diagonal_element(share));
            if let Some(slot) = term.flow {
                visit(
                    &PointJacobian::Free(slot),
                    self.carried_by_flow(point) * Point::x().transpose() * share,
                );
            }
        }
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
        for (rope, node, share) in point.nodes() {
            ropes[rope].terms.nodes[node].load += force * share;
        }
    }
}
