//! Opens an API's library once, and looks each symbol up once.
//!
//! Each module here uses only those that are listed before it:
//!
//! | Module | Job |
//! |---|---|
//! | `system` | Wraps the operating system's own calls. |
//! | `slot` | Holds the address that a function's calls go to. |
//! | `machine`, `folders`, `system_loader`, `binary` | Read the machine, and open nothing. |
//! | `attempt`, `file`, `parts`, `library` | Open one file with its parts, or say why not. |
//! | `search`, `api`, `driver` | Try one file after another. |
//! | `error`, `state` | Remember the outcome, and explain it. |

// Which parts are used depends on the features and on the target.
#![cfg_attr(
    not(all(
        feature = "cudart",
        feature = "nvrtc",
        feature = "nvtx",
        target_os = "linux",
        target_pointer_width = "64"
    )),
    allow(dead_code, unused_imports)
)]

pub(crate) mod api;
pub(crate) mod attempt;
mod binary;
pub(crate) mod driver;
pub(crate) mod error;
pub(crate) mod file;
pub(crate) mod folders;
pub(crate) mod library;
pub(crate) mod machine;
pub(crate) mod parts;
pub(crate) mod search;
mod slot;
mod state;
pub(crate) mod system;
pub(crate) mod system_loader;

pub(crate) use slot::Slot;
pub(crate) use state::{Absent, Loader, Source};
pub(crate) use system::Address;
