#![doc = include_str!("front.md")]
#![cfg_attr(doc, doc = include_str!("generated/reference.md"))]

#[macro_use]
mod value_type;

#[rustfmt::skip]
mod generated;

pub use generated::*;
pub use value_type::ValueType;
