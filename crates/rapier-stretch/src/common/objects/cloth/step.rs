//! One step of a cloth.

use super::Cloth;
use super::common::collision::{ColliderSource, Interior};
use super::common::rapier::*;
use super::common::solver::xpbd::{Deformable, ParticleBody, XpbdSubstep};
use super::common::world::{Environment, SHORTEST_SUBSTEP, StretchEvent, narrow, wide};
use super::tethers::nearest_pins;
use crate::base::{EventKind, MAX_SUBSTEPS, STANDARD_GRAVITY, clock};
use crate::numerics::particles::{Particles, Tethers};

/// By default, substeps are short enough that the solver gives way by this strain at the top of a
/// hanging cloth, before the tethers take up most of it.
const SAG_STRAIN: f32 = 0.02;
/// With its stays, a grid carries this many times the load at about the same worst strain, and at
/// little over half the mean strain.
const STAYED_LOAD: f32 = 6.0;
/// By default, rigid threads give way by this strain under their `tear_force`.
const TEARING_STRAIN: f32 = 0.1;
/// The strains at which rigid and elastic threads let an unstoppable body through. They halve once it is on its way.
const YIELDING_STRAINS: [f32; 2] = [0.3, 2.0];
/// Past this strain, rigid threads hold energy that counts.
const WOUND_UP: f32 = 0.1;
/// Shorter substeps may then add the work of lifting the load by this share of an edge, in each step.
const WINDING: f32 = 0.01;
/// The longest default substep, in s.
const LONGEST_CLOTH_SUBSTEP: f32 = 1.0 / 600.0;

/// What the parts of a step hand on to each other.
#[derive(Clone, Debug, Default)]
pub(super) struct Progress {
    pub h: f32,
    /// The same in the step before.
    earlier_h: f32,
    pub gravity: Vector,
    /// The velocity that its damping leaves alone.
    pub drift: Vector,
    detach: Option<StretchEvent>,
    pins_move: bool,
    /// Those that the step began with. A tear outdates them, but they serve until its end.
    pub tethers: Option<Tethers<DIM>>,
    pub tear: Option<StretchEvent>,
    /// The strain that no loose thread tears below, from when it is first needed until a tear.
    pub safe_strain: Option<f32>,
}

impl Progress {
    /// Moves the particles as if they had no constraints, with `damping` towards the drift.
    pub fn predict(&self, particles: &mut Particles<DIM>, damping: f32, h: f32) {
        let acceleration = self.gravity + self.drift * (damping / (1.0 + damping * h));
        particles.predict(acceleration.into(), damping, h);
    }
}

impl Deformable for Cloth {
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

    fn is_fragile(&self) -> bool {
        self.settings.can_tear()
    }

    /// The stiffness of a rigid thread goes with `1/h²`, and so does the energy of a stretch that it has already.
    fn allowed_substeps(&self, wants: usize, dt: f32) -> usize {
        let (h, fabric) = (self.latest.earlier_h, &self.fabric);
        let had = (dt / h).round() as usize;
        let by_default = self.settings.substeps().is_none() && fabric.stiffness.stretch.is_none();
        if wants <= had || !by_default || self.strain() < WOUND_UP {
            return wants;
        }
        let own = self.settings.mass() * self.latest.gravity.length();
        let tied = self.body.tugs[0] * fabric.density * fabric.spacing * fabric.spacing;
        let work = (self.body.contacts.burden + own + tied) * WINDING * fabric.spacing;
        let most = had as f32 * (1.0 + work / self.energy_at(h)).sqrt();
        wants.min((most as usize).max(had))
    }

    fn pinned_bodies(&self, bodies: &mut Vec<RigidBodyHandle>) {
        bodies.extend(self.pins().filter_map(|pin| self.anchor(pin)?.body()));
    }

