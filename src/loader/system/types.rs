//! What every system's interface has in common.

use core::ffi::c_void;
use core::ptr::NonNull;
use std::path::PathBuf;

/// Where an export is.
pub(crate) type Address = NonNull<c_void>;

/// How a file is opened.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Open {
    /// By its path, or through the system's loader if it has no folder.
    Named,
    /// Only if the process has it already.
    Loaded,
    /// From Windows's System32 alone.
    System32,
}

/// A library that the process has loaded, whoever opened it.
pub(crate) struct Loaded {
    /// The name that other libraries ask for: its soname, or on Windows its file's name.
    pub(crate) name: String,
    /// The path that it was opened by, which may be relative to an earlier working folder.
    pub(crate) opened_as: PathBuf,
    /// Its absolute path.
    pub(crate) path: PathBuf,
}

/// The folders that a linker built into a Linux program.
#[derive(Default)]
pub(crate) struct BuiltIn {
    /// Those that come before `LD_LIBRARY_PATH`.
    pub(crate) rpath: Vec<PathBuf>,
    /// Those that come after it.
    pub(crate) runpath: Vec<PathBuf>,
}

/// The name that this system has for a file. It is empty on a system that has no CUDA.
pub(crate) const fn file_name(linux: &'static str, windows: &'static str) -> &'static str {
    if cfg!(windows) {
        windows
    } else if cfg!(target_vendor = "apple") {
        ""
    } else {
        linux
    }
}
