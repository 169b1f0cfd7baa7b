//! From several pieces of code to one CUBIN.

use super::{sized_bytes, with_log, Result};
use gpu_ffi::nvjitlink_sys::*;
use std::ffi::CString;
use std::ptr::null_mut;

/// Links for one compute capability, such as 90. An error holds the linker's log.
pub fn link(kind: nvJitLinkInputType, inputs: &[&[u8]], capability: i32) -> Result<Vec<u8>> {
    gpu_ffi::nvjitlink_sys::load()?;
    let architecture = CString::new(format!("-arch=sm_{capability}"))?;
    let mut options = vec![architecture.as_ptr()];
    options.extend((kind == NVJITLINK_INPUT_LTOIR).then_some(c"-lto".as_ptr()));
    let mut linker = null_mut();
    // SAFETY: each text ends in a NUL, each buffer has the size given with it, and the linker is destroyed last.
    unsafe {
        nvJitLinkCreate(&mut linker, options.len() as u32, options.as_mut_ptr()).result()?;
        let add = |input: &&[u8]| {
            nvJitLinkAddData(linker, kind, input.as_ptr().cast(), input.len(), c"input".as_ptr()).result()
        };
        let cubin = match inputs.iter().try_for_each(add).and_then(|()| nvJitLinkComplete(linker).result()) {
            Ok(()) => sized_bytes(
                |size| nvJitLinkGetLinkedCubinSize(linker, size).result(),
                |to| nvJitLinkGetLinkedCubin(linker, to.cast()).result(),
            ),
            Err(error) => sized_bytes(
                |size| nvJitLinkGetErrorLogSize(linker, size).result(),
                |to| nvJitLinkGetErrorLog(linker, to.cast()).result(),
            )
            .and_then(|log| Err(with_log(error, &log))),
        };
        nvJitLinkDestroy(&mut linker).result()?;
        cubin
    }
}
