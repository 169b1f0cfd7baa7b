//! Which CUDA major an NVML is of.

use super::{load, PFN_nvmlSystemGetNVMLVersion, NVML_SYSTEM_NVML_VERSION_BUFFER_SIZE, RELEASES};
use crate::loader::Address;
use crate::Library;

/// Which of this module's `v11`, `v12` and `v13` fits the driver, as 11, 12 or 13. It needs no `nvmlInit`.
///
/// A driver that is newer than every pinned release gets the newest. It is `None` with no NVML, or with one
/// that does not tell its version.
pub fn driver_major() -> Option<u32> {
    of(load().ok()?)
}

pub(super) fn of(nvml: &Library) -> Option<u32> {
    // CUDA's version may be that of a compat package, and so newer than NVML. NVML's own is the better answer.
    // SAFETY: the export has this signature in every major.
    let major = own_major(nvml).or_else(|| Some(unsafe { nvml.ask("nvmlSystemGetCudaDriverVersion") }? / 1000))?;
    Some(major.clamp(RELEASES.first()?.major, RELEASES.last()?.major))
}

/// The 13 of a version such as `13.580.95.05`.
fn own_major(nvml: &Library) -> Option<u32> {
    let address = nvml.symbol("nvmlSystemGetNVMLVersion")?;
    let mut text = [0_u8; NVML_SYSTEM_NVML_VERSION_BUFFER_SIZE as usize];
    // SAFETY: it is that export, and the buffer has the size given.
    let status = unsafe {
        let ask = core::mem::transmute::<Address, PFN_nvmlSystemGetNVMLVersion>(address);
        ask(text.as_mut_ptr().cast(), NVML_SYSTEM_NVML_VERSION_BUFFER_SIZE)
    };
    status.result().ok()?;
    String::from_utf8_lossy(&text).split('.').next()?.parse().ok()
}
