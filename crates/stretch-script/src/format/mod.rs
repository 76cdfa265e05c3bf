//! The scene format as data. One description checks a file's spelling and writes the JSON Schema.

mod characters;
mod commands;
mod conform;
mod keys;
mod schema;
mod settings;

pub(crate) use conform::conform;
pub use schema::json_schema;

/// What a value looks like.
#[derive(Clone, Debug)]
enum Form {
    Number,
    Integer,
    /// An integer from 0 up.
    Count,
    Flag,
    Text,
    /// As many numbers as the scene has dimensions.
    Vector,
    /// One of these words, in any letter case.
    Keyword(Vec<&'static str>),
    List(Box<Form>),
    Table(Keys),
    /// A table with exactly one of these keys.
    Choice(Keys),
    /// A table whose `do` says which keys it has.
    Command(Vec<(&'static str, Keys)>),
    /// Any of these, which differ in their TOML type.
    Either(Vec<Form>),
}

#[derive(Clone, Debug)]
struct Key {
    name: &'static str,
    form: Form,
    required: bool,
    /// Its meaning or unit, for an editor to show.
    about: &'static str,
}

/// The keys of a table.
#[derive(Clone, Debug, Default)]
struct Keys(Vec<Key>);

impl Keys {
    /// Adds optional keys. Spaces part their `names`.
    fn may(self, names: &'static str, form: Form, about: &'static str) -> Self {
        self.add(names, form, about, false)
    }

    /// Adds required keys.
    fn must(self, names: &'static str, form: Form, about: &'static str) -> Self {
        self.add(names, form, about, true)
    }

    fn add(mut self, names: &'static str, form: Form, about: &'static str, required: bool) -> Self {
        let key = |name| Key { name, form: form.clone(), required, about };
        self.0.extend(names.split(' ').map(key));
        self
    }

    fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|key| key.name).collect()
    }
}

impl Form {
    /// What is allowed, to end the sentence "it must be".
    fn allowed(&self) -> String {
        match self {
            Self::Number => "a number".into(),
            Self::Integer => "a whole number".into(),
            Self::Count => "a whole number from 0 up".into(),
            Self::Flag => "true or false".into(),
            Self::Text => "text in quotes".into(),
            Self::Vector => "a vector: [x, y] or [x, y, z]".into(),
            Self::Keyword(words) => format!("one of {}", words.join(", ")),
            Self::List(item) => format!("a list, each item {}", item.allowed()),
            Self::Table(_) | Self::Command(_) => "a table".into(),
            Self::Choice(keys) => format!("a table with one of {}", keys.names().join(", ")),
            Self::Either(forms) => {
                forms.iter().map(Self::allowed).collect::<Vec<_>>().join(", or ")
            }
        }
    }
}
