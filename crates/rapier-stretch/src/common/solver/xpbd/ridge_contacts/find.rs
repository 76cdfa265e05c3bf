//! Listing the threads, faces and particles that may meet a ridge or a peak in a step.

use super::common::collision::{ContactPoint, Grain, Ridge, Solid, convex_parts};
use super::common::rapier::*;
use super::common::solver::xpbd::body::ParticleBody;
use super::common::solver::xpbd::skeleton::Skeleton;
use super::common::solver::xpbd::straying::Straying;
use super::common::solver::xpbd::sweep::Sweep;
use super::{Ends, Group, Hinge, Pair, RidgeContacts};
use crate::base::operations::{CONTACT, QUERY};

/// An overlap of this share of the thickness is mended at once. The rest is worked off by half a thickness a step.
const SHALLOW: f32 = 0.1;
/// An object with a particle that moves this many edges in a step meets no ridges. It is being crushed or whipped,
/// and its threads would catch on them from the wrong side.
const FASTEST: f32 = 24.0;
/// Threads that are stretched beyond this many times their usual length are not searched for.
const LONGEST: f32 = 4.0;

impl<const N: usize> Pair<N> {
    fn new(
        feature: usize,
        slots: [usize; N],
        approach: Option<ContactPoint<[f32; N]>>,
        clearance: f32,
    ) -> Self {
        let overlap = approach.map_or(0.0, |it| (1.0 - SHALLOW) * clearance - it.distance).max(0.0);
        Self { feature, slots, overlap, held: None, presses: false, due: 0.0 }
    }
}

/// Whether a fixed solid covers a face of a `ridge` of another beside `point`, as the floor does at the foot of a
/// wall. A plane that turned round there would lead its particle in between the two.
fn is_seam(ridge: &Ridge, point: Vector, solid: &Solid, all_solids: &[Solid]) -> bool {
    let (flanks, room) = (ridge.flanks(point, 2.0 * solid.clearance), solid.clearance);
    let mut others = all_solids
        .iter()
        .filter(|it| solid.is_fixed() && it.is_fixed() && it.source != solid.source);
    others.any(|other| {
        flanks.iter().any(|&flank| other.whole().approach_point(flank, room, room).is_some())
    })
}

impl ParticleBody {
    /// Lists the pairs for a `solid` that has just been given the planes from the place `first` on.
    /// It is one of `all_solids`.
    pub(crate) fn find_ridge_contacts(
        &mut self,
        (solid, all_solids): (&Solid, &[Solid]),
        first: usize,
        sweep: &Sweep,
    ) {
        if self.speed * sweep.dt > FASTEST * self.spacing {
            return;
        }
        let mut all = std::mem::take(&mut self.contacts.ridges);
        let reach = sweep.reach(self.speed + solid.path.linear.length());
        let region = self
            .local_bounds
            .add_half_extents(Vector::splat(reach))
            .transform_by(&solid.pose.inverse());
        all.relief.find(
            &*solid.shape,
            &region,
            Grain { spacing: self.spacing, thickness: solid.clearance },
        );
        if !all.relief.ridges.is_empty() || !all.relief.peaks.is_empty() {
            self.measure_skeleton();
            let (skeleton, before) = (&self.contacts.skeleton, all.threads.len() + all.faces.len());
            let bounds = solid.bounds().add_half_extents(Vector::splat(
                reach + skeleton.longest.min(LONGEST * self.spacing),
            ));
            all.near.clear();
            all.near.extend(
                skeleton
                    .within(bounds)
                    .map(|index| (index, self.reach_of(self.slot(index), solid, sweep))),
            );
            (0..all.relief.ridges.len())
                .for_each(|ridge| all.pair_ridge(ridge, self, (solid, first, all_solids)));
            (0..all.relief.peaks.len()).for_each(|peak| all.pair_peak(peak, self, solid));
            if let Some(body) = solid.body {
                self.met.all[body].engaged |= all.threads.len() + all.faces.len() > before;
            }
            self.account.charge(
                2 * QUERY
                    * (all.threads.len() + all.faces.len() - before + all.relief.ridges.len())
                        as u64
                    + 5 * (all.near.len() * all.relief.ridges.len()) as u64,
            );
            let ends = Ends {
                ridges: all.ridges.len(),
                peaks: all.peaks.len(),
                threads: all.threads.len(),
                faces: all.faces.len(),
                hinges: all.hinges.len(),
            };
            let is_met = all.groups.last().map_or([0; 2], |it| [it.ends.ridges, it.ends.peaks])
                != [ends.ridges, ends.peaks];
            all.groups.extend(is_met.then(|| Group {
                is_convex: !convex_parts::has_parts(&*solid.shape),
                solid: solid.clone(),
                ends,
                straying: Straying::new(solid, &self.local_bounds),
            }));
        }
        self.contacts.ridges = all;
    }

