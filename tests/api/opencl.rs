use gpu_ffi::cl_sys::*;
use std::mem::{align_of, size_of};

#[test]
fn constants_have_their_groups_types() {
    let _: (cl_int, cl_int, cl_bool, cl_context_properties) = (CL_SUCCESS, CL_COMPLETE, CL_TRUE, CL_CONTEXT_PLATFORM);
    let flags: cl_mem_flags = CL_MEM_READ_WRITE | CL_MEM_USE_PERSISTENT_MEM_AMD | CL_MEM_PROTECTED_ALLOC_ARM;
    assert_eq!(flags, 1 | 1 << 6 | 1 << 36);
    assert_eq!(CL_KHR_ICD_EXTENSION_NAME, c"cl_khr_icd");
    assert_eq!(CL_VERSION_MAJOR(CL_KHR_ICD_EXTENSION_VERSION), 2);
    assert_eq!((CL_FLT_MAX, CL_DBL_MIN, CL_LONG_MIN, CL_UCHAR_MAX), (f32::MAX, f64::MIN_POSITIVE, i64::MIN, u8::MAX));
    assert_eq!(CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM, usize::MAX);
    assert_eq!((CL_DEVICE_PCI_DOMAIN_ID_NV, size_of::<cl_device_topology_amd>()), (0x400A, 24));
}

#[test]
fn values_have_names() {
    assert_eq!(
        [0, -5, -1001, 1].map(error_name),
        [Some("CL_SUCCESS"), Some("CL_OUT_OF_RESOURCES"), Some("CL_PLATFORM_NOT_FOUND_KHR"), None]
    );
    assert!(names::CHANNEL_ORDER.contains(&(CL_RGBA, "CL_RGBA")));
    assert!(names::COMMAND_TYPE.contains(&(CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR, "CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR")));
    assert_eq!(names::DEVICE_INFO.iter().find(|entry| entry.0 == CL_DEVICE_UUID_KHR).unwrap().1, "CL_DEVICE_UUID");
}

#[test]
fn vectors_are_aligned_to_their_size_and_convert() {
    assert_eq!(
        [size_of::<cl_float3>(), align_of::<cl_float3>(), align_of::<cl_double16>(), align_of::<cl_char2>()],
        [16, 16, 128, 2]
    );
    assert_eq!(cl_float3::from([1.0, 2.0, 3.0]).s, [1.0, 2.0, 3.0, 0.0]);
    assert_eq!(<[i32; 3]>::from(cl_int4::from([1, 2, 3, 4])), [1, 2, 3]);
    assert_eq!(<[u8; 2]>::from(cl_uchar2 { s: [5, 6] }), [5, 6]);
}

#[test]
fn since_is_the_version_that_added_a_function_not_the_one_that_deprecated_it() {
    let symbols = [
        Symbol::clCreateCommandQueue,
        Symbol::clCreateSubBuffer,
        Symbol::clSetProgramReleaseCallback,
        Symbol::clGetKernelSuggestedLocalWorkSize,
    ];
    assert_eq!(symbols.map(|symbol| symbol.since().to_string()), ["1.0", "1.1", "2.2", "3.1"]);
}

