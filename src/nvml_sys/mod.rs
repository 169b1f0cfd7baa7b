#![doc = include_str!("front.md")]
#![cfg_attr(doc, doc = include_str!("generated/reference.md"))]

mod driver;
#[macro_use]
mod fields;
mod macros;

mod search;

#[rustfmt::skip]
mod generated;

pub use driver::driver_major;
pub use generated::*;
pub use macros::common::*;
use search::LOADER;
