//! The format as a JSON Schema.

use serde_json::{Map, Value, json};

use super::keys::SCENE;
use super::{Form, Key, Keys};

/// A JSON Schema (draft 7) of scene files, with which an editor completes and checks them.
///
/// It has keys and keywords in lower case only.
pub fn json_schema() -> String {
    let mut schema = table(&SCENE);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "rapier-stretch scene".into();
    format!("{schema:#}")
}

fn schema_of(form: &Form) -> Value {
    match form {
        Form::Number => json!({ "type": "number" }),
        Form::Integer => json!({ "type": "integer" }),
        Form::Count => json!({ "type": "integer", "minimum": 0 }),
        Form::Flag => json!({ "type": "boolean" }),
        Form::Text => json!({ "type": "string" }),
        Form::Vector => {
            json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 3 })
        }
        Form::Keyword(words) => json!({ "enum": words }),
        Form::List(item) => json!({ "type": "array", "items": schema_of(item) }),
        Form::Table(keys) => table(keys),
        Form::Choice(keys) => choice(keys),
        Form::Command(commands) => json!({ "oneOf": Vec::from_iter(commands.iter().map(command)) }),
        Form::Either(forms) => json!({ "anyOf": Vec::from_iter(forms.iter().map(schema_of)) }),
    }
}

fn table(keys: &Keys) -> Value {
    let required = keys.0.iter().filter(|key| key.required).map(|key| key.name);
    json!({
        "type": "object",
        "properties": Map::from_iter(keys.0.iter().map(property)),
        "required": Vec::from_iter(required),
        "additionalProperties": false,
    })
}

fn property(key: &Key) -> (String, Value) {
    let mut schema = schema_of(&key.form);
    if !key.about.is_empty() {
        schema["description"] = key.about.into();
    }
    (key.name.into(), schema)
}

fn choice(keys: &Keys) -> Value {
    let mut schema = table(keys);
    (schema["minProperties"], schema["maxProperties"]) = (1.into(), 1.into());
    schema
}

fn command((verb, keys): &(&str, Keys)) -> Value {
    let mut schema = table(keys);
    schema["properties"]["do"] = json!({ "const": verb });
    schema
}
