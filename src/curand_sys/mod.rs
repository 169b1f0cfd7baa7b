#![doc = include_str!("front.md")]
#![cfg_attr(doc, doc = include_str!("generated/reference.md"))]

#[rustfmt::skip]
mod generated;

use crate::toolkit::search::loaders::CURAND as LOADER;
pub use generated::*;
