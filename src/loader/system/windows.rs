//! Opening a library on Windows.

use super::Address;
use core::ffi::{c_char, c_void};
use libloading::os::windows::{Library, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR};
use std::error::Error;
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::{Path, PathBuf};

pub(crate) const HAS_LOADER: bool = true;

#[cfg(any(feature = "cuda", feature = "nvml", feature = "search"))]
#[path = "owner.rs"]
mod owner;
#[cfg(any(feature = "cuda", feature = "nvml", feature = "search"))]
pub(crate) use owner::Owner;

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
    /// By its path, or through the system's loader if it has no folder.
    pub(crate) fn open(path: &Path) -> Result<Self, String> {
        let own_folder = if path.is_absolute() { LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR } else { 0 };
        Self::open_with(path, own_folder | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
    }

    pub(crate) fn open_with(path: &Path, flags: u32) -> Result<Self, String> {
        // SAFETY: this runs the initialisers of a file that is installed under the vendor's name,
        // or that the user chose. No caller's flags search the working folder.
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

    pub(crate) fn path(&self, _export: &str) -> Option<&Path> {
        self.path.as_deref()
    }
}

#[link(name = "kernel32")]
extern "system" {
    fn GetModuleFileNameW(module: isize, name: *mut u16, size: u32) -> u32;
    fn GetProcAddress(module: isize, name: *const c_char) -> *mut c_void;
}

/// The folders that Windows takes these names from. It does not list those that a program has added,
/// so each name is opened and closed again. Unlike Linux, Windows always unloads a closed library.
pub(crate) fn loader_folders(names: &[&str]) -> Vec<PathBuf> {
    let files = names.iter().filter_map(|name| Handle::open(Path::new(name)).ok()?.path.clone());
    let folders = files.filter_map(|file| file.parent().map(PathBuf::from));
    folders.chain(std::env::var_os("SystemRoot").map(|root| Path::new(&root).join("System32"))).collect()
}

pub(crate) fn module_path(module: isize) -> Option<PathBuf> {
    const LONGEST_PATH: u32 = 32_768;
    let mut name = vec![0; LONGEST_PATH as usize];
    // SAFETY: the buffer has the size given. For a module that is gone, the length is 0.
    let length = unsafe { GetModuleFileNameW(module, name.as_mut_ptr(), LONGEST_PATH) };
    name.get(..length as usize).filter(|name| !name.is_empty()).map(|name| OsString::from_wide(name).into())
}

/// Whether the loader's message means that it found no file: ERROR_MOD_NOT_FOUND.
pub(crate) fn says_not_found(reason: &str, _name: &str) -> bool {
    reason.ends_with("(os error 126)")
}

pub(crate) fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

/// Windows has no set-user-ID programs.
pub(crate) fn is_privileged() -> bool {
    false
}
