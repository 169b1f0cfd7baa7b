//! Opening a library on Windows.

use super::Address;
use core::ffi::{c_char, c_void};
use libloading::os::windows::{Library, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR};
use std::error::Error;
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::{Path, PathBuf};

pub(crate) const HAS_LOADER: bool = true;

pub(crate) struct Handle {
    module: isize,
    path: Option<PathBuf>,
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: it came from `into_raw`, and is not used again.
        drop(unsafe { Library::from_raw(self.module) });
    }
}

impl Handle {
    /// Opens a file by its path, or through the system loader if the path has no folder.
    pub(crate) fn open(path: &Path) -> Result<Self, String> {
        let own_folder = if path.is_absolute() { LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR } else { 0 };
        Self::open_with(path, own_folder | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
    }

    pub(crate) fn open_with(path: &Path, flags: u32) -> Result<Self, String> {
        // SAFETY: this runs the initialisers of a file that is installed under the vendor's name,
        // or that the user chose. No caller's flags search the working directory.
        let library = unsafe { Library::load_with_flags(path, flags) };
        library.map(Self::of).map_err(|error| error.source().unwrap_or(&error).to_string())
    }

    pub(crate) fn of(library: Library) -> Self {
        let module = library.into_raw();
        Self { module, path: module_path(module) }
    }

    pub(crate) fn symbol(&self, name: &str) -> Option<Address> {
        // SAFETY: the module is open, and the name is a C string.
        super::with_c_name(name, |name| unsafe { GetProcAddress(self.module, name) })
    }

    pub(crate) fn path(&self, _symbol: &str) -> Option<&Path> {
        self.path.as_deref()
    }
}

#[link(name = "kernel32")]
extern "system" {
    fn GetModuleFileNameW(module: isize, name: *mut u16, size: u32) -> u32;
    fn GetProcAddress(module: isize, name: *const c_char) -> *mut c_void;
}

pub(crate) fn module_path(module: isize) -> Option<PathBuf> {
    const LONGEST_PATH: u32 = 32_768;
    let mut name = vec![0; LONGEST_PATH as usize];
    // SAFETY: the buffer has the size given. For a module that is gone, the length is 0.
    let length = unsafe { GetModuleFileNameW(module, name.as_mut_ptr(), LONGEST_PATH) };
    name.get(..length as usize).filter(|name| !name.is_empty()).map(|name| OsString::from_wide(name).into())
}

pub(crate) fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

/// Whether anyone can make an entry in this folder and own it, as Windows allows in these by default.
pub(crate) fn is_shared(folder: &Path) -> bool {
    let is_named = |name: &str| folder.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
    folder.parent().is_none() || ["ProgramData", "Public", "Temp"].into_iter().any(is_named)
}

/// Windows has no set-user-ID programs.
pub(crate) fn is_privileged() -> bool {
    false
}
