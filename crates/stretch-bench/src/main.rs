//! Benchmarks of rapier-stretch beside Rapier's own soft bodies.
//!
//! `cargo run --release -p stretch-bench -- [name]` runs those whose name holds `name`.

mod curtain;
mod measure;

use std::process::ExitCode;

use curtain::Curtain;
use measure::race;

const BENCHMARKS: [(&str, Curtain); 2] =
    [("curtain-64", Curtain { side: 64 }), ("curtain-20", Curtain { side: 20 })];

fn main() -> Result<ExitCode, rapier_stretch::StretchError> {
    let filter = std::env::args().nth(1).unwrap_or_default();
    let chosen: Vec<_> = BENCHMARKS.iter().filter(|(name, _)| name.contains(&filter)).collect();
    if chosen.is_empty() {
        eprintln!(
            "error: no benchmark is named {filter:?}; there are {:?}",
            BENCHMARKS.map(|b| b.0)
        );
        return Ok(ExitCode::from(2));
    }

    println!("One thread, {} SIMD lanes.\n", rapier_stretch::LaneWidth::native().count());
    println!("| Scene | Engine | Median step | Ratio | Mean strain | Worst strain |");
    println!("|---|---|---|---|---|---|");
    for (name, curtain) in chosen {
        let results = race(curtain, &mut [Box::new(curtain.ours()?), Box::new(curtain.rapier())]);
        for result in &results {
            println!(
                "| {name} | {} | {:.3} ms | {:.1}× | {:.2} % | {:.1} % |",
                result.engine,
                1e3 * result.median_step,
                result.median_step / results[0].median_step,
                100.0 * result.mean_strain,
                100.0 * result.worst_strain,
            );
        }
    }
    Ok(ExitCode::SUCCESS)
}
