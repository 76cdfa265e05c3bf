//! Benchmarks of rapier-stretch beside Rapier's own soft bodies and joints, and beside Jolt.

mod chart;
mod engines;
mod gauge;
mod race;
mod report;
mod scenes;
mod validation;

use std::error::Error;
use std::process::ExitCode;

use rapier_stretch::LaneWidth;
use scenes::Benchmark;

const USAGE: &str = "\
usage: stretch-bench [--json] [--alone] [--units] [NAME]
       stretch-bench [--json] --chart FILE
       stretch-bench --validate DIR

  NAME            run the benchmark of this name, or else those whose names hold it
  --json          print JSON in place of the table
  --alone         leave the peers out, as for a profile
  --units         also give times in U, a tenth of Rapier's step on the large curtain
  --chart FILE    sweep each engine's effort on the large curtain, and write an SVG
  --validate DIR  compare with closed-form physics, and write validation.md and its plots";

#[derive(Default)]
struct Options {
    json: bool,
    alone: bool,
    units: bool,
    chart: Option<String>,
    validate: Option<String>,
    name: Option<String>,
}

impl Options {
    fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Self, String> {
        let mut options = Self::default();
        while let Some(argument) = arguments.next() {
            match argument.as_str() {
                "--json" => options.json = true,
                "--alone" => options.alone = true,
                "--units" => options.units = true,
                "--chart" => options.chart = Some(arguments.next().ok_or("--chart needs a file")?),
                "--validate" => {
                    options.validate = Some(arguments.next().ok_or("--validate needs a folder")?)
                }
                name if !name.starts_with('-') && options.name.is_none() => {
                    options.name = Some(argument);
                }
                _ => return Err(format!("unexpected argument {argument:?}")),
            }
        }
        Ok(options)
    }

    fn benchmarks(&self) -> Result<Vec<Benchmark>, String> {
        let (name, mut all) = (self.name.as_deref().unwrap_or_default(), scenes::all());
        if self.chart.is_some() {
            let sweep =
                name.is_empty().then(|| vec![("sweep".into(), Box::new(chart::sweep) as _)]);
            return sweep.ok_or_else(|| "--chart takes no name".into());
        }
        let (exact, names) =
            (all.iter().any(|it| it.0 == name), Vec::from_iter(all.iter().map(|it| it.0.clone())));
        all.retain(|it| if exact { it.0 == name } else { it.0.contains(name) });
        if all.is_empty() {
            return Err(format!("no benchmark is named {name:?}; there are {}", names.join(", ")));
        }
        Ok(all)
    }
}

fn run(options: &Options, benchmarks: Vec<Benchmark>) -> Result<(), Box<dyn Error>> {
    if let Some(folder) = &options.validate {
        return validation::write(folder.as_ref());
    }
    let (lanes, mut all) = (LaneWidth::native().count(), Vec::new());
    let unit = options.units.then(scenes::cloth::unit).transpose()?;
    if !options.json {
        let unit = unit.map_or(String::new(), |it| format!(" U is {:.2} ms.", 1e3 * it));
        println!("{lanes} SIMD lanes.{unit}\n\n{}", report::TABLE_HEAD);
    }
    for (name, prepare) in benchmarks {
        let mut race = prepare()?;
        race.entrants.retain(|entrant| !options.alone || entrant.engine() == engines::OURS);
        let outcomes = race.run();
        if options.json {
            all.push(report::json(&name, &outcomes));
        } else {
            report::table_rows(&name, &outcomes, unit).for_each(|row| println!("{row}"));
        }
        if let Some(path) = &options.chart {
            std::fs::write(path, chart::svg(&outcomes)).map_err(|why| format!("{path}: {why}"))?;
        }
    }
    if options.json {
        println!(
            "{:#}",
            serde_json::json!({ "lanes": lanes, "unit_seconds": unit, "benchmarks": all })
        );
    }
    Ok(())
}

fn main() -> ExitCode {
    if std::env::args().any(|argument| argument == "--help" || argument == "-h") {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    }
    let options = Options::parse(std::env::args().skip(1));
    let (benchmarks, options) = match options.and_then(|it| Ok((it.benchmarks()?, it))) {
        Ok(request) => request,
        Err(why) => {
            eprintln!("error: {why}\n\n{USAGE}");
            return ExitCode::from(2);
        }
    };
    if cfg!(debug_assertions) {
        eprintln!("warning: these times mean little without --release");
    }
    // All runs on this thread, but for the benchmarks that bring a pool of their own.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global();
    match pool.map_err(Into::into).and_then(|()| run(&options, benchmarks)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(why) => {
            eprintln!("error: {why}");
            ExitCode::FAILURE
        }
    }
}
