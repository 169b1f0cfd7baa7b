//! Finds each name that a header's text declares, in every branch, with what stands around it.

use super::tokens::{Decorations, TOKEN, declared_name, is_word, split_word};
use anyhow::{Context, Result};
use indexmap::IndexMap;
use pins::config::{Pattern, Rules};
use regex::Regex;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::LazyLock;

/// Doxygen's ways to open a group, to join one, and to close one.
static GROUP: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\\@](defgroup|addtogroup|ingroup) +(\w+)|@\}").expect("it is valid"));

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
    /// Its tokens, with spaces between.
    pub text: String,
    /// The comment above a function.
    pub comment: String,
    /// Whether it is an empty macro that only keeps its text from being read twice.
    pub is_guard: bool,
    pub context: Surroundings,
}

#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    /// The enclosing `#if` directives, outermost first.
    pub conditions: Vec<String>,
    /// The last comment that began a line.
    pub heading: String,
    pub section: Option<String>,
    /// The enclosing Doxygen groups, outermost first.
    pub groups: Vec<String>,
}

#[derive(Default)]
pub struct Scan {
    /// What the API's own headers declare, and the macros that it borrows from others.
    pub mentions: Vec<Mention>,
    /// The tags of every file, each with its keyword.
    pub tags: HashMap<String, String>,
    /// Where each macro is first in `mentions`.
    macros: IndexMap<String, usize>,
}

impl Scan {
    pub fn new(rules: &Rules, own: &[PathBuf], all: &[PathBuf]) -> Result<Self> {
        let mut scan = Self::default();
        let mut texts = Vec::new();
        for path in own.iter().chain(all.iter().filter(|path| !own.contains(path))) {
            let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            texts.push((path, String::from_utf8_lossy(&bytes).into_owned()));
        }
        let decorations = Decorations::defined_in(texts.iter().map(|(_, text)| text.as_str()));
        for (path, text) in &texts {
            let mut file = Header {
                rules,
                decorations: &decorations,
                header: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
                scan: Self::default(),
                context: Surroundings::default(),
                comment: String::new(),
            };
            file.read(text);
            // Where a typedef has its tag's name, the shorter spelling works with every C library.
            for typedef in file.scan.mentions.iter().filter(|mention| mention.form == Form::Type) {
                file.scan.tags.remove(&typedef.name);
            }
            let borrowed = |mention: &Mention| Pattern::any(&rules.borrow, &mention.name);
            let mentions = file.scan.mentions.into_iter().filter(|mention| own.contains(path) || borrowed(mention));
            scan.mentions.extend(mentions);
            scan.tags.extend(file.scan.tags);
        }
        for (index, mention) in scan.mentions.iter().enumerate() {
            if mention.form == Form::ValueMacro {
                scan.macros.entry(mention.name.clone()).or_insert(index);
            }
        }
        Ok(scan)
    }

    /// The first definition of each macro that takes no arguments.
    pub fn value_macros(&self) -> impl Iterator<Item = &Mention> {
        self.macros.values().map(|&index| &self.mentions[index])
    }

    /// Whether a function's name is also that of an inline function or of a macro with arguments.
    pub fn is_overloaded(&self, name: &str) -> bool {
        let has = |form| self.mentions.iter().any(|mention| mention.name == name && mention.form == form);
        has(Form::Prototype) && (has(Form::Definition) || has(Form::FunctionMacro))
    }

    pub fn value_macro(&self, name: &str) -> Option<&Mention> {
        self.macros.get(name).map(|&index| &self.mentions[index])
    }
}

struct Header<'a> {
    rules: &'a Rules,
    decorations: &'a Decorations<'a>,
    header: String,
    scan: Scan,
    context: Surroundings,
    /// The last comment since the last statement.
    comment: String,
}

