//! Which file the system loader has for a soname.
//!
//! The planner has to know that before anything is opened, and some libraries can never be unloaded. So this follows
//! glibc's order, and asks the system loader itself only where that finds nothing.

use crate::loader::attempt::Failure;
use crate::loader::file::{self, name_of, DISTRIBUTION_FOLDERS};
use crate::loader::search::Search;
use crate::loader::{process, system};
use crate::nvidia::folders::expand;
use core::ffi::CStr;
use std::path::{Path, PathBuf};

/// The files that the system loader would try, in its order.
pub(super) fn files(search: &mut Search, soname: &str) -> Result<Vec<PathBuf>, Failure> {
    let files = predicted(search, soname);
    if !files.is_empty() {
        return Ok(files);
    }
    let handle = file::open(Path::new(soname))?;
    Ok(Vec::from_iter(handle.path(search.api.entry_point).and_then(|path| std::path::absolute(path).ok())))
}

/// Like `files`, and it opens nothing.
pub(super) fn predicted(search: &mut Search, soname: &str) -> Vec<PathBuf> {
    let files = folders(search, &|name| name == soname).into_iter().map(|folder| folder.join(soname));
    files.filter(|file| file.symlink_metadata().is_ok()).collect()
}

/// The file that other code gets for a name. On Windows, such code also looks on `PATH`.
pub(super) fn file_for_other_code(search: &mut Search, name: &str) -> Option<PathBuf> {
    let path = if cfg!(windows) { search.folders("PATH") } else { Vec::new() };
    let on_the_path = path.iter().flat_map(|folder| expand(folder, name));
    files(search, name).unwrap_or_default().into_iter().chain(on_the_path).find(|file| file.exists())
}

/// The folders that glibc's loader would look in for such sonames. Windows does not tell its own.
pub(super) fn folders(search: &mut Search, is_wanted: &dyn Fn(&str) -> bool) -> Vec<PathBuf> {
    if cfg!(windows) {
        return Vec::new();
    }
    let (binary, library_path) = (process::own_binary(), search.variable("LD_LIBRARY_PATH"));
    let entries =
        library_path.iter().flat_map(std::env::split_paths).map(|entry| process::with_origin(&entry, &binary.path));
    // A relative folder, and an empty one, start at the working directory.
    let given = binary.rpath.iter().cloned().chain(entries).chain(binary.runpath.iter().cloned());
    let mut folders: Vec<_> =
        given.filter_map(|folder| std::path::absolute(Path::new(".").join(folder)).ok()).collect();
    let cache = search.fixed_path("/etc/ld.so.cache");
    let cache = if cache.is_file() { std::fs::read(cache).unwrap_or_default() } else { Vec::new() };
    let cached = files_in_cache(&cache).filter(|file| file.is_absolute() && is_wanted(name_of(file)));
    folders.extend(cached.filter_map(|file| Some(file.parent()?.to_owned())));
    folders.extend(DISTRIBUTION_FOLDERS.iter().map(|folder| search.fixed_path(folder)));
    folders
}

/// Reads glibc's cache: a header, entries of a fixed size, and then the paths that they point at.
fn files_in_cache(cache: &[u8]) -> impl Iterator<Item = PathBuf> + '_ {
    const MAGIC: &[u8] = b"glibc-ld.so.cache1.1";
    const HEADER_BYTES: usize = 48;
    const ENTRY_BYTES: usize = 24;
    const PATH_IN_ENTRY: usize = 8;

    // Before glibc 2.32, the same list in an older format comes first.
    let cache = &cache[cache.windows(MAGIC.len()).position(|bytes| bytes == MAGIC).unwrap_or(cache.len())..];
    let number = move |offset: usize| Some(u32::from_ne_bytes(*cache.get(offset..)?.first_chunk()?) as usize);
    (0..number(MAGIC.len()).unwrap_or(0)).map_while(move |index| {
        let text = cache.get(number(HEADER_BYTES + index * ENTRY_BYTES + PATH_IN_ENTRY)?..)?;
        Some(system::path_from_bytes(CStr::from_bytes_until_nul(text).ok()?.to_bytes().to_vec()))
    })
}

/// The `libcudnn.so` of `libcudnn.so.9`. A name with no `.so` is whole.
pub(super) fn without_version(name: &str) -> &str {
    name.find(".so").map_or(name, |start| &name[..start + ".so".len()])
}
