//! Watching a run for what its scene expects, and judging it.

mod stat;
mod table;

use std::ops::RangeInclusive;
use std::path::Path;

use stat::Stat;
pub(crate) use table::ExpectTable;

use crate::error::{Fault, Result};
use crate::replay::Plot;
use crate::report::{TimedEvent, Verdict};
use crate::scene::Timeline;
use crate::sim::Simulation;

/// An expectation that is being watched.
pub(crate) struct Expectation {
    subject: Subject,
    ticks: RangeInclusive<usize>,
    band: RangeInclusive<f64>,
    /// The subject and the band, in words.
    what: String,
    expected: String,
    plot: Plot,
}

enum Subject {
    /// With a sample for each of the checked ticks so far.
    Value {
        path: String,
        stat: Option<Stat>,
        samples: Vec<f32>,
    },
    Event {
        kind: String,
        name: Option<String>,
    },
}

impl Expectation {
    pub fn new(table: &ExpectTable, timeline: &Timeline, sim: &dyn Simulation) -> Result<Self> {
        let (subject, (band, expected)) = match (table.value.clone(), table.event.clone()) {
            (Some(path), None) => {
                sim.probe(&path)?;
                (
                    Subject::Value { path, stat: table.stat, samples: Vec::new() },
                    table.value_band()?,
                )
            }
            (None, Some(kind)) => {
                table.name.iter().try_for_each(|name| sim.check_emitter(name, &kind))?;
                (Subject::Event { kind, name: table.name.clone() }, table.count_band()?)
            }
            _ => return Err(Fault::new("an expectation needs either `value` or `event`")),
        };
        let (ticks, when) = table.span(timeline)?;
        // A period or a rise is no level of the value, so its band does not belong on the plot.
        let plot = Plot::new(
            timeline,
            &ticks,
            (!matches!(table.stat, Some(Stat::Period | Stat::Rise))).then_some(&band),
        );
        Ok(Self { what: subject.in_words() + &when, subject, ticks, band, expected, plot })
    }

    pub fn watch(&mut self, tick: usize, sim: &dyn Simulation) {
        let Subject::Value { path, samples, .. } = &mut self.subject else { return };
        let value = sim.probe(path).unwrap_or(f32::NAN);
        self.plot.add(tick, value);
        if self.ticks.contains(&tick) {
            samples.push(value);
        }
    }

    /// The course of the value, or of the count of events, for a replay.
    pub fn plot(&self, events: &[TimedEvent]) -> Plot {
        match self.subject {
            Subject::Value { .. } => self.plot.clone(),
            Subject::Event { .. } => self.plot.clone().counting(&self.ticks_of(events)),
        }
    }

    pub fn judge(
        &self,
        path: Option<&Path>,
        line: usize,
        events: &[TimedEvent],
        timeline: &Timeline,
    ) -> Verdict {
        let (measured, tick) = self.measure(events, timeline);
        let bound = |edge: &f64| Some(*edge).filter(|edge| edge.is_finite());
        Verdict {
            path: path.map(Path::to_owned),
            line,
            passed: self.holds(measured),
            what: self.what.clone(),
            expected: self.expected.clone(),
            min: bound(self.band.start()),
            max: bound(self.band.end()),
            measured,
            time: tick.map(|tick| timeline.time(tick)),
        }
    }

    /// The number that is judged, and the tick that decides it, if one does.
    fn measure(&self, events: &[TimedEvent], timeline: &Timeline) -> (f32, Option<usize>) {
        let Subject::Value { stat, samples, .. } = &self.subject else {
            let ticks = self.ticks_of(events);
            let one_too_many = ticks.get(*self.band.end() as usize);
            return (ticks.len() as f32, one_too_many.copied());
        };
        let (value, index) = match stat {
            Some(stat) => stat.of(samples, timeline.dt),
            None => self.most_telling(samples),
        };
        (value, index.map(|index| self.ticks.start() + index))
    }

    /// The tick of each event that counts.
    fn ticks_of(&self, events: &[TimedEvent]) -> Vec<usize> {
        let Subject::Event { kind, name } = &self.subject else { return Vec::new() };
        (events.iter())
            .filter(|event| event.event == kind && (name.is_none() || event.name == *name))
            .map(|event| event.step)
            .filter(|tick| self.ticks.contains(tick))
            .collect()
    }

    /// Measurements are `f32`, so the band is rounded likewise: 0.1 then equals 0.1.
    fn holds(&self, value: f32) -> bool {
        (*self.band.start() as f32..=*self.band.end() as f32).contains(&value)
    }

    /// The first sample outside the band, or else the one nearest to its edge, with its index.
    fn most_telling(&self, samples: &[f32]) -> (f32, Option<usize>) {
        let margin =
            |x: f32| (f64::from(x) - self.band.start()).min(self.band.end() - f64::from(x));
        let all = samples.iter().copied().enumerate();
        let outside = all.clone().find(|&(_, x)| !self.holds(x));
        let telling = outside.or_else(|| all.min_by(|a, b| margin(a.1).total_cmp(&margin(b.1))));
        telling.map_or((f32::NAN, None), |(index, value)| (value, Some(index)))
    }
}

impl Subject {
    fn in_words(&self) -> String {
        match self {
            Self::Value { path, stat: None, .. } => path.clone(),
            Self::Value { path, stat: Some(stat), .. } => {
                format!("{stat:?} of ").to_lowercase() + path
            }
            Self::Event { kind, name: None } => format!("count of {kind}"),
            Self::Event { kind, name: Some(name) } => format!("count of {kind} from {name}"),
        }
    }
}
