use gpu_ffi::cupti_sys::*;

#[test]
fn a_constant_for_an_unknown_value_has_the_type_of_its_field() {
    let kernel = CUpti_ActivityKernel9::default();
    assert!({ kernel.start } == CUPTI_TIMESTAMP_UNKNOWN && { kernel.gridId } == CUPTI_GRID_ID_UNKNOWN);
    assert_eq!(CUPTI_DECOMPRESSED_BYTES_UNKNOWN, 0_u64);
}

#[test]
fn a_struct_that_begins_with_its_size_has_the_smallest_by_default() {
    assert_eq!((CUpti_ActivityConfig::default().structSize, CUpti_ActivityConfig_STRUCT_SIZE), (32, 40));
    assert_eq!(CUpti_ActivityFieldSelection::default().structSize, 24);
    assert_eq!(CUpti_ActivityPCSamplingConfig::default().size, 16);
    assert_eq!(CUpti_RangeProfiler_Start_Params::default().structSize, CUpti_RangeProfiler_Start_Params_STRUCT_SIZE);
    assert_eq!(CUpti_PCSamplingEnableParams::default().size, CUpti_PCSamplingEnableParamsSize);
    assert_eq!(CUpti_PCSamplingEnableParams::ZEROED.size, 0);
}

#[test]
#[cfg(feature = "cupti-parameters")]
fn a_callbacks_parameters_have_the_types_of_the_driver_and_the_runtime() {
    let stream: gpu_ffi::cuda_sys::CUstream = parameters::cuLaunchKernel_params::ZEROED.hStream;
    let grid: gpu_ffi::cudart_sys::dim3 = parameters::cudaLaunchKernel_v7000_params::ZEROED.gridDim;
    let of_12: *const gpu_ffi::cudart_sys::v12::cudaDeviceProp =
        parameters::v12::cudaChooseDevice_v3020_params::ZEROED.prop;
    assert!(stream.is_null() && grid.x == 0 && of_12.is_null());
}
