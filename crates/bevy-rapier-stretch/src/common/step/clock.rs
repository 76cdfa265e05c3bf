//! How many steps a frame takes, by bevy_rapier's own rules.

use super::common::bevy_rapier::prelude::*;

/// What a `TimestepMode` makes of one run of the physics schedule. Time advances in *ticks*, and each tick is some
/// steps of Rapier's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    /// The length of a tick, in s, and the steps in it.
    pub tick: f32,
    pub substeps: usize,
    /// Simulated time for each second of a tick.
    time_scale: f32,
    /// If ticks are taken as they fall due, the time that has passed, in s. Otherwise one is taken.
    elapsed: Option<f32>,
}

impl Pace {
    pub fn new(mode: TimestepMode, delta: f32) -> Self {
        let once = |tick, substeps| Self { tick, substeps, time_scale: 1.0, elapsed: None };
        match mode {
            TimestepMode::Fixed { dt, substeps } => once(dt, substeps),
            TimestepMode::Variable { max_dt, time_scale, substeps } => {
                once((delta * time_scale).min(max_dt), substeps)
            }
            TimestepMode::Interpolated { dt, time_scale, substeps } => {
                Self { tick: dt, substeps, time_scale, elapsed: Some(delta) }
            }
        }
    }

    /// The length of one of Rapier's steps, in s.
    pub fn step(self) -> f32 {
        self.tick / self.substeps as f32 * self.time_scale
    }

    pub fn is_interpolated(self) -> bool {
        self.elapsed.is_some()
    }

    /// The simulated time that the run stands for, in s.
    pub fn simulated(self) -> f32 {
        self.elapsed.unwrap_or(self.tick) * self.time_scale
    }
}

/// A context's part in the latest run.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    /// It is not paused.
    pub is_active: bool,
    has_dynamics: bool,
    pub steps: usize,
    /// The library has accepted the step that is under way.
    pub is_prepared: bool,
    /// By how many steps what is drawn lags behind the latest, and the length of each, in s.
    pub lag: f32,
    pub step: f32,
}

impl Clock {
    /// `due` is the time that the simulation is behind, in s.
    pub fn begin_frame(&mut self, pace: Pace, configuration: &RapierConfiguration, due: &mut f32) {
        self.is_active = configuration.physics_pipeline_active;
        self.has_dynamics = configuration.simulation_mode == SimulationMode::Full;
        self.steps = 0;
        if !self.is_active {
            return;
        }
        let mut ticks = 1;
        self.lag = 0.0;
        if let Some(elapsed) = pace.elapsed.filter(|_| pace.tick > 0.0) {
            *due += elapsed;
            ticks = 0;
            while *due > 0.0 {
                (*due, ticks) = (*due - pace.tick, ticks + 1);
            }
            self.lag = (-*due / pace.tick).min(1.0) * pace.substeps as f32;
        }
        if pace.step() > 0.0 {
            self.steps = ticks * pace.substeps;
        }
        if self.steps > 0 {
            self.step = pace.step();
        }
        if !self.has_dynamics {
            self.lag = 0.0;
        }
    }

    /// Whether the library takes part in the step with this index.
    pub fn simulates(&self, index: usize) -> bool {
        self.has_dynamics && index < self.steps
    }
}
