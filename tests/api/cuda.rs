use gpu_ffi::cuda_sys::{self, *};
use std::collections::{BTreeMap, HashSet};
use std::ffi::c_void;

#[test]
fn enums_are_open_ordered_hashable_and_usable_in_patterns() {
    let describe = |status| match status {
        CUresult::CUDA_SUCCESS => "fine",
        CUDA_ERROR_NOT_READY => "soon",
        _ => "other",
    };
    assert_eq!([CUresult::default(), cudaError_enum(600), CUresult(9999)].map(describe), ["fine", "soon", "other"]);
    assert_eq!(BTreeMap::from([(CUresult(2), 'b'), (CUresult(1), 'a')]).into_values().collect::<String>(), "ab");
    assert!(HashSet::from([CU_LIMIT_STACK_SIZE]).contains(&CUlimit_enum::CU_LIMIT_STACK_SIZE));
    assert_eq!(
        format!("{:?} {:?}", CU_SHAREDMEM_CARVEOUT_DEFAULT, CUshared_carveout(-7)),
        "CU_SHAREDMEM_CARVEOUT_DEFAULT -7"
    );
}

#[test]
fn a_status_is_an_error_that_prints_with_no_library() {
    let fails = || -> Result<(), Box<dyn std::error::Error>> { Ok(CUDA_ERROR_OUT_OF_MEMORY.result()?) };
    assert_eq!(fails().unwrap_err().to_string(), "CUDA_ERROR_OUT_OF_MEMORY (2)");
    assert_eq!(CUDA_SUCCESS.result(), Ok(()));
}

#[test]
fn a_wrapper_can_give_result_its_own_error_type() {
    trait Wrapped {
        fn result(self) -> Result<(), u32>;
    }
    impl Wrapped for CUresult {
        fn result(self) -> Result<(), u32> {
            CUresult::result(&self).map_err(|status| status.0)
        }
    }
    assert_eq!(CUDA_ERROR_OUT_OF_MEMORY.result(), Err(2));
}

#[test]
fn flags_combine() {
    let mut flags = CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING;
    assert!(
        flags.contains(CU_EVENT_DISABLE_TIMING) && !flags.contains(CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS)
    );
    assert_eq!(
        (flags & !CU_EVENT_BLOCKING_SYNC, flags ^ CU_EVENT_DISABLE_TIMING),
        (CU_EVENT_DISABLE_TIMING, CU_EVENT_BLOCKING_SYNC)
    );
    flags |= CU_EVENT_INTERPROCESS;
    assert_eq!(flags.0, 7);
}

#[test]
fn an_enum_lists_each_value_once_and_names_it_as_the_header_first_does() {
    let flags = [CU_EVENT_DEFAULT, CU_EVENT_BLOCKING_SYNC, CU_EVENT_DISABLE_TIMING, CU_EVENT_INTERPROCESS];
    assert_eq!(CUevent_flags::ALL, flags);
    assert_eq!([CU_CTX_BLOCKING_SYNC.name(), CUctx_flags(1 << 20).name()], [Some("CU_CTX_SCHED_BLOCKING_SYNC"), None]);
    let attributes = CUdevice_attribute::ALL;
    assert_eq!(
        attributes.iter().filter_map(|attribute| attribute.name()).collect::<HashSet<_>>().len(),
        attributes.len()
    );
    assert_eq!(CU_SHAREDMEM_CARVEOUT_DEFAULT.name(), Some("CU_SHAREDMEM_CARVEOUT_DEFAULT"));
}

#[test]
fn flags_print_as_their_names_and_unknown_bits_as_a_number() {
    let printed = [0, 2, 3, 64, 66].map(|bits| format!("{:?}", CUevent_flags(bits)));
    let expected = [
        "CU_EVENT_DEFAULT",
        "CU_EVENT_DISABLE_TIMING",
        "CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING",
        "64",
        "CU_EVENT_DISABLE_TIMING | 64",
    ];
    assert_eq!(printed, expected);
    // The two bits of this choice are each another choice.
    let wait = CU_STREAM_WAIT_VALUE_NOR | CU_STREAM_WAIT_VALUE_FLUSH;
    assert_eq!(format!("{wait:?}"), "CU_STREAM_WAIT_VALUE_NOR | CU_STREAM_WAIT_VALUE_FLUSH");
    assert_eq!(format!("{:?}", CUuserObject_flags(0)), "0");
}

#[test]
fn a_struct_that_cannot_grow_takes_a_plain_literal() {
    let cluster = CUlaunchAttributeValue_union_clusterDim { x: 2, y: 1, z: 1 };
    let extent = CUextent3D { width: 3, height: 4, depth: 5 };
    #[allow(clippy::needless_update)]
    let as_before = CUoffset3D { x: 1, y: 2, z: 3, ..Default::default() };
    assert_eq!((cluster.x, extent.depth, as_before.z), (2, 5, 3));
}

