//! A rod's share of an implicit substep: its frames, and the [hinges](super::hinge) between them.
//!
//! A segment along `n`, of length `l`, has one more unknown in 3D, its roll `θ`. Its frame turns by
//!
//! ```text
//! δφ = n × (δx₁ − δx₀)/l + n·δθ
//! ```
//!
//! A clamp's frame turns with its body. So the moments on a frame reach the nodes as shear forces, and the body as a torque.

use super::common::coupling::SolverBody;
use super::common::objects::rope::chain::Chain;
use super::common::objects::rope::hold::Support;
use super::common::objects::rope::rod::{Clamp, REST_SPIN, Rod, frame_of, lift, lift_angular};
use super::common::rapier::*;
use super::common::solver::implicit::{LEAST_TURN, PointJacobian, STIFFEST, Substep, System};
use super::common::world::{Block, Point, lever};
use super::hinge::HingeTerm;
use super::terms::{NodeTerm, SegmentTerm};
use crate::numerics::rotation::{self, Axial, Frame};

/// The fastest that a clamp turns on its support, in rad/s, and the furthest in one substep, in radians.
const TURNING_SPEED: f64 = 60.0;
const LONGEST_TURN: f64 = 0.5;

/// Scratch space. It is empty for a plain rope.
#[derive(Clone, Debug, Default)]
pub struct RodTerms {
    /// The clamp at `from`, each segment, and the clamp at `to`. Hinge `i` joins frames `i` and `i + 1`.
    frames: Vec<FrameTerm>,
    /// One for each segment in 3D, and none in 2D.
    rolls: Vec<RollTerm>,
    pub hinges: Vec<HingeTerm>,
    /// As they will be at the end of the substep.
    clamps: [Option<Clamp>; 2],
    pub h: f64,
}

#[derive(Clone, Copy, Debug)]
struct FrameTerm {
    frame: Frame,
    /// How it turns with its segment's span.
    swing: Block,
    /// The slot of its roll or of its body's turn, and how it turns with that.
    own: Option<(usize, Block)>,
}

/// The first component of the slot is the angle that a segment rolls by in this substep.
#[derive(Clone, Copy, Debug)]
struct RollTerm {
    slot: usize,
    coast: f64,
    inertia: f64,
    /// The friction of a solid under it, as a spring against the roll.
    grip: f64,
    /// The angle that its frame has been given so far.
    rolled: f64,
}

/// Setting up.
impl RodTerms {
    pub fn clear(&mut self) {
        self.frames.clear();
        self.rolls.clear();
        self.hinges.clear();
    }

    /// Makes the terms, with slots from `*slots` on.
    pub fn begin(
        &mut self,
        (chain, rod): (&Chain, &Rod),
        nodes: &[NodeTerm],
        slots: &mut usize,
        substep: &Substep,
    ) {
        let (bdf, last) = (&substep.bdf, chain.last_node());
        self.h = bdf.h;
        self.clamps = [0, last].map(|end| chain.clamp(end).map(|clamp| advanced(clamp, substep)));
        let [from, to] = self.clamps.map(|clamp| clamp.map_or(Frame::identity(), |it| it.frame));
        let frames = [from].into_iter().chain(rod.sections.iter().map(|it| it.frame)).chain([to]);
        self.frames.extend(frames.map(|frame| FrameTerm {
            frame,
            swing: Block::zeros(),
            own: None,
        }));

        self.hinges.extend((0..=last).map(|node| {
            let shortest = chain.beside(node).iter().map(|it| it.built).fold(f64::MAX, f64::min);
            let stiffest = STIFFEST * nodes[node].inertia * shortest * shortest;
            HingeTerm::new(chain, rod, node, stiffest, bdf)
        }));

        for (i, section) in rod.sections.iter().enumerate().filter(|_| DIM == 3) {
            let drag = chain.material.drag;
            let inertia = section.inertia * (1.0 + bdf.beta * drag) / (bdf.beta * bdf.beta);
            let twisting = self.hinges[i].twisting().max(self.hinges[i + 1].twisting());
            let contacts = chain.nodes[i..=i + 1].iter().filter_map(|node| node.contact);
            let friction: f64 = contacts.map(|it| 0.5 * it.friction * it.load.max(0.0)).sum();
            let slip = section.spin.mean_velocity.x.abs().max(0.1 * REST_SPIN) * bdf.h;
            self.rolls.push(RollTerm {
                slot: std::mem::replace(slots, *slots + 1),
                coast: section.spin.coast(bdf, [0.0].into(), drag).x,
                inertia: inertia.max(twisting / STIFFEST).max(f64::MIN_POSITIVE.sqrt()),
                grip: friction * rod.material.radius / slip,
                rolled: 0.0,
            });
        }
    }

