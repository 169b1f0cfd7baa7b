//! What is particular to NVML. Nothing here needs `nvmlInit`.

use super::folders::version_in;
use super::{number_from, release_of};
use crate::loader::library::{Library, Lineage};
use crate::loader::system::Address;
use crate::Version;
use core::ffi::{c_int, c_uint};

/// Drivers from 535.54 to 535.86 write 32 bytes for each process through these, where all others write 24.
const LISTS_OF_PROCESSES: &[&str] = &[
    "nvmlDeviceGetComputeRunningProcesses_v3",
    "nvmlDeviceGetGraphicsRunningProcesses_v3",
    "nvmlDeviceGetMPSComputeRunningProcesses_v3",
];

pub(super) fn complete(nvml: &mut Library) {
    nvml.lineage = Some(Box::new(Nvml));
    // Exports tell those drivers on every system, and numbers differ between Linux and Windows.
    let has = |name| nvml.symbol(name).is_some();
    if has("nvmlDeviceGetConfComputeMemSizeInfo") && !has("nvmlDeviceGetRunningProcessDetailList") {
        nvml.withheld = LISTS_OF_PROCESSES;
        for name in LISTS_OF_PROCESSES {
            nvml.warnings.push(format!(
                "{name} is unavailable, because this early 535 driver has a larger struct for each process. \
                 Call {} instead, or update the driver.",
                name.replace("_v3", "_v2")
            ));
        }
    }
}

/// The CUDA major and the driver's first two numbers, from a version such as `13.580.95.05`.
pub(crate) fn version_of(nvml: &Library) -> Option<[u32; 3]> {
    type WriteVersion = unsafe extern "system" fn(*mut u8, c_uint) -> c_int;
    let (export, mut text) = (nvml.symbol("nvmlSystemGetNVMLVersion")?, [0_u8; 80]);
    // SAFETY: it is that export, and the buffer has the size given.
    let status = unsafe { core::mem::transmute::<Address, WriteVersion>(export)(text.as_mut_ptr(), 80) };
    Some(version_in(&String::from_utf8_lossy(&text))).filter(|&[major, ..]| status == 0 && major > 0)
}

struct Nvml;

impl Lineage for Nvml {
    /// CUDA's version may be that of a compat package, and so newer than NVML. NVML's own is the better answer.
    fn series_of(&self, nvml: &Library) -> Option<u32> {
        version_of(nvml).map(|[major, ..]| major).or_else(|| Some(self.release_of(nvml)?.major))
    }

    fn release_of(&self, nvml: &Library) -> Option<Version> {
        // SAFETY: the export has this signature in every major.
        release_of(unsafe { number_from(nvml.symbol("nvmlSystemGetCudaDriverVersion")) }?)
    }
}
