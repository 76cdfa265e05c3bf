//! The second-order backward differentiation formula (BDF2: Curtiss and Hirschfelder 1952), for substeps of
//! varying length (Hairer, Nørsett and Wanner, *Solving Ordinary Differential Equations I*, III.5).
//!
//! ```text
//! y' = y + carry·(the mean rate of y over the previous substep) + β·(the rate of y at the end)
//! ```
//!
//! Implicit Euler, which is `carry = 0`, takes a quarter of a swing's height in seconds. BDF2 keeps
//! slow motion, and still damps what the substep cannot resolve. One-step rules of the same order
//! make a rope that snaps taut rebound faster than it came.

use nalgebra::SVector;

/// The weights of one substep. `carry + beta = h`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bdf2 {
    pub h: f64,
    pub carry: f64,
    pub beta: f64,
}

impl Bdf2 {
    /// The formula is stable while a substep is under 1 + √2 times the one before.
    const LARGEST_RATIO: f64 = 2.4;

    /// With no `previous` substep, or a much shorter one, it is implicit Euler.
    pub fn new(h: f64, previous: Option<f64>) -> Self {
        let ratio = previous.map(|previous| h / previous);
        let ratio = ratio.filter(|&r| r <= Self::LARGEST_RATIO).unwrap_or(0.0);
        let carry = h * ratio / (1.0 + 2.0 * ratio);
        Self { h, carry, beta: h - carry }
    }
}

/// A velocity, and what BDF2 remembers of the previous substep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion<const N: usize> {
    pub velocity: SVector<f64, N>,
    pub mean_velocity: SVector<f64, N>,
    pub mean_acceleration: SVector<f64, N>,
}

impl<const N: usize> Motion<N> {
    pub fn steady(velocity: SVector<f64, N>) -> Self {
        Self { velocity, mean_velocity: velocity, mean_acceleration: SVector::zeros() }
    }

    /// The displacement over a substep under `acceleration`, and `drag` in 1/s. Any further
    /// acceleration `a` adds `β²·a / (1 + β·drag)` to it.
    pub fn coast(&self, bdf: &Bdf2, acceleration: SVector<f64, N>, drag: f64) -> SVector<f64, N> {
        let velocity = self.velocity + self.mean_acceleration * bdf.carry + acceleration * bdf.beta;
        self.mean_velocity * bdf.carry + velocity * (bdf.beta / (1.0 + bdf.beta * drag))
    }

    /// Ends a substep that moved by `displacement`.
    pub fn commit(&mut self, bdf: &Bdf2, displacement: SVector<f64, N>) {
        let velocity = (displacement - self.mean_velocity * bdf.carry) * (1.0 / bdf.beta);
        self.mean_acceleration = (velocity - self.velocity) * (1.0 / bdf.h);
        self.mean_velocity = displacement * (1.0 / bdf.h);
        self.velocity = velocity;
    }

    /// The motion the share `t` of the way to `other`.
    pub fn lerp(&self, other: &Self, t: f64) -> Self {
        Self {
            velocity: self.velocity.lerp(&other.velocity, t),
            mean_velocity: self.mean_velocity.lerp(&other.mean_velocity, t),
            mean_acceleration: self.mean_acceleration.lerp(&other.mean_acceleration, t),
        }
    }

    /// Changes the velocity as if it had always been so.
    pub fn kick(&mut self, change: SVector<f64, N>) {
        self.velocity += change;
        self.mean_velocity += change;
    }

    /// Sets the speed along the unit vector `normal`, and forgets how it came about. Remembered, an
    /// impact would carry on into a bounce.
    pub fn set_speed_along(&mut self, normal: SVector<f64, N>, speed: f64) {
        self.velocity += normal * (speed - normal.dot(&self.velocity));
        self.mean_velocity += normal * (speed - normal.dot(&self.mean_velocity));
        self.mean_acceleration -= normal * normal.dot(&self.mean_acceleration);
    }
}
