#![doc = include_str!("front.md")]
#![cfg_attr(doc, doc = include_str!("generated/reference.md"))]

mod headers;

#[rustfmt::skip]
mod generated;

use crate::toolkit::search::loaders::NVRTC as LOADER;
pub use generated::*;

use headers::Headers;
use std::path::PathBuf;

/// The folders of CUDA's headers for the loaded NVRTC, in the order to pass them with `--include-path`:
/// the runtime's, those with `crt`, and CCCL's. It loads NVRTC if need be.
///
/// They come from NVRTC's own installation. What that lacks comes from another installation of the same
/// CUDA release, and never from another release. If no installation has `crt` or CCCL, that folder is left out,
/// and [`missing_headers`] names it.
///
/// # Errors
///
/// There is no NVRTC, it came from `load_with`, or the runtime's headers are nowhere. The error says what to install.
pub fn include_folders() -> Result<Vec<PathBuf>, LoadError> {
    find_headers()?.folders().map_err(explain)
}

/// A sentence for each set of headers that [`include_folders`] does not find, with the wheel and the release to
/// install. Most kernels need neither `crt` nor CCCL, so add these to the error of a compile that has failed.
///
/// It loads NVRTC if need be. With no NVRTC, or with one from `load_with`, it is empty.
pub fn missing_headers() -> Vec<String> {
    find_headers().map(|headers| headers.missing()).unwrap_or_default()
}

fn find_headers() -> Result<Headers, LoadError> {
    let nvrtc = load()?;
    let release = nvrtc.cuda_release().ok_or_else(|| explain("NVRTC does not tell its release.".into()))?;
    let no_file = || explain("This NVRTC came from load_with, so it has no installation with headers.".into());
    Ok(Headers::of(nvrtc.path().ok_or_else(no_file)?, release))
}

fn explain(message: String) -> LoadError {
    LoadError::of(LOADER.api, message)
}
