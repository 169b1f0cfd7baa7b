//! Opening a library on Linux, Android, macOS and the BSDs.

use super::Address;
use core::ffi::{c_char, c_int, c_void, CStr};
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

/// A static musl program has a `dlopen` that always fails.
pub(crate) const HAS_LOADER: bool = !cfg!(all(target_env = "musl", target_feature = "crt-static"));

extern "C" {
    fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void;
    fn dlerror() -> *mut c_char;
}

pub(crate) struct Handle(*mut c_void);

// SAFETY: any thread may use a handle, and `dlerror` keeps its text for each thread.
unsafe impl Send for Handle {}
// SAFETY: as above.
unsafe impl Sync for Handle {}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: it came from `into_raw`, and is not used again.
        drop(unsafe { Library::from_raw(self.0) });
    }
}

impl Handle {
    /// Opens a file by its path, or through the system loader if the path has no folder.
    pub(crate) fn open(path: &Path) -> Result<Self, String> {
        // With lazy binding, a library that misses a symbol of its own would end the process mid-call.
        Self::open_with(path, RTLD_NOW)
    }

    pub(crate) fn open_with(path: &Path, flags: c_int) -> Result<Self, String> {
        // SAFETY: this runs the initialisers of a file that is installed under the vendor's name,
        // or that the user chose.
        unsafe { Library::open(Some(path), flags | RTLD_LOCAL) }.map(Self::of).map_err(|error| error.to_string())
    }

    pub(crate) fn of(library: Library) -> Self {
        Self(library.into_raw())
    }

    pub(crate) fn symbol(&self, name: &str) -> Option<Address> {
        // SAFETY: the handle is open, and the name is a C string.
        let found = super::with_c_name(name, |name| unsafe { dlsym(self.0, name) });
        if found.is_none() {
            // SAFETY: it has no conditions. Other code must not take our error for its own.
            unsafe { dlerror() };
        }
        found
    }

    /// The file that the system opened. A symbol would not tell, since a layer may answer `dlsym` with its own.
    #[cfg(target_os = "linux")]
    pub(crate) fn path(&self, _symbol: &str) -> Option<&Path> {
        /// The start of `struct link_map`.
        #[repr(C)]
        struct LinkMap {
            base: usize,
            file: *const c_char,
        }
        const RTLD_DI_LINKMAP: c_int = 2;
        extern "C" {
            fn dlinfo(handle: *mut c_void, request: c_int, answer: *mut c_void) -> c_int;
        }
        let mut map: *const LinkMap = core::ptr::null();
        // SAFETY: this request writes one pointer. The map and its name last for as long as `self` is open.
        unsafe {
            let found = dlinfo(self.0, RTLD_DI_LINKMAP, core::ptr::from_mut(&mut map).cast()) == 0;
            found.then(|| Path::new(OsStr::from_bytes(CStr::from_ptr((*map).file).to_bytes())))
        }
    }

    /// The file that the system opened. `symbol` is one of this library's.
    #[cfg(not(target_os = "linux"))]
    pub(crate) fn path(&self, symbol: &str) -> Option<&Path> {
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
            let found = dladdr(self.symbol(symbol)?.as_ptr(), &mut info) != 0 && !info.file.is_null();
            found.then(|| Path::new(OsStr::from_bytes(CStr::from_ptr(info.file).to_bytes())))
        }
    }
}

pub(crate) fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}

/// Whether anyone can make an entry in this folder and own it, as in `/tmp`. It is then world-writable and sticky.
pub(crate) fn is_shared(folder: &Path) -> bool {
    folder.metadata().is_ok_and(|folder| std::os::unix::fs::MetadataExt::mode(&folder) & 0o1002 == 0o1002)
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
