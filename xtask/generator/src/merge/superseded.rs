//! What changes its meaning inside one CUDA major.
//!
//! No one declaration is true of both releases, and a library's major cannot tell them apart. So the major's newest
//! release decides. The others lose the item, and its page says so.

use super::alignments;
use super::compare::only_gains_const;
use super::records::merge_type;
use crate::model::{Kind, Release, plain};
use indexmap::IndexMap;
use pins::config::{Pattern, Rules};

/// The names that two releases both declare and mean differently, each with how. A struct may grow.
pub fn differences(rules: &Rules, older: &Release, newer: &Release) -> IndexMap<String, String> {
    let (both, mut found) = ([older.clone(), newer.clone()], IndexMap::new());
    for (name, old) in &older.types {
        let Some(new) = newer.types.get(name) else { continue };
        let is_in_arrays = rules.majors.as_ref().is_some_and(|majors| Pattern::any(&majors.in_arrays, name));
        let layouts = |kind: &Kind| kind.record().map(|record| record.layouts.clone());
        match merge_type(rules, &both, name, &mut old.def.clone(), &new.def, 1) {
            Err(conflict) => found.insert(name.clone(), conflict),
            Ok(()) if is_in_arrays && layouts(&old.def.kind) != layouts(&new.def.kind) => {
                found.insert(name.clone(), "its size changes".into())
            }
            Ok(()) => (old.def.kind.record().zip(new.def.kind.record()))
                .and_then(|(old, new)| found.insert(name.clone(), alignments::change(rules, name, old, new)?)),
        };
    }
    for (name, old) in &older.functions {
        let Some(new) = newer.functions.get(name) else { continue };
        let (old, new) = (older.canonical(&old.def.pointer()), newer.canonical(&new.def.pointer()));
        if !only_gains_const(&old, &new) {
            found.insert(name.clone(), format!("its signature changes from `{old}` to `{new}`"));
        }
    }
    // Each export is bound under its own name, so only a release's module depends on which a name calls.
    for name in older.redirects.keys().chain(newer.redirects.keys()).filter(|_| rules.release_modules) {
        if let Some((old, new)) = older.meaning(name).zip(newer.meaning(name)).filter(|(old, new)| old != new) {
            found.insert(name.clone(), format!("it calls {old}, and then {new}"));
        }
    }
    for (name, old) in &older.constants {
        if let Some(new) = newer.constants.get(name).filter(|new| new.def.value != old.def.value) {
            found.insert(name.clone(), format!("its value changes from {} to {}", old.def.value, new.def.value));
        }
    }
    found
}

/// Whether a constant only counts or bounds something, or tells the release, so that it is expected to change.
pub fn is_a_count(rules: &Rules, name: &str) -> bool {
    rules.version_macro.as_deref() == Some(plain(name))
        || rules.majors.as_ref().is_some_and(|majors| Pattern::any(&majors.counts, name))
}

/// Takes the names of `[superseded]` out of the releases that differ from their major's newest. It gives a problem for
/// each value that changes and is not listed, where a major's module would hide that.
pub fn set_aside(rules: &Rules, releases: &mut [Release]) -> Vec<String> {
    let mut problems = Vec::new();
    if rules.majors.is_none() && rules.superseded.entries().next().is_none() {
        return problems;
    }
    for major in releases.chunk_by_mut(|one, other| one.cuda == other.cuda) {
        let Some((newest, earlier)) = major.split_last_mut() else { continue };
        for release in earlier {
            let differing = differences(rules, release, newest);
            for (name, how) in
                differing.iter().filter(|(name, _)| rules.majors.is_some() && release.constants.contains_key(*name))
            {
                if !rules.superseded.has(name) && !is_a_count(rules, name) {
                    let advice = format!("List it in {} under [superseded], or among majors.counts", rules.file());
                    problems.push(format!("{name}: after {} {} {how}. {advice}", rules.title, release.version));
                }
            }
            let gone = release.types.keys().filter(|name| !newest.declares(name));
            let listed = differing.keys().chain(gone).filter(|name| rules.superseded.has(name));
            release.superseded = release.remove(listed.cloned().collect());
        }
    }
    problems
}
