//! The generator of gpu-ffi. The crate `pins` gives it the rules and the headers.
//!
//! Each module uses only those that are listed before it:
//!
//! | Module | Job |
//! |---|---|
//! | [`model`] | Describes what a header declares. |
//! | [`parse`], [`merge`], [`emit`] | The three stages, from headers to Rust. |
//! | [`special`] | Adds what only one API has, such as OpenCL's queries. |
//! | [`released`] | Holds the result to the record of what is released. |
//! | [`checkout`], [`reading`], [`commands`] | Run the stages, and write the files. |

pub mod checkout;
pub mod commands;
pub mod emit;
pub mod merge;
pub mod model;
pub mod parse;
pub mod reading;
pub mod released;
pub mod special;