#[test]
fn direct3d_is_declared_on_every_target_under_cs_names() {
    let _: unsafe fn(*mut CUgraphicsResource, *mut ID3D11Resource, u32) -> _ = v11_8::cuGraphicsD3D11RegisterResource;
    assert_eq!(cuD3D11CtxCreate::SYMBOL, Symbol::cuD3D11CtxCreate_v2);
    #[cfg(feature = "opencl")]
    let _: *mut gpu_ffi::cl_sys::IDirect3DVertexBuffer9 = std::ptr::null_mut::<IDirect3DVertexBuffer9>();
}

#[test]
fn a_field_stays_a_field_when_a_later_member_shares_its_bytes() {
    let id = i32::from_ne_bytes([3, 1, 0, 0]);
    let mut location = CUmemLocation { type_: CU_MEM_LOCATION_TYPE_DEVICE, id, ..Default::default() };
    // SAFETY: `id` defines every byte, and neither member has padding.
    unsafe {
        assert_eq!((location.localized().deviceId, location.localized().localityDomainId), (3, 1));
        location.localized_mut().deviceId = 9;
    }
    assert_eq!(location.id.to_ne_bytes(), [9, 1, 0, 0]);
}

#[test]
fn a_member_wider_than_its_field_survives_a_copy() {
    let mut wait = CUstreamMemOpWaitValueParams_st::default();
    // SAFETY: both members are integers, and the struct starts zeroed.
    unsafe {
        *wait.value64_mut() = 0x1122_3344_5566_7788;
        assert_eq!(
            *std::hint::black_box(CUstreamMemOpWaitValueParams_st { flags: 1, ..wait }).value64(),
            0x1122_3344_5566_7788
        );
    }
}

#[test]
fn structs_keep_cs_paths_and_print_without_their_padding() {
    let mut resource = CUDA_RESOURCE_DESC::default();
    resource.res.linear.devPtr = 64;
    // SAFETY: that member was just written.
    assert_eq!(unsafe { resource.res.linear.devPtr }, 64);
    let printed = format!("{:?}", CUmemLocation { id: 2, ..Default::default() });
    assert_eq!(printed, "CUmemLocation_st { type_: CU_MEM_LOCATION_TYPE_INVALID, id: 2 }");
    assert!(!format!("{:?}", CUmemPoolProps::default()).contains("reserved"));
    assert!(format!("{:?}", CUipcMemHandle::default()).contains("reserved"));
}

#[test]
fn macros_have_the_types_that_their_users_need() {
    let (stream, end, device): (CUstream, *mut c_void, CUdevice) =
        (CU_STREAM_PER_THREAD, CU_LAUNCH_PARAM_END, CU_DEVICE_CPU);
    assert_eq!((stream as usize, end as usize, device), (2, 0, -1));
    assert_eq!(CUipcMemHandle::default().reserved.len(), CU_IPC_HANDLE_SIZE);
    assert_eq!(CU_KERNEL_NODE_ATTRIBUTE_PRIORITY, CUkernelNodeAttrID::CU_LAUNCH_ATTRIBUTE_PRIORITY);
}

#[test]
fn a_release_module_has_its_own_values_and_types_and_the_root_the_newest_value() {
    use CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS as at_root;
    assert_eq!((v11_8::CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS.0, at_root.0), (93, 122));
    assert_eq!([v11_8::CUDA_VERSION, v12_4::CUDA_VERSION], [11080, 12040]);
    assert_eq!(v13_5::CU_TARGET_COMPUTE_20.0, 20, "what was retired stays");
    let _: (CUDA_KERNEL_NODE_PARAMS_v1, CUDA_KERNEL_NODE_PARAMS_v2) =
        (v11_8::CUDA_KERNEL_NODE_PARAMS::default(), v12_0::CUDA_KERNEL_NODE_PARAMS::default());
    let _: unsafe fn(_, _, _, _, *const CUDA_KERNEL_NODE_PARAMS_v2) -> _ = cuGraphAddKernelNode_v2;
    let _: (CUDA_MEM_ALLOC_NODE_PARAMS_st, CUdevSmResourceSplit_flags) =
        (CUDA_MEM_ALLOC_NODE_PARAMS_v1_st::default(), CUdevSmResourceSplitByCount_flags(1));
}

#[test]
fn symbols_know_their_names_and_first_releases() {
    assert_eq!(Symbol::cuCtxCreate_v4.since().to_string(), "12.5");
    assert!(
        Symbol::cuInit.since() < Symbol::cuMemcpyBatchAsync_v2.since() && Version::new(12, 9) < Version::new(12, 10)
    );
    assert_eq!(
        [Symbol::cuProfilerStart.name(), Symbol::cuGLGetDevices_v2.name()],
        ["cuProfilerStart", "cuGLGetDevices_v2"]
    );
    assert!(Symbol::ALL
        .iter()
        .all(|symbol| RELEASES.contains(&symbol.since()) && format!("{symbol:?}") == symbol.name()));
}

