//! How the driver takes a value, what it overwrites, and in which units it counts.

use super::basics::one_block;
use super::gpu;
use gpu_ffi::cuda_sys::v12_4::*;
use gpu_ffi::cuda_sys::{self, v11_8};
use std::ffi::{c_int, c_void};
use std::process::Command;
use std::ptr::{from_mut, from_ref, null, null_mut};
use support::cuda::{download, kernel, stream, upload, PTX};
use support::Result;

/// Runs the calling test again in a new process, with this text in `IN_THE_CHILD`.
fn assert_passes_in_a_child(text: &str) -> Result {
    let mut child = Command::new(std::env::current_exe()?);
    let test = std::thread::current().name().map(String::from);
    let output = child.args(["--ignored", "--exact"]).args(test).env(IN_THE_CHILD, text).output()?;
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
    Ok(())
}

const IN_THE_CHILD: &str = "GPU_FFI_TEST_CHILD";

#[test]
#[ignore = "needs a GPU"]
fn a_library_and_a_link_take_a_number_in_place_of_the_pointer_and_overwrite_it() -> Result {
    let _turn = gpu();
    let (broken, no_options) = (format!("{}and more\0", PTX.trim_end_matches('\0')), null_mut());
    let mut options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_WALL_TIME];
    let (options, mut log, mut link) = (options.as_mut_ptr(), [0_u8; 4096], null_mut());
    let given = [log.as_mut_ptr().cast(), log.len() as *mut c_void, null_mut()];
    let mut take_log = |size: *mut c_void| {
        let text = String::from_utf8_lossy(&log).into_owned();
        log.fill(0);
        assert!(text.contains("error") && (1..4096).contains(&(size as usize)), "{size:?} bytes: {text}");
    };
    unsafe {
        let (mut values, mut library, code) = (given, null_mut(), broken.as_ptr().cast());
        let status = cuLibraryLoadData(&mut library, code, options, values.as_mut_ptr(), 2, null_mut(), no_options, 0);
        // With lazy loading, the compiler runs later.
        assert_eq!(
            status.result().and_then(|()| cuLibraryGetModule(&mut null_mut(), library).result()).unwrap_err(),
            CUDA_ERROR_INVALID_PTX
        );
        take_log(values[1]);

        values = given;
        cuLinkCreate(3, options, values.as_mut_ptr(), &mut link).result()?;
        let add = |link, code: &str| {
            let (data, name) = (code.as_ptr().cast_mut().cast(), c"input".as_ptr());
            cuLinkAddData(link, CU_JIT_INPUT_PTX, data, code.len(), name, 0, null_mut(), no_options)
        };
        assert_eq!(add(link, &broken), CUDA_ERROR_INVALID_PTX);
        take_log(values[1]);

        values = given;
        let mut cubin = null_mut();
        cuLinkCreate(3, options, values.as_mut_ptr(), &mut link).result()?;
        add(link, PTX).result()?;
        cuLinkComplete(link, &mut cubin, &mut 0).result()?;
        cuModuleLoadData(&mut null_mut(), cubin).result()?;
        let milliseconds = f32::from_bits(values[2] as u32);
        assert!((1e-3..1e5).contains(&milliseconds), "{milliseconds}");
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn an_export_writes_a_descriptor_by_address_and_an_import_takes_it_by_value() -> Result {
    let _turn = gpu();
    let (kind, type_) = (CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, CU_MEM_ALLOCATION_TYPE_PINNED);
    let location = CUmemLocation { type_: CU_MEM_LOCATION_TYPE_DEVICE, ..Default::default() };
    let of_memory = CUmemAllocationProp { type_, location, requestedHandleTypes: kind, ..Default::default() };
    let of_pool = CUmemPoolProps { allocType: type_, location, handleTypes: kind, ..Default::default() };
    let (mut size, mut memory, mut pool, mut start, mut found) = (0, 0, null_mut(), 0, 0);
    let mut descriptor: [c_int; 2] = [-1; 2];
    unsafe {
        cuMemGetAllocationGranularity(&mut size, &of_memory, CU_MEM_ALLOC_GRANULARITY_MINIMUM).result()?;
        cuMemCreate(&mut memory, size, &of_memory, 0).result()?;
        cuMemExportToShareableHandle(descriptor.as_mut_ptr().cast(), memory, kind, 0).result()?;
        assert!(descriptor[0] > 2 && descriptor[1] == -1);
        assert_ne!(cuMemImportFromShareableHandle(&mut 0, descriptor.as_mut_ptr().cast(), kind), CUDA_SUCCESS);
        cuMemImportFromShareableHandle(&mut 0, descriptor[0] as usize as *mut c_void, kind).result()?;

        cuMemAddressReserve(&mut start, size, 0, 0, 0).result()?;
        cuMemMap(start, size, 0, memory, 0).result()?;
        cuMemRetainAllocationHandle(&mut found, start as *mut c_void).result()?;
        assert_eq!(found, memory);

        cuMemPoolCreate(&mut pool, &of_pool).result()?;
        cuMemPoolExportToShareableHandle(descriptor.as_mut_ptr().cast(), pool, kind, 0).result()?;
        Ok(cuMemPoolImportFromShareableHandle(&mut null_mut(), descriptor[0] as usize as _, kind, 0).result()?)
    }
}

#[test]
#[ignore = "needs a GPU"]
fn another_process_opens_a_handle_with_the_flag() -> Result {
    let _turn = gpu();
    let (mut handle, mut opened) = (CUipcMemHandle::default(), 0);
    let Ok(bytes) = std::env::var(IN_THE_CHILD) else {
        unsafe { cuIpcGetMemHandle(&mut handle, upload(&[7_u32, 8])?) }.result()?;
        assert_ne!(
            unsafe { cuIpcOpenMemHandle(&mut opened, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS.0) },
            CUDA_SUCCESS
        );
        return assert_passes_in_a_child(&handle.reserved.map(|byte| byte.to_string()).join(" "));
    };
    for (byte, text) in handle.reserved.iter_mut().zip(bytes.split(' ')) {
        *byte = text.parse()?;
    }
    assert_eq!(unsafe { cuIpcOpenMemHandle(&mut opened, handle, 0) }, CUDA_ERROR_INVALID_VALUE);
    unsafe { cuIpcOpenMemHandle(&mut opened, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS.0) }.result()?;
    assert_eq!(download::<u32>(opened, 2)?, [7, 8]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_later_call_reports_an_illegal_address_which_ends_the_context() -> Result {
    let _turn = gpu();
    if std::env::var_os(IN_THE_CHILD).is_none() {
        return assert_passes_in_a_child("");
    }
    let (mut nowhere, mut count) = (8 as CUdeviceptr, 1_u32);
    let mut arguments = [from_mut(&mut nowhere).cast(), from_mut(&mut count).cast()];
    unsafe {
        cuLaunchKernelEx(&one_block(1), kernel(c"double_all")?, arguments.as_mut_ptr(), null_mut()).result()?;
        assert_eq!([cuCtxSynchronize(), cuMemAlloc(&mut 0, 4)], [CUDA_ERROR_ILLEGAL_ADDRESS; 2]);
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn adding_a_node_overwrites_its_outputs() -> Result {
    let _turn = gpu();
    let (mut graph, mut context, mut own_array, mut count) = (null_mut(), null_mut(), [null_mut()], 0);
    let mut node = CUgraphNodeParams { type_: CU_GRAPH_NODE_TYPE_CONDITIONAL, ..Default::default() };
    let mut allocation = CUDA_MEM_ALLOC_NODE_PARAMS { bytesize: 64, ..Default::default() };
    allocation.poolProps.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    allocation.poolProps.location.type_ = CU_MEM_LOCATION_TYPE_DEVICE;
    unsafe {
        cuCtxGetCurrent(&mut context).result()?;
        cuGraphCreate(&mut graph, 0).result()?;
        let conditional = node.conditional_mut();
        cuGraphConditionalHandleCreate(&mut conditional.handle, graph, context, 0, 0).result()?;
        (conditional.size, conditional.ctx, conditional.phGraph_out) = (1, context, own_array.as_mut_ptr());
        cuGraphAddNode(&mut null_mut(), graph, null(), 0, &mut node).result()?;
        assert!(own_array[0].is_null());
        cuGraphAddEmptyNode(&mut null_mut(), *node.conditional().phGraph_out, null(), 0).result()?;

        cuGraphAddMemAllocNode(&mut null_mut(), graph, null(), 0, &mut allocation).result()?;
        cuGraphGetNodes(graph, null_mut(), &mut count).result()?;
    }
    assert_eq!((count, allocation.dptr != 0), (2, true));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn packed_arguments_and_their_size_go_by_address() -> Result {
    #[repr(C, packed)]
    struct Arguments(CUdeviceptr, u32);
    let _turn = gpu();
    let values = upload(&[1_f32, 2.0])?;
    let (mut arguments, mut size) = (Arguments(values, 2), 12_usize);
    let (arguments, size) = (from_mut(&mut arguments).cast(), from_mut(&mut size).cast());
    let mut extra = [CU_LAUNCH_PARAM_BUFFER_POINTER, arguments, CU_LAUNCH_PARAM_BUFFER_SIZE, size, CU_LAUNCH_PARAM_END];
    unsafe { cuLaunchKernelEx(&one_block(2), kernel(c"double_all")?, null_mut(), extra.as_mut_ptr()) }.result()?;
    assert_eq!(download::<f32>(values, 2)?, [2.0, 4.0]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_launch_event_takes_no_flag_and_a_carveout_is_any_percentage() -> Result {
    let _turn = gpu();
    let (empty, stream, mut event) = (kernel(c"empty")?, stream()?, null_mut());
    let launch = |id, fill: &dyn Fn(&mut CUlaunchAttributeValue)| {
        let mut attribute = CUlaunchAttribute { id, ..Default::default() };
        fill(&mut attribute.value);
        let config = CUlaunchConfig { attrs: &mut attribute, numAttrs: 1, hStream: stream, ..one_block(1) };
        unsafe { cuLaunchKernelEx(&config, empty, null_mut(), null_mut()) }
    };
    unsafe { cuEventCreate(&mut event, CU_EVENT_DISABLE_TIMING.0) }.result()?;
    for (flags, expected) in [(0, true), (CU_EVENT_RECORD_EXTERNAL.0 as c_int, false)] {
        let programmatic = launch(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT, &|value| {
            (value.programmaticEvent.event, value.programmaticEvent.flags) = (event, flags);
        });
        let completion = launch(CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT, &|value| {
            (value.launchCompletionEvent.event, value.launchCompletionEvent.flags) = (event, flags);
        });
        assert_eq!([programmatic, completion].map(|status| status == CUDA_SUCCESS), [expected; 2]);
    }
    launch(cuda_sys::CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, &|value| value.sharedMemCarveout = 37)
        .result()?;
    Ok(unsafe { cuFuncSetAttribute(empty, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, 37) }.result()?)
}

#[test]
#[ignore = "needs a GPU"]
fn only_the_second_form_of_a_stream_memory_operation_works() -> Result {
    let _turn = gpu();
    let (value, stream) = (upload(&[0_u32])?, stream()?);
    assert_eq!(unsafe { v11_8::cuStreamWriteValue32(stream, value, 7, 0) }, CUDA_ERROR_NOT_SUPPORTED);
    unsafe { cuda_sys::cuStreamWriteValue32_v2(stream, value, 7, 0) }.result()?;
    assert_eq!(download::<u32>(value, 1)?, [7]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_pitch_counts_bytes_and_a_slices_height_counts_rows() -> Result {
    let _turn = gpu();
    let memory = upload(&[0_u16; 12])?;
    unsafe { cuMemsetD2D16(memory, 8, 7, 3, 2) }.result()?;
    assert_eq!(download::<u16>(memory, 8)?, [7, 7, 7, 0, 7, 7, 7, 0]);

    let mut copy = CUDA_MEMCPY3D { WidthInBytes: 2, Height: 1, Depth: 2, ..Default::default() };
    (copy.srcMemoryType, copy.srcHost) = (CU_MEMORYTYPE_HOST, from_ref(&[1_u16, 2]).cast());
    (copy.dstMemoryType, copy.dstDevice) = (CU_MEMORYTYPE_DEVICE, memory);
    (copy.srcPitch, copy.srcHeight, copy.dstPitch, copy.dstHeight) = (2, 1, 8, 2);
    unsafe { cuMemcpy3D(&copy) }.result()?;
    assert_eq!(download::<u16>(memory, 12)?, [1, 7, 7, 0, 7, 7, 7, 0, 2, 0, 0, 0]);
    Ok(())
}
