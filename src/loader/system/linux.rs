//! What the loader of a 64-bit Linux knows of this process: its files, and the folders that it searches.

use super::types::{BuiltIn, Loaded};
use super::unix::{is_privileged, path_from_c};
use core::ffi::{c_char, c_int, c_uint, c_void};
use core::ops::Range;
use core::ptr::{addr_of, from_mut};
use libloading::os::unix::Library;
use std::path::{Path, PathBuf};

/// The start of `struct dl_phdr_info`.
#[repr(C)]
struct ObjectInfo {
    base: usize,
    name: *const c_char,
    segments: *const Segment,
    segment_count: u16,
}

/// `Elf64_Phdr`.
#[repr(C)]
struct Segment {
    kind: u32,
    flags: u32,
    offset: usize,
    address: usize,
    physical_address: usize,
    file_size: usize,
    memory_size: usize,
    alignment: usize,
}

/// `Elf64_Dyn`.
#[repr(C)]
struct DynamicEntry {
    tag: i64,
    value: usize,
}

/// `Dl_serinfo`. The entries continue past its end.
#[repr(C)]
#[derive(Clone, Copy)]
struct SearchInfo {
    bytes: usize,
    count: c_uint,
    entries: [SearchEntry; 1],
}

/// `Dl_serpath`.
#[repr(C)]
#[derive(Clone, Copy)]
struct SearchEntry {
    folder: *const c_char,
    flags: c_uint,
}

const PT_LOAD: u32 = 1;
const PT_DYNAMIC: u32 = 2;
const DT_NULL: i64 = 0;
const DT_STRTAB: i64 = 5;
const DT_SONAME: i64 = 14;
const DT_RPATH: i64 = 15;
const DT_RUNPATH: i64 = 29;
const RTLD_DI_SERINFO: c_int = 4;
const RTLD_DI_SERINFOSIZE: c_int = 5;

extern "C" {
    fn dl_iterate_phdr(
        visit: unsafe extern "C" fn(&ObjectInfo, usize, *mut c_void) -> c_int,
        data: *mut c_void,
    ) -> c_int;
    fn dlinfo(handle: *mut c_void, request: c_int, answer: *mut c_void) -> c_int;
}

/// The program, or one of its libraries.
#[derive(Default)]
struct Object {
    opened_as: PathBuf,
    addresses: Range<usize>,
    soname: Option<PathBuf>,
    rpath: Option<PathBuf>,
    runpath: Option<PathBuf>,
}

/// In the order in which they were loaded.
pub(crate) fn loaded_libraries() -> Vec<Loaded> {
    let mut libraries = Vec::new();
    for object in objects().into_iter().skip(1) {
        let name = object.soname.as_deref().unwrap_or(&object.opened_as).file_name().unwrap_or_default();
        let name = name.to_string_lossy().into_owned();
        // The kernel's own library has no folder, and no file.
        if object.opened_as.components().count() > 1 {
            libraries.extend(object.path().map(|path| Loaded { name, path, opened_as: object.opened_as }));
        }
    }
    libraries
}

/// Those of the file that this code is in, such as an extension module, and then the program's.
pub(crate) fn built_in_folders() -> BuiltIn {
    let objects = objects();
    let here = built_in_folders as *const c_void as usize;
    let own = objects.iter().skip(1).find(|object| object.addresses.contains(&here));
    let mut folders = BuiltIn::default();
    for object in own.into_iter().chain(objects.first()) {
        let file = object.path().unwrap_or_default();
        // As for the system's loader, a RUNPATH cancels the RPATH.
        match (&object.runpath, &object.rpath) {
            (Some(list), _) => folders.runpath.extend(expand(list, &file)),
            (None, Some(list)) => folders.rpath.extend(expand(list, &file)),
            (None, None) => {}
        }
    }
    folders
}

