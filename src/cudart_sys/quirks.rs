//! What sets some releases of the runtime apart. `cargo xtask audit` finds the releases that have another ABI.

use crate::loader::library::{withholding, Library};
use crate::nvidia::versions::number_written_by;

/// CUDA 11.6 and 11.7 have one more member in `cudaTextureDesc` than the releases before and after them.
pub(crate) fn guard(runtime: &mut Library) {
    let has = |name| runtime.symbol(name).is_some();
    if has("cudaBindTexture") && has("cudaGraphNodeSetEnabled") && !has("cudaCreateTextureObject_v2") {
        runtime.guard = withholding(&["cudaCreateTextureObject", "cudaGetTextureObjectTextureDesc"]);
        let warning =
            "cudaCreateTextureObject and cudaGetTextureObjectTextureDesc are unavailable, because this runtime has a \
             larger cudaTextureDesc. Call the driver's cuTexObjectCreate instead, or install the runtime of CUDA 11.8.";
        runtime.warn([warning.into()]);
    }
}

/// The runtime of 11 would start the driver to tell its version, and that of 13 on Windows tells the driver's.
pub(crate) fn cuda_major(runtime: &Library) -> Option<u32> {
    let has = |name| runtime.symbol(name).is_some();
    if has("cudaBindTexture") && !has("cudaInitDevice") {
        return Some(11);
    }
    // SAFETY: the function has this signature in every major version.
    let told = unsafe { number_written_by(runtime.symbol("cudaRuntimeGetVersion")) }.map(|number| number / 1000);
    // A closure may answer for only the few symbols that a test needs.
    if runtime.handle.is_some() && has("cudaInitDevice") && !has("cudaGetDeviceProperties_v2") {
        told.max(Some(13))
    } else {
        told
    }
}
