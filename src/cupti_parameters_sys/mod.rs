//! Types for other modules to import.

#[rustfmt::skip]
mod generated;

pub use generated::*;
