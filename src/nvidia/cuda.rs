//! The CUDA driver's loader, and the driver as other libraries need it.

use super::driver::WithTheDriver;
use super::versions::{number_written_by, release_of};
use crate::loader::library::{CudaVersion, Library};
use crate::loader::search::Api;
use crate::loader::state::Loader;
use crate::Version;
use once_cell::race::OnceBox;

/// The driver's soname. It is never libcuda.so, which is often the toolkit's stub: once that is open, the whole
/// process gets it for libcuda.so.1.
pub(crate) const NAME: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };

/// The compilers that the driver opens when it meets PTX, of which the others depend on the first, and its debugger.
const PARTS: &[&str] = &[
    "libnvidia-gpucomp.so.*",
    "libnvidia-ptxjitcompiler.so.*",
    "libnvidia-nvvm.so.*",
    "libnvidia-nvvm70.so.*",
    "libnvidia-tileiras.so.*",
    "libcudadebugger.so.*",
];

pub(crate) static LOADER: Loader = Loader::new(
    Api {
        title: "the CUDA driver",
        variable: "GPU_FFI_CUDA_LIBRARY",
        entry_point: "cuInit",
        advice: "Install NVIDIA's driver, or give the container the GPU",
        needs_64_bits: true,
        log_target: Some("gpu_ffi::cuda_sys"),
    },
    &WithTheDriver { name: NAME, parts: PARTS, complete: |driver| driver.cuda = Some(Box::new(Driver)) },
);

struct Driver;

impl CudaVersion for Driver {
    /// The newest CUDA that the driver can run. The toolkit's stub tells none.
    fn release(&self, driver: &Library) -> Option<Version> {
        // SAFETY: the function has this signature. The call needs no `cuInit`, so the process may still fork.
        release_of(unsafe { number_written_by(driver.symbol("cuDriverGetVersion")) }?)
    }
}

/// The driver that was opened for another library, before `cuda_sys` made its choice.
static AHEAD: OnceBox<Library> = OnceBox::new();

/// Puts the driver into the process, since other libraries open it by its soname and must get the one that the user
/// chose. It leaves the choice open, so `cuda_sys::load_from` and `load_with` may still follow.
pub(crate) fn open_ahead() {
    if opened().is_none() {
        open_file();
    }
}

/// Like `open_ahead`, even if a closure stands in for the driver.
pub(crate) fn open_file() {
    if let Ok(driver) = LOADER.find() {
        let _ = AHEAD.set(Box::new(driver));
    }
}

/// The driver that is chosen, or else the one that was opened ahead.
pub(crate) fn opened() -> Option<&'static Library> {
    LOADER.library.get().or(AHEAD.get())
}
