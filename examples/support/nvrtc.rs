//! From CUDA C++ to a CUBIN, or to LTO-IR.

use super::{sized_bytes, with_log, Result};
use gpu_ffi::nvrtc_sys::*;
use std::ffi::{CStr, CString};
use std::ptr::{null, null_mut};

/// Compiles for one compute capability, such as 90. With the option `-dlto` it gives LTO-IR, and
/// otherwise a CUBIN. An error holds the compiler's log.
///
/// A driver refuses PTX from an NVRTC that is newer than itself, and accepts its CUBIN.
pub fn compile(source: &CStr, capability: i32, options: &[&str]) -> Result<Vec<u8>> {
    gpu_ffi::nvrtc_sys::load()?;
    let architecture = format!("--gpu-architecture=sm_{capability}");
    let texts = options.iter().copied().chain([&*architecture]).map(CString::new).collect::<Result<Vec<_>, _>>()?;
    let pointers: Vec<_> = texts.iter().map(|option| option.as_ptr()).collect();
    let mut program = null_mut();
    // SAFETY: each text ends in a NUL, each buffer has the size that NVRTC gave, and the program is destroyed last.
    unsafe {
        nvrtcCreateProgram(&mut program, source.as_ptr(), c"kernel.cu".as_ptr(), 0, null(), null()).result()?;
        let code = match nvrtcCompileProgram(program, pointers.len() as i32, pointers.as_ptr()) {
            NVRTC_SUCCESS if options.contains(&"-dlto") => sized_bytes(
                |size| nvrtcGetLTOIRSize(program, size).result(),
                |to| nvrtcGetLTOIR(program, to.cast()).result(),
            ),
            NVRTC_SUCCESS => sized_bytes(
                |size| nvrtcGetCUBINSize(program, size).result(),
                |to| nvrtcGetCUBIN(program, to.cast()).result(),
            ),
            error => sized_bytes(
                |size| nvrtcGetProgramLogSize(program, size).result(),
                |to| nvrtcGetProgramLog(program, to.cast()).result(),
            )
            .and_then(|log| Err(with_log(error, &log))),
        };
        nvrtcDestroyProgram(&mut program).result()?;
        code
    }
}
