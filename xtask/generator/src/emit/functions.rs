//! Functions, their pointer types, and the names that lead to them.

use super::rust::{attribute, declaration, ident, list};
use super::{SourceFile, absent, block, docs, guidance, joined, spaced};
use crate::merge::{Bindings, Entry, History, Meaning, Meanings};
use crate::model::{Argument, Signature, Type, home, plain};
use anyhow::{Result, ensure};
use indexmap::IndexMap;
use pins::config::Answer;

pub fn symbols(api: &Bindings) -> String {
    let variants = api.symbols().into_iter().enumerate().map(|(number, (name, entry))| {
        let mut doc = docs::history(api, &entry.history);
        if !api.functions.contains_key(name) {
            doc = "What it takes differs between CUDA majors.".into();
        } else if api.is_legacy(name) {
            doc += &format!(" It is the symbol of `legacy::{name}`, and not what C now means by this name.");
        }
        let since = api.since(&entry.history);
        format!("{}#[since(major = {}, minor = {})]\n{name} = {number},", docs::comment(&doc), since.major, since.minor)
    });
    block("symbols!", [block("pub enum Symbol", variants)])
}

/// Writes the functions that call an export.
pub struct Exports<'a> {
    api: &'a Bindings<'a>,
    symbols: IndexMap<&'a str, &'a Entry<Signature>>,
    answers: IndexMap<&'a str, Answer>,
}

impl<'a> Exports<'a> {
    pub fn new(api: &'a Bindings) -> Result<Self> {
        ensure!(api.rules.library.is_some() || api.functions.is_empty(), "{} needs a [library]", api.rules.file());
        Ok(Self { api, symbols: api.symbols(), answers: api.answers() })
    }

    pub fn of_the_root(&self) -> Result<String> {
        self.those(|name| home(name).is_none() && !self.api.is_legacy(name))
    }

    pub fn of_major(&self, major: u32) -> Result<String> {
        self.those(|name| home(name) == Some(major))
    }

    pub fn legacy(&self) -> Result<SourceFile> {
        const DOC: &str = "The symbols whose names a header redirects to another symbol.\n\n\
            Each function here calls the symbol of its own name. Many are ancient, and take smaller\n\
            arguments than their successors. The other modules have what C means by a name.";
        Ok(SourceFile::public("legacy", DOC, self.those(|name| self.api.is_legacy(name))?))
    }

    /// In a block for each topic.
    pub fn those(&self, is_wanted: impl Fn(&str) -> bool) -> Result<String> {
        let mut names: Vec<_> = self.answers.keys().copied().filter(|name| is_wanted(name)).collect();
        names.sort_by_cached_key(|name| (docs::topic(self.api, name), self.symbols.get_index_of(plain(name))));
        let mut text = String::new();
        for names in names.chunk_by(|one, other| docs::topic(self.api, one) == docs::topic(self.api, other)) {
            text += &spaced("functions!", names.iter().map(|name| self.function(name)).collect::<Result<Vec<_>>>()?);
        }
        Ok(text)
    }

    fn function(&self, name: &str) -> Result<String> {
        let (api, entry, answer) = (self.api, &self.api.functions[name], &self.answers[name]);
        ensure!(entry.history.feature.is_none(), "the symbol {name} is behind a feature, and a `Symbol` cannot be");
        let number = self.symbols.get_index_of(plain(name)).unwrap_or_default();
        let mut values = vec![format!("number = {number}"), format!("pointer = PFN_{}", plain(name))];
        let mut doc = docs::function(api, name, entry);
        if let Some(majors) = api.only_in(name) {
            let (first, last) = majors.into_inner();
            let (end, in_words) = match last {
                u32::MAX => ("u8::MAX".into(), format!("{first} or later")),
                _ => (last.to_string(), Vec::from_iter((first..=last).map(|major| major.to_string())).join(" or ")),
            };
            values.push(format!("majors = {first}..={end}"));
            doc += &format!(" It is available only with a library for CUDA {in_words}.");
        }
        values.extend(absent::values(api, name, &entry.def, answer)?);
        if let Some(library) = api.rules.library.as_ref().filter(|_| *answer != Answer::Status) {
            doc += &format!(" If it cannot be called, it {}.", absent::doc(library, answer));
        }
        let doc = doc + &guidance::of_function(api, name, &entry.def) + &docs::manual_line(docs::manual(api, name));
        let doc = docs::comment(&doc) + &docs::for_rustdoc(&guidance::statuses(api, name));
        Ok(format!("{doc}{}{};", attribute("symbol", &values), declaration(plain(name), &entry.def)))
    }
}

