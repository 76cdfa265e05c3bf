//! Finding the line of a fault.

use std::path::PathBuf;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Clue, Fault, SceneError};

pub fn locate(fault: Fault, text: &str, path: Option<PathBuf>) -> SceneError {
    let narrowed = |table| fault.clue.as_ref().and_then(|clue| follow(clue, text, table));
    let line = fault.offset.map(|offset| line_at(text, narrowed(offset).unwrap_or(offset)));
    SceneError { path, line, message: fault.message }
}

pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Where `clue` leads, in the `[[table]]` that starts at `offset`.
fn follow(clue: &Clue, text: &str, offset: usize) -> Option<usize> {
    let document = DeTable::parse(text).ok()?.into_inner();
    let mut tables = document.values().filter_map(|value| value.get_ref().as_array()).flatten();
    search(clue, tables.find(|table| table.span().start == offset)?)
}

/// Looks at a table's own keys first, and then at those of the tables inside it.
fn search(clue: &Clue, value: &Spanned<DeValue<'_>>) -> Option<usize> {
    match value.get_ref() {
        DeValue::Table(table) => {
            let own = table.iter().find(|(key, value)| fits(clue, key.get_ref(), value.get_ref()));
            let inner = || table.values().find_map(|value| search(clue, value));
            own.map(|(key, _)| key.span().start).or_else(inner)
        }
        DeValue::Array(items) => items.iter().find_map(|item| search(clue, item)),
        _ => None,
    }
}

fn fits(clue: &Clue, key: &str, value: &DeValue<'_>) -> bool {
    match clue {
        // A mesh may be a file of its own, so what is wrong with it is put on its object.
        Clue::Key("mesh" | "vertices" | "faces") => false,
        Clue::Key(wanted) => key.eq_ignore_ascii_case(wanted),
        Clue::Name(name) => {
            let rest = value.as_str().and_then(|text| text.strip_prefix(name));
            rest.is_some_and(|rest| rest.is_empty() || key.eq_ignore_ascii_case("value"))
        }
    }
}