/// The folders that glibc searches for a bare name, besides its cache. Other C libraries do not tell.
pub(crate) fn loader_folders(_names: &[&str]) -> Vec<PathBuf> {
    let program = Library::this().into_raw();
    // SAFETY: this is the sequence that dlinfo's manual gives: ask for the size, and pass that much room.
    unsafe {
        let mut size: SearchInfo = core::mem::zeroed();
        if dlinfo(program, RTLD_DI_SERINFOSIZE, from_mut(&mut size).cast()) != 0 {
            return ["/lib", "/usr/local/lib", "/usr/lib"].map(PathBuf::from).into();
        }
        let mut room = vec![size; size.bytes / core::mem::size_of::<SearchInfo>() + 1];
        let info = room.as_mut_ptr();
        if dlinfo(program, RTLD_DI_SERINFO, info.cast()) != 0 {
            return Vec::new();
        }
        let entries = core::slice::from_raw_parts(addr_of!((*info).entries).cast::<SearchEntry>(), size.count as usize);
        entries.iter().map(|entry| path_from_c(entry.folder)).collect()
    }
}

/// The absolute folders of an RPATH or RUNPATH. The others are left to the system's loader, later in the search.
fn expand(list: &Path, file: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for entry in std::env::split_paths(list) {
        let folder = match entry.strip_prefix("$ORIGIN").or(entry.strip_prefix("${ORIGIN}")) {
            // Anyone can link a privileged program into a folder of their own.
            Ok(_) if is_privileged() => continue,
            Ok(rest) => file.with_file_name(rest),
            Err(_) => entry.clone(),
        };
        if folder.is_absolute() && !folder.to_string_lossy().contains('$') {
            folders.push(folder);
        }
    }
    folders
}

/// The program comes first.
fn objects() -> Vec<Object> {
    unsafe extern "C" fn visit(info: &ObjectInfo, _size: usize, objects: *mut c_void) -> c_int {
        (*objects.cast::<Vec<Object>>()).push(Object::read(info));
        0
    }
    let mut objects = Vec::<Object>::new();
    // SAFETY: `visit` gets the vector that it expects, and no object is unloaded while it runs.
    unsafe { dl_iterate_phdr(visit, from_mut(&mut objects).cast()) };
    objects
}

impl Object {
    /// # Safety
    ///
    /// The system's loader gave `info`, and the object is still loaded.
    unsafe fn read(info: &ObjectInfo) -> Self {
        let segments = core::slice::from_raw_parts(info.segments, info.segment_count.into());
        let address = |segment: &Segment| info.base.wrapping_add(segment.address);
        let mapped = || segments.iter().filter(|segment| segment.kind == PT_LOAD);
        let start = mapped().map(address).min().unwrap_or_default();
        let end = mapped().map(|segment| address(segment) + segment.memory_size).max().unwrap_or_default();
        let object = Self { opened_as: path_from_c(info.name), addresses: start..end, ..Self::default() };

        let Some(dynamic) = segments.iter().find(|segment| segment.kind == PT_DYNAMIC) else { return object };
        let first = address(dynamic) as *const DynamicEntry;
        let entries = || (0..).map(|index| &*first.add(index)).take_while(|entry| entry.tag != DT_NULL);
        let value = |tag| entries().find(|entry| entry.tag == tag).map(|entry| entry.value);
        let Some(strings) = value(DT_STRTAB) else { return object };
        // glibc turns the table's offset into an address, and musl does not.
        let strings = if object.addresses.contains(&strings) { strings } else { info.base.wrapping_add(strings) };
        let text = |tag| value(tag).map(|offset| path_from_c((strings + offset) as *const c_char));
        Self { soname: text(DT_SONAME), rpath: text(DT_RPATH), runpath: text(DT_RUNPATH), ..object }
    }

    /// The working folder may have changed since a relative path was opened, so then the kernel is asked.
    fn path(&self) -> Option<PathBuf> {
        if self.opened_as.is_absolute() {
            return Some(self.opened_as.clone());
        }
        if self.opened_as.as_os_str().is_empty() {
            return std::env::current_exe().ok();
        }
        let maps = std::fs::read("/proc/self/maps").ok()?;
        let maps = String::from_utf8_lossy(&maps);
        let start = format!("{:x}-", self.addresses.start);
        let line = maps.lines().find(|line| line.trim_start_matches('0').starts_with(&start))?;
        Some(line[line.find('/')?..].into())
    }
}
