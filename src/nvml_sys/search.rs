//! NVML's loader, and what sets some of its releases apart. Nothing here needs `nvmlInit`.

use crate::loader::library::{withholding, CudaVersion, Library};
use crate::loader::search::Api;
use crate::loader::state::Loader;
use crate::loader::system::Address;
use crate::nvidia::driver::WithTheDriver;
use crate::nvidia::versions::{number_written_by, release_of, version_in};
use crate::Version;
use core::ffi::{c_int, c_uint};

/// NVML's soname. It is never libnvidia-ml.so, which is often the toolkit's stub.
const NAME: &str = if cfg!(windows) { "nvml.dll" } else { "libnvidia-ml.so.1" };

pub(super) static LOADER: Loader = Loader::new(
    Api {
        title: "NVML",
        variable: "GPU_FFI_NVML_LIBRARY",
        entry_point: "nvmlInit_v2",
        advice: "It comes with NVIDIA's driver, so install that, or give the container the GPU",
        needs_64_bits: true,
        log_target: Some("gpu_ffi::nvml_sys"),
    },
    &WithTheDriver { name: NAME, parts: &[], complete },
);

/// Drivers from 535.54 to 535.86 write 32 bytes for each process through these, where all others write 24.
const LISTS_OF_PROCESSES: &[&str] = &[
    "nvmlDeviceGetComputeRunningProcesses_v3",
    "nvmlDeviceGetGraphicsRunningProcesses_v3",
    "nvmlDeviceGetMPSComputeRunningProcesses_v3",
];

fn complete(nvml: &mut Library) {
    nvml.cuda = Some(Box::new(Nvml));
    // Symbols tell those drivers on every system, and numbers differ between Linux and Windows.
    let has = |name| nvml.symbol(name).is_some();
    if has("nvmlDeviceGetConfComputeMemSizeInfo") && !has("nvmlDeviceGetRunningProcessDetailList") {
        nvml.guard = withholding(LISTS_OF_PROCESSES);
        for name in LISTS_OF_PROCESSES {
            nvml.warn([format!(
                "{name} is unavailable, because this early 535 driver has a larger struct for each process. \
                 Call {} instead, or update the driver.",
                name.replace("_v3", "_v2")
            )]);
        }
    }
}

/// The CUDA major and the driver's first two numbers, from a version such as `13.580.95.05`.
pub(super) fn version_of(nvml: &Library) -> Option<[u32; 3]> {
    type WriteVersion = unsafe extern "system" fn(*mut u8, c_uint) -> c_int;
    let (function, mut text) = (nvml.symbol("nvmlSystemGetNVMLVersion")?, [0_u8; 80]);
    // SAFETY: it is that function, and the buffer has the size given.
    let status = unsafe { core::mem::transmute::<Address, WriteVersion>(function)(text.as_mut_ptr(), 80) };
    Some(version_in(&String::from_utf8_lossy(&text))).filter(|&[major, ..]| status == 0 && major > 0)
}

struct Nvml;

impl CudaVersion for Nvml {
    /// CUDA's version may be that of a compat package, and so newer than NVML. NVML's own is the better answer.
    fn major(&self, nvml: &Library) -> Option<u32> {
        version_of(nvml).map(|[major, ..]| major).or_else(|| Some(self.release(nvml)?.major))
    }

    fn release(&self, nvml: &Library) -> Option<Version> {
        // SAFETY: the function has this signature in every major.
        release_of(unsafe { number_written_by(nvml.symbol("nvmlSystemGetCudaDriverVersion")) }?)
    }
}
