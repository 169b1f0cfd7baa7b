//! What sets some releases of cuFFT apart.

use crate::loader::library::{withholding, Library};
use crate::nvidia::versions::number_written_by;

/// cuFFT 11.0.2, of CUDA 12.1, gave `cufftXtSetDistribution` eight arguments, and later releases dropped it.
pub(crate) fn guard(cufft: &mut Library) {
    if cufft.symbol("cufftXtSetDistribution").is_some() && version(cufft) >= Some(11_002) {
        cufft.guard = withholding(&["cufftXtSetDistribution"]);
    }
}

/// cuFFT's own major version is one less than CUDA's.
pub(crate) fn cuda_major(cufft: &Library) -> Option<u32> {
    Some(version(cufft)? / 1000 + 1)
}

fn version(cufft: &Library) -> Option<u32> {
    // SAFETY: the function has this signature in every major version.
    unsafe { number_written_by(cufft.symbol("cufftGetVersion")) }
}
