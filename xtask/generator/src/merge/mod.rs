//! The third stage: folds an API's releases, oldest first, into the one API that users see.
//!
//! It also guards the promise that a new release breaks no program: whatever a release would
//! remove, rename, move or retype stops the merge until the rules say how it is kept.

mod alignments;
mod answers;
mod compare;
mod defaults;
mod fold;
mod guidance;
mod major_module;
mod majors;
mod meanings;
mod records;
mod sentences;
mod superseded;
mod tables;
mod validate;
mod values;

pub use alignments::Split;
pub use compare::only_gains_const;
pub use major_module::MajorModule;
pub use meanings::{Export, Meaning, Meanings};
pub use records::may_lengthen;
pub use superseded::{differences, is_a_count};
pub use tables::AttributeType;
pub use validate::problems_with_rules;
pub use values::ValueType;

use crate::model::{
    Constant, Field, Initialiser, Inline, Kind, Notes, Release, Signature, Type, TypeDef, Version, home, plain,
};
use anyhow::{Result, ensure};
use compare::same_type;
use fold::Fold;
use indexmap::IndexMap;
use pins::config::{Pattern, Rules, SymbolOrder};
use records::merge_type;

pub type Entries<T> = IndexMap<String, Entry<T>>;

pub struct Bindings<'r> {
    pub rules: &'r Rules,
    /// Oldest first. Entries refer to these by index.
    pub releases: Vec<Release>,
    pub types: Entries<TypeDef>,
    pub functions: Entries<Signature>,
    pub inlines: Entries<Inline>,
    pub constants: Entries<Constant>,
    pub initialisers: Entries<Initialiser>,
    /// The symbol behind each name that C can call, of those that the root has.
    pub names: IndexMap<String, Meanings>,
    /// The typedefs that point at another type in a later release.
    pub repointed: IndexMap<String, Meanings>,
    pub defaults: defaults::Defaults,
    pub splits: Vec<Split>,
    order: SymbolOrder,
}

pub struct Entry<T> {
    pub def: T,
    pub history: History,
}

#[derive(Clone, Default)]
pub struct History {
    pub first: usize,
    /// The release after the last that has it.
    pub retired: Option<usize>,
    pub deprecated: Option<usize>,
    pub feature: Option<String>,
    /// Whether the vendor may still change it, so that nothing is promised.
    pub provisional: bool,
    pub notes: Notes,
}

/// It stops at the first release that would break a program.
pub fn api<'r>(rules: &'r Rules, releases: Vec<Release>, order: &SymbolOrder) -> Result<Bindings<'r>> {
    let (api, problems) = with_problems(rules, releases, order)?;
    ensure!(problems.is_empty(), "{}", problems.join("\n  "));
    Ok(api)
}

/// The same as far as it goes, with each entry that the rules lack.
pub fn with_problems<'r>(
    rules: &'r Rules,
    mut releases: Vec<Release>,
    order: &SymbolOrder,
) -> Result<(Bindings<'r>, Vec<String>)> {
    ensure!(!releases.is_empty(), "headers/pins.toml pins no release of {}", rules.api);
    // A problem that many releases share is reported once.
    let mut unread = IndexMap::new();
    for release in &releases {
        for (name, problem) in &release.problems {
            unread.entry(name).or_insert_with(|| format!("in {} {}: {problem}", rules.title, release.version));
        }
    }
    let mut problems: Vec<_> = unread.into_values().collect();
    drop_provisional_history(rules, &mut releases);
    problems.extend(superseded::set_aside(rules, &mut releases));
    if let Some(majors) = &rules.majors {
        releases = majors::split(rules, majors, &releases);
    }
    let repointed = meanings::version_typedefs(&mut releases);
    let mut fold = Fold { rules, releases: &releases, problems, gone: Vec::new() };

    let types = fold.items(
        |release| &release.types,
        |name, kept, new, release_index| {
            if repointed.contains_key(name) {
                Ok(())
            } else {
                merge_type(rules, &releases, name, kept, new, release_index)
            }
        },
    );
    let functions = fold.items(
        |release| &release.functions,
        |_, kept, new, release_index| {
            let conflict = same_type("its signature", &releases, &kept.pointer(), &new.pointer(), release_index);
            let canonical =
                |of: &Signature| of.pointer().canonical(&|name| releases.iter().find_map(|release| release.kind(name)));
            if conflict.is_err() && only_gains_const(&canonical(kept), &canonical(new)) {
                *kept = new.clone();
                return Ok(());
            }
            conflict
        },
    );
    let inlines = fold.items(
        |release| &release.inlines,
        |_, kept, new, release_index| {
            same_type("its signature", &releases, &kept.signature.pointer(), &new.signature.pointer(), release_index)?;
            if kept.callee == new.callee { Ok(()) } else { Err(format!("it now calls {}", new.callee)) }
        },
    );
    let constants = fold.items(
        |release| &release.constants,
        |_, kept, new, release_index| {
            same_type("its type", &releases, &kept.ty, &new.ty, release_index)?;
            kept.value = new.value.clone();
            kept.enumerator |= new.enumerator;
            kept.query = new.query.clone().or(kept.query.take());
            Ok(())
        },
    );
    // The struct is the newest release's, and so are its size and version in the initialiser.
    let initialisers = fold.items(
        |release| &release.initialisers,
        |_, kept, new, _| {
            *kept = new.clone();
            Ok(())
        },
    );
    let names = meanings::of_functions(rules, &releases);
    for name in names.keys().filter(|&name| !functions.contains_key(name)) {
        fold.retirement(name, |release| release.meaning(name).is_some());
    }

    let mut problems = fold.finish();
    let api = Bindings {
        rules,
        defaults: defaults::of(rules, &releases, &mut problems),
        splits: alignments::splits(rules, &releases, &mut problems),
        releases,
        types,
        functions,
        inlines,
        constants,
        initialisers,
        names,
        repointed,
        order: order.clone(),
    };
    Ok((api, problems))
}

