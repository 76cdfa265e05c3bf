//! A tube in 3D, or a strip in 2D, around a curve.

use std::f32::consts::FRAC_PI_2;

use super::common::rapier::*;
use super::common::section::Section;
use super::{RopeCurve, Station};
use crate::base::{Result, check};

/// The rings of a round cap.
const DOME_RINGS: usize = 4;

/// How the ends of a [`RopeMesh`] are closed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RopeCaps {
    /// Not at all.
    Open,
    /// With a disc. A strip simply ends.
    Flat,
    /// With half a ball, or half a disc, as the rope collides.
    #[default]
    Round,
}

/// Triangles for a rope: a tube in 3D, and a strip in 2D. Keep one and [`update`](Self::update) it for
/// every frame; it reuses its buffers.
///
/// The number of vertices can change with each update, since a sharp bend takes more.
#[derive(Clone, Debug, Default)]
pub struct RopeMesh {
    pub(crate) section: Section,
    caps: RopeCaps,
    positions: Vec<Vector>,
    normals: Vec<Vector>,
    uvs: Vec<[f32; 2]>,
    triangles: Vec<[u32; 3]>,
    /// At each of the curve's stations.
    radii: Vec<f32>,
}

/// One row of vertices around a station's x axis.
#[derive(Clone, Copy)]
struct Ring {
    station: Station,
    radius: f32,
    /// How far along the axis it is from the station, on the rope and over the surface.
    shift: [f32; 2],
    /// The parts of the normal along the axis and away from it.
    normal: [f32; 2],
}

impl RopeMesh {
    /// Sets how the ends are closed from the next update on. Default: round.
    pub fn set_caps(&mut self, caps: RopeCaps) {
        self.caps = caps;
    }

    /// Rebuilds it around `curve`, as thick as the rope.
    pub fn update(&mut self, curve: &RopeCurve) {
        self.radii.clone_from(&curve.radii);
        self.build(&curve.stations);
    }

    /// Rebuilds it around `curve`, with the radius (or half the strip's width) that `radius` gives for
    /// each of the curve's [distances](RopeCurve::distances), both in m.
    pub fn update_with_radius(
        &mut self,
        curve: &RopeCurve,
        mut radius: impl FnMut(f32) -> f32,
    ) -> Result<()> {
        self.radii.clear();
        for station in &curve.stations {
            self.radii.push(check::non_negative("radius", radius(station.distance))?);
        }
        self.build(&curve.stations);
        Ok(())
    }

    /// Its vertices, in world space, in m.
    pub fn positions(&self) -> &[Vector] {
        &self.positions
    }

    /// The unit normal at each vertex. A strip's lie in the plane, and point out of its edge.
    pub fn normals(&self) -> &[Vector] {
        &self.normals
    }

    /// At each vertex, the share of the way around the tube or across the strip, and the unstretched
    /// distance along the rope in m. So a texture stretches with the rope; it runs on over the caps.
    pub fn uvs(&self) -> &[[f32; 2]] {
        &self.uvs
    }

    /// Indices of its vertices, anticlockwise when seen from outside or, in 2D, with y up.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    fn build(&mut self, stations: &[Station]) {
        self.positions.clear();
        self.normals.clear();
        self.uvs.clear();
        self.triangles.clear();
        let Some(last) = stations.len().checked_sub(1) else { return };
        let (first_ring, last_ring) = (self.ring(stations, 0), self.ring(stations, last));
        let mut before = None;
        cap(self.caps, first_ring, -1.0).rev().for_each(|ring| self.add(ring, &mut before));
        (0..=last).for_each(|index| self.add(self.ring(stations, index), &mut before));
        cap(self.caps, last_ring, 1.0).for_each(|ring| self.add(ring, &mut before));
    }

    fn ring(&self, stations: &[Station], index: usize) -> Ring {
        let (from, to) = (index.saturating_sub(1), (index + 1).min(stations.len() - 1));
        // The normal leans towards the thinner side.
        let run = stations[from].point.distance(stations[to].point);
        let (lean, out) = (self.radii[from] - self.radii[to], run.max(f32::MIN_POSITIVE));
        let normal = [lean, out].map(|part| part / libm::hypotf(lean, out));
        Ring { station: stations[index], radius: self.radii[index], shift: [0.0; 2], normal }
    }

    /// Adds a ring's vertices, and the triangles that join it to the one before.
    fn add(&mut self, ring: Ring, before: &mut Option<Ring>) {
        let Ring { station, radius, shift, normal } = ring;
        let start = self.positions.len() as u32;
        for (out, around) in self.section.outline() {
            let place = |[along, away]: [f32; 2]| station.frame * (Vector::X * along + out * away);
            self.positions.push(station.point + place([shift[0], radius]));
            self.normals.push(place(normal));
            self.uvs.push([around, station.distance + shift[1]]);
        }
        let count = self.positions.len() as u32 - start;
        let Some(before) = before.replace(ring) else { return };
        // The rim of a flat cap is there twice, for its two normals.
        let spot = |ring: Ring| (ring.station.point, ring.station.frame, ring.radius, ring.shift);
        if spot(before) == spot(ring) {
            return;
        }
        for here in start..start + count - 1 {
            let behind = here - count;
            self.triangles.extend((before.radius > 0.0).then_some([behind, behind + 1, here]));
            self.triangles.extend((radius > 0.0).then_some([behind + 1, here + 1, here]));
        }
    }
}

/// The rings that close the end at `rim`, from there outwards along the x axis times `side`.
fn cap(caps: RopeCaps, rim: Ring, side: f32) -> impl DoubleEndedIterator<Item = Ring> {
    let count = match caps {
        RopeCaps::Flat if Section::HOLLOW => 2,
        RopeCaps::Round => DOME_RINGS,
        RopeCaps::Flat | RopeCaps::Open => 0,
    };
    (1..=count).map(move |index| {
        let radius = if index < count { rim.radius } else { 0.0 };
        if caps == RopeCaps::Flat {
            let shift = [0.0, side * (rim.radius - radius)];
            return Ring { radius, shift, normal: [side, 0.0], ..rim };
        }
        let angle = FRAC_PI_2 * index as f32 / count as f32;
        let (sine, cosine) = libm::sincosf(angle);
        let shift = [sine, angle].map(|part| side * rim.radius * part);
        Ring { radius: radius * cosine, shift, normal: [side * sine, cosine], ..rim }
    })
}
