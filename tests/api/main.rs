//! The shape of the API that wrappers are written against. It needs no library.

#[cfg(feature = "cublaslt")]
mod cublaslt;
#[cfg(feature = "cuda")]
mod cuda;
#[cfg(feature = "opencl")]
mod opencl;
mod toolkit;
