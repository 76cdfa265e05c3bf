//! How a cloth bears its loads: the forces of elastic threads, and how much [`Ballast`] it may take on.

use super::Cloth;
use super::common::rapier::*;
use super::common::solver::xpbd::XpbdSubstep;
use super::fabric::Fabric;
use super::load::Load;
use super::material::{BIAS, WARP, WEFT};
use super::strands::Strand;
use crate::numerics::particles::{Ballast, LEAD, Particles, Pulls, STABLE, Trim};

/// With all its ballast on, a cloth gains this share of the mass that it bears: with rigid threads, and with elastic ones.
pub(super) const BALLAST_SHARES: [f32; 2] = [0.15, 0.05];
/// Rigid threads take ballast once the cloth may have this many times its mass: in a grid, and in a mesh, which has no stays.
const WORTHWHILE: [f32; 2] = [2.0, 1.25];
/// The toe is this many times the strain that the cloth's own weight gives it with no ballast, within these limits.
const CLEARANCE: f32 = 2.0;
const LEAST_TOE: f32 = 2e-4;
const GREATEST_TOE: f32 = 0.02;
/// In 1/s: the rates at which the toe follows a shorter substep, and a charge fades.
const TOE_RATE: f32 = 60.0;
const FADING_RATE: f32 = 7.0;
/// Ballast is braked at this rate, in 1/s, while its load could not lift itself by this share of the cloth's size. That ends
/// the last small bounces, as friction between real threads does.
const BRAKING_RATE: f32 = 150.0;
const STILL: f32 = 2.5e-4;
/// In 1/s: the rates at which the ceiling of elastic threads climbs while they stay strained, and sinks when they do not.
const CLIMBING_RATE: f32 = 25.0;
const SINKING_RATE: f32 = 30.0;
/// A higher ceiling adds energy to threads that are strained already. For a new load, it may add the work of lifting that
/// by this share of the cloth's size in each step, and this share of its kinetic energy.
const LIFT: f32 = 5e-4;
const CATCH: f32 = 0.01;
/// Elastic threads may take this many times their share, to bear a load with their modulus.
const MOST_OVERLOAD: f32 = 8.0;
/// The ceiling of rigid threads may climb as if only this share of the particles took ballast.
const LEAST_USE: f32 = 0.25;
/// It comes down again only from this many times what that allows, so that it can come to rest.
const OVERDRAFT: f32 = 1.5;
/// A wave crosses about one edge in a substep, so motion at `v` alone strains a cloth by `v·h/spacing`. It may be this many
/// times that at a contact.
const WAVE_STRAINS: f32 = 4.0;
/// The ballast follows the strain once in this many substeps.
const TRIMMING_PERIOD: usize = 3;
/// The share of the particles that are lighter for their fibres than the substeps allow for.
const OUTLIERS: f32 = 0.1;

#[derive(Clone, Debug, Default)]
pub(super) struct Loading {
    pub ballast: Ballast<DIM>,
    pub pulls: Pulls<DIM>,
    /// In N/m. It is zero while there can be no ballast.
    pub ceiling: f32,
    pub toe: f32,
    /// Whether the ceiling is high enough in this step for any particle to take ballast.
    pub is_trimmed: bool,
    /// `None` until it is first needed.
    pub couplings: Option<Couplings>,
}

/// [`Ballast::coupling`] over the whole cloth.
#[derive(Clone, Copy, Debug)]
pub(super) struct Couplings {
    pub total: f32,
    /// For each kg of a particle: what few exceed, and what none does.
    pub typical: f32,
    greatest: f32,
}

/// Once a step.
impl Cloth {
    pub(super) fn couplings(&mut self) -> Couplings {
        self.loading.couplings.unwrap_or_else(|| self.measure_couplings())
    }

    /// After a change of the particles, the fibres or the masses.
    pub(super) fn refit_loading(&mut self) {
        if self.loading.couplings.is_some() || self.fabric.stiffness.stretch.is_some() {
            self.measure_couplings();
            self.put_on_ballast();
        }
    }

