//! The types that the toolkit's libraries share. Each library's module re-exports those that it uses.

#[rustfmt::skip]
mod generated;

pub use generated::*;
