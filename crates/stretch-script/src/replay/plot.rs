//! The course of an expectation's value, cut down to what a small plot can show.

use std::ops::RangeInclusive;

use serde::Serialize;

use crate::scene::Timeline;

/// The most columns in a plot.
const COLUMNS: usize = 300;

/// One plot, over the whole run. JSON has `null` for what is not finite: a gap in the course, or an open
/// side of the band.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Plot {
    /// The least and the most in equal shares of the run, so that no spike is lost.
    columns: Vec<[f32; 2]>,
    /// The times between which the value is checked, in s.
    span: [f64; 2],
    band: Option<[f32; 2]>,
    #[serde(skip)]
    ticks: usize,
}

impl Plot {
    pub fn new(
        timeline: &Timeline,
        checked: &RangeInclusive<usize>,
        band: Option<&RangeInclusive<f64>>,
    ) -> Self {
        let ticks = timeline.steps + 1;
        Self {
            columns: vec![[f32::NAN; 2]; ticks.min(COLUMNS)],
            span: [checked.start(), checked.end()].map(|&tick| timeline.time(tick)),
            band: band.map(|band| [*band.start() as f32, *band.end() as f32]),
            ticks,
        }
    }

    pub fn add(&mut self, tick: usize, value: f32) {
        let column = tick * self.columns.len() / self.ticks;
        let [least, most] = self.columns[column];
        self.columns[column] = [least.min(value), most.max(value)];
    }

    /// This plot, with the number of `ticks` that have passed as its course. They are in order.
    pub fn counting(mut self, ticks: &[usize]) -> Self {
        for tick in 0..self.ticks {
            self.add(tick, ticks.partition_point(|&it| it <= tick) as f32);
        }
        self
    }
}
