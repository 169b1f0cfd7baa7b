//! The records whose alignment changes between releases.
//!
//! The larger alignment suits a struct that the library reads through a pointer. It moves one that users embed in a
//! kernel's parameters, and the kernel then reads other bytes. So the rules must say which kind each such record is.

use super::{Bindings, Export};
use crate::model::{Record, Release, Type};
use pins::config::{Realigned, Rules};
use std::collections::BTreeSet;

/// A record that is a type of its own for each alignment.
pub struct Split {
    pub record: String,
    /// The start of the name of each form's module.
    stem: String,
    /// The alignment of the form that the root has released.
    pub root: u64,
    /// The record, and every type and function that is written with it.
    pub users: BTreeSet<String>,
}

impl Split {
    pub fn module(&self, align: u64) -> String {
        format!("{}_{align}", self.stem)
    }

    pub fn align_in(&self, release: &Release) -> Option<u64> {
        Some(release.record(&self.record)?.layouts[0].align)
    }
}

/// How a record's alignment changes, if it does and no rule calls that harmless.
pub fn change(rules: &Rules, name: &str, old: &Record, new: &Record) -> Option<String> {
    let (was, is) = old.layouts.iter().zip(&new.layouts).find(|(was, is)| was.align != is.align)?;
    let is_harmless = matches!(rules.realigned.get(name), Some(Realigned::Harmless { .. }));
    (!is_harmless).then(|| format!("its alignment changes from {} to {}", was.align, is.align))
}

/// The records that the rules split. A change that they do not mention is a problem.
pub fn splits(rules: &Rules, releases: &[Release], problems: &mut Vec<String>) -> Vec<Split> {
    let names: BTreeSet<_> = releases.iter().flat_map(|release| release.types.keys()).collect();
    let mut splits = Vec::new();
    for name in names {
        let forms: Vec<_> = releases.iter().filter_map(|release| Some((release, release.record(name)?))).collect();
        let changed = forms.iter().find_map(|(release, new)| Some((release, change(rules, name, forms[0].1, new)?)));
        let Some((release, how)) = changed else { continue };
        let start = format!("{name}: in {} {} {how}.", rules.title, release.version);
        let Some(Realigned::Split { split, root }) = rules.realigned.get(name) else {
            let file = rules.file();
            problems.push(format!("{start} Under [realigned] in {file}, split the type or say why that is harmless"));
            continue;
        };
        let layouts = || forms.iter().map(|(_, record)| record.layouts[0]);
        let keeps_its_size = layouts().all(|layout| layout.size == forms[0].1.layouts[0].size);
        if !(rules.release_modules && keeps_its_size && layouts().any(|layout| layout.align == *root)) {
            problems.push(format!("{start} A split needs release_modules, one size, and a root that some release has"));
            continue;
        }
        let users = forms.iter().flat_map(|(release, _)| Release::clone(release).remove([name.clone()].into()));
        splits.push(Split { record: name.clone(), stem: split.clone(), root: *root, users: users.collect() });
    }
    splits
}

impl Bindings<'_> {
    /// The split record that a type is, or is another name for.
    pub fn split_of(&self, name: &str) -> Option<&Split> {
        let ty = self.canonical(&Type::Named(name.to_owned()));
        self.splits.iter().find(|split| ty.name() == Some(&split.record))
    }

    /// Each alignment of a split record, with the indices of the releases that have it.
    pub fn forms(&self, split: &Split) -> Vec<(u64, Vec<usize>)> {
        let aligns: BTreeSet<_> = self.releases.iter().filter_map(|release| split.align_in(release)).collect();
        let having =
            |align| (0..self.releases.len()).filter(move |&at| split.align_in(&self.releases[at]) == Some(align));
        aligns.into_iter().map(|align| (align, having(align).collect())).collect()
    }

    /// Points a release's module at its own form of each split record, and of what is written with one.
    pub(super) fn export_forms(&self, release_index: usize, exports: &mut Vec<Export>) {
        let release = &self.releases[release_index];
        for split in &self.splits {
            let Some(align) = split.align_in(release) else { continue };
            let has_changed =
                self.releases[..release_index].last().and_then(|last| split.align_in(last)) != Some(align);
            for user in split.users.iter().filter(|user| release.declares(user)) {
                let pointer = release.functions.contains_key(user).then(|| format!("PFN_{user}"));
                for name in [user.clone()].into_iter().chain(pointer) {
                    let is_new = exports.extract_if(.., |export| export.name() == name).count() > 0;
                    if !is_new && !has_changed {
                        continue;
                    }
                    exports.push(if align == split.root && self.split_of(&name).is_none() {
                        Export::Root(name)
                    } else {
                        Export::Other { path: format!("{}::{name}", split.module(align)), name }
                    });
                }
            }
        }
    }
}
