//! What the module of each CUDA major holds, and which libraries a function may be called on.

use super::Bindings;
use crate::model::{Release, Type, Value, home, plain};
use indexmap::IndexMap;
use pins::config::Pattern;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// Each of C's names, with the item that it stands for in the major's newest release that has it.
#[derive(Default)]
pub struct MajorModule<'a> {
    pub types: IndexMap<&'a str, &'a str>,
    pub constants: IndexMap<&'a str, (&'a str, &'a Value)>,
    /// The export that a call by each name reaches.
    pub functions: IndexMap<&'a str, &'a str>,
    /// Each export under its own name.
    pub exports: IndexMap<&'a str, &'a str>,
    /// Inline functions and initialisers, which are always the root's.
    pub others: BTreeSet<&'a str>,
    /// Function-like macros.
    pub by_hand: BTreeSet<&'a str>,
}

impl Bindings<'_> {
    /// The CUDA majors that have a module.
    pub fn majors(&self) -> BTreeSet<u32> {
        self.releases.iter().map(|release| release.cuda).filter(|_| self.rules.majors.is_some()).collect()
    }

    pub fn major_module(&self, major: u32) -> MajorModule<'_> {
        let mut module = MajorModule::default();
        for (index, release) in self.releases.iter().enumerate().filter(|(_, release)| release.cuda == major) {
            for name in release.types.keys() {
                let repointed = self.repointed.get(name).and_then(|meanings| meanings.in_release(index));
                module.types.insert(plain(name), repointed.map_or(name, |meaning| &meaning.is));
            }
            let constants = release.constants.iter();
            module.constants.extend(constants.map(|(name, item)| (plain(name), (&**name, &item.def.value))));
            let exports = || release.functions.keys().map(|name| (plain(name), &**name));
            module.exports.extend(exports());
            module
                .functions
                .extend(exports().chain(release.redirects.iter().map(|(name, export)| (&**name, &**export))));
            module.others.extend(release.inlines.keys().chain(release.initialisers.keys()).map(String::as_str));
            module.by_hand.extend(release.by_hand.keys().map(String::as_str));
        }
        module
    }

    /// The majors whose libraries may be called as `function`, if some other major has another export of its name,
    /// or lays out a struct of its arguments differently. The range ends at `u32::MAX` if every later major accepts it.
    pub fn only_in(&self, function: &str) -> Option<RangeInclusive<u32>> {
        let rules = self.rules.majors.as_ref()?;
        let declaring = self.releases.iter().filter(|release| release.functions.contains_key(function));
        let majors: BTreeSet<_> = declaring.map(|release| release.cuda).collect();
        let name = plain(function);
        let signature = self.canonical(&self.functions[function].def.pointer());
        let has_a_majors_type = signature.parts().iter().any(|part| part.name().and_then(home).is_some());
        let differs = |release: &Release| {
            has_a_majors_type
                || Pattern::any(&rules.exported_undeclared, name)
                || release.functions.keys().any(|other| plain(other) == name)
        };
        let is_tied = self.releases.iter().any(|release| !majors.contains(&release.cuda) && differs(release));
        let last = if self.differs_only_in_versioned_structs(function) { u32::MAX } else { *majors.last()? };
        is_tied.then_some(*majors.first()?..=last)
    }

    /// A struct that begins with its own version tells a later library which layout it has.
    fn differs_only_in_versioned_structs(&self, function: &str) -> bool {
        let is_versioned = |ty: &Type| {
            let Type::Pointer { to, .. } = ty else { return false };
            let record = to.name().and_then(|name| self.kind(name)?.record());
            record.and_then(|record| record.fields().next()).is_some_and(|first| first.name == "version")
        };
        let types = |name: &str| Vec::from_iter(self.functions[name].def.types().map(|ty| self.canonical(ty)));
        let mut forms =
            self.functions.keys().filter(|other| plain(other) == plain(function) && *other != function).peekable();
        forms.peek().is_some()
            && forms.all(|other| {
                let (ours, theirs) = (types(function), types(other));
                ours.len() == theirs.len()
                    && ours
                        .iter()
                        .zip(&theirs)
                        .all(|(our, their)| our == their || is_versioned(our) && is_versioned(their))
            })
    }
}
