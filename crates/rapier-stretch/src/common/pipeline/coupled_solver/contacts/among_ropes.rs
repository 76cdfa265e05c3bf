//! Listing the pairs of segments that touch in a substep.

use super::common::collision::{SegmentBox, meeting_places};
use super::common::objects::rope::{Rope, Support};
use super::common::pipeline::coupled_solver::term_point::TermPoint;
use super::common::pipeline::object_store::Ropes;
use super::common::world::Point;
use super::{CAUTION, CLEARANCE, RopeObjectContact, RopeObjectContacts, SQUASH};
use crate::base::RopeHandle;
use crate::base::operations::QUERY;

/// Two ropes are held at one place if their holds are within this many resting distances.
const SHARED: f64 = 1.5;

#[derive(Clone, Copy, Debug)]
pub struct HeldPoint {
    rope: RopeHandle,
    position: Point,
    is_on_object: bool,
}

/// The holds of a `rope` that are within `distance` of `point`.
pub fn holds_near(
    holds: &[HeldPoint],
    rope: RopeHandle,
    point: Point,
    distance: f64,
) -> impl Iterator<Item = &HeldPoint> {
    let own = holds[holds.partition_point(|it| it.rope < rope)..]
        .iter()
        .take_while(move |it| it.rope == rope);
    own.filter(move |it| (it.position - point).norm_squared() < distance * distance)
}

/// Whether a `point` of the first rope is near a hold at which it may overlap the second: a tie to an object, or a place
/// that both are held at.
fn is_knotted(
    holds: &[HeldPoint],
    [rope, other]: [RopeHandle; 2],
    point: Point,
    distance: f64,
) -> bool {
    let is_shared =
        |it: &HeldPoint| holds_near(holds, other, it.position, SHARED * distance).next().is_some();
    holds_near(holds, rope, point, CLEARANCE * distance).any(|it| it.is_on_object || is_shared(it))
}

impl Rope {
    /// Whether one of its segments collides with a later one.
    fn meets_itself(&self, first: usize, second: usize) -> bool {
        let mut between = (first + 1..second).scan(0.0, |sum, i| {
            *sum += self.chain.rest(i);
            Some(*sum)
        });
        self.collision.self_collision
            && between.any(|sum| sum > CLEARANCE * f64::from(self.collision.radius))
    }
}

impl RopeObjectContacts {
    pub(super) fn note_holds<'a>(&mut self, ropes: impl Iterator<Item = (RopeHandle, &'a Rope)>) {
        self.holds.clear();
        for (handle, Rope { chain, .. }) in ropes {
            self.holds.extend(chain.holds().map(|(node, hold)| HeldPoint {
                rope: handle,
                position: chain.nodes[node].position,
                is_on_object: matches!(hold.support, Support::Object(_)),
            }));
        }
        self.holds.sort_unstable_by_key(|it| it.rope);
    }

    pub(super) fn find_among_ropes(&mut self, ropes: &Ropes) {
        let Self { boxes, holds, all, work, .. } = self;
        *work += QUERY * boxes.segments.len() as u64;
        let first = boxes.segments[0].rope;
        if boxes.segments.last().is_some_and(|last| last.rope == first)
            && !ropes[first].collision.self_collision
        {
            return;
        }
        boxes.visit_pairs(&mut |ours: &SegmentBox, theirs: &SegmentBox| {
            let (a, b) = (&ropes[ours.rope], &ropes[theirs.rope]);
            let collide = match ours.rope == theirs.rope {
                true => a.meets_itself(ours.segment, theirs.segment),
                false => a.collision.meets(&b.collision),
            };
            if !collide {
                return;
            }
            *work += QUERY;
            let distance = f64::from(a.collision.radius + b.collision.radius);
            let reach = CAUTION * (distance + ours.stride + theirs.stride);
            let friction = 0.5 * f64::from(a.collision.friction + b.collision.friction);
            let tension = a.chain.segments[ours.segment].tension.abs()
                + b.chain.segments[theirs.segment].tension.abs();
            let ends = [a.ends_of(ours.segment), b.ends_of(theirs.segment)];
            for shares in meeting_places(ends, reach) {
                let (x, y) = (
                    ends[0][0].lerp(&ends[0][1], shares[0]),
                    ends[1][0].lerp(&ends[1][1], shares[1]),
                );
                let points = [
                    TermPoint::Along { rope: ours.rope, segment: ours.segment, share: shares[0] },
                    TermPoint::Along {
                        rope: theirs.rope,
                        segment: theirs.segment,
                        share: shares[1],
                    },
                ];
                if !is_knotted(holds, [ours.rope, theirs.rope], x, distance)
                    && !is_knotted(holds, [theirs.rope, ours.rope], y, distance)
                {
                    let contact =
                        RopeObjectContact::new(points, y - x, distance, friction, 2.0 * SQUASH);
                    all.extend(contact.map(|contact| RopeObjectContact { tension, ..contact }));
                }
            }
        });
    }
}
