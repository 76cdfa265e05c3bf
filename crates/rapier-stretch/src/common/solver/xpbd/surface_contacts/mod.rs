//! Contact between the particles and the faces of cloths and soft bodies, and between hems and edges.
//!
//! The pairs that are near are listed once a step, and again if the particles stray further than the list
//! allows for. A pair is left alone until they have strayed far enough to close its gap. Its plane comes
//! from the start of the substep, while the two are still apart.

mod motion;
mod response;
mod survey;
mod untangle;

use super::common;
use super::common::rapier::*;
use super::island::{Deformable, XpbdSubstep};
use crate::base::Meter;
use crate::base::operations::{CONTACT, GLANCE, LANE_QUERY};
use common::collision::{PairAnchors, PairFinder, PairQuery, SurfacePair, Surfaces};
use motion::{SubstepMotion, move_particle, stop_closing};
use untangle::Untangler;

/// Pairs are listed between this many edges before they touch: as early as the rest of the step needs.
const MARGINS: (f32, f32) = (0.1, 0.6);
/// A list allows for the particles to get this many times faster.
const SPEED_HEADROOM: f32 = 1.3;
/// While nothing is crossed, crossings are searched for in one of this many steps. In 2D the search costs little, and a
/// loop must be caught while it is small.
const SEARCH_PERIOD: u32 = 4;
/// A particle that was expected to be slow may outrun its list by this share of the gap between layers.
const TOLERATED: f32 = 0.2;
/// However short of work, the pairs are solved at least so many times in a step.
const FEWEST_SOLVES: f32 = 4.0;
/// A loop is pulled straight only while its skin stirs by fewer edges than this in a second. That stirs the skin too, and
/// in one that is whipping about it would make more loops than it takes out.
const CALM: f32 = 60.0;

#[derive(Clone, Debug, Default)]
pub struct SurfaceContacts {
    motion: SubstepMotion,
    surfaces: Surfaces,
    /// Whether the survey is of this step.
    surveyed: bool,
    finder: PairFinder,
    untangler: Untangler,
    pairs: Vec<SurfacePair>,
    /// How far the particles have moved against each other since the pairs were listed, and how far they may.
    strayed: f32,
    margin: f32,
    /// How many substeps the work limit has skipped since the pairs were last solved.
    skipped: u32,
    /// How many times they have been solved since they were listed.
    age: u32,
}

impl SurfaceContacts {
    pub fn forget(&mut self) {
        self.surveyed = false;
    }

    pub fn begin_substep(&mut self, members: &mut [&mut dyn Deformable], substep: &XpbdSubstep) {
        if self.surveyed {
            self.slide(members, substep.h / (substep.dt - substep.h));
        }
        let count: usize = members.iter().map(|member| member.body().outer_slots().len()).sum();
        // A tear adds particles.
        let is_outdated = !self.surveyed || count != self.surfaces.owners.len();
        if is_outdated || self.skipped == 0 {
            self.motion.read_start(members);
        }
        if is_outdated {
            let points = &self.motion.start;
            self.surfaces.take(members, points);
            self.finder.prepare(points);
            self.untangler.clear();
            (self.surveyed, self.strayed, self.skipped) = (true, f32::INFINITY, 0);
        }
    }

    /// Returns the work that it took. If the `meter` is overdrawn, the pairs are not listed again, and are solved for several
    /// substeps at once.
    pub fn solve(
        &mut self,
        members: &mut [&mut dyn Deformable],
        substep: &XpbdSubstep,
        meter: &mut Meter,
    ) -> u64 {
        let (span, is_first) = ((self.skipped + 1) as f32, self.strayed == f32::INFINITY);
        // The push of several substeps would wind up threads that ballast has stiffened, and the layers would thrash.
        // In 2D, where every push is along the threads, rough play gains more energy without the wait than with it.
        let is_stiffened = DIM == 3 && members.iter().any(|member| member.has_ballast());
        let may_wait = !is_first
            && !is_stiffened
            && substep.remaining > 0.0
            && (span + 0.5) * substep.h * FEWEST_SOLVES < substep.dt;
        if may_wait && meter.hurries(substep.progress()) {
            self.skipped += 1;
            return 0;
        }
        let (substep, stride) =
            (&XpbdSubstep { h: span * substep.h, ..*substep }, self.motion.read_now(members));
        let mut work = LANE_QUERY * self.motion.now.len() as u64;
        self.surfaces.follow_ballast(members);
        (self.strayed, self.skipped) = (self.strayed + stride, 0);
        self.age += 1;
        let tolerance = (&self.surfaces.allowances[..], TOLERATED * self.surfaces.widest_gap);
        let is_stale = || {
            self.strayed > tolerance.1
                && self.motion.has_outrun(self.age as f32, self.margin, tolerance)
        };
        if is_first || self.strayed.is_nan() || is_stale() && !meter.hurries(substep.progress()) {
            if substep.elapsed > 0.0 {
                self.keep_anchors(&mut members[0].body_mut().friction_anchors);
            }
            self.allow_for(stride, 1.0 + substep.remaining / substep.h);
            work += self.list_pairs(members, is_first, meter);
            (self.strayed, self.age) = (stride, 1);
        }

        self.untangler
            .plan
            .ratchets
            .iter()
            .for_each(|it| it.solve(&mut self.motion, &self.surfaces));
        work += GLANCE * self.pairs.len() as u64;
        for pair in self.pairs.iter_mut().filter(|pair| pair.is_due(self.strayed)) {
            let clearance =
                if pair.friction_anchor.is_some() { 0.0 } else { pair.clearance(&self.motion.now) };
            if clearance > 0.0 {
                (pair.due, work) = (self.strayed + clearance, work + CONTACT / 2);
            } else {
                work += pair.solve(&mut self.motion, &self.surfaces, substep);
            }
        }
        self.motion.write(members, &self.surfaces, 1.0 / span);
        if substep.remaining == 0.0 {
            self.keep_anchors(&mut members[0].body_mut().friction_anchors);
        }
        work
    }

