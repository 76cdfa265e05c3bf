//! One step of a rope.

use super::super::StretchEvent;
use super::super::contact::{Scenery, Sweep};
use super::super::host::{Forces, RapierSets, StepContext};
use super::super::rapier::Vector;
use super::super::spring::{Detached, Ground, Law, Spring};
use super::Rope;
use super::chain::{Point, narrow, wide};
use super::chord::{chord_of, chord_pulls};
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
        self.chord.iter_mut().for_each(|chord| chord.read_joint(world));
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
        self.leave_tension_to_joint(world.dt().into());
        self.finish_ends(&law, world);
        self.publish();
        let (segment, event) = parting?;
        // Parting at a node adds no segment, so no load can grind a rope into ever more pieces.
        let before = match self.chain.segments.len() {
            1 => 0.5,
            count => f64::from(segment + 1 < count),
        };
        let mut piece = self.split(segment, before, world);
        (self.recoiling, piece.recoiling) = (true, true);
        Some((piece, event))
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
        let (in_rapier, rests) = self.follow_chord(law, h, progress);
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

        self.tension_error = self.measure_tension_error();
        let if_straight = chord_pulls(law, [before, chord_of(&self.chain)], rests, h);
        for (i, end) in self.ends.iter_mut().enumerate() {
            if let Some(end) = end {
                end.commit(&bdf, progress[1] - progress[0], solution.pulls[i], if_straight[i]);
            }
        }
    }

    fn is_finite(&self) -> bool {
        let finite = |point| narrow(point).length_squared().is_finite();
        self.chain.nodes.iter().all(|node| finite(node.position) && finite(node.motion.velocity))
            && self.ends.iter().flatten().all(|end| finite(end.pull))
    }

    fn finish_ends(&mut self, law: &Law, world: &mut RapierSets<'_>) {
        self.ends.iter_mut().flatten().for_each(|end| end.finish(world));
        let force = self.force();
        if let Some(chord) = &mut self.chord
            && chord.measure(world).is_ok()
        {
            chord.keep_awake(law, force, world);
        }
    }
}