    pub fn first_guess(&self, rod: &Rod, system: &mut System) {
        for (roll, section) in self.rolls.iter().zip(&rod.sections) {
            system.total_mut(roll.slot).x = section.spin.mean_velocity.x * self.h;
        }
    }
}

/// A `clamp` after this substep's share of the turn that it has yet to make.
fn advanced(clamp: &Clamp, substep: &Substep) -> Clamp {
    if clamp.turning == Axial::zeros() {
        return *clamp;
    }
    let [start, end] = substep.progress;
    let furthest = (TURNING_SPEED * substep.bdf.h).min(LONGEST_TURN);
    let turn = (clamp.turning * ((end - start) / (1.0 - start))).cap_magnitude(furthest);
    Clamp { local: rotation::turned(&clamp.local, turn), turning: clamp.turning - turn, ..*clamp }
}

/// One of Newton's iterations.
impl RodTerms {
    /// Follows the segments, the rolls and the clamps' bodies to where they are now.
    pub fn measure(
        &mut self,
        (chain, rod): (&Chain, &Rod),
        segments: &[SegmentTerm],
        solver_bodies: &[SolverBody],
        system: &System,
    ) {
        for (i, (term, segment)) in self.frames[1..].iter_mut().zip(segments).enumerate() {
            term.frame = rotation::aimed(&term.frame, lift(segment.direction));
            term.swing =
                lever(segment.direction).transpose() / segment.length.max(0.5 * segment.onset);
            if let Some(roll) = self.rolls.get_mut(i) {
                let total = system.total(roll.slot).x;
                let further = total - std::mem::replace(&mut roll.rolled, total);
                term.frame *= rotation::exp(Axial::x() * further);
                term.own = Some((roll.slot, segment.direction * Point::x().transpose()));
            }
        }
        let last = chain.last_node();
        for (clamp, [end, place]) in self.clamps.iter_mut().zip([[0, 0], [last, last + 1]]) {
            let Some(clamp) = clamp else { continue };
            let term = &mut self.frames[place];
            term.frame = clamp.local;
            if let Some(body) = body_at(chain, end).map(|it| &solver_bodies[it]) {
                let turn = rotation::exp(lift_angular(body.moved.angular));
                term.frame = turn * frame_of(body.rotation) * clamp.local;
                term.own = body.mobility.map(|mobility| (body.slot + 1, mobility.angular));
            }
            clamp.frame = term.frame;
        }
        for ((term, hinge), sides) in
            self.hinges.iter_mut().zip(&rod.hinges).zip(self.frames.windows(2))
        {
            if term.acts {
                let sides = [sides[0].frame, sides[1].frame];
                term.measure(&sides[0], hinge.turn(&sides), hinge.relaxed());
            }
        }
    }

