//! The search for the CUDA toolkit's libraries. It needs only the feature `search`, which compiles no bindings.
//!
//! A program that reaches CUDA through other bindings, such as cudarc or onnxruntime, calls [`preload`] first.
//!
//! The modules of this crate search by themselves, as the manual's page on loading describes, and most programs that
//! use them need nothing from here. One that ships its own libraries, or whose kernels were built for one CUDA, says
//! so before its first call:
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
#[rustfmt::skip]
#[path = "generated/component.rs"]
mod component;
pub(crate) mod description;
pub(crate) mod driver;
#[rustfmt::skip]
pub(crate) mod generated;
mod preferences;

// The three steps. `search` runs them in turn, for a module's `load` and for `preload`.
mod list;
mod open;
mod plan;

mod preload;
mod search;

// What a copy tells once it is open, and what users are told.
mod asking;
mod explain;
mod other_shapes;
mod warnings;

// The other files of an installation, which compilers need.
#[cfg(feature = "nvrtc")]
pub(crate) mod headers;
#[cfg(feature = "nvvm")]
pub(crate) mod libdevice;

pub use component::Component;
pub use preferences::{prefer_folder, prefer_major};
pub use preload::preload;
