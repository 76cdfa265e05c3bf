//! The particles of cloth and soft bodies that a solve moves.

use super::super::super::crowd::Deformable;
use super::super::math::{Point, narrow, wide};
use super::super::solver::{Port, System};

/// In one substep, ties pull a particle away from its neighbours by at most this share of an edge.
const TUG_STRAIN: f32 = 0.1;
/// The shortest substep that they can ask for, in s.
const SHORTEST_SUBSTEP: f32 = 1.0 / 7680.0;
/// A tug is forgotten once it is this many times the latest. A change of substep jolts what is loaded, and
/// that must not be enough to change it back.
const TUG_MEMORY: f32 = 8.0;
/// The rate at which it then fades, in 1/s. A load that bounces will be back.
const FADING: f32 = 2.0;

/// The particle `index` of one of a group's swarms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Particle {
    pub member: usize,
    pub index: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Bead {
    particle: Particle,
    /// Only a particle that is tied is among the unknowns.
    tied: bool,
    pub port: Port,
    /// At the start of the substep, and after its swarm's own constraints.
    pub start: Point,
    pub coast: Point,
    /// How far a force of 1 N moves it in the substep: `h²/m`. It is zero for a pin.
    pub compliance: f64,
    /// How many contacts press on it.
    pub shares: u32,
    /// What the substep adds to `coast`.
    pub moved: Point,
}

#[derive(Clone, Debug, Default)]
pub struct Beads {
    /// In the order of their particles.
    pub all: Vec<Bead>,
}

/// Once a step.
impl Beads {
    pub fn clear(&mut self) {
        self.all.clear();
    }

    pub fn add(&mut self, particle: Particle, tied: bool) {
        let (zero, port) = (Point::zeros(), Port::Fixed);
        self.all.push(Bead {
            particle,
            tied,
            port,
            start: zero,
            coast: zero,
            compliance: 0.0,
            shares: 0,
            moved: zero,
        });
    }

    pub fn sort(&mut self) {
        self.all.sort_unstable_by_key(|bead| (bead.particle, !bead.tied));
        self.all.dedup_by_key(|bead| bead.particle);
    }

    /// The place of a particle that has been added.
    pub fn find(&self, particle: Particle) -> usize {
        self.all.partition_point(|bead| bead.particle < particle)
    }

    /// The longest substep that the ties allow in a step of `dt`. A force `F` moves a particle by `F·h²/m`
    /// before its edges answer. It is halved as often as needed, and so seldom changes.
    pub fn longest_substep(members: &mut [&mut dyn Deformable], dt: f32) -> f32 {
        let mut longest = dt;
        for swarm in members.iter_mut().map(|member| member.swarm_mut()) {
            let [held, latest] = swarm.tugs;
            let tug = if held > TUG_MEMORY * latest {
                held / (1.0 + FADING * dt)
            } else {
                held.max(latest)
            };
            swarm.tugs = [tug, 0.0];
            while longest > SHORTEST_SUBSTEP && tug * longest * longest > TUG_STRAIN * swarm.spacing
            {
                longest *= 0.5;
            }
        }
        longest
    }
}

/// Once a substep.
impl Beads {
    /// Before the swarms move.
    pub fn note_starts(&mut self, members: &[&mut dyn Deformable]) {
        self.all.iter_mut().for_each(|bead| bead.start = position(bead.particle, members));
    }

    /// After their own constraints have moved them in a substep of `h`.
    pub fn note_coasts(&mut self, members: &[&mut dyn Deformable], h: f64) {
        for bead in &mut self.all {
            let swarm = members[bead.particle.member].swarm();
            let inv_mass = swarm.particles.inv_mass(swarm.slot(bead.particle.index));
            (bead.coast, bead.moved) = (position(bead.particle, members), Point::zeros());
            bead.compliance = f64::from(inv_mass) * h * h;
        }
    }

    pub fn take_slots(&mut self, slots: &mut usize) {
        for bead in &mut self.all {
            let free = bead.tied && bead.compliance > 0.0;
            bead.port = if free { Port::Free(*slots) } else { Port::Fixed };
            *slots += usize::from(free);
        }
    }

    pub fn assemble(&self, system: &mut System) {
        for bead in &self.all {
            if let Port::Free(slot) = bead.port {
                system.add_inertia(
                    slot,
                    -system.total(slot) / bead.compliance,
                    1.0 / bead.compliance,
                );
            }
        }
    }

    pub fn commit(&mut self, system: &System) {
        for bead in &mut self.all {
            bead.moved = bead.solved_move(system);
        }
    }

    /// Moves the particles as the substep of `h` has solved.
    pub fn write(&self, members: &mut [&mut dyn Deformable], h: f32) {
        for bead in self.all.iter().filter(|bead| bead.moved != Point::zeros()) {
            let (swarm, moved) = (members[bead.particle.member].swarm_mut(), narrow(bead.moved));
            let slot = swarm.slot(bead.particle.index);
            swarm.particles.set_position(slot, (swarm.local(slot) + moved).into());
            swarm.tugs[1] = swarm.tugs[1].max(moved.length() / (h * h));
        }
    }
}

impl Bead {
    pub fn solved_move(&self, system: &System) -> Point {
        if let Port::Free(slot) = self.port { system.total(slot) } else { Point::zeros() }
    }
}

fn position(Particle { member, index }: Particle, members: &[&mut dyn Deformable]) -> Point {
    let swarm = members[member].swarm();
    wide(swarm.origin) + wide(swarm.local(swarm.slot(index)))
}
