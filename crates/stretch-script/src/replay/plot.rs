//! The course of an expectation's value, cut down to what a small plot can show.

use std::ops::RangeInclusive;

use serde::Serialize;

/// The most columns in a plot.
const COLUMNS: usize = 300;

/// One plot. JSON has `null` for what is not finite: a gap in the course, or an open side of the band.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Plot {
    /// The times of the first and the last sample, in s.
    span: [f64; 2],
    /// The least and the most in equal shares of the span, so that no spike is lost.
    columns: Vec<[f32; 2]>,
    band: Option<[f32; 2]>,
}

impl Plot {
    pub fn new(samples: &[f32], span: [f64; 2], band: Option<&RangeInclusive<f64>>) -> Self {
        let extremes = |share: &[f32]| {
            share.iter().fold([f32::NAN; 2], |[least, most], &x| [least.min(x), most.max(x)])
        };
        let shares = samples.chunks(samples.len().div_ceil(COLUMNS).max(1));
        let band = band.map(|band| [*band.start() as f32, *band.end() as f32]);
        Self { span, columns: shares.map(extremes).collect(), band }
    }
}
