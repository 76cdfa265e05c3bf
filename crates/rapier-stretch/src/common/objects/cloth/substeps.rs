//! How many substeps a cloth takes, and the warning for one that gets too few.

use super::Cloth;
use super::common::world::SHORTEST_SUBSTEP;
use super::material::BIAS;
use crate::base::{MAX_SUBSTEPS, SubstepCount, clock};
use crate::numerics::particles::STABLE;

/// By default, substeps are short enough that rigid threads give way by this strain at the top of a hanging cloth, before
/// the tethers take up most of it.
const SAG_STRAIN: f32 = 0.02;
/// With its stays, a cloth carries this many times the load at about the same worst strain, and at
/// little over half the mean strain.
const STAYED_LOAD: f32 = 6.0;
/// A mesh with none has two triangles for each thread of a grid, and so carries this many times the load.
const MESH_LOAD: f32 = 1.4;
/// The [`SAG_STRAIN`] of rigid threads that stop a fast body, and the [`SMALL_STRAIN`] of elastic ones.
const CATCHING_STRAINS: [f32; 2] = [0.15, 0.01];
/// That may take the work of so many substeps of a plain grid's particle in each second.
const CATCHING_WORK: f32 = 3.6e7;
/// Elastic threads reach their modulus, or at least enough of it to keep their load within this strain.
const SMALL_STRAIN: f32 = 0.005;
/// They also reach this share of the capacity that ballast gives them now. All of it would keep short substeps going for ever.
const IN_USE: f32 = 0.5;
/// The default substeps, in s: the longest, and the shortest for elastic threads under a load and of all.
const LONGEST_CLOTH_SUBSTEP: f32 = 1.0 / 600.0;
const SHORTEST_LOADED_SUBSTEP: f32 = 0.5 * SHORTEST_SUBSTEP;
const SHORTEST_CLOTH_SUBSTEP: f32 = 0.0625 * SHORTEST_SUBSTEP;
/// Past this strain, rigid threads hold energy that counts.
const WOUND_UP: f32 = 0.1;
/// Shorter substeps may then add the work of lifting the load by this share of an edge, in each step.
const WINDING: f32 = 0.01;
/// A stiffness counts as reached at this share of it.
const REACHED: f32 = 0.9;

impl Cloth {
    /// The longest substep in s that its material and its load allow.
    pub(super) fn wanted_substep(&mut self) -> f32 {
        let for_threads = if self.fabric.is_elastic() {
            // Something with no mass to go by may be pulling, which shows in the ballast.
            let (longest, exact) = self.elastic_substep(
                self.latest.load.mass,
                IN_USE * self.loading.ceiling * self.mean_level(),
            );
            longest.min(self.catching_substep().max(exact))
        } else {
            self.rigid_substep(self.body.contacts.burden).min(self.catching_substep())
        };
        for_threads.min(self.unstretched_substep())
    }

    /// The same with nothing on it but its own weight and the air.
    fn base_substep(&mut self) -> f32 {
        let for_threads = if self.fabric.is_elastic() {
            self.elastic_substep(0.0, 0.0).0
        } else {
            self.rigid_substep(0.0)
        };
        for_threads.min(self.unstretched_substep())
    }

    /// The same for all but its threads.
    fn unstretched_substep(&self) -> f32 {
        let for_bending = self.fabric.bending_substep().max(SHORTEST_CLOTH_SUBSTEP);
        for_bending.min(LONGEST_CLOTH_SUBSTEP)
    }

    pub(super) fn needed_substeps(&mut self, dt: f32) -> SubstepCount {
        if let Some(count) = self.settings.substeps() {
            return SubstepCount::new(count, count);
        }
        let mut longest = self.latest.wanted_h.min(self.body.longest_substep());
        if self.settings.self_collision() {
            longest = longest.min(self.body.folding_substep().max(SHORTEST_SUBSTEP));
        }
        let [base, wanted] =
            [self.base_substep(), longest].map(|it| clock::substeps(dt, it, MAX_SUBSTEPS));
        SubstepCount::new(base, wanted)
    }

    /// In one pass, an edge that carries `n` particles gives way by about `n·g·h²`. The `burden` of the bodies on the cloth,
    /// in N, counts as load that is shared among the threads.
    fn rigid_substep(&self, burden: f32) -> f32 {
        let (fabric, g) = (&self.fabric, self.latest.load.acceleration);
        let borne = burden / (fabric.cell_mass() * g * fabric.span);
        let sharing = if fabric.stays().is_empty() && fabric.mesh_stays.is_empty() {
            MESH_LOAD
        } else {
            STAYED_LOAD
        };
        let sagging = SAG_STRAIN * fabric.spacing / ((fabric.span / sharing + borne) * g);
        let shearing = fabric.cell_mass() / fabric.stiffness.shear;
        sagging.min(shearing).sqrt().max(SHORTEST_SUBSTEP)
    }

