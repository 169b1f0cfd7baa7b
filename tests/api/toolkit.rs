//! What the modules of the toolkit's libraries share.

#[test]
#[cfg(all(feature = "cublas", feature = "curand", feature = "nccl", feature = "cudnn"))]
fn a_shared_type_is_one_item_however_many_modules_are_imported() {
    use gpu_ffi::{cublas_sys::*, cublaslt_sys::*, cudnn_sys::*, curand_sys::*, nccl_sys::*};
    use std::any::TypeId;
    // A name that two of these declared would be ambiguous.
    assert_eq!(TypeId::of::<cudaStream_t>(), TypeId::of::<gpu_ffi::cuda_sys::CUstream>());
    assert_eq!(TypeId::of::<cublasStatus_t>(), TypeId::of::<gpu_ffi::cublaslt_sys::cublasStatus_t>());
    assert_eq!(format!("{MINOR_VERSION:?} {CUDA_R_16BF:?} {CUBLAS_OP_T:?}"), "MINOR_VERSION CUDA_R_16BF CUBLAS_OP_T");
    assert_eq!(
        [cublasSgemm::SYMBOL.name(), cublasLtMatmulDescInit::SYMBOL.name()],
        ["cublasSgemm_v2", "cublasLtMatmulDescInit_internal"]
    );
    assert_eq!([ncclSuccess.0, CUDNN_STATUS_SUCCESS.0, CURAND_STATUS_SUCCESS.0], [0; 3]);
}

#[test]
#[cfg(feature = "nccl")]
fn a_struct_with_an_initialiser_has_it_as_its_default() {
    use gpu_ffi::nccl_sys::*;
    let settings = ncclConfig_t::default();
    assert_eq!((settings.magic, settings.version, settings.blocking), (0xcafebeef, NCCL_VERSION_CODE as u32, i32::MIN));
    #[cfg(target_pointer_width = "64")]
    assert_eq!(settings.size, std::mem::size_of::<ncclConfig_t>());
    assert_eq!((ncclSimInfo_t::default().estimatedTime, ncclConfig_t::ZEROED.magic), (-1.0, 0));
}

#[test]
#[cfg(all(feature = "cublas", feature = "cufft"))]
fn cuffts_complex_numbers_are_cublass() {
    let number: gpu_ffi::cublas_sys::cuComplex = gpu_ffi::cufft_sys::cufftComplex { x: 1.0, y: 2.0 };
    assert_eq!(format!("{number:?}"), "float2 { x: 1.0, y: 2.0 }");
}
