//! Proxies: the particles of cloths and soft bodies, as the implicit solver moves them.

use super::common::collision::ParticleRef;
use super::common::solver::implicit::{PointJacobian, System};
use super::common::solver::xpbd::Deformable;
use super::common::world::{Point, narrow, wide};

#[derive(Clone, Copy, Debug)]
pub struct Proxy {
    particle: ParticleRef,
    /// Only a particle that is tied is among the unknowns.
    tied: bool,
    pub jacobian: PointJacobian,
    /// At the start of the substep, and after its particle body's own constraints.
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
pub struct ParticleProxies {
    /// In the order of their particles.
    pub all: Vec<Proxy>,
    /// The places of those that are tied.
    tied: Vec<usize>,
    /// The most that any can have moved since the step began. It is `None` before the first substep.
    pub strayed: Option<f64>,
}

/// Once a step.
impl ParticleProxies {
    pub fn clear(&mut self) {
        self.all.clear();
        self.strayed = None;
    }

    pub fn add(&mut self, particle: ParticleRef, tied: bool) {
        let (zero, jacobian) = (Point::zeros(), PointJacobian::Fixed);
        self.all.push(Proxy {
            particle,
            tied,
            jacobian,
            start: zero,
            coast: zero,
            compliance: 0.0,
            shares: 0,
            moved: zero,
        });
    }

    pub fn sort(&mut self) {
        self.all.sort_unstable_by_key(|proxy| (proxy.particle, !proxy.tied));
        self.all.dedup_by_key(|proxy| proxy.particle);
        self.tied.clear();
        self.tied.extend((0..self.all.len()).filter(|&it| self.all[it].tied));
    }

    /// The place of a particle that has been added.
    pub fn find(&self, particle: ParticleRef) -> usize {
        self.all.partition_point(|proxy| proxy.particle < particle)
    }
}

/// Once a substep.
impl ParticleProxies {
    /// Before the particle bodies move.
    pub fn note_starts(&mut self, members: &[&mut dyn Deformable]) {
        let mut squared = 0.0_f64;
        for proxy in &mut self.all {
            let start = position(proxy.particle, members);
            squared =
                squared.max((start - std::mem::replace(&mut proxy.start, start)).norm_squared());
        }
        self.strayed = Some(self.strayed.map_or(0.0, |it| it + squared.sqrt()));
    }

    /// After their own constraints have moved them in a substep of `h`.
    pub fn note_coasts(&mut self, members: &[&mut dyn Deformable], h: f64) {
        for proxy in &mut self.all {
            let body = members[proxy.particle.member].body();
            let inv_mass = body.particles.inv_mass(body.slot(proxy.particle.index));
            (proxy.coast, proxy.moved) = (position(proxy.particle, members), Point::zeros());
            proxy.compliance = f64::from(inv_mass) * h * h;
        }
    }

    pub fn take_slots(&mut self, slots: &mut usize) {
        for &place in &self.tied {
            let proxy = &mut self.all[place];
            let free = proxy.compliance > 0.0;
            proxy.jacobian = if free { PointJacobian::Free(*slots) } else { PointJacobian::Fixed };
            *slots += usize::from(free);
        }
    }

    pub fn assemble(&self, system: &mut System) {
        for proxy in self.tied.iter().map(|&it| &self.all[it]) {
            if let PointJacobian::Free(slot) = proxy.jacobian {
                system.add_inertia(
                    slot,
                    -system.total(slot) / proxy.compliance,
                    1.0 / proxy.compliance,
                );
            }
        }
    }

    pub fn commit(&mut self, system: &System) {
        for &place in &self.tied {
            self.all[place].moved = self.all[place].solved_move(system);
        }
    }

    /// Moves the particles as the substep of `h` has solved.
    pub fn write(&self, members: &mut [&mut dyn Deformable], h: f32) {
        for proxy in self.all.iter().filter(|proxy| proxy.moved != Point::zeros()) {
            let (body, moved) = (members[proxy.particle.member].body_mut(), narrow(proxy.moved));
            let slot = body.slot(proxy.particle.index);
            body.particles.set_position(slot, (body.local(slot) + moved).into());
            let inertia = 1.0 + body.particles.ballast(slot) / body.masses[proxy.particle.index];
            body.tugs[1] = body.tugs[1].max(moved.length() * inertia / (h * h));
        }
    }
}

impl Proxy {
    pub fn solved_move(&self, system: &System) -> Point {
        if let PointJacobian::Free(slot) = self.jacobian {
            system.total(slot)
        } else {
            Point::zeros()
        }
    }
}

#[inline]
fn position(ParticleRef { member, index }: ParticleRef, members: &[&mut dyn Deformable]) -> Point {
    let body = members[member].body();
    wide(body.origin) + wide(body.local(body.slot(index)))
}
