//! Folds the definitions that an item has in each release into one, or says why that would break programs.

use super::compare::Conflict;
use super::{Entries, Entry, History};
use crate::model::{Item, Items, Release};
use indexmap::IndexSet;
use pins::config::Rules;

const CONFLICT_ADVICE: &str = "[majors] gives each CUDA major its own definition. Within a major, [superseded] keeps \
    the newest release's";

pub struct Fold<'a> {
    pub rules: &'a Rules,
    pub releases: &'a [Release],
    pub problems: Vec<String>,
    /// The items that a release removes and no rule keeps, each with that release.
    pub gone: Vec<(String, usize)>,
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
        let order = self.order(of);
        entries.sort_by_cached_key(|name, _| order.get_index_of(name));
        entries
    }

    /// That of the newest headers, in which an item that they lack follows the one that it last followed. So an item
    /// moves only if the vendor moves it, whichever releases are pinned.
    fn order<T>(&self, of: fn(&Release) -> &Items<T>) -> IndexSet<String> {
        let mut order = IndexSet::new();
        for release in self.releases.iter().rev() {
            let mut next = 0;
            for name in of(release).keys() {
                if !order.contains(name) {
                    order.shift_insert(next, name.clone());
                }
                next = order.get_index_of(name).map_or(0, |index| index + 1);
            }
        }
        order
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
            self.gone.push((name.to_owned(), retired));
        }
        Some(retired)
    }

    /// Every problem. Many items may go at once, and one entry keeps them all.
    pub fn finish(mut self) -> Vec<String> {
        self.gone.sort_by_key(|(_, release)| *release);
        for gone in self.gone.clone().chunk_by(|one, other| one.1 == other.1) {
            let (names, release) = (Vec::from_iter(gone.iter().map(|(name, _)| name.as_str())), gone[0].1);
            let starts_a_major = self.releases[release].cuda != self.releases[release - 1].cuda;
            let with_majors =
                if starts_a_major { "one [majors] keeps all that a major removes. Otherwise " } else { "" };
            let advice = format!("{with_majors}[retired] keeps it; for a type with a new name, use [renamed]");
            self.report(&names.join("|"), release, "it is gone", &advice);
        }
        self.problems
    }

    fn report(&mut self, name: &str, release_index: usize, conflict: &str, advice: &str) {
        let (title, version, file) = (&self.rules.title, self.releases[release_index].version, self.rules.file());
        // A conflict repeats in each later release.
        if !self.problems.iter().any(|problem| problem.starts_with(&format!("{name}:"))) {
            self.problems.push(format!("{name}: in {title} {version} {conflict}. In {file}, {advice}."));
        }
    }
}