    /// Between two substeps: moves crossed layers by a `share` of this step's slide.
    fn slide(&mut self, members: &mut [&mut dyn Deformable], share: f32) {
        let mut furthest = 0.0_f32;
        for (&slide, particle) in
            self.untangler.plan.slides.iter().zip(0..).filter(|(it, _)| **it != Vector::ZERO)
        {
            move_particle(particle, slide * share, members, &self.surfaces);
            furthest = furthest.max(slide.length() * share);
            members[self.surfaces.owners[particle as usize] as usize]
                .body_mut()
                .contacts
                .is_sliding = true;
        }
        let jumps = &mut self.untangler.plan.jumps;
        let owner = |jump: &(u32, Vector)| self.surfaces.owners[jump.0 as usize] as usize;
        for jumps in jumps.chunk_by(|a, b| owner(a) == owner(b)) {
            let body = members[owner(&jumps[0])].body();
            if body.particles.top_speed(body.particles.mean_velocity()) > CALM * body.spacing {
                continue;
            }
            for &(particle, jump) in jumps {
                move_particle(particle, jump, members, &self.surfaces);
                furthest = furthest.max(jump.length());
            }
            members[owner(&jumps[0])].accept_shape();
        }
        jumps.clear();
        for it in &self.untangler.engulfments.all {
            stop_closing(it.members, it.way_out, members);
        }
        self.strayed += 2.0 * furthest;
    }

    /// Sets the margins of a list for so many `substeps` with this `stride`.
    fn allow_for(&mut self, stride: f32, substeps: f32) {
        let (least, most) = (MARGINS.0 * self.surfaces.spacing, MARGINS.1 * self.surfaces.spacing);
        self.margin = (SPEED_HEADROOM * stride * substeps).max(least).min(most);
        let expected = self.motion.expect(SPEED_HEADROOM * substeps);
        self.surfaces.allow(expected.map(|it| it.max(0.5 * least).min(self.margin)));
    }

    /// The `first` list after a survey also looks for crossings. Returns the work that it took.
    fn list_pairs(
        &mut self,
        members: &mut [&mut dyn Deformable],
        first: bool,
        meter: &mut Meter,
    ) -> u64 {
        let (surfaces, points) = (&self.surfaces, &self.motion.start[..]);
        self.pairs.clear();
        if points.iter().all(|point| point.is_finite()) {
            let query = PairQuery { surfaces, points, margin: self.margin };
            self.finder.list(&query, members[0].body().particles.lanes, meter, &mut self.pairs);
            if first {
                let (clear_for, crossings) =
                    (&mut members[0].body_mut().clear_for, &mut self.untangler.crossings);
                if DIM == 2 || *clear_for == 0 {
                    self.finder.find_crossings(&query, meter, crossings);
                }
                *clear_for =
                    if crossings.all.is_empty() { (*clear_for + 1) % SEARCH_PERIOD } else { 0 };
                self.untangler.plan(&self.pairs, surfaces, points);
            }
            self.pairs.retain(|pair| !self.untangler.suspends(pair, surfaces));
        }
        for (key, anchor) in members[0].body().friction_anchors.iter() {
            if let Ok(pair) = self.pairs.binary_search_by_key(&key, SurfacePair::key) {
                self.pairs[pair].friction_anchor = Some(anchor);
            }
        }
        self.finder.take_work()
    }

    fn keep_anchors(&self, anchors: &mut PairAnchors) {
        anchors.refill(
            self.pairs.iter().filter_map(|it| Some((it.key(), it.friction_anchor?))),
            |_| 0.0,
        );
    }
}
