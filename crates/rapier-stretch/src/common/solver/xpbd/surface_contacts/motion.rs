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

    pub fn shift(&mut self, particle: usize, by: Vector) {
        if self.shifts[particle] == Vector::ZERO {
            self.shifted.push(particle as u32);
        }
        self.shifts[particle] += by;
        self.now[particle] += by;
    }

    /// Hands the shifts to the members.
    pub fn write(&mut self, members: &mut [&mut dyn Deformable], surfaces: &Surfaces) {
        for particle in self.shifted.drain(..) {
            let shift = std::mem::take(&mut self.shifts[particle as usize]);
            move_particle(particle, shift, members, surfaces);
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
        points.extend(body.slots.iter().map(|&slot| body.local(slot as usize) + shift));
    }
}
