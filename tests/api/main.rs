//! The shape of the API that wrappers are written against. It needs no library.

#[cfg(feature = "cublaslt")]
mod cublaslt;
#[cfg(feature = "cuda")]
mod cuda;
#[cfg(feature = "cudart")]
mod cudart;
#[cfg(feature = "cupti")]
mod cupti;
#[cfg(feature = "nvml")]
mod nvml;
#[cfg(feature = "opencl")]
mod opencl;
#[cfg(feature = "opencl")]
mod replace;
mod toolkit;
