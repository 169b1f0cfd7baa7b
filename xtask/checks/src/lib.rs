//! The commands of `cargo xtask` that run tests, and the one that asks for new releases. None parses a header.

pub mod abi;
mod libraries;
mod lint;
pub mod outdated;
mod package;
pub mod targets;
pub mod test;
pub mod testing;
