//! Contact with planes that were found once for the whole step.

use super::TINY;
use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::{Field, Lanes, Vector};
use crate::numerics::particles::{BLOCK, Particles};

/// A moving plane: at the end of the step, its particle must satisfy `normal · x ≥ offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane<const D: usize> {
    pub normal: [f32; D],
    pub offset: f32,
    /// The velocity of the surface.
    pub velocity: [f32; D],
}

/// How the velocity `v` of a turning surface changes within a step: at the rate `swing·(v − drift)`. Friction that
/// had to catch up with it at each step's start would let a cloth creep off a turntable.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn<const D: usize> {
    pub swing: [[f32; D]; D],
    pub drift: [f32; D],
    /// Half the step, in s. The planes have the velocity of that moment.
    pub middle: f32,
}

/// The planes of one obstacle against one block of slots.
#[derive(Clone, Debug)]
pub(crate) struct ContactBlock<const D: usize> {
    first_slot: usize,
    /// No lane from here on has a plane.
    len: usize,
    friction: f32,
    normal: [[f32; BLOCK]; D],
    offset: [f32; BLOCK],
    velocity: [[f32; BLOCK]; D],
    /// Whether any of those velocities may be other than zero. Most solids stand still.
    pub(super) moving: bool,
    /// Its planes give way where they cannot be met.
    pub yields: bool,
    /// Present if the obstacle turns.
    pub turn: Option<Turn<D>>,
    /// How far the planes have moved their particles in this step, in all.
    moved: [[f32; BLOCK]; D],
}

impl<const D: usize> ContactBlock<D> {
    pub fn new(first_slot: usize, friction: f32) -> Self {
        Self {
            first_slot,
            len: 0,
            friction,
            normal: [[0.0; BLOCK]; D],
            offset: [0.0; BLOCK],
            velocity: [[0.0; BLOCK]; D],
            moving: false,
            turn: None,
            yields: false,
            moved: [[0.0; BLOCK]; D],
        }
    }

    /// A block that gives the slot `new` the plane that `old` has in this one, if it has any.
    pub fn copied(&self, old: usize, new: usize) -> Option<Self> {
        let mut block = Self {
            turn: self.turn,
            yields: self.yields,
            ..Self::new(new - new % BLOCK, self.friction)
        };
        self.holds(old).then(|| {
            block.set(new % BLOCK, self.get(old % BLOCK));
            block
        })
    }

    /// The slot and the normal of each plane that has moved its particle, and how far in all.
    pub fn pushes(&self) -> impl Iterator<Item = (usize, [f32; D], [f32; D])> {
        let lanes = (0..self.len).filter(|&lane| self.moved.iter().any(|axis| axis[lane] != 0.0));
        lanes.map(|lane| {
            (self.first_slot + lane, self.normal.map(|it| it[lane]), self.moved.map(|it| it[lane]))
        })
    }

    pub fn first_slot(&self) -> usize {
        self.first_slot
    }

    /// Whether it has a lane for `slot`.
    pub fn holds(&self, slot: usize) -> bool {
        (self.first_slot..self.first_slot + self.len).contains(&slot)
    }

    pub fn get(&self, lane: usize) -> Plane<D> {
        let [normal, velocity] = [&self.normal, &self.velocity].map(|all| all.map(|it| it[lane]));
        Plane { normal, offset: self.offset[lane], velocity }
    }

    /// Takes a plane out of its particle's reach, and returns whether it has pushed.
    pub fn withdraw(&mut self, lane: usize) -> bool {
        self.offset[lane] = -1e30;
        self.moved.iter().any(|axis| axis[lane] != 0.0)
    }

    pub fn set(&mut self, lane: usize, plane: Plane<D>) {
        for axis in 0..D {
            self.normal[axis][lane] = plane.normal[axis];
            self.velocity[axis][lane] = plane.velocity[axis];
        }
        self.offset[lane] = plane.offset;
        self.moving |= plane.velocity != [0.0; D];
        self.len = self.len.max(lane + 1);
    }