    fn measure_couplings(&mut self) -> Couplings {
        let (Loading { ballast, pulls, .. }, body) = (&mut self.loading, &self.body);
        pulls.grow(body.particles.slots());
        ballast.grow(body.particles.slots());
        ballast.coupling.fill(0.0);
        let shares = self.fabric.stiffness.shares();
        for Strand { corners, weights, way, area } in self.fabric.strands() {
            let row = area * shares[way] * weights.iter().map(|it| it.abs()).sum::<f32>();
            for (corner, weight) in corners.into_iter().zip(weights) {
                ballast.coupling[body.slot(corner as usize)] += row * weight.abs();
            }
        }
        let each = body.slots.iter().map(|&slot| ballast.coupling[slot as usize]);
        let mut ratios: Vec<_> =
            each.clone().zip(&body.masses).map(|(it, mass)| it / mass).collect();
        let greatest = ratios.iter().copied().fold(0.0, f32::max);
        let place = (OUTLIERS * ratios.len() as f32) as usize;
        let typical = *ratios.select_nth_unstable_by(place, |a, b| b.total_cmp(a)).1;
        let total = each.sum::<f32>().max(f32::MIN_POSITIVE);
        *self.loading.couplings.insert(Couplings { total, typical, greatest })
    }

    /// The mass that the cloth may have with all its ballast on, in kg.
    pub(super) fn affordable_mass(&self) -> f32 {
        self.mass_under(self.latest.load.mass)
    }

    /// The same under any `load`, in kg.
    pub(super) fn mass_under(&self, load: f32) -> f32 {
        self.settings.mass() + BALLAST_SHARES[usize::from(self.fabric.is_elastic())] * load
    }

    /// The mean level of its ballast.
    pub(super) fn mean_level(&self) -> f32 {
        let slots = self.body.slots.iter().take_while(|_| self.loading.ceiling > 0.0);
        let levels = slots.map(|&slot| self.loading.ballast.level(slot as usize));
        levels.sum::<f32>() / self.body.slots.len() as f32
    }

    /// Sets the ceiling and the toe for a step whose first `substep` this is.
    pub(super) fn begin_loading(&mut self, &XpbdSubstep { h, dt, .. }: &XpbdSubstep) {
        let (is_elastic, had) = (self.fabric.is_elastic(), self.loading.ceiling);
        self.loading.toe = self.own_toe(h).max(self.loading.toe / (1.0 + TOE_RATE * dt));
        if !is_elastic
            && self.affordable_mass()
                < WORTHWHILE[usize::from(self.fabric.weave.is_none())] * self.settings.mass()
        {
            if had > 0.0 {
                self.drop_ballast();
            }
            return;
        }
        let (couplings, top) = (self.couplings(), self.fabric.stiffness.top());
        let per_mass = STABLE / (h * h);
        if top <= per_mass / couplings.greatest {
            return self.drop_ballast();
        }

        let unladen = per_mass * self.settings.mass() / couplings.total;
        let affordable = per_mass * self.affordable_mass() / couplings.total;
        let (had, (worst, energy)) = (had.max(unladen), self.survey_strain(h));
        let work =
            LIFT * self.latest.load.force * self.fabric.size() + CATCH * self.latest.load.energy;
        let most = had + work / energy.max(f32::MIN_POSITIVE);
        let mut ceiling = affordable.min(most);
        if is_elastic {
            // Substeps that are at their limit leave the rest to the ballast.
            let needed = self
                .needed_capacity(self.latest.load.mass)
                .min(MOST_OVERLOAD * affordable)
                .min(self.highest_ceiling(h));
            if self.latest.load.mass > self.settings.mass() {
                ceiling = ceiling.max(needed.min(most));
            }
            // Something that has no mass to go by may be pulling, such as a pin that is moved.
            let growth = match worst {
                1.0.. => 1.0 + CLIMBING_RATE * dt,
                0.25.. => 1.0,
                _ => 1.0 / (1.0 + SINKING_RATE * dt),
            };
            // It would fling a body with the energy that a higher ceiling adds.
            let is_driven = self.latest.pins_move && self.body.contacts.body_pins.is_empty();
            let most =
                if self.latest.load.force > 0.0 && !is_driven { most } else { f32::INFINITY };
            ceiling = ceiling.max((had * growth).min(most).min(self.highest_ceiling(h)));
        } else {
            // Where a few particles bear it all, they may have the ballast that the others do not use.
            let spared = affordable / self.mean_level().max(LEAST_USE);
            let climbed = if worst > 1.0 {
                (had * (1.0 + CLIMBING_RATE * dt)).min(spared).min(most)
            } else {
                0.0
            };
            ceiling = ceiling.max(climbed).max(had.min(OVERDRAFT * spared));
        }
        let Load { mass, acceleration, energy, .. } = self.latest.load;
        if energy < STILL * mass * acceleration * self.fabric.size()
            && self.body.led_pins().next().is_some()
        {
            self.latest.braking = BRAKING_RATE.min(0.5 / h);
        }
        self.loading.ceiling = ceiling.min(top);
        self.loading.is_trimmed =
            self.loading.ceiling * couplings.greatest > WORTHWHILE[1] * per_mass;
        if !self.loading.is_trimmed {
            self.loading.ballast.charge.fill(0.0);
        }
        self.put_on_ballast();
    }

