//! What the program has asked of the search.

use once_cell::race::OnceBox;
use std::path::{Path, PathBuf};

static FOLDER: OnceBox<PathBuf> = OnceBox::new();
static MAJOR: OnceBox<u32> = OnceBox::new();

/// Searches this folder before the program's own folders and the environments. Only the variable
/// `GPU_FFI_TOOLKIT`, a library's own variable and what the process has loaded come earlier.
///
/// It may be a toolkit, a conda environment, a venv, a site-packages, or a plain folder of libraries.
/// A relative path starts at the working directory of this call.
///
/// The first call counts, and only for later searches. It returns whether `folder` is now in force.
pub fn prefer_folder(folder: impl AsRef<Path>) -> bool {
    std::path::absolute(folder).is_ok_and(|folder| *FOLDER.get_or_init(|| Box::new(folder.clone())) == folder)
}

/// Takes a library for another CUDA only if no place has one for this major version, such as 12.
///
/// The first call counts, and only for later searches. It returns whether `major` is now in force.
pub fn prefer_major(major: u32) -> bool {
    *MAJOR.get_or_init(|| Box::new(major)) == major
}

pub(super) fn folder() -> Option<&'static Path> {
    FOLDER.get().map(PathBuf::as_path)
}

pub(super) fn major() -> Option<u32> {
    MAJOR.get().copied()
}
