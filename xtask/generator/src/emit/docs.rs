//! Each item's rustdoc, from the headers' facts and our own sentences. No sentence of a vendor's reaches it.

use super::rust::WIDTH;
use super::{guidance, joined};
use crate::merge::{Bindings, Entry, History, ValueType};
use crate::model::{Constant, Holds, Signature, Type, plain};
use pins::config::Table;

/// A text as a doc comment, with a line break at its end. Each line of the text is a paragraph.
pub fn comment(text: &str) -> String {
    Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty()).map(paragraph)).join("///\n")
}

/// A further paragraph, in the form that `functions!` gives to rustdoc alone.
pub fn for_rustdoc(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("#[rustdoc = \"\\n\\n {}\"]\n", text.trim()) }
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

/// Our sentence on an item, then any more that we have on it, each as a paragraph. It is empty if there is none.
pub fn lead(api: &Bindings, name: &str) -> String {
    let Some(text) = api.sentence(name) else { return String::new() };
    let first = text.find('\n').unwrap_or(text.len());
    let text = text[..first].replacen(". ", ".\n", 1) + &text[first..];
    // Every second piece is between backticks.
    let pieces = text.split('`').enumerate().map(|(index, piece)| match index % 2 {
        0 => piece.to_owned(),
        _ => guidance::link(api, piece),
    });
    pieces.collect::<String>() + "\n"
}

/// Since when, and what has become of it.
pub fn history(api: &Bindings, history: &History) -> String {
    let mut text = match &history.notes.section {
        Some(section) => format!("Part of `{section}`."),
        None if api.is_explained() && api.since(history) == api.since(&History::default()) => String::new(),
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
        text += &format!(" Retired: the last release that is known to have it is {}.", api.version(release - 1));
    }
    match &history.feature {
        Some(feature) if history.provisional => text + &format!(" Provisional: needs `{feature}`."),
        Some(feature) => text + &format!(" Needs `{feature}`."),
        None => text,
    }
}

/// Our sentences, the history, and the rules' note.
pub fn item(api: &Bindings, name: &str, of: &History) -> String {
    lead(api, name) + &history(api, of) + &superseded(api, name) + &guidance::note(api, name)
}

/// The paragraphs of `doc` that the type `target` lacks. On a re-export's page, rustdoc adds the target's own.
pub fn of_re_export(api: &Bindings, doc: &str, target: &str) -> String {
    let of_target = item(api, target, &api.types[target].history);
    Vec::from_iter(doc.lines().filter(|paragraph| !of_target.lines().any(|other| other == *paragraph))).join("\n")
}

/// The pinned releases that mean something else by this name.
fn superseded(api: &Bindings, name: &str) -> String {
    let releases = api.releases.iter().filter(|release| release.superseded.contains(plain(name)));
    let versions = joined(releases.map(|release| release.version.to_string()));
    let advice = api.rules.superseded.get(name).map(|advice| format!(" {advice}")).unwrap_or_default();
    if versions.is_empty() { versions } else { format!(" It differs in the headers of {versions}.{advice}") }
}

pub fn constant(api: &Bindings, name: &str, entry: &Entry<Constant>) -> String {
    let mut text = lead(api, name) + &history(api, &entry.history) + &superseded(api, name);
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
    let is_only_set = api.rules.queries.as_ref().is_some_and(|queries| queries.only_set.matches(name));
    let start = if is_only_set { "Its value is" } else { "The answer is" };
    Some(match (&entry.def.query, newest, &entry.history.notes.holds) {
        (Some(query), ..) if api.types.get(&query.element).is_some_and(|of| of.history.feature.is_none()) => {
            format!(" {start} {}[`{}`].", if query.is_array { "an array of " } else { "" }, query.element)
        }
        (Some(query), ..) => format!(" {start} `{query}`."),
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

/// A function's page, up to the paragraph with its topic and its history.
pub fn function(api: &Bindings, symbol: &str, entry: &Entry<Signature>) -> String {
    let (lead, mut text) = (lead(api, symbol), history(api, &entry.history) + &superseded(api, symbol));
    if let Some(topic) = listed_topic(api, symbol) {
        // With no sentence, the topic is the function's summary.
        let label = if lead.is_empty() { "" } else { "Topic: " };
        text = format!("{label}{topic}. {text}");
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
    lead + &text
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
    address(&api.rules.docs.manual, symbol, &api.functions[symbol].history, group(api, symbol))
}

/// The same for an enum or a struct.
pub fn manual_of_type(api: &Bindings, name: &str) -> String {
    let history = &api.types[name].history;
    address(&api.rules.docs.manual_of_types, name, history, history.notes.group.as_ref())
}

fn address(table: &Table<String>, name: &str, of: &History, group: Option<&String>) -> String {
    let Some(address) = table.expand(name).or_else(|| table.expand(&of.notes.header)) else { return String::new() };
    let mut address = address.replace("{name}", plain(name));
    // Doxygen doubles each underscore in a page's name.
    let group = group.map(|group| group.replace('_', "__"));
    for (place, text) in [("{group}", group), ("{section}", of.notes.section.clone())] {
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

/// A paragraph that links to such a page, or nothing. rustc would resolve a link in brackets in every build.
pub fn manual_line(address: String) -> String {
    if address.is_empty() { address } else { format!("\nManual: <{address}>") }
}
