//! Corrects what the table says of a copy's dependencies, by the copy's own folder and file.

use super::description::Description;
use super::libraries::ALL;
use super::list::List;
use super::parts::{other_release, vital_stem};
use super::text::first_mentioned;
use crate::loader::attempt::FailureKind;
use crate::loader::elf;
use crate::nvidia::contents::is_same_release;
use crate::nvidia::folders::{is_named, symlink_target};
use std::path::{Path, PathBuf};

/// These libraries and all that they bring, each before its dependencies.
pub(super) fn with_all(libraries: &[&'static Description]) -> Vec<&'static Description> {
    fn visit(library: &'static Description, order: &mut Vec<&'static Description>) {
        if !order.contains(&library) {
            library.brings().for_each(|other| visit(other, order));
            order.insert(0, library);
        }
    }
    let mut order = Vec::new();
    libraries.iter().for_each(|library| visit(library, &mut order));
    order
}

pub(super) fn partner_of(library: &Description) -> Option<&'static Description> {
    let partner = library.names.partner()?;
    ALL.iter().copied().find(|other| other.names.module == partner.module)
}

impl List {
    /// The file beside a copy of the partner that it depends on. Some installations keep even partners apart.
    pub(super) fn partner_beside(&self, copy: usize) -> Option<(&'static Description, PathBuf)> {
        let (facts, file, partner) = (&self.copies[copy], &self.files[copy].path, partner_of(self.library_of(copy))?);
        facts.dependencies.iter().find(|dependency| dependency.library == partner.number())?;
        let name = partner.soname(facts.major)?;
        let beside = |file: &Path| Some(file.with_file_name(name)).filter(|beside| beside.symlink_metadata().is_ok());
        Some((partner, beside(file).or_else(|| beside(&symlink_target(file)?))?))
    }

    /// Lets a copy have no other partner than the one beside it. A pair of two releases would load, and fail later.
    pub(super) fn tie_to_partner(&mut self, copy: usize) {
        let Some((partner, beside)) = self.partner_beside(copy) else { return };
        let name = partner.soname(self.copies[copy].major).unwrap_or_default();
        let path = match self.loaded.iter().find(|(loaded, _)| is_named(&loaded.name, name)) {
            Some((loaded, _)) if is_same_release(&beside, &loaded.path) => &loaded.path,
            Some((loaded, _)) => return self.strike(copy, FailureKind::Declined.because(other_release(loaded))),
            None => &beside,
        };
        let mut dependencies = self.copies[copy].dependencies.iter_mut();
        if let Some(dependency) = dependencies.find(|dependency| dependency.library == partner.number()) {
            dependency.partner = self.by_path.get(path.as_os_str()).copied();
        }
    }

    /// Takes away each of these dependencies that the copy's file does not name, and says whether there was one.
    /// Older releases have fewer, and a test double has none. Telling that takes the whole file, so it is asked last.
    pub(super) fn drop_dependencies_not_mentioned(&mut self, lacking: &[(usize, usize)]) -> bool {
        let mut has_dropped = false;
        for &(copy, lacked) in lacking {
            let (library, file, facts) = (self.library_of(copy), &mut self.files[copy], &mut self.copies[copy]);
            let Some(name) = ALL[lacked].soname(facts.major) else { continue };
            let is_needed = || elf::needed(&file.path).iter().any(|needed| needed == name);
            // Where the main file only passes calls on, it is the parts that name the dependency.
            let is_mentioned = || first_mentioned(&file.path, &[vital_stem(library).unwrap_or(name), name]).is_some();
            if file.mentions.contains(&lacked) || is_needed() || is_mentioned() {
                file.mentions.push(lacked);
            } else {
                facts.dependencies.retain(|dependency| dependency.library != lacked);
                has_dropped = true;
            }
        }
        has_dropped
    }
}
