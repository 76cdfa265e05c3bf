//! A hash of numbers that depends on their bits alone.

/// Folds a simulation's state into 64 bits, to tell whether two runs have parted.
///
/// The same numbers in the same order give the same hash on every platform. It is no defence against
/// a cheat.
#[derive(Clone, Debug, Default)]
pub struct StateHasher {
    state: u64,
}

impl StateHasher {
    /// Adds a whole number, a flag or a count.
    pub fn integer(&mut self, value: u64) {
        // Each line is one-to-one, so a single changed number always changes the hash.
        let mixed = (self.state ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1);
        self.state = mixed ^ (mixed >> 32);
    }

    /// Adds numbers by their bits. All NaNs count as one, and so do both zeros: processors differ in the
    /// NaN that they make, and in which zero `min` and `max` pick.
    pub fn floats(&mut self, values: impl IntoIterator<Item = f32>) {
        for value in values {
            // −0 + 0 is +0, and every other number stays as it is.
            self.integer(if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits().into() });
        }
    }

    /// The hash of all that has been added.
    pub fn finish(&self) -> u64 {
        self.state
    }
}
