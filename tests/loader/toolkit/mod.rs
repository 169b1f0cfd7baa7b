//! The search for the toolkit's libraries, and how they work together.

#[cfg(target_os = "linux")]
mod bundles;
#[cfg(all(feature = "nvjitlink", feature = "nvrtc", feature = "nvvm"))]
mod compilers;
#[cfg(feature = "cudnn")]
mod cudnn;
#[cfg(feature = "cufft")]
mod cufft;
mod damaged;
pub mod files;
#[cfg(feature = "nvrtc")]
mod headers;
#[cfg(feature = "search")]
mod later_places;
#[cfg(all(feature = "curand", feature = "nvrtc"))]
mod majors;
mod not_found;
#[cfg(feature = "nvrtc")]
mod nvrtc;
#[cfg(feature = "nvvm")]
mod nvvm;
#[cfg(all(feature = "cufft", feature = "cufile"))]
mod other_abis;
#[cfg(feature = "cublas")]
mod pair;
mod places;
mod preferences;
#[cfg(all(feature = "cublas", feature = "cudnn", feature = "nvrtc"))]
mod preload;
#[cfg(all(feature = "search", target_os = "linux"))]
mod python;
mod random;
#[cfg(all(feature = "cublas", feature = "cusolver", feature = "cutensor"))]
mod sets;
#[cfg(feature = "search")]
mod sites;
#[cfg(feature = "cusolver")]
mod solvers;
#[cfg(all(feature = "search", target_os = "linux"))]
mod strangers;
#[cfg(all(
    feature = "log",
    feature = "opencl",
    feature = "cublas",
    feature = "cudart",
    feature = "cudnn",
    feature = "cufft",
    feature = "cufile",
    feature = "cupti",
    feature = "curand",
    feature = "cusolver",
    feature = "cutensor",
    feature = "nccl",
    feature = "nvjitlink",
    feature = "nvml",
    feature = "nvrtc",
    feature = "nvtx",
    feature = "nvvm",
    target_os = "linux",
    target_arch = "x86_64"
))]
mod wording;