    /// Sets the planes of the lanes from `lane` on. Zeros stand for no plane.
    #[inline(always)]
    pub(super) fn set_lanes<L: Lanes>(
        &mut self,
        l: L,
        lane: usize,
        normal: Vector<L::F, D>,
        offset: L::F,
        velocity: Vector<L::F, D>,
    ) {
        for axis in 0..D {
            l.store(normal.0[axis], &mut self.normal[axis], lane);
            l.store(velocity.0[axis], &mut self.velocity[axis], lane);
        }
        l.store(offset, &mut self.offset, lane);
        self.len = BLOCK;
    }
}

impl<const D: usize> Particles<D> {
    /// Pushes particles out of their planes, with Coulomb friction, when `remaining` seconds of the
    /// step are left.
    ///
    /// ```text
    /// depth = max(0, offset − n·v_surface·remaining − n·x)
    /// slip  = the substep's motion along the surface, relative to it
    /// x ← x + n·depth − slip·min(1, μ·depth/|slip|)
    /// ```
    pub fn solve_contacts(&mut self, contacts: &mut [ContactBlock<D>], remaining: f32, h: f32) {
        if !contacts.is_empty() {
            with_lanes!(self.lanes, l => solve(l, self, contacts, remaining, h));
        }
    }
}

impl<const D: usize> Particles<D> {
    /// Moves each plane that yields back to its particle, if that is still behind it.
    pub fn yield_contacts(&self, contacts: &mut [ContactBlock<D>], remaining: f32) {
        with_lanes!(self.lanes, l => fall_back(l, self, contacts, remaining));
    }
}

#[inline(always)]
fn fall_back<L: Lanes, const D: usize>(
    l: L,
    particles: &Particles<D>,
    contacts: &mut [ContactBlock<D>],
    remaining: f32,
) {
    let position = Field::read(&particles.position, particles.slots());
    for block in contacts {
        let (normals, velocities) =
            (Field::read(&block.normal, BLOCK), Field::read(&block.velocity, BLOCK));
        for lane in (0..if block.yields { block.len } else { 0 }).step_by(L::N) {
            let at_end = position.load(l, block.first_slot + lane)
                + velocities.load(l, lane) * l.splat(remaining);
            let offset = l.min(l.load(&block.offset, lane), normals.load(l, lane).dot(at_end));
            l.store(offset, &mut block.offset, lane);
        }
    }
}

#[inline(always)]
fn solve<L: Lanes, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    contacts: &mut [ContactBlock<D>],
    remaining: f32,
    h: f32,
) {
    let slots = particles.slots();
    let mut position = Field::write(&mut particles.position, slots);
    let predicted = Field::read(&particles.predicted, slots);
    let velocity = Field::read(&particles.velocity, slots);
    let (zero, tiny) = (l.splat(0.0), l.splat(TINY));
    let (remaining, h) = (l.splat(remaining), l.splat(h));

    for block in contacts {
        let mut moved = Field::write(&mut block.moved, BLOCK);
        let normals = Field::read(&block.normal, BLOCK);
        let surface_velocities = Field::read(&block.velocity, BLOCK);
        for lane in (0..block.len).step_by(L::N) {
            let i = block.first_slot + lane;
            let (n, x) = (normals.load(l, lane), position.load(l, i));
            let (mut offset, mut surface) = (l.load(&block.offset, lane), l.splat_vector([0.0; D]));
            if block.moving {
                surface = surface_velocities.load(l, lane);
                offset = offset - n.dot(surface) * remaining;
                if let Some(Turn { swing, drift, middle }) = &block.turn {
                    let time = l.splat(*middle) - remaining - h * l.splat(0.5);
                    surface = surface + l.transform(swing, surface - l.splat_vector(*drift)) * time;
                }
            }
            let depth = l.max(zero, offset - n.dot(x));
            if !l.any_positive(depth) {
                continue;
            }

            let motion = (x - predicted.load(l, i)) + (velocity.load(l, i) - surface) * h;
            let slip = motion - n * n.dot(motion);
            let distance = l.sqrt(slip.dot(slip));
            let held = l.min(distance, l.splat(block.friction) * depth) / (distance + tiny);
            let pushed = x + n * depth - slip * held;
            position.store(l, i, pushed);
            moved.store(l, lane, moved.load(l, lane) + (pushed - x));
        }
    }
}
