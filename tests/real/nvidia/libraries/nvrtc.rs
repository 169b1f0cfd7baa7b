//! A real NVRTC, with no GPU.

use super::{text, version};
use gpu_ffi::nvrtc_sys::*;
use support::nvrtc::compile;

#[test]
#[ignore = "needs NVRTC"]
fn a_kernel_that_needs_the_builtins_compiles_to_a_cubin() {
    version("nvrtc");
    let cubin =
        compile(c"extern \"C\" __global__ void wave(float *x) { x[threadIdx.x] = sinf(*x); }", 80, &[]).unwrap();
    assert!(cubin.starts_with(b"\x7fELF") && cubin.windows(10).any(|run| run == b".text.wave"));
}

#[test]
#[ignore = "needs NVRTC"]
fn a_failed_compile_gives_its_status_and_a_log_that_names_the_fault() {
    let error = compile(c"__global__ void broken() { undeclared = 1; }", 80, &[]).unwrap_err().to_string();
    assert!(error.starts_with("NVRTC_ERROR_COMPILATION (6)") && error.contains("\"undeclared\""), "{error}");
}

#[test]
#[ignore = "needs NVRTC"]
fn the_library_names_statuses_and_has_the_calls_of_its_own_major() {
    // SAFETY: it gives a string literal.
    let name = |status| unsafe { text(nvrtcGetErrorString(status)) };
    assert_eq!(name(NVRTC_ERROR_INVALID_OPTION), "NVRTC_ERROR_INVALID_OPTION");
    assert!(!name(nvrtcResult(9999)).is_empty());
    assert_eq!(nvrtcGetNVVM::is_available(), version("nvrtc").major < 13);
}
