#![doc = include_str!("front.md")]
#![cfg_attr(doc, doc = include_str!("generated/reference.md"))]

mod make;

pub(crate) mod quirks;

#[rustfmt::skip]
mod generated;

use crate::toolkit::search::loaders::CUDART as LOADER;
pub use generated::*;
pub use make::*;
