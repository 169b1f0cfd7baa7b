//! Opens an API's library once, and looks each symbol up once. Every API uses all of this.
//!
//! Each module here uses only those that are listed before it:
//!
//! | Module | Job |
//! |---|---|
//! | `system` | Wraps the operating system's own calls. |
//! | `machine`, `process`, `system_loader`, `binary` | Read the machine and the process, and open nothing. |
//! | `attempt`, `trust`, `file`, `library` | Open one file, or say why not. |
//! | `search`, `error` | Try one file after another, and explain a failure. |
//! | `state` | Holds the library that an API has chosen. |
//! | `slot`, `calls` | Lead a function's calls to that library. A build with no bindings has neither. |

pub(crate) mod attempt;
pub(crate) mod binary;
#[cfg(any(feature = "opencl", feature = "cuda", feature = "nvml"))]
pub(crate) mod calls;
pub(crate) mod error;
pub(crate) mod file;
pub(crate) mod library;
pub(crate) mod machine;
pub(crate) mod process;
pub(crate) mod search;
#[cfg(any(feature = "opencl", feature = "cuda", feature = "nvml"))]
pub(crate) mod slot;
pub(crate) mod state;
pub(crate) mod system;
pub(crate) mod system_loader;
#[cfg(any(feature = "cuda", feature = "nvml", feature = "search"))]
pub(crate) mod trust;
