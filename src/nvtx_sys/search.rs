//! Where a profiler is.

use super::handshake::{self, Initialize};
use crate::loader::attempt::{Failure, Step};
use crate::loader::error::Cause;
use crate::loader::file::{self, is_bare_name};
use crate::loader::machine::Machine;
use crate::loader::search::Search;
use crate::loader::state::Finder;
use crate::loader::system::{Address, Handle};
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
        let found = match search.machine.variable(VARIABLE) {
            Some(path) if path.as_os_str() == NONE => None,
            Some(path) if is_bare_name(&path) => self.open(search, &path, Step::Variable(VARIABLE)),
            Some(path) => self.open(search, &std::path::absolute(&path).unwrap_or(path), Step::Variable(VARIABLE)),
            None => through_the_driver(search),
        };
        search.cause = Some(match search.attempts.is_empty() {
            true => Cause::Other(super::generated::LOADER.api.advice.into()),
            false => Cause::Chosen("No profiler could be attached, so NVTX's calls do nothing.".into()),
        });
        found
    }

    fn open(&self, search: &mut Search, path: &Path, step: Step) -> Option<Library> {
        let entry_point = search.entry_point;
        search.try_with(path, step, &|path| {
            let mut library = Library::of_file(open_lazily(path)?, path, entry_point, step)?;
            let initialize = library.symbol(entry_point).ok_or(Failure::unusable("it has no entry point"))?;
            // SAFETY: the protocol gives the entry point this type.
            unsafe { handshake::attach(path, transmute::<Address, Initialize>(initialize)) }
                .map_err(Failure::unusable)?;
            library.resolver = Some(Box::new(handshake::function));
            Ok(library)
        })
    }

    fn announce(&self) {
        super::idle::wake_all();
    }
}

/// As C does, because a profiler may name symbols that only some programs have.
fn open_lazily(path: &Path) -> Result<Handle, Failure> {
    #[cfg(unix)]
    let handle = Handle::open_with(path, libloading::os::unix::RTLD_LAZY);
    #[cfg(not(unix))]
    let handle = Handle::open(path);
    handle.map_err(|reason| file::failure_of(path, reason))
}

/// A profiler that watches the whole machine leaves a marker file, and the driver then has its entry point.
fn through_the_driver(search: &mut Search) -> Option<Library> {
    const STEP: Step = Step::Named("the CUDA driver");
    const PROTOCOL_VERSION: c_uint = 1;
    type GetInitializer = unsafe extern "system" fn(c_uint, *mut Option<Initialize>) -> c_int;

    let marker = marker(search.machine)?;
    crate::toolkit::driver::open_ahead();
    let get = crate::toolkit::driver::opened()?.symbol("cuNvtxGetInjectionInitializer")?;
    let mut initialize = None;
    // SAFETY: the protocol gives the export this type, and the pointer is to a local.
    let status = unsafe { transmute::<Address, GetInitializer>(get)(PROTOCOL_VERSION, &mut initialize) };
    let initialize = initialize.filter(|_| status == 0)?;
    let entry_point = search.entry_point;
    search.attempt(&marker, STEP, || {
        // SAFETY: the driver gave it as a profiler's entry point.
        unsafe { handshake::attach(&marker, initialize) }.map_err(Failure::unusable)?;
        let mut library = Library::new(entry_point, STEP);
        library.resolver = Some(Box::new(handshake::function));
        Ok(library)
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
