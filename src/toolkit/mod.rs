//! Steers the search for the CUDA toolkit's libraries.
//!
//! All of them are found by one search, which the manual's page on loading describes. Most programs
//! need nothing from here. One that ships its own libraries, or whose kernels were built for one
//! CUDA, says so before its first call:
//!
//! ```
//! use gpu_ffi::toolkit;
//!
//! let bundle = std::env::current_exe()?.with_file_name("cuda");
//! assert!(toolkit::prefer_folder(bundle) && toolkit::prefer_major(12));
//! assert!(!toolkit::prefer_major(13), "the first call counts");
//! # Ok::<(), std::io::Error>(())
//! ```

// What a library is, and what the program asked for.
pub(crate) mod description;
#[rustfmt::skip]
pub(crate) mod generated;
mod preferences;

// Deciding, which only reads the machine.
mod installation;
mod layouts;
mod major;
mod places;
mod pth;
mod python;
mod ranking;

// Opening one copy, and then the search that does both.
mod open;
mod search;

// The other files of an installation, which compilers need.
#[cfg(feature = "nvrtc")]
pub(crate) mod headers;
#[cfg(feature = "nvvm")]
pub(crate) mod libdevice;

pub use preferences::{prefer_folder, prefer_major};
