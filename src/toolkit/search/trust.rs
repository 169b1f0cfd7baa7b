//! Whether another user could have made a place that the search has guessed. Anyone can make `/tmp/nvidia` or `C:\nvidia`.

use crate::loader::process;
use crate::loader::system::is_shared;
use std::path::{Path, PathBuf};

/// The entry of a shared folder that a stranger owns, if the way to `place` passes through one.
///
/// A stranger is anyone but this user, the administrator, and the owner of the binary that this code is in.
pub(super) fn strangers_entry(place: &Path) -> Option<PathBuf> {
    // A symlink on the way may be a stranger's, and so may what it leads to.
    let real = place.canonicalize().ok().filter(|real| real != place);
    let mut entries = place.ancestors().chain(real.iter().flat_map(|real| real.ancestors()));
    let is_a_strangers = |entry: &&Path| entry.parent().is_some_and(is_shared) && has_a_strange_owner(entry);
    entries.find(is_a_strangers).map(PathBuf::from)
}

#[cfg(unix)]
fn has_a_strange_owner(entry: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    extern "C" {
        fn geteuid() -> u32;
    }
    // SAFETY: it has no conditions.
    let trusted = [0, unsafe { geteuid() }, process::own_binary().path.metadata().map_or(0, |binary| binary.uid())];
    !entry.symlink_metadata().is_ok_and(|entry| trusted.contains(&entry.uid()))
}

#[cfg(windows)]
fn has_a_strange_owner(entry: &Path) -> bool {
    use super::owner::Owner;
    let is_strange =
        |owner: Owner| !owner.is_this_user_or_the_system() && Some(owner) != Owner::of(&process::own_binary().path);
    Owner::of(entry).is_some_and(is_strange)
}

#[cfg(not(any(unix, windows)))]
fn has_a_strange_owner(entry: &Path) -> bool {
    entry != process::own_binary().path
}