    pub fn assemble(&self, nodes: &[NodeTerm], system: &mut System) {
        for roll in &self.rolls {
            let angle = system.total(roll.slot).x;
            let torque = (roll.coast - angle) * roll.inertia - angle * roll.grip;
            system.add_inertia(roll.slot, Point::x() * torque, roll.inertia + roll.grip);
        }
        for (node, hinge) in self.hinges.iter().enumerate().filter(|(_, hinge)| hinge.acts) {
            let [before, after] = [&self.frames[node], &self.frames[node + 1]];
            let maps = [before.swing, -before.swing - after.swing, after.swing];
            // The held nodes are yet to close their errors, which turns the frames.
            let mut turn = Point::zeros();
            for (offset, map) in maps.iter().enumerate() {
                if let Some(term) = nodes.get((node + offset).wrapping_sub(1)) {
                    system.with(&term.jacobian, map);
                    turn += map * term.error;
                }
            }
            for (side, sign) in [(before, -1.0), (after, 1.0)] {
                if let Some((slot, map)) = side.own {
                    system.with(&PointJacobian::Free(slot), &(map * sign));
                }
            }
            let (moment, stiffness) = hinge.linearise(turn);
            system.add(-moment, &stiffness);
        }
    }

    /// Reads the moments off the solution. Returns the furthest that it turns a frame, and whether that is too little to
    /// need another iteration.
    pub fn read_step(&mut self, nodes: &[NodeTerm], system: &System) -> (f64, bool) {
        if self.hinges.is_empty() {
            return (0.0, true);
        }
        let moved = |node: usize| {
            nodes.get(node).map_or(Point::zeros(), |it| system.step_of(&it.jacobian) + it.error)
        };
        let turn_of = |place: usize| {
            let FrameTerm { swing, own, .. } = &self.frames[place];
            let own = own.map_or(Point::zeros(), |(slot, map)| map * system.step(slot));
            swing * (moved(place) - moved(place.wrapping_sub(1))) + own
        };
        let (mut before, mut furthest) = (turn_of(0), 0.0_f64);
        for (node, hinge) in self.hinges.iter_mut().enumerate() {
            let after = turn_of(node + 1);
            if hinge.acts {
                hinge.read_step(after - before);
                furthest = furthest.max(before.norm()).max(after.norm());
            }
            before = after;
        }
        (furthest, furthest <= LEAST_TURN)
    }

    /// Returns whether any hinge is still off the moment at which it yields.
    pub fn update(&mut self) -> bool {
        self.hinges.iter_mut().fold(false, |off, hinge| hinge.update() | off)
    }
}

/// Ending the substep.
impl RodTerms {
    /// The force on a `node` that balances the moments on the segments beside it.
    pub fn shear_at(&self, node: usize) -> Point {
        let on_far_end = |segment: usize| match self.hinges.get(segment..segment.saturating_add(2))
        {
            Some([first, second]) => {
                self.frames[segment + 1].swing.tr_mul(&(second.moment - first.moment))
            }
            _ => Point::zeros(),
        };
        on_far_end(node.wrapping_sub(1)) - on_far_end(node)
    }

    pub fn commit(&self, chain: &mut Chain, solver_bodies: &mut [SolverBody], substep: &Substep) {
        let Some(rod) = &mut chain.rod else { return };
        for (section, term) in rod.sections.iter_mut().zip(&self.frames[1..]) {
            section.frame = term.frame;
        }
        for (section, roll) in rod.sections.iter_mut().zip(&self.rolls) {
            section.spin.commit(&substep.bdf, [roll.rolled].into());
        }
        for (hinge, term) in rod.hinges.iter_mut().zip(&self.hinges) {
            hinge.strain_rate = (term.strains[1] - term.strains[0]) / self.h;
            hinge.softening = term.softening;
            hinge.mean_moment = hinge.mean_moment.lerp(&term.moment, substep.weight());
        }
        for (clamp, (end, sign)) in self.clamps.iter().zip([(0, 1.0), (chain.last_node(), -1.0)]) {
            let (Some(clamp), Some(own)) = (clamp, chain.clamp_mut(end)) else { continue };
            *own = *clamp;
            if let Some(body) = body_at(chain, end) {
                solver_bodies[body].add_moment(self.hinges[end].moment * sign, substep);
            }
        }
    }
}

/// The solver body that holds a node.
fn body_at(chain: &Chain, node: usize) -> Option<usize> {
    match chain.nodes[node].hold()?.support {
        Support::Body { solver_body, .. } => Some(solver_body),
        _ => None,
    }
}
