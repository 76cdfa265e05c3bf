//! A run as CSV: a column for each quantity, and a row for each step.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use stretch_script::Run;

use crate::{Result, about};

pub struct Csv<'a> {
    path: &'a Path,
    file: BufWriter<File>,
    columns: Vec<String>,
}

impl<'a> Csv<'a> {
    pub fn create(path: &'a Path, run: &Run<'_>) -> Result<Self> {
        let file = BufWriter::new(File::create(path).map_err(|error| about(path, error))?);
        let mut csv = Self { path, file, columns: run.quantities() };
        csv.write("time", csv.columns.iter().map(|name| heading(name)).collect())?;
        Ok(csv)
    }

    pub fn add_row(&mut self, run: &Run<'_>) -> Result<()> {
        let cell = |value: f32| if value.is_nan() { String::new() } else { value.to_string() };
        let cells = self.columns.iter().map(|path| Ok(cell(run.value(path)?)));
        let cells = cells.collect::<Result<_>>()?;
        self.write(&format!("{:.6}", run.time()), cells)
    }

    pub fn finish(mut self) -> Result<()> {
        Ok(self.file.flush().map_err(|error| about(self.path, error))?)
    }

    fn write(&mut self, first: &str, rest: Vec<String>) -> Result<()> {
        let row = rest.iter().fold(first.to_owned(), |row, cell| row + "," + cell);
        Ok(writeln!(self.file, "{row}").map_err(|error| about(self.path, error))?)
    }
}

/// A name as one cell, which a spreadsheet does not take for a formula.
fn heading(name: &str) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    if name.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{guard}{}\"", name.replace('"', "\"\""))
    } else {
        format!("{guard}{name}")
    }
}
