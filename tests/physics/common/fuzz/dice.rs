//! Random values, of which a share are extreme.

use super::lab::*;

/// The ends of what is allowed, and values between those and the ordinary.
const EXTREME: [f32; 10] = [0.0, -1.0, 1e-15, 1e-6, 1e-3, 1e3, 1e6, 1e9, 1e15, -1e15];
const NEVER_ALLOWED: [f32; 4] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX];

pub struct Dice {
    noise: Box<dyn FnMut() -> f32>,
    /// The share of values that are extreme.
    wildness: f32,
}

impl Dice {
    pub fn new(seed: u32) -> Self {
        let noise = Box::new(noise(seed.wrapping_mul(0x9e37_79b9).rotate_left(13)));
        Self { noise, wildness: [0.0, 0.02, 0.1][seed as usize % 3] }
    }

    pub fn chance(&mut self, share: f32) -> bool {
        (self.noise)() < share
    }

    pub fn flag(&mut self) -> bool {
        self.chance(0.5)
    }

    pub fn below(&mut self, count: usize) -> usize {
        ((self.noise)() * count as f32) as usize
    }

    pub fn pick<T: Clone>(&mut self, all: &[T]) -> Option<T> {
        all.get(self.below(all.len())).cloned()
    }

    pub fn of<T: Clone>(&mut self, all: &[T]) -> T {
        self.pick(all).unwrap()
    }

    /// Between two positive numbers, evenly in the logarithm.
    pub fn tame(&mut self, least: f32, most: f32) -> f32 {
        least * (most / least).powf((self.noise)())
    }

    /// Within `reach` of zero on each axis.
    pub fn tame_vector(&mut self, reach: f32) -> Vector {
        Vector::from_array(std::array::from_fn(|_| reach * (2.0 * (self.noise)() - 1.0)))
    }

    /// Above the floor. Often it is on a coarse lattice, so that things coincide and line up.
    pub fn tame_point(&mut self) -> Vector {
        let offset = self.tame_vector(1.0);
        Vector::Y + if self.chance(0.3) { offset.round() } else { offset }
    }

    pub fn number(&mut self, least: f32, most: f32) -> f32 {
        self.extreme().unwrap_or_else(|| self.tame(least, most))
    }

    pub fn signed(&mut self, least: f32, most: f32) -> f32 {
        self.number(least, most) * self.of(&[-1.0, 1.0])
    }

    pub fn vector(&mut self, reach: f32) -> Vector {
        let vector = self.tame_vector(reach);
        self.spoil(vector)
    }

    pub fn point(&mut self) -> Vector {
        let point = self.tame_point();
        self.spoil(point)
    }

    /// From `least` to `most`, or far outside.
    pub fn count(&mut self, least: usize, most: usize) -> usize {
        if self.chance(self.wildness) {
            return self.of(&[0, 1, 100_000, usize::MAX]);
        }
        least + self.below(most - least + 1)
    }

    fn spoil(&mut self, mut vector: Vector) -> Vector {
        if let Some(value) = self.extreme() {
            vector[self.below(DIM)] = value;
        }
        vector
    }

    fn extreme(&mut self) -> Option<f32> {
        let values = if self.chance(0.2) { &NEVER_ALLOWED[..] } else { &EXTREME };
        self.chance(self.wildness).then(|| self.of(values))
    }
}