/// What is provisional has no promise, so only the newest release's counts.
fn drop_provisional_history(rules: &Rules, releases: &mut [Release]) {
    let older = releases.len() - 1;
    for release in &mut releases[..older] {
        release.types.retain(|_, item| !rules.variants[item.variant].provisional);
        release.functions.retain(|_, item| !rules.variants[item.variant].provisional);
        release.constants.retain(|_, item| !rules.variants[item.variant].provisional);
    }
}

impl History {
    /// Takes from a later release what the manual should say today.
    fn update(&mut self, notes: &Notes, release_index: usize) {
        if notes.deprecated {
            self.deprecated.get_or_insert(release_index);
        }
        self.notes.deprecated_since = self.notes.deprecated_since.or(notes.deprecated_since);
        self.notes.group = notes.group.clone().or(self.notes.group.take());
        self.notes.holds = notes.holds.clone().or(self.notes.holds.take());
        for (kept, new) in [(&mut self.notes.enums, &notes.enums), (&mut self.notes.statuses, &notes.statuses)] {
            if !new.is_empty() {
                kept.clone_from(new);
            }
        }
    }
}

impl Bindings<'_> {
    pub fn kind(&self, name: &str) -> Option<&Kind> {
        Some(&self.types.get(name)?.def.kind)
    }

    pub fn canonical(&self, ty: &Type) -> Type {
        ty.canonical(&|name| self.kind(name))
    }

    pub fn is_enum(&self, ty: &Type) -> bool {
        matches!(self.canonical(ty).name().and_then(|name| self.kind(name)), Some(Kind::Enum { .. }))
    }

    pub fn is_status(&self, ty: &Type) -> bool {
        self.rules.status.as_ref().is_some_and(|status| self.canonical(ty) == self.canonical(&Type::from_name(status)))
    }

    /// The type of a status's number: the status itself, or its first member if it is a struct.
    pub fn status_code(&self) -> Option<Type> {
        let status = self.canonical(&Type::from_name(self.rules.status.as_ref()?));
        Some(self.status_member().map_or(status, |member| self.canonical(&member.ty)))
    }

    pub fn status_member(&self) -> Option<&Field> {
        let status = self.canonical(&Type::from_name(self.rules.status.as_ref()?));
        self.kind(status.name()?)?.record()?.fields().next()
    }

    pub fn version(&self, release: usize) -> Version {
        self.releases[release].version
    }

    pub fn since(&self, history: &History) -> Version {
        history.notes.since.or(self.rules.markers.since_otherwise).unwrap_or(self.version(history.first))
    }

    /// Whether the function is reached through a platform, and not by its exported name.
    pub fn is_extension(&self, function: &str) -> bool {
        self.rules.extensions.as_ref().is_some_and(|extensions| extensions.functions.matches(function))
    }

    /// The module that declares a type or a constant, if it is not this API's. An enumerator goes with its enum.
    pub fn imported_from(&self, name: &str) -> Option<&String> {
        let enumerator = self.constants.get(name).filter(|entry| entry.def.enumerator);
        self.rules.imports.get(enumerator.and_then(|entry| entry.def.ty.name()).unwrap_or(name))
    }

    /// The types that this module declares itself.
    pub fn own_types(&self) -> impl Iterator<Item = (&String, &Entry<TypeDef>)> {
        self.types.iter().filter(|(name, _)| self.imported_from(name).is_none())
    }

    /// The names of the library's exports, by number. New ones come last, whether a release or a header adds them.
    pub fn symbols(&self) -> IndexMap<&str, &Entry<Signature>> {
        let mut symbols = IndexMap::new();
        for (name, entry) in self.functions.iter().filter(|(name, _)| !self.is_extension(name)) {
            symbols.entry(plain(name)).or_insert(entry);
        }
        symbols.sort_by_cached_key(|&name, entry| (self.order.place_of(name), entry.history.first, name));
        symbols
    }

    /// The structs that some function or callback takes or returns by value, and those that never grow and so may be.
    pub fn passed_by_value(&self) -> Vec<String> {
        let mut names = records::passed_by_value(&self.releases);
        names.extend(self.types.keys().filter(|name| Pattern::any(&self.rules.structs.complete, name)).cloned());
        names.into_iter().collect()
    }

    /// Whether a declaration has a wide character, whose type the module has to give by hand.
    pub fn uses_wide_characters(&self) -> bool {
        self.functions.values().any(|entry| entry.def.pointer().mentions("wchar_t"))
    }

    /// The types that the module declares itself, in its root or in the module of one major. A split record is in neither.
    pub fn types_in(&self, major: Option<u32>) -> impl Iterator<Item = (&String, &Entry<TypeDef>)> {
        self.own_types().filter(move |(name, _)| home(name) == major && self.split_of(name).is_none())
    }
}
