//! `stretch test`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::Serialize;
use stretch_script::{Report, Scene, Verdict, Warning};

use crate::find::{find_scenes, refuse_overwriting};
use crate::terminal::{complain, play, print};
use crate::{Result, Status, about, junit};

pub const EXAMPLES: &str = "\
Examples:
  stretch test scenes                       Check every scene in a folder
  stretch test scenes --filter rope         Only those with \"rope\" in their path
  stretch test scenes --junit results.xml   Also write the results for CI";

#[derive(clap::Args)]
pub struct Options {
    /// Scene files, or folders to search for .toml files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check only the scenes whose path holds this text, in any letter case; may be repeated
    #[arg(short, long, value_name = "TEXT")]
    filter: Vec<String>,
    /// Print one JSON object instead
    #[arg(long)]
    json: bool,
    /// Write the results to this file as JUnit XML
    #[arg(long, value_name = "OUT")]
    junit: Option<PathBuf>,
}

/// How one file came out.
#[derive(Serialize)]
pub struct Outcome {
    pub path: String,
    pub status: Status,
    pub error: Option<String>,
    expectations: Vec<Verdict>,
    pub warnings: Vec<Warning>,
    /// How long it took.
    #[serde(skip)]
    pub seconds: f64,
}

#[derive(Serialize)]
struct Summary {
    passed: usize,
    failed: usize,
    scenes: Vec<Outcome>,
}

pub fn test(Options { paths, filter, json, junit }: &Options) -> Result<Status> {
    junit.as_deref().map_or(Ok(()), refuse_overwriting)?;
    let mut scenes = Vec::new();
    for file in find_scenes(paths, filter)? {
        let outcome = Outcome::of(&file);
        if !json {
            outcome.print()?;
        }
        scenes.push(outcome);
    }
    if let Some(out) = junit {
        std::fs::write(out, junit::document(&scenes)).map_err(|error| about(out, error))?;
    }

    let status = scenes.iter().map(|scene| scene.status).max().unwrap_or(Status::Passed);
    let passed = scenes.iter().filter(|scene| scene.status == Status::Passed).count();
    let failed = scenes.len() - passed;
    print(match json {
        true => serde_json::to_string_pretty(&Summary { passed, failed, scenes })?,
        false => format!("{passed} passed, {failed} failed"),
    })?;
    Ok(status)
}

fn check(file: &Path) -> Result<Report> {
    let scene = Scene::load(file)?;
    scene.check_is_test()?;
    play(&mut scene.start()?, file, |_| Ok(()))
}

impl Outcome {
    fn of(file: &Path) -> Self {
        let start = Instant::now();
        let (status, error, expectations, warnings) = match check(file) {
            Ok(report) => (Status::of(&report), None, report.expectations, report.warnings),
            Err(error) => (Status::BadInput, Some(error.to_string()), Vec::new(), Vec::new()),
        };
        let seconds = start.elapsed().as_secs_f64();
        Self { path: file.display().to_string(), status, error, expectations, warnings, seconds }
    }

    pub fn failures(&self) -> impl Iterator<Item = &Verdict> {
        self.expectations.iter().filter(|verdict| !verdict.passed)
    }

    fn print(&self) -> Result<()> {
        let mark = if self.status == Status::Passed { "ok  " } else { "FAIL" };
        print(format!("{mark} {}", self.path))?;
        self.error.iter().for_each(complain);
        self.warnings.iter().try_for_each(|warning| print(format!("     {warning}")))?;
        self.failures().try_for_each(|verdict| print(format!("     {verdict}")))
    }
}
