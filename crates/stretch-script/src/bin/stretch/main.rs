//! The `stretch` command: runs and tests scene files.

mod csv;
mod find;
mod junit;
mod run;
mod terminal;
mod test;

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use serde::Serialize;
use stretch_script::Report;

const EXAMPLES: &str = "\
Examples:
  stretch run swing.toml --html swing.html   Simulate a scene, and write a replay
  stretch test scenes                        Check every scene in a folder
  stretch schema > scene.schema.json         Write the schema for an editor

The exit status is 0 if all expectations hold, 1 if one does not, and 2 for bad input.";

/// Runs and tests rapier-stretch scene files
#[derive(Parser)]
#[command(name = "stretch", version, after_help = EXAMPLES)]
enum Cli {
    /// Simulate a scene, and print its events, its results and a summary
    #[command(after_help = run::EXAMPLES)]
    Run(run::Options),
    /// Check the expectations of scenes
    #[command(after_help = test::EXAMPLES)]
    Test(test::Options),
    /// Print a JSON Schema of scene files, for editors
    Schema,
}

/// In rising order of trouble. Each is its exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Passed = 0,
    Failed = 1,
    BadInput = 2,
}

impl Status {
    fn of(report: &Report) -> Self {
        if report.passed() { Self::Passed } else { Self::Failed }
    }
}

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let status = match Cli::parse() {
        Cli::Run(options) => run::run(&options),
        Cli::Test(options) => test::test(&options),
        Cli::Schema => terminal::print(stretch_script::json_schema()).map(|()| Status::Passed),
    };
    let status = status.unwrap_or_else(|error| {
        terminal::complain(error);
        Status::BadInput
    });
    ExitCode::from(status as u8)
}

/// An error about a file.
fn about(path: &Path, trouble: impl Display) -> String {
    format!("{}: {trouble}", path.display())
}
