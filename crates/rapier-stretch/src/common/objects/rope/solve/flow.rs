//! The rope that runs through an Eulerian node (Sueda et al. 2011).
//!
//! The unknown is `w`, the stretched length that passes towards `to` in the substep. It lengthens the
//! segment after the node and shortens the one before, so the force on it is the difference of their
//! tensions. Against that act its inertia, its weight, and a winch, a climber or friction.

use super::common::objects::rope::chain::{Chain, Role};
use super::common::objects::rope::hold::Passage;
use super::common::solver::implicit::{BoundedRow, Freedom, System};
use super::common::world::Point;
use super::terms::{NodeTerm, SegmentTerm};
use crate::base::{GripMode, Winch};
use crate::numerics::bdf2::Bdf2;

/// A drive is this much stiffer than the rope beside it. A stop is stiffer still, and so wins.
const DRIVE: f64 = 1e6;
const STOP: f64 = 1e8;
/// A segment that will be joined to the next can lose all but this share of its length in a substep.
const LEFT_OVER: f64 = 0.1;

#[derive(Clone, Debug, Default)]
pub struct Flows {
    terms: Vec<FlowTerm>,
    /// Each with the segment that it keeps from running out, unless it is a winch's.
    stops: Vec<(Option<usize>, BoundedRow)>,
}

#[derive(Clone, Copy, Debug)]
struct FlowTerm {
    node: usize,
    slot: usize,
    coast: f64,
    inertia: f64,
    /// The stretched length of a unit of built length.
    stretch: f64,
    drive: Option<BoundedRow>,
    /// If the drive is friction, what sets its bounds.
    drag: Option<Drag>,
}

#[derive(Clone, Copy, Debug)]
struct Drag {
    friction: f64,
    /// The least force, whatever the tension.
    floor: f64,
    brake: f64,
}

impl Drag {
    /// The capstan equation, `T₁ = T₂·e^(μθ)`, solved for the difference of the tensions. Taken from their
    /// sum it converges, and the lesser of them keeps a wild iterate in check.
    fn bounds(&self, [a, b]: [&SegmentTerm; 2]) -> [f64; 2] {
        let sine = (0.5 * (a.direction - b.direction).norm()).min(1.0);
        let share = libm::tanh(self.friction * libm::asin(sine)).min(0.999);
        let [a, b] = [a, b].map(|segment| segment.tension.max(0.0));
        let capstan = share * (a + b).min(4.0 * a.min(b) / (1.0 - share));
        let most = capstan.max(self.floor) + self.brake;
        [-most, most]
    }
}

/// The flow as a bounded row's gradient.
fn through(slot: usize, sign: f64) -> (usize, Point) {
    (slot, Point::x() * sign)
}

impl Flows {
    pub fn begin(
        &mut self,
        chain: &Chain,
        nodes: &[NodeTerm],
        segments: &[SegmentTerm],
        bdf: &Bdf2,
    ) {
        self.terms.clear();
        self.stops.clear();
        for (i, term) in nodes.iter().enumerate() {
            if let Some(slot) = term.flow {
                self.add_flow(chain, i, slot, segments, bdf);
            }
        }
        if self.terms.is_empty() {
            return;
        }
        for (i, ends) in nodes.windows(2).enumerate() {
            if ends[0].flow.or(ends[1].flow).is_some() {
                let stiffness = segments[i].stiffness + ends[0].inertia;
                self.stops
                    .push((Some(i), shortest(chain, i, [ends[0].flow, ends[1].flow], stiffness)));
            }
        }
    }

