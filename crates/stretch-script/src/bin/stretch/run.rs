//! `stretch run`.

use std::path::PathBuf;

use stretch_script::Scene;

use crate::csv::Csv;
use crate::find::refuse_overwriting;
use crate::terminal::{play, print};
use crate::{Result, Status, about};

pub const EXAMPLES: &str = "\
Examples:
  stretch run swing.toml                     Print its events and results
  stretch run swing.toml --html swing.html   Also write a replay
  stretch run swing.toml --csv swing.csv     Also write every quantity at every step";

#[derive(clap::Args)]
pub struct Options {
    /// A scene file
    file: PathBuf,
    /// Print one JSON object instead
    #[arg(long)]
    json: bool,
    /// Write every quantity of every named object to this file, with a row for each step
    #[arg(long, value_name = "OUT")]
    csv: Option<PathBuf>,
    /// Write a replay to this file, to open in a browser
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
}

pub fn run(Options { file, json, csv, html }: &Options) -> Result<Status> {
    csv.iter().chain(html).try_for_each(|out| refuse_overwriting(out))?;
    if let Some(out) = csv.as_ref().filter(|&out| Some(out) == html.as_ref()) {
        return Err(about(out, "`--csv` and `--html` need a file each").into());
    }
    let scene = Scene::load(file)?;
    let mut run = scene.start()?;
    let mut csv = csv.as_deref().map(|out| Csv::create(out, &run)).transpose()?;
    if html.is_some() {
        run.record();
    }

    let report = play(&mut run, file, |run| csv.as_mut().map_or(Ok(()), |csv| csv.add_row(run)))?;

    csv.map_or(Ok(()), Csv::finish)?;
    if let Some((out, replay)) = html.as_ref().zip(run.replay()) {
        std::fs::write(out, replay.to_html()).map_err(|error| about(out, error))?;
    }
    print(if *json { serde_json::to_string_pretty(&report)? } else { report.to_string() })?;
    Ok(Status::of(&report))
}
