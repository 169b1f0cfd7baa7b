#![doc = include_str!("front.md")]
#![cfg_attr(doc, doc = include_str!("generated/reference.md"))]

mod status;

#[rustfmt::skip]
mod generated;

use crate::toolkit::search::loaders::CUDNN as LOADER;
pub use generated::*;
pub use status::*;
