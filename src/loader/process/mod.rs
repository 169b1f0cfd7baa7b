//! What the system loader knows of this process.

#[cfg_attr(all(target_os = "linux", target_pointer_width = "64"), path = "linux.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(windows, all(target_os = "linux", target_pointer_width = "64"))), path = "other.rs")]
mod ours;

pub(crate) use ours::*;

use std::path::{Path, PathBuf};

/// A library that the process has loaded, whoever opened it.
#[derive(Clone)]
pub(crate) struct Loaded {
    /// The name that other libraries ask for: its soname, or on Windows its file's name.
    pub(crate) name: String,
    /// The path that it was opened by, which may be relative to an earlier working directory.
    pub(crate) opened_as: PathBuf,
    /// Its absolute path.
    pub(crate) path: PathBuf,
}

/// The file that this crate's code is in, such as an extension module, and the folders that a linker built into
/// that file and into the program.
#[derive(Default)]
pub(crate) struct OwnBinary {
    pub(crate) path: PathBuf,
    /// Those that come before `LD_LIBRARY_PATH`.
    pub(crate) rpath: Vec<PathBuf>,
    /// Those that come after it.
    pub(crate) runpath: Vec<PathBuf>,
}

/// An entry of a list of folders, in which `$ORIGIN` stands for the folder of `file`.
pub(crate) fn with_origin(entry: &Path, file: &Path) -> PathBuf {
    let rest = entry.strip_prefix("$ORIGIN").or(entry.strip_prefix("${ORIGIN}"));
    rest.map_or_else(|_| entry.into(), |rest| file.with_file_name(rest))
}
