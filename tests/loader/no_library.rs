//! What each API answers with no library. abort.rs runs this too.

use std::ffi::{c_char, CStr};
use std::ptr::{null, null_mut};

pub fn check() {
    for api in ["CUDA", "CUBLASLT", "OPENCL"] {
        std::env::set_var(format!("GPU_FFI_{api}_LIBRARY"), "/no/such/library");
    }
    // SAFETY: with no library, a call touches only the outputs, which are locals or null.
    unsafe {
        cuda();
        cublaslt();
        opencl();
    }
}

/// # Safety
///
/// `pointer` is null or a C string.
unsafe fn text(pointer: *const c_char) -> &'static str {
    assert!(!pointer.is_null());
    CStr::from_ptr(pointer).to_str().unwrap()
}

/// # Safety
///
/// There is no driver.
unsafe fn cuda() {
    use gpu_ffi::cuda_sys::*;
    assert_eq!(cuInit(0), CUDA_ERROR_SHARED_OBJECT_INIT_FAILED);
    assert_eq!(v13_0::cuCtxCreate(null_mut(), null_mut(), 0, 0), CUDA_ERROR_SHARED_OBJECT_INIT_FAILED);
    assert_eq!(legacy::cuMemFree(0), CUDA_ERROR_SHARED_OBJECT_INIT_FAILED);
    assert!(Symbol::ALL.iter().all(|symbol| !symbol.is_available() && symbol.address().is_none()));
    for describe in [cuGetErrorName, cuGetErrorString] {
        let mut name = null();
        assert_eq!(describe(CUDA_ERROR_OUT_OF_MEMORY, &mut name), CUDA_SUCCESS);
        assert_eq!(text(name), "CUDA_ERROR_OUT_OF_MEMORY");
        assert_eq!(describe(CUresult(9999), &mut name), CUDA_ERROR_INVALID_VALUE);
        assert_eq!(text(name), "unknown status");
        assert_eq!(describe(CUDA_SUCCESS, null_mut()), CUDA_ERROR_INVALID_VALUE);
    }
    assert!(load().is_err());
}

/// # Safety
///
/// There is no cuBLASLt.
unsafe fn cublaslt() {
    use gpu_ffi::cublaslt_sys::*;
    assert_eq!(cublasLtCreate(&mut null_mut()), CUBLAS_STATUS_NOT_INITIALIZED);
    assert_eq!(cublasLtMatmulPreferenceInit(&mut Default::default()), CUBLAS_STATUS_NOT_INITIALIZED);
    assert_eq!((cublasLtGetVersion(), cublasLtGetCudartVersion(), cublasLtDisableCpuInstructionsSetMask(1)), (0, 0, 0));
    for describe in [cublasLtGetStatusName, cublasLtGetStatusString] {
        assert_eq!(text(describe(CUBLAS_STATUS_ALLOC_FAILED)), "CUBLAS_STATUS_ALLOC_FAILED");
        assert_eq!(text(describe(cublasStatus_t(9999))), "unknown status");
    }
}

/// # Safety
///
/// There is no OpenCL.
unsafe fn opencl() {
    use gpu_ffi::cl_sys::*;
    let (mut count, mut status) = (7, CL_SUCCESS);
    assert_eq!((clGetPlatformIDs(0, null_mut(), &mut count), count), (CL_PLATFORM_NOT_FOUND_KHR, 0));
    assert_eq!(clGetPlatformIDs(0, null_mut(), null_mut()), CL_PLATFORM_NOT_FOUND_KHR);
    assert!(clCreateBuffer(null_mut(), CL_MEM_READ_WRITE, 4, null_mut(), &mut status).is_null());
    assert_eq!(status, CL_PLATFORM_NOT_FOUND_KHR);
    assert!(clCreateBuffer(null_mut(), CL_MEM_READ_WRITE, 4, null_mut(), null_mut()).is_null());
    assert!(clSVMAlloc(null_mut(), CL_MEM_READ_WRITE, 4, 0).is_null());
    clSVMFree(null_mut(), null_mut());
    assert!(Extensions::new(null_mut()).clTerminateContextKHR.is_none());
}
