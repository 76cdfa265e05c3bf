//! A node against a plane, as a term on the diagonal of the rope's system.

use super::super::contact::Scenery;
use super::super::contact::{Nearby, Query, Solid, Surface, Sweep};
use super::super::rapier::{Aabb, RigidBodyHandle, Vector};
use super::chain::{Block, Chain, Node, Point, narrow, wide};

/// Impacts slower than this do not bounce, in m/s.
const LEAST_BOUNCE: f64 = 0.5;

/// How a rope meets solids.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sheath {
    pub surface: Surface,
    pub radius: f32,
    pub restitution: f32,
    pub collide_attached: bool,
}

/// This step's contacts.
#[derive(Clone, Debug, Default)]
pub(super) struct Contacts {
    pub all: Vec<Contact>,
    nearby: Nearby,
}

/// The force on the node is a stiff one-sided spring along the normal, and a spring of stiffness
/// `grip` against the substep's slip. Coulomb's law is met by setting `grip = μ·N / |slip|`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub node: usize,
    normal: Point,
    /// `normal · x ≥ offset` at the end of the current substep.
    offset: f64,
    velocity: Point,
    friction: f64,
    restitution: f64,
    least_bounce: f64,
    /// Where the node would end the substep if it stuck.
    stuck_at: Point,
    stiffness: f64,
    pressing: bool,
    grip: f64,
}

impl Contacts {
    /// Finds the planes of this step for every node but the ends that are `tied`.
    pub fn find(
        &mut self,
        chain: &mut Chain,
        sheath: &Sheath,
        tied: [Option<Option<RigidBodyHandle>>; 2],
        sweep: &Sweep,
        scenery: Scenery<'_>,
        length_unit: f32,
    ) {
        let _span = tracing::debug_span!("stretch.contacts").entered();
        let speeds = chain.nodes.iter().map(|node| node.motion.velocity.norm_squared());
        let reach = sweep.reach(speeds.fold(0.0, f64::max).sqrt() as f32);
        let bounds = Aabb::from_points(chain.nodes.iter().map(|node| narrow(node.position)));
        let query = Query {
            bounds: bounds.add_half_extents(Vector::splat(reach)),
            groups: sheath.surface.groups,
            ignored: &tied.map(|end| end.flatten().filter(|_| !sheath.collide_attached)),
            dt: sweep.dt,
        };
        let loose =
            usize::from(tied[0].is_some())..chain.nodes.len() - usize::from(tied[1].is_some());
        let origin = bounds.center();

        self.all.clear();
        scenery.visit(&query, &mut self.nearby, |solid: &Solid<'_>| {
            let solid = solid.relative_to(origin);
            let bounds = solid.bounds();
            for index in loose.clone() {
                let node = &mut chain.nodes[index];
                let (x, v) = (narrow(node.position - wide(origin)), narrow(node.motion.velocity));
                let Some(touch) = solid.touch(&bounds, sweep, x, v) else {
                    continue;
                };
                let normal = wide(touch.normal).normalize();
                node.position += normal * f64::from(touch.lift(sweep));
                self.all.push(Contact {
                    node: index,
                    normal,
                    offset: normal.dot(&node.position) - f64::from(touch.gap.max(0.0)),
                    velocity: wide(touch.velocity),
                    friction: solid.friction.with(sheath.surface.friction).into(),
                    restitution: solid.restitution.with(sheath.restitution).into(),
                    least_bounce: LEAST_BOUNCE * f64::from(length_unit),
                    stuck_at: node.position,
                    stiffness: 0.0,
                    pressing: touch.gap < 0.01 * sweep.radius,
                    grip: f64::INFINITY,
                });
            }
        });
    }
}

impl Contact {
    /// Moves the plane on by a substep of length `h`. `guess` is where the node is expected to end it.
    pub fn begin(&mut self, node: &Node, guess: Point, stiffness: f64, h: f64) {
        self.offset += self.normal.dot(&self.velocity) * h;
        self.stuck_at = node.position + self.velocity * h;
        self.stiffness = stiffness;
        self.pressing |= self.depth(guess) > 0.0;
        if self.grip == f64::INFINITY {
            // Nothing is known yet: a node that is still is stuck, and any other slides freely.
            let still = self.slip(guess).norm() <= 1e-4 * self.least_bounce * h;
            self.grip = if still && self.friction > 0.0 { stiffness } else { 0.0 };
        }
    }

    /// The force on the node at `x`, and its stiffness.
    pub fn linearise(&self, x: Point) -> Option<(Point, Block)> {
        self.pressing.then(|| {
            let along = self.normal * self.normal.transpose();
            let force = self.normal * (self.stiffness * self.depth(x)) - self.slip(x) * self.grip;
            (force, along * self.stiffness + (Block::identity() - along) * self.grip)
        })
    }

    /// Follows the node to `x`. `inertia` is its mass as a stiffness, and moves under `tolerance` do not
    /// count. Returns whether the contact opened or closed, and whether friction is still off.
    pub fn update(
        &mut self,
        x: Point,
        inertia: f64,
        tolerance: f64,
        may_open: bool,
    ) -> (bool, bool) {
        let depth = self.depth(x);
        if !self.pressing {
            self.pressing = depth > tolerance;
            return (self.pressing, false);
        }
        let pressure = self.stiffness * depth;
        if may_open && pressure < -inertia * tolerance {
            (self.pressing, self.grip) = (false, 0.0);
            return (true, false);
        }
        let (slip, limit) = (self.slip(x).norm(), self.friction * pressure.max(0.0));
        let surplus = self.grip * slip - limit;
        // A node that is held harder than friction allows is about to slip further than it has.
        let expected = slip + surplus.max(0.0) / inertia;
        let stuck = surplus <= 0.0 && slip <= tolerance;
        self.grip = if stuck && limit > 0.0 {
            self.stiffness
        } else {
            (limit / expected.max(f64::MIN_POSITIVE)).min(self.stiffness)
        };
        (false, !stuck && surplus.abs() > 0.02 * limit + inertia * tolerance)
    }

    /// Ends the substep, in which the node arrived with the velocity `before`.
    pub fn finish(&mut self, node: &mut Node, before: Point) {
        if self.pressing {
            let surface = self.normal.dot(&self.velocity);
            let approach = surface - self.normal.dot(&before);
            let rebound =
                if approach > self.least_bounce { self.restitution * approach } else { 0.0 };
            node.motion.set_speed_along(self.normal, surface + rebound);
        }
    }

    fn depth(&self, x: Point) -> f64 {
        self.offset - self.normal.dot(&x)
    }

    fn slip(&self, x: Point) -> Point {
        let moved = x - self.stuck_at;
        moved - self.normal * self.normal.dot(&moved)
    }
}
