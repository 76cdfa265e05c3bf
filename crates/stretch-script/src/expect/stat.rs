//! Reducing a span of samples to one number.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stat {
    Mean,
    Min,
    Max,
    Period,
    Rise,
}

impl Stat {
    /// The number, and the index of the sample that decides it, if one does. A NaN decides any.
    pub fn of(self, samples: &[f32], dt: f64) -> (f32, Option<usize>) {
        if let Some(gap) = samples.iter().position(|x| x.is_nan()) {
            return (f32::NAN, Some(gap));
        }
        let mean = samples.iter().map(|&x| f64::from(x)).sum::<f64>() / samples.len() as f64;
        let first_at = |extreme: f32| (extreme, samples.iter().position(|&x| x == extreme));
        match self {
            Self::Mean => (mean as f32, None),
            Self::Min => first_at(samples.iter().copied().fold(f32::INFINITY, f32::min)),
            Self::Max => first_at(samples.iter().copied().fold(f32::NEG_INFINITY, f32::max)),
            Self::Period => ((steps_per_cycle(samples, mean) * dt) as f32, None),
            Self::Rise => greatest_rise(samples),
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

/// The most by which a sample exceeds any before it, and the index of that sample.
fn greatest_rise(samples: &[f32]) -> (f32, Option<usize>) {
    let (mut lowest, mut greatest) = (f32::INFINITY, (0.0, None));
    for (index, &sample) in samples.iter().enumerate() {
        lowest = lowest.min(sample);
        if sample - lowest > greatest.0 {
            greatest = (sample - lowest, Some(index));
        }
    }
    greatest
}
