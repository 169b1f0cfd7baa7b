#![doc = include_str!("front.md")]
#![cfg_attr(doc, doc = include_str!("generated/reference.md"))]

#[macro_use]
mod extensions;
mod image_format;
mod listed;
#[macro_use]
mod query_type;
mod search;
mod status;
#[macro_use]
mod tables;
#[macro_use]
mod vectors;
mod version;

#[rustfmt::skip]
mod generated;

pub use generated::*;
pub use query_type::QueryType;
use search::LOADER;
pub use status::{check_status, StatusError};
pub use tables::error_name;
pub use version::*;
