//! One step of a rope.

use super::super::StretchEvent;
use super::super::contact::{Scenery, Sweep};
use super::super::host::{Forces, RapierSets, StepContext};
use super::super::rapier::Vector;
use super::super::spring::{Detached, Ground, Law, Spring};
use super::Rope;
use super::chain::{Chain, Point, narrow, wide};
use crate::bdf::Bdf;
use crate::check::MAX_SUBSTEPS;
use crate::{EventKind, clock};

/// In s.
const LONGEST_SUBSTEP: f32 = 1.0 / 240.0;

/// Before Rapier's step.
impl Rope {
    pub(crate) fn prepare(
        &mut self,
        ground: &mut Ground,
        world: &mut RapierSets<'_>,
        forces: &mut Forces,
        mut emit: impl FnMut(StretchEvent),
    ) {
        if self.faulted {
            return;
        }
        if let Some(chord) = &mut self.chord {
            chord.attach(self.label.user_data, ground, world);
        }
        self.follow_teleports(world, &mut emit);

        let own_joints = self.own_joints();
        let held = self
            .ends
            .each_ref()
            .map(|end| end.as_ref().is_some_and(|e| e.is_held(world, own_joints)));
        let law = self.chord_law();
        let chord_acts = own_joints > 0 && held.contains(&true);
        if let Some(chord) = &mut self.chord {
            chord.law = chord_acts.then_some(law);
        }
        for (end, held) in self.ends.iter_mut().zip(held) {
            if let Some(end) = end {
                end.predict(chord_acts, held, world, forces);
            }
        }
    }

    pub(crate) fn chord_mut(&mut self) -> Option<&mut Spring> {
        self.chord.as_mut()
    }

    /// Lets go of anchors that are gone, and carries the rope along with those that the game has moved.
    fn follow_teleports(
        &mut self,
        world: &mut RapierSets<'_>,
        emit: &mut impl FnMut(StretchEvent),
    ) {
        self.detach_lost_ends(world, emit);
        let moves = self.ends.each_mut().map(|end| {
            let end = end.as_mut()?;
            Some(end.move_to(end.anchor.locate(world)?))
        });
        let moves = [moves[0].or(moves[1]), moves[1].or(moves[0])].map(Option::unwrap_or_default);
        if moves != [Point::zeros(); 2] {
            self.chain.carry(moves);
        }
    }

    fn detach_lost_ends(
        &mut self,
        world: &mut RapierSets<'_>,
        emit: &mut impl FnMut(StretchEvent),
    ) {
        for end in 0..2 {
            if self.ends[end].as_ref().is_some_and(|end| end.anchor.locate(world).is_none()) {
                self.detach(end, world, emit);
            }
        }
        if let Some(Err(Detached)) = self.chord.as_mut().map(|chord| chord.measure(world)) {
            self.detach(1, world, emit);
        }
    }

    fn detach(
        &mut self,
        end: usize,
        world: &mut RapierSets<'_>,
        emit: &mut impl FnMut(StretchEvent),
    ) {
        self.withdraw(world);
        (self.ends[end], self.chord) = (None, None);
        emit(StretchEvent::new(
            EventKind::Detach,
            &self.label,
            self.points[self.chain.end_node(end)],
        ));
    }

    fn own_joints(&self) -> usize {
        usize::from(self.chord.as_ref().is_some_and(Spring::has_joint))
    }

    /// The rope as a link between its ends. A rope is never shorter than its chord, so it pulls at least
    /// this hard. A rod pushes through its chord too, while it is straight.
    fn chord_law(&self) -> Law {
        let chain = &self.chain;
        let (built, material) = (chain.built_length(), chain.material);
        let straight = || chain.length() - chord_of(chain).norm() < 1e-5 * built;
        let elastic_limit = self.strength.elastic_limit(chain.plastic);
        Law {
            rest: (built * (1.0 + chain.plastic)) as f32,
            stiffness: (material.rigidity / built) as f32,
            damping: (material.lag * material.rigidity / built) as f32,
            tension_only: !(material.rod && straight()),
            yield_force: elastic_limit.map(|strain| (material.rigidity * strain) as f32),
        }
    }
}

