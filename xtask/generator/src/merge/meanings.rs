//! What a name means in each release, and so what each release's module holds.

use super::{Bindings, Entries};
use crate::model::{Kind, Release, Type, Value, home, plain, qualified};
use indexmap::IndexMap;
use pins::config::Rules;

/// Something that holds from one release on.
#[derive(Clone, Debug)]
pub struct Meaning<T> {
    /// The index of that release.
    pub from: usize,
    pub is: T,
}

/// What a name has stood for.
#[derive(Clone, Debug)]
pub struct Meanings {
    /// The root keeps this one for ever.
    pub first: Meaning<String>,
    pub later: Vec<Meaning<String>>,
}

impl Meanings {
    pub fn all(&self) -> impl Iterator<Item = &Meaning<String>> {
        [&self.first].into_iter().chain(&self.later)
    }

    /// The meaning in a release, unless the name is newer than that.
    pub fn in_release(&self, release: usize) -> Option<&Meaning<String>> {
        self.all().filter(|meaning| meaning.from <= release).last()
    }

    fn new_in(&self, release: usize) -> Option<&String> {
        self.all().find(|meaning| meaning.from == release).map(|meaning| &meaning.is)
    }
}

/// An item that a release's module has and the module before it lacks, or has otherwise.
pub enum Export {
    /// The root's item of this name.
    Root(String),
    /// Another item, by its path from the root.
    Other { name: String, path: String },
    /// The pointer type of the export `name`, where that name calls `symbol`, which has another type.
    StalePointer { name: String, symbol: String },
    /// A constant whose value is not the root's.
    Constant { name: String, value: Value },
}

impl Export {
    /// The name that the module gives it.
    pub fn name(&self) -> String {
        match self {
            Self::Root(name) | Self::Other { name, .. } | Self::Constant { name, .. } => name.clone(),
            Self::StalePointer { name, .. } => format!("PFN_{name}"),
        }
    }
}

fn note(names: &mut IndexMap<String, Meanings>, name: &str, from: usize, is: &str) {
    let meaning = Meaning { from, is: is.to_owned() };
    let known = names.entry(name.to_owned()).or_insert_with(|| Meanings { first: meaning.clone(), later: Vec::new() });
    if known.later.last().unwrap_or(&known.first).is != is {
        known.later.push(meaning);
    }
}

pub fn of_functions(rules: &Rules, releases: &[Release]) -> IndexMap<String, Meanings> {
    let mut names = IndexMap::new();
    for (release_index, release) in releases.iter().enumerate() {
        for name in release.redirects.keys().chain(release.functions.keys()) {
            let redirected = release.redirects.get(plain(name));
            note(&mut names, plain(name), release_index, redirected.unwrap_or(name));
        }
    }
    if let Some(majors) = &rules.majors {
        for (name, meanings) in &mut names {
            // The root has an export that takes a name over, unless it has released the name's earlier meaning.
            // That meaning is in the older major's module.
            let takes_over =
                |meaning: &Meaning<String>| meaning.is == *name && releases[meaning.from].cuda <= majors.up_to;
            if let Some(own) = meanings.later.iter().position(takes_over) {
                meanings.first = meanings.later.drain(..=own).next_back().unwrap_or(meanings.first.clone());
            }
        }
        names.retain(|_, meanings| home(&meanings.first.is).is_none());
    }
    names
}

/// Finds the typedefs that move from one struct to another, and rewrites each use of them to
/// what they stood for in that release. A function so keeps the types that it was declared with.
pub fn version_typedefs(releases: &mut [Release]) -> IndexMap<String, Meanings> {
    let mut typedefs = IndexMap::new();
    for (release_index, release) in releases.iter().enumerate() {
        for (name, item) in &release.types {
            let Kind::Alias(ty) = &item.def.kind else { continue };
            if let Some(record) = release.canonical(ty).name().filter(|name| release.record(name).is_some()) {
                note(&mut typedefs, name, release_index, record);
            }
        }
    }
    typedefs.retain(|_, meanings| !meanings.later.is_empty());
    for release in releases.iter_mut() {
        let targets = typedefs.keys().filter_map(|name| match release.kind(name)? {
            Kind::Alias(ty) => Some((name.clone(), ty.clone())),
            _ => None,
        });
        let targets: IndexMap<String, Type> = targets.collect();
        release.substitute(&targets);
    }
    // Name each meaning as its header does.
    for (name, meanings) in &mut typedefs {
        for meaning in [&mut meanings.first].into_iter().chain(&mut meanings.later) {
            if let Some(Kind::Alias(Type::Named(target))) = releases[meaning.from].kind(name) {
                meaning.is.clone_from(target);
            }
        }
    }
    typedefs
}