#[test]
fn every_query_of_the_core_and_of_khronos_has_a_type() {
    use names::*;
    let tables = [
        PLATFORM_INFO,
        DEVICE_INFO,
        CONTEXT_INFO,
        COMMAND_QUEUE_INFO,
        MEM_INFO,
        IMAGE_INFO,
        PIPE_INFO,
        SAMPLER_INFO,
        PROGRAM_INFO,
        PROGRAM_BUILD_INFO,
        KERNEL_INFO,
        KERNEL_ARG_INFO,
        KERNEL_WORK_GROUP_INFO,
        KERNEL_SUB_GROUP_INFO,
        EVENT_INFO,
        PROFILING_INFO,
        GL_CONTEXT_INFO,
        GL_TEXTURE_INFO,
        SEMAPHORE_INFO_KHR,
    ];
    let is_a_vendors =
        |name: &str| ["_AMD", "_ARM", "_IMG", "_INTEL", "_NV", "_QCOM"].iter().any(|end| name.ends_with(end));
    // The headers list these among the queries, and they are parts of property lists.
    let is_no_query = |name: &str| {
        ["_LIST_END_KHR", "D3D10_DEVICE_KHR", "D3D11_DEVICE_KHR", "_CONTEXT_ADAPTER_"]
            .iter()
            .any(|part| name.contains(part))
    };
    let queries: Vec<_> =
        tables.concat().into_iter().filter(|(_, name)| !is_a_vendors(name) && !is_no_query(name)).collect();
    assert!(queries.len() > 280);
    // This query writes through pointers that the caller puts in the buffer, so no type describes it safely.
    let untyped: Vec<_> = queries.into_iter().filter(|(number, _)| query_type(*number).is_none()).collect();
    assert_eq!(untyped, [(CL_PROGRAM_BINARIES, "CL_PROGRAM_BINARIES")]);
}

#[test]
fn a_querys_type_gives_its_element_and_a_number_that_is_no_query_has_none() {
    let parts = |name| query_type(name).map(|ty| (ty.c_name(), ty.element_size(), ty.is_array()));
    assert_eq!(parts(CL_DEVICE_NAME), Some(("char", 1, true)));
    assert_eq!(parts(CL_DEVICE_GLOBAL_MEM_SIZE), Some(("cl_ulong", 8, false)));
    assert_eq!(parts(CL_DEVICE_EXTENSIONS_WITH_VERSION), Some(("cl_name_version", 68, true)));
    assert_eq!(parts(CL_PROGRAM_BINARIES), None);
    assert_eq!([parts(0), parts(CL_RGBA), parts(CL_DEVICE_PAGE_SIZE_QCOM)], [None; 3]);
}

#[test]
fn a_format_knows_its_channels_and_its_bytes() {
    let sizes = |image_channel_order, image_channel_data_type| {
        let format = cl_image_format { image_channel_order, image_channel_data_type };
        (format.channel_count(), format.element_size())
    };
    assert_eq!(sizes(CL_RGBA, CL_HALF_FLOAT), (Some(4), Some(8)));
    assert_eq!(sizes(CL_RGB, CL_UNORM_SHORT_565), (Some(3), Some(2)));
    assert_eq!(sizes(CL_R, CL_UNORM_SHORT_565), (Some(1), None));
    assert_eq!(sizes(0, CL_FLOAT), (None, None));
    // These are the conformance suite's sizes.
    assert_eq!([CL_Rx, CL_RGx, CL_RGBx, CL_sRGBx].map(|order| sizes(order, CL_UNORM_INT8).1), [1, 2, 4, 4].map(Some));
    assert_eq!([CL_ABGR, CL_RGBA].map(|order| sizes(order, CL_UNORM_INT_2_101010_EXT).1), [Some(4), None]);
}

#[test]
fn where_the_cpp_header_is_silent_or_wrong_a_query_has_the_specifications_type() {
    for (query, c_name, is_array) in [
        (CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR as cl_uint, "cl_external_semaphore_handle_type_khr", true),
        (CL_DEVICE_PCI_BUS_ID_NV, "cl_uint", false),
        (CL_IMAGE_ROW_ALIGNMENT_QCOM, "cl_uint", false),
        (CL_KERNEL_EXEC_INFO_SVM_PTRS, "void*", true),
        (CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, "void*", true),
        (CL_KERNEL_ALLOCATIONS_INFO_INTEL, "cl_kernel_allocation_info_intel", true),
        (CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM, "cl_int", true),
        (CL_EVENT_COMMAND_TERMINATION_REASON_ARM, "cl_uint", false),
        (CL_DEVICE_MEMORY_CAPABILITIES_IMG, "cl_bitfield", false),
        (CL_DEVICE_SAFETY_MEM_SIZE_IMG, "cl_ulong", false),
        (CL_DEVICE_WORKGROUP_PROTECTION_SVM_CAPABILITIES_IMG, "cl_device_svm_capabilities", false),
        (
            CL_DEVICE_WORKGROUP_PROTECTION_DEVICE_ENQUEUE_CAPABILITIES_IMG,
            "cl_device_device_enqueue_capabilities",
            false,
        ),
        #[cfg(feature = "opencl-beta")]
        (CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, "cl_command_queue_properties", false),
    ] {
        assert_eq!(query_type(query).map(|ty| (ty.c_name(), ty.is_array())), Some((c_name, is_array)), "{query:#x}");
    }
}

