//! An `[[expect]]` table, and what its keys ask for.

use std::ops::RangeInclusive;

use serde::Deserialize;

use super::stat::Stat;
use crate::error::{Fault, Result, refuse, within};
use crate::scene::Timeline;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExpectTable {
    pub value: Option<String>,
    pub stat: Option<Stat>,
    pub event: Option<String>,
    pub name: Option<String>,
    at: Option<f64>,
    during: Option<Vec<f64>>,
    near: Option<f64>,
    tolerance: Option<f64>,
    min: Option<f64>,
    max: Option<f64>,
    count: Option<usize>,
}

/// A range, and the same in words.
pub(super) type Worded<T> = (RangeInclusive<T>, String);

impl ExpectTable {
    /// The ticks that are checked.
    pub(super) fn span(&self, timeline: &Timeline) -> Result<Worded<usize>> {
        let end = timeline.steps;
        match (self.at, self.during.as_deref()) {
            (None, None) if self.stat.is_some() || self.event.is_some() => {
                Ok((0..=end, format!(" from 0 to {} s", timeline.time(end) as f32)))
            }
            (None, None) => Ok((end..=end, String::new())),
            (Some(at), None) => {
                let tick = timeline.tick("at", at)?;
                Ok((tick..=tick, format!(" at {at} s")))
            }
            (None, Some(&[from, to])) if from <= to => {
                let ticks = timeline.tick("during", from)?..=timeline.tick("during", to)?;
                Ok((ticks, format!(" from {from} to {to} s")))
            }
            (None, Some(span)) => Err(Fault::invalid("during", span, "[from, to], in order")),
            (Some(_), Some(_)) => Err(Fault::new("give `at` or `during`, not both")),
        }
    }

    /// The values that pass. An open side is infinite.
    pub(super) fn value_band(&self) -> Result<Worded<f64>> {
        refuse("with a `value`", [("name", self.name.is_some()), ("count", self.count.is_some())])?;
        refuse("with a `stat`", [("at", self.stat.is_some() && self.at.is_some())])?;
        let finite = |field, value| within(field, value, -1e30, 1e30);
        Ok(match (self.near, self.tolerance, self.min, self.max) {
            (Some(near), Some(tolerance), None, None) => {
                finite("near", near)?;
                within("tolerance", tolerance, 0.0, 1e30)?;
                (near - tolerance..=near + tolerance, format!("{near} ± {tolerance}"))
            }
            (None, None, Some(min), None) => {
                (finite("min", min)?..=f64::INFINITY, format!("at least {min}"))
            }
            (None, None, None, Some(max)) => {
                (f64::NEG_INFINITY..=finite("max", max)?, format!("at most {max}"))
            }
            (None, None, Some(min), Some(max)) => {
                (finite("min", min)?..=within("max", max, min, 1e30)?, format!("{min} to {max}"))
            }
            _ => {
                let needs = "a `value` needs `near` with `tolerance`, or else `min`, `max` or both";
                return Err(Fault::new(needs));
            }
        })
    }

    /// The numbers of events that pass.
    pub(super) fn count_band(&self) -> Result<Worded<f64>> {
        let Self { at, near, tolerance, min, max, .. } = *self;
        let numbers =
            [("at", at), ("near", near), ("tolerance", tolerance), ("min", min), ("max", max)];
        refuse("with an `event`", numbers.map(|(key, value)| (key, value.is_some())))?;
        refuse("with an `event`", [("stat", self.stat.is_some())])?;
        Ok(match self.count {
            Some(count) => (count as f64..=count as f64, count.to_string()),
            None => (1.0..=f64::INFINITY, "at least 1".into()),
        })
    }
}
