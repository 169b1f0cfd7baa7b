//! Each item's rustdoc, from facts alone. No sentence of a vendor's reaches it.

use super::rust::WIDTH;
use super::{guidance, joined};
use crate::merge::{Bindings, Entry, History, ValueType};
use crate::model::{Constant, Holds, Signature, Type, plain};

/// A text as a doc comment, with a line break at its end. Each line of the text is a paragraph.
pub fn comment(text: &str) -> String {
    Vec::from_iter(text.lines().map(paragraph)).join("///\n")
}

fn paragraph(text: &str) -> String {
    let mut lines = vec![String::from("///")];
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("/// {word}")),
        }
    }
    lines.join("\n") + "\n"
}

/// Since when, and what has become of it.
pub fn history(api: &Bindings, history: &History) -> String {
    let mut text = match &history.notes.section {
        Some(section) => format!("Part of `{section}`."),
        None => format!("Since {} {}.", api.rules.title, api.since(history)),
    };
    match (history.notes.deprecated_since, history.deprecated) {
        (Some(version), _) => text += &format!(" Deprecated since {version}."),
        (_, Some(release)) if release > history.first => {
            text += &format!(" Deprecated since {}.", api.version(release));
        }
        (_, Some(_)) => text += " Deprecated.",
        (_, None) => {}
    }
    if let Some(release) = history.retired {
        text += &format!(" Retired in {}.", api.version(release));
    }
    match &history.feature {
        Some(feature) if history.provisional => text + &format!(" Provisional: needs `{feature}`."),
        Some(feature) => text + &format!(" Needs `{feature}`."),
        None => text,
    }
}

/// The history, and the rules' note.
pub fn item(api: &Bindings, name: &str, of: &History) -> String {
    history(api, of) + &superseded(api, name) + &guidance::note(api, name)
}

/// The pinned releases that mean something else by this name.
fn superseded(api: &Bindings, name: &str) -> String {
    let releases = api.releases.iter().filter(|release| release.superseded.contains(plain(name)));
    let versions = joined(releases.map(|release| release.version.to_string()));
    let advice = api.rules.superseded.get(name).map(|advice| format!(" {advice}")).unwrap_or_default();
    if versions.is_empty() { versions } else { format!(" It differs in the headers of {versions}.{advice}") }
}

pub fn constant(api: &Bindings, name: &str, entry: &Entry<Constant>) -> String {
    let mut text = history(api, &entry.history) + &superseded(api, name);
    if let [_, .., newest] = &api.values(name)[..] {
        text += &format!(" Its value differs before {}.", api.version(newest.from));
    }
    let value = value(api, name, entry);
    let takes = if value.is_some() { guidance::of_attribute(api, name) } else { String::new() };
    text + &value.unwrap_or_default() + &takes + &guidance::note(api, name)
}

/// What goes with a query or an attribute.
fn value(api: &Bindings, name: &str, entry: &Entry<Constant>) -> Option<String> {
    let newest = api.releases.iter().rev().find_map(|release| release.constants.get(name)?.def.attribute.as_ref());
    Some(match (&entry.def.query, newest, &entry.history.notes.holds) {
        (Some(query), ..) if api.types.get(&query.element).is_some_and(|of| of.history.feature.is_none()) => {
            format!(" The answer is {}[`{}`].", if query.is_array { "an array of " } else { "" }, query.element)
        }
        (Some(query), ..) => format!(" The answer is `{query}`."),
        (_, Some(ty), _) => format!(" Its value is `ValueType::{ty}`."),
        (.., Some(Holds::Member { of, name })) if member(api, of, name).is_some() => {
            format!(" Its value goes in {}.", member(api, of, name)?)
        }
        _ => match api.value_type(name)? {
            ValueType::One(ty) => format!(" Its value is {}.", type_link(api, &ty)),
            ValueType::Many(ty) => format!(" Its value is an array of {}.", type_link(api, &ty)),
            ValueType::Unsaid => return None,
        },
    })
}

fn member(api: &Bindings, of: &str, name: &str) -> Option<String> {
    let record = api.canonical(&Type::from_name(of)).to_string();
    let field = api.kind(&record)?.record()?.field(name)?;
    Some(format!("[`{record}::{}`]", super::rust::ident(&field.name)))
}

fn type_link(api: &Bindings, ty: &Type) -> String {
    let ty = super::rust::ty(ty);
    if api.types.contains_key(&ty) { format!("[`{ty}`]") } else { format!("`{ty}`") }
}

/// A function's first paragraph.
pub fn function(api: &Bindings, symbol: &str, entry: &Entry<Signature>) -> String {
    let mut text = history(api, &entry.history) + &superseded(api, symbol);
    if let Some(topic) = listed_topic(api, symbol) {
        text = format!("{topic}. {text}");
    }
    for (name, meanings) in api.names.iter().filter(|(name, meanings)| *name != symbol || !meanings.later.is_empty()) {
        let all: Vec<_> = meanings.all().collect();
        for (index, meaning) in all.iter().enumerate().filter(|(_, meaning)| meaning.is == symbol) {
            let from = if index > 0 { format!(" from {}", api.version(meaning.from)) } else { String::new() };
            let until = all.get(index + 1).map(|next| format!(" before {}", api.version(next.from)));
            let both = if index > 0 && until.is_some() { " and" } else { "" };
            text += &format!(" The name `{name}` calls it{from}{both}{}.", until.unwrap_or_default());
        }
    }
    text
}

fn group<'a>(api: &'a Bindings, symbol: &str) -> Option<&'a String> {
    api.described(symbol, |notes| notes.group.as_ref())
}

pub fn topic<'a>(api: &'a Bindings, symbol: &str) -> &'a str {
    listed_topic(api, symbol).map_or("Other", String::as_str)
}

fn listed_topic<'a>(api: &'a Bindings, symbol: &str) -> Option<&'a String> {
    let header = &api.functions[symbol].history.notes.header;
    let mut keys = group(api, symbol).map(String::as_str).into_iter().chain([symbol, header]);
    keys.find_map(|key| api.rules.docs.topics.get(key))
}

/// The address of a function's page in the vendor's manual, or nothing.
pub fn manual(api: &Bindings, symbol: &str) -> String {
    let (table, header) = (&api.rules.docs.manual, &api.functions[symbol].history.notes.header);
    let Some(address) = table.expand(symbol).or_else(|| table.expand(header)) else { return String::new() };
    let mut address = address.replace("{name}", plain(symbol));
    // Doxygen doubles each underscore in a page's name.
    let group = group(api, symbol).map(|group| group.replace('_', "__"));
    for (place, text) in [("{group}", group), ("{section}", api.functions[symbol].history.notes.section.clone())] {
        match text {
            Some(text) => address = address.replace(place, &text),
            None if address.contains(place) => return String::new(),
            None => {}
        }
    }
    match address.split_once(r"\L") {
        Some((start, rest)) => format!("{start}{}", rest.to_lowercase()),
        None => address,
    }
}

/// A doc comment that links to that page, or nothing. rustc would resolve a link in brackets in every build.
pub fn manual_line(api: &Bindings, symbol: &str) -> String {
    let address = manual(api, symbol);
    if address.is_empty() { address } else { format!("///\n/// Manual: <{address}>\n") }
}
