//! Where a profiler is.

use super::handshake::{self, Initialize};
use crate::loader::attempt::FailureKind::Unusable;
use crate::loader::attempt::{Failure, Step};
use crate::loader::file::{self, is_soname};
use crate::loader::search::{Api, Cause, Search};
use crate::loader::state::{Finder, Loader};
use crate::loader::system::{Address, Handle};
use crate::nvidia::cuda;
use crate::Library;
use core::ffi::{c_int, c_uint};
use core::mem::transmute;
use std::path::{Path, PathBuf};

const VARIABLE: &str = "NVTX_INJECTION64_PATH";
/// This value of the variable turns profilers off.
const NONE: &str = "./.";

pub(super) static LOADER: Loader = Loader::new(
    Api {
        title: "a profiler for NVTX",
        variable: "GPU_FFI_NVTX_LIBRARY",
        entry_point: "InitializeInjectionNvtx2",
        advice: "No profiler is attached, so NVTX's calls do nothing. A profiler names its library in NVTX_INJECTION64_PATH.",
        needs_64_bits: true,
        log_target: None,
    },
    &Profiler,
);

struct Profiler;

impl Finder for Profiler {
    fn search(&self, search: &mut Search) -> Option<Library> {
        let found = match search.variable(VARIABLE) {
            Some(path) if path.as_os_str() == NONE => None,
            Some(path) if is_soname(&path) => self.open(search, &path, Step::Variable(VARIABLE)),
            Some(path) => self.open(search, &std::path::absolute(&path).unwrap_or(path), Step::Variable(VARIABLE)),
            None => through_the_driver(search),
        };
        search.cause = Some(match search.attempts.is_empty() {
            true => Cause::Other(search.api.advice.into()),
            false => Cause::Chosen("No profiler could be attached, so NVTX's calls do nothing.".into()),
        });
        found
    }

    fn open(&self, search: &mut Search, path: &Path, step: Step) -> Option<Library> {
        let entry_point = search.api.entry_point;
        search.try_with(path, step, &|path| {
            let mut library = Library::of_file(open_lazily(path)?, path, entry_point, step)?;
            let initialize = library.symbol(entry_point).ok_or(Unusable.because("it has no entry point"))?;
            // SAFETY: the protocol gives the entry point this type.
            unsafe { handshake::attach(path, transmute::<Address, Initialize>(initialize)) }
                .map_err(|reason| Unusable.because(reason))?;
            library.resolver = Some(Box::new(handshake::function));
            Ok(library)
        })
    }

    fn announce(&self) {
        super::idle::wake_all();
    }
}

/// Opens a profiler with lazy binding, as C does, because it may import symbols that only some programs have.
fn open_lazily(path: &Path) -> Result<Handle, Failure> {
    #[cfg(unix)]
    let handle = Handle::open_with(path, libloading::os::unix::RTLD_LAZY);
    #[cfg(not(unix))]
    let handle = Handle::open(path);
    handle.map_err(|reason| file::not_opened(path, reason))
}

/// A profiler that watches the whole machine leaves a marker file, and the driver then has its entry point.
fn through_the_driver(search: &mut Search) -> Option<Library> {
    const STEP: Step = Step::Named("the CUDA driver");
    const PROTOCOL_VERSION: c_uint = 1;
    type GetInitializer = unsafe extern "system" fn(c_uint, *mut Option<Initialize>) -> c_int;

    let marker = marker(search)?;
    cuda::open_ahead();
    let get = cuda::opened()?.symbol("cuNvtxGetInjectionInitializer")?;
    let mut initialize = None;
    // SAFETY: the protocol gives the function this type, and the pointer is to a local.
    let status = unsafe { transmute::<Address, GetInitializer>(get)(PROTOCOL_VERSION, &mut initialize) };
    let initialize = initialize.filter(|_| status == 0)?;
    // SAFETY: the driver gave it as a profiler's entry point.
    let attached = unsafe { handshake::attach(&marker, initialize) };
    attached.map_err(|reason| search.record(&marker, STEP, Unusable.because(reason))).ok()?;
    let mut library = Library::new(STEP);
    library.resolver = Some(Box::new(handshake::function));
    Some(library)
}

fn marker(search: &mut Search) -> Option<PathBuf> {
    let of_the_system = search.fixed_path("/run/nvidia/nvtx");
    let mut below = |variable, folder| Some(search.variable(variable)?.join(folder));
    let folders = if cfg!(windows) {
        vec![
            below("ProgramFiles", r"NVIDIA Corporation\NVTX\runtime"),
            below("LOCALAPPDATA", r"NVIDIA Corporation\NVTX"),
        ]
    } else {
        vec![Some(of_the_system.join("user.0")), Some(of_the_system), below("XDG_RUNTIME_DIR", "nvidia/nvtx")]
    };
    let mut markers = folders.into_iter().flatten().map(|folder| folder.join("nvtx-cuda.yaml"));
    markers.find(|marker| marker.is_absolute() && marker.is_file())
}