    fn begin_step(&mut self, environment: &Environment, colliders: ColliderSource<'_>) -> usize {
        let gravity = self.body.gravity(environment);
        let detach = self.locate_pins(environment, colliders);
        self.body.follow_bodies(environment, colliders);
        let pin_speed = self.aim_pins(environment, colliders);
        let mut tethers = self.tethers.take().unwrap_or_else(|| self.tie_tethers());
        tethers.follow_pins(&self.body.particles, self.body.origin.into(), pin_speed > 0.0);
        let led_speed = pin_speed.max(self.aim_max_distances(environment.dt));
        let slack = self.fabric.spacing + led_speed * environment.dt;
        self.body.contacts.let_go.watch(
            self.settings.can_tear().then(|| self.pins.keys().copied()).into_iter().flatten(),
        );
        self.body.find_contacts(environment, colliders, gravity, slack);
        self.unfold(environment.dt, environment.length_unit);
        self.feel_air(&environment.atmosphere, environment.length_unit);

        let (pins_move, tethers) = (pin_speed > 0.0, Some(tethers));
        self.latest = Progress {
            earlier_h: self.latest.h,
            gravity,
            drift: self.drift(),
            pins_move,
            tethers,
            detach,
            ..Progress::default()
        };
        self.needed_substeps(environment, gravity)
    }

    fn deform(&mut self, &XpbdSubstep { h, elapsed, .. }: &XpbdSubstep) {
        let particles = &mut self.body.particles;
        if let Some(air) = &mut self.air {
            self.fabric.blow(air, particles, &self.body.slots, h);
        }
        self.latest.predict(particles, self.settings.damping(), h);
        if let Some(tethers) = &self.latest.tethers {
            self.fabric.solve(particles, &self.settings, (tethers, elapsed + h), h);
        }
        if let Some(max_distances) = &self.max_distances {
            particles.solve_tethers(&max_distances.tethers, elapsed + h);
        }
    }

    fn settle(&mut self, substep: &XpbdSubstep) {
        self.body.solve_solids(substep);
        self.body.particles.settle(substep.h);
        self.latest.h = substep.h;
        self.give_way();
        // In the plane, untangling cannot help straining the threads.
        let is_forced = self.body.is_giving_way() || DIM == 2 && self.body.contacts.is_sliding;
        if !is_forced {
            self.tear_worst_thread();
        }
    }

    fn end_step(&mut self, dt: f32, emit: &mut dyn FnMut(StretchEvent)) {
        self.latest.detach.take().into_iter().for_each(&mut *emit);
        self.publish(self.latest.pins_move, dt);
        self.tethers = self.latest.tethers.take();
        if let Some(event) = self.latest.tear.take() {
            self.take_stock();
            emit(event);
        }
        if self.body.faulted {
            emit(StretchEvent::new(EventKind::Fault, &self.label, self.center()));
        }
    }
}

impl Cloth {
    /// In one pass, an edge that carries `n` particles gives way by about `n·g·h²`. The default
    /// substep keeps that small: at the top of a thread, and for cloth that can tear, at the most
    /// loaded pin. The wind counts as gravity, and the bodies on it as load shared among the threads. It
    /// also resolves the threads' own stiffness, where they have one.
    fn needed_substeps(&self, environment: &Environment, gravity: Vector) -> usize {
        if let Some(substeps) = self.settings.substeps() {
            return substeps;
        }
        let fabric = &self.fabric;
        let g = gravity.length().max(STANDARD_GRAVITY * environment.length_unit);
        let g = g.max(self.wind_load(environment));
        let mass = fabric.density * fabric.spacing * fabric.spacing;
        let firmness = fabric.firmness(&self.settings);
        let sagging = |strain: f32, load: f32| strain * firmness * fabric.spacing / (load * g);
        let borne = self.body.contacts.burden / (mass * g * fabric.span);
        let sharing = if fabric.stays(&self.settings).is_empty() { 1.0 } else { STAYED_LOAD };
        let mut h_squared = sagging(SAG_STRAIN, fabric.span / sharing + borne);
        if let Some(tear_strain) = self.settings.tear_strain() {
            let load = self.built.div_ceil(self.pins.len().max(1));
            h_squared = h_squared.min(sagging(0.2 * tear_strain, load as f32));
        }
        if let (Some(force), None) = (self.settings.tear_force(), fabric.stiffness.stretch) {
            h_squared = h_squared.min(TEARING_STRAIN * firmness * mass / (2.0 * force));
        }
        if let Some(stiffness) = fabric.stiffness.stretch {
            h_squared = h_squared.min(0.05 * mass / stiffness);
        }
        if self.settings.self_collision() {
            let h = self.body.folding_substep();
            h_squared = h_squared.min(h * h);
        }
        let longest = h_squared.sqrt().clamp(SHORTEST_SUBSTEP, LONGEST_CLOTH_SUBSTEP);
        clock::substeps(environment.dt, longest.min(self.body.longest_substep()), MAX_SUBSTEPS)
    }

