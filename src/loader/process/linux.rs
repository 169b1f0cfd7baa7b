//! The libraries of a process on a 64-bit Linux.

use super::{with_origin, Loaded, OwnBinary};
use crate::loader::system::{is_privileged, path_from_bytes, Handle};
use core::ffi::{c_char, c_int, c_void, CStr};
use core::ops::Range;
use core::ptr::from_mut;
use libloading::os::unix::RTLD_NOW;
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

const PT_LOAD: u32 = 1;
const PT_DYNAMIC: u32 = 2;
const DT_NULL: i64 = 0;
const DT_STRTAB: i64 = 5;
const DT_SONAME: i64 = 14;
const DT_RPATH: i64 = 15;
const DT_RUNPATH: i64 = 29;
/// Its value on the processors that CUDA runs on.
const RTLD_NOLOAD: c_int = 4;

extern "C" {
    fn dl_iterate_phdr(
        visit: unsafe extern "C" fn(&ObjectInfo, usize, *mut c_void) -> c_int,
        data: *mut c_void,
    ) -> c_int;
}

/// The program, or one of its libraries. A text that it lacks is empty.
struct Object {
    addresses: Range<usize>,
    opened_as: PathBuf,
    soname: PathBuf,
    rpath: PathBuf,
    runpath: PathBuf,
}

/// The process's libraries, in the order in which they were loaded.
pub(crate) fn loaded_libraries() -> Vec<Loaded> {
    let mut loaded = Vec::new();
    // The kernel's own library has no folder, and no file.
    for object in objects().iter().skip(1).filter(|object| object.opened_as.components().count() > 1) {
        if let (Some(name), Some(path)) = (object.soname.file_name().or(object.opened_as.file_name()), object.path()) {
            loaded.push(Loaded {
                name: name.to_string_lossy().into_owned(),
                path,
                opened_as: object.opened_as.clone(),
            });
        }
    }
    loaded
}

/// Opens a file only if the process has it already.
pub(crate) fn open_loaded(path: &Path) -> Result<Handle, String> {
    Handle::open_with(path, RTLD_NOW | RTLD_NOLOAD)
}

pub(crate) fn own_binary() -> OwnBinary {
    let objects = objects();
    let here = own_binary as *const c_void as usize;
    let own = objects.iter().skip(1).find(|object| object.addresses.contains(&here));
    let mut binary = OwnBinary::default();
    for object in own.into_iter().chain(objects.first()) {
        let file = object.path().unwrap_or_default();
        // As for the system loader, a RUNPATH cancels the RPATH.
        match object.runpath.as_os_str().is_empty() {
            true => binary.rpath.extend(expand(&object.rpath, &file)),
            false => binary.runpath.extend(expand(&object.runpath, &file)),
        }
        if object.addresses.contains(&here) {
            binary.path = file;
        }
    }
    binary
}

/// The folders of the RPATH or RUNPATH of a file.
fn expand(list: &Path, file: &Path) -> Vec<PathBuf> {
    let entries = std::env::split_paths(list).filter(|_| !list.as_os_str().is_empty());
    // Anyone can hard-link a privileged program into a folder of their own.
    entries.filter(|entry| entry.is_absolute() || !is_privileged()).map(|entry| with_origin(&entry, file)).collect()
}

/// The buffers that `visit` fills. They are allocated beforehand, because the system loader holds a lock during the
/// walk. If another thread forked while this one waited for the allocator, the child would have that lock held for ever.
struct Notes {
    /// The addresses of each object, and where its four texts are in `bytes`.
    objects: Vec<(Range<usize>, [Range<usize>; 4])>,
    bytes: Vec<u8>,
}

/// The program, and then each library that it has loaded.
fn objects() -> Vec<Object> {
    let mut room = 64;
    loop {
        let mut notes = Notes { objects: Vec::with_capacity(room), bytes: Vec::with_capacity(room * 256) };
        // SAFETY: `visit` gets the notes that it expects, and the loader unloads no object while it runs.
        if unsafe { dl_iterate_phdr(visit, from_mut(&mut notes).cast()) } == 0 {
            let objects = notes.objects.iter().cloned().map(|(addresses, texts)| {
                let [opened_as, soname, rpath, runpath] = texts.map(|text| path_from_bytes(notes.bytes[text].to_vec()));
                Object { addresses, opened_as, soname, rpath, runpath }
            });
            return objects.collect();
        }
        room *= 4;
    }
}

/// Copies one object's facts into `notes`. It returns 1, which ends the walk, if they are full.
///
/// # Safety
///
/// The system loader gave `info`, and `notes` points to `Notes`.
unsafe extern "C" fn visit(info: &ObjectInfo, _size: usize, notes: *mut c_void) -> c_int {
    let Notes { objects, bytes } = &mut *notes.cast();
    let (addresses, texts) = read(info);
    let length: usize = texts.iter().map(|text| text.len()).sum();
    if objects.len() == objects.capacity() || bytes.len() + length > bytes.capacity() {
        return 1;
    }
    let places = texts.map(|text| {
        bytes.extend_from_slice(text);
        bytes.len() - text.len()..bytes.len()
    });
    objects.push((addresses, places));
    0
}

/// An object's addresses, and its path, soname, RPATH and RUNPATH.
///
/// # Safety
///
/// The system loader gave `info`, and the object is still loaded.
unsafe fn read(info: &ObjectInfo) -> (Range<usize>, [&[u8]; 4]) {
    let segments = (0..info.segment_count.into()).map(|index| &*info.segments.add(index));
    let of_kind = |kind| segments.clone().filter(move |segment| segment.kind == kind);
    let address = |segment: &Segment| info.base.wrapping_add(segment.address);
    let end = of_kind(PT_LOAD).map(|segment| address(segment) + segment.memory_size).max();
    let addresses = of_kind(PT_LOAD).map(address).min().unwrap_or(0)..end.unwrap_or(0);

    let value = |tag| {
        let first = address(of_kind(PT_DYNAMIC).next()?) as *const DynamicEntry;
        let mut entries = (0..).map(|index| &*first.add(index)).take_while(|entry| entry.tag != DT_NULL);
        Some(entries.find(|entry| entry.tag == tag)?.value)
    };
    // glibc turns the table's offset into an address, and musl does not.
    let strings = value(DT_STRTAB).map(|at| if addresses.contains(&at) { at } else { info.base.wrapping_add(at) });
    let text = |tag| Some((strings? + value(tag)?) as *const c_char);
    let texts = [Some(info.name).filter(|name| !name.is_null()), text(DT_SONAME), text(DT_RPATH), text(DT_RUNPATH)];
    (addresses, texts.map(|text| text.map_or(&[][..], |text| CStr::from_ptr(text).to_bytes())))
}

impl Object {
    /// The absolute path. For one that was opened as relative the kernel is asked, since the working directory may have changed.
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
