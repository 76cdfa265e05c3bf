//! The `stretch` command: runs and tests scene files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use serde::Serialize;
use stretch_script::{Report, Scene, Verdict};

/// Runs and tests rapier-stretch scene files.
///
/// The exit status is 0 if all expectations hold, 1 if one does not, and 2 for bad input.
#[derive(Parser)]
#[command(name = "stretch", version)]
enum Cli {
    /// Simulate a scene, and print its events, its results and a summary
    Run {
        /// A scene file
        file: PathBuf,
        /// Print one JSON object instead
        #[arg(long)]
        json: bool,
        /// Write a replay to this file, to open in a browser
        #[arg(long, value_name = "OUT")]
        html: Option<PathBuf>,
    },
    /// Check the expectations of scenes
    Test {
        /// Scene files, or folders to search for .toml files
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Print one JSON object instead
        #[arg(long)]
        json: bool,
    },
}

/// In rising order of trouble. Each is its exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Passed = 0,
    Failed = 1,
    BadInput = 2,
}

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let status = match Cli::parse() {
        Cli::Run { file, json, html } => run(&file, json, html.as_deref()),
        Cli::Test { paths, json } => test(&paths, json),
    };
    let status = status.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        Status::BadInput
    });
    ExitCode::from(status as u8)
}

fn run(file: &Path, json: bool, html: Option<&Path>) -> Result<Status> {
    let scene = Scene::load(file)?;
    let report = match html {
        Some(out) => {
            let (report, replay) = scene.record()?;
            std::fs::write(out, replay.to_html()).map_err(|error| about(out, error))?;
            report
        }
        None => scene.run()?,
    };
    print(if json { serde_json::to_string_pretty(&report)? } else { report.to_string() })?;
    Ok(status_of(&report))
}

/// How one file came out under `test`.
#[derive(Serialize)]
struct Outcome {
    path: String,
    status: Status,
    error: Option<String>,
    expectations: Vec<Verdict>,
}

#[derive(Serialize)]
struct Summary {
    passed: usize,
    failed: usize,
    scenes: Vec<Outcome>,
}

fn test(paths: &[PathBuf], json: bool) -> Result<Status> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        find_scenes(path, &mut files).map_err(|error| about(path, error))?;
        if files.len() == before {
            return Err(about(path, "there is no .toml file in this folder").into());
        }
    }

    let mut scenes = Vec::new();
    for file in files {
        let outcome = test_one(&file);
        if !json {
            print_outcome(&outcome)?;
        }
        scenes.push(outcome);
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

fn test_one(file: &Path) -> Outcome {
    let run = || -> Result<Report> {
        let scene = Scene::load(file)?;
        if scene.expectations() == 0 {
            return Err(about(file, "a test needs at least one [[expect]]").into());
        }
        Ok(scene.run()?)
    };
    let (status, error, expectations) = match run() {
        Ok(report) => (status_of(&report), None, report.expectations),
        Err(error) => (Status::BadInput, Some(error.to_string()), Vec::new()),
    };
    Outcome { path: file.display().to_string(), status, error, expectations }
}

fn print_outcome(outcome: &Outcome) -> io::Result<()> {
    let mark = if outcome.status == Status::Passed { "ok  " } else { "FAIL" };
    print(format!("{mark} {}", outcome.path))?;
    if let Some(error) = &outcome.error {
        eprintln!("error: {error}");
    }
    let mut failures = outcome.expectations.iter().filter(|verdict| !verdict.passed);
    failures.try_for_each(|verdict| print(format!("     {verdict}")))
}

/// Adds `path` if it is a file, and the `.toml` files below it, in name order, if it is a folder.
fn find_scenes(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if !path.is_dir() {
        files.push(path.into());
        return Ok(());
    }
    let mut entries = std::fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(|entry| entry.file_name());
    for entry in entries {
        let path = entry.path();
        // The entry's own type, so that a link to a folder cannot lead in circles.
        if entry.file_type()?.is_dir()
            || path.is_file() && path.extension().is_some_and(|e| e == "toml")
        {
            find_scenes(&path, files)?;
        }
    }
    Ok(())
}

fn status_of(report: &Report) -> Status {
    if report.passed() { Status::Passed } else { Status::Failed }
}

fn about(path: &Path, trouble: impl std::fmt::Display) -> String {
    format!("{}: {trouble}", path.display())
}

/// Prints a line. A reader that has left, such as `head`, is no error.
fn print(line: String) -> io::Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