/// After Rapier's step.
impl Rope {
    /// If the rope breaks, returns the piece at `to` and the event that is to name it.
    pub(crate) fn step(
        &mut self,
        step: &mut StepContext<'_>,
        mut emit: impl FnMut(StretchEvent),
    ) -> Option<(Self, StretchEvent)> {
        if self.faulted {
            return None;
        }
        let _span = tracing::debug_span!("stretch.rope", name = self.name()).entered();
        let gravity =
            step.gravity_at(self.points[self.points.len() / 2]) * self.sheath.surface.gravity_scale;
        let world = &mut step.world;
        self.detach_lost_ends(world, &mut emit);
        let law = self.chord_law();
        self.begin_ends(world);
        self.find_contacts(world, gravity);

        let substeps = clock::substeps(world.dt(), LONGEST_SUBSTEP, MAX_SUBSTEPS);
        let h = f64::from(world.dt()) / substeps as f64;
        let mut parting = None;
        for substep in 0..substeps {
            let progress = [substep, substep + 1].map(|done| done as f64 / substeps as f64);
            self.substep(&law, wide(gravity), h, progress);
            self.flow(&mut emit);
            parting = parting.or_else(|| self.overloaded_segment());
        }

        if !self.is_finite() {
            self.withdraw(world);
            self.faulted = true;
            emit(StretchEvent::new(EventKind::Fault, &self.label, self.center()));
            return None;
        }
        self.finish_ends(&law, world);
        self.publish();
        parting.map(|(segment, event)| (self.split(segment, 0.5, world), event))
    }

    fn begin_ends(&mut self, world: &RapierSets<'_>) {
        let may_fly = match (&self.chord, &self.ends) {
            (_, [Some(a), Some(b)]) if a.anchor.body() == b.anchor.body() => false,
            (chord, _) => !chord.as_ref().is_some_and(Spring::is_engaged),
        };
        let own_joints = self.own_joints();
        for (index, end) in self.ends.iter_mut().enumerate() {
            if let Some(end) = end {
                let node = self.chain.nodes[self.chain.end_node(index)].position;
                let site = end.anchor.locate(world).unwrap_or(end.site);
                end.begin(node, site, may_fly, own_joints, world);
            }
        }
    }

    fn find_contacts(&mut self, world: &RapierSets<'_>, gravity: Vector) {
        // A jerk on an end can set any node moving as fast as that end.
        let end_speed =
            self.ends.iter().flatten().map(|end| end.site.velocity.length()).fold(0.0, f32::max);
        let sweep = Sweep {
            dt: world.dt(),
            radius: self.sheath.radius,
            slack: 0.5 * self.chain.segments[0].built as f32 + end_speed * world.dt(),
            gravity,
        };
        let tied = self.ends.each_ref().map(|end| end.as_ref().map(|end| end.anchor.body()));
        let (scenery, unit) = (Scenery::World(world), world.length_unit());
        self.contacts.find(&mut self.chain, &self.sheath, tied, &sweep, scenery, unit);
    }

    /// Advances from the share `progress[0]` of the step to `progress[1]`.
    fn substep(&mut self, law: &Law, gravity: Point, h: f64, progress: [f64; 2]) {
        let bdf = Bdf::new(h, self.chain.previous_substep);
        let tracked = |progress| {
            let [a, b] = self.ends.each_ref().map(|end| end.as_ref()?.on_track(progress));
            Some(b? - a?)
        };
        let in_rapier =
            match (self.chord.as_ref().filter(|c| c.is_engaged()), progress.map(tracked)) {
                (Some(_), [Some(before), Some(after)]) => {
                    chord_pulls(law, &self.chain, before, after, h)
                }
                _ => [Point::zeros(); 2],
            };
        let ties =
            [0, 1].map(|i| Some(self.ends[i].as_mut()?.tie(&bdf, progress[1], in_rapier[i])));

        let before = chord_of(&self.chain);
        let solution =
            self.solver.substep(&mut self.chain, ties, &mut self.contacts.all, gravity, &bdf);
        if !solution.converged && !std::mem::replace(&mut self.warned, true) {
            tracing::warn!(
                name = self.name(),
                "a rope's solve did not converge; its motion is approximate"
            );
        }

        let if_straight = chord_pulls(law, &self.chain, before, chord_of(&self.chain), h);
        for (i, end) in self.ends.iter_mut().enumerate() {
            if let Some(end) = end {
                end.commit(&bdf, solution.pulls[i], if_straight[i]);
            }
        }
    }

