//! What every command of `cargo xtask` shares, and the commands that read no header.
//!
//! This crate builds in seconds. The other commands are in the crate `generator`, below this folder.

pub mod bench;
pub mod cli;
pub mod demo;
pub mod install;
pub mod project;
pub mod report;
