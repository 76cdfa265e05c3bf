//! The nodes that hold a sagging segment off a solid.
//!
//! New nodes go on the straight segment, so they change no length and no tension.

use super::common::collision::{ContactPoint, SEARCH_STEPS};
use super::common::objects::rope::chain::{Chain, Node};
use super::common::world::{Point, direction, wide};
use super::detect::{CAUTION, ContactScope, OPPOSED};
use super::placed::Placed;

/// In radii: a segment may sink this far before it gets nodes where it enters and leaves the solid.
pub const TOLERATED: f64 = 0.2;
/// In radii: one that has sunk this far, or is about to, gets a node at its deepest point.
const DEEP: f64 = 0.5;
/// Two ends whose normals have a dot product over this are at one flat face.
const SAME_FACE: f32 = 0.999;
/// In radii: no new segment is shorter than this.
pub const SHORTEST_IN_RADII: f64 = 0.2;

/// A segment that passes nearer to a part than its ends do.
#[derive(Clone, Copy, Debug)]
pub struct Sag {
    pub segment: usize,
    /// Of its deepest point.
    pub contact: ContactPoint<[f32; 2]>,
    /// The distances of its ends.
    ends: [f64; 2],
}

impl Sag {
    /// Looks at a `segment` whose `ends` have these `contacts`, as far as `reach` from the part.
    pub fn find(
        placed: &Placed<'_>,
        (segment, ends): (usize, [Point; 2]),
        contacts: [ContactPoint; 2],
        [radius, reach]: [f64; 2],
    ) -> Option<Self> {
        let distances = contacts.map(|it| f64::from(it.distance));
        let within = reach.min(distances[0].min(distances[1]) - 0.75 * TOLERATED * radius);
        let contact = placed.approach_segment(ends, contacts, within as f32)?;
        Some(Self { segment, contact, ends: distances })
    }

    /// The same for a segment that is clear now, and is about to be swung over a corner. One that lies along a face
    /// shows no sign of the corner at its end until then.
    pub fn foresee(
        placed: &Placed<'_>,
        (segment, chain): (usize, &Chain),
        contacts: [ContactPoint; 2],
        scope: &ContactScope<'_>,
    ) -> Option<Self> {
        let nodes = [segment, segment + 1].map(|node| &chain.nodes[node]);
        let travels = nodes.map(|node| node.expected - placed.velocity_at(node.position) * scope.h);
        let room =
            f64::from(contacts[0].distance.min(contacts[1].distance)) - (1.0 - DEEP) * scope.radius;
        let along = direction(chain.span(segment));
        let swing =
            travels.map(|it| (it - along * along.dot(&it)).norm()).into_iter().fold(0.0, f64::max);
        if swing < room.max(TOLERATED * scope.radius)
            || contacts[0].normal.dot(contacts[1].normal) > SAME_FACE
        {
            return None;
        }
        let ends = [0, 1].map(|end| nodes[end].position + travels[end]);
        let ahead = [placed.approach_point(ends[0])?, placed.approach_point(ends[1])?];
        let later = Self::find(
            placed,
            (segment, ends),
            ahead,
            [scope.radius, (1.0 - DEEP) * scope.radius],
        )?;
        let contact = placed.approach_point(later.point(chain))?.at(later.contact.weights);
        Some(Self { segment, contact, ends: contacts.map(|it| it.distance.into()) })
    }

    /// The share of the segment that lies before its deepest point.
    fn share(&self) -> f64 {
        self.contact.weights[1].into()
    }

    fn distance(&self) -> f64 {
        self.contact.distance.into()
    }

    pub fn point(&self, chain: &Chain) -> Point {
        chain.nodes[self.segment].position + chain.span(self.segment) * self.share()
    }

    /// Whether it has sunk, or may in this substep, and the planes of its ends will not prevent that.
    pub fn is_urgent(&self, chain: &Chain, placed: &Placed<'_>, scope: &ContactScope<'_>) -> bool {
        let (radius, normal, distance) = (scope.radius, wide(self.contact.normal), self.distance());
        let (x, [a, b]) = (self.point(chain), [0, 1].map(|i| &chain.nodes[self.segment + i]));
        let travel = a.expected.lerp(&b.expected, self.share()) - placed.velocity_at(x) * scope.h;
        let along = direction(chain.span(self.segment));
        let across = travel - along * along.dot(&travel);
        let foreseen = distance + CAUTION * across.dot(&normal).min(0.0);
        if distance >= (1.0 - TOLERATED) * radius && foreseen >= (1.0 - DEEP) * radius {
            return false;
        }
        let pinched = |node: &Node| {
            node.contact.is_some_and(|t| t.normal.dot(&normal) < OPPOSED && t.gap < radius)
        };
        if placed.solid.body.is_some() && pinched(a) && pinched(b) {
            return false;
        }
        // How far above the resting place here an end would come to rest on its own plane.
        let heights = [a, b].map(|node| {
            let contact = node.contact.filter(|contact| contact.normal.dot(&normal) > 0.9)?;
            Some(
                normal.dot(&(node.position - contact.normal * contact.gap - x)) + distance - radius,
            )
        });
        let covered = heights[0].zip(heights[1]).map(|(a, b)| a + (b - a) * self.share());
        !chain.segments[self.segment].broken
            && covered.is_none_or(|height| height < -TOLERATED * radius)
    }

    /// Adds the nodes, and returns whether there was room for any.
    pub fn support(&self, chain: &mut Chain, placed: &Placed<'_>, radius: f64) -> bool {
        let (start, span) = (chain.nodes[self.segment].position, chain.span(self.segment));
        let sunk = self.distance() < (1.0 - TOLERATED) * radius;
        let crossing = |end: usize| {
            if !sunk || self.ends[end] < (1.0 + 0.5 * TOLERATED) * radius {
                return None;
            }
            let (mut inside, mut outside) = (self.share(), end as f64);
            for _ in 0..SEARCH_STEPS {
                let middle = 0.5 * (inside + outside);
                let clear = placed.approach_point(start + span * middle)?.distance > radius as f32;
                *(if clear { &mut outside } else { &mut inside }) = middle;
            }
            Some(outside)
        };
        let deepest = (!sunk || self.distance() < (1.0 - DEEP) * radius).then_some(self.share());

        let (least, mut end) = (SHORTEST_IN_RADII * radius / span.norm(), 1.0);
        for share in [crossing(1), deepest, crossing(0)].into_iter().flatten() {
            if share > least && end - share > least {
                chain.insert_node(self.segment, share / end);
                end = share;
            }
        }
        end < 1.0
    }
}
