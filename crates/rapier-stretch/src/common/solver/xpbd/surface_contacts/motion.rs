//! Where the particles of a particle island go in one substep.

use super::common::collision::Surfaces;
use super::common::rapier::*;
use super::common::solver::xpbd::island::Deformable;

/// Every member's particles, one member after another, relative to the first member's origin.
#[derive(Clone, Debug, Default)]
pub struct SubstepMotion {
    /// At the start of the substep.
    pub start: Vec<Vector>,
    /// After their own constraints, and the contacts so far.
    pub now: Vec<Vector>,
    /// Where they began the substep in which the pairs were listed, and the move that most shared in it.
    listed: Vec<Vector>,
    drift: Vector,
    /// What the contacts have added to each, and which they have added to.
    shifts: Vec<Vector>,
    shifted: Vec<u32>,
}

impl SubstepMotion {
    pub fn read_start(&mut self, members: &[&mut dyn Deformable]) {
        read(members, &mut self.start);
        self.shifts.resize(self.start.len(), Vector::ZERO);
    }

    /// Returns the most that two particles have moved against each other along any axis.
    pub fn read_now(&mut self, members: &[&mut dyn Deformable]) -> f32 {
        read(members, &mut self.now);
        let moves = self.now.iter().zip(&self.start).map(|(&now, &start)| now - start);
        let (low, high) = moves.fold((Vector::MAX, Vector::MIN), |(low, high), moved| {
            (low.min(moved), high.max(moved))
        });
        (high - low).max_element()
    }

    /// For a new list: how far each particle is expected to go against the rest, in so many `substeps` like this one.
    pub fn expect(&mut self, substeps: f32) -> impl Iterator<Item = f32> {
        self.listed.clone_from(&self.start);
        let moves = self.now.iter().zip(&self.start).map(|(&now, &start)| now - start);
        let mean = moves.clone().sum::<Vector>() / self.now.len() as f32;
        // A few that fall on a pile leave it still.
        let gain: f32 =
            moves.clone().map(|it| it.abs().element_sum() - (it - mean).abs().element_sum()).sum();
        let drift = if gain > 0.0 { mean } else { Vector::ZERO };
        self.drift = drift;
        moves.map(move |it| it.distance(drift) * substeps)
    }

    /// Whether a list that is so many `substeps` old may lack a pair: two particles have moved against each other by more
    /// than the `margin`, or one has gone further than its own lesser `allowance` and a `tolerance`.
    pub fn has_outrun(
        &self,
        substeps: f32,
        margin: f32,
        (allowances, tolerance): (&[f32], f32),
    ) -> bool {
        let (mut low, mut high, mut outrun) = (Vector::MAX, Vector::MIN, false);
        for ((&now, &listed), &allowance) in self.now.iter().zip(&self.listed).zip(allowances) {
            let (moved, most) = (now - listed - self.drift * substeps, allowance + tolerance);
            (low, high) = (low.min(moved), high.max(moved));
            outrun |= (allowance < margin) & (moved.length_squared() > most * most);
        }
        outrun || (high - low).max_element() > margin
    }

    #[inline]
    pub fn shift(&mut self, particle: usize, by: Vector) {
        if self.shifts[particle] == Vector::ZERO {
            self.shifted.push(particle as u32);
        }
        self.shifts[particle] += by;
        self.now[particle] += by;
    }

    /// Hands the shifts to the members. The share `kept` of each becomes velocity.
    pub fn write(&mut self, members: &mut [&mut dyn Deformable], surfaces: &Surfaces, kept: f32) {
        for particle in self.shifted.drain(..) {
            let shift = std::mem::take(&mut self.shifts[particle as usize]);
            let body = members[surfaces.owners[particle as usize] as usize].body_mut();
            let slot = body.slot((particle - surfaces.member_of(particle).first) as usize);
            body.particles.shift(slot, shift.into(), kept);
        }
    }
}

pub fn move_particle(
    particle: u32,
    by: Vector,
    members: &mut [&mut dyn Deformable],
    surfaces: &Surfaces,
) {
    let body = members[surfaces.owners[particle as usize] as usize].body_mut();
    let slot = body.slot((particle - surfaces.member_of(particle).first) as usize);
    body.particles.set_position(slot, (body.local(slot) + by).into());
}

/// An inelastic impact between two members as wholes. The first is on the side of the `normal`.
pub fn stop_closing(pair: [u32; 2], normal: Vector, members: &mut [&mut dyn Deformable]) {
    let bodies = pair.map(|it| members[it as usize].body());
    let masses = bodies.map(|body| body.masses.iter().sum::<f32>());
    let [ours, theirs] = bodies.map(|body| Vector::from(body.particles.mean_velocity()));
    let closing = (theirs - ours).dot(normal).max(0.0) / (masses[0] + masses[1]);
    for (member, share) in pair.into_iter().zip([masses[1], -masses[0]]) {
        members[member as usize].body_mut().kick(normal * (closing * share));
    }
}

fn read(members: &[&mut dyn Deformable], points: &mut Vec<Vector>) {
    points.clear();
    for body in members.iter().map(|member| member.body()) {
        let shift = body.origin - members[0].body().origin;
        let locals = body.particles.positions(body.outer_slots().iter().map(|&slot| slot as usize));
        points.extend(locals.map(|local| Vector::from(local) + shift));
    }
}
