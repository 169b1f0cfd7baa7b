//! Where the system's loader would find a bare name.
//!
//! Asking it would mean opening the file, and a library that has been opened cannot always be unloaded.

use super::folders::{name_of, read};
use super::machine::Machine;
use super::system;
use std::path::{Path, PathBuf};

/// The folders that it would look in for these names, in its order.
pub(crate) fn folders(machine: &Machine, names: &[&str]) -> Vec<PathBuf> {
    if cfg!(windows) {
        return system::loader_folders(names);
    }
    // The cache comes after the folders that the program was given, and before the system's own.
    let is_the_systems =
        |folder: &PathBuf| ["/lib", "/usr/lib"].iter().any(|start| folder.to_string_lossy().starts_with(start));
    let (mut own, given): (Vec<_>, Vec<_>) = system::loader_folders(names).into_iter().partition(is_the_systems);
    if machine.test_root().is_some() {
        own = vec![machine.system_path("/usr/lib")];
    }
    let given = given.iter().filter_map(|folder| std::path::absolute(folder).ok());
    let cached = files_in_cache(&read(&machine.system_path("/etc/ld.so.cache")).unwrap_or_default(), names);
    given.chain(cached.iter().filter_map(|file| file.parent().map(Path::to_path_buf))).chain(own).collect()
}

/// The files that it would try for one name, of those that exist.
pub(crate) fn files(machine: &Machine, name: &str) -> Vec<PathBuf> {
    let files = folders(machine, &[name]).into_iter().map(|folder| folder.join(name));
    files.filter(|file| file.symlink_metadata().is_ok()).collect()
}

/// Reads glibc's cache: a header, entries of a fixed size, and then the paths that they point at.
fn files_in_cache(cache: &[u8], names: &[&str]) -> Vec<PathBuf> {
    const MAGIC: &[u8] = b"glibc-ld.so.cache1.1";
    const HEADER_BYTES: usize = 48;
    const ENTRY_BYTES: usize = 24;
    const PATH_IN_ENTRY: usize = 8;

    // Before glibc 2.32, the same list in an older format comes first.
    let Some(start) = cache.windows(MAGIC.len()).position(|bytes| bytes == MAGIC) else { return Vec::new() };
    let cache = &cache[start..];
    let number = |offset: usize| Some(u32::from_ne_bytes(*cache.get(offset..)?.first_chunk()?) as usize);
    let path = |index: usize| {
        let text = cache.get(number(HEADER_BYTES + index * ENTRY_BYTES + PATH_IN_ENTRY)?..)?;
        Some(system::path_from_bytes(text.split(|&byte| byte == 0).next()?.to_vec()))
    };
    let count = number(MAGIC.len()).unwrap_or(0);
    (0..count).map_while(path).filter(|file| file.is_absolute() && names.contains(&name_of(file))).collect()
}

#[cfg(all(test, target_os = "linux", target_env = "gnu"))]
mod tests {
    use super::*;

    #[test]
    fn the_cache_of_this_machine_has_the_c_library_and_half_a_cache_is_harmless() {
        let cache = std::fs::read("/etc/ld.so.cache").unwrap();
        let found = files_in_cache(&cache, &["libc.so.6"]);
        assert!(!found.is_empty() && found.iter().all(|file| file.is_file()), "{found:?}");
        assert!(files_in_cache(&cache[..100], &["libc.so.6"]).is_empty());
    }
}