    /// Lets go of the threads that an unstoppable body has overstretched against the pins.
    fn give_way(&mut self) {
        if !self.body.contacts.unstoppable || self.pins.is_empty() {
            return;
        }
        // A body that rams the middle of a cloth that can tear is meant to tear it.
        if self.settings.can_tear() && !self.body.is_past_stopping() {
            return;
        }
        let (limit, fabric) = (1.0 + self.yielding_strain(), &self.fabric);
        if fabric.worst_stretch(&self.body.particles, false) <= limit {
            return;
        }
        for ends in fabric.threads() {
            let slots = ends.map(|end| self.body.slot(end as usize));
            if self.body.local(slots[0]).distance(self.body.local(slots[1]))
                > limit * fabric.rest_length(ends)
            {
                slots.into_iter().for_each(|slot| self.body.let_go(slot));
            }
        }
    }

    /// It is well short of what would tear the cloth, and of its stretch limit.
    fn yielding_strain(&self) -> f32 {
        let (settings, stiffness) = (&self.settings, self.fabric.stiffness.stretch);
        let by_force =
            settings.tear_force().map(|force| stiffness.map_or(TEARING_STRAIN, |k| force / k));
        let limits =
            [settings.tear_strain(), by_force, settings.stretch_limit().map(|it| it - 1.0)];
        let usual = YIELDING_STRAINS[usize::from(stiffness.is_some())]
            * if self.body.is_past_stopping() { 0.5 } else { 1.0 };
        limits.into_iter().flatten().fold(usual, |least, limit| least.min(0.5 * limit))
    }

    /// The velocity that it has in common with its pins, or else with what it lies on. A `damping` that is set acts
    /// against the world.
    fn drift(&self) -> Vector {
        if self.settings.damping.is_some() {
            return Vector::ZERO;
        }
        let (body, mut common) = (&self.body, self.body.contacts.ground);
        self.led_pins().for_each(|pin| {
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

    /// Tethers leave room for all the stretch that the cloth is meant to have. Tight ones would carry
    /// the load that should tear it.
    pub(super) fn tie_tethers(&self) -> Tethers<DIM> {
        let room = match (self.settings.tear_strain(), self.fabric.stiffness.stretch) {
            _ if self.settings.tear_force().is_some() => f32::INFINITY,
            (Some(strain), _) => 1.0 + 1.1 * strain,
            (None, Some(_)) => self.settings.stretch_limit().unwrap_or(f32::INFINITY),
            (None, None) => 1.0,
        };
        if room.is_infinite() {
            return Tethers::new(&self.body.particles, []);
        }
        let slot = |index| self.body.slot(index);
        let tethers = nearest_pins(&self.fabric, self.led_pins())
            .map(|(index, pin, distance)| (slot(index), slot(pin), distance * room));
        Tethers::new(&self.body.particles, tethers)
    }
}
