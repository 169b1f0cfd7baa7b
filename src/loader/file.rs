//! Opens one file, or says why it cannot be opened.

use super::attempt::{Failure, FailureKind};
use super::binary;
use super::system::{self, Handle, Open};
use std::io::ErrorKind;
use std::path::Path;

/// `path` is absolute, or a bare name for the system's loader.
pub(crate) fn open(path: &Path, how: Open) -> Result<Handle, Failure> {
    let is_named = how == Open::Named && path.is_absolute();
    if is_named {
        check(path)?;
    }
    Handle::open(path, how).map_err(|reason| {
        if !is_named && system::says_not_found(&reason, &path.to_string_lossy()) {
            Failure::missing(reason)
        } else {
            Failure::unusable(reason)
        }
    })
}

/// What can be checked of a file while nothing is open.
pub(crate) fn check(path: &Path) -> Result<(), Failure> {
    match path.metadata() {
        Ok(metadata) => binary::defect(path, &metadata).map_or(Ok(()), |defect| Err(Failure::unusable(defect))),
        // macOS has its frameworks in a cache, and not on disk.
        Err(_) if cfg!(target_vendor = "apple") && path.starts_with("/System") => Ok(()),
        Err(error) if path.is_symlink() => Err(Failure::unusable(format!("the link leads nowhere: {error}"))),
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            Err(Failure { reason: error.to_string(), kind: FailureKind::Hidden })
        }
        Err(error) => Err(Failure::missing(error.to_string())),
    }
}

/// Whether a path has no folder, and so is for the system's loader to find.
pub(crate) fn is_bare_name(path: &Path) -> bool {
    path.parent() == Some(Path::new(""))
}

/// Whether two paths hold the same release of a library. Two environments often have copies of one file.
pub(crate) fn is_same_release(one: &Path, other: &Path) -> bool {
    let size = |path: &Path| path.metadata().ok().map(|metadata| metadata.len());
    one == other || size(one).is_some_and(|bytes| Some(bytes) == size(other))
}
