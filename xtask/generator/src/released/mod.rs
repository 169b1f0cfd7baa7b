//! Holds the project to the record of what it has released, in xtask/released/.
//!
//! A change may add to the record. One that removes or alters a released entry stops here.

mod bindings;
mod file;
mod in_rustc;
mod project;
mod surface;

pub use bindings::of_api;
pub use file::{FOLDER, RecordFile};
pub use in_rustc::{check_in_rustc, unrecorded_items};
pub use project::of_project;
pub use surface::{Change, Key, Surface, Topic};
