//! Matches the text against the model, so that nothing is dropped in silence.

use super::scan::{Form, Mention, Scan};
use super::{Problems, comments, skip_it};
use crate::model::{Item, Notes, Release, Type, Version};
use pins::config::{Pattern, Rules};
use std::collections::BTreeSet;

/// Gives each item its notes, and reports each name that is neither in the model nor in the rules.
pub fn for_every_name(rules: &Rules, scan: &Scan, release: &mut Release, problems: &mut Problems) {
    for mention in &scan.mentions {
        let name = &mention.name;
        if let Some(trials) = rules.by_hand.get(name).filter(|_| mention.form == Form::FunctionMacro) {
            release.by_hand.insert(name.clone(), Item::new(trials.iter().map(|trial| trial.of(name)).collect(), 0));
            continue;
        }
        let symbol = release.meaning(name).map(str::to_owned);
        let statuses = comments::statuses(rules, release, &mention.comment);
        let notes = match (mention.form, symbol) {
            (Form::Definition, Some(symbol)) if rules.inlines_are_exports => {
                release.functions.get_mut(&symbol).map(|item| &mut item.notes)
            }
            (Form::ValueMacro | Form::Definition, Some(_)) => continue,
            (Form::Tag, _) if Pattern::any(&rules.structs.untagged, name) => continue,
            (Form::ValueMacro, _) if release.initialisers.contains_key(name) => {
                release.initialisers.get_mut(name).map(|item| &mut item.notes)
            }
            (Form::Prototype, None) if rules.internal.has(name) => continue,
            (Form::ValueMacro, _) if release.types.contains_key(name) => {
                release.types.get_mut(name).map(|item| &mut item.notes)
            }
            (Form::Prototype, Some(symbol)) => release.functions.get_mut(&symbol).map(|item| &mut item.notes),
            (Form::Definition, _) => release.inlines.get_mut(name).map(|item| &mut item.notes),
            (Form::Type | Form::Tag, _) => release.types.get_mut(name).map(|item| &mut item.notes),
            (Form::ValueMacro | Form::Enumerator | Form::Variable, _) => {
                release.constants.get_mut(name).map(|item| &mut item.notes)
            }
            (Form::Prototype | Form::FunctionMacro, _) => None,
        };
        match notes {
            Some(notes) if notes.header.is_empty() => {
                annotate(rules, mention, notes);
                notes.statuses = statuses;
            }
            None if !mention.is_guard && !rules.skip.has(name) => {
                let advice = format!("{}, or add a [[variant]] that declares it", skip_it(rules));
                problems.add(name, format!("{}: {name} would be dropped. {advice}", mention.header));
            }
            _ => {}
        }
    }
}

/// Reports each item that uses a type which the model lacks, and takes it out.
pub fn for_every_type(rules: &Rules, release: &mut Release, problems: &mut Problems) {
    let mut lacking = BTreeSet::new();
    release.each_type(|ty| lacking.extend(ty.parts().into_iter().filter_map(named)));
    lacking.retain(|name| !release.types.contains_key(name));
    for name in &lacking {
        let mut users = release.remove([name.clone()].into());
        // If the type itself has a problem, that is the one to solve.
        users.retain(|user| user != name && !problems.has(name));
        for user in users {
            let advice = format!("List {user} under [skip] in {}", rules.file());
            problems.add(&user, format!("{user} uses the type {name}, which is skipped or not supported. {advice}"));
        }
    }
    inherit_notes(release);
}

fn named(ty: &Type) -> Option<String> {
    ty.name().filter(|_| matches!(ty, Type::Named(_))).map(str::to_owned)
}

fn annotate(rules: &Rules, mention: &Mention, notes: &mut Notes) {
    let mut texts = [&mention.text].into_iter().chain(mention.context.conditions.iter().rev());
    let version = |groups: Vec<&str>| groups[1..].join(".").parse::<Version>().ok();
    let marked = texts.find_map(|text| version(rules.markers.since.groups(text)?));
    notes.header = mention.header.clone();
    notes.since = rules.markers.since_by_name.get(&mention.name).copied().or(marked);
    notes.section = mention.context.section.clone();
    notes.deprecated |= rules.markers.deprecated.finds(&mention.text);
    notes.deprecated_since = rules.markers.deprecated_since.groups(&mention.comment).and_then(version);
    notes.deprecated |= notes.deprecated_since.is_some();
    notes.group = mention.context.groups.last().cloned();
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
