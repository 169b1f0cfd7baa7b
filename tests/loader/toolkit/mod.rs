//! The search for the toolkit's libraries, and how they work together.

#[cfg(feature = "cudnn")]
mod cudnn;
#[cfg(feature = "cufft")]
mod cufft;
mod damaged;
mod files;
#[cfg(feature = "nvrtc")]
mod headers;
#[cfg(all(feature = "curand", feature = "nvrtc"))]
mod majors;
mod messages;
#[cfg(feature = "nvrtc")]
mod nvrtc;
#[cfg(feature = "nvvm")]
mod nvvm;
#[cfg(feature = "cublas")]
mod pair;
mod places;
mod preferences;
#[cfg(target_os = "linux")]
mod python;
#[cfg(all(feature = "cublas", feature = "cudnn", feature = "curand", feature = "nvrtc"))]
mod random_machines;
mod sites;
