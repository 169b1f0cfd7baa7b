//! The part of an item's rustdoc that says what to pass, and what comes back.

use super::joined;
use super::rust::ident;
use crate::merge::Bindings;
use crate::model::{Holds, Signature, plain};
use pins::config::Takes;
use std::collections::BTreeSet;

pub fn note(api: &Bindings, name: &str) -> String {
    api.note(name).map(|note| format!("\n{note}")).unwrap_or_default()
}

/// The paragraphs after a function's first: our note, and what its integers take.
pub fn of_function(api: &Bindings, symbol: &str, signature: &Signature) -> String {
    let mut text = note(api, symbol);
    for param in &signature.params {
        let sentence = api.parameter_takes(symbol, param).map(|takes| predicate(api, takes));
        text.extend(sentence.map(|sentence| format!("\n`{}` {sentence}", ident(&param.name))));
    }
    text
}

/// A paragraph that lists a function's statuses, or nothing.
pub fn statuses(api: &Bindings, symbol: &str) -> String {
    let statuses = api.described(symbol, |notes| (!notes.statuses.is_empty()).then_some(&notes.statuses));
    statuses.map(|statuses| format!("\nIts header lists these statuses: {}.", links(api, statuses))).unwrap_or_default()
}

pub fn of_member(api: &Bindings, record: &str, member: &str) -> String {
    by_rule(api, &format!("{record}.{member}")).unwrap_or_default()
}

/// What the rules say. In an API with no sentences of ours, it is otherwise the enums that the comment names.
pub fn of_attribute(api: &Bindings, name: &str) -> String {
    let mut named = api.constants[name].history.notes.enums.clone();
    let own_type = api.value_type(name).and_then(|value| value.fixed()).map(|ty| ty.to_string());
    named.retain(|name| Some(name) != own_type.as_ref());
    match api.is_explained() || api.rules.docs.takes.has(name) || named.is_empty() {
        true => by_rule(api, name).unwrap_or_default(),
        false => format!(" It takes {}.", links(api, &named)),
    }
}

/// The constants that have a typedef as their type. Where there are tables of names, it is those of its table.
pub fn of_typedef(api: &Bindings, name: &str) -> String {
    let constants = api.constants.iter().filter(|(constant, entry)| match api.rules.constants.heading.is_set() {
        true => entry.def.group.iter().chain(api.rules.constants.also_listed.get(constant)).any(|group| group == name),
        false => entry.def.ty.name() == Some(name),
    });
    let constants = links(api, constants.map(|(name, _)| name));
    let listed = if constants.is_empty() { constants } else { format!("\nIts constants are {constants}.") };
    by_rule(api, name).unwrap_or_default() + &listed
}

/// A table of the struct that each release writes for each kind of record, or nothing.
pub fn of_records(api: &Bindings) -> String {
    let cell = |kind: &str, release: usize| {
        let release = &api.releases[release];
        let (_, item) = release.constants.iter().find(|(name, _)| plain(name) == kind)?;
        let Some(Holds::Record(record)) = &item.notes.holds else { return None };
        Some(links(api, [release.types.keys().find(|name| plain(name) == record).unwrap_or(record)]))
    };
    let kinds = api.constants.iter().filter(|(_, entry)| matches!(entry.history.notes.holds, Some(Holds::Record(_))));
    let mut rows = String::new();
    for kind in BTreeSet::from_iter(kinds.map(|(name, _)| plain(name))) {
        let mut cells = Vec::from_iter((0..api.releases.len()).filter_map(|at| Some((at, cell(kind, at)?))));
        cells.dedup_by(|later, earlier| later.1 == earlier.1);
        let cells = cells.iter().map(|(at, record)| format!("{record} from {}", api.version(*at)));
        rows += &format!("| `{kind}` | {} |\n", joined(cells));
    }
    const HEADING: &str = "# The struct of each kind of record\n\n\
        Beside each struct is the first of [`RELEASES`] that writes it. A release between two of those may write the \
        struct of either, or one whose number lies between theirs.\n\n| Kind | Struct |\n|---|---|\n";
    if rows.is_empty() { rows } else { format!("{HEADING}{rows}\n") }
}

fn by_rule(api: &Bindings, name: &str) -> Option<String> {
    Some(format!(" It {}", predicate(api, api.rules.docs.takes.get(name)?)))
}

fn predicate(api: &Bindings, takes: &Takes) -> String {
    match takes {
        Takes::Items(_) => format!("takes {}.", links(api, api.items_of(takes))),
        Takes::Only(number) => format!("must be {number}."),
    }
}

fn links<'a>(api: &Bindings, names: impl IntoIterator<Item = &'a String>) -> String {
    joined(names.into_iter().map(|name| link(api, name)))
}

/// A text as code, which is a link if it names an item. One behind a feature gets no link, which would break without it.
pub fn link(api: &Bindings, name: &str) -> String {
    let constant = api.constants.get(name).map(|entry| &entry.history);
    let is_function = api.names.contains_key(name) && !api.is_extension(name) || api.inlines.contains_key(name);
    let history = constant.or(api.types.get(name).map(|entry| &entry.history));
    let is_linked = is_function || history.is_some_and(|history| history.feature.is_none());
    if is_linked { format!("[`{name}`]") } else { format!("`{name}`") }
}
