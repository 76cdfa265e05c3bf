//! A tied end of a rope, and how the rope and its body move each other.
//!
//! Rapier's step is the predictor and the rope's is the corrector. Before Rapier steps, the body is
//! given the force that the rope last pulled with. Afterwards the rope is solved with the body as its
//! last node, in one of two ways:
//!
//! - A body that only the rope holds has its step redone ([`Flight`]), which is exact for any masses.
//! - Any other body has contacts and joints that only Rapier knows. The rope's chord then acts in
//!   Rapier's step as a joint, the end follows the path that Rapier gave ([`Track`]), and the body
//!   gets the impulse that the force and the joint left out.

use super::super::anchor::{Anchor, Mover, Site};
use super::super::host::{Forces, RapierSets};
use super::super::rapier::*;
use super::super::space;
use super::chain::{Block, Point, narrow, wide};
use super::flight::{BodyState, Flight};
use super::solver::Tie;
use crate::STANDARD_GRAVITY;
use crate::bdf::Bdf;

/// A sleeping body wakes when the pull changes by this share of the pull and its own weight.
const WAKING_CHANGE: f64 = 0.002;

#[derive(Clone, Debug)]
pub(super) struct End {
    pub anchor: Anchor,
    /// The anchor, as last seen.
    pub site: Site,
    /// The anchor in `f64`, which stands for as long as it rounds to the site's position.
    point: Point,
    /// The rope's force on the anchor in the latest substep.
    pub pull: Point,
    /// Over the body's latest two waking steps, the latest first.
    means: [Pulls; 2],
    /// The body before Rapier's step, and the force and torque that it was given.
    start: Option<BodyState>,
    applied: (Vector, AngVector),
    mode: Mode,
    /// Of the step so far.
    running_mean: Pulls,
}

/// The rope's force on an anchor, and the part of it that a straight rope would give.
#[derive(Clone, Copy, Debug, Default)]
struct Pulls {
    whole: Point,
    chord: Point,
}

#[derive(Clone, Debug)]
enum Mode {
    Flight(Flight),
    Track(Track),
}

/// The path that Rapier gave the anchor, and the rope's correction to it.
#[derive(Clone, Copy, Debug, Default)]
struct Track {
    from: Point,
    to: Point,
    /// How far the middle of the path is from the middle of the line.
    bulge: Point,
    /// Zero for an anchor that the rope cannot move.
    mobility: Block,
    /// The force that Rapier applied for the rope in the current substep.
    applied: Point,
    /// The integral over time of the force that Rapier did not apply, and the integral of that.
    impulse: Point,
    impulse_integral: Point,
}

/// The anchor's inverse mass, as a matrix.
pub(super) fn mobility(mover: &Mover) -> Block {
    let matrix = Block::from_columns(&Vector::AXES.map(|axis| wide(mover.response(axis))));
    (matrix + matrix.transpose()) * 0.5
}

impl End {
    pub fn new(anchor: Anchor, site: Site) -> Self {
        Self {
            anchor,
            site,
            point: wide(site.position),
            pull: Point::zeros(),
            means: Default::default(),
            start: None,
            applied: Default::default(),
            mode: Mode::Track(Track::default()),
            running_mean: Pulls::default(),
        }
    }

    /// Takes note of where the anchor is now, and returns how far it has moved.
    pub fn move_to(&mut self, site: Site) -> Point {
        let before = self.point;
        if site.position != self.site.position {
            self.point = wide(site.position);
        }
        self.site = site;
        self.point - before
    }

    /// Whether its body has a contact, or more than the rope's `own_joints`.
    pub fn is_held(&self, world: &RapierSets<'_>, own_joints: usize) -> bool {
        self.site.mover.is_some_and(|Mover { body, .. }| {
            world.multibody_joints.rigid_body_link(body).is_some()
                || world.jointed(body).nth(own_joints).is_some()
                || world.touching(body).next().is_some()
        })
    }

    /// Gives the body the rope's expected pull for Rapier's step, less the chord's if that `acts`.
    pub fn predict(
        &mut self,
        chord_acts: bool,
        held: bool,
        world: &RapierSets<'_>,
        forces: &mut Forces,
    ) {
        self.start = self.site.mover.map(|mover| BodyState::of(&world.bodies[mover.body]));
        self.applied = Default::default();
        let Some(mover) = self.site.awake() else { return };
        // A jolt is not worth repeating, so the smaller of two steps' forces is taken.
        let [a, b] = self.means.map(|mean| mean.whole - mean.chord * f64::from(chord_acts));
        let force = if a.norm_squared() < b.norm_squared() { a } else { b };
        // A step that will be redone needs no torque.
        let arm = if chord_acts || held { mover.arm } else { Vector::ZERO };
        let (force, torque) = (narrow(force), space::moment(arm, narrow(force)));
        if forces.add_force(mover.body, force).is_ok() {
            self.applied.0 = force;
        }
        if arm != Vector::ZERO && forces.add_torque(mover.body, torque).is_ok() {
            self.applied.1 = torque;
        }
    }

