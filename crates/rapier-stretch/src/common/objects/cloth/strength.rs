//! Where a cloth tears: past a strain, or under a load.

use super::Cloth;
use super::common::rapier::*;
use super::common::skin;
use super::material::{WARP, WEFT};

/// A rip counts as running for this long after it last grew, in s. News of it takes time to reach the rest of the cloth.
pub(super) const RUNNING: f32 = 0.1;
/// Meanwhile, a second rip takes this many times the limit.
const SECOND_RIP: f32 = 2.0;

/// The mean around the tip of a rip takes in its slack lips, so a tip splits at this share of the limit.
const TIP_STRENGTH: f32 = 0.7;
/// After a search in vain, the next waits for this many substeps.
const REPRIEVE: u8 = 4;
/// The operations of a search, for each triangle.
pub(super) const SURVEY: u64 = 40;

/// A particle whose threads are past a limit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overload {
    pub particle: u32,
    pub way: usize,
    /// At the full modulus.
    pub strain: f32,
    /// As a multiple of the limit.
    severity: f32,
}

/// Scratch space: for each particle and way, the sums of strain times area, and of area.
#[derive(Clone, Debug, Default)]
pub(super) struct NodalStrains(Vec<[[f32; 2]; 2]>);

impl Cloth {
    /// The strains at which the weft and the warp tear.
    pub(super) fn tearing_strains(&self) -> [f32; 2] {
        let by_strain = self.settings.tear_strain().unwrap_or(f32::INFINITY);
        let force = self.settings.tear_force().unwrap_or(f32::INFINITY);
        self.fabric
            .stiffness
            .stretch
            .map_or([by_strain; 2], |it| it.map(|k| by_strain.min(force / k)))
    }

    /// The particles that should split after a substep, the worst first.
    ///
    /// A particle is judged by the mean of the threads around it, so one small triangle decides nothing. A strip that is
    /// pulled evenly reaches its limit everywhere at once. So while a rip runs, it grows only at its tips.
    ///
    /// With too few substeps, a load is known less well, and the limits are higher by as much. The search waits if the step
    /// `hurries`.
    pub(super) fn overloads(&mut self, hurries: impl FnOnce() -> bool) -> Vec<Overload> {
        let limits = self.tearing_strains().map(|it| it * self.body.shortfall);
        let weakest = if self.since_tear < RUNNING { TIP_STRENGTH } else { 1.0 };
        self.latest.reprieve = self.latest.reprieve.saturating_sub(1);
        if self.latest.reprieve > 0
            || [WEFT, WARP].iter().all(|&way| self.latest.tensions[way] <= weakest * limits[way])
            || hurries()
        {
            return Vec::new();
        }
        self.body.account.charge(SURVEY * self.fabric.triangles.len() as u64);
        let mut sums = std::mem::take(&mut self.nodal_strains.0);
        sums.clear();
        sums.resize(self.body.slots.len(), Default::default());
        for thread in self.fabric.threads() {
            let strain = self.strain_of(&thread) * self.reached(&thread);
            for (corner, weight) in thread.corners.into_iter().zip(thread.weights) {
                let ([sum, area], share) =
                    (&mut sums[corner as usize][thread.way], thread.area * weight.abs());
                (*sum, *area) = (*sum + strain * share, *area + share);
            }
        }
        // In the plane, a triangle that has been forced over strains itself and its neighbours with no load.
        for corners in self.fabric.triangles.iter().filter(|_| DIM == 2) {
            let [now, built] =
                [corners.map(|it| self.local(it)), corners.map(|it| self.fabric.rest[it as usize])];
            if skin::signed_area(now) * skin::signed_area(built) < 0.0 {
                corners.iter().for_each(|&it| sums[it as usize] = [[0.0, 1.0]; 2]);
            }
        }
        let tips = if self.fabric.torn > 0 { self.fabric.crack_tips() } else { Vec::new() };
        let elsewhere = if self.since_tear < RUNNING { SECOND_RIP } else { 1.0 };
        let mut overloads = Vec::new();
        for (particle, ways) in (0..).zip(&sums) {
            let strength =
                if tips.binary_search(&particle).is_ok() { TIP_STRENGTH } else { elsewhere };
            for (way, [sum, area]) in ways.iter().enumerate() {
                let (strain, severity) = (sum / area, sum / (area * strength * limits[way]));
                if severity > 1.0 && strain.is_finite() {
                    overloads.push(Overload { particle, way, strain, severity });
                }
            }
        }
        self.nodal_strains.0 = sums;
        self.latest.reprieve = if overloads.is_empty() { REPRIEVE } else { 0 };
        overloads.sort_by(|a, b| b.severity.total_cmp(&a.severity));
        overloads
    }
}
