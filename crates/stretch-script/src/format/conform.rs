//! Holding a parsed file to the format: keys and keywords go to lower case, and the rest is refused.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keys::SCENE;
use super::{Form, Key, Keys};
use crate::error::{Fault, Result};
use crate::suggest::nearest;

type Value<'a> = Spanned<DeValue<'a>>;

/// Checks the keys and types of a whole file, and gives it the spelling that serde reads.
pub fn conform(file: &mut DeTable<'_>) -> Result<()> {
    table(file, &SCENE, "the top level")
}

fn table(entries: &mut DeTable<'_>, keys: &Keys, place: &str) -> Result<()> {
    let mut typed: Vec<_> = std::mem::take(entries).into_iter().collect();
    typed.sort_by_key(|(name, _)| name.span().start);
    for (name, mut item) in typed {
        let (span, name) = (name.span(), name.into_inner());
        let Some(key) = keys.0.iter().find(|key| key.name.eq_ignore_ascii_case(&name)) else {
            return Err(unknown_key(&name, keys, place).at(span.start));
        };
        value(&mut item, &key.form, key.name)?;
        if entries.insert(Spanned::new(span.clone(), key.name.into()), item).is_some() {
            return Err(Fault::new(format!("`{}` is given twice", key.name)).at(span.start));
        }
    }
    match keys.0.iter().find(|key| key.required && !entries.contains_key(key.name)) {
        Some(key) => {
            Err(Fault::new(format!("{place} needs `{}`: {}", key.name, key.form.allowed())))
        }
        None => Ok(()),
    }
}

fn unknown_key(name: &str, keys: &Keys, place: &str) -> Fault {
    let unknown = Fault::new(format!("{place} has no key `{name}`"));
    let is_setting =
        |key: &Key| key.name.eq_ignore_ascii_case(name) && !matches!(key.form, Form::List(_));
    match nearest(name, keys.names()) {
        _ if SCENE.0.iter().any(is_setting) => {
            unknown.hint("a key of the top level goes above the first table")
        }
        Some(key) => unknown.hint(format!("did you mean `{key}`?")),
        None => unknown.hint(format!("its keys are {}", keys.names().join(", "))),
    }
}

/// Conforms the value of the key `name`, or one item of it.
fn value(item: &mut Value<'_>, form: &Form, name: &'static str) -> Result<()> {
    let start = item.span().start;
    let done = match (form.for_value(item.get_ref()), item.get_mut()) {
        (None, found) => Err(wrong_type(name, found, form)),
        (Some(Form::Keyword(words)), DeValue::String(word)) => {
            keyword(name, word, words).map(|index| *word = words[index].into())
        }
        (Some(Form::Vector), DeValue::Array(items)) => {
            items.iter_mut().try_for_each(|item| value(item, &Form::Number, name))
        }
        (Some(Form::List(form)), DeValue::Array(items)) => {
            items.iter_mut().try_for_each(|item| value(item, form, name))
        }
        (Some(Form::Choice(_)), DeValue::Table(entries)) if entries.len() != 1 => {
            Err(Fault::new(format!("`{name}` must be {}", form.allowed())))
        }
        (Some(Form::Table(keys) | Form::Choice(keys)), DeValue::Table(entries)) => {
            table(entries, keys, &format!("`{name}`"))
        }
        (Some(Form::Command(commands)), DeValue::Table(entries)) => command(entries, commands),
        _ => Ok(()),
    };
    done.map_err(|fault| fault.at(start))
}

fn command(entries: &mut DeTable<'_>, commands: &[(&'static str, Keys)]) -> Result<()> {
    let verbs = Form::Keyword(commands.iter().map(|command| command.0).collect());
    let mut all = entries.iter_mut();
    let Some((_, verb)) = all.find(|(key, _)| key.get_ref().eq_ignore_ascii_case("do")) else {
        return Err(Fault::new(format!("`command` needs `do`: {}", verbs.allowed())));
    };
    value(verb, &verbs, "do")?;
    let found = commands.iter().find(|command| verb.get_ref().as_str() == Some(command.0));
    found.map_or(Ok(()), |(verb, keys)| table(entries, keys, &format!("`{verb}`")))
}

/// The place of `word` among `words`.
fn keyword(name: &'static str, word: &str, words: &[&'static str]) -> Result<usize> {
    words.iter().position(|known| known.eq_ignore_ascii_case(word)).ok_or_else(|| {
        let fault = Fault::invalid(name, word, format!("one of {}", words.join(", ")));
        fault.suggest(word, words.iter().copied())
    })
}

fn wrong_type(name: &'static str, found: &DeValue<'_>, form: &Form) -> Fault {
    let shown = match found {
        DeValue::String(text) => format!("{text:?}"),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(flag) => flag.to_string(),
        DeValue::Datetime(date) => date.to_string(),
        DeValue::Array(_) => "a list".into(),
        DeValue::Table(_) => "a table".into(),
    };
    let fault = Fault::invalid(name, format_args!("{shown}"), form.allowed());
    match (form, found) {
        (Form::List(item), DeValue::Table(_)) if item.for_value(found).is_some() => {
            fault.hint(format!("did you mean `[[{name}]]`?"))
        }
        _ => fault,
    }
}

impl Form {
    /// This form, or its alternative, if it has the TOML type of `value`.
    fn for_value(&self, value: &DeValue<'_>) -> Option<&Self> {
        let fits = match (self, value) {
            (Self::Either(forms), _) => return forms.iter().find_map(|form| form.for_value(value)),
            (Self::Count, DeValue::Integer(number)) => !number.as_str().starts_with('-'),
            (Self::Number | Self::Integer, DeValue::Integer(_))
            | (Self::Number, DeValue::Float(_))
            | (Self::Flag, DeValue::Boolean(_))
            | (Self::Text | Self::Keyword(_), DeValue::String(_))
            | (Self::Vector | Self::List(_), DeValue::Array(_))
            | (Self::Table(_) | Self::Choice(_) | Self::Command(_), DeValue::Table(_)) => true,
            _ => false,
        };
        fits.then_some(self)
    }
}
