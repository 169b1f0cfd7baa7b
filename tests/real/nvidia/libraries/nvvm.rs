//! A real libNVVM, with no GPU.

use gpu_ffi::nvvm_sys::*;
use support::nvvm::{compile, SINE};

#[test]
#[ignore = "needs libNVVM"]
fn a_call_of_libdevice_is_compiled_in_from_its_own_installation() {
    if let Some(wheel) = std::env::var_os("VIRTUAL_ENV").filter(|_| std::env::var_os("GPU_FFI_TEST_RELEASE").is_some())
    {
        assert!(load().unwrap().path().unwrap().starts_with(&wheel) && libdevice().unwrap().starts_with(&wheel));
    }
    let ptx = String::from_utf8(compile(SINE, 80).unwrap()).unwrap();
    assert!(ptx.contains(".entry sine(") && ptx.contains("fma.rn.f32") && !ptx.contains(".extern .func"), "{ptx}");
}

#[test]
#[ignore = "needs libNVVM"]
fn a_failed_compile_gives_its_status_and_a_log_that_names_the_fault() {
    let error = compile(&SINE.replace("float %angle)", "float %unknown)"), 80).unwrap_err().to_string();
    assert!(error.starts_with("NVVM_ERROR_") && error.contains("%unknown"), "{error}");
}
