//! Lists the public interface of a crate from its rustdoc JSON, for `.ci/interface`.
//!
//! Each line is one thing that a program may rely on, after the public path that it belongs to. A later
//! version is compatible if it still has every line, so the lines leave out what a program cannot see:
//! private paths, impl blocks, and the names of parameters.

mod shape;
mod spelling;

use std::collections::BTreeSet;
use std::error::Error;

use public_api::tokens::Token;
use rustdoc_types::{Crate, Id, Item, ItemEnum};
use spelling::Declaration;

/// Auto traits that a program on stable Rust cannot name.
const UNSTABLE_TRAITS: [&str; 2] = ["Freeze", "UnsafeUnpin"];

/// An item that the next ones may be inside.
struct Parent<'a> {
    item: &'a Item,
    /// The public path of this item, or of the type that this impl block is for.
    path: String,
    /// The header of an impl block that is not for every form of its type.
    condition: Option<String>,
    /// Whether it is in a prelude, so that its contents are listed under another path.
    in_prelude: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args().nth(1).ok_or("usage: stretch-interface RUSTDOC_JSON")?;
    let docs: Crate = serde_json::from_str(&std::fs::read_to_string(&file)?).map_err(|error| {
        let format = rustdoc_types::FORMAT_VERSION;
        format!("{file} is not in rustdoc's format {format}, so update public-api: {error}")
    })?;
    // Unsorted, each item comes straight before its contents.
    let api = public_api::Builder::from_rustdoc_json(&file).sorted(false);
    let api = api.omit_blanket_impls(true).build()?;

    let (mut parents, mut lines) = (Vec::<Parent<'_>>::new(), BTreeSet::new());
    for public in api.items() {
        let is_parent = |id: Id| Some(id) == public.parent_id();
        while parents.pop_if(|parent| !is_parent(parent.item.id)).is_some() {}
        let (item, tokens) = (&docs.index[&public.id()], Vec::from_iter(public.tokens().cloned()));
        let Some(parent) = parents.last() else {
            parents.push(Parent { item, path: "crate".into(), condition: None, in_prelude: false });
            continue;
        };
        let (next, facts) = describe(item, &tokens, parent, &docs);
        if !parent.in_prelude {
            lines.extend(facts.iter().map(|fact| format!("{}: {fact}", parent.path)));
        }
        parents.push(next);
    }
    lines.iter().for_each(|line| println!("{line}"));
    Ok(())
}

/// The item as the parent of its contents, and what a program may rely on about it.
fn describe<'a>(
    item: &'a Item,
    tokens: &[Token],
    parent: &Parent<'_>,
    docs: &Crate,
) -> (Parent<'a>, Vec<String>) {
    let in_prelude = parent.in_prelude || parent.path.ends_with("::prelude");
    if let ItemEnum::Impl(block) = &item.inner {
        let header = spelling::impl_header(tokens);
        let is_listed = block.trait_.as_ref().is_some_and(|implemented| {
            !block.is_negative && !UNSTABLE_TRAITS.contains(&implemented.path.as_str())
        });
        let is_conditional = block.trait_.is_some() || header.replace("<'_>", "").contains('<');
        let condition = is_conditional.then(|| header.clone());
        let next = Parent { item, path: parent.path.clone(), condition, in_prelude };
        return (next, Vec::from_iter(is_listed.then_some(header)));
    }

    let block = match &parent.item.inner {
        ItemEnum::Impl(block) => Some(block),
        _ => None,
    };
    let declaration = Declaration::new(tokens, block.and(item.name.as_deref()));
    let mut facts = match (&item.inner, block) {
        // The trait declares these, and the impl block is listed.
        (ItemEnum::Function(_), Some(block)) if block.trait_.is_some() => Vec::new(),
        _ => declaration.spellings(),
    };
    if let Some(condition) = &parent.condition {
        facts.iter_mut().for_each(|fact| *fact += &format!(", in {condition}"));
    }
    if !in_prelude {
        facts.extend(shape::facts(item, &declaration.name, docs));
    }
    let path = format!("{}::{}", parent.path.as_str(), declaration.name);
    let path = path.trim_start_matches("crate::").into();
    (Parent { item, path, condition: None, in_prelude }, facts)
}
