use gpu_ffi::nvml_sys::*;

#[test]
fn a_struct_that_starts_with_a_version_has_it_by_default() {
    assert_eq!(nvmlMemory_v2_t::default().version, nvmlMemory_v2);
    assert_eq!((nvmlGpmMetricsGet_t::default().version, nvmlMemory_v2_t::ZEROED.version), (1, 0));
    assert_ne!(v12::nvmlGpuFabricInfoV_t::default().version, v13::nvmlGpuFabricInfoV_t::default().version);
}

#[test]
fn a_renumbered_field_has_each_majors_number_and_a_plain_name_calls_its_newest_export() {
    assert_eq!(
        [
            v12::NVML_FI_DEV_CLOCKS_EVENT_REASON_SW_THERM_SLOWDOWN,
            v13::NVML_FI_DEV_CLOCKS_EVENT_REASON_SW_THERM_SLOWDOWN
        ],
        [251, 269]
    );
    assert_eq!([nvmlInit::SYMBOL, legacy::nvmlInit::SYMBOL], [Symbol::nvmlInit_v2, Symbol::nvmlInit]);
    assert_eq!(nvmlDeviceGetComputeRunningProcesses::SYMBOL, Symbol::nvmlDeviceGetComputeRunningProcesses_v3);
}

#[test]
fn the_macros_that_the_probe_cannot_try_set_bits_and_take_an_address_apart() {
    let mut mask = nvmlMask255_t::default();
    [33, 254, 9999].into_iter().for_each(|index| NVML_255_MASK_BIT_SET(index, &mut mask));
    assert_eq!(mask.mask, [0, 2, 0, 0, 0, 0, 0, 1 << 30]);
    assert_eq!([32, 33, 9999].map(|index| NVML_255_MASK_BIT_GET(index, &mask)), [0, 2, 0]);
    let address = nvmlPciInfo_t { domain: 1, bus: 2, device: 3, ..Default::default() };
    assert_eq!(NVML_DEVICE_PCI_BUS_ID_FMT_ARGS(&address), (1, 2, 3));
}
