//! How the CUDA toolkit's libraries are found.
//!
//! Most programs need nothing from here. One that ships its own libraries, or whose kernels were built for one CUDA,
//! says so before its first call:
//!
//! ```
//! use gpu_ffi::toolkit;
//!
//! let bundle = std::env::current_exe()?.with_file_name("cuda");
//! assert!(toolkit::prefer_folder(bundle) && toolkit::prefer_major(12));
//! assert!(!toolkit::prefer_major(13), "the first call counts");
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! The feature `search` adds `preload`, for a program that reaches CUDA through other bindings, such as cudarc.

// The core, which finds cuBLASLt. It uses nothing of `search`.
pub(crate) mod cublaslt;
pub(crate) mod layouts;
mod majors;
mod names;
pub(crate) mod places;
mod preferences;

#[cfg(feature = "search")]
pub(crate) mod search;

pub use preferences::{prefer_folder, prefer_major};
#[cfg(feature = "search")]
pub use search::{description::Component, preload::preload};