    /// The threads have to take up a held body's energy `E`. Each has a stiffness of about `μ/h²`:
    ///
    /// ```text
    /// E = ½·span·(μ/h²)·(strain·spacing)²
    /// ```
    fn catching_substep(&self) -> f32 {
        let (fabric, blow) = (&self.fabric, self.load_memory.blow);
        if blow == 0.0 {
            return f32::INFINITY;
        }
        let inertia = fabric.cell_mass() * self.affordable_mass() / self.settings.mass();
        let h = CATCHING_STRAINS[usize::from(fabric.is_elastic())]
            * fabric.spacing
            * (0.5 * fabric.span * inertia / blow).sqrt();
        let meets_others = self.settings.self_collision()
            || self.body.contacts.jostling.is_some()
            || self.latest.load.is_tied;
        let cost = if meets_others {
            8.0
        } else if fabric.weave.is_none() {
            2.0
        } else {
            1.0
        };
        h.max(cost * self.built as f32 / CATCHING_WORK).max(SHORTEST_CLOTH_SUBSTEP)
    }

    /// It gives the threads their modulus with no ballast, or what they need of it with the ballast that they can afford under
    /// a `load` in kg. They also reach the capacity that is `in_use`. Second comes the substep for no ballast.
    fn elastic_substep(&mut self, load: f32, in_use: f32) -> (f32, f32) {
        let (couplings, top, own) =
            (self.couplings(), self.fabric.stiffness.top(), self.settings.mass());
        let (for_load, affordable) = (self.needed_capacity(load), self.mass_under(load));
        let needed = top.min(in_use.max(for_load));
        let exact = STABLE / (couplings.typical * top);
        let ballasted = STABLE * affordable / (couplings.total * needed);
        // Where the modulus takes about all of the cloth's own mass, ballast would save little.
        let is_spared = needed < top || affordable > 2.0 * own;
        let is_loaded = in_use > for_load || load > own;
        let longest = if is_spared { exact.max(ballasted) } else { exact };
        (
            longest.sqrt().max(if is_loaded { SHORTEST_LOADED_SUBSTEP } else { SHORTEST_SUBSTEP }),
            exact.sqrt(),
        )
    }

    /// The modulus of its threads, or less if that keeps a `load` in kg within a small strain, in N/m.
    pub(super) fn needed_capacity(&self, load: f32) -> f32 {
        let own = self.settings.mass();
        let width = own / (self.fabric.density * self.fabric.size());
        self.fabric
            .stiffness
            .top()
            .min((own + load) * self.latest.load.acceleration / (width * SMALL_STRAIN))
    }

    /// The stiffness of a rigid thread goes with `1/h²`, and so does the energy of a stretch that it has already.
    pub(super) fn substeps_short_of_winding(&self, wants: usize, dt: f32) -> usize {
        let (h, fabric) = (self.latest.earlier_h, &self.fabric);
        let had = ((dt / h).round() as usize).max(1);
        let by_default = self.settings.substeps().is_none() && !fabric.is_elastic();
        if wants <= had || !by_default || self.strain() < WOUND_UP {
            return wants;
        }
        let own = self.settings.mass() * self.latest.gravity.length();
        let work = (self.latest.load.force + own) * WINDING * fabric.spacing;
        let most = had as f32 * (1.0 + work / self.energy_at(h)).sqrt();
        wants.min((most as usize).max(had))
    }

    /// Warns once if substeps of `h` are too long for a stiffness that the user has chosen.
    pub(super) fn warn_if_too_soft(&mut self, h: f32) {
        if self.has_warned || self.body.shortfall > 1.0 || !self.settings.has_chosen_material() {
            return;
        }
        let (fabric, stiffness) = (&self.fabric, self.fabric.stiffness);
        let share_at = |longest: f32| (longest / h) * (longest / h);
        let (stretch, shear) = match self.loading.couplings.filter(|_| fabric.is_elastic()) {
            Some(couplings) => {
                let affordable = STABLE * self.affordable_mass() / (couplings.total * h * h);
                let capacity = affordable.max(self.highest_ceiling(h));
                (capacity / stiffness.top(), fabric.laws[BIAS].reached(capacity))
            }
            None => (1.0, share_at((fabric.cell_mass() / stiffness.shear).sqrt())),
        };
        let stiffest = stiffness.stretch.map_or(0.0, |[weft, warp]| weft.max(warp));
        let shares = [
            ("stretch_stiffness", stiffest, stretch),
            ("bend_stiffness", stiffness.bend, share_at(fabric.bending_substep())),
            (
                "shear_stiffness",
                stiffness.shear,
                shear * stiffness.moduli()[BIAS] / stiffness.shear,
            ),
        ];
        if let Some((setting, wanted, share)) =
            shares.into_iter().find(|it| it.1 > 0.0 && it.2 < REACHED)
        {
            self.has_warned = true;
            tracing::warn!(
                name = self.name(),
                setting,
                wanted,
                reached = wanted * share,
                "a cloth is softer than it is set to be; give it more `substeps` or `effort`, or a wider spacing"
            );
        }
    }
}
