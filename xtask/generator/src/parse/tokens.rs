//! Just enough of C's syntax to find the name that a statement declares.

use regex::Regex;
use std::collections::HashSet;
use std::sync::LazyLock;

/// A comment, a directive, a string, a word, or any other character.
pub static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let comment = r"/\*[^*]*\*+(?:[^/*][^*]*\*+)*/";
    let directive = format!(r"(?m:^[ \t]*#(?:{comment}|\\\r?\n|[^\n])*)");
    Regex::new(&format!(r#"{comment}|//[^\n]*|{directive}|"(?:\\.|[^"\\\n])*"|[0-9A-Za-z_]+|[!-~]"#))
        .expect("it is valid")
});

const BUILT_IN: [&str; 4] = ["__attribute__", "__declspec", "_Alignas", "alignas"];

/// The words that may stand anywhere in a declaration, and declare nothing.
pub struct Decorations<'t> {
    /// Macros that are empty, an attribute, or another such macro.
    plain: HashSet<&'t str>,
    with_arguments: HashSet<&'t str>,
}

impl<'t> Decorations<'t> {
    pub fn defined_in(texts: impl Iterator<Item = &'t str>) -> Self {
        let mut found = Self { plain: HashSet::new(), with_arguments: HashSet::new() };
        let mut others = Vec::new();
        for line in texts.flat_map(str::lines) {
            let Some(directive) = line.trim_start().strip_prefix('#') else { continue };
            let Some(definition) = directive.trim_start().strip_prefix("define") else { continue };
            let (name, body) = split_word(definition.trim_start());
            if body.starts_with('(') {
                found.with_arguments.insert(name);
            } else if body.trim().is_empty() || BUILT_IN.iter().any(|word| body.trim_start().starts_with(word)) {
                found.plain.insert(name);
            } else {
                others.push((name, body.trim()));
            }
        }
        for (name, body) in others {
            if found.plain.contains(body) {
                found.plain.insert(name);
            }
        }
        found
    }

    pub fn removed_from<'s>(&self, statement: &[&'s str]) -> Vec<&'s str> {
        let plain: Vec<_> = statement.iter().copied().filter(|token| !self.plain.contains(token)).collect();
        let plain = without_calls(&plain, |word| BUILT_IN.contains(&word));
        let bare = without_calls(&plain, |word| self.with_arguments.contains(word));
        // A function that is a macro in another branch has lost its own name.
        let declares_something = bare.iter().any(|token| ["(", "typedef", "struct", "union", "enum"].contains(token));
        if !declares_something && plain.ends_with(&[")", ";"]) { plain } else { bare }
    }
}

/// Leaves out each `word(…)` whose word is listed.
fn without_calls<'s>(tokens: &[&'s str], is_listed: impl Fn(&str) -> bool) -> Vec<&'s str> {
    let mut kept = Vec::new();
    let mut rest = tokens.iter().copied().peekable();
    while let Some(token) = rest.next() {
        if rest.peek() == Some(&"(") && is_listed(token) {
            let mut depth = 0;
            rest.find(|&token| {
                depth += i32::from(token == "(") - i32::from(token == ")");
                depth == 0
            });
        } else {
            kept.push(token);
        }
    }
    kept
}

/// The name in `a name;`, `a name[2];`, `a name(…)` or `a (CALL *name)(…)`.
pub fn declared_name<'t>(tokens: &[&'t str]) -> Option<&'t str> {
    let pointer = tokens.windows(4).find(|run| run[0] == "*" && run[2..] == [")", "("]).map(|run| run[1]);
    let end = tokens.iter().position(|token| matches!(*token, "(" | "[" | ";" | "="))?;
    let star = tokens[end..].iter().take(3).position(|&token| token == "*");
    let opens_pointer = star.is_some_and(|star| tokens.get(end + star + 2..end + star + 4) == Some(&[")", "("]));
    if opens_pointer { pointer } else { tokens[..end].last().copied().filter(|name| is_word(name)) }
}

pub fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len()))
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}
