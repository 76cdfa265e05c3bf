//! Guessing what a misspelt word stood for.

/// No word longer than this, in bytes, is compared, since the cost grows with its square.
const LONGEST: usize = 100;

/// The one of `known` that is most like `typed`, unless none is much like it.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let likeness =
        |word: &str| strsim::normalized_damerau_levenshtein(&typed, &word.to_lowercase());
    (known.into_iter())
        .filter(|word| word.len().max(typed.len()) <= LONGEST)
        .map(|word| (likeness(word), word))
        .filter(|&(likeness, _)| likeness >= 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, word)| word)
}