    /// Fewer substeps than the cloth asks for buy no more ballast.
    pub(super) fn highest_ceiling(&self, h: f32) -> f32 {
        let share = (self.latest.wanted_h / h).min(1.0);
        self.fabric.stiffness.top() * share * share
    }

    fn own_toe(&self, h: f32) -> f32 {
        let fabric = &self.fabric;
        // A thread has a stiffness of about m/h² with XPBD, and a third of that with central differences.
        let softness = if fabric.is_elastic() { 3.0 } else { 1.0 };
        let strain =
            softness * fabric.span * self.latest.load.acceleration * h * h / fabric.spacing;
        (CLEARANCE * strain).clamp(LEAST_TOE, GREATEST_TOE)
    }

    /// The worst strain as a multiple of what needs no load to explain it, and the energy in J that 1 N/m more of ceiling would add.
    fn survey_strain(&mut self, h: f32) -> (f32, f32) {
        let (Loading { ballast, pulls, toe, .. }, body) = (&mut self.loading, &mut self.body);
        pulls.is_measuring = true;
        self.fabric.pull(&mut body.particles, pulls, 0.0);
        self.latest
            .tethers
            .iter()
            .for_each(|it| body.particles.measure_tethers(it, 0.0, self.fabric.spacing, pulls));
        let (mut worst, mut energy) = (0.0_f32, 0.0);
        for (&slot, mass) in body.slots.iter().zip(&body.masses) {
            let (slot, strain) = (slot as usize, pulls.strain(slot as usize));
            if body.particles.inv_mass(slot) > 0.0 {
                worst = worst.max(strain);
            }
            if strain > *toe || ballast.level(slot) > 0.0 {
                energy += 0.5 * strain * strain * mass / self.fabric.density;
            }
        }
        (
            worst / (self.loading.toe + WAVE_STRAINS * self.stirring() * h / self.fabric.spacing),
            energy,
        )
    }

    /// The speed of its fastest particle if a body may be driving that, and else their root mean square.
    fn stirring(&self) -> f32 {
        let squares = self.body.velocities().map(|it| it.distance_squared(self.latest.common));
        if self.body.contacts.is_empty() {
            (squares.sum::<f32>() / self.body.slots.len() as f32).sqrt()
        } else {
            squares.fold(0.0, f32::max).sqrt()
        }
    }

    /// A piece that has come off would tear again as it recoils with all its ballast. What still bears a load takes that on anew.
    pub(super) fn shed_ballast(&mut self) {
        if self.loading.ceiling > 0.0 {
            self.loading.ballast.charge.fill(0.0);
            self.put_on_ballast();
        }
    }

