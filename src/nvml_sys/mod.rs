#![doc = include_str!("front.md")]
#![cfg_attr(doc, doc = include_str!("generated/reference.md"))]

mod macros;
mod major;

#[rustfmt::skip]
mod generated;

pub use generated::*;
pub use macros::common::*;
pub use major::driver_major;
