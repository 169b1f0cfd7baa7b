#![doc = include_str!("front.md")]
#![cfg_attr(doc, doc = include_str!("generated/reference.md"))]

#[rustfmt::skip]
mod generated;

pub use generated::*;

use std::path::PathBuf;

/// The folders of CUDA's headers for the loaded NVRTC, in the order to pass them with `--include-path`:
/// the runtime's, those with `crt`, and CCCL's. It loads NVRTC if need be.
///
/// They come from NVRTC's own installation. What that lacks comes from another installation of the same
/// CUDA release, and never from another release. If no installation has `crt` or CCCL, that folder is left out.
///
/// # Errors
///
/// There is no NVRTC, it came from `load_with`, or the runtime's headers are nowhere. The error says what to install.
pub fn include_folders() -> Result<Vec<PathBuf>, LoadError> {
    let (library, mut major, mut minor) = (load()?, 0, 0);
    // SAFETY: the pointers are to locals.
    let release = match unsafe { nvrtcVersion(&mut major, &mut minor) } {
        NVRTC_SUCCESS => Version::new(major.unsigned_abs(), minor.unsigned_abs()),
        error => return Err(LOADER.explain(format!("NVRTC does not tell its release: nvrtcVersion gives {error}."))),
    };
    crate::toolkit::headers::folders(library, release).map_err(|message| LOADER.explain(message))
}
