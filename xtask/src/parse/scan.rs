//! Finds each name that a header's text declares, in every branch, with what stands around it.

use crate::config::{Pattern, Rules};
use anyhow::{Context, Result};
use indexmap::IndexMap;
use regex::Regex;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::LazyLock;

/// A comment, a directive, a string, a word, or any other character.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let comment = r"/\*[^*]*\*+(?:[^/*][^*]*\*+)*/";
    let directive = format!(r"(?m:^[ \t]*#(?:{comment}|\\\r?\n|[^\n])*)");
    Regex::new(&format!(r#"{comment}|//[^\n]*|{directive}|"(?:\\.|[^"\\\n])*"|[0-9A-Za-z_]+|[!-~]"#))
        .expect("it is valid")
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    ValueMacro,
    FunctionMacro,
    Prototype,
    /// A function with a body.
    Definition,
    Type,
    /// The tag of a struct, union or enum that is defined here.
    Tag,
    Enumerator,
    Variable,
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub name: String,
    pub form: Form,
    pub header: String,
    /// A function's tokens, with spaces between.
    pub text: String,
    pub context: Surroundings,
}

#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    /// The enclosing `#if` directives, outermost first.
    pub conditions: Vec<String>,
    /// The last comment that began a line.
    pub heading: String,
    pub section: Option<String>,
}

#[derive(Default)]
pub struct Scan {
    /// What the API's own headers declare, and the macros that it borrows from others.
    pub mentions: Vec<Mention>,
    /// The tags of every file, each with its keyword.
    pub tags: HashMap<String, String>,
    pub files: Vec<PathBuf>,
    /// Where each macro is first in `mentions`.
    macros: IndexMap<String, usize>,
}

impl Scan {
    pub fn new(rules: &Rules, own: &[PathBuf], all: &[PathBuf]) -> Result<Self> {
        let mut scan = Self { files: all.to_vec(), ..Self::default() };
        for path in own.iter().chain(all.iter().filter(|path| !own.contains(path))) {
            let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            let text = String::from_utf8_lossy(&bytes);
            let header = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let mut file = File { rules, header, scan: Self::default(), context: Surroundings::default() };
            file.read(&text);
            // Where a typedef has its tag's name, the shorter spelling works with every C library.
            for typedef in file.scan.mentions.iter().filter(|mention| mention.form == Form::Type) {
                file.scan.tags.remove(&typedef.name);
            }
            let borrowed = |mention: &Mention| Pattern::any(&rules.borrow, &mention.name);
            let mentions = file.scan.mentions.into_iter().filter(|mention| own.contains(path) || borrowed(mention));
            scan.mentions.extend(mentions);
            scan.tags.extend(file.scan.tags);
        }
        for (at, mention) in scan.mentions.iter().enumerate() {
            if mention.form == Form::ValueMacro {
                scan.macros.entry(mention.name.clone()).or_insert(at);
            }
        }
        Ok(scan)
    }

    /// The first definition of each macro that takes no arguments.
    pub fn value_macros(&self) -> impl Iterator<Item = &Mention> {
        self.macros.values().map(|&at| &self.mentions[at])
    }

    pub fn value_macro(&self, name: &str) -> Option<&Mention> {
        self.macros.get(name).map(|&at| &self.mentions[at])
    }
}

struct File<'a> {
    rules: &'a Rules,
    header: String,
    scan: Scan,
    context: Surroundings,
}

