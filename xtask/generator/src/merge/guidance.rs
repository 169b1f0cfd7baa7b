//! Which enum or constants go in an integer, and what a header says of a function that has several exports.

use super::Bindings;
use crate::model::{Kind, Notes, Param, Type, plain};
use pins::config::Takes;

/// `a_v2_ptsz`, `a_v2` and `a`.
fn stems(symbol: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(plain(symbol)), |name| Some(name.rsplit_once('_')?.0))
}

impl Bindings<'_> {
    /// A fact from a function's comment, or from that of one that shares its stem. A header describes only one of them.
    pub fn described<'a, T>(&'a self, symbol: &str, fact: impl Fn(&'a Notes) -> Option<T>) -> Option<T> {
        let own = |symbol: &str| fact(&self.functions.get(symbol)?.history.notes);
        let meanings = stems(symbol).filter_map(|name| self.names.get(name)).flat_map(|meanings| meanings.all());
        let in_majors = || {
            let stems: Vec<_> = stems(symbol).collect();
            self.functions.keys().filter(|name| stems.contains(&plain(name))).find_map(|name| own(name))
        };
        [symbol].into_iter().chain(meanings.map(|meaning| meaning.is.as_str())).find_map(own).or_else(in_majors)
    }

    /// Our note on an item. That of a function is also on its other exports.
    pub fn note(&self, name: &str) -> Option<&String> {
        let count = if self.functions.contains_key(name) { usize::MAX } else { 1 };
        stems(name).take(count).find_map(|name| self.rules.docs.notes.get(name))
    }

    pub fn parameter_takes(&self, symbol: &str, param: &Param) -> Option<&Takes> {
        let is_integer = match self.canonical(&param.ty) {
            Type::Pointer { to, .. } => to.range().is_some(),
            other => other.range().is_some(),
        };
        let (docs, is_flags) = (&self.rules.docs, param.name.to_lowercase().ends_with("flags"));
        stems(symbol).filter(|_| is_integer).find_map(|name| {
            docs.takes.get(&format!("{name}.{}", param.name)).or_else(|| is_flags.then(|| docs.flags.get(name))?)
        })
    }

    /// The types and constants that a rule names.
    pub fn items_of<'a>(&'a self, takes: &Takes) -> Vec<&'a String> {
        let Takes::Items(pattern) = takes else { return Vec::new() };
        self.types.keys().chain(self.constants.keys()).filter(|name| pattern.matches(name)).collect()
    }

    /// Each entry of these tables must be about something that the headers have, and name something.
    pub(super) fn problems_with_guidance(&self) -> Vec<String> {
        let docs = &self.rules.docs;
        // To look something up marks its entry as used.
        for (symbol, entry) in &self.functions {
            self.note(symbol);
            entry.def.params.iter().for_each(|param| _ = self.parameter_takes(symbol, param));
        }
        for name in self.types.keys().chain(self.constants.keys()).chain(self.inlines.keys()) {
            let _ = (self.note(name), docs.takes.get(name), self.value_type(name));
            let members = self.kind(name).and_then(Kind::record).into_iter().flat_map(|record| record.fields());
            members.for_each(|member| _ = docs.takes.get(&format!("{name}.{}", member.name)));
        }
        let keys = [docs.flags.unused(), docs.takes.unused(), docs.values.unused(), docs.notes.unused()].concat();
        let values = docs.flags.entries().chain(docs.takes.entries()).filter_map(|(_, takes)| match takes {
            Takes::Items(pattern) if self.items_of(takes).is_empty() => Some(pattern.text.as_str()),
            _ => None,
        });
        keys.into_iter().chain(values).map(|text| format!("'{text}' in [docs] matches nothing")).collect()
    }
}
