//! From NVVM IR to PTX.

use super::{sized_bytes, with_log, Result};
use gpu_ffi::nvvm_sys::{self, *};
use std::ffi::CString;
use std::ptr::null_mut;

/// A kernel named `sine`, which replaces one float with its sine. It takes that function from libdevice.
pub const SINE: &str = r#"
target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"

declare float @__nv_sinf(float)

define void @sine(float* %place) {
  %angle = load float, float* %place
  %result = call float @__nv_sinf(float %angle)
  store float %result, float* %place
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{void (float*)* @sine, !"kernel", i32 1}
"#;

/// Compiles with libdevice for one compute capability, such as 90. The PTX ends in a NUL. An error holds the log.
pub fn compile(ir: &str, capability: i32) -> Result<Vec<u8>> {
    let libdevice = std::fs::read(nvvm_sys::libdevice()?)?;
    let architecture = CString::new(format!("-arch=compute_{capability}"))?;
    let (mut program, mut major, mut minor) = (null_mut(), 0, 0);
    // SAFETY: each buffer has the size given with it, and the program is destroyed last.
    unsafe {
        // A module has to name the version of the IR that it is written in.
        nvvmIRVersion(&mut major, &mut minor, &mut 0, &mut 0).result()?;
        let ir = format!("{ir}!nvvmir.version = !{{!99}}\n!99 = !{{i32 {major}, i32 {minor}}}\n");
        nvvmCreateProgram(&mut program).result()?;
        nvvmAddModuleToProgram(program, ir.as_ptr().cast(), ir.len(), c"kernel".as_ptr()).result()?;
        nvvmLazyAddModuleToProgram(program, libdevice.as_ptr().cast(), libdevice.len(), c"libdevice".as_ptr())
            .result()?;
        let ptx = match nvvmCompileProgram(program, 1, &mut architecture.as_ptr()) {
            NVVM_SUCCESS => sized_bytes(
                |size| nvvmGetCompiledResultSize(program, size).result(),
                |to| nvvmGetCompiledResult(program, to.cast()).result(),
            ),
            error => sized_bytes(
                |size| nvvmGetProgramLogSize(program, size).result(),
                |to| nvvmGetProgramLog(program, to.cast()).result(),
            )
            .and_then(|log| Err(with_log(error, &log))),
        };
        nvvmDestroyProgram(&mut program).result()?;
        ptx
    }
}
