//! Breaking under a jolt that comes and goes within one step.

use super::super::host::RapierSets;
use super::super::spring::Span;
use super::Link;

/// A slower jolt than this may be the solver's own noise, in m/s.
const LEAST_JOLT: f32 = 0.5;

impl Link {
    /// A stiff link stops a body within one step, so neither end of the step shows the peak. Energy
    /// does: stopping the speed `v` of a mass `m` from the extension `x₀` takes it to
    ///
    /// ```text
    /// x² = x₀² + m·v²/k
    /// ```
    ///
    /// If that is past breaking, this gives the ends back all the energy that the link could not hold,
    /// and returns the strain and the force at which it broke.
    pub(super) fn snap_between_steps(
        &self,
        before: &Span,
        world: &mut RapierSets<'_>,
    ) -> Option<(f32, f32)> {
        let (settings, span) = (self.settings, self.spring.span);
        let (strength, stiffness) = (settings.strength, settings.stiffness);
        let by_strain =
            strength.break_strain.map(|strain| strain * settings.length - self.plastic_set());
        let by_force = strength.break_force.map(|force| force / stiffness);
        let breaking = by_strain.into_iter().chain(by_force).reduce(f32::min)?;
        // One that yields first draws the jolt out over many steps.
        if strength
            .elastic_limit(self.plastic)
            .is_some_and(|limit| limit as f32 * settings.length < breaking)
        {
            return None;
        }

        let (speed, mobility) = (before.rate(), span.mobility());
        let lost = speed - span.rate().max(0.0);
        let too_quick_to_see = stiffness * mobility * world.dt() * world.dt() > 1.0;
        let reached = span.length() >= 0.999 * self.rest_length()
            || span.rate() < 0.0 && !settings.tension_only;
        if !(too_quick_to_see && reached && lost > LEAST_JOLT * world.length_unit()) {
            return None;
        }
        let start = (before.length() - self.rest_length()).clamp(0.0, breaking);
        let held = stiffness * mobility * (breaking * breaking - start * start);
        if lost * lost <= held {
            return None;
        }

        let along = span.chord().normalize_or_zero();
        let impulse = along * ((speed * speed - held).sqrt() - span.rate()) / mobility;
        for (site, impulse) in span.0.iter().zip([-impulse, impulse]) {
            if let Some(mover) = site.mover.filter(|mover| mover.response(impulse).is_finite()) {
                world.bodies[mover.body].apply_impulse_at_point(impulse, site.position, true);
            }
        }
        Some(((breaking + self.plastic_set()) / settings.length, stiffness * breaking))
    }
}
