//! What an addition can break: exhaustive matches, struct literals, casts and impls of a trait.

use rustdoc_types::{Attribute, Crate, Id, Item, ItemEnum, StructKind, VariantKind};

/// What a program may rely on about the whole of `item`, which it knows as `name`.
pub fn facts(item: &Item, name: &str, docs: &Crate) -> Vec<String> {
    let is_closed = !item.attrs.contains(&Attribute::NonExhaustive);
    let only = |parts: &[Id]| format!("{name} has only {{{}}}", sorted_names(parts, docs));
    let mut facts = Vec::new();
    match &item.inner {
        ItemEnum::Struct(it) if is_closed => match &it.kind {
            StructKind::Plain { fields, has_stripped_fields: false } => facts.push(only(fields)),
            StructKind::Unit => facts.push(format!("{name} is a unit struct")),
            _ => {}
        },
        ItemEnum::Variant(it) if is_closed => match &it.kind {
            VariantKind::Struct { fields, has_stripped_fields: false } => facts.push(only(fields)),
            VariantKind::Struct { .. } => {}
            _ => facts.push(format!("{name} is exhaustive")),
        },
        ItemEnum::Enum(it) => {
            facts.extend((is_closed && !it.has_stripped_variants).then(|| only(&it.variants)));
            let variants = it.variants.iter().map(|id| &docs.index[id]);
            if variants.clone().all(is_plain_variant) {
                let names = variants.filter_map(|variant| variant.name.as_ref()).enumerate();
                facts.extend(names.map(|(n, variant)| format!("{name}::{variant} is variant {n}")));
            }
        }
        ItemEnum::Trait(it) => {
            let required = it.items.iter().copied().filter(|id| is_required(&docs.index[id]));
            let required = sorted_names(&Vec::from_iter(required), docs);
            facts.push(format!("{name} requires only {{{required}}}"));
            facts.extend(it.is_dyn_compatible.then(|| format!("{name} is dyn compatible")));
        }
        _ => {}
    }
    facts
}

fn sorted_names(items: &[Id], docs: &Crate) -> String {
    let mut names = Vec::from_iter(items.iter().filter_map(|id| docs.index[id].name.as_deref()));
    names.sort_unstable();
    names.join(", ")
}

fn is_plain_variant(item: &Item) -> bool {
    matches!(&item.inner, ItemEnum::Variant(variant) if variant.kind == VariantKind::Plain)
}

fn is_required(item: &Item) -> bool {
    match &item.inner {
        ItemEnum::Function(function) => !function.has_body,
        ItemEnum::AssocConst { value, .. } => value.is_none(),
        _ => true,
    }
}