    fn drop_ballast(&mut self) {
        (self.loading.ceiling, self.loading.is_trimmed) = (0.0, false);
        self.loading.ballast.charge.fill(0.0);
        self.put_on_ballast();
    }

    fn put_on_ballast(&mut self) {
        let (trim, Loading { ballast, pulls, .. }) = (self.trim(), &mut self.loading);
        self.body.particles.put_on(ballast, pulls, &trim);
    }

    fn trim(&self) -> Trim<DIM> {
        let (Loading { ceiling, toe, .. }, h) = (&self.loading, self.latest.h);
        let fading = 1.0 / (1.0 + FADING_RATE * h * TRIMMING_PERIOD as f32);
        Trim { ceiling: *ceiling, toe: *toe, fading, velocity: self.latest.common.into(), h }
    }
}

/// Once a substep.
impl Cloth {
    /// Before the prediction: lets elastic threads pull, and trims the ballast.
    pub(super) fn bear_loads(&mut self, &XpbdSubstep { h, elapsed, remaining, .. }: &XpbdSubstep) {
        let (is_elastic, has_ballast) = (self.fabric.is_elastic(), self.loading.is_trimmed);
        if !is_elastic && !has_ballast {
            return;
        }
        let trims = self.loading.is_trimmed
            && ((elapsed / h + 0.5) as usize).is_multiple_of(TRIMMING_PERIOD);
        let (trim, particles) = (self.trim(), &mut self.body.particles);
        let Loading { ballast, pulls, .. } = &mut self.loading;
        pulls.is_measuring = trims;
        if is_elastic || trims {
            self.latest.tensions = self.fabric.pull(particles, pulls, LEAD * h);
        }
        self.latest.take_pulls(particles, pulls, self.settings.damping(), h);
        if trims {
            self.latest
                .tethers
                .iter()
                .for_each(|it| particles.measure_tethers(it, elapsed, self.fabric.spacing, pulls));
            particles.trim(ballast, pulls, &trim);
        }
        if has_ballast && remaining == 0.0 && self.is_adrift() {
            let borrowed =
                |&slot: &u32| self.body.particles.borrowed(&self.loading.ballast, slot as usize);
            self.body.contacts.borrowed =
                self.body.slots.iter().map(borrowed).map(Vector::from).sum();
        }
    }

    /// Whether only bodies hold it, so that its ballast can have taken momentum from nothing else.
    fn is_adrift(&self) -> bool {
        self.body.pins.len() == self.body.contacts.body_pins.len() && !self.latest.load.is_tied
    }
}

impl Cloth {
    /// The share of its modulus that an elastic fibre has now.
    pub(super) fn reached(&self, strand: &Strand) -> f32 {
        let capacities = self.stencil(strand).map(|(slot, _)| self.loading.pulls.capacity(slot));
        self.fabric.laws[strand.way].reached(capacities.into_iter().fold(f32::INFINITY, f32::min))
    }
}

impl Fabric {
    /// Measures the fibres where they would be in `lead` seconds. Returns the greatest tension of the weft and of the warp,
    /// each as a strain at the full modulus.
    pub fn pull(
        &self,
        particles: &mut Particles<DIM>,
        pulls: &mut Pulls<DIM>,
        lead: f32,
    ) -> [f32; 2] {
        particles.begin_pulls(pulls, lead);
        let mut tensions = particles.pull_fibres(pulls, &self.loose.fibres, self.laws);
        if let Some(weave) = &self.weave {
            for way in [WEFT, WARP] {
                let woven =
                    particles.pull_edges(pulls, &weave.threads[way], self.spacing, self.laws[way]);
                tensions[way] = tensions[way].max(woven);
            }
            for diagonals in weave.diagonals.iter().filter(|_| self.laws[BIAS].modulus > 0.0) {
                let rest = self.spacing * std::f32::consts::SQRT_2;
                particles.pull_edges(pulls, diagonals, rest, self.laws[BIAS]);
            }
        }
        tensions
    }
}
