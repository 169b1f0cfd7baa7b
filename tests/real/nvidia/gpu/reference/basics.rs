//! Launches, contexts, and the calls that most programs make.

use super::gpu;
use gpu_ffi::cublaslt_sys::*;
use gpu_ffi::cuda_sys::v12_4::*;
use std::ffi::c_void;
use std::ptr::{from_mut, from_ref, null, null_mut};
use std::sync::Barrier;
use support::cublaslt::{layout, operation};
use support::cuda::{download, kernel, stream, upload, PTX};
use support::Result;

pub fn one_block(threads: u32) -> CUlaunchConfig {
    let mut config = CUlaunchConfig::default();
    (config.gridDimX, config.gridDimY, config.gridDimZ) = (1, 1, 1);
    (config.blockDimX, config.blockDimY, config.blockDimZ) = (threads, 1, 1);
    config
}

#[test]
#[ignore = "needs a GPU"]
fn a_kernel_of_a_library_is_launched_by_a_cast_with_the_addresses_of_its_arguments() -> Result {
    let _turn = gpu();
    let (mut library, mut double) = (null_mut(), null_mut());
    let (mut values, mut count) = (upload(&[1_f32, 2.0])?, 2_u32);
    let mut arguments = [from_mut(&mut values).cast(), from_mut(&mut count).cast()];
    unsafe {
        cuLibraryLoadData(&mut library, PTX.as_ptr().cast(), null_mut(), null_mut(), 0, null_mut(), null_mut(), 0)
            .result()?;
        cuLibraryGetKernel(&mut double, library, c"double_all".as_ptr()).result()?;
        cuLaunchKernelEx(&one_block(2), double.cast(), arguments.as_mut_ptr(), null_mut()).result()?;
        cuLaunchKernel(double.cast(), 1, 1, 1, 2, 1, 1, 0, null_mut(), arguments.as_mut_ptr(), null_mut()).result()?;
    }
    assert_eq!(download::<f32>(values, 2)?, [4.0, 8.0]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_launch_needs_every_dimension_and_leave_for_more_than_48_kib() -> Result {
    let _turn = gpu();
    let empty = kernel(c"empty")?;
    let launch = |config| unsafe { cuLaunchKernelEx(&config, empty, null_mut(), null_mut()) };
    let with_shared = |bytes| launch(CUlaunchConfig { sharedMemBytes: bytes, ..one_block(1) });
    assert_eq!(launch(CUlaunchConfig { gridDimZ: 0, ..one_block(1) }), CUDA_ERROR_INVALID_VALUE);
    assert_eq!([with_shared(48 << 10), with_shared(64 << 10)], [CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE]);
    unsafe { cuFuncSetAttribute(empty, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 64 << 10) }.result()?;
    Ok(with_shared(64 << 10).result()?)
}

#[test]
#[ignore = "needs a GPU"]
fn not_ready_is_an_answer_and_an_event_without_timing_has_no_time() -> Result {
    static BOTH: Barrier = Barrier::new(2);
    extern "system" fn wait(_: *mut c_void) {
        BOTH.wait();
    }
    let _turn = gpu();
    let (stream, mut event) = (stream()?, null_mut());
    unsafe {
        cuEventCreate(&mut event, CU_EVENT_DISABLE_TIMING.0).result()?;
        cuLaunchHostFunc(stream, Some(wait), null_mut()).result()?;
        cuEventRecord(event, stream).result()?;
        let meanwhile = [cuStreamQuery(stream), cuEventQuery(event)];
        BOTH.wait();
        cuStreamSynchronize(stream).result()?;
        assert_eq!(
            [meanwhile, [cuStreamQuery(stream), cuEventQuery(event)]],
            [[CUDA_ERROR_NOT_READY; 2], [CUDA_SUCCESS; 2]]
        );
        assert_eq!(cuEventElapsedTime(&mut 0.0, event, event), CUDA_ERROR_INVALID_HANDLE);
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn ptx_ends_at_its_nul_and_a_number_stands_in_place_of_an_options_pointer() {
    let _turn = gpu();
    let runs_on = format!("{}and more\0", PTX.trim_end_matches('\0'));
    let mut log = [0_u8; 4096];
    let mut options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
    let mut values = [log.as_mut_ptr().cast(), log.len() as *mut c_void];
    let status = unsafe {
        cuModuleLoadDataEx(&mut null_mut(), runs_on.as_ptr().cast(), 2, options.as_mut_ptr(), values.as_mut_ptr())
    };
    assert_eq!(status, CUDA_ERROR_INVALID_PTX);
    assert!(String::from_utf8_lossy(&log).contains("error"));
}

#[test]
#[ignore = "needs a GPU"]
fn a_context_is_current_only_on_the_threads_that_set_it() {
    let _turn = gpu();
    let on_a_new_thread = || unsafe {
        let (mut primary, mut current) = (null_mut(), 1 as CUcontext);
        cuDevicePrimaryCtxRetain(&mut primary, 0).result().unwrap();
        assert_eq!((cuCtxGetCurrent(&mut current), current), (CUDA_SUCCESS, null_mut()));
        assert_eq!(cuMemAlloc(&mut 0, 16), CUDA_ERROR_INVALID_CONTEXT);
        cuCtxSetCurrent(primary).result().unwrap();
        assert_eq!([cuMemAlloc(&mut 0, 16), cuMemAlloc(&mut 0, 0)], [CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE]);
    };
    std::thread::spawn(on_a_new_thread).join().unwrap();
}

#[test]
#[ignore = "needs a GPU"]
fn virtual_memory_needs_its_granularity_and_then_access() -> Result {
    let _turn = gpu();
    let location = CUmemLocation { type_: CU_MEM_LOCATION_TYPE_DEVICE, ..Default::default() };
    let properties = CUmemAllocationProp { type_: CU_MEM_ALLOCATION_TYPE_PINNED, location, ..Default::default() };
    let access = CUmemAccessDesc { location, flags: CU_MEM_ACCESS_FLAGS_PROT_READWRITE, ..Default::default() };
    let (mut size, mut memory, mut start) = (0, 0, 0);
    unsafe {
        cuMemGetAllocationGranularity(&mut size, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM).result()?;
        assert_eq!(cuMemCreate(&mut memory, size + 4096, &properties, 0), CUDA_ERROR_INVALID_VALUE);
        assert_eq!(cuMemCreate(&mut memory, size, &Default::default(), 0), CUDA_ERROR_INVALID_VALUE);
        cuMemCreate(&mut memory, size, &properties, 0).result()?;
        cuMemAddressReserve(&mut start, size, 0, 0, 0).result()?;
        cuMemMap(start, size, 0, memory, 0).result()?;
        assert_eq!(cuMemcpyHtoD(start, from_ref(&0_u32).cast(), 4), CUDA_ERROR_INVALID_VALUE);
        cuMemSetAccess(start, size, &access, 1).result()?;
        Ok(cuMemcpyHtoD(start, from_ref(&0_u32).cast(), 4).result()?)
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_memset_counts_elements_and_the_legacy_stream_is_not_captured() -> Result {
    let _turn = gpu();
    let values = upload(&[0_u32; 4])?;
    unsafe { cuMemsetD32(values, 7, 3) }.result()?;
    assert_eq!(download::<u32>(values, 4)?, [7, 7, 7, 0]);
    let status = unsafe { cuStreamBeginCapture(null_mut(), CU_STREAM_CAPTURE_MODE_THREAD_LOCAL) };
    assert_eq!(status, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn only_the_query_of_several_attributes_accepts_unknown_memory() {
    let _turn = gpu();
    let (mut attribute, mut kind) = (CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 9_u32);
    let (unknown, mut room) = (from_ref(&0_u8) as CUdeviceptr, from_mut(&mut kind).cast());
    unsafe {
        assert_eq!(cuPointerGetAttribute(room, attribute, unknown), CUDA_ERROR_INVALID_VALUE);
        assert_eq!(cuPointerGetAttributes(1, &mut attribute, &mut room, unknown), CUDA_SUCCESS);
    }
    assert_eq!(kind, 0);
}

#[test]
#[ignore = "needs a GPU"]
fn cublaslt_wants_exact_sizes_stores_by_columns_and_says_when_it_has_no_algorithm() -> Result {
    let _turn = gpu();
    let (operation, floats, bytes) = (operation()?, layout(CUDA_R_32F, 64, 64)?, layout(CUDA_R_8U, 64, 64)?);
    let (mut handle, mut preference, mut order, bias) =
        (null_mut(), null_mut(), CUBLASLT_ORDER_ROW, [null::<f32>(); 2]);
    unsafe {
        let set = |size| {
            cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.as_ptr().cast(), size)
        };
        assert_eq!(
            [4, 8, 16].map(set),
            [CUBLAS_STATUS_INVALID_VALUE, CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_INVALID_VALUE]
        );
        cublasLtMatrixLayoutGetAttribute(floats, CUBLASLT_MATRIX_LAYOUT_ORDER, from_mut(&mut order).cast(), 4, &mut 0)
            .result()?;
        assert_eq!(order, CUBLASLT_ORDER_COL);

        cublasLtCreate(&mut handle).result()?;
        cublasLtMatmulPreferenceCreate(&mut preference).result()?;
        let (mut results, mut count) = ([cublasLtMatmulHeuristicResult_t::default(); 100], 0);
        let mut ask = |a| {
            cublasLtMatmulAlgoGetHeuristic(
                handle,
                operation,
                a,
                a,
                floats,
                floats,
                preference,
                100,
                results.as_mut_ptr(),
                &mut count,
            )
        };
        assert_eq!([ask(bytes), ask(floats)], [CUBLAS_STATUS_NOT_SUPPORTED, CUBLAS_STATUS_SUCCESS]);
        assert!((1..100).contains(&count));
    }
    Ok(())
}
