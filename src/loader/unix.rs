//! Opening a library on Linux, Android, macOS and the BSDs.

use super::search::{Candidate, Open, Visit};
use super::Address;
use core::ffi::{c_char, c_int, c_void, CStr};
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// Linux's value on the processors that CUDA runs on. Only Linux's lists have a `loaded` place.
const RTLD_NOLOAD: c_int = 4;

pub(super) struct File {
    library: Library,
    entry_point: &'static str,
}

impl File {
    /// `None` if the file opens and lacks the entry point. It is then closed again.
    pub fn open(candidate: &Candidate, entry_point: &'static str) -> Result<Option<Self>, String> {
        // With lazy binding, a library that misses a symbol of its own would end the process mid-call.
        let flags = RTLD_NOW | RTLD_LOCAL | if matches!(candidate.open, Open::Loaded) { RTLD_NOLOAD } else { 0 };
        // SAFETY: this runs the initialisers of a file that is installed under the vendor's name,
        // or that the user chose.
        let library = unsafe { Library::open(Some(&candidate.path), flags) }.map_err(|error| error.to_string())?;
        let file = Self { library, entry_point };
        Ok(file.symbol(entry_point).map(|_| file))
    }

    pub fn symbol(&self, name: &str) -> Option<Address> {
        // SAFETY: the symbol is taken as an address, which is true of any symbol.
        Address::new(*unsafe { self.library.get::<*mut c_void>(name.as_bytes()) }.ok()?)
    }

    #[inline]
    pub fn path(&self) -> Option<&Path> {
        #[repr(C)]
        struct Info {
            file: *const c_char,
            rest: [*const c_void; 3],
        }
        extern "C" {
            fn dladdr(address: *const c_void, info: *mut Info) -> c_int;
        }
        let mut info = Info { file: core::ptr::null(), rest: [core::ptr::null(); 3] };
        // SAFETY: `Info` has the layout of `Dl_info`. The name in it lives as long as the library is open.
        unsafe {
            let found = dladdr(self.symbol(self.entry_point)?.as_ptr(), &mut info) != 0 && !info.file.is_null();
            found.then(|| Path::new(OsStr::from_bytes(CStr::from_ptr(info.file).to_bytes())))
        }
    }
}

/// `std::fs::read_dir` would add several kilobytes to each program that uses this crate.
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
pub(super) fn read_folder(folder: &OsStr, visit: Visit) {
    /// Where `d_name` is in a `dirent` of 64-bit Linux, with any C library.
    const NAME: usize = 19;
    extern "C" {
        fn opendir(path: *const c_char) -> *mut c_void;
        fn readdir(stream: *mut c_void) -> *const c_char;
        fn closedir(stream: *mut c_void) -> c_int;
    }
    let Ok(path) = std::ffi::CString::new(folder.as_bytes()) else { return };
    // SAFETY: the stream is open and this thread's own, and each entry is used before the next is read.
    unsafe {
        let stream = opendir(path.as_ptr());
        if stream.is_null() {
            return;
        }
        loop {
            let entry = readdir(stream);
            if entry.is_null() {
                break;
            }
            visit(CStr::from_ptr(entry.add(NAME)).to_bytes());
        }
        closedir(stream);
    }
}

/// Only cuBLASLt's places have a `*`, and these systems have no cuBLASLt.
#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
pub(super) fn read_folder(_: &OsStr, _: Visit) {}

/// Whether the program has more rights than the user who set its environment.
#[cfg(any(target_os = "linux", target_os = "android"))]
pub(super) fn is_privileged() -> bool {
    const AT_SECURE: core::ffi::c_ulong = 23;
    extern "C" {
        fn getauxval(kind: core::ffi::c_ulong) -> core::ffi::c_ulong;
    }
    // SAFETY: it takes any number and has no other condition.
    unsafe { getauxval(AT_SECURE) != 0 }
}

#[cfg(not(any(target_os = "linux", target_os = "android")))]
pub(super) fn is_privileged() -> bool {
    extern "C" {
        fn issetugid() -> c_int;
    }
    // SAFETY: it has no conditions.
    unsafe { issetugid() != 0 }
}