    fn flow(&mut self, emit: &mut impl FnMut(StretchEvent)) {
        if self.strength.yield_strain.is_none() {
            return;
        }
        let (segment, strain) = self.most_strained();
        let flow = self.strength.flow(strain, self.chain.plastic);
        self.chain.flow(flow);
        if flow > 0.0 && !std::mem::replace(&mut self.yielded, true) {
            emit(self.event_at(EventKind::Yield, segment, strain));
        }
    }

    /// Stops the most strained segment from pulling, if it is past the rope's strength.
    fn overloaded_segment(&mut self) -> Option<(usize, StretchEvent)> {
        self.strength.break_strain.or(self.strength.break_force)?;
        let (segment, strain) = self.most_strained();
        let tension = self.chain.segments[segment].tension;
        self.strength.breaks(strain as f32, tension as f32).then(|| {
            let event = self.event_at(EventKind::Break, segment, strain);
            let broken = &mut self.chain.segments[segment];
            (broken.broken, broken.tension) = (true, 0.0);
            (segment, event)
        })
    }

    /// The most strained segment, and its strain against its length as built.
    fn most_strained(&self) -> (usize, f64) {
        let segments = self.chain.segments.iter().enumerate().filter(|(_, s)| !s.broken);
        let elastic = segments.map(|(i, segment)| (i, segment.extension / segment.built));
        let (segment, elastic) = elastic.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, 0.0));
        (segment, elastic + self.chain.plastic)
    }

    fn event_at(&self, kind: EventKind, segment: usize, strain: f64) -> StretchEvent {
        let middle = self.chain.nodes[segment].position + self.chain.span(segment) * 0.5;
        let tension = self.chain.segments[segment].tension;
        StretchEvent::new(kind, &self.label, narrow(middle))
            .under_load(strain as f32, tension as f32)
    }

    fn is_finite(&self) -> bool {
        let finite = |point| narrow(point).length_squared().is_finite();
        self.chain.nodes.iter().all(|node| finite(node.position) && finite(node.motion.velocity))
            && self.ends.iter().flatten().all(|end| finite(end.pull))
    }

    fn finish_ends(&mut self, law: &Law, world: &mut RapierSets<'_>) {
        self.ends.iter_mut().flatten().for_each(|end| end.finish(world));
        if let Some(chord) = &mut self.chord
            && chord.measure(world).is_ok()
        {
            chord.read_joint(world);
            chord.keep_awake(law, world);
        }
    }
}

/// From the first node to the last.
fn chord_of(chain: &Chain) -> Point {
    chain.nodes[chain.end_node(1)].position - chain.nodes[0].position
}

/// The forces on both ends from `law`, as the chord goes from `before` to `after` in `h` seconds.
fn chord_pulls(law: &Law, chain: &Chain, before: Point, after: Point, h: f64) -> [Point; 2] {
    let least = if law.tension_only { 0.0 } else { f64::NEG_INFINITY };
    let rest = chain.built_length() * (1.0 + chain.plastic);
    let [before, now] = [before, after].map(|chord| (chord.norm() - rest).max(least));
    let tension = f64::from(law.stiffness) * now + f64::from(law.damping) * (now - before) / h;
    let tension = tension.max(least).min(law.yield_force.map_or(f64::INFINITY, f64::from));
    let pull = after.try_normalize(0.0).unwrap_or_default() * tension;
    [pull, -pull]
}
