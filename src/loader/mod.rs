//! Opens an API's library once, and looks each symbol up once. Every API uses this module.
//!
//! A first call takes this path:
//!
//! 1. The function finds its `slot` empty, and calls `Loader::resolve` in `calls`.
//! 2. `Loader::find` in `state` reads the API's variable, such as `GPU_FFI_CUDA_LIBRARY`. It gives that file to the
//!    API's `Finder`, or else asks the `Finder` to look for one.
//! 3. The `Finder` passes each candidate to `Search::try_file`, which opens it through `file` and `system`, or records
//!    an `Attempt`. If none opens, the attempts become a `LoadError`.
//! 4. `Loader::choose` keeps the `Library`. `resolve` looks the symbol up in it, and fills the slot.
//!
//! `process` lists what is loaded already, `elf` reads a file's headers, and `variables` reads the environment.

pub(crate) mod attempt;
#[cfg(any(feature = "opencl", feature = "cuda", feature = "nvml"))]
pub(crate) mod calls;
pub(crate) mod elf;
pub(crate) mod error;
pub(crate) mod file;
pub(crate) mod library;
pub(crate) mod process;
pub(crate) mod search;
#[cfg(any(feature = "opencl", feature = "cuda", feature = "nvml"))]
pub(crate) mod slot;
pub(crate) mod state;
pub(crate) mod system;
mod variables;
