//! How hard the bodies that touch a particle body can press on it.

use super::common::rapier::*;
use super::common::solver::xpbd::body::ParticleBody;
use super::common::solver::xpbd::met_bodies::MetBody;

/// A body of this many times an object's mass sleeps on when the object changes its substeps.
const UNSHAKEN: f32 = 4.0;

impl ParticleBody {
    /// A body's weight, and the force that stops it within the particle body's `size`. A light body that cannot
    /// get away counts too: one pass pushes the body and not the particles, which then sink into it.
    /// A heavy one that sleeps under it counts for nothing.
    pub(super) fn weigh_burden(&mut self, gravity: f32, size: f32) {
        let drift = Vector::from(self.particles.velocity(self.slot(0)));
        self.contacts.body_pins.iter().for_each(|pin| self.met.all[pin.body].idle = false);
        let own: f32 = self.masses.iter().take_while(|_| !self.met.all.is_empty()).sum();
        self.met.all.iter_mut().for_each(|it| it.idle &= it.mass > UNSHAKEN * own);
        let engaged = self.met.all.iter().filter(|it| it.engaged && !it.idle);
        let stopping =
            |it: &MetBody| it.path.linear.distance_squared(drift) / size.max(self.spacing);
        let mut burden: f32 = engaged.clone().map(|it| it.backing * (gravity + stopping(it))).sum();
        if let Some(lightest) =
            engaged.filter(|it| it.constrained && it.mass > 0.0).map(|it| it.mass).reduce(f32::min)
        {
            burden = burden.max(own * own / lightest * gravity);
        }
        let touches = self.met.engaged().next().is_some();
        self.contacts.burden = if touches { burden.max(self.contacts.burden) } else { 0.0 };
    }
}
