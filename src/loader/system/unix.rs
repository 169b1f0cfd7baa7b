//! Opening a library on Linux, Android, macOS and the BSDs.

use super::types::{Address, Open};
use core::ffi::{c_char, c_int, c_void, CStr};
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

/// A static musl program has a `dlopen` that always fails.
pub(crate) const HAS_LOADER: bool = !cfg!(all(target_env = "musl", target_feature = "crt-static"));

/// Linux's value on the processors that CUDA runs on. Only Linux's searches ask for a loaded copy.
const RTLD_NOLOAD: c_int = 4;

pub(crate) struct Handle(Library);

impl Handle {
    pub(crate) fn open(path: &Path, how: Open) -> Result<Self, String> {
        // With lazy binding, a library that misses a symbol of its own would end the process mid-call.
        let flags = RTLD_NOW | RTLD_LOCAL | if how == Open::Loaded { RTLD_NOLOAD } else { 0 };
        // SAFETY: this runs the initialisers of a file that is installed under the vendor's name,
        // or that the user chose.
        unsafe { Library::open(Some(path), flags) }.map(Self).map_err(|error| error.to_string())
    }

    /// Where Python's C API is, if the program has one: among its global symbols.
    pub(crate) fn python() -> Option<Self> {
        // SAFETY: the program is open already, so nothing runs.
        unsafe { Library::open(None::<&Path>, RTLD_NOW) }.ok().map(Self)
    }

    pub(crate) fn symbol(&self, name: &str) -> Option<Address> {
        // SAFETY: the symbol is taken as an address, which is true of any symbol.
        Address::new(*unsafe { self.0.get::<*mut c_void>(name.as_bytes()) }.ok()?)
    }

    /// The file that the system opened. `export` is one of this library's.
    pub(crate) fn path(&self, export: Address) -> Option<&Path> {
        /// `Dl_info`.
        #[repr(C)]
        struct Info {
            file: *const c_char,
            rest: [*const c_void; 3],
        }
        extern "C" {
            fn dladdr(address: *const c_void, info: *mut Info) -> c_int;
        }
        let mut info = Info { file: core::ptr::null(), rest: [core::ptr::null(); 3] };
        // SAFETY: the name is a C string of the loader's, which lasts for as long as `self` is open.
        unsafe {
            let found = dladdr(export.as_ptr(), &mut info) != 0 && !info.file.is_null();
            found.then(|| Path::new(OsStr::from_bytes(CStr::from_ptr(info.file).to_bytes())))
        }
    }
}

/// # Safety
///
/// `text` is null or a C string.
pub(super) unsafe fn path_from_c(text: *const c_char) -> PathBuf {
    if text.is_null() {
        return PathBuf::new();
    }
    path_from_bytes(CStr::from_ptr(text).to_bytes().to_vec())
}

pub(crate) fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}

/// Whether the loader's message means that it found no file of this name, in the words of glibc,
/// musl or Android. A library that misses a dependency has that one's name there.
pub(crate) fn says_not_found(reason: &str, name: &str) -> bool {
    let endings = [": cannot open shared object file: No such", ": No such file", "\" not found"];
    reason.split_once(name).is_some_and(|(_, rest)| endings.iter().any(|ending| rest.starts_with(ending)))
}

pub(crate) type WideChar = u32;

/// Python writes a byte that is not UTF-8 as a number from 0xDC80 up, whose low byte it is.
pub(crate) fn path_from_wide(wide: &[WideChar]) -> PathBuf {
    let mut bytes = Vec::new();
    for &number in wide {
        match char::from_u32(number) {
            Some(letter) => bytes.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes()),
            None => bytes.push(number as u8),
        }
    }
    path_from_bytes(bytes)
}

/// Whether the program has more rights than the user who set its environment.
#[cfg(any(target_os = "linux", target_os = "android"))]
pub(crate) fn is_privileged() -> bool {
    const AT_SECURE: core::ffi::c_ulong = 23;
    extern "C" {
        fn getauxval(kind: core::ffi::c_ulong) -> core::ffi::c_ulong;
    }
    // SAFETY: it takes any number and has no other condition.
    unsafe { getauxval(AT_SECURE) != 0 }
}

#[cfg(not(any(target_os = "linux", target_os = "android")))]
pub(crate) fn is_privileged() -> bool {
    extern "C" {
        fn issetugid() -> c_int;
    }
    // SAFETY: it has no conditions.
    unsafe { issetugid() != 0 }
}
