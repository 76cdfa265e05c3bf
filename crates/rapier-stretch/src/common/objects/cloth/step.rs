//! One step of a cloth.

use super::Cloth;
use super::common::collision::{ColliderSource, Interior};
use super::common::rapier::*;
use super::common::solver::xpbd::{Deformable, ParticleBody, XpbdSubstep};
use super::common::world::{Environment, StretchEvent, narrow, wide};
use super::load::Load;
use super::strength::RUNNING;
use super::tethers::nearest_pins;
use crate::base::operations::{GRID_PARTICLE, TRIANGLE};
use crate::base::{EventKind, Label, Meter, SubstepCount};
use crate::numerics::particles::{Particles, Pulls, Tethers};

/// The least and the greatest strain at which threads let an unstoppable body through. It halves once that is on its way.
const YIELDING_STRAINS: [f32; 2] = [0.3, 2.0];
/// Between those, elastic threads do so under the weight of this length of the cloth, in m.
const YIELDING_LENGTH: f32 = 1000.0;

/// What the parts of a step hand on to each other.
#[derive(Clone, Debug, Default)]
pub(super) struct Progress {
    pub h: f32,
    /// The same in the step before.
    pub earlier_h: f32,
    /// The longest that its material and its load allow.
    pub wanted_h: f32,
    pub gravity: Vector,
    pub load: Load,
    /// The velocity that it shares with what holds it.
    pub common: Vector,
    /// The rate at which its ballast alone is drawn to that, in 1/s.
    pub braking: f32,
    /// The velocity that its damping leaves alone.
    pub drift: Vector,
    detach: Option<StretchEvent>,
    pub pins_move: bool,
    /// Those that the step began with. A tear outdates them, but they serve until its end.
    pub tethers: Option<Tethers<DIM>>,
    pub tear: Option<StretchEvent>,
    /// The greatest of the weft and of the warp in this substep, as strains at the full modulus.
    pub tensions: [f32; 2],
    /// Of a mesh with rigid threads: the longest weft or warp that this substep has met.
    longest_fibre: Option<f32>,
    /// For how many more substeps it does not look for a place to tear.
    pub reprieve: u8,
    /// Scratch space.
    overdrawn: Vec<u32>,
}

impl Progress {
    /// Moves the particles as if they had no constraints, with `damping` towards the drift.
    pub fn predict(&self, particles: &mut Particles<DIM>, damping: f32, h: f32) {
        particles.predict(self.acceleration(damping, h).into(), damping, h);
    }

    /// Lets the `pulls` act, before that. Ballast is damped only against the common velocity.
    pub fn take_pulls(
        &self,
        particles: &mut Particles<DIM>,
        pulls: &Pulls<DIM>,
        damping: f32,
        h: f32,
    ) {
        let acceleration = self.acceleration(damping, h) * (1.0 + damping * h)
            - self.common * (damping + self.braking);
        particles.take_pulls(pulls, acceleration.into(), self.braking, h);
    }

    fn acceleration(&self, damping: f32, h: f32) -> Vector {
        self.gravity + self.drift * (damping / (1.0 + damping * h))
    }
}

impl Deformable for Cloth {
    fn label(&self) -> &Label {
        &self.label
    }

    fn body(&self) -> &ParticleBody {
        &self.body
    }

    fn body_mut(&mut self) -> &mut ParticleBody {
        &mut self.body
    }

    fn self_collision(&self) -> Option<&[Vector]> {
        self.settings.self_collision().then_some(&self.fabric.rest)
    }

    /// The outline of a net that is folded over says nothing of where its inside is.
    fn interior(&self) -> Interior {
        if DIM == 2 && !self.is_folded() { Interior::Filled } else { Interior::None }
    }

    /// Its contacts would hold a fold shut.
    fn is_limp(&self) -> bool {
        self.limpness > 0.5
    }

    fn has_ballast(&self) -> bool {
        self.loading.is_trimmed
    }

    fn is_fragile(&self) -> bool {
        self.settings.can_tear()
    }

