//! Giving a rope its frames, which makes it a rod.

use super::common::objects::rope::chain::Chain;
use super::common::rapier::*;
use super::common::world::Point;
use super::{Hinge, RestShape, Rod, RodMaterial, Section, lift};
use crate::base::RopeSettings;
use crate::numerics::rotation::{self, Axial, Frame};

/// How a rod starts out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lay<'a> {
    /// Where its nodes would be with no load on it. With none, it is straight.
    pub rest: Option<&'a [Point]>,
    /// Of its `to` end against its `from` end, in radians.
    pub twist: f64,
    /// For each end that is clamped, the rotation of what holds it.
    pub clamps: [Option<Rotation>; 2],
}

/// The frames of the segments between `points`, with no twist from one to the next: Bishop's frames.
fn untwisted(first: Frame, points: &[Point]) -> Vec<Frame> {
    let frames = points.windows(2).scan(first, |frame, ends| {
        *frame = rotation::aimed(frame, lift(ends[1] - ends[0]));
        Some(*frame)
    });
    frames.collect()
}

impl Chain {
    /// Makes it a rod, unless it is one.
    pub fn make_rod(&mut self, settings: &RopeSettings, lay: Lay<'_>) {
        if self.rod.is_some() {
            return;
        }
        let (extent, twist) = (self.built_length(), if DIM == 3 { lay.twist } else { 0.0 });
        let middles = self.segments.iter().scan(0.0, |along, segment| {
            *along += segment.built;
            Some((*along - 0.5 * segment.built) / extent)
        });
        let middles: Vec<_> = middles.collect();
        let at_rest = untwisted(Frame::identity(), lay.rest.unwrap_or_default());
        let points: Vec<_> = self.nodes.iter().map(|node| node.position).collect();
        let frames = untwisted(at_rest.first().copied().unwrap_or_default(), &points);
        let section = |(frame, share): (&Frame, &f64)| {
            Section::new(rotation::turned(frame, Axial::x() * (twist * share)))
        };
        self.rod = Some(Box::new(Rod {
            material: RodMaterial::of(settings),
            shape: lay.rest.map(|_| RestShape::through(&middles, &at_rest)).unwrap_or_default(),
            origin: 0.0,
            extent,
            fullness: None,
            sections: frames.iter().zip(&middles).map(section).collect(),
            hinges: vec![Hinge::new(Frame::identity()); points.len()],
            respite: 0.0,
        }));
        self.weigh();
        for (end, support) in [0, self.last_node()].into_iter().zip(lay.clamps) {
            if let Some(support) = support {
                let bend = self.curvature_near(end);
                self.set_clamp(end, support, Axial::new(twist / extent, bend.y, bend.z));
            }
        }
        self.note_frames();
    }

    /// The elastic curvature that runs on into an `end`: the lesser of that at the next two nodes, so a corner counts
    /// for nothing. A clamp on a smooth curve then points along the curve, and not along its first chord.
    fn curvature_near(&self, end: usize) -> Axial {
        let Some(rod) = self.rod.as_ref().filter(|_| self.last_node() >= 3) else {
            return Axial::zeros();
        };
        let [near, far] = [1, 2].map(|step| {
            let node = end.abs_diff(step);
            let strain = self.hinge_strain(rod, node);
            Axial::new(0.0, strain.y, strain.z) / rod.hinges[node].length
        });
        near.cap_magnitude(far.norm())
    }
}
