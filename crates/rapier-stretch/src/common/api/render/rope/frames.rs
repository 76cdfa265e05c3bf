//! Frames along a line that twist neither along it nor from one update to the next.

use std::f32::consts::PI;

use super::common::rapier::*;
use super::common::{axes, section, space};
use super::{Line, Station};

/// The most that the frame turns from one station to the next in a bend, in radians. A section that
/// is half of it askew is under 1 % too narrow.
const MAX_TURN: f32 = PI / 12.0;
/// The places along the rope at which its roll is remembered.
const MARKS: usize = 16;

/// Fills in the stations of `line`. Each frame is the one before, turned no more than it must be.
///
/// At a sharp bend the section pivots about the corner, which rounds the outside and keeps the full
/// width; a single section there would pinch.
pub(super) fn place(line: &Line, first: Rotation, stations: &mut Vec<Station>) {
    stations.clear();
    let mut frame = first;
    for (i, (&point, &distance)) in line.points.iter().zip(&line.distances).enumerate() {
        let turn = line
            .points
            .get(i + 1)
            .map_or(AngVector::default(), |&next| turn_to(frame, next - point));
        let pieces = (size(turn) / MAX_TURN).ceil() as usize;
        let mut push = |share: f32| {
            stations.push(Station { point, distance, frame: turned(frame, turn * share) });
        };
        match (i, pieces) {
            (0, _) => push(1.0),
            (_, 0 | 1) => push(0.5),
            _ => (0..=pieces).for_each(|piece| push(piece as f32 / pieces as f32)),
        }
        frame = turned(frame, turn);
    }
}

/// The point and the frame at a distance along `stations`, of which there are two or more.
pub(super) fn sample(stations: &[Station], distance: f32) -> Pose {
    let next = stations.partition_point(|s| s.distance <= distance).clamp(1, stations.len() - 1);
    let (a, b) = (stations[next - 1], stations[next]);
    let span = b.distance - a.distance;
    let share = if span > 0.0 { ((distance - a.distance) / span).clamp(0.0, 1.0) } else { 0.0 };
    let turn = space::turn_of(b.frame * a.frame.inverse());
    Pose::from_parts(a.point.lerp(b.point, share), turned(a.frame, turn * share))
}

/// The distance that is `share` of the way along `stations`.
pub(super) fn distance_at(stations: &[Station], share: f32) -> f32 {
    let (first, last) = (stations[0].distance, stations[stations.len() - 1].distance);
    first + (last - first) * share
}

/// `frame`, turned the shortest way until its x axis lies along `direction`.
pub(super) fn aimed(frame: Rotation, direction: Vector) -> Rotation {
    turned(frame, turn_to(frame, direction))
}

/// Rolls each of the `stations` until it matches a rod's own frames, which are those of `material`.
pub(super) fn roll_like(material: &[Station], stations: &mut [Station]) {
    for Station { frame, distance, .. } in stations {
        let own = aimed(sample(material, *distance).rotation, *frame * Vector::X);
        *frame *= section::roll_towards(frame.inverse() * (own * Vector::Y));
    }
}

/// The frames of the latest update, at even steps along the rope.
#[derive(Clone, Debug, Default)]
pub(super) struct Roll(Option<[Rotation; MARKS]>);

impl Roll {
    pub fn first(&self) -> Rotation {
        self.0.map_or(Rotation::IDENTITY, |marks| marks[0])
    }

    /// Rolls all the stations alike, to where they best match the latest update's. Matching the whole
    /// length keeps a flapping end from spinning the rest.
    pub fn carry_over(&mut self, stations: &mut [Station]) {
        if let Some(before) = self.0 {
            let sides =
                marks(stations).into_iter().zip(before).enumerate().map(|(i, (now, before))| {
                    let [start, end] =
                        [0.0, 1.0].map(|edge| mark(stations, i as f32 + edge).translation);
                    let along = now * Vector::X;
                    // A stretch counts for less if it is bunched up, or has swung about since.
                    let weight =
                        (end - start).dot(along).max(0.0) * along.dot(before * Vector::X).max(0.0);
                    now.inverse() * (aimed(before, along) * Vector::Y) * weight
                });
            let roll = section::roll_towards(sides.sum());
            stations.iter_mut().for_each(|station| station.frame *= roll);
        }
        self.0 = Some(marks(stations));
    }
}

fn marks(stations: &[Station]) -> [Rotation; MARKS] {
    std::array::from_fn(|i| mark(stations, i as f32 + 0.5).rotation)
}

fn mark(stations: &[Station], place: f32) -> Pose {
    sample(stations, distance_at(stations, place / MARKS as f32))
}

/// The shortest turn that takes the x axis of `frame` along `direction`. None if that is zero.
fn turn_to(frame: Rotation, direction: Vector) -> AngVector {
    let (from, to) = (frame * Vector::X, direction.normalize_or_zero());
    let axis = space::moment(from, to);
    match (size(axis), from.dot(to)) {
        // Straight back, every axis is as short; one of the frame's own stays the same over time.
        (..1e-4, ..0.0) => axes::turning_axis(frame, ANG_DIM - 1) * PI,
        (..1e-4, _) => axis,
        (sine, cosine) => axis * (libm::atan2f(sine, cosine) / sine),
    }
}

fn turned(frame: Rotation, turn: AngVector) -> Rotation {
    (rotation_from_angle(turn) * frame).normalize()
}

fn size(turn: AngVector) -> f32 {
    space::angular_parts(turn).iter().map(|part| part * part).sum::<f32>().sqrt()
}
