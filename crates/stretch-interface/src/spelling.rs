//! One spelling for declarations that a program cannot tell apart.

use public_api::tokens::Token;

/// The crates whose types go by their bare names.
const FAMILIAR: [&str; 5] = ["rapier_stretch", "stretch_script", "core", "alloc", "std"];

/// An item other than an impl block, split at its name.
pub struct Declaration<'a> {
    pub name: String,
    /// Such as `pub const fn`.
    keywords: &'a [Token],
    /// The type that `Self` stands for, in an impl block.
    owner: Vec<Token>,
    /// What follows the name.
    signature: &'a [Token],
}

impl<'a> Declaration<'a> {
    /// An item of an impl block must give its name as `member`, since its path may hold other paths.
    pub fn new(tokens: &'a [Token], member: Option<&str>) -> Self {
        use Token::{Annotation, Kind, Qualifier, Whitespace};
        let is_keyword =
            |it: &&Token| matches!(it, Annotation(_) | Kind(_) | Qualifier(_) | Whitespace);
        let start = tokens.iter().take_while(is_keyword).count();
        let is_name = |&at: &usize| {
            is_separator(tokens.get(at - 1))
                && !is_separator(tokens.get(at + 1))
                && member.is_none_or(|name| tokens[at].text() == name)
        };
        let at = (start + 1..tokens.len()).find(is_name).expect("every item has a path");
        // An unnamed lifetime of the owner is the same as a named one.
        let name_lifetime = |(index, token): (usize, &Token)| match token {
            Token::Lifetime(name) if name == "'_" => Token::Lifetime(format!("'{index}")),
            _ => token.clone(),
        };
        let owner = member.map_or(&[][..], |_| &tokens[start..at - 1]);
        Self {
            name: tokens[at].text().into(),
            keywords: &tokens[..start],
            owner: owner.iter().enumerate().map(name_lifetime).collect(),
            signature: &tokens[at + 1..],
        }
    }

    /// The declaration. A `const fn` is also given as a plain `fn`, so that one may become `const`.
    pub fn spellings(&self) -> Vec<String> {
        let expand_self = |token: &Token| match token {
            Token::Generic(name) if name == "Self" && !self.owner.is_empty() => self.owner.clone(),
            _ => vec![token.clone()],
        };
        let signature = self.signature.iter().flat_map(expand_self);
        let tokens = number_generics(self.owner.iter().cloned().chain(signature));
        let signature = with_short_paths(&tokens[self.owner.len()..]);
        // A tuple struct whose fields are all private is like any other struct.
        let is_private = signature.chars().all(|it| "(_, )".contains(it));
        let is_struct = self.keywords.iter().any(|token| token.text() == "struct");
        let signature = if is_struct && is_private { "" } else { &signature };

        let keywords = self.keywords.iter().map(Token::text);
        let keywords = keywords.filter(|it| ![" ", "pub", "#[non_exhaustive]"].contains(it));
        let keywords = String::from_iter(keywords.flat_map(|keyword| [keyword, " "]));
        let full = format!("{keywords}{}{signature}", self.name);
        vec![full.replace("const fn ", "fn "), full]
    }
}

/// The header of an impl block, with its lifetimes unnamed.
pub fn impl_header(tokens: &[Token]) -> String {
    let unname = |token: &Token| match token {
        Token::Lifetime(name) if name != "'static" => Token::Lifetime("'_".into()),
        _ => token.clone(),
    };
    let mut header = with_short_paths(&number_generics(tokens.iter().map(unname)));
    while header.contains("impl<'_, ") {
        header = header.replace("impl<'_, ", "impl<");
    }
    header.replace("impl<'_>", "impl").replace("unsafe ", "")
}

/// Renames lifetimes and type parameters by the order in which they first appear.
fn number_generics(tokens: impl Iterator<Item = Token>) -> Vec<Token> {
    let mut seen = Vec::new();
    let mut number = |name: String| {
        seen.iter().position(|known| *known == name).unwrap_or_else(|| {
            seen.push(name);
            seen.len() - 1
        })
    };
    let rename = |token| match token {
        Token::Lifetime(name) if name != "'_" && name != "'static" => {
            Token::Lifetime(format!("'l{}", number(name)))
        }
        Token::Generic(name) if name != "Self" => Token::Generic(format!("T{}", number(name))),
        _ => token,
    };
    tokens.map(rename).collect()
}

/// The tokens as text, with the modules left out of every path. Rustdoc gives the path at which a type is
/// defined, which is often private.
fn with_short_paths(mut tokens: &[Token]) -> String {
    let mut text = String::new();
    while let [first, ..] = tokens {
        let is_module =
            |pair: &&[Token]| matches!(pair[0], Token::Identifier(_)) && is_separator(pair.get(1));
        let modules = tokens.chunks(2).take_while(is_module).count();
        if modules > 0 && !FAMILIAR.contains(&first.text()) {
            // With no dimension in `rapier2d` or `parry3d`, most lines are the same in 2D and 3D.
            text += first.text().trim_end_matches("2d").trim_end_matches("3d");
            text += "::";
        }
        text += tokens[2 * modules].text();
        tokens = &tokens[2 * modules + 1..];
    }
    text
}

fn is_separator(token: Option<&Token>) -> bool {
    token.is_some_and(|token| token.text() == "::")
}
