//! What the project offers, as a flat list, so that two states of it can be compared.

use crate::merge::Promises;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::fmt;

/// What each item is. An item's mere presence is the empty text.
#[derive(Clone, Debug, Default)]
pub struct Surface(BTreeMap<Key, String>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub topic: Topic,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Feature,
    Variable,
    Command,
    /// The name of an API's module.
    Path,
    Release,
    Type,
    Size,
    Field,
    Accessor,
    Constant,
    Value,
    Enumerator,
    Retirement,
    /// A constant's place in a table of names.
    Listing,
    /// The type of an attribute's or a query's value.
    Attribute,
    /// An export's signature.
    Symbol,
    /// A `Symbol`'s discriminant.
    Number,
    /// The export that a name calls.
    Function,
    /// The export that C means by a name in a later release.
    Redirect,
    Pointer,
    /// What a name means in a release's module.
    Module,
    /// What a call returns when it cannot be made.
    Answer,
    /// A name or a folder that the search looks for.
    File,
    /// What a struct's `Default` gives.
    Default,
}

const WORDS: [(Topic, &str); 24] = [
    (Topic::Feature, "feature"),
    (Topic::Variable, "variable"),
    (Topic::Command, "command"),
    (Topic::Path, "path"),
    (Topic::Release, "release"),
    (Topic::Type, "type"),
    (Topic::Size, "size"),
    (Topic::Field, "field"),
    (Topic::Accessor, "accessor"),
    (Topic::Constant, "constant"),
    (Topic::Value, "value"),
    (Topic::Enumerator, "enumerator"),
    (Topic::Retirement, "retirement"),
    (Topic::Listing, "listing"),
    (Topic::Attribute, "attribute"),
    (Topic::Symbol, "symbol"),
    (Topic::Number, "number"),
    (Topic::Function, "function"),
    (Topic::Redirect, "redirect"),
    (Topic::Pointer, "pointer"),
    (Topic::Module, "module"),
    (Topic::Answer, "answer"),
    (Topic::File, "file"),
    (Topic::Default, "default"),
];

#[derive(Debug)]
pub struct Change {
    pub item: Key,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Topic {
    /// A struct may grow, and a vendor may take back a name that it retired.
    fn is_promised(self) -> bool {
        !matches!(self, Self::Size | Self::Retirement)
    }
}

impl Surface {
    pub fn add(&mut self, topic: Topic, name: impl ToString, what: impl ToString) {
        self.0.insert(Key { topic, name: name.to_string() }, what.to_string());
    }

    pub fn get(&self, topic: Topic, name: &str) -> Option<&str> {
        self.0.get(&Key { topic, name: name.to_owned() }).map(String::as_str)
    }

    /// The names of one topic, each with what it is.
    pub fn all(&self, topic: Topic) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter(move |(item, _)| item.topic == topic).map(|(item, what)| (&*item.name, &**what))
    }

    pub fn changes_to(&self, after: &Self) -> Vec<Change> {
        let added = after.0.keys().filter(|&item| !self.0.contains_key(item));
        let changes = self.0.keys().chain(added).map(|item| Change {
            item: item.clone(),
            before: self.0.get(item).cloned(),
            after: after.0.get(item).cloned(),
        });
        changes.filter(|change| change.before != change.after).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What a merge has to keep, if this is released.
    pub fn promises(&self) -> Promises {
        let numbers =
            self.all(Topic::Number).filter_map(|(name, number)| Some((name.to_owned(), number.parse().ok()?)));
        let names = [Topic::Type, Topic::Symbol, Topic::Constant].into_iter().flat_map(|topic| self.all(topic));
        Promises {
            numbers: numbers.collect(),
            root: names.map(|(name, _)| name.to_owned()).collect(),
            calls: self.all(Topic::Function).map(|(name, export)| (name.to_owned(), export.to_owned())).collect(),
        }
    }

    /// A line for each item that is promised.
    pub fn lines(&self) -> impl Iterator<Item = (&Key, String)> {
        let promised = self.0.iter().filter(|(key, _)| key.topic.is_promised());
        promised.map(|(key, what)| (key, if what.is_empty() { key.to_string() } else { format!("{key} = {what}") }))
    }

    /// Reads what `lines` wrote. Blank lines, and those that start with `#`, do not count.
    pub fn parse<'a>(lines: impl Iterator<Item = &'a str>) -> Result<Self> {
        let mut surface = Self::default();
        for (number, line) in (1..).zip(lines) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let (item, what) = line.split_once(" = ").unwrap_or((line, ""));
            let known = item.split_once(' ').and_then(|(word, name)| {
                let (topic, _) = WORDS.iter().find(|(_, known)| *known == word)?;
                Some((*topic, name))
            });
            let (topic, name) = known.with_context(|| format!("line {number} is no entry: {line}"))?;
            ensure!(surface.get(topic, name).is_none(), "line {number} repeats the entry {item}");
            surface.add(topic, name, what);
        }
        Ok(surface)
    }
}

impl Change {
    /// Whether a program that compiled before might not now, or might do something else.
    pub fn breaks(&self) -> bool {
        self.before.is_some() && self.item.topic.is_promised()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = WORDS.iter().find(|(topic, _)| *topic == self.topic).map_or("", |(_, word)| word);
        write!(f, "{word} {}", self.name)
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.before, &self.after) {
            (Some(before), Some(after)) => write!(f, "~ {}: {before} -> {after}", self.item),
            (None, Some(after)) if after.is_empty() => write!(f, "+ {}", self.item),
            (None, Some(after)) => write!(f, "+ {}: {after}", self.item),
            _ => write!(f, "- {}", self.item),
        }
    }
}
