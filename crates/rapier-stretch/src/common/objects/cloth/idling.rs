//! A cloth that can tear, while nothing could tear it.
//!
//! Its threads are elastic only so that their strain tells their load, and that takes several times the substeps. So while
//! it is left to itself, far from its limit, it *idles*: it is solved as if its threads were rigid. A cloth whose stretch
//! stiffness has been set never idles.

use super::Cloth;

/// It idles once it has been left to itself for this long, in s.
pub(super) const RESPITE: f32 = 0.5;
/// Its weight and the wind may strain it by this many times what they would at rest.
const SWAY: f32 = 4.0;
/// The share of its limit that the estimate of its strain may reach.
const MARGIN: f32 = 0.5;
/// It starts to idle only if no thread is strained by more than this beyond the estimate. Its pins may be stretching it.
const RELAXED: f32 = 0.01;

impl Cloth {
    /// Decides whether it idles in a step of `dt`, once its load is known. Returns whether that has changed.
    pub(super) fn follow_calm(&mut self, dt: f32) -> bool {
        self.calm_for = if self.is_safe() { (self.calm_for + dt).min(RESPITE) } else { 0.0 };
        let idles = self.calm_for == RESPITE;
        std::mem::replace(&mut self.fabric.is_idle, idles) != idles
    }

    fn is_safe(&self) -> bool {
        let (fabric, load, settings) = (&self.fabric, self.latest.load, &self.settings);
        let is_pulled = self.bears_a_load()
            || self.body.contacts.unstoppable
            || load.mass > 0.0
            || load.is_tied;
        let is_plain =
            fabric.torn == 0 && self.max_distances.is_none() && settings.substeps().is_none();
        if !fabric.stiffness.is_nominal || is_pulled || !is_plain {
            return false;
        }
        // Its pins share a steady load. A wave adds the ratio of the speeds, and more where it converges on a few pins.
        let (modulus, pins) = (fabric.stiffness.top(), self.body.pins.len().max(1) as f32);
        let steady = settings.mass() * load.acceleration / (pins * fabric.spacing * modulus);
        let wave =
            self.body.speed() * (fabric.density / modulus * (fabric.span / pins).max(1.0)).sqrt();
        let (estimate, most) = (
            SWAY * steady + wave,
            MARGIN * self.tearing_strains().into_iter().fold(f32::INFINITY, f32::min),
        );
        estimate < most
            && self.strain() < if fabric.is_idle { most } else { most.min(estimate + RELAXED) }
    }
}
