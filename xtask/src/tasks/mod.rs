//! The commands of `cargo xtask`.

pub mod pin;
pub mod regen;