impl Header<'_> {
    fn read(&mut self, text: &str) {
        let mut statement = Vec::new();
        let mut depth = 0;
        let mut has_body = false;
        for found in TOKEN.find_iter(text) {
            let token = found.as_str();
            if token.starts_with("/*") {
                if depth == 0 {
                    self.comment(&token[2..token.len() - 2], text[..found.start()].ends_with('\n'));
                }
            } else if let Some(remark) = token.strip_prefix("//") {
                if depth == 0 && text[..found.start()].ends_with('\n') {
                    self.heading(remark.trim());
                }
            } else if let Some(directive) = token.trim_start().strip_prefix('#') {
                self.directive(directive.trim());
            } else if token == "{" && statement.last() == Some(&"\"C\"") {
                statement.clear();
            } else if token != "}" || depth > 0 {
                has_body |= depth == 0 && token == "{" && statement.last() == Some(&")") && statement[0] != "typedef";
                depth += i32::from(token == "{") - i32::from(token == "}");
                statement.push(token);
                if depth == 0 && (token == ";" || (token == "}" && has_body)) {
                    self.statement(&std::mem::take(&mut statement), std::mem::take(&mut has_body));
                    self.comment.clear();
                }
            }
        }
    }

    fn comment(&mut self, text: &str, starts_line: bool) {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let opens_group = text.contains("@{");
        for found in GROUP.captures_iter(&text) {
            match found.get(2) {
                None => drop(self.context.groups.pop()),
                Some(group) if opens_group && &found[1] != "ingroup" => {
                    self.context.groups.push(group.as_str().to_owned())
                }
                Some(group) if !opens_group && &found[1] == "ingroup" => {
                    self.context.groups = vec![group.as_str().to_owned()]
                }
                Some(_) => {}
            }
        }
        self.comment.clone_from(&text);
        if starts_line {
            self.heading(&text);
        }
    }

    fn heading(&mut self, text: &str) {
        if let Some(groups) = self.rules.markers.section.groups(text) {
            self.context.section = groups.last().map(|&name| name.to_owned());
        }
        if self.rules.constants.heading.is_set() && !self.rules.constants.remarks.finds(text) {
            self.context.heading = text.to_owned();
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
                let condition = self.context.conditions.last().map_or("", String::as_str);
                let words: Vec<_> = TOKEN.find_iter(condition).map(|token| token.as_str()).collect();
                let guards = [&["ifndef", name][..], &["if", "!", "defined", "(", name, ")"]].contains(&&words[..]);
                let is_empty = TOKEN.find_iter(body).all(|token| token.as_str().starts_with('/'));
                if let Some(mention) = self.scan.mentions.last_mut() {
                    mention.is_guard = guards && is_empty;
                }
            }
            _ => {}
        }
    }

    fn statement(&mut self, written: &[&str], has_body: bool) {
        let tokens = &self.decorations.removed_from(written)[..];
        for (index, keyword) in tokens.iter().enumerate().filter(|(_, word)| ["struct", "union", "enum"].contains(word))
        {
            let rest = &tokens[index + 1..];
            let (words, after) = rest.split_at(rest.iter().take_while(|token| is_word(token)).count());
            let has_members = after.first() == Some(&"{");
            // Before the tag of a definition may stand a macro that no file defines.
            if let Some(&tag) = if has_members { words.last() } else { words.first() } {
                self.scan.tags.insert(tag.to_owned(), (*keyword).to_owned());
                if has_members || (words.len() == 1 && after.first() == Some(&";")) {
                    self.mention(tag, Form::Tag, &[]);
                }
            }
            if has_members && *keyword == "enum" {
                let body = after.split(|&token| token == "}").next().unwrap_or_default();
                for pair in body.windows(2).filter(|pair| matches!(pair[0], "{" | ",") && is_word(pair[1])) {
                    let own = written.iter().copied().skip_while(|&token| token != pair[1]);
                    self.mention(pair[1], Form::Enumerator, &Vec::from_iter(own.take_while(|token| is_word(token))));
                }
            }
        }
        let after_braces = tokens.rsplit(|&token| token == "}").next().unwrap_or_default();
        if let Some(name) = declared_name(if has_body { tokens } else { after_braces }) {
            match (tokens.contains(&"typedef"), has_body) {
                (true, _) => {
                    self.mention(name, Form::Type, written.rsplit(|&token| token == "}").next().unwrap_or_default())
                }
                (false, true) => self.mention(name, Form::Definition, written),
                (false, false) if after_braces.contains(&"(") => self.mention(name, Form::Prototype, written),
                (false, false) if self.scan.tags.contains_key(name) => {}
                (false, false) => self.mention(name, Form::Variable, written),
            }
        }
    }

    fn mention(&mut self, name: &str, form: Form, tokens: &[&str]) {
        self.scan.mentions.push(Mention {
            name: name.to_owned(),
            form,
            header: self.header.clone(),
            text: tokens.join(" "),
            comment: if form == Form::Prototype { self.comment.clone() } else { String::new() },
            is_guard: false,
            context: self.context.clone(),
        });
    }
}
