//! Opening a library on Windows.

use super::search::{Candidate, Open, Visit};
use super::Address;
use core::ffi::c_void;
use libloading::os::windows::{
    Library, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR, LOAD_LIBRARY_SEARCH_SYSTEM32,
};
use std::error::Error;
use std::ffi::{OsStr, OsString};
use std::os::windows::ffi::OsStringExt;
use std::path::{Path, PathBuf};

pub(super) struct File {
    library: Library,
    path: Option<PathBuf>,
}

impl File {
    /// `None` if the file opens and lacks the entry point. It is then closed again.
    pub fn open(candidate: &Candidate, entry_point: &'static str) -> Result<Option<Self>, String> {
        let path = Path::new(&candidate.path);
        let has_folder = path.parent().is_some_and(|folder| !folder.as_os_str().is_empty());
        // SAFETY: this runs the initialisers of a file that is installed under the vendor's name,
        // or that the user chose. None of these flags searches the working folder.
        let library = unsafe {
            match candidate.open {
                Open::Loaded => Library::open_already_loaded(path),
                Open::System32 => Library::load_with_flags(path, LOAD_LIBRARY_SEARCH_SYSTEM32),
                Open::Chosen if has_folder => {
                    let absolute = std::path::absolute(path).map_err(|error| error.to_string())?;
                    Library::load_with_flags(
                        absolute,
                        LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS,
                    )
                }
                Open::Chosen => Library::load_with_flags(path, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS),
            }
        };
        let handle = library.map_err(|error| error.source().unwrap_or(&error).to_string())?.into_raw();
        // SAFETY: the handle came from `into_raw` just now.
        let file = Self { library: unsafe { Library::from_raw(handle) }, path: module_path(handle) };
        Ok(file.symbol(entry_point).map(|_| file))
    }

    pub fn symbol(&self, name: &str) -> Option<Address> {
        // SAFETY: the symbol is taken as an address, which is true of any symbol.
        Address::new(*unsafe { self.library.get::<*mut c_void>(name.as_bytes()) }.ok()?)
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }
}

fn module_path(module: isize) -> Option<PathBuf> {
    const LONGEST_PATH: u32 = 32_768;
    #[link(name = "kernel32")]
    extern "system" {
        fn GetModuleFileNameW(module: isize, name: *mut u16, size: u32) -> u32;
    }
    let mut name = vec![0; LONGEST_PATH as usize];
    // SAFETY: the module is open, and the buffer has the size given.
    let length = unsafe { GetModuleFileNameW(module, name.as_mut_ptr(), LONGEST_PATH) };
    name.get(..length as usize).filter(|name| !name.is_empty()).map(|name| OsString::from_wide(name).into())
}

pub(super) fn read_folder(folder: &OsStr, visit: Visit) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().map_while(Result::ok) {
        visit(entry.file_name().as_encoded_bytes());
    }
}

/// Windows has no set-user-ID programs.
pub(super) fn is_privileged() -> bool {
    false
}
