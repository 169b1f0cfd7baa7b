//! What the project offers, as a list of items with their facts, so that two states of it can be compared.

use anyhow::{Result, ensure};
use std::collections::{BTreeMap, BTreeSet};

/// Stands between an item and each of its facts.
pub const SEPARATOR: &str = " | ";

#[derive(Clone, Debug, Default)]
pub struct Surface {
    /// Each item, such as `function cuInit`, with its facts. The first is its type, if it has one.
    items: BTreeMap<String, Vec<String>>,
    /// The items and facts that hold too, and follow from others. A file leaves them out.
    implied: BTreeSet<(String, String)>,
}

impl Surface {
    pub fn add(&mut self, item: String, facts: impl IntoIterator<Item = impl ToString>) {
        let known = self.items.entry(item).or_default();
        for fact in facts.into_iter().map(|fact| fact.to_string()) {
            if !known.contains(&fact) {
                known.push(fact);
            }
        }
    }

    /// An item of which there is nothing more to say.
    pub fn add_bare(&mut self, item: String) {
        self.items.entry(item).or_default();
    }

    pub fn imply(&mut self, item: String, fact: String) {
        self.implied.insert((item, fact));
    }

    pub fn facts(&self, item: &str) -> Option<&[String]> {
        self.items.get(item).map(Vec::as_slice)
    }

    pub fn items(&self) -> impl Iterator<Item = (&String, &Vec<String>)> {
        self.items.iter()
    }

    /// The items of one kind, such as `function`, by their names.
    pub fn all<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = (&'a str, &'a [String])> {
        self.items().filter_map(move |(item, facts)| Some((item.strip_prefix(kind)?.strip_prefix(' ')?, &facts[..])))
    }

    pub fn has(&self, item: &str, fact: &String) -> bool {
        self.facts(item).is_some_and(|facts| facts.contains(fact))
            || self.implied.contains(&(item.into(), fact.clone()))
    }

    /// A line for each item that `after` removes (-) or alters (~). What is removed comes first, since it may cause the rest.
    pub fn broken_by(&self, after: &Self) -> Vec<String> {
        let changes = self.lacking_in(after).map(|(item, lost)| match after.facts(item) {
            None => format!("- {item}"),
            Some(now) => {
                let gained: Vec<_> = now.iter().filter(|fact| !self.has(item, fact)).cloned().collect();
                format!(
                    "~ {item}: {} -> {}",
                    lost.join(", "),
                    if gained.is_empty() { "gone".into() } else { gained.join(", ") }
                )
            }
        });
        let (removed, altered): (Vec<_>, Vec<_>) = changes.partition(|line| line.starts_with('-'));
        [removed, altered].concat()
    }

    /// The items that `other` lacks, or of which it lacks some facts, with those facts.
    pub fn lacking_in<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a String, Vec<String>)> {
        self.items().filter_map(|(item, facts)| {
            let lacking: Vec<_> = facts.iter().filter(|fact| !other.has(item, fact)).cloned().collect();
            (!lacking.is_empty() || facts.is_empty() && other.facts(item).is_none()).then_some((item, lacking))
        })
    }

    /// Reads a line for each item. Blank lines, and those that start with `#`, do not count.
    pub fn parse(lines: impl Iterator<Item = String>) -> Result<Self> {
        let mut surface = Self::default();
        for (number, line) in (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.starts_with('#')) {
            let mut parts = line.split(SEPARATOR);
            let item = parts.next().unwrap_or_default();
            ensure!(
                KINDS.iter().any(|kind| item.starts_with(&format!("{kind} "))),
                "line {number} is no entry: {line}"
            );
            ensure!(surface.facts(item).is_none(), "line {number} repeats the entry {item}");
            surface.add(item.into(), parts);
        }
        Ok(surface)
    }
}

const KINDS: [&str; 9] =
    ["attribute", "constant", "feature", "file", "function", "library", "member", "type", "variable"];
