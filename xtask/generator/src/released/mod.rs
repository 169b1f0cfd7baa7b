//! Holds the project to the record of what it has released, in xtask/released/.
//!
//! A change may add to the record. One that removes or alters a released entry stops here. What only rustc can judge
//! is in two ordinary tests: tests/released.rs, and the generator's `pinned::released`.

mod bindings;
mod file;
mod imports;
mod surface;

pub use bindings::of_api;
pub use file::RecordFile;
pub use imports::problems_with_imports;
pub use surface::Surface;
