//! What the user sees: lines, errors and progress.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use stretch_script::{Report, Run};

use crate::Result;

/// How long a run goes on before it shows its progress.
const PATIENCE: Duration = Duration::from_millis(500);

/// Prints a line. A reader that has left, such as `head`, is no error.
pub fn print(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Prints an error, if anyone is there to read it.
pub fn complain(error: impl Display) {
    let _ = writeln!(io::stderr(), "error: {error}");
}

/// Plays a run to its end, and shows `watch` its start and every step. A long one has a progress bar
/// on stderr, if that is a terminal.
pub fn play(
    run: &mut Run<'_>,
    file: &Path,
    mut watch: impl FnMut(&Run<'_>) -> Result<()>,
) -> Result<Report> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3} %, {eta} left")?;
    let bar = ProgressBar::new(run.steps() as u64)
        .with_style(style)
        .with_message(file.file_name().unwrap_or_default().display().to_string())
        .with_finish(ProgressFinish::AndClear);
    let (start, mut steps) = (Instant::now(), 0);
    watch(run)?;
    while run.step()? {
        watch(run)?;
        steps += 1;
        if start.elapsed() > PATIENCE {
            bar.set_position(steps);
        }
    }
    Ok(run.finish()?)
}
