//! Finds the names that mean different things in different CUDA majors, and gives each meaning a name of its own.
//!
//! The rest of the merge then sees `v12::cudaDeviceProp` and `v13::cudaDeviceProp` as two unrelated items.

use super::compare::only_gains_const;
use super::records::merge_type;
use crate::model::{Items, Kind, Release, Type, home, plain, qualified};
use indexmap::IndexMap;
use pins::config::{Majors, Pattern, Rules};
use std::collections::{BTreeMap, BTreeSet};

/// For each name that changes, the majors in which it does.
type Changes = BTreeMap<String, BTreeSet<u32>>;

pub fn split(rules: &Rules, majors: &Majors, releases: &[Release]) -> Vec<Release> {
    let mut changes = Changes::new();
    // What uses a type that has been split then differs too, so this goes on until nothing new does.
    loop {
        let renamed: Vec<_> =
            releases.iter().map(|release| rename(release, releases, &changes, majors.up_to)).collect();
        let mut found_more = false;
        for (name, major) in conflicts(rules, majors, &renamed) {
            found_more |= changes.entry(plain(&name).to_owned()).or_default().insert(major);
        }
        if !found_more {
            return renamed;
        }
    }
}

/// Each name that the first release of a major declares differently from the last release before it.
fn conflicts(rules: &Rules, majors: &Majors, releases: &[Release]) -> Vec<(String, u32)> {
    let mut names = Vec::new();
    for (index, release) in releases.iter().enumerate() {
        let mut add = |name: &String| names.push((name.clone(), release.cuda));
        let differs = |last: &Release, old: &Type, new: &Type| last.canonical(old) != release.canonical(new);
        for (name, _, old, new) in across_majors(releases, index, |release| &release.types) {
            let changes_size =
                || old.kind.record().map(|old| &old.layouts) != new.kind.record().map(|new| &new.layouts);
            let is_in_arrays = Pattern::any(&majors.in_arrays, name);
            if merge_type(rules, releases, name, &mut old.clone(), new, index).is_err()
                || Pattern::any(&majors.imported, name)
                || is_in_arrays && changes_size()
            {
                add(name);
                members_that_change_size(releases, index, &new.kind).iter().for_each(&mut add);
            }
        }
        for (name, last, old, new) in across_majors(releases, index, |release| &release.functions) {
            if !only_gains_const(&last.canonical(&old.pointer()), &release.canonical(&new.pointer())) {
                add(name);
            }
        }
        for (name, last, old, new) in across_majors(releases, index, |release| &release.constants) {
            if differs(last, &old.ty, &new.ty) || old.value != new.value && !Pattern::any(&majors.counts, name) {
                add(name);
            }
        }
    }
    names
}

/// The items of one release that an earlier major was the last to declare, each with that earlier release,
/// the old definition and the new one.
fn across_majors<'a, T: 'a>(
    releases: &'a [Release],
    index: usize,
    of: fn(&Release) -> &Items<T>,
) -> impl Iterator<Item = (&'a String, &'a Release, &'a T, &'a T)> {
    of(&releases[index]).iter().filter_map(move |(name, new)| {
        let last = releases[..index].iter().rfind(|earlier| of(earlier).contains_key(name))?;
        (last.cuda != releases[index].cuda).then(|| (name, last, &of(last)[name].def, &new.def))
    })
}

/// A struct that only grows could stay one type. Inside an older major's struct, though, it must keep its old size.
fn members_that_change_size(releases: &[Release], index: usize, of: &Kind) -> Vec<String> {
    let (release, mut names) = (&releases[index], Vec::new());
    for field in of.record().into_iter().flat_map(|record| record.fields()) {
        let mut ty = release.canonical(&field.ty);
        while let Type::Array(element, _) = ty {
            ty = *element;
        }
        let Some((name, new)) = ty.name().and_then(|name| Some((name, release.record(name)?))) else { continue };
        let old = releases[..index].iter().rev().find_map(|earlier| earlier.record(name));
        if old.is_some_and(|old| old.layouts != new.layouts) {
            names.push(name.to_owned());
            names.extend(members_that_change_size(releases, index, &release.types[name].def.kind));
        }
    }
    names
}

fn rename(release: &Release, all: &[Release], changes: &Changes, up_to: u32) -> Release {
    let mut new_names = IndexMap::new();
    for (name, majors) in changes {
        let first = all.iter().find(|release| release.declares(name)).map(|release| release.cuda);
        // The root keeps for ever what it has released.
        let first = first.filter(|_| majors.first().is_some_and(|&changed| changed <= up_to));
        if let Some(major) = majors.range(..=release.cuda).next_back().copied().or(first) {
            new_names.insert(name.clone(), qualified(major, name));
        }
    }
    let new_name = |name: String| new_names.get(&name).cloned().unwrap_or(name);
    let mut release = release.clone();
    release.substitute(&new_names.iter().map(|(old, new)| (old.clone(), Type::Named(new.clone()))).collect());
    release.types = release.types.into_iter().map(|(name, item)| (new_name(name), item)).collect();
    release.functions = release.functions.into_iter().map(|(name, item)| (new_name(name), item)).collect();
    release.constants = release.constants.into_iter().map(|(name, item)| (new_name(name), item)).collect();
    release.redirects = release.redirects.into_iter().map(|(name, export)| (name, new_name(export))).collect();
    for (name, item) in &mut release.constants {
        // An enum is one type for all majors, so it cannot list a name that has several values.
        item.def.enumerator &= home(name).is_none();
    }
    release
}
