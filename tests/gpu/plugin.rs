//! A library for beside_torch.py to call, as a Python extension would be.

use gpu_ffi::cublaslt_sys::*;
use std::ffi::{c_char, CString};

/// The path of the cuBLASLt that this crate takes, if a handle can be made with it. Otherwise null.
#[no_mangle]
pub extern "C" fn cublaslt_path() -> *const c_char {
    let path = load().ok().and_then(Library::path).and_then(|path| CString::new(path.to_str()?).ok());
    // SAFETY: the pointer is to a temporary.
    let works = unsafe { cublasLtCreate(&mut std::ptr::null_mut()) } == CUBLAS_STATUS_SUCCESS;
    path.filter(|_| works).map_or(std::ptr::null(), |path| path.into_raw())
}
