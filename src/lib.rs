//! Raw bindings for OpenCL, the CUDA driver and NVIDIA's libraries.
//!
//! One build serves every driver: each library is opened at the first call, and each function is
//! looked up at its own first call. Nothing here panics or prints.
//!
//! Each API is a module behind a feature. `opencl`, `cuda` and `cublaslt` are the defaults.
//! [The manual](manual) explains how libraries are found, and how to write and test a wrapper.
//!
//! Names are C's. A Rust keyword gets a trailing underscore, as in `type_`.
//!
//! # When a call cannot be made
//!
//! If there is no library, or the library lacks the function, the call returns one of the API's own
//! errors. Each module's page names them, and its `load` says why no library was found. A function that
//! returns no status says on its own page what it does then.
//!
//! # Safety
//!
//! Each function is as unsafe as the C function of its name, whose manual states the conditions.
//!
//! # Structs
//!
//! Vendors add fields, so end a literal with `..Default::default()`, or in a constant with `..T::ZEROED`. A struct that
//! cannot grow says so, and takes a plain literal.
//! Of the members of an anonymous union, the first is a field and the others have accessors.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_docs, unreachable_pub)]
#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals)]
// The signatures and the values are C's.
#![allow(clippy::approx_constant, clippy::missing_safety_doc, clippy::too_many_arguments)]

#[cfg(any(feature = "opencl", feature = "cuda", feature = "nvml"))]
#[macro_use]
mod macros;

#[cfg(any(feature = "opencl", feature = "cuda", feature = "nvml"))]
mod debug;
#[cfg(any(feature = "opencl", feature = "cuda"))]
mod direct3d;
// Each API uses only a part of `loader`, `nvidia` and `toolkit`. A build with every feature still finds dead code.
#[cfg_attr(not(all(feature = "cupti", feature = "opencl", feature = "nvrtc")), allow(dead_code))]
mod loader;
#[cfg(any(doc, doctest))]
pub mod manual;
#[cfg(any(feature = "cuda", feature = "nvml"))]
mod names;
#[cfg(any(feature = "cuda", feature = "nvml", feature = "search"))]
#[cfg_attr(not(all(feature = "cupti", feature = "opencl", feature = "nvrtc")), allow(dead_code))]
mod nvidia;
#[cfg(any(feature = "toolkit", feature = "search"))]
#[cfg_attr(not(all(feature = "cupti", feature = "opencl", feature = "nvrtc")), allow(dead_code))]
pub mod toolkit;
#[cfg(feature = "log")]
mod trace;
mod version;

// `cargo xtask regen` writes this list of APIs.
#[cfg(feature = "opencl")]
pub mod cl_sys;
#[cfg(feature = "cublas")]
pub mod cublas_sys;
#[cfg(feature = "cublaslt")]
pub mod cublaslt_sys;
#[cfg(feature = "cuda")]
pub mod cuda_sys;
#[cfg(feature = "cudart")]
pub mod cudart_sys;
#[cfg(feature = "cudnn")]
pub mod cudnn_sys;
#[cfg(feature = "cufft")]
pub mod cufft_sys;
#[cfg(feature = "cufile")]
pub mod cufile_sys;
#[cfg(feature = "cupti-parameters")]
#[doc(hidden)]
pub mod cupti_parameters_sys;
#[cfg(feature = "cupti")]
pub mod cupti_sys;
#[cfg(feature = "curand")]
pub mod curand_sys;
#[cfg(feature = "cusolver")]
pub mod cusolver_sys;
#[cfg(feature = "cusparse")]
pub mod cusparse_sys;
#[cfg(feature = "cutensor")]
pub mod cutensor_sys;
#[cfg(feature = "nccl")]
pub mod nccl_sys;
#[cfg(feature = "nvjitlink")]
pub mod nvjitlink_sys;
#[cfg(feature = "nvml")]
pub mod nvml_sys;
#[cfg(feature = "nvrtc")]
pub mod nvrtc_sys;
#[cfg(feature = "nvtx")]
pub mod nvtx_sys;
#[cfg(feature = "nvvm")]
pub mod nvvm_sys;
#[cfg(feature = "toolkit")]
#[doc(hidden)]
pub mod toolkit_sys;
// End of the list.

pub use loader::{attempt::Attempt, error::LoadError, library::Library};
pub use version::Version;