    fn allowed_substeps(&self, wants: usize, dt: f32) -> usize {
        self.substeps_short_of_winding(wants, dt)
    }

    fn carry(&mut self, motion: Pose) {
        self.body.carry(motion);
        self.max_distances.iter_mut().for_each(|max_distances| max_distances.carry(motion));
        self.tethers.iter_mut().for_each(Tethers::forget_pins);
    }

    fn begin_step(
        &mut self,
        environment: &Environment,
        colliders: ColliderSource<'_>,
    ) -> SubstepCount {
        let gravity = self.body.gravity(environment);
        let detach = self.body.locate_pins(environment, colliders, &self.label);
        self.body.follow_bodies(environment, colliders);
        let pin_speed = self.body.aim_pins(environment, colliders);
        let is_repinned = std::mem::take(&mut self.body.is_repinned);
        let mut tethers =
            self.tethers.take().filter(|_| !is_repinned).unwrap_or_else(|| self.tie_tethers());
        tethers.follow_pins(&self.body.particles, self.body.origin.into(), pin_speed > 0.0);
        let led_speed = pin_speed.max(self.aim_max_distances(environment.dt));
        self.body.measure_stirring();
        let jerk = if self.max_distances.is_some() {
            led_speed
        } else {
            led_speed.min(2.0 * self.body.contacts.stirring)
        };
        let slack = self.fabric.spacing + jerk * environment.dt;
        self.body.contacts.let_go.watch(
            self.settings.can_tear().then(|| self.body.pins.keys().copied()).into_iter().flatten(),
        );
        self.body.find_contacts(environment, colliders, gravity, slack);
        self.unfold(environment.dt, environment.length_unit);
        self.feel_air(&environment.atmosphere, environment.length_unit);

        let (pins_move, tethers) = (pin_speed > 0.0, Some(tethers));
        let common = self.common_velocity();
        let load = self.weigh_load(environment, gravity, common);
        self.latest = Progress {
            earlier_h: self.latest.h,
            gravity,
            load,
            common,
            // A `damping` that is set acts against the world.
            drift: if self.settings.damping.is_some() { Vector::ZERO } else { common },
            pins_move,
            tethers,
            detach,
            overdrawn: std::mem::take(&mut self.latest.overdrawn),
            ..Progress::default()
        };
        if self.follow_calm(environment.dt) {
            let mut tethers = self.tie_tethers();
            tethers.follow_pins(&self.body.particles, self.body.origin.into(), pins_move);
            self.latest.tethers = Some(tethers);
        }
        self.latest.wanted_h = self.wanted_substep();
        self.needed_substeps(environment.dt)
    }

    fn own_work(&self) -> u64 {
        let woven = self.fabric.weave.as_ref().map_or(0, |weave| weave.grid.len());
        let once =
            GRID_PARTICLE * woven as u64 + TRIANGLE * self.fabric.loose.triangles.len() as u64;
        once * self.settings.iterations() as u64
    }

    fn deform(&mut self, substep @ &XpbdSubstep { h, elapsed, .. }: &XpbdSubstep) {
        if elapsed == 0.0 {
            self.latest.h = h;
            self.begin_loading(substep);
            self.warn_if_too_soft(h);
        }
        if let Some(air) = &mut self.air {
            self.fabric.blow(air, &mut self.body.particles, &self.body.slots, h);
        }
        self.bear_loads(substep);
        let particles = &mut self.body.particles;
        self.latest.predict(particles, self.settings.damping(), h);
        if let Some(tethers) = &self.latest.tethers {
            self.latest.longest_fibre =
                self.fabric.solve(particles, &self.settings, (tethers, elapsed + h), h);
        }
        if let Some(max_distances) = &self.max_distances {
            particles.solve_tethers(&max_distances.tethers, elapsed + h);
        }
    }

    fn settle(&mut self, substep: &XpbdSubstep, meter: &mut Meter) {
        self.body.solve_solids(substep);
        self.body.particles.settle(substep.h);
        self.since_tear = (self.since_tear + substep.h).min(RUNNING);
        self.give_way();
        // In the plane, untangling cannot help straining the threads.
        let is_forced = self.body.is_giving_way() || DIM == 2 && self.body.contacts.is_sliding;
        if !is_forced {
            self.tear_worst_place(|| meter.hurries(substep.progress()));
        }
    }

