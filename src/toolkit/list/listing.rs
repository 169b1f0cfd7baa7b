//! Lists each folder only once in a search. Many patterns and copies ask about the same large one.

use crate::loader::machine::Machine;
use crate::nvidia::folders::{entries_among, matches, names_in};
use std::path::{Path, PathBuf};

/// The entries with such names, highest version first.
pub(super) fn entries_where(machine: &Machine, folder: &Path, is_wanted: &dyn Fn(&str) -> bool) -> Vec<PathBuf> {
    let mut listings = machine.listings.borrow_mut();
    entries_among(listings.entry(folder.into()).or_insert_with(|| names_in(folder)), folder, is_wanted)
}

/// The same, for the names that match a pattern of ours.
pub(super) fn entries_matching(machine: &Machine, folder: &Path, pattern: &str) -> Vec<PathBuf> {
    entries_where(machine, folder, &|name| matches(pattern, name))
}
