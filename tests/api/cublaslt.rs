use gpu_ffi::cublaslt_sys::*;

#[test]
fn an_attributes_type_depends_on_the_major() {
    let types =
        |attribute: cublasLtMatmulPreferenceAttributes_t| [10, 11, 12, 13].map(|major| attribute.value_type(major));
    assert_eq!(CUBLASLT_MATMUL_PREF_SM_COUNT_TARGET, CUBLASLT_MATMUL_PREF_GROUPED_AVERAGE_REDUCTION_DIM);
    assert_eq!(types(CUBLASLT_MATMUL_PREF_SM_COUNT_TARGET), [None, Some(ValueType::I32), None, Some(ValueType::U64)]);
    assert_eq!(types(cublasLtMatmulPreferenceAttributes_t(9999)), [None; 4]);
    assert_eq!(CUBLASLT_ALGO_CAP_TILE_IDS.value_type(12), Some(ValueType::U32Array));
    assert_eq!(CUBLASLT_MATMUL_DESC_BIAS_POINTER.value_type(12), Some(ValueType::Pointer));
    assert_eq!(CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT.value_type(12), Some(ValueType::F32));
}

#[test]
fn streams_and_statuses_work_as_cudas_do() {
    let stream: cudaStream_t = gpu_ffi::cuda_sys::CU_STREAM_LEGACY;
    assert!(!stream.is_null());
    assert_eq!(CUBLAS_STATUS_INVALID_VALUE.result().unwrap_err().to_string(), "CUBLAS_STATUS_INVALID_VALUE (7)");
    assert_eq!(CUBLASLT_EPILOGUE_RELU | CUBLASLT_EPILOGUE_BIAS, CUBLASLT_EPILOGUE_RELU_BIAS);
    assert_eq!(Symbol::cublasLtEmulationDescCreate.since(), Version::new(13, 1));
}

#[test]
fn an_algorithm_can_be_a_key() {
    let algorithms = [[1; 8], [2; 8], [1; 8]].map(|data| cublasLtMatmulAlgo_t { data });
    assert_eq!(std::collections::HashSet::from(algorithms).len(), 2);
}
