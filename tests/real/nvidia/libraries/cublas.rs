//! A real cuBLAS, with no GPU.

use super::{text, version};
use gpu_ffi::cublas_sys::{self, *};
use gpu_ffi::cublaslt_sys;
use std::ptr::{null, null_mut};

#[test]
#[ignore = "needs cuBLAS"]
fn it_comes_with_the_cublaslt_of_its_own_folder() {
    version("cublas");
    let [ours, partners] = [cublas_sys::load(), cublaslt_sys::load()].map(|library| library.unwrap().path().unwrap());
    assert_eq!(ours.parent(), partners.parent());
}

#[test]
#[ignore = "needs cuBLAS"]
fn cs_names_reach_the_calls_that_take_a_handle() {
    // SAFETY: with no handle the library touches nothing. The old export of this name would read the arguments as a vector.
    unsafe {
        assert_eq!(cublasSnrm2(null_mut(), 4, null(), 1, null_mut()), CUBLAS_STATUS_NOT_INITIALIZED);
        assert_eq!(cublasXtSetBlockDim(null_mut(), 16), CUBLAS_STATUS_INVALID_VALUE);
        assert_eq!(text(cublasGetStatusName(CUBLAS_STATUS_ALLOC_FAILED)), "CUBLAS_STATUS_ALLOC_FAILED");
    }
    assert!(cublasSnrm2::is_available() && cublasHgemm::is_available() && cublasGemmEx::is_available());
    assert_eq!(cublasSgemm_64::is_available(), version("cublas").major >= 12);
}