    fn end_step(&mut self, dt: f32, emit: &mut dyn FnMut(StretchEvent)) {
        self.latest.detach.take().into_iter().for_each(&mut *emit);
        self.body.publish_pinned(self.latest.pins_move, dt);
        self.feel_load();
        (self.tethers, self.body.is_repinned) = (self.latest.tethers.take(), false);
        if let Some(event) = self.latest.tear.take() {
            self.mend_after_tears();
            self.take_stock();
            emit(event);
        }
        if self.body.faulted {
            emit(StretchEvent::new(EventKind::Fault, &self.label, self.center()));
        }
    }
}

impl Cloth {
    /// Lets go of the threads that an unstoppable body has overstretched against the pins.
    fn give_way(&mut self) {
        if !self.body.contacts.unstoppable || self.body.pins.is_empty() {
            return;
        }
        // A body that rams the middle of a cloth that can tear is meant to tear it.
        if self.settings.can_tear() && !self.body.is_past_stopping() {
            return;
        }
        let (limit, fabric) = (1.0 + self.yielding_strain(), &self.fabric);
        let is_far_short = self.latest.longest_fibre.is_some_and(|it| it < 0.5 * (1.0 + limit));
        if is_far_short || fabric.worst_stretch(&self.body.particles, false) <= limit {
            return;
        }
        let mut overdrawn = std::mem::take(&mut self.latest.overdrawn);
        overdrawn.extend(
            fabric
                .threads()
                .filter(|it| 1.0 + self.strain_of(it) > limit)
                .flat_map(|it| it.corners),
        );
        overdrawn.drain(..).for_each(|corner| self.body.let_go(self.body.slot(corner as usize)));
        self.latest.overdrawn = overdrawn;
    }

    /// It is well short of what would tear the cloth, and of its stretch limit.
    fn yielding_strain(&self) -> f32 {
        let ([least, greatest], settings) = (YIELDING_STRAINS, &self.settings);
        let usual = (settings.weight_of(YIELDING_LENGTH) / self.fabric.stiffness.top())
            .clamp(least, greatest)
            * if self.body.is_past_stopping() { 0.5 } else { 1.0 };
        let limits =
            self.tearing_strains().into_iter().chain(settings.stretch_limit().map(|it| it - 1.0));
        limits.fold(usual, |least, limit| least.min(0.5 * limit))
    }

    /// The velocity that it has in common with its pins, or else with what it lies on.
    fn common_velocity(&self) -> Vector {
        let (body, mut common) = (&self.body, self.body.contacts.ground);
        self.body.led_pins().for_each(|pin| {
            common.add_driven(wide(body.particles.velocity(body.slot(pin)).into()))
        });
        if !common.is_driven() {
            common
                .add_mass(self.settings.mass().into(), wide(body.particles.mean_velocity().into()));
            let holds =
                |body: usize| self.body.contacts.body_pins.iter().any(|pin| pin.body == body);
            for (_, met) in body.met.all.iter().enumerate().filter(|&(place, _)| holds(place)) {
                common.add_mass(met.mass.into(), wide(met.path.linear));
            }
        }
        narrow(common.velocity())
    }

    /// Tethers leave room for all the stretch that the cloth is meant to have.
    pub(super) fn tie_tethers(&self) -> Tethers<DIM> {
        let limit = self.settings.stretch_limit().filter(|_| !self.settings.can_tear());
        let room = if self.fabric.is_elastic() { limit.unwrap_or(f32::INFINITY) } else { 1.0 };
        if room.is_infinite() {
            return Tethers::new(&self.body.particles, []);
        }
        let slot = |index| self.body.slot(index);
        let tethers = nearest_pins(&self.fabric, self.body.led_pins())
            .map(|(index, pin, distance)| (slot(index), slot(pin), distance * room));
        Tethers::new(&self.body.particles, tethers)
    }
}
