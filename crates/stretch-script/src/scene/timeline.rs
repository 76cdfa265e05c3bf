//! A scene's time, in steps.

use super::{File, if_set, placed};
use crate::error::{Fault, Result, within};

/// The most steps in a scene: 46 hours at the default `dt`.
const MAX_STEPS: f64 = 1e7;

/// The steps of a scene. Tick `n` is the moment after `n` steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timeline {
    pub dt: f64,
    pub steps: usize,
}

impl Timeline {
    pub fn of(file: &File) -> Result<Self> {
        let dt = if_set(&file.dt, |&dt| within("dt", dt, 1e-6, 10.0))?.unwrap_or(1.0 / 60.0);
        let steps = placed(&file.duration, |&duration| {
            let steps = (duration / dt).round();
            if duration == 0.0 || (1.0..=MAX_STEPS).contains(&steps) {
                return Ok(steps as usize);
            }
            let allowed = format!("0, or from 1 to {MAX_STEPS} steps of {} s", dt as f32);
            Err(Fault::invalid("duration", duration, allowed))
        })?;
        Ok(Self { dt, steps })
    }

    pub fn time(&self, tick: usize) -> f64 {
        tick as f64 * self.dt
    }

    /// The tick nearest to `time`, which the key `field` gave.
    pub fn tick(&self, field: &'static str, time: f64) -> Result<usize> {
        let tick = (time / self.dt).round();
        if time >= 0.0 && tick <= self.steps as f64 {
            return Ok(tick as usize);
        }
        let end = self.time(self.steps) as f32;
        let allowed = format!("a time from 0 to the scene's duration of {end} s");
        Err(Fault::invalid(field, time, allowed))
    }
}
