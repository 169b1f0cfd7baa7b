//! Which CUDA major a cuFFT is for.

use crate::Library;

/// cuFFT's own major is one less than CUDA's.
pub(super) fn of(cufft: &Library) -> Option<u32> {
    // SAFETY: the export has this signature in every major.
    Some(unsafe { cufft.ask("cufftGetVersion") }? / 1000 + 1)
}
