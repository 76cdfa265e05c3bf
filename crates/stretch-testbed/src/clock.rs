//! Keeping a scene in step with the wall clock, and timing its steps.

use std::collections::VecDeque;
use std::time::Duration;

use stretch_script::play::Sandbox;
use web_time::Instant;

/// The longest that a frame spends on steps. A scene that needs more runs slow, and the window stays
/// responsive.
const BUDGET: Duration = Duration::from_millis(30);
/// The longest frame that is made up for, in s.
const LONGEST_FRAME: f32 = 0.25;
/// Two steps in a row that each take longer pause the playground, whose page cannot answer in the
/// meantime. One alone may be the browser compiling what it has not run before.
const STALL: Duration = Duration::from_millis(500);

pub struct Clock {
    pub paused: bool,
    /// Seconds of the scene in a second.
    pub speed: f32,
    /// How far the scene is behind, in s.
    owed: f64,
    costs: VecDeque<Duration>,
}

impl Default for Clock {
    fn default() -> Self {
        Self { paused: false, speed: 1.0, owed: 0.0, costs: VecDeque::new() }
    }
}

impl Clock {
    /// The number of steps whose costs are kept.
    pub const HISTORY: usize = 120;

    /// Takes the steps that are due after a frame of `elapsed` seconds.
    pub fn advance(&mut self, sandbox: &mut Sandbox, elapsed: f32) {
        if self.paused {
            return;
        }
        let (start, dt) = (Instant::now(), sandbox.dt());
        self.owed += f64::from(elapsed.min(LONGEST_FRAME) * self.speed);
        // Rounding to the nearest step gives each frame exactly one when the two rates are alike.
        while self.owed > 0.5 * dt && start.elapsed() < BUDGET {
            self.step(sandbox);
            self.owed -= dt;
        }
        self.owed = self.owed.min(0.5 * dt);
    }

    /// Pauses, and takes one step.
    pub fn step_once(&mut self, sandbox: &mut Sandbox) {
        self.paused = true;
        self.step(sandbox);
    }

    /// What the latest step took, if that was so long that it has paused the playground.
    pub fn stall(&self) -> Option<Duration> {
        let slow = self.costs.iter().rev().take(2).filter(|&&cost| cost > STALL).count();
        self.costs.back().copied().filter(|_| cfg!(target_family = "wasm") && slow == 2)
    }

    /// What the latest steps took, with Rapier's part, oldest first.
    pub fn costs(&self) -> &VecDeque<Duration> {
        &self.costs
    }

    fn step(&mut self, sandbox: &mut Sandbox) {
        let start = Instant::now();
        sandbox.step();
        if self.costs.len() == Self::HISTORY {
            self.costs.pop_front();
        }
        self.costs.push_back(start.elapsed());
        self.paused |= self.stall().is_some();
    }
}