    /// After Rapier's step: chooses how to follow it. The end's node is at `node`, and the anchor is
    /// now at `site`. `may_fly` says that the rope's own joint took no part.
    pub fn begin(
        &mut self,
        node: Point,
        site: Site,
        may_fly: bool,
        own_joints: usize,
        world: &RapierSets<'_>,
    ) {
        let (dt, turned) = (world.dt(), site.velocity - self.site.velocity);
        self.move_to(site);
        self.running_mean = Pulls::default();

        if let (Some(mover), Some(start)) = (site.awake(), self.start) {
            let body = &world.bodies[mover.body];
            if may_fly
                && !body.is_soft_frame()
                && !self.is_held(world, own_joints)
                && start.flew_to(body, dt)
            {
                let previous = match self.mode {
                    Mode::Flight(flight) => Some(flight),
                    Mode::Track(_) => None,
                };
                let local = self.anchor.local();
                self.mode = Mode::Flight(Flight::redo(
                    previous,
                    start,
                    (body, mover),
                    local,
                    self.applied,
                    dt,
                ));
                return;
            }
        }

        // Other ropes on the body make their corrections blind to ours, so each gets a share of its mass.
        let shared_mobility =
            |mover: Mover| mobility(&mover) * world.jointed(mover.body).count().max(1) as f64;
        // A swing bends the path sideways. A change of speed along it may have been a sudden stop,
        // which a parabola would overshoot.
        let line = self.point - node;
        let along = line.try_normalize(0.0).unwrap_or_default();
        let bulge = wide(turned) * (-f64::from(dt) / 8.0);
        self.mode = Mode::Track(Track {
            from: node,
            to: self.point,
            bulge: (bulge - along * along.dot(&bulge)).cap_magnitude(0.25 * line.norm()),
            mobility: site.awake().map(shared_mobility).unwrap_or_default(),
            ..Track::default()
        });
    }

    /// Where Rapier had the anchor when the share `progress` of the step was done.
    pub fn on_track(&self, progress: f64) -> Option<Point> {
        match &self.mode {
            Mode::Track(track) => Some(track.at(progress)),
            Mode::Flight(_) => None,
        }
    }

    /// How the anchor holds the rope in the substep that ends at `progress`. In Rapier's step the chord
    /// then pulled it with `chord_pull`.
    pub fn tie(&mut self, bdf: &Bdf, progress: f64, chord_pull: Point) -> Tie {
        match &mut self.mode {
            Mode::Flight(flight) => flight.tie(bdf, self.pull),
            Mode::Track(track) => {
                let h = bdf.h;
                track.applied = wide(self.applied.0) + chord_pull;
                let owed = track.impulse_integral + (track.impulse - track.applied * h) * h;
                Tie {
                    target: track.at(progress) + track.mobility * owed,
                    compliance: track.mobility * (h * h),
                }
            }
        }
    }

    /// Ends a substep, the `share` of the step, in which the rope pulled with `pull`, and a straight one would have with `chord_pull`.
    pub fn commit(&mut self, bdf: &Bdf, share: f64, pull: Point, chord_pull: Point) {
        self.pull = pull;
        self.running_mean.whole += pull * share;
        self.running_mean.chord += chord_pull * share;
        match &mut self.mode {
            Mode::Flight(flight) => flight.commit(bdf, pull),
            Mode::Track(track) => {
                track.impulse += (pull - track.applied) * bdf.h;
                track.impulse_integral += track.impulse * bdf.h;
            }
        }
    }

    /// The mean force, over the step so far, that Rapier did not apply; and that a straight rope would not.
    pub fn surplus(&self, dt: f64) -> Option<[Point; 2]> {
        match &self.mode {
            Mode::Track(track) => {
                Some([track.impulse / dt, self.running_mean.whole - self.running_mean.chord])
            }
            Mode::Flight(_) => None,
        }
    }

    /// Takes these amounts off the two forces of [`surplus`](Self::surplus).
    pub fn forgo(&mut self, [unapplied, beyond_chord]: [Point; 2], dt: f64) {
        if let Mode::Track(track) = &mut self.mode {
            track.impulse -= unapplied * dt;
            self.running_mean.chord += beyond_chord;
        }
    }

    /// Ends the step: corrects the body, or wakes it if the pull is no longer what it fell asleep under.
    pub fn finish(&mut self, world: &mut RapierSets<'_>) {
        let Some(mover) = self.site.mover else { return };
        if mover.asleep {
            let weight = world.bodies[mover.body].mass() * STANDARD_GRAVITY * world.length_unit();
            let allowed = WAKING_CHANGE * (self.means[0].whole.norm() + f64::from(weight));
            if (self.running_mean.whole - self.means[0].whole).norm() > allowed {
                world.wake(mover.body);
            }
            return;
        }
        self.means = [self.running_mean, self.means[0]];

        let body = &mut world.bodies[mover.body];
        match &mut self.mode {
            Mode::Flight(flight) => {
                flight.write(body);
                self.point = flight.anchor();
            }
            Mode::Track(track) if mover.response(narrow(track.impulse)).is_finite() => {
                body.apply_impulse_at_point(narrow(track.impulse), self.site.position, false);
            }
            Mode::Track(_) => {}
        }
        self.site = self.anchor.locate(world).unwrap_or(self.site);
    }

    /// Forgets the pull, when the rope stops acting or changes all at once.
    pub fn let_go(&mut self, world: &mut RapierSets<'_>) {
        self.means = Default::default();
        self.anchor.body().into_iter().for_each(|body| world.wake(body));
    }
}

impl Track {
    fn at(&self, progress: f64) -> Point {
        self.from.lerp(&self.to, progress) + self.bulge * (4.0 * progress * (1.0 - progress))
    }
}
