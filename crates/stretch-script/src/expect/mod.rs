//! The `[[expect]]` tables, and how they are judged.

use std::ops::RangeInclusive;
use std::path::Path;

use serde::Deserialize;

use crate::error::{Fault, Result, refuse, within};
use crate::replay::Plot;
use crate::report::{TimedEvent, Verdict};
use crate::scene::Timeline;
use crate::sim::Simulation;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExpectTable {
    value: Option<String>,
    at: Option<f64>,
    during: Option<Vec<f64>>,
    stat: Option<Stat>,
    near: Option<f64>,
    tolerance: Option<f64>,
    min: Option<f64>,
    max: Option<f64>,
    event: Option<String>,
    name: Option<String>,
    count: Option<usize>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stat {
    Mean,
    Min,
    Max,
    Period,
}

/// An expectation that is being watched.
pub(crate) struct Expectation {
    subject: Subject,
    ticks: RangeInclusive<usize>,
    band: RangeInclusive<f64>,
    /// The subject and the band, in words.
    what: String,
    expected: String,
}

enum Subject {
    Value { path: String, stat: Option<Stat>, samples: Vec<f32> },
    Event { kind: String, name: Option<String> },
}

impl Expectation {
    pub fn new(table: &ExpectTable, timeline: &Timeline, sim: &dyn Simulation) -> Result<Self> {
        let mut expectation = match (&table.value, &table.event) {
            (Some(path), None) => Self::of_value(table, path, timeline, sim)?,
            (None, Some(event)) => Self::of_event(table, event, timeline, sim)?,
            _ => return Err(Fault::new("an expectation needs either `value` or `event`")),
        };
        match (table.at, table.during.as_deref()) {
            (None, None) if table.stat.is_some() || table.event.is_some() => {
                expectation.what +=
                    &format!(" from 0 to {} s", timeline.time(timeline.steps) as f32);
            }
            (None, None) => {}
            (Some(at), None) => {
                expectation.ticks = timeline.tick("at", at).map(|tick| tick..=tick)?;
                expectation.what += &format!(" at {at} s");
            }
            (None, Some(&[from, to])) if from <= to => {
                expectation.ticks = timeline.tick("during", from)?..=timeline.tick("during", to)?;
                expectation.what += &format!(" from {from} to {to} s");
            }
            (None, Some(span)) => {
                return Err(Fault::invalid("during", span, "[from, to], in order"));
            }
            (Some(_), Some(_)) => return Err(Fault::new("give `at` or `during`, not both")),
        }
        Ok(expectation)
    }

    fn of_value(
        table: &ExpectTable,
        path: &str,
        timeline: &Timeline,
        sim: &dyn Simulation,
    ) -> Result<Self> {
        refuse(
            "with a `value`",
            [("name", table.name.is_some()), ("count", table.count.is_some())],
        )?;
        refuse("with a `stat`", [("at", table.stat.is_some() && table.at.is_some())])?;
        sim.probe(path)?;
        let finite = |field, value| within(field, value, -1e300, 1e300);
        let (band, expected) = match (table.near, table.tolerance, table.min, table.max) {
            (Some(near), Some(tolerance), None, None) => {
                let (near, tolerance) =
                    (finite("near", near)?, within("tolerance", tolerance, 0.0, 1e300)?);
                (near - tolerance..=near + tolerance, format!("{near} ± {tolerance}"))
            }
            (None, None, Some(min), None) => {
                (finite("min", min)?..=f64::MAX, format!("at least {min}"))
            }
            (None, None, None, Some(max)) => {
                (f64::MIN..=finite("max", max)?, format!("at most {max}"))
            }
            (None, None, Some(min), Some(max)) => {
                (finite("min", min)?..=within("max", max, min, 1e300)?, format!("{min} to {max}"))
            }
            _ => {
                return Err(Fault::new(
                    "a `value` needs `near` with `tolerance`, or else `min`, `max` or both",
                ));
            }
        };
        let (first, what) = match table.stat {
            Some(stat) => (0, format!("{stat:?} of ").to_lowercase() + path),
            None => (timeline.steps, path.to_owned()),
        };
        let subject = Subject::Value { path: path.into(), stat: table.stat, samples: Vec::new() };
        Ok(Self { subject, ticks: first..=timeline.steps, band, what, expected })
    }

    fn of_event(
        table: &ExpectTable,
        event: &str,
        timeline: &Timeline,
        sim: &dyn Simulation,
    ) -> Result<Self> {
        let ExpectTable { at, near, tolerance, min, max, .. } = *table;
        let numbers =
            [("at", at), ("near", near), ("tolerance", tolerance), ("min", min), ("max", max)];
        refuse("with an `event`", numbers.map(|(key, value)| (key, value.is_some())))?;
        refuse("with an `event`", [("stat", table.stat.is_some())])?;
        let mut what = format!("count of {event}");
        if let Some(name) = &table.name {
            sim.check_emitter(name)?;
            what += &format!(" from {name}");
        }
        let (band, expected) = match table.count {
            Some(count) => (count as f64..=count as f64, count.to_string()),
            None => (1.0..=f64::MAX, "at least 1".into()),
        };
        let subject = Subject::Event { kind: event.into(), name: table.name.clone() };
        Ok(Self { subject, ticks: 0..=timeline.steps, band, what, expected })
    }

    pub fn watch(&mut self, tick: usize, sim: &dyn Simulation) {
        if let Subject::Value { path, samples, .. } = &mut self.subject
            && self.ticks.contains(&tick)
        {
            samples.push(sim.probe(path).unwrap_or(f32::NAN));
        }
    }

    /// The course of the value, for a replay to plot.
    pub fn plot(&self, timeline: &Timeline) -> Option<Plot> {
        let Subject::Value { stat, samples, .. } = &self.subject else { return None };
        // A period is not in the value's unit, so its band does not belong on the plot.
        let band = (!matches!(stat, Some(Stat::Period))).then_some(&self.band);
        let span = [self.ticks.start(), self.ticks.end()].map(|&tick| timeline.time(tick));
        Some(Plot::new(samples, span, band))
    }

    pub fn judge(
        &self,
        file: Option<&Path>,
        line: usize,
        events: &[TimedEvent],
        timeline: &Timeline,
    ) -> Verdict {
        let (measured, tick) = match &self.subject {
            Subject::Value { stat: Some(stat), samples, .. } => {
                (stat.of(samples, timeline.dt), None)
            }
            Subject::Value { stat: None, samples, .. } => {
                let (index, value) = self.most_telling(samples);
                (value, Some(self.ticks.start() + index))
            }
            Subject::Event { kind, name } => {
                let matches = |event: &&TimedEvent| {
                    event.event == *kind
                        && self.ticks.contains(&event.step)
                        && (name.is_none() || event.name == *name)
                };
                (events.iter().filter(matches).count() as f32, None)
            }
        };
        Verdict {
            file: file.map(Path::to_owned),
            line,
            passed: self.holds(measured),
            what: self.what.clone(),
            expected: self.expected.clone(),
            measured,
            time: tick.map(|tick| timeline.time(tick)),
        }
    }

    /// Measurements are `f32`, so the band is rounded likewise: 0.1 then equals 0.1.
    fn holds(&self, value: f32) -> bool {
        (*self.band.start() as f32..=*self.band.end() as f32).contains(&value)
    }

    /// The first sample outside the band, or else the one nearest to its edge.
    fn most_telling(&self, samples: &[f32]) -> (usize, f32) {
        let margin =
            |x: f32| (f64::from(x) - self.band.start()).min(self.band.end() - f64::from(x));
        let all = samples.iter().copied().enumerate();
        let outside = all.clone().find(|&(_, x)| !self.holds(x));
        outside
            .or_else(|| all.min_by(|a, b| margin(a.1).total_cmp(&margin(b.1))))
            .unwrap_or((0, f32::NAN))
    }
}

impl Stat {
    fn of(self, samples: &[f32], dt: f64) -> f32 {
        if samples.iter().any(|x| x.is_nan()) {
            return f32::NAN;
        }
        let mean = samples.iter().map(|&x| f64::from(x)).sum::<f64>() / samples.len() as f64;
        match self {
            Self::Mean => mean as f32,
            Self::Min => samples.iter().copied().fold(f32::INFINITY, f32::min),
            Self::Max => samples.iter().copied().fold(f32::NEG_INFINITY, f32::max),
            Self::Period => (steps_per_cycle(samples, mean) * dt) as f32,
        }
    }
}

/// The mean distance between rises through `level`, or NaN with fewer than two.
fn steps_per_cycle(samples: &[f32], level: f64) -> f64 {
    let rises: Vec<f64> = (samples.windows(2).enumerate())
        .map(|(i, pair)| (i, f64::from(pair[0]) - level, f64::from(pair[1]) - level))
        .filter(|&(_, before, after)| before < 0.0 && after >= 0.0)
        .map(|(i, before, after)| i as f64 + before / (before - after))
        .collect();
    match rises[..] {
        [first, .., last] => (last - first) / (rises.len() - 1) as f64,
        _ => f64::NAN,
    }
}
