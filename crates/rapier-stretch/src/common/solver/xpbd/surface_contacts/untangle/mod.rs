//! Undoing crossings.
//!
//! Contacts keep each layer on the side that it is on, also if that is the wrong one. So they are switched off around
//! a crossing, and the layers are slid apart between substeps. That needs no history. In 3D the slides come from the
//! [`contours`] along which layers cross, and in 2D from the [`outlines`] that overlap. Soft bodies that are
//! [`engulfed`] in each other are moved as wholes.

mod contours;
mod engulfed;
mod outlines;

use super::common;
use common::collision::{AdjacencyLists, Crossings, SurfacePair, Surfaces, Weights};
use common::rapier::*;
use contours::Contours;
use engulfed::Engulfments;
use outlines::Outlines;

/// The furthest that a particle slides in a step, as a share of an edge.
const SLIDE: f32 = 0.3;
/// A contact helps a slide if the cosine between the two is at least this.
const HELPING: f32 = 0.3;

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub struct Untangler {
    pub crossings: Crossings,
    pub engulfments: Engulfments,
    pub plan: Plan,
    contours: Contours,
    outlines: Outlines,
    /// The plan's marks, by particle.
    marks: AdjacencyLists,
}

/// What is done about the crossings of one step.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// By particle. It is empty while nothing is crossed.
    pub slides: Vec<Vector>,
    pub ratchets: Vec<Ratchet>,
    /// Particles that are moved all at once, and how far.
    pub jumps: Vec<(u32, Vector)>,
    /// A particle, and a tangle that it is near: twice the tangle's number, plus 1 on its second side.
    marks: Vec<[u32; 2]>,
    /// For each tangle that has one: the direction in which its first side slides.
    ways_out: Vec<Vector>,
}

/// Two points that may move apart along a direction, and not back.
///
/// A slide alone has no force. Whatever resists it would give the particles the opposite velocity, and they would stay
/// where they are.
#[derive(Clone, Copy, Debug)]
pub struct Ratchet {
    pub corners: [[u32; DIM]; 2],
    pub weights: Weights,
    pub direction: Vector,
}

impl Ratchet {
    /// Between the point that is a `share` of the way along an `edge`, which is to `slide`, and a point of a `face`.
    fn new(
        (edge, share): ([u32; 2], f32),
        (face, weights): ([u32; DIM], [f32; DIM]),
        slide: Vector,
    ) -> Self {
        Self {
            corners: [std::array::from_fn(|corner| edge[corner.min(1)]), face],
            weights: [std::array::from_fn(|corner| [1.0 - share, share, 0.0][corner]), weights],
            direction: slide.normalize_or_zero(),
        }
    }
}

/// Puts marks in order, without repeats.
fn sort_marks(marks: &mut Vec<[u32; 2]>) {
    marks.sort_unstable_by_key(|&[particle, mark]| u64::from(particle) << 32 | u64::from(mark));
    marks.dedup();
}

impl Untangler {
    /// Whether a pair is on the two sides of one tangle, and may be the wrong way round. One that pushes the way that
    /// its layer slides is kept, and so are those of other layers. Otherwise one crossing would bring down a whole
    /// pile.
    #[inline]
    pub fn suspends(&self, pair: &SurfacePair, surfaces: &Surfaces) -> bool {
        let [ours, theirs] = &pair.corners;
        let distinct = 1 + usize::from(ours[1] != ours[0]);
        let hinders = |&mark: &u32| {
            let way_out = self.plan.ways_out.get(mark as usize / 2).copied().unwrap_or_default();
            way_out.dot(pair.normal) * [1.0, -1.0][mark as usize % 2] < HELPING
        };
        let is_opposed =
            |mark: &u32| theirs.iter().any(|&it| self.marks.of(it).contains(&(mark ^ 1)));
        let is_tangled = || {
            ours[..distinct]
                .iter()
                .any(|&it| self.marks.of(it).iter().any(|mark| hinders(mark) && is_opposed(mark)))
        };
        !self.plan.marks.is_empty() && is_tangled() || self.engulfments.has(pair, surfaces)
    }

    /// Drops what it knows, which is of another step or another island.
    pub fn clear(&mut self) {
        let Plan { slides, ratchets, jumps, marks, ways_out } = &mut self.plan;
        slides.clear();
        ratchets.clear();
        jumps.clear();
        marks.clear();
        ways_out.clear();
        self.crossings.all.clear();
        self.engulfments.all.clear();
    }

    /// Once the `pairs` and the crossings of a step have been found.
    pub fn plan(&mut self, pairs: &[SurfacePair], surfaces: &Surfaces, points: &[Vector]) {
        let plan = &mut self.plan;
        self.engulfments.find(pairs, surfaces, points);
        if self.crossings.all.is_empty() && self.engulfments.all.is_empty() {
            return;
        }
        let most = SLIDE * surfaces.spacing;
        plan.slides.resize(points.len(), Vector::ZERO);
        match DIM {
            2 => self.outlines.plan(&self.crossings.all, surfaces, points, plan),
            _ => self.contours.plan(&self.crossings.all, surfaces, (points, most), plan),
        }
        for it in &self.engulfments.all {
            for (member, sign) in it.members.into_iter().zip([0.5, -0.5]) {
                let slides = &mut plan.slides[surfaces.members[member as usize].particles()];
                slides.iter_mut().for_each(|slide| *slide += it.way_out * (sign * most));
            }
        }
        for (slide, &inv_mass) in plan.slides.iter_mut().zip(&surfaces.inv_masses) {
            *slide = if inv_mass > 0.0 { slide.clamp_length_max(most) } else { Vector::ZERO };
        }
        sort_marks(&mut plan.marks);
        self.marks.fill(points.len(), plan.marks.iter().copied());
    }
}
