//! Regular expressions as keys and values of the rules.

use crate::names::plain;
use indexmap::IndexMap;
use regex::Regex;
use serde::{Deserialize, Deserializer, de::Error};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Matches a whole name, as C writes it.
#[derive(Debug)]
pub struct Pattern {
    pub text: String,
    regex: Regex,
}

impl Pattern {
    pub fn new(text: &str) -> Result<Self, regex::Error> {
        // Names are ASCII, and Unicode classes make each expression slow to compile.
        let ascii = text.replace(r"\w", "[0-9A-Za-z_]").replace(r"\d", "[0-9]");
        Ok(Self { text: text.to_owned(), regex: Regex::new(&format!("^(?:{ascii})$"))? })
    }

    pub fn matches(&self, name: &str) -> bool {
        self.regex.is_match(plain(name))
    }

    /// `template`, with `$1` and so on replaced by what the groups match in `name`.
    pub fn expand(&self, name: &str, template: &str) -> String {
        self.regex.replace(plain(name), template).into_owned()
    }

    pub fn any(pattern: &Option<Self>, name: &str) -> bool {
        pattern.as_ref().is_some_and(|pattern| pattern.matches(name))
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::new(&String::deserialize(input)?).map_err(D::Error::custom)
    }
}

/// Matches anywhere in a text.
#[derive(Debug, Default)]
pub struct Marker(Option<Regex>);

impl Marker {
    pub fn finds(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|regex| regex.is_match(text))
    }

    /// The whole of the first match, then each of its groups that took part.
    pub fn groups<'t>(&self, text: &'t str) -> Option<Vec<&'t str>> {
        let found = self.0.as_ref()?.captures(text)?;
        Some(found.iter().flatten().map(|group| group.as_str()).collect())
    }

    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }
}

impl<'de> Deserialize<'de> for Marker {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let regex = Regex::new(&String::deserialize(input)?).map_err(D::Error::custom)?;
        Ok(Self(Some(regex)))
    }
}

/// Values by pattern, in the file's order. It remembers which entries were ever needed.
#[derive(Debug)]
pub struct Table<T>(Vec<Rule<T>>);

#[derive(Debug)]
struct Rule<T> {
    key: Pattern,
    value: T,
    used: AtomicBool,
}

impl<T> Table<T> {
    fn matching<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Rule<T>> {
        self.0.iter().filter(move |row| row.key.matches(name)).inspect(|row| row.used.store(true, Relaxed))
    }

    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a T> {
        self.matching(name).map(|row| &row.value)
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.all(name).next()
    }

    /// The first value whose key matches, with that key.
    pub fn entry(&self, name: &str) -> Option<(&Pattern, &T)> {
        self.matching(name).next().map(|row| (&row.key, &row.value))
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Every key and value. This counts as no use.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|row| (row.key.text.as_str(), &row.value))
    }

    pub fn unused(&self) -> Vec<&str> {
        self.0.iter().filter(|row| !row.used.load(Relaxed)).map(|row| row.key.text.as_str()).collect()
    }
}

impl Table<String> {
    /// The first value whose key matches, with `$1` and so on replaced by the key's groups.
    pub fn expand(&self, name: &str) -> Option<String> {
        self.entry(name).map(|(key, template)| key.expand(name, template))
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let entries = IndexMap::<String, T>::deserialize(input)?.into_iter();
        let entries = entries.map(|(key, value)| Ok(Rule { key: Pattern::new(&key)?, value, used: false.into() }));
        entries.collect::<Result<_, regex::Error>>().map(Self).map_err(D::Error::custom)
    }
}
