//! Opens one file, or says why it cannot be opened.

use super::attempt::Failure;
use super::attempt::FailureKind::{Declined, Denied, Missing, Unusable};
use super::elf;
use super::system::Handle;
use std::fs::Metadata;
use std::io::ErrorKind;
use std::path::Path;

/// Opens a soname, or a file that has passed `check`.
pub(crate) fn open(path: &Path) -> Result<Handle, Failure> {
    Handle::open(path).map_err(|reason| not_opened(path, reason))
}

/// The failure for a file that did not open. A soname is never counted as damaged: only the system's message, which may
/// be translated, would tell a broken file from an absent one.
pub(crate) fn not_opened(path: &Path, reason: String) -> Failure {
    if is_soname(path) { Declined } else { Unusable }.because(reason)
}

/// Checks a file that we picked by its path. What the system loader picks for a soname is not inspected.
///
/// glibc waits for ever on a FIFO, crashes on a truncated file, and reports a file for another processor as missing.
pub(crate) fn check(path: &Path) -> Result<(), Failure> {
    // macOS has its frameworks in a cache, and not on disk.
    if is_soname(path) || cfg!(target_vendor = "apple") && path.starts_with("/System") {
        return Ok(());
    }
    entry_at(path)?;
    let file = path.metadata().map_err(|error| Unusable.because(format!("the symlink leads nowhere: {error}")))?;
    match file.len() {
        _ if !file.is_file() => Err(Unusable.because("it is not a regular file")),
        0 => Err(Unusable.because("the file is empty")),
        length => elf::check(path, length),
    }
}

/// Fails if the folder has no entry of this name, or cannot be entered.
pub(crate) fn entry_at(path: &Path) -> Result<Metadata, Failure> {
    path.symlink_metadata().map_err(|error| {
        let kind = if error.kind() == ErrorKind::PermissionDenied { Denied } else { Missing };
        kind.because(error.to_string())
    })
}

/// Whether a path has no folder, and so is for the system loader to find. On Windows that is a DLL's name.
pub(crate) fn is_soname(path: &Path) -> bool {
    path.parent() == Some(Path::new(""))
}

/// The last component of a path. Every name that a search wants is UTF-8, so any other counts as empty.
pub(crate) fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// What a shell would have removed from a path, and a settings file does not.
pub(crate) fn typing_mistake(path: &Path) -> Option<&'static str> {
    match path.as_os_str().as_encoded_bytes() {
        [b'~', ..] => Some("starts with a ~ that no shell has expanded"),
        [b'"' | b'\'', ..] => Some("has quotes around it"),
        [b' ', ..] => Some("starts with a space"),
        [.., b' '] => Some("ends with a space"),
        [.., b'\r'] => Some("ends with a carriage return, as the lines of a file from Windows do"),
        _ => None,
    }
}

/// Where distributions keep their libraries. Nix's loader, for one, does not look there.
pub(crate) const DISTRIBUTION_FOLDERS: &[&str] = if cfg!(all(target_os = "linux", target_pointer_width = "64")) {
    const MULTIARCH: &str =
        if cfg!(target_arch = "aarch64") { "/usr/lib/aarch64-linux-gnu" } else { "/usr/lib/x86_64-linux-gnu" };
    &[MULTIARCH, "/lib64", "/usr/lib64", "/lib", "/usr/lib"]
} else {
    &[]
};
