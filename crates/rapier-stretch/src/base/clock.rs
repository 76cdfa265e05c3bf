//! Turning frames of any length into whole steps.

/// The time that has passed but has not been stepped.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    /// In steps, so less than 1 between calls.
    pub owed: f64,
}

/// What one call of `advance` did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advance {
    /// The number of steps taken.
    pub steps: u32,
    /// How far the frame is into the next step, from 0 to 1. Draw the previous state blended
    /// towards the latest by this factor.
    pub alpha: f32,
    /// The time given up because catching up would have passed the cap, in s.
    pub dropped: f32,
}

impl Clock {
    /// Frames and steps are rounded to `f32`, so a frame this close to a whole step counts as one.
    const SLACK: f64 = 1e-6;

    pub fn advance(&mut self, elapsed: f32, dt: f32, max_steps: u32) -> Advance {
        self.owed += f64::from(elapsed) / f64::from(dt);
        let due = (self.owed + Self::SLACK).floor();
        let steps = due.min(f64::from(max_steps));
        self.owed = (self.owed - due).max(0.0);
        Advance { steps: steps as u32, alpha: self.owed as f32, dropped: (due - steps) as f32 * dt }
    }
}

/// The number of equal substeps, none longer than `longest`, that make up `dt`; at most `cap`.
pub(crate) fn substeps(dt: f32, longest: f32, cap: usize) -> usize {
    // The margin keeps rounding from adding a substep when `longest` divides `dt`.
    ((dt / longest - 1e-3).ceil() as usize).clamp(1, cap)
}