    fn add_flow(
        &mut self,
        chain: &Chain,
        i: usize,
        slot: usize,
        terms: &[SegmentTerm],
        bdf: &Bdf2,
    ) {
        let (node, beside) = (&chain.nodes[i], chain.beside(i));
        let strain = beside.iter().map(|segment| segment.strain).sum::<f64>() / beside.len() as f64;
        let stretch = 1.0 + chain.plastic + strain.max(-0.5);
        let [before, after] = [i.saturating_sub(1), chain.last_node().min(i + 1)];
        let run = chain.nodes[after].position - chain.nodes[before].position;
        let weight = 0.5 * chain.material.density / stretch * node.gravity.dot(&run);
        let inertia = node.mass / (bdf.beta * bdf.beta);
        let stiffness =
            inertia + terms[before..after].iter().map(|term| term.stiffness).sum::<f64>();

        let driven = |speed: f32| {
            let goal = f64::from(speed) * bdf.h * stretch / (1.0 + chain.plastic);
            let bounds = [f64::NEG_INFINITY, f64::INFINITY];
            Some(BoundedRow::new([through(slot, 1.0)], bounds).toward(goal, DRIVE * stiffness))
        };
        let (mut drive, drag) = match (&node.role, node.hold().map(|hold| hold.passage)) {
            (Role::Sliding, _) => {
                let (friction, load) = node.contact.map_or((0.0, 0.0), |t| (t.friction, t.load));
                let floor =
                    node.contact.map_or(0.0, |it| chain.friction_at(i, it.normal, friction) * load);
                (None, Some(Drag { friction, floor, brake: 0.0 }))
            }
            (_, Some(Passage::Grip(GripMode::Slide { friction, brake }))) => {
                (None, Some(Drag { friction: friction.into(), floor: 0.0, brake: brake.into() }))
            }
            (_, Some(Passage::Grip(GripMode::Climb { speed }))) => (driven(-speed), None),
            (_, Some(Passage::Winch(winch))) => {
                let out = through(slot, if i == 0 { 1.0 } else { -1.0 });
                let scale = stretch / (1.0 + chain.plastic);
                (Some(self.add_winch(&winch, chain, out, [scale, stiffness, bdf.h])), None)
            }
            _ => (driven(0.0), None),
        };
        if let Some(drive) = &mut drive {
            // A stop gives a little, in proportion to what is asked of the drive.
            let supply =
                |side: usize| chain.segments.get(side).map_or(f64::INFINITY, |s| s.built * stretch);
            let sign = drive.gradients()[0].1.x;
            drive.goal = sign * (sign * drive.goal).max(-supply(i)).min(supply(i.wrapping_sub(1)));
        }
        let drag = drag.filter(|drag| drag.friction + drag.brake > 0.0);
        if let Some(drag) = drag {
            let speed = node.flow.mean_velocity.x;
            let running = speed.abs() * bdf.h > 1e-5 * chain.detail.spacing;
            let friction =
                BoundedRow::new([through(slot, 1.0)], drag.bounds([&terms[i - 1], &terms[i]]));
            let friction = friction.slipping_at(running.then_some(usize::from(speed < 0.0)));
            drive = Some(friction.toward(0.0, DRIVE * stiffness));
        }
        let coast = node.flow.coast(bdf, [weight / node.mass].into(), 0.0).x;
        self.terms.push(FlowTerm { node: i, slot, coast, inertia, stretch, drive, drag });
    }

    /// Adds a winch's stop, and returns its drive. `out` is the flow that pays out, and `scale` the
    /// stretched length of a unit of rest length.
    fn add_winch(
        &mut self,
        winch: &Winch,
        chain: &Chain,
        out: (usize, Point),
        [scale, stiffness, h]: [f64; 3],
    ) -> BoundedRow {
        let length = chain.distance(chain.last_node());
        let room = |limit: Option<f32>| limit.map(|limit| f64::from(limit) - length);
        let least = room(winch.min_length).map_or(f64::NEG_INFINITY, |room| room.min(0.0));
        let most = room(winch.max_length).map_or(f64::INFINITY, |room| room.max(0.0));
        let goal = (f64::from(winch.speed) * h).clamp(least, most);
        let force = winch.max_force.map_or(f64::INFINITY, f64::from);
        let stop = if winch.ratchet { goal.max(0.0) } else { most };
        if force.is_finite() && stop.is_finite() {
            let bounded_row = BoundedRow::new([out], [f64::NEG_INFINITY, 0.0]).slipping_at(Some(1));
            self.stops.push((None, bounded_row.toward(stop * scale, STOP * stiffness)));
        }
        let push = if chain.material.pushes { force } else { f64::INFINITY };
        BoundedRow::new([out], [-force, push]).toward(goal * scale, DRIVE * stiffness)
    }

    pub fn assemble(&self, system: &mut System) {
        for term in &self.terms {
            let force = (term.coast - system.total(term.slot).x) * term.inertia;
            system.add_inertia(term.slot, Point::x() * force, term.inertia);
        }
        let drives = self.terms.iter().filter_map(|term| term.drive.as_ref());
        drives
            .chain(self.stops.iter().map(|(_, stop)| stop))
            .for_each(|bounded_row| bounded_row.assemble(system));
    }

