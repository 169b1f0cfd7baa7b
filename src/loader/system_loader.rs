//! Where the system's loader would find a bare name.
//!
//! Asking it would mean opening the file, and a library that has been opened cannot always be unloaded. glibc can list
//! its folders, but frees that list without a lock while another thread searches. So its order is followed here.

// Windows is asked instead.
#![cfg_attr(windows, allow(dead_code, unused_imports))]

use super::file::name_of;
use super::machine::Machine;
use super::{process, system};
use core::ffi::CStr;
use std::env::consts::ARCH;
use std::path::{Path, PathBuf};

/// The folders that it would look in for these names, in its order.
#[cfg(windows)]
pub(crate) fn folders(_: &Machine, names: &[&str]) -> Vec<PathBuf> {
    system::loader_folders(names)
}

/// The folders that it would look in for these names, in its order.
#[cfg(not(windows))]
pub(crate) fn folders(machine: &Machine, names: &[&str]) -> Vec<PathBuf> {
    let mut folders = given_to_the_program();
    let cache = machine.system_path("/etc/ld.so.cache");
    let cache = if cache.is_file() { std::fs::read(cache).unwrap_or_default() } else { Vec::new() };
    folders.extend(files_in_cache(&cache, names).iter().filter_map(|file| Some(file.parent()?.to_owned())));
    // The loader's first folder of its own is that of the C library, wherever a distribution keeps it.
    let libc = process::loaded_libraries().into_iter().find(|library| library.name == "libc.so.6");
    let of_libc = libc.and_then(|libc| Some(libc.path.parent()?.to_str()?.to_owned()));
    let multiarch = format!("/usr/lib/{ARCH}-linux-gnu");
    let usual = [&*multiarch, "/lib64", "/usr/lib64", "/lib", "/usr/lib"].into_iter();
    let usual = usual.chain(cfg!(target_env = "musl").then_some("/usr/local/lib"));
    folders.extend(of_libc.as_deref().into_iter().chain(usual).map(|folder| machine.system_path(folder)));
    folders
}

/// The files that it would try for one name, of those that exist.
pub(crate) fn files(machine: &Machine, name: &str) -> Vec<PathBuf> {
    let files = folders(machine, &[name]).into_iter().map(|folder| folder.join(name));
    files.filter(|file| file.symlink_metadata().is_ok()).collect()
}

/// The folders that come before its cache. A relative one, and an empty one, start at the working folder.
fn given_to_the_program() -> Vec<PathBuf> {
    let built_in = process::own_binary();
    let folders = built_in.rpath.into_iter().chain(library_path_at_the_start()).chain(built_in.runpath);
    folders.filter_map(|folder| std::path::absolute(Path::new(".").join(folder)).ok()).collect()
}

/// The loader reads `LD_LIBRARY_PATH` once, and never sees a later change to it.
fn library_path_at_the_start() -> Vec<PathBuf> {
    let environment = std::fs::read("/proc/self/environ").unwrap_or_default();
    let mut value = environment.split(|&byte| byte == 0).filter_map(|entry| entry.strip_prefix(b"LD_LIBRARY_PATH="));
    let value = value.next_back().filter(|value| !value.is_empty() && !system::is_privileged());
    let entries = value.into_iter().flat_map(|value| value.split(|byte| b":;".contains(byte)));
    let program = std::env::current_exe().unwrap_or_default();
    entries.map(|entry| process::with_origin(&system::path_from_bytes(entry.to_vec()), &program)).collect()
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
        Some(system::path_from_bytes(CStr::from_bytes_until_nul(text).ok()?.to_bytes().to_vec()))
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
