//! Adding and removing nodes. All of it keeps the rope's mass, and leaves a straight run as it was.

use super::chain::{Chain, Node, Role, Segment};
use super::common::rapier::*;
use super::common::world::{Point, direction};
use crate::numerics::bdf2::Motion;

/// Segments are kept between these shares of the spacing.
const SHORTEST_SHARE: f64 = 0.4;
const LONGEST_SHARE: f64 = 1.6;
/// A segment that the rope flows out of is kept long enough for this many substeps.
const SUPPLY: f64 = 3.0;
/// A rope that is paid out gets coarser once it has this many segments, or as many as it was built with.
const ENOUGH_SEGMENTS: usize = 128;

impl Chain {
    /// The length that segments should have now.
    pub fn spacing(&self) -> f64 {
        let most = self.detail.segments.max(ENOUGH_SEGMENTS);
        self.detail.spacing.max(self.built_length() / most as f64)
    }

    /// Whether contacts may add nodes. This bounds the work on a rope that is caught inside a solid.
    pub fn has_room(&self) -> bool {
        self.segments.len() < 4 * self.detail.segments.max(ENOUGH_SEGMENTS)
    }

    /// The same while work is short.
    pub fn is_coarse(&self) -> bool {
        self.segments.len() < 2 * (self.built_length() / self.spacing()).ceil() as usize
    }

    /// The rope that a flow of `speed` needs in hand, in substeps of length `h`.
    pub fn supply(speed: f64, h: f64) -> f64 {
        SUPPLY * speed.abs() * h
    }

    /// Joins segments that are too short, and halves those that are too long. If solids are near, the rope's
    /// `radius` is given, and a node stays if it keeps the rope out of them.
    pub fn remesh(&mut self, h: f64, radius: Option<f64>) {
        let (spacing, mut i) = (self.spacing(), 0);
        while i < self.segments.len() {
            let built = self.segments[i].built;
            let need = Self::supply(self.flow_speed(i).max(self.flow_speed(i + 1)), h);
            // A rod keeps its nodes for as long as it can, but a sliver of it would turn at a touch.
            let drains = self.rod.is_some() && self.nodes[i..=i + 1].iter().any(Node::flows);
            let need = if drains { need.max(self.detail.closest) } else { need };
            if built > (LONGEST_SHARE * spacing).max(2.5 * need)
                && !self.segments[i].broken
                && self.has_room()
            {
                self.insert_node(i, 0.5);
                continue;
            }
            let spare = (built < need.max(SHORTEST_SHARE * spacing))
                .then(|| self.spare_node(i, radius, built < need));
            match spare.flatten() {
                Some(node) => {
                    self.remove_node(node);
                    i = node - 1;
                    // Halving what was just joined could go on for ever.
                    i += usize::from(self.segments[i].built > LONGEST_SHARE * spacing);
                }
                None => i += 1,
            }
        }
    }

    /// Joins a `segment` that has run out to a neighbour, and returns whether it could.
    pub fn refill(&mut self, segment: usize) -> bool {
        self.spare_node(segment, None, true).map(|node| self.remove_node(node)).is_some()
    }

    fn flow_speed(&self, node: usize) -> f64 {
        let node = &self.nodes[node];
        let driven = node.hold().map_or(0.0, |hold| hold.passage.driven_speed());
        if node.flows() { node.flow.mean_velocity.x.abs().max(driven) } else { 0.0 }
    }

    /// The end of `segment` that is missed the least. If it is `running_out`, neither ties nor solids count.
    fn spare_node(&self, segment: usize, radius: Option<f64>, running_out: bool) -> Option<usize> {
        let joined = |node| self.beside(node).iter().map(|segment| segment.built).sum::<f64>();
        let spare = |&node: &usize| {
            !self.is_end(node)
                && matches!(self.nodes[node].role, Role::Loose)
                && !self.beside(node).iter().any(|segment| segment.broken)
                && (running_out
                    || !self.nodes[node].knotted
                        && radius.is_none_or(|radius| self.can_skip(node, radius)))
        };
        [segment, segment + 1]
            .into_iter()
            .filter(spare)
            .min_by(|&a, &b| joined(a).total_cmp(&joined(b)))
    }

    /// Whether the rope could run straight past `node`, and not sink into a solid for it.
    fn can_skip(&self, node: usize, radius: f64) -> bool {
        let [before, after] = [node - 1, node].map(|i| self.segments[i].built);
        let bend = (self.span(node - 1) * after - self.span(node) * before) / (before + after);
        let pressed = self.nodes[node].contact.is_some_and(|contact| contact.load > 0.0);
        let clear = |node: &Node| match node.contact {
            Some(contact) => contact.normal.dot(&bend) - contact.gap.max(0.0) < 0.1 * radius,
            None => bend.norm() < radius,
        };
        self.nodes[node - 1..=node + 1].iter().all(clear) && (!pressed || self.lies_flat(node))
    }