    /// Returns whether friction would drive the rope in this solution, which must then be thrown away.
    pub fn catch_reversals(&mut self, system: &System) -> bool {
        let drives = self.terms.iter_mut().filter_map(|term| term.drive.as_mut());
        drives.fold(false, |any, drive| drive.catch_reversal(system) | any)
    }

    /// Returns whether anything began or ceased to slip, and whether friction is still off.
    pub fn update(&mut self, system: &System, terms: &[SegmentTerm], may: Freedom) -> [bool; 2] {
        let (mut changed, mut off) = (false, false);
        for term in &mut self.terms {
            let Some(drive) = &mut term.drive else { continue };
            if let Some(drag) = term.drag {
                let bounds = drag.bounds([&terms[term.node - 1], &terms[term.node]]);
                off |= drive.slipping.is_some()
                    && (bounds[1] - drive.bounds[1]).abs() > 0.01 * bounds[1];
                if may.friction || bounds[1] < drive.bounds[1] {
                    drive.bounds = bounds;
                }
            }
            let switched = drive.update(system, 0.0, true);
            if switched && !may.letting_go && term.drag.is_some() {
                // It is cycling. Two sliding nodes that both stuck could tear the rope between them.
                term.drive = None;
            }
            changed |= switched;
        }
        self.stops
            .iter_mut()
            .for_each(|(_, stop)| changed |= stop.update(system, 0.0, may.letting_go));
        [changed, off]
    }

    /// The segments that have run out.
    pub fn jammed(&self) -> impl Iterator<Item = usize> {
        self.stops.iter().filter_map(|(segment, stop)| segment.filter(|_| stop.slipping.is_none()))
    }

    /// Moves the rope that has flowed from segment to segment.
    pub fn commit(&self, chain: &mut Chain, system: &System, bdf: &Bdf2) {
        if self.terms.is_empty() {
            return;
        }
        let before = chain.built_length();
        for term in &self.terms {
            let flowed = system.total(term.slot).x;
            chain.nodes[term.node].flow.commit(bdf, [flowed].into());
            if term.node == 0 {
                chain.shift.pay_out(flowed / term.stretch * (1.0 + chain.plastic));
            } else if term.node == chain.last_node() {
                chain.shift.clip();
            }
            chain.rod.iter_mut().for_each(|rod| rod.pass(term.node, flowed / term.stretch));
            let sides = [(term.node.wrapping_sub(1), -flowed), (term.node, flowed)];
            for (side, gain) in sides {
                if let Some(segment) = chain.segments.get_mut(side) {
                    segment.built += gain / term.stretch;
                }
            }
        }
        let reeled = self.terms.iter().any(|term| chain.is_end(term.node));
        refill_segments(chain, (!reeled).then_some(before));
        if chain.material.keeps_damping {
            chain.material.lag *= chain.built_length() / before;
        }
    }
}

/// Gives some rope back to each segment that has run out, which takes a failed solve. With a `total`
/// length to keep, all segments pay for that.
fn refill_segments(chain: &mut Chain, total: Option<f64>) {
    let least = 1e-4 * chain.detail.closest;
    if chain.segments.iter().all(|segment| segment.built >= least) {
        return;
    }
    chain.segments.iter_mut().for_each(|segment| segment.built = segment.built.max(least));
    let scale = total.map_or(1.0, |total| total / chain.built_length());
    chain.segments.iter_mut().for_each(|segment| segment.built *= scale);
}

/// The stop that keeps a segment from running out. It is also what halts a grip at the rope's end.
fn shortest(
    chain: &Chain,
    segment: usize,
    flows: [Option<usize>; 2],
    stiffness: f64,
) -> BoundedRow {
    let lasting = |node| chain.is_end(node) || chain.nodes[node].hold().is_some();
    let rest = chain.rest(segment);
    let (least, firmness) = if lasting(segment) && lasting(segment + 1) {
        (chain.detail.closest.min(1.05 * rest), STOP)
    } else {
        (LEFT_OVER * rest, 100.0)
    };
    let gradients = flows.into_iter().zip([1.0, -1.0]);
    BoundedRow::new(
        gradients.filter_map(|(slot, sign)| Some(through(slot?, sign))),
        [0.0, f64::INFINITY],
    )
    .toward(least - rest, firmness * stiffness)
    .slipping_at(Some(0))
}
