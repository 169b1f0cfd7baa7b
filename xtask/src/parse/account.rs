//! Matches the text against the model, so that nothing is dropped in silence.

use super::scan::{Form, Mention, Scan};
use crate::config::Rules;
use crate::model::{Item, Notes, Release, Type};
use anyhow::{Result, bail, ensure};
use std::collections::BTreeSet;

/// Gives each item its notes, and fails on a name that is neither in the model nor in the rules.
pub fn for_everything(rules: &Rules, scan: &Scan, release: &mut Release) -> Result<()> {
    let mut dropped = BTreeSet::new();
    for mention in &scan.mentions {
        let name = &mention.name;
        if let Some(arguments) = rules.by_hand.get(name).filter(|_| mention.form == Form::FunctionMacro) {
            release.by_hand.insert(name.clone(), Item::new(arguments.clone(), 0));
            continue;
        }
        let symbol = release.meaning(name).map(str::to_owned);
        let notes = match (mention.form, symbol) {
            (Form::ValueMacro, Some(_)) => continue,
            (Form::Prototype, Some(symbol)) => release.functions.get_mut(&symbol).map(|item| &mut item.notes),
            (Form::Definition, _) => release.inlines.get_mut(name).map(|item| &mut item.notes),
            (Form::Type | Form::Tag, _) => release.types.get_mut(name).map(|item| &mut item.notes),
            (Form::ValueMacro | Form::Enumerator, _) => release.constants.get_mut(name).map(|item| &mut item.notes),
            (Form::Prototype | Form::FunctionMacro | Form::Variable, _) => None,
        };
        match notes {
            Some(notes) if notes.header.is_empty() => annotate(rules, mention, notes),
            None if !rules.skip.has(name) => drop(dropped.insert(format!("{}: {name}", mention.header))),
            _ => {}
        }
    }
    ensure!(
        dropped.is_empty(),
        "these would be dropped. List each under [skip] in {} with the reason, or add a [[variant]] that declares it:\n  {}",
        rules.file(),
        Vec::from_iter(dropped).join("\n  ")
    );
    let mut used = BTreeSet::new();
    release.each_type(|ty| used.extend(ty.parts().into_iter().filter_map(named)));
    if let Some(name) = used.iter().find(|&name| !release.types.contains_key(name)) {
        let users =
            release.functions.iter().filter(|(_, item)| item.def.pointer().mentions(name)).map(|(user, _)| user);
        let holders = release.types.iter().filter(|(_, item)| item.def.kind.types().iter().any(|ty| ty.mentions(name)));
        let user = users.chain(holders.map(|(user, _)| user)).next().map_or("a constant", String::as_str);
        bail!(
            "{user} uses the type {name}, which is skipped or not supported. List {user} under [skip] in {}",
            rules.file()
        );
    }
    inherit_notes(release);
    Ok(())
}

fn named(ty: &Type) -> Option<String> {
    ty.name().filter(|_| matches!(ty, Type::Named(_))).map(str::to_owned)
}

fn annotate(rules: &Rules, mention: &Mention, notes: &mut Notes) {
    let mut texts = [&mention.text].into_iter().chain(mention.context.conditions.iter().rev());
    let marked = texts.find_map(|text| rules.markers.since.groups(text)?[1..].join(".").parse().ok());
    notes.header = mention.header.clone();
    notes.since = marked.or(rules.markers.since_otherwise);
    notes.section = mention.context.section.clone();
    notes.deprecated |= rules.markers.deprecated.finds(&mention.text);
}

/// A tag or an anonymous type has no mention of its own, and takes the notes of what uses it.
fn inherit_notes(release: &mut Release) {
    // bindgen lists a member's type after its parent, so one pass reaches nested types.
    let aliases_first = release.types.iter().map(|(name, item)| (item.def.kind.record().is_some(), name.clone()));
    let mut order: Vec<_> = aliases_first.collect();
    order.sort_by_key(|entry| entry.0);
    for (_, name) in order {
        let user = release.types[&name].clone();
        for used in user.def.kind.types().into_iter().flat_map(|ty| ty.parts()).filter_map(|ty| ty.name()) {
            if let Some(item) = release.types.get_mut(used).filter(|item| item.notes.header.is_empty()) {
                item.notes = user.notes.clone();
            }
        }
    }
}
