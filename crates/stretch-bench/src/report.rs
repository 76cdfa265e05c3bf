//! Outcomes as a Markdown table, and as JSON. A ratio is to the first outcome of its benchmark.

use serde_json::{Value, json};

use crate::race::Outcome;

pub const TABLE_HEAD: &str = "\
| Benchmark | Engine | Setting | Step | Ratio | Quality | Memory | Bytes a point | Allocations |
|---|---|---|---|---|---|---|---|---|";

pub fn table_rows(name: &str, outcomes: &[Outcome]) -> impl Iterator<Item = String> {
    outcomes.iter().map(move |outcome| {
        let Outcome { engine, setting, seconds, bytes, points, allocations, quality } = outcome;
        let quality = quality.iter().map(|it| match it.unit {
            "" => format!("{} {}", it.name, it.value),
            unit => format!("{} {:.2} {unit}", it.name, it.value),
        });
        format!(
            "| {name} | {engine} | {setting} | {:.3} ms | {:.2}× | {} | {:.2} MB | {} | {allocations} |",
            1e3 * seconds,
            seconds / outcomes[0].seconds,
            quality.collect::<Vec<_>>().join(", "),
            *bytes as f64 / 1e6,
            bytes / points.max(&1),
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
            "ratio": outcome.seconds / outcomes[0].seconds,
            "quality": quality.collect::<Value>(),
            "bytes": outcome.bytes,
            "points": outcome.points,
            "allocations_per_step": outcome.allocations,
        })
    });
    json!({ "name": name, "results": results.collect::<Value>() })
}