impl Bindings<'_> {
    /// Whether some header points this export's name at another symbol.
    pub fn is_legacy(&self, symbol: &str) -> bool {
        home(symbol).is_none()
            && self.names.get(symbol).is_none_or(|meanings| meanings.all().any(|meaning| meaning.is != symbol))
    }

    /// Whether the root has this export's pointer type. One that a later release made legacy stays.
    pub fn has_root_pointer(&self, symbol: &str) -> bool {
        self.names.get(symbol).is_some_and(|meanings| meanings.first.is == symbol)
    }

    /// The path from the root to an item (`prefix` is empty) or pointer type of an export.
    pub fn path(&self, prefix: &str, symbol: &str) -> String {
        match home(symbol) {
            Some(major) => qualified(major, &format!("{prefix}{}", plain(symbol))),
            None if self.is_legacy(symbol) => format!("legacy::{prefix}{symbol}"),
            None => format!("{prefix}{symbol}"),
        }
    }

    /// Each release in which a constant took a value, with that value.
    pub fn values(&self, constant: &str) -> Vec<Meaning<&Value>> {
        let values = self
            .releases
            .iter()
            .enumerate()
            .filter_map(|(from, release)| Some(Meaning { from, is: &release.constants.get(constant)?.def.value }));
        let mut values: Vec<_> = values.collect();
        values.dedup_by_key(|value| value.is);
        values
    }

    /// How the module of release `release_index` differs from the one before it.
    pub fn exports(&self, release_index: usize) -> Vec<Export> {
        fn new_in<T>(entries: &Entries<T>, release_index: usize) -> impl Iterator<Item = &String> {
            entries.iter().filter(move |(_, entry)| entry.history.first == release_index).map(|(name, _)| name)
        }
        let types = new_in(&self.types, release_index).filter(|&name| !self.repointed.contains_key(name));
        let others = new_in(&self.inlines, release_index).chain(new_in(&self.initialisers, release_index));
        let mut exports: Vec<_> = types.chain(others).cloned().map(Export::Root).collect();
        for (name, meanings) in &self.repointed {
            exports.extend(
                meanings.new_in(release_index).map(|path| Export::Other { name: name.clone(), path: path.clone() }),
            );
        }
        for (name, meanings) in &self.names {
            exports.extend(meanings.new_in(release_index).map(|symbol| match meanings.later.is_empty() {
                true => Export::Root(name.clone()),
                false => Export::Other { name: name.clone(), path: self.path("", symbol) },
            }));
        }
        for (name, meanings) in self.names.iter().filter(|(name, _)| self.has_root_pointer(name)) {
            let signature = |symbol: &str| self.canonical(&self.functions[symbol].def.pointer());
            let other = meanings.new_in(release_index).filter(|symbol| signature(symbol) != signature(name));
            exports.extend(other.map(|symbol| Export::StalePointer { name: name.clone(), symbol: symbol.clone() }));
        }
        let pointers = new_in(&self.functions, release_index).filter(|symbol| self.has_root_pointer(symbol));
        exports.extend(pointers.map(|symbol| Export::Root(format!("PFN_{symbol}"))));
        for (name, entry) in &self.constants {
            if let Some(value) = self.values(name).into_iter().find(|value| value.from == release_index) {
                let (name, value) = (name.clone(), value.is.clone());
                exports.push(if value == entry.def.value {
                    Export::Root(name)
                } else {
                    Export::Constant { name, value }
                });
            }
        }
        self.export_forms(release_index, &mut exports);
        exports
    }
}
