//! Where a profiler is.

use super::handshake::{self, Initialize};
use crate::cuda_sys;
use crate::loader::api::Finder;
use crate::loader::attempt::{Failure, Rule};
use crate::loader::file::is_bare_name;
use crate::loader::machine::Machine;
use crate::loader::search::Search;
use crate::loader::system::{Address, Open};
use crate::Library;
use core::ffi::{c_int, c_uint};
use core::mem::transmute;
use std::path::{Path, PathBuf};

const VARIABLE: &str = "NVTX_INJECTION64_PATH";
/// This value of the variable turns profilers off.
const NONE: &str = "./.";

pub(super) struct OwnFinder;

impl Finder for OwnFinder {
    fn search(&self, search: &mut Search) -> Option<Library> {
        match search.machine.variable(VARIABLE) {
            Some(path) if path.as_os_str() == NONE => None,
            Some(path) if is_bare_name(&path) => self.open(search, &path, Rule::Variable(VARIABLE)),
            Some(path) => self.open(search, &std::path::absolute(path).ok()?, Rule::Variable(VARIABLE)),
            None => through_the_driver(search),
        }
    }

    fn open(&self, search: &mut Search, file: &Path, rule: Rule) -> Option<Library> {
        let entry_point = search.entry_point;
        search.attempt(file, rule, || {
            let library = Library::open(file, Open::Named, entry_point, rule)?;
            let initialize = library.symbol(entry_point).ok_or(Failure::unusable("it has no entry point"))?;
            // SAFETY: the protocol gives the entry point this type.
            unsafe { handshake::attach(file, transmute::<Address, Initialize>(initialize)) }
                .map_err(Failure::unusable)?;
            Ok(library.answered_by(Box::new(handshake::function)))
        })
    }
}

/// A profiler that watches the whole machine leaves a marker file, and the driver then has its entry point.
fn through_the_driver(search: &mut Search) -> Option<Library> {
    const RULE: Rule = Rule::Step("the CUDA driver");
    const PROTOCOL_VERSION: c_uint = 1;
    type GetInitializer = unsafe extern "system" fn(c_uint, *mut Option<Initialize>) -> c_int;

    let marker = marker(&search.machine)?;
    cuda_sys::LOADER.open_ahead();
    let get = cuda_sys::LOADER.symbol_ahead("cuNvtxGetInjectionInitializer")?;
    let mut initialize = None;
    // SAFETY: the protocol gives the export this type, and the pointer is to a local.
    let status = unsafe { transmute::<Address, GetInitializer>(get)(PROTOCOL_VERSION, &mut initialize) };
    let initialize = initialize.filter(|_| status == 0)?;
    search.attempt(&marker, RULE, || {
        // SAFETY: the driver gave it as a profiler's entry point.
        unsafe { handshake::attach(&marker, initialize) }.map_err(Failure::unusable)?;
        Ok(Library::from_resolver(Box::new(handshake::function), RULE))
    })
}

fn marker(machine: &Machine) -> Option<PathBuf> {
    let below = |variable, folder| Some(machine.variable(variable)?.join(folder));
    let folders = if cfg!(windows) {
        vec![
            below("ProgramFiles", r"NVIDIA Corporation\NVTX\runtime"),
            below("LOCALAPPDATA", r"NVIDIA Corporation\NVTX"),
        ]
    } else {
        let of_the_system = machine.system_path("/run/nvidia/nvtx");
        vec![Some(of_the_system.join("user.0")), Some(of_the_system), below("XDG_RUNTIME_DIR", "nvidia/nvtx")]
    };
    let mut markers = folders.into_iter().flatten().map(|folder| folder.join("nvtx-cuda.yaml"));
    markers.find(|marker| marker.is_absolute() && marker.is_file())
}
