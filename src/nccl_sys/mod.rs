#![doc = include_str!("front.md")]
#![cfg_attr(doc, doc = include_str!("generated/reference.md"))]

mod version;

#[rustfmt::skip]
mod generated;

use crate::toolkit::search::loaders::NCCL as LOADER;
pub use generated::*;
pub use version::NCCL_VERSION;
