//! The forces on the pins.

use super::Cloth;
use super::common::rapier::*;
use crate::numerics::particles::LEAD;

impl Cloth {
    /// Each pin's index, and the force in N with which the cloth pulls on what holds it. That includes
    /// the weight of the pin's own patch of cloth, and the wind on it. Before the first step it is zero.
    ///
    /// A step spends nothing on these. This call costs about as much as a step, so read them all at once.
    pub fn pin_forces(&self) -> Vec<(usize, Vector)> {
        let stepped = self.latest.h > 0.0 && !self.is_faulted();
        let mut led = stepped.then(|| self.rehearse()).into_iter().flatten();
        let pins = self.body.pins.iter();
        pins.map(|(&index, pin)| (index, pin.pull.or_else(|| led.next()).unwrap_or_default()))
            .collect()
    }

    /// Runs one more substep on a copy of the particles, and adds up what acts on each massless pin.
    fn rehearse(&self) -> Vec<Vector> {
        let (mut particles, h) = (self.body.particles.clone(), self.latest.h);
        let mut tethers = self
            .tethers
            .clone()
            .filter(|_| !self.body.is_repinned)
            .unwrap_or_else(|| self.tie_tethers());
        tethers.follow_pins(&particles, self.body.origin.into(), true);
        let pins = || self.body.led_pins().map(|index| (index, self.body.slot(index)));

        // The air acts only on what has a mass.
        pins()
            .for_each(|(index, slot)| particles.set_inv_mass(slot, 1.0 / self.body.masses[index]));
        if let Some(mut air) = self.air.clone() {
            self.fabric.blow(&mut air, &mut particles, &self.body.slots, h);
        }
        let own_force = |(index, slot)| {
            let before = self.body.particles.velocity(slot);
            let blown = (Vector::from(particles.velocity(slot)) - Vector::from(before)) / h;
            particles.set_velocity(slot, before);
            particles.set_inv_mass(slot, 0.0);
            (self.latest.gravity + blown) * self.body.masses[index]
        };
        let mut own: Vec<_> = pins().map(own_force).collect();

        if self.loading.couplings.is_some() && !self.fabric.is_idle {
            let mut pulls = self.loading.pulls.clone();
            self.fabric.pull(&mut particles, &mut pulls, LEAD * h);
            self.latest.take_pulls(&mut particles, &pulls, self.settings.damping(), h);
            own.iter_mut()
                .zip(pins())
                .for_each(|(own, (_, slot))| *own += Vector::from(pulls.force(slot)));
        }
        particles.start_tally();
        self.latest.predict(&mut particles, self.settings.damping(), h);
        self.fabric.solve(&mut particles, &self.settings, (&tethers, h), h);
        let tallies = pins().map(|(_, slot)| Vector::from(particles.tally(slot)) / (h * h));
        tallies.zip(own).map(|(tally, own)| tally + own).collect()
    }
}
