//! What every command of `cargo xtask` shares, and the demo and the benchmarks.
//!
//! This crate builds in seconds. It passes the other commands on to `checks` and `generator`, below this folder.

pub mod bench;
pub mod cli;
pub mod demo;
pub mod folder;
pub mod install;
pub mod project;
pub mod report;
