#![doc = include_str!("front.md")]
#![cfg_attr(doc, doc = include_str!("generated/reference.md"))]

pub(crate) mod quirks;

#[rustfmt::skip]
mod generated;

use crate::toolkit::search::loaders::CUFFT as LOADER;
pub use generated::*;
