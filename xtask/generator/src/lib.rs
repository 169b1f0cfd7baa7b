//! The generator of gpu-ffi, and the commands that read headers.
//!
//! Each module uses only those that are listed before it:
//!
//! | Module | Job |
//! |---|---|
//! | [`files`], [`model`] | Walk folders, and describe what a header declares. |
//! | [`config`] | Reads the pins and the rules in `headers/`. |
//! | [`fetch`], [`parse`], [`merge`], [`emit`] | The four stages, from wheels to Rust. None knows an API by name. |
//! | [`special`] | Adds what only one API has, such as OpenCL's queries. |
//! | [`released`] | Holds the result to the record of what is released. |
//! | [`checkout`], [`inputs`], [`commands`] | Run the stages, and write the files. |

pub mod checkout;
pub mod commands;
pub mod config;
pub mod emit;
pub mod fetch;
pub mod files;
pub mod inputs;
pub mod merge;
pub mod model;
pub mod parse;
pub mod released;
pub mod special;
