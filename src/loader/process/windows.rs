//! The DLLs of a Windows process.

use super::Loaded;
use crate::loader::system::{module_path, Handle};
use libloading::os::windows::Library;
use std::path::Path;

#[link(name = "kernel32")]
extern "system" {
    fn GetCurrentProcess() -> isize;
    fn K32EnumProcessModules(process: isize, modules: *mut isize, bytes: u32, needed: *mut u32) -> i32;
    fn GetModuleHandleExW(flags: u32, address: *const u16, module: *mut isize) -> i32;
}

/// The process's DLLs, in the order in which they were loaded.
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

/// Opens a file only if the process has it already.
pub(crate) fn open_loaded(path: &Path) -> Result<Handle, String> {
    Library::open_already_loaded(path).map(Handle::of).map_err(|error| error.to_string())
}

pub(crate) fn own_binary() -> super::OwnBinary {
    const FROM_AN_ADDRESS_AND_UNCOUNTED: u32 = 4 | 2;
    let mut module = 0;
    // SAFETY: with these flags the second argument is any address. If the call fails, 0 stands for the program.
    unsafe { GetModuleHandleExW(FROM_AN_ADDRESS_AND_UNCOUNTED, own_binary as *const u16, &mut module) };
    super::OwnBinary { path: module_path(module).unwrap_or_default(), ..Default::default() }
}
