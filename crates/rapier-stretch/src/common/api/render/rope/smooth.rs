//! Smoothing a line of nodes.
//!
//! Each segment becomes a cubic that leaves its ends halfway between its own direction and its
//! neighbours'. That bows it to the outside of the bends, so it never cuts into what the rope is
//! wrapped on. The bow is held back wherever it would show a curve that the rope does not have.

use super::Line;
use super::common::rapier::*;

/// The cosine of the bend up to which a node is fully smoothed. From a right angle on it is a corner.
const GENTLE: f32 = 0.5;

/// How the line turns at a node.
#[derive(Clone, Copy)]
struct Bend {
    /// The change of direction.
    turn: Vector,
    tangent: Vector,
    /// The length of the shorter of its two segments.
    reach: f32,
    /// From 1 for a gentle bend to 0 for a corner.
    softness: f32,
}

/// The points and distances of `nodes`, with each segment in `pieces`.
pub(super) fn subdivide(nodes: &Line, pieces: usize) -> impl Iterator<Item = (Vector, f32)> {
    let Line { points, distances } = nodes;
    let last = points.len() - 1;
    let segment = move |i: usize| {
        let (chord, span) = (points[i + 1] - points[i], distances[i + 1] - distances[i]);
        let [start, end] = handles(chord, [bend(points, i), bend(points, i + 1)]);
        (0..pieces).map(move |piece| {
            let t = piece as f32 / pieces as f32;
            let bow = (start * (1.0 - t) - end * t) * (t * (1.0 - t));
            (points[i] + (chord * t + bow), distances[i] + span * t)
        })
    };
    (0..last).flat_map(segment).chain([(points[last], distances[last])])
}

fn bend(points: &[Vector], node: usize) -> Option<Bend> {
    let (before, after) =
        (points[node] - points[node.checked_sub(1)?], points.get(node + 1)? - points[node]);
    let (from, to) = (before.normalize_or_zero(), after.normalize_or_zero());
    Some(Bend {
        turn: to - from,
        tangent: (from + to).normalize_or_zero(),
        reach: before.length().min(after.length()),
        softness: (from.dot(to) / GENTLE).clamp(0.0, 1.0),
    })
}

/// How far the cubic's slope at each end is from the chord.
fn handles(chord: Vector, bends: [Option<Bend>; 2]) -> [Vector; 2] {
    let along = chord.normalize_or_zero();
    let across = |vector: Vector| vector - along * vector.dot(along);
    let handle = |here: Bend, there: Option<Bend>| {
        // A segment is curved only as far as its other end bends the same way.
        let (own, other) = (across(here.turn), across(there.unwrap_or(here).turn));
        let agreement = 2.0 * own.dot(other) / own.length_squared().max(f32::MIN_POSITIVE);
        // A long segment beside a short one is a taut span that runs onto something round.
        let reach = here.reach * here.reach / chord.length().max(f32::MIN_POSITIVE);
        across(here.tangent) * (reach * here.softness * agreement.clamp(0.0, 1.0))
    };
    match bends {
        [Some(start), Some(end)] => [handle(start, Some(end)), handle(end, Some(start))],
        // At the rope's end, the arc mirrors its other end.
        [Some(start), None] => [handle(start, None), -handle(start, None)],
        [None, Some(end)] => [-handle(end, None), handle(end, None)],
        [None, None] => [Vector::ZERO; 2],
    }
}
