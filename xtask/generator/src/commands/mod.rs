//! The commands of `cargo xtask` that parse headers.

pub mod audit;
pub mod pin;
pub mod regen;
pub mod update;
