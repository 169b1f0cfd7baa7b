//! Each item's rustdoc, from facts alone. No sentence of a vendor's reaches it.

use super::joined;
use super::rust::WIDTH;
use crate::merge::{Bindings, Entry, History, ValueType};
use crate::model::{Constant, Holds, Signature, Type, plain};

/// A text as a doc comment, with a line break at its end.
pub fn comment(text: &str) -> String {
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
    history(api, of)
        + &superseded(api, name)
        + &api.rules.docs.notes.get(name).map(|note| format!(" {note}")).unwrap_or_default()
}

/// The pinned releases that mean something else by this name.
fn superseded(api: &Bindings, name: &str) -> String {
    let releases = api.releases.iter().filter(|release| release.superseded.contains(plain(name)));
    let versions = joined(releases.map(|release| release.version.to_string()));
    let advice = api.rules.superseded.get(name).map(|advice| format!(" {advice}")).unwrap_or_default();
    if versions.is_empty() { versions } else { format!(" It differs in the headers of {versions}.{advice}") }
}

pub fn constant(api: &Bindings, name: &str, entry: &Entry<Constant>) -> String {
    let mut text = item(api, name, &entry.history);
    if let [_, .., newest] = &api.values(name)[..] {
        text += &format!(" Its value differs before {}.", api.version(newest.from));
    }
    let newest = api.releases.iter().rev().find_map(|release| release.constants.get(name)?.def.attribute.as_ref());
    match (&entry.def.query, newest, &entry.history.notes.holds) {
        (Some(ty), ..) => text + &format!(" The answer is `{ty}`."),
        (_, Some(ty), _) => text + &format!(" Its value is `ValueType::{ty}`."),
        (.., Some(Holds::Member { of, name })) if member(api, of, name).is_some() => {
            text + &format!(" Its value goes in {}.", member(api, of, name).unwrap_or_default())
        }
        _ => match api.value_type(name) {
            Some(ValueType::One(ty)) => text + &format!(" Its value is {}.", type_link(api, &ty)),
            Some(ValueType::Many(ty)) => text + &format!(" Its value is an array of {}.", type_link(api, &ty)),
            Some(ValueType::Unsaid) | None => text,
        },
    }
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

pub fn function(api: &Bindings, symbol: &str, entry: &Entry<Signature>) -> String {
    let mut text = item(api, symbol, &entry.history);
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
    text + &flags(api, symbol, &entry.def).unwrap_or_default()
}

fn flags(api: &Bindings, symbol: &str, signature: &Signature) -> Option<String> {
    let is_integer = |ty: &Type| match api.canonical(ty) {
        Type::Pointer { to, .. } => to.range().is_some(),
        other => other.range().is_some(),
    };
    let mut params = signature.params.iter();
    let param = params.find(|param| param.name.to_lowercase().ends_with("flags") && is_integer(&param.ty))?;
    let pattern = stems(symbol).find_map(|name| api.rules.docs.flags.get(name))?;
    let items = api.types.keys().chain(api.constants.keys()).filter(|name| pattern.matches(name));
    Some(format!(" For `{}`, see {}.", param.name, joined(items.map(|name| format!("[`{name}`]")))))
}

/// `a_v2_ptsz`, `a_v2` and `a`. The header describes only one of a function's variants.
fn stems(symbol: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(plain(symbol)), |name| Some(name.rsplit_once('_')?.0))
}

/// The Doxygen group of a function, or of one that shares its stem.
fn group<'a>(api: &'a Bindings, symbol: &str) -> Option<&'a String> {
    let own = |symbol: &str| api.functions.get(symbol)?.history.notes.group.as_ref();
    let meanings = stems(symbol).filter_map(|name| api.names.get(name)).flat_map(|meanings| meanings.all());
    let in_majors = || {
        let stems: Vec<_> = stems(symbol).collect();
        api.functions.keys().filter(|name| stems.contains(&plain(name))).find_map(|name| own(name))
    };
    [symbol].into_iter().chain(meanings.map(|meaning| meaning.is.as_str())).find_map(own).or_else(in_majors)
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
