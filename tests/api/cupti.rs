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
}
