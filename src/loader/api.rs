//! What the loader needs to know of an API.

use super::attempt::Rule;
use super::file::is_bare_name;
use super::library::Library;
use super::search::Search;
use super::slot::Slot;
use super::system::Open;
use std::path::Path;

pub(crate) struct Api {
    /// The module's path, which is the target of its log records.
    #[cfg_attr(not(feature = "log"), allow(dead_code))]
    pub(crate) module: &'static str,
    pub(crate) title: &'static str,
    /// The environment variable that names the file.
    pub(crate) variable: &'static str,
    /// A symbol that every version of the library has.
    pub(crate) entry_point: &'static str,
    /// What to do if it is nowhere, as the start of a sentence.
    pub(crate) advice: &'static str,
    pub(crate) needs_64_bits: bool,
    pub(crate) finder: &'static dyn Finder,
    /// Asks a library which CUDA major it is of, where some exports differ between majors.
    pub(crate) major_of: Option<fn(&Library) -> Option<u32>>,
    /// The module's slots, if most processes have no such library and call it all the same.
    pub(crate) optional_slots: &'static [Slot],
}

impl Api {
    pub(super) fn is_optional(&self) -> bool {
        !self.optional_slots.is_empty()
    }
}

/// Where a library is, and what opening it takes.
pub(crate) trait Finder: Sync {
    /// Tries each file in order. It tries none on a system that has no such library.
    fn search(&self, search: &mut Search) -> Option<Library>;

    /// Tries the file that the user chose, which is an absolute path or a bare name.
    fn open(&self, search: &mut Search, file: &Path, rule: Rule) -> Option<Library> {
        if is_bare_name(file) {
            search.try_name(file, rule)
        } else {
            search.try_file(file, Open::Named, rule)
        }
    }

    /// Runs before each load, whatever its source.
    fn prepare(&self) {}

    /// The wheel that has a copy for this machine.
    fn wheel(&self) -> Option<&'static str> {
        None
    }
}
