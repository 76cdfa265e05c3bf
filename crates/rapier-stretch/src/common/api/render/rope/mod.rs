//! What a renderer needs to draw a rope. It knows a rope by its public readings only.

mod bones;
mod frames;
mod mesh;
mod smooth;

pub use mesh::{RopeCaps, RopeMesh};

use super::common;
use crate::base::{Result, check};
use common::objects::rope::Rope;
use common::rapier::*;
use common::world::F32_ROUNDING;
use frames::Roll;

/// A smooth line through a rope's nodes, for drawing it.
///
/// Keep one for each rope, and [`update`](Self::update) it for every frame: it reuses its buffers,
/// and remembers how the rope was rolled so that a mesh or a bone never flips.
#[derive(Clone, Debug)]
pub struct RopeCurve {
    subdivisions: usize,
    /// At each station.
    radii: Vec<f32>,
    /// A rod's own frames, at its nodes.
    material: Vec<Station>,
    nodes: Line,
    smooth: Line,
    /// One at each point of `smooth`, and a fan of them at a sharp bend.
    stations: Vec<Station>,
    roll: Roll,
}

/// Points, and how much unstretched rope lies before each.
#[derive(Clone, Debug, Default)]
struct Line {
    points: Vec<Vector>,
    distances: Vec<f32>,
}

/// A cross-section of the rope. The x axis of its frame points along it.
#[derive(Clone, Copy, Debug)]
struct Station {
    point: Vector,
    distance: f32,
    frame: Rotation,
}

impl Default for RopeCurve {
    fn default() -> Self {
        Self {
            subdivisions: 4,
            radii: Vec::new(),
            material: Vec::new(),
            nodes: Line::default(),
            smooth: Line::default(),
            stations: Vec::new(),
            roll: Roll::default(),
        }
    }
}

impl RopeCurve {
    /// Sets how many pieces, up to 64, each of the rope's segments is drawn in from the next update
    /// on. With 1 nothing is smoothed. Default: 4.
    pub fn set_subdivisions(&mut self, pieces: usize) -> Result<()> {
        self.subdivisions = check::within("subdivisions", pieces, 1..=64)?;
        Ok(())
    }

    /// Follows a rope, the share `alpha` (0 to 1) of the way from the previous step to the latest.
    ///
    /// If the rope [has frames](Rope::has_frames), the mesh and the bones take on its twist, and the mesh its taper.
    pub fn update(&mut self, rope: &Rope, alpha: f32) -> Result<()> {
        let alpha = check::within("alpha", alpha, 0.0..=1.0)?;
        self.trace(|| rope.interpolated(alpha).zip(rope.distances()), rope.radius())?;
        if rope.has_frames() && !rope.is_faulted() {
            let nodes =
                rope.interpolated(alpha).zip(rope.distances()).zip(rope.interpolated_frames(alpha));
            self.material.clear();
            self.material.extend(nodes.map(|((point, distance), frame)| Station {
                point,
                distance,
                frame,
            }));
            frames::roll_like(&self.material, &mut self.stations);
            for (radius, station) in self.radii.iter_mut().zip(&self.stations) {
                *radius = rope.tapered_radius(station.distance);
            }
        }
        Ok(())
    }

    /// Follows any line of two or more `points`, such as a link's ends, with `distances` along it that
    /// never fall, and a `radius`, all in m.
    pub fn update_from(&mut self, points: &[Vector], distances: &[f32], radius: f32) -> Result<()> {
        let count = points.len();
        check::require(count >= 2, "the number of points", count, "at least 2")?;
        check::within("the number of distances", distances.len(), count..=count)?;
        self.trace(|| points.iter().copied().zip(distances.iter().copied()), radius)
    }

    /// The smoothed polyline, from the `from` end, in world space, in m. It passes through the nodes,
    /// keeps to the outside of every bend, and leaves straight runs straight and corners sharp.
    pub fn points(&self) -> &[Vector] {
        &self.smooth.points
    }

    /// How much unstretched rope lies before each of its [`points`](Self::points), in m.
    pub fn distances(&self) -> &[f32] {
        &self.smooth.distances
    }

    fn trace<I>(&mut self, nodes: impl Fn() -> I, radius: f32) -> Result<()>
    where
        I: Iterator<Item = (Vector, f32)>,
    {
        check::non_negative("radius", radius)?;
        nodes().try_fold(f32::MIN, |before, (point, distance)| {
            check::vector("points", point)?;
            let ok = check::finite("distances", distance)? >= before;
            check::require(ok, "distances", distance, "no less than the one before")
        })?;
        self.nodes.refill(nodes(), radius);
        self.smooth.refill(smooth::subdivide(&self.nodes, self.subdivisions), radius);
        frames::place(&self.smooth, self.roll.first(), &mut self.stations);
        self.roll.carry_over(&mut self.stations);
        self.radii.clear();
        self.radii.resize(self.stations.len(), radius);
        Ok(())
    }
}

impl Line {
    /// Points nearer than this share of the radius are drawn as one.
    const MERGED: f32 = 0.01;

    /// Takes two or more points, but for those so near the one before that the direction between them
    /// is noise. Both ends are kept.
    fn refill(&mut self, points: impl Iterator<Item = (Vector, f32)>, radius: f32) {
        self.points.clear();
        self.distances.clear();
        let mut left_out = None;
        for (point, distance) in points {
            let rounding = F32_ROUNDING * point.abs().max_element();
            let near = |last: &Vector| last.distance(point) <= rounding.max(Self::MERGED * radius);
            left_out = self.points.last().is_some_and(near).then_some((point, distance));
            if left_out.is_none() {
                self.points.push(point);
                self.distances.push(distance);
            }
        }
        if let Some((point, distance)) = left_out {
            let kept = (self.points.len() - 1).max(1);
            self.points.truncate(kept);
            self.distances.truncate(kept);
            self.points.push(point);
            self.distances.push(distance);
        }
    }
}
