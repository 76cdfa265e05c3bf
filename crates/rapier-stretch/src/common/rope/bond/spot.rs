//! The points that terms act on, and how those move with the unknowns.

use super::super::super::Anchor;
use super::super::super::rapier::Vector;
use super::super::math::{Block, Point, direction, wide};
use super::super::rigging::{Carrier, Group, Ropes};
use super::super::solver::{Port, Substep, System};
use super::bead::Beads;
use super::list::End;
use crate::RopeHandle;

#[derive(Clone, Copy, Debug)]
pub enum Spot {
    Fixed(Point),
    Body {
        carrier: usize,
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
    Bead(usize),
}

/// All that a spot can be on.
pub struct Stage<'a> {
    pub ropes: &'a Ropes,
    pub carriers: &'a [Carrier],
    pub beads: &'a Beads,
}

impl Spot {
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

impl Stage<'_> {
    pub fn spot(&self, end: End, group: &Group) -> Spot {
        let spot = match end {
            End::Hold { rope, nth } => {
                self.ropes[rope].chain.holds().nth(nth).map(|(node, _)| Spot::Node { rope, node })
            }
            End::Anchor(Anchor::World(point)) => Some(Spot::Fixed(wide(point))),
            End::Anchor(Anchor::Body { body, local }) => {
                let mut carriers = group.members.iter().map(|member| member.carrier);
                let carrier = carriers.find(|&carrier| self.carriers[carrier].body == body);
                carrier.map(|carrier| Spot::Body { carrier, local })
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
                Some(end.map_or(Spot::Along { rope, segment, share }, |(_, node)| Spot::Node {
                    rope,
                    node,
                }))
            }
            End::Anchor(_) => end.particle(group).map(|it| Spot::Bead(self.beads.find(it))),
        };
        spot.unwrap_or(Spot::Fixed(Point::zeros()))
    }

    /// Where it is at the start of the substep.
    pub fn start(&self, spot: Spot) -> Point {
        match spot {
            Spot::Fixed(point) => point,
            Spot::Body { carrier, local } => self.carriers[carrier].anchor(local),
            Spot::Bead(bead) => self.beads.all[bead].start,
            Spot::Node { .. } | Spot::Along { .. } => {
                let nodes = spot.nodes();
                nodes
                    .map(|(rope, node, share)| self.ropes[rope].chain.nodes[node].position * share)
                    .sum()
            }
        }
    }

    /// Where it ends the substep, as last solved.
    pub fn position(&self, spot: Spot, system: &System) -> Point {
        match spot {
            Spot::Fixed(point) => point,
            Spot::Body { carrier, local } => self.carriers[carrier].anchor_ahead(local).0,
            Spot::Bead(bead) => {
                self.beads.all[bead].coast + self.beads.all[bead].solved_move(system)
            }
            Spot::Node { .. } | Spot::Along { .. } => {
                let position = |(rope, node, share): (_, usize, f64)| {
                    let term = &self.ropes[rope].strand.nodes[node];
                    let flowed =
                        term.flow.map(|slot| self.carried_by_flow(spot) * system.total(slot).x);
                    (term.x + term.error + flowed.unwrap_or_default()) * share
                };
                spot.nodes().map(position).sum()
            }
        }
    }

    /// From the first spot to the second, as last solved.
    pub fn chord(&self, [a, b]: [Spot; 2], system: &System) -> Point {
        self.position(b, system) - self.position(a, system)
    }

    /// Its mass as a stiffness, and the stiffness of the rope beside it. Both are zero unless it is on a
    /// rope or a free particle.
    pub fn firmness(&self, spot: Spot) -> [f64; 2] {
        if let Spot::Bead(bead) = spot {
            let compliance = self.beads.all[bead].compliance;
            return [if compliance > 0.0 { 1.0 / compliance } else { 0.0 }, 0.0];
        }
        spot.nodes().next().map_or([0.0; 2], |(rope, node, _)| {
            let strand = &self.ropes[rope].strand;
            [strand.nodes[node].inertia, strand.segments[node.saturating_sub(1)].stiffness]
        })
    }

    pub fn connect(&self, spots: [Spot; 2], system: &mut System) {
        let mut first = usize::MAX;
        for spot in spots {
            self.visit_ports(spot, |port, _| first = port.slots().fold(first, usize::min));
        }
        for spot in spots {
            self.visit_ports(spot, |port, _| {
                port.slots().for_each(|slot| system.connect_pair(first, slot));
            });
        }
    }

    /// Adds a spring that pulls the first spot with `force` and the second against it.
    pub fn add_spring(
        &self,
        spots: [Spot; 2],
        force: Point,
        stiffness: &Block,
        system: &mut System,
    ) {
        for (spot, sign) in spots.into_iter().zip([1.0, -1.0]) {
            self.visit_ports(spot, |port, map| {
                system.with(port, &(map * sign));
            });
        }
        system.add(force, stiffness);
    }

    /// Visits the terms of a spot's move, which is `Σ map·port`.
    fn visit_ports(&self, spot: Spot, mut visit: impl FnMut(&Port, Block)) {
        match spot {
            Spot::Body { carrier, local } => {
                visit(&self.carriers[carrier].anchor_ahead(local).1, Block::identity());
            }
            Spot::Bead(bead) => visit(&self.beads.all[bead].port, Block::identity()),
            _ => {}
        }
        for (rope, node, share) in spot.nodes() {
            let term = &self.ropes[rope].strand.nodes[node];
            visit(&term.port, Block::from_diagonal_element(share));
            if let Some(slot) = term.flow {
                visit(
                    &Port::Free(slot),
                    self.carried_by_flow(spot) * Point::x().transpose() * share,
                );
            }
        }
    }

    /// How a spot moves for each unit of rope that flows through a node beside it.
    fn carried_by_flow(&self, spot: Spot) -> Point {
        let Spot::Along { rope, segment, .. } = spot else { return Point::zeros() };
        direction(self.ropes[rope].chain.span(segment))
    }
}

/// Notes a `force` on the first spot, and its opposite on the second, for the bodies that are to feel them.
pub fn load(
    spots: [Spot; 2],
    force: Point,
    (ropes, carriers): (&mut Ropes, &mut [Carrier]),
    substep: &Substep,
) {
    for (spot, force) in spots.into_iter().zip([force, -force]) {
        if let Spot::Body { carrier, local } = spot {
            let point = carriers[carrier].anchor_ahead(local).0;
            carriers[carrier].add_pull(force, point, substep);
        }
        for (rope, node, share) in spot.nodes() {
            ropes[rope].strand.nodes[node].load += force * share;
        }
    }
}
