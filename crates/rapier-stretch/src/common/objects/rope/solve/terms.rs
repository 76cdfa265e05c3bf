//! What nodes and segments contribute to one substep's system.

use super::common::objects::rope::chain::Chain;
use super::common::solver::implicit::{LEAST_STRAIN, PointJacobian};
use super::common::world::{Block, Point};
use crate::numerics::bdf2::Bdf2;

/// A slack segment resists shortening once it is down to this share of its rest length.
const CRUSHED: f64 = 0.98;
/// It does so with a damper of this many times the inertia of its nodes.
const CRUSH_RESISTANCE: f64 = 5.0;

#[derive(Clone, Copy, Debug)]
pub struct NodeTerm {
    pub x: Point,
    pub coast: Point,
    /// `m/β²`, with the drag.
    pub inertia: f64,
    pub jacobian: PointJacobian,
    /// From a held node to where its support has it. The next step closes it.
    pub error: Point,
    /// The force of ties and of contacts with objects, once the substep is solved.
    pub load: Point,
    /// The slot whose first component is the stretched length that flows through in this substep.
    pub flow: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct SegmentTerm {
    pub stiffness: f64,
    /// The stiffness while it is slack. Only a rope that resists bending has any.
    pub slack_stiffness: f64,
    /// The length at which it begins to pull, with what has flowed into it.
    pub onset: f64,
    pub inflow: f64,
    pub direction: Point,
    pub length: f64,
    pub tension: f64,
    pub taut: bool,
    pub crush: Option<Crush>,
}

/// A damper in a slack segment that is being shortened. It makes a rope that lands on its end buckle
/// and coil, where it would otherwise fold up into a point. It stores no energy and holds no load.
#[derive(Clone, Copy, Debug)]
pub struct Crush {
    direction: Point,
    /// Along `direction`, if the substep were to end with the nodes at rest against each other.
    length: f64,
    stiffness: f64,
}

impl Crush {
    #[inline(always)]
    pub fn of(chain: &Chain, segment: usize, [a, b]: [&NodeTerm; 2], bdf: &Bdf2) -> Option<Self> {
        let (span, most) = (chain.span(segment), CRUSHED * chain.rest(segment));
        let squared = span.norm_squared();
        let shortening = squared < most * most && span.dot(&(b.coast - a.coast)) < squared;
        let flows = a.flow.or(b.flow).is_some();
        let crushed =
            shortening && !flows && !chain.material.pushes && !chain.segments[segment].broken;
        crushed.then(|| Self::new(chain, segment, bdf))
    }

    fn new(chain: &Chain, segment: usize, bdf: &Bdf2) -> Self {
        let (span, squared) = (chain.span(segment), chain.span(segment).norm_squared());
        // A rope that lands squarely on its end would have no side to buckle to.
        let side = if segment.is_multiple_of(2) { 1e-3 } else { -1e-3 };
        let landing = chain.nodes.iter().skip(segment.saturating_sub(1)).take(4).any(|node| {
            let along = node.contact.map_or(0.0, |contact| contact.normal.dot(&span));
            along * along > 0.99 * squared
        });
        let lean = Point::repeat(if landing { side } else { 0.0 });
        let direction = (span.normalize() + lean).normalize();
        let [first, second] = [&chain.nodes[segment], &chain.nodes[segment + 1]];
        let stiffness = CRUSH_RESISTANCE * (first.mass + second.mass) / (bdf.beta * bdf.beta);
        let drift = (second.motion.mean_velocity - first.motion.mean_velocity) * bdf.carry;
        Self { direction, length: direction.dot(&(span + drift)), stiffness }
    }

    /// The force on the segment's first node.
    fn force(&self, span: Point) -> Point {
        self.direction * (self.stiffness * (self.direction.dot(&span) - self.length))
    }
}

impl SegmentTerm {
    #[inline]
    pub fn measure(&mut self, span: Point) {
        self.length = span.norm();
        if self.length > 0.0 {
            self.direction = span * (1.0 / self.length);
        }
    }

    /// The force on the segment's first node, and its stiffness.
    #[inline(always)]
    pub fn linearise(&self) -> (Point, Block) {
        let (mut force, mut stiffness) = (Point::zeros(), Block::zeros());
        let along = if self.taut { self.stiffness } else { self.slack_stiffness };
        if along > 0.0 {
            let n = self.direction;
            let across = self.tension.max(0.0) / self.length.max(0.5 * self.onset);
            force = n * (along * (self.length - self.onset));
            stiffness =
                n * (n * (along - across)).transpose() + Block::from_diagonal_element(across);
        }
        if let Some(crush) = &self.crush {
            force += crush.force(self.direction * self.length);
            stiffness += crush.direction * (crush.direction * crush.stiffness).transpose();
        }
        (force, stiffness)
    }

    /// The force on the segment's first node, as last solved.
    pub fn force(&self) -> Point {
        let pushes = !self.taut && self.slack_stiffness > 0.0;
        let push = if pushes { self.slack_stiffness * (self.length - self.onset) } else { 0.0 };
        let crush = self.crush.map(|crush| crush.force(self.direction * self.length));
        self.direction * (self.tension + push) + crush.unwrap_or_default()
    }

    /// How its direction changes with its span.
    pub fn turning(&self) -> Block {
        let across = Block::identity() - self.direction * self.direction.transpose();
        across / self.length.max(0.5 * self.onset)
    }

    pub fn is_overdrawn(&self) -> bool {
        self.length > self.onset * (1.0 + LEAST_STRAIN)
    }
}

/// Tightens each overdrawn segment, and on both sides of it the slack ones that its excess would use
/// up. Left to Newton's method, a snatch would travel one segment per iteration.
pub fn tighten(segments: &mut [SegmentTerm]) {
    fn sweep<'a>(segments: impl Iterator<Item = &'a mut SegmentTerm>) {
        let mut excess = 0.0_f64;
        for segment in segments.filter(|segment| segment.tension <= 0.0) {
            excess = (excess + segment.length - segment.onset).max(0.0);
            segment.taut |= excess > LEAST_STRAIN * segment.onset;
        }
    }
    sweep(segments.iter_mut());
    sweep(segments.iter_mut().rev());
}
