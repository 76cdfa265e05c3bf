//! Contact between the particles and the faces of cloths and soft bodies, and between hems and edges.
//!
//! The pairs that are near are listed once a step, and again if the particles stray further than the list
//! allows for. A pair is left alone until they have strayed far enough to close its gap. Its plane comes
//! from the start of the substep, while the two are still apart.

use super::listing::{Listing, Scene};
use super::motion::Motion;
use super::pair::Pair;
use super::survey::Survey;
use super::{Deformable, Tick};

/// Pairs are listed between this many edges before they touch: as early as the rest of the step needs.
const MARGINS: (f32, f32) = (0.1, 0.6);
/// A list allows for the particles to get this many times faster.
const HEADROOM: f32 = 1.3;

#[derive(Clone, Debug, Default)]
pub struct Meetings {
    motion: Motion,
    survey: Survey,
    /// Whether the survey is of this step.
    surveyed: bool,
    listing: Listing,
    pairs: Vec<Pair>,
    /// How far the particles have moved against each other since the pairs were listed, and how far they may.
    strayed: f32,
    margin: f32,
}

impl Meetings {
    pub fn forget(&mut self) {
        self.surveyed = false;
    }

    pub fn begin_substep(&mut self, members: &[&mut dyn Deformable]) {
        self.motion.read_start(members);
        let points = &self.motion.start;
        // A tear adds particles.
        if !self.surveyed || points.len() != self.survey.owners.len() {
            self.survey.take(members, points);
            self.listing.prepare(points);
            (self.surveyed, self.strayed) = (true, f32::INFINITY);
        }
    }

    pub fn solve(&mut self, members: &mut [&mut dyn Deformable], tick: &Tick) {
        let stride = self.motion.read_now(members);
        self.strayed += stride;
        if self.strayed > self.margin || self.strayed.is_nan() {
            if tick.elapsed > 0.0 {
                members[0].swarm_mut().footholds.keep(&self.pairs);
            }
            self.list_pairs(members, stride * (1.0 + tick.remaining / tick.h));
            self.strayed = stride;
        }
        for pair in self.pairs.iter_mut().filter(|pair| pair.is_due(self.strayed)) {
            let clearance =
                if pair.foothold.is_some() { 0.0 } else { pair.clearance(&self.motion.now) };
            if clearance > 0.0 {
                pair.due = self.strayed + clearance;
            } else {
                pair.solve(&mut self.motion, &self.survey, tick);
            }
        }
        self.motion.write(members, &self.survey);
        if tick.remaining == 0.0 {
            members[0].swarm_mut().footholds.keep(&self.pairs);
        }
    }

    /// The particles are expected to stray by `expected` in the rest of the step.
    fn list_pairs(&mut self, members: &[&mut dyn Deformable], expected: f32) {
        let (survey, points) = (&self.survey, &self.motion.start[..]);
        let (least, most) = (MARGINS.0 * survey.spacing, MARGINS.1 * survey.spacing);
        self.margin = (HEADROOM * expected).max(least).min(most);
        self.pairs.clear();
        if points.iter().all(|point| point.is_finite()) {
            let scene = Scene { survey, points, margin: self.margin };
            self.listing.list(&scene, members[0].swarm().particles.lanes, &mut self.pairs);
        }
        members[0].swarm().footholds.restore(&mut self.pairs);
    }
}
