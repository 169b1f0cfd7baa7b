//! The exports that must not be called in a few releases. Most have another shape there than we declare, and
//! `cargo xtask audit` finds such releases.

use super::component::Component;
use super::driver;
use crate::nvidia::number_from;
use crate::Library;

pub(super) fn withhold(component: Component, library: &mut Library) {
    // A closure gives what its author wants called.
    let Some(file) = &library.handle else { return };
    let has = |name| file.symbol(name).is_some();
    // SAFETY: each export that is asked writes the library's version, and returns 0 for success.
    let version = |name| unsafe { number_from(file.symbol(name)) };
    match component {
        // CUDA 11.6 and 11.7 have one more member in `cudaTextureDesc` than the releases before and after them.
        Component::Cudart
            if has("cudaBindTexture") && has("cudaGraphNodeSetEnabled") && !has("cudaCreateTextureObject_v2") =>
        {
            library.withheld = &["cudaCreateTextureObject", "cudaGetTextureObjectTextureDesc"];
            library.warnings.push(
                "cudaCreateTextureObject and cudaGetTextureObjectTextureDesc are unavailable, because this runtime has a \
                 larger cudaTextureDesc. Call the driver's cuTexObjectCreate instead, or install the runtime of CUDA 11.8."
                    .into(),
            );
        }
        // cuFFT 11.0.2, of CUDA 12.1, gave it eight arguments, and later releases dropped it.
        Component::Cufft if has("cufftXtSetDistribution") && version("cufftGetVersion") >= Some(11_002) => {
            library.withheld = &["cufftXtSetDistribution"];
        }
        // Before 1.19, which brought `cuFileReadv`, the members of these two structs were at other places.
        Component::Cufile if !has("cuFileReadv") => library.withheld = &["cuFileGetStatsL2", "cuFileGetStatsL3"],
        // With no driver, any call of CUPTI 13.2 overflows the stack.
        Component::Cupti
            if has("cuptiActivityEnable_v2") && !has("cuptiIsTracingSessionRunning") && !driver::can_be_opened() =>
        {
            library.can_be_called = driver::is_in_the_process;
            library.warnings.push(
                "Every call of this CUPTI fails, because the release 13.2 would crash with no CUDA driver. \
                 Install NVIDIA's driver, or give the container the GPU."
                    .into(),
            );
        }
        _ => {}
    }
}
