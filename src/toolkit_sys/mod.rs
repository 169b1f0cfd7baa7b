//! The types that the toolkit's libraries share. Each library's module exports its own part.

#![allow(dead_code, unreachable_pub, unused_imports)]

#[rustfmt::skip]
mod generated;

pub use generated::*;