#[test]
#[allow(deprecated)]
fn each_name_asks_about_the_export_that_it_calls() {
    // SAFETY: no address is called.
    unsafe { cuda_sys::load_with(|name| usize::from(name == "cuEventElapsedTime") as *const _) }.unwrap();
    assert!(v12_4::cuEventElapsedTime::is_available() && !v13_0::cuEventElapsedTime::is_available());
    let older: Option<PFN_cuEventElapsedTime_v2000> = v12_4::cuEventElapsedTime::pointer();
    assert_eq!(
        (older.map(|pointer| pointer as usize), v13_0::cuEventElapsedTime::pointer().is_some()),
        (Some(1), false)
    );
    assert_eq!(v13_0::cuEventElapsedTime::SYMBOL, Symbol::cuEventElapsedTime_v2);
    assert_eq!(cuda_sys::cuEventElapsedTime::SYMBOL, Symbol::cuEventElapsedTime);
    assert_eq!([cuda_sys::cuMemAlloc::SYMBOL, legacy::cuMemAlloc::SYMBOL], [Symbol::cuMemAlloc_v2, Symbol::cuMemAlloc]);
}

#[test]
fn a_struct_can_be_a_constant_and_an_id_can_be_a_key() {
    const SECOND: CUmemLocation = CUmemLocation { id: 1, ..CUmemLocation::ZEROED };
    assert_eq!((SECOND.id, SECOND.type_), (1, CU_MEM_LOCATION_TYPE_INVALID));
    let ids = [CUuuid::ZEROED, CUuuid { bytes: [1; 16] }, CUuuid::default()];
    assert_eq!(HashSet::from(ids).len(), 2);
    assert_eq!(
        HashSet::from([CUipcMemHandle::ZEROED; 2]).len() + HashSet::from([CUipcEventHandle::ZEROED; 2]).len(),
        2
    );
}

#[test]
fn an_enum_converts_to_its_integer_and_flags_to_64_bits() {
    assert_eq!((u32::from(CU_LIMIT_MALLOC_HEAP_SIZE), i32::from(CUgraphChildGraphNodeOwnership(-1))), (2, -1));
    assert_eq!(u64::from(CUCoredumpGenerationFlags(1 << 31)), 1 << 31);
}

#[test]
fn a_tensor_map_in_a_kernels_parameters_is_where_that_cuda_puts_it() {
    use std::mem::{offset_of, size_of};

    #[repr(C)]
    struct Parameters<Map> {
        out: u64,
        map: Map,
        tag: u32,
    }
    fn layout<Map>() -> [usize; 2] {
        [offset_of!(Parameters<Map>, map), size_of::<Parameters<Map>>()]
    }
    assert_eq!([layout::<v12_0::CUtensorMap>(), layout::<v12_9::CUtensorMap_st>()], [[64, 256]; 2]);
    assert_eq!([layout::<v13_0::CUtensorMap>(), layout::<v13_5::CUtensorMap_st>()], [[128, 384]; 2]);
    #[allow(deprecated)]
    let at_the_root = layout::<CUtensorMap>();
    assert_eq!(at_the_root, [128, 384]);
}

#[test]
fn each_modules_functions_take_its_own_tensor_map_and_the_two_convert() {
    let _: unsafe fn(*mut v12_4::CUtensorMap, _) -> _ = v12_4::cuTensorMapReplaceAddress;
    let _: unsafe fn(*mut v13_0::CUtensorMap, _) -> _ = v13_0::cuTensorMapReplaceAddress;
    let _: fn(
        v12_4::PFN_cuTensorMapReplaceAddress_v12000,
    ) -> unsafe extern "system" fn(*mut v12_4::CUtensorMap, _) -> _ = |pointer| pointer;
    assert_eq!(v12_4::cuTensorMapReplaceAddress::SYMBOL, Symbol::cuTensorMapReplaceAddress);

    let words = std::array::from_fn(|index| index as u64 + 1);
    let newer = v13_0::CUtensorMap::from(v12_4::CUtensorMap { opaque: words, ..Default::default() });
    assert_eq!([newer.opaque, v12_4::CUtensorMap::from(newer).opaque], [words; 2]);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn an_attribute_tells_the_room_for_its_value() {
    assert_eq!(CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES.value_size(), Some(8));
    assert_eq!(CU_POINTER_ATTRIBUTE_IS_MANAGED.value_size(), Some(4));
    assert_eq!(CU_POINTER_ATTRIBUTE_P2P_TOKENS.value_size(), Some(16));
    assert!((1..=22).all(|number| CUpointer_attribute(number).value_size().is_some()));
    assert_eq!(CU_MEMPOOL_ATTR_RELEASE_THRESHOLD.value_size(), Some(8));
    assert_eq!(CU_GRAPH_MEM_ATTR_USED_MEM_HIGH.value_size(), Some(8));
    assert_eq!(CU_MEM_HANDLE_TYPE_FABRIC.value_size(), Some(64));
    assert_eq!([CUpointer_attribute(9999).value_size(), CU_MEM_HANDLE_TYPE_NONE.value_size()], [None; 2]);
}
