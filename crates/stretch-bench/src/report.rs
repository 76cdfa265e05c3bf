//! Outcomes as a Markdown table, and as JSON. A ratio is to the first outcome of its benchmark.

use serde_json::{Value, json};

use crate::race::Outcome;

pub const TABLE_HEAD: &str = "\
| Benchmark | Engine | Setting | Step | Ratio | 99 % | Worst | Quality | Memory | Bytes a point | Allocations |
|---|---|---|---|---|---|---|---|---|---|---|";

/// Times are also given in the `unit` U, if that has been measured. It is in s.
pub fn table_rows(
    name: &str,
    outcomes: &[Outcome],
    unit: Option<f64>,
) -> impl Iterator<Item = String> {
    outcomes.iter().map(move |outcome| {
        let Outcome { engine, setting, seconds, percentile, worst, bytes, points, allocations, quality } = outcome;
        let [median, percentile, worst] = [seconds, percentile, worst].map(|time| match unit {
            Some(unit) => format!("{:.3} ms, {:.2} U", 1e3 * time, time / unit),
            None => format!("{:.3} ms", 1e3 * time),
        });
        let quality = quality.iter().map(|it| match it.unit {
            "" => format!("{} {}", it.name, it.value),
            unit => format!("{} {:.2} {unit}", it.name, it.value),
        });
        format!(
            "| {name} | {engine} | {setting} | {median} | {:.2}× | {percentile} | {worst} | {} | {:.2} MB | {} | {allocations} |",
            seconds / outcomes[0].seconds,
            quality.collect::<Vec<_>>().join(", "),
            *bytes as f64 / 1e6,
            bytes.checked_div(*points).unwrap_or(0),
        )
    })
}

pub fn json(name: &str, outcomes: &[Outcome]) -> Value {
    let results = outcomes.iter().map(|outcome| {
        let quality = outcome.quality.iter();
        let quality =
            quality.map(|it| json!({ "name": it.name, "value": it.value, "unit": it.unit }));
        json!({
            "engine": outcome.engine,
            "setting": outcome.setting,
            "step_seconds": outcome.seconds,
            "percentile_99_seconds": outcome.percentile,
            "worst_seconds": outcome.worst,
            "ratio": outcome.seconds / outcomes[0].seconds,
            "quality": quality.collect::<Value>(),
            "bytes": outcome.bytes,
            "points": outcome.points,
            "allocations_per_step": outcome.allocations,
        })
    });
    json!({ "name": name, "results": results.collect::<Value>() })
}