/// The root's names that C points at another symbol.
pub fn redirects(api: &Bindings) -> String {
    let (mut fixed, mut repointed, mut pointers) = (String::new(), Vec::new(), String::new());
    for (name, meanings) in &api.names {
        let Meaning { from: first, is: symbol } = &meanings.first;
        let path = api.path("", symbol);
        if !meanings.later.is_empty() {
            let of = &api.functions[symbol].def;
            let since = docs::history(api, &History { first: *first, ..History::default() });
            let doc = format!("Calls the symbol [`{path}`]. {since}");
            let doc = docs::lead(api, symbol)
                + &doc
                + &guidance::of_function(api, symbol, of)
                + &guidance::statuses(api, symbol);
            let doc = docs::comment(&(doc + &docs::manual_line(docs::manual(api, symbol))))
                + &deprecation(api, "calls", meanings);
            repointed.push(forwarder(
                &doc,
                name,
                of,
                &path,
                of.params.iter().map(|param| ident(&param.name)).collect(),
            ));
        } else if symbol != name {
            // This line would come before the symbol's own summary.
            if api.sentence(symbol).is_none() {
                fixed += &format!("/// C's name for the symbol `{symbol}`.\n///\n");
            }
            fixed += &format!("#[doc(inline)]\npub use super::{path} as {name};\n\n");
        }
        if symbol == name && api.is_legacy(name) {
            pointers += &format!("pub use super::legacy::PFN_{name};\n");
        }
    }
    fixed + &spaced("forwarders!", repointed) + &pointers
}

/// The attribute on a root name whose meaning a later release changed.
pub fn deprecation(api: &Bindings, verb: &str, meanings: &Meanings) -> String {
    let later = meanings
        .later
        .iter()
        .map(|later| format!("`{}` from {} {}", later.is, api.rules.title, api.version(later.from)));
    let note = format!(
        "this {verb} `{}`, but in C it means {}; use a versioned name or a release module",
        meanings.first.is,
        joined(later)
    );
    attribute("deprecated", &[format!("note = {note:?}")])
}

pub fn inlines(api: &Bindings) -> String {
    let functions = api.inlines.iter().map(|(name, entry)| {
        let (of, callee) = (&entry.def.signature, &entry.def.callee);
        let arguments = entry.def.arguments.iter().map(|argument| match argument {
            Argument::Param(name) => ident(name),
            Argument::SizeOfPointee(name) => format!("size_of::<{}>()", pointee(api, of, name)),
        });
        let doc = format!(
            "{}{} As in C, this is an inline function that calls [`{callee}`].{}{}",
            docs::lead(api, name),
            docs::history(api, &entry.history),
            guidance::note(api, name),
            docs::manual_line(docs::manual(api, callee))
        );
        forwarder(&docs::comment(&doc), name, of, callee, arguments.collect())
    });
    spaced("forwarders!", functions)
}

fn pointee(api: &Bindings, of: &Signature, param: &str) -> String {
    match of.params.iter().find(|other| other.name == param).map(|param| api.canonical(&param.ty)) {
        Some(Type::Pointer { to, .. }) => super::rust::ty(&to),
        _ => "()".into(),
    }
}

fn forwarder(attributes: &str, name: &str, of: &Signature, callee: &str, arguments: Vec<String>) -> String {
    block(&format!("{attributes}{}", declaration(name, of)), [list(&format!("{callee}("), &arguments, ")")])
}