#[test]
fn direct3ds_errors_have_names_and_property_tables_have_their_core_keys() {
    let names = [-1002, -1006, -1010, -1098].map(|code| error_name(code).unwrap());
    assert_eq!(
        names,
        [
            "CL_INVALID_D3D10_DEVICE_KHR",
            "CL_INVALID_D3D11_DEVICE_KHR",
            "CL_INVALID_DX9_MEDIA_ADAPTER_KHR",
            "CL_INVALID_VA_API_MEDIA_ADAPTER_INTEL"
        ]
    );
    assert_eq!(error_name(-1000), Some("CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR"));
    assert_eq!(names::QUEUE_PROPERTIES[..2], [(0x1093, "CL_QUEUE_PROPERTIES"), (0x1094, "CL_QUEUE_SIZE")]);
}

#[test]
fn khronoss_structs_take_plain_literals() {
    let format = cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_FLOAT };
    let region = cl_buffer_region { origin: 16, size: 32 };
    let image = cl_image_desc {
        image_type: CL_MEM_OBJECT_IMAGE2D,
        image_width: 4,
        image_height: 2,
        image_depth: 0,
        image_array_size: 0,
        image_row_pitch: 0,
        image_slice_pitch: 0,
        num_mip_levels: 0,
        num_samples: 0,
        buffer: 8 as cl_mem,
    };
    // SAFETY: both members have one type.
    assert_eq!((format.element_size(), region.size, unsafe { *image.mem_object() }), (Some(16), 32, image.buffer));
}

#[test]
fn nvidias_direct3d_functions_are_extensions() {
    let create: Option<PFN_clCreateFromD3D11BufferNV> = Extensions::default().clCreateFromD3D11BufferNV;
    let as_in_c: clCreateFromD3D11BufferNV_fn = create;
    assert!(as_in_c.is_none());
    assert!(names::ERRORS.contains(&(CL_INVALID_D3D9_DEVICE_NV, "CL_INVALID_D3D9_DEVICE_NV")));
}

#[test]
fn a_failed_status_prints_its_name_or_else_its_number() {
    assert_eq!(check_status(CL_SUCCESS), Ok(()));
    for (status, text) in [(CL_INVALID_VALUE, "CL_INVALID_VALUE"), (-9999, "-9999"), (7, "7")] {
        let error: Box<dyn std::error::Error> = check_status(status).unwrap_err().into();
        assert_eq!(error.to_string(), text);
        assert_eq!(error.downcast_ref(), Some(&StatusError(status)));
    }
}

#[test]
fn a_version_is_read_from_each_form_of_its_text() {
    for (text, expected) in [
        ("OpenCL 3.0 PoCL 3.1+debian  Linux, None+Asserts", Some((3, 0))),
        ("OpenCL 2.1 AMD-APP (3581.0)", Some((2, 1))),
        ("OpenCL 1.2\0", Some((1, 2))),
        ("OpenCL C 1.2 ", Some((1, 2))),
        ("OpenCL 10.11", Some((10, 11))),
        ("OpenCL 3 CUDA 12.4", None),
        ("OpenCL 3.", None),
        ("OpenCL C", None),
        ("OpenCL 99999999999.0", None),
        ("580.82.07", None),
        ("", None),
    ] {
        assert_eq!(parse_version(text).map(|version| (version.major, version.minor)), expected, "{text:?}");
    }
}