    /// How near a particle may come to a feature of `solid` in this step. Most of an edge's slack is for particles
    /// that whip round, which a thread that lies over a ridge does not.
    #[inline]
    fn reach_of(&self, slot: usize, solid: &Solid, sweep: &Sweep) -> f32 {
        let velocity = Vector::from(self.particles.velocity(slot))
            - solid.path.at(self.local(slot) - solid.pivot);
        sweep.reach(velocity.length()) + solid.clearance - sweep.radius - 0.7 * self.spacing
    }

    /// Whether the game wants a contact, and it is not one with a pin that is held within the solid.
    #[inline]
    fn accepts(
        &self,
        slots: &[usize],
        solid: &Solid,
        approach: impl Fn(Vector) -> ContactPoint,
    ) -> bool {
        slots.iter().all(|&slot| {
            if !self.is_pinned(slot) && !self.contacts.filter.is_set() {
                return true;
            }
            let contact = approach(self.local(slot));
            let buried = self.is_pinned(slot) && contact.distance < 0.5 * solid.clearance;
            !buried && self.contacts.filter.accepts(solid, self.origin + self.local(slot), &contact)
        })
    }
}

/// Once a step.
impl RidgeContacts {
    pub fn is_empty(&self) -> bool {
        self.threads.is_empty() && self.faces.is_empty()
    }

    /// Whether there are any on the solids that are `moved` by the particles, or on the others.
    pub fn has_any(&self, moved: bool) -> bool {
        self.groups.iter().any(|group| group.solid.body.is_some() == moved)
    }

    /// The least that they take in one substep.
    pub fn work(&self) -> u64 {
        CONTACT / 4 * (self.threads.len() + self.faces.len() + self.hinges.len()) as u64
    }

    pub fn clear(&mut self) {
        self.groups.clear();
        self.ridges.clear();
        self.peaks.clear();
        self.threads.clear();
        self.faces.clear();
        self.on_threads.clear();
        self.on_faces.clear();
        self.hinges.clear();
    }

    fn pair_ridge(
        &mut self,
        ridge: usize,
        body: &ParticleBody,
        (solid, first, all_solids): (&Solid, usize, &[Solid]),
    ) {
        let (local, Skeleton { points, edges, .. }) =
            (self.relief.ridges[ridge], &body.contacts.skeleton);
        let (ridge, place) = (local.transformed(&solid.pose), self.ridges.len());
        let longest = body.contacts.skeleton.longest.min(LONGEST * body.spacing);
        let before = self.threads.len() + self.hinges.len();
        for &(index, reach) in &self.near {
            if !ridge.is_within(points[index], reach + longest) {
                continue;
            }
            let slot = body.slot(index);
            if ridge.is_within(points[index], reach)
                && !is_seam(&ridge, points[index], solid, all_solids)
            {
                let planes = body.contacts.planes_of(slot, first, solid.body.is_some());
                self.hinges.extend(planes.map(|plane| Hinge {
                    ridge: place,
                    slot,
                    plane,
                    due: 0.0,
                }));
            }
            for &other in edges.of(index as u32) {
                let (ends, slots) =
                    ([points[index], points[other as usize]], [slot, body.slot(other as usize)]);
                let room = reach - solid.clearance;
                if ridge.room_of_thread(ends, solid.clearance) > room
                    || !ridge.is_abreast(ends, room)
                {
                    continue;
                }
                let approach = ridge.approach_thread(ends, || ends);
                let near = approach.is_some() || ridge.distance_to_thread(ends) < reach;
                if near && body.accepts(&slots, solid, |x| ridge.approach_point(x)) {
                    self.threads.push(Pair::new(place, slots, approach, solid.clearance));
                }
            }
        }
        self.ridges
            .extend((self.threads.len() + self.hinges.len() > before).then_some([local, ridge]));
    }

    fn pair_peak(&mut self, peak: usize, body: &ParticleBody, solid: &Solid) {
        let (local, Skeleton { points, faces, .. }) =
            (self.relief.peaks[peak], &body.contacts.skeleton);
        let (peak, longest) = (
            local.transformed(&solid.pose),
            body.contacts.skeleton.longest.min(LONGEST * body.spacing),
        );
        let before = self.faces.len();
        for (index, reach) in self.near.iter().map(|&(index, reach)| (index, reach + peak.rounding))
        {
            if points[index].distance_squared(peak.point) > (reach + longest) * (reach + longest) {
                continue;
            }
            for face in faces.of(index as u32).iter().map(|&face| body.faces[face as usize]) {
                let (corners, slots) =
                    (face.map(|it| points[it as usize]), face.map(|it| body.slot(it as usize)));
                let (distance, approach) = peak.approach_face(corners, solid.clearance);
                if distance + peak.rounding < reach
                    && body.accepts(&slots, solid, |x| peak.approach_point(x))
                {
                    self.faces.push(Pair::new(self.peaks.len(), slots, approach, solid.clearance));
                }
            }
        }
        self.peaks.extend((self.faces.len() > before).then_some([local, peak]));
    }
}
