#![doc = include_str!("front.md")]
#![cfg_attr(doc, doc = include_str!("generated/reference.md"))]

mod libdevice;

#[rustfmt::skip]
mod generated;

use crate::toolkit::search::loaders::NVVM as LOADER;
pub use generated::*;

use std::path::PathBuf;

/// The file of libdevice, NVIDIA's mathematical functions as bitcode, from the loaded libNVVM's installation.
/// Give its bytes to [`nvvmLazyAddModuleToProgram`]. It loads libNVVM if need be.
///
/// # Errors
///
/// There is no libNVVM, it came from `load_with`, or its installation has no libdevice.
pub fn libdevice() -> Result<PathBuf, LoadError> {
    libdevice::of(load()?).map_err(|message| LoadError::of(LOADER.api, message))
}