    /// Whether a node and both of its neighbours are at the same flat surface.
    pub fn lies_flat(&self, node: usize) -> bool {
        let normal =
            |i: usize| self.nodes[i].contact.map_or(Point::zeros(), |contact| contact.normal);
        [node - 1, node + 1].into_iter().all(|i| normal(i).dot(&normal(node)) > 0.9998)
    }

    /// Adds a node, the share `before` of the way along `segment`, and returns it.
    pub fn insert_node(&mut self, segment: usize, before: f64) -> usize {
        let (a, b) = (&self.nodes[segment], &self.nodes[segment + 1]);
        let along = direction(self.span(segment));
        let node = Node {
            previous: a.previous.lerp(&b.previous, before),
            motion: rope_motion(a, along).lerp(&rope_motion(b, along), before),
            expected: a.expected.lerp(&b.expected, before),
            gravity: a.gravity.lerp(&b.gravity, before),
            air: a.air,
            ..Node::new(a.position.lerp(&b.position, before), Point::zeros())
        };
        let whole = self.segments[segment];
        self.segments[segment].built = whole.built * before;
        let second = Segment { built: whole.built * (1.0 - before), ..whole };
        self.segments.insert(segment + 1, second);
        self.nodes.insert(segment + 1, node);
        self.rod.iter_mut().for_each(|rod| rod.insert_hinge(segment, before));
        segment + 1
    }

    fn remove_node(&mut self, node: usize) {
        // Its mass goes to its neighbours, and its momentum with it.
        for (neighbour, far_side) in [(node - 1, node), (node + 1, node - 1)] {
            let own: f64 = self.beside(neighbour).iter().map(|segment| segment.built).sum();
            let share = self.segments[far_side].built / (own + self.segments[far_side].built);
            if matches!(self.nodes[neighbour].role, Role::Loose) {
                self.nodes[neighbour].motion =
                    self.nodes[neighbour].motion.lerp(&self.nodes[node].motion, share);
            }
        }
        self.nodes.remove(node);
        let second = self.segments.remove(node);
        let first = &mut self.segments[node - 1];
        first.built += second.built;
        let share = second.built / first.built;
        first.tension += (second.tension - first.tension) * share;
        first.mean_tension += (second.mean_tension - first.mean_tension) * share;
        first.strain += (second.strain - first.strain) * share;
        first.strain_rate += (second.strain_rate - first.strain_rate) * share;
        self.rod.iter_mut().for_each(|rod| rod.remove_hinge(node, share));
        self.aim_frames();
    }

    /// Makes `node` an ordinary point of the rope, moving as the rope does there. Returns what it was.
    pub fn loosen(&mut self, node: usize) -> Role {
        let motion = rope_motion(&self.nodes[node], self.tangent(node));
        let node = &mut self.nodes[node];
        (node.motion, node.flow) = (motion, Motion::steady([0.0].into()));
        std::mem::replace(&mut node.role, Role::Loose)
    }

    /// Lets the rope flow through `node`, which from now on moves along the rope at `velocity`.
    pub fn start_flow(&mut self, node: usize, velocity: Point) {
        let tangent = self.tangent(node);
        let node = &mut self.nodes[node];
        let speed = tangent.dot(&(node.motion.velocity - velocity));
        node.flow = Motion::steady([speed].into());
        node.motion.set_speed_along(tangent, tangent.dot(&velocity));
    }

    /// Parts the chain in `segment`, with the share `before` of it staying here. Returns the rest.
    pub fn split(&mut self, segment: usize, before: f64) -> Self {
        let gap = self.span(segment) - self.span(segment).cap_magnitude(self.rest(segment));
        let broken = self.segments[segment].broken;
        self.segments[segment] =
            Segment { built: self.segments[segment].built, ..Segment::default() };
        let node = self.insert_node(segment, before);
        let (mut nodes, segments) = (self.nodes.split_off(node), self.segments.split_off(node));
        self.nodes.push(nodes[0].clone());
        // Neither stub starts out stretched.
        self.nodes[node].position -= gap * before;
        nodes[0].position += gap * (1.0 - before);
        self.previous_substep = None;
        let built = self.built_length();
        let rod = self.rod.as_mut().map(|rod| Box::new(rod.split_off(node, built)));
        let mut piece = Self { nodes, segments, rod, ..*self };
        self.weigh();
        piece.weigh();
        if broken {
            self.straighten_stub(node);
            piece.straighten_stub(0);
        }
        piece
    }
}

/// The motion of the rope itself at a node, in a segment that runs `along`.
fn rope_motion(node: &Node, along: Point) -> Motion<DIM> {
    Motion {
        velocity: node.motion.velocity + along * node.flow.velocity.x,
        mean_velocity: node.motion.mean_velocity + along * node.flow.mean_velocity.x,
        mean_acceleration: node.motion.mean_acceleration + along * node.flow.mean_acceleration.x,
    }
}
