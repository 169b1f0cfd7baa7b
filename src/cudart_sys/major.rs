//! Which CUDA major a runtime is of.

use crate::Library;

pub(super) fn of(runtime: &Library) -> Option<u32> {
    // The runtime of 11 would start the driver to tell its version, and fails if there is none.
    // It alone has texture references and lacks `cudaInitDevice`.
    if runtime.symbol("cudaBindTexture").is_some() && runtime.symbol("cudaInitDevice").is_none() {
        return Some(11);
    }
    // SAFETY: the export has this signature in every major.
    Some(unsafe { runtime.ask("cudaRuntimeGetVersion") }? / 1000)
}
