//! Folds the definitions that an item has in each release into one, or says why that would break programs.

use super::{Entries, Entry, History, records};
use crate::config::Rules;
use crate::model::{Item, Items, Kind, Release, Type, TypeDef};

/// Why a release's definition cannot stand in for the earlier ones.
pub type Conflict = Result<(), String>;

const CONFLICT_ADVICE: &str = "[majors] gives each CUDA major its own definition. Within a major, no one \
    declaration can be true of both releases, so pin only one of them";

pub struct Fold<'a> {
    pub rules: &'a Rules,
    pub releases: &'a [Release],
    pub problems: Vec<String>,
}

impl Fold<'_> {
    pub fn items<T: Clone>(
        &mut self,
        of: fn(&Release) -> &Items<T>,
        merge: impl Fn(&str, &mut T, &T, usize) -> Conflict,
    ) -> Entries<T> {
        let mut entries = Entries::<T>::new();
        for (release_index, release) in self.releases.iter().enumerate() {
            for (name, item) in of(release) {
                let entry = entries.entry(name.clone()).or_insert_with(|| self.first_seen(item, release_index));
                let mut merged = entry.def.clone();
                match merge(name, &mut merged, &item.def, release_index) {
                    Ok(()) => entry.def = merged,
                    Err(conflict) => self.report(name, release_index, &conflict, CONFLICT_ADVICE),
                }
                entry.history.update(&item.notes, release_index);
            }
        }
        for (name, entry) in &mut entries {
            entry.history.retired = self.retirement(name, |release| of(release).contains_key(name));
        }
        entries
    }

    fn first_seen<T: Clone>(&self, item: &Item<T>, first: usize) -> Entry<T> {
        let feature = self.rules.feature(item.variant).map(str::to_owned);
        Entry {
            def: item.def.clone(),
            history: History {
                first,
                provisional: self.rules.variants[item.variant].provisional,
                feature,
                notes: item.notes.clone(),
                ..History::default()
            },
        }
    }

    pub fn retirement(&mut self, name: &str, has: impl Fn(&Release) -> bool) -> Option<usize> {
        let retired = self
            .releases
            .iter()
            .rposition(has)
            .map(|last| last + 1)
            .filter(|&release_index| release_index < self.releases.len())?;
        // Where each major has a module, the older major's keeps it.
        let ends_with_a_major =
            self.rules.majors.is_some() && self.releases[retired].cuda != self.releases[retired - 1].cuda;
        if !ends_with_a_major && !self.rules.retired.has(name) {
            self.report(name, retired, "it is gone", "[retired] keeps it; for a type with a new name, use [renamed]");
        }
        Some(retired)
    }

    fn report(&mut self, name: &str, release_index: usize, conflict: &str, advice: &str) {
        let (title, version, file) = (&self.rules.title, self.releases[release_index].version, self.rules.file());
        // A conflict repeats in each later release.
        if !self.problems.iter().any(|problem| problem.starts_with(&format!("{name}:"))) {
            self.problems.push(format!("{name}: in {title} {version} {conflict}. In {file}, {advice}."));
        }
    }
}

/// Compares a type that releases up to `release_index` gave users with the one that `release_index` has.
pub fn same_type(what: &str, releases: &[Release], kept: &Type, new: &Type, release_index: usize) -> Conflict {
    let kept = kept.canonical(&|name| releases[..=release_index].iter().find_map(|release| release.kind(name)));
    let new = releases[release_index].canonical(new);
    if kept == new { Ok(()) } else { Err(format!("{what} changes from `{kept}` to `{new}`")) }
}

pub fn merge_type(
    rules: &Rules,
    releases: &[Release],
    name: &str,
    kept: &mut TypeDef,
    new: &TypeDef,
    release_index: usize,
) -> Conflict {
    match (&mut kept.kind, &new.kind) {
        (Kind::Alias(kept), Kind::Alias(new)) => same_type("its type", releases, kept, new, release_index),
        (Kind::Opaque, Kind::Opaque) => Ok(()),
        (Kind::Record(kept), Kind::Record(new)) => records::merge(rules, releases, name, kept, new, release_index),
        (Kind::Enum { signed }, Kind::Enum { signed: now_signed }) => {
            match rules.enums.integers.get(name).map(|rule| rule.r#type.as_str()) {
                Some(integer @ ("i32" | "u32")) => *signed = integer == "i32",
                Some(other) => return Err(format!("[enums.integers] gives it {other}, which is not i32 or u32")),
                None if *now_signed && !*signed => {
                    return Err("it gains a negative value (\"u32\" under [enums.integers] wraps that)".into());
                }
                None => {}
            }
            Ok(())
        }
        _ => Err("it becomes another kind of type".into()),
    }
}
