//! Opening a library on Windows.

use super::types::{Address, BuiltIn, Loaded, Open};
use core::ffi::c_void;
use libloading::os::windows::{
    Library, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR, LOAD_LIBRARY_SEARCH_SYSTEM32,
};
use std::error::Error;
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::{Path, PathBuf};

pub(crate) const HAS_LOADER: bool = true;

pub(crate) struct Handle {
    library: Library,
    path: Option<PathBuf>,
}

impl Handle {
    pub(crate) fn open(path: &Path, how: Open) -> Result<Self, String> {
        // SAFETY: this runs the initialisers of a file that is installed under the vendor's name,
        // or that the user chose. None of these flags searches the working folder.
        let library = unsafe {
            match how {
                Open::Loaded => Library::open_already_loaded(path),
                Open::System32 => Library::load_with_flags(path, LOAD_LIBRARY_SEARCH_SYSTEM32),
                Open::Named if path.is_absolute() => {
                    Library::load_with_flags(path, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
                }
                Open::Named => Library::load_with_flags(path, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS),
            }
        };
        let module = library.map_err(|error| error.source().unwrap_or(&error).to_string())?.into_raw();
        // SAFETY: the module came from `into_raw` just now.
        Ok(Self { library: unsafe { Library::from_raw(module) }, path: module_path(module) })
    }

    /// Where Python's C API is, if the program has one: in a DLL that is named for its version.
    pub(crate) fn python() -> Option<Self> {
        (6..40)
            .flat_map(|minor| [format!("python3{minor}.dll"), format!("python3{minor}t.dll")])
            .find_map(|name| Self::open(Path::new(&name), Open::Loaded).ok())
    }

    pub(crate) fn symbol(&self, name: &str) -> Option<Address> {
        // SAFETY: the symbol is taken as an address, which is true of any symbol.
        Address::new(*unsafe { self.library.get::<*mut c_void>(name.as_bytes()) }.ok()?)
    }

    pub(crate) fn path(&self, _export: Address) -> Option<&Path> {
        self.path.as_deref()
    }
}

#[link(name = "kernel32")]
extern "system" {
    fn GetCurrentProcess() -> isize;
    fn GetModuleFileNameW(module: isize, name: *mut u16, size: u32) -> u32;
    fn K32EnumProcessModules(process: isize, modules: *mut isize, bytes: u32, needed: *mut u32) -> i32;
}

/// In the order in which they were loaded.
pub(crate) fn loaded_libraries() -> Vec<Loaded> {
    const MOST_MODULES: usize = 4096;
    let (mut modules, mut needed) = (vec![0; MOST_MODULES], 0);
    let bytes = core::mem::size_of_val(&modules[..]) as u32;
    // SAFETY: the buffer has the size given. If the call fails, `needed` stays 0.
    unsafe { K32EnumProcessModules(GetCurrentProcess(), modules.as_mut_ptr(), bytes, &mut needed) };
    modules.truncate(needed as usize / core::mem::size_of::<isize>());
    let paths = modules.into_iter().filter_map(module_path);
    paths
        .map(|path| Loaded {
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            opened_as: path.clone(),
            path,
        })
        .collect()
}

pub(crate) fn built_in_folders() -> BuiltIn {
    BuiltIn::default()
}

/// The folders that Windows takes these names from. It does not list those that a program has added,
/// so each name is opened and closed again. Unlike Linux, Windows always unloads a closed library.
pub(crate) fn loader_folders(names: &[&str]) -> Vec<PathBuf> {
    let files = names.iter().filter_map(|name| Handle::open(Path::new(name), Open::Named).ok()?.path);
    let folders = files.filter_map(|file| file.parent().map(PathBuf::from));
    folders.chain(std::env::var_os("SystemRoot").map(|root| Path::new(&root).join("System32"))).collect()
}

fn module_path(module: isize) -> Option<PathBuf> {
    const LONGEST_PATH: u32 = 32_768;
    let mut name = vec![0; LONGEST_PATH as usize];
    // SAFETY: the buffer has the size given. For a module that is gone, the length is 0.
    let length = unsafe { GetModuleFileNameW(module, name.as_mut_ptr(), LONGEST_PATH) };
    name.get(..length as usize).filter(|name| !name.is_empty()).map(path_from_wide)
}

/// Whether the loader's message means that it found no file: ERROR_MOD_NOT_FOUND.
pub(crate) fn says_not_found(reason: &str, _name: &str) -> bool {
    reason.ends_with("(os error 126)")
}

pub(crate) type WideChar = u16;

pub(crate) fn path_from_wide(wide: &[WideChar]) -> PathBuf {
    OsString::from_wide(wide).into()
}

pub(crate) fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

/// Windows has no set-user-ID programs.
pub(crate) fn is_privileged() -> bool {
    false
}
