//! From a file to its tables.

use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use toml::de::{DeTable, Deserializer, ValueDeserializer};

use super::File;
use super::locate::line_at;
use crate::error::{Fault, Result};
use crate::format::conform;

/// The version of the format that this release reads.
const FORMAT: u32 = 1;
/// The largest scene or mesh file, in MiB.
const MAX_MIB: usize = 16;

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path).map_err(Fault::new)?;
    file.take((MAX_MIB << 20) as u64 + 1).read_to_end(&mut bytes).map_err(Fault::new)?;
    check_size(&bytes)?;
    Ok(bytes)
}

pub fn read_text(path: &Path) -> Result<String> {
    String::from_utf8(read_bytes(path)?)
        .map_err(|_| Fault::new("the file is not UTF-8 text; save it as UTF-8"))
}

pub fn parse(text: &str) -> Result<File> {
    check_size(text.as_bytes())?;
    let mut document = DeTable::parse(text).map_err(|error| bad_syntax(error.into(), text))?;
    check_version(document.get_ref())?;
    conform(document.get_mut())?;
    Ok(File::deserialize(Deserializer::from(document))?)
}

/// Quotes the line, escaped, since the cause may be a character that cannot be seen.
fn bad_syntax(fault: Fault, text: &str) -> Fault {
    let line = fault.offset.and_then(|offset| text.lines().nth(line_at(text, offset) - 1));
    match line.map(|line| line.trim_start_matches('\u{feff}')) {
        Some(line) => {
            fault.hint(format!("the line is {:?}", String::from_iter(line.chars().take(80))))
        }
        None => fault,
    }
}

fn check_size(bytes: &[u8]) -> Result<()> {
    if bytes.len() > MAX_MIB << 20 {
        return Err(Fault::new(format!("the file is over the limit of {MAX_MIB} MiB")));
    }
    Ok(())
}

/// This comes first, so that a newer file is refused for its version and not for a key it has.
fn check_version(document: &DeTable<'_>) -> Result<()> {
    let entry = document.iter().find(|(key, _)| key.get_ref().eq_ignore_ascii_case("format"));
    let Some((key, value)) = entry else { return Ok(()) };
    match u32::deserialize(ValueDeserializer::from(value.clone())) {
        Ok(found) if found != FORMAT => {
            let allowed = format!("{FORMAT} in this release");
            Err(Fault::invalid("format", found, allowed).at(key.span().start))
        }
        _ => Ok(()),
    }
}
