//! What a name means in each release, and so what each release's module holds.

use super::{Api, Entries};
use crate::model::{Kind, Release, Type, Value};
use indexmap::IndexMap;

/// Each release in which a name took a meaning, with that meaning. The root has the first.
pub type Meanings = Vec<(usize, String)>;

/// An item that a release's module has and the module before it lacks, or has otherwise.
pub enum Export {
    /// The root's item of this name.
    Root(String),
    /// Another item, by its path from the root.
    Other { name: String, path: String },
    /// A constant whose value is not the root's.
    Constant { name: String, value: Value },
}

fn note(meanings: &mut IndexMap<String, Meanings>, name: &str, at: usize, meaning: &str) {
    let meanings = meanings.entry(name.to_owned()).or_default();
    if meanings.last().is_none_or(|last| last.1 != meaning) {
        meanings.push((at, meaning.to_owned()));
    }
}

pub fn of_functions(releases: &[Release]) -> IndexMap<String, Meanings> {
    let mut names = IndexMap::new();
    for (at, release) in releases.iter().enumerate() {
        for name in release.redirects.keys().chain(release.functions.keys()) {
            note(&mut names, name, at, release.meaning(name).unwrap_or(name));
        }
    }
    names
}

/// Finds the typedefs that move from one struct to another, and rewrites each use of them to
/// what they stood for in that release. A function so keeps the types that it was declared with.
pub fn version_typedefs(releases: &mut [Release]) -> IndexMap<String, Meanings> {
    let mut typedefs = IndexMap::new();
    for (at, release) in releases.iter().enumerate() {
        for (name, item) in &release.types {
            let Kind::Alias(ty) = &item.def.kind else { continue };
            if let Some(record) = release.canonical(ty).name().filter(|name| release.record(name).is_some()) {
                note(&mut typedefs, name, at, record);
            }
        }
    }
    typedefs.retain(|_, meanings| meanings.len() > 1);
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
        for (at, meaning) in meanings {
            if let Some(Kind::Alias(Type::Named(target))) = releases[*at].kind(name) {
                meaning.clone_from(target);
            }
        }
    }
    typedefs
}

impl Api<'_> {
    /// Whether some header points this export's name at another symbol.
    pub fn is_legacy(&self, symbol: &str) -> bool {
        self.names[symbol].iter().any(|meaning| meaning.1 != symbol)
    }

    /// Whether the root has this export's pointer type. One that a later release made legacy stays.
    pub fn has_root_pointer(&self, symbol: &str) -> bool {
        self.names[symbol][0].1 == symbol
    }

    /// The path from the root to an item (`prefix` is empty) or pointer type of an export.
    pub fn path(&self, prefix: &str, symbol: &str) -> String {
        format!("{}{prefix}{symbol}", if self.is_legacy(symbol) { "legacy::" } else { "" })
    }

    /// Each release in which a constant took a value, with that value.
    pub fn values(&self, constant: &str) -> Vec<(usize, &Value)> {
        let releases = self.releases.iter().enumerate();
        let mut values: Vec<_> =
            releases.filter_map(|(at, release)| Some((at, &release.constants.get(constant)?.def.value))).collect();
        values.dedup_by_key(|value| value.1);
        values
    }

    /// How the module of release `at` differs from the one before it.
    pub fn exports(&self, at: usize) -> Vec<Export> {
        fn new_in<T>(entries: &Entries<T>, at: usize) -> impl Iterator<Item = &String> {
            entries.iter().filter(move |(_, entry)| entry.history.first == at).map(|(name, _)| name)
        }
        let meaning =
            |meanings: &Meanings| meanings.iter().find(|meaning| meaning.0 == at).map(|meaning| meaning.1.clone());

        let types = new_in(&self.types, at).filter(|&name| !self.repointed.contains_key(name));
        let mut exports: Vec<_> = types.chain(new_in(&self.inlines, at)).cloned().map(Export::Root).collect();
        for (name, meanings) in &self.repointed {
            exports.extend(meaning(meanings).map(|path| Export::Other { name: name.clone(), path }));
        }
        for (name, meanings) in &self.names {
            exports.extend(meaning(meanings).map(|symbol| match meanings.len() {
                1 => Export::Root(name.clone()),
                _ => Export::Other { name: name.clone(), path: self.path("", &symbol) },
            }));
        }
        let pointers = new_in(&self.functions, at).filter(|symbol| self.has_root_pointer(symbol));
        exports.extend(pointers.map(|symbol| Export::Root(format!("PFN_{symbol}"))));
        for (name, entry) in &self.constants {
            if let Some((_, value)) = self.values(name).into_iter().find(|value| value.0 == at) {
                let (name, value) = (name.clone(), value.clone());
                exports.push(if value == entry.def.value {
                    Export::Root(name)
                } else {
                    Export::Constant { name, value }
                });
            }
        }
        exports
    }
}
