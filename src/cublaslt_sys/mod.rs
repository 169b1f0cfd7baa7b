#![doc = include_str!("front.md")]
#![cfg_attr(doc, doc = include_str!("generated/reference.md"))]

#[macro_use]
mod value_type;

#[rustfmt::skip]
mod generated;

#[cfg(not(feature = "search"))]
use crate::toolkit::cublaslt::LOADER;
#[cfg(feature = "search")]
use crate::toolkit::search::loaders::CUBLASLT as LOADER;
pub use generated::*;
pub use value_type::ValueType;