impl File<'_> {
    fn read(&mut self, text: &str) {
        let mut statement = Vec::new();
        let mut depth = 0;
        let mut has_body = false;
        for found in TOKEN.find_iter(text) {
            let token = found.as_str();
            if token.starts_with("/*") {
                if depth == 0 && text[..found.start()].ends_with('\n') {
                    self.comment(&token[2..token.len() - 2]);
                }
            } else if let Some(directive) = token.trim_start().strip_prefix('#') {
                self.directive(directive.trim());
            } else if token == "{" && statement.last() == Some(&"\"C\"") {
                statement.clear();
            } else if !token.starts_with("//") && (token != "}" || depth > 0) {
                has_body |= depth == 0 && token == "{" && statement.last() == Some(&")") && statement[0] != "typedef";
                depth += i32::from(token == "{") - i32::from(token == "}");
                statement.push(token);
                if depth == 0 && (token == ";" || (token == "}" && has_body)) {
                    self.statement(&std::mem::take(&mut statement), std::mem::take(&mut has_body));
                }
            }
        }
    }

    fn comment(&mut self, text: &str) {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if let Some(groups) = self.rules.markers.section.groups(&text) {
            self.context.section = groups.last().map(|&name| name.to_owned());
        }
        if self.rules.constants.heading.is_set() && !self.rules.constants.remarks.finds(&text) {
            self.context.heading = text;
        }
    }

    fn directive(&mut self, text: &str) {
        let (word, rest) = split_word(text);
        match word {
            "if" | "ifdef" | "ifndef" => self.context.conditions.push(text.to_owned()),
            "else" | "elif" => {
                self.context.conditions.pop();
                self.context.conditions.push(text.to_owned());
            }
            "endif" => drop(self.context.conditions.pop()),
            "define" => {
                let (name, body) = split_word(rest.trim_start());
                self.mention(name, if body.starts_with('(') { Form::FunctionMacro } else { Form::ValueMacro }, &[]);
            }
            _ => {}
        }
    }

    fn statement(&mut self, tokens: &[&str], has_body: bool) {
        for (at, pair) in tokens.windows(2).enumerate() {
            if matches!(pair[0], "struct" | "union" | "enum") && is_word(pair[1]) {
                self.scan.tags.insert(pair[1].to_owned(), pair[0].to_owned());
                if matches!(tokens.get(at + 2), Some(&"{" | &";")) {
                    self.mention(pair[1], Form::Tag, &[]);
                }
            }
            if pair[1] == "{" && (pair[0] == "enum" || (at > 0 && tokens[at - 1] == "enum")) {
                let body = tokens[at + 1..].split(|&token| token == "}").next().unwrap_or_default();
                for pair in body.windows(2).filter(|pair| matches!(pair[0], "{" | ",") && is_word(pair[1])) {
                    self.mention(pair[1], Form::Enumerator, &[]);
                }
            }
        }
        let after_braces = tokens.rsplit(|&token| token == "}").next().unwrap_or_default();
        if let Some(name) = declared_name(if has_body { tokens } else { after_braces }) {
            match (tokens.contains(&"typedef"), has_body) {
                (true, _) => self.mention(name, Form::Type, &[]),
                (false, true) => self.mention(name, Form::Definition, tokens),
                (false, false) if after_braces.contains(&"(") => self.mention(name, Form::Prototype, tokens),
                (false, false) if self.scan.tags.contains_key(name) => {}
                (false, false) => self.mention(name, Form::Variable, &[]),
            }
        }
    }

    fn mention(&mut self, name: &str, form: Form, tokens: &[&str]) {
        let (header, context) = (self.header.clone(), self.context.clone());
        self.scan.mentions.push(Mention { name: name.to_owned(), form, header, text: tokens.join(" "), context });
    }
}

/// The name in `a name;`, `a name[2];`, `a name(…)` or `a (CALL *name)(…)`, attributes aside.
fn declared_name<'t>(tokens: &[&'t str]) -> Option<&'t str> {
    let mut plain = Vec::new();
    let mut rest = tokens.iter().copied();
    while let Some(token) = rest.next() {
        if matches!(token, "__attribute__" | "__declspec") {
            let mut depth = 0;
            rest.find(|&token| {
                depth += i32::from(token == "(") - i32::from(token == ")");
                depth == 0
            });
        } else {
            plain.push(token);
        }
    }
    let pointer = plain.windows(4).find(|run| run[0] == "*" && run[2..] == [")", "("]).map(|run| run[1]);
    let end = plain.iter().position(|token| matches!(*token, "(" | "[" | ";"))?;
    let opens_pointer = plain[end..]
        .iter()
        .take(3)
        .position(|&token| token == "*")
        .is_some_and(|star| plain.get(end + star + 2..end + star + 4).is_some_and(|after| after == [")", "("]));
    if opens_pointer { pointer } else { plain[..end].last().copied().filter(|name| is_word(name)) }
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len()))
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}
