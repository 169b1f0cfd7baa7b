use super::gpu;
use gpu_ffi::cuda_sys::{self, v11_8, v12_9, v13_0, v13_0::*};
use std::ffi::c_void;
use std::ptr::{from_mut, from_ref, null, null_mut};
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use support::cuda::{download, kernel, stream, upload};
use support::Result;

/// Gives `launch` the kernel and its arguments, and checks how often it doubled three floats.
fn doubles(times: i32, launch: impl FnOnce(CUfunction, *mut *mut c_void) -> Result) -> Result {
    let (mut values, mut count) = (upload(&[1.0_f32, 2.0, 3.0, 4.0])?, 3_u32);
    launch(kernel(c"double_all")?, [from_mut(&mut values).cast(), from_mut(&mut count).cast()].as_mut_ptr())?;
    let factor = 2_f32.powi(times);
    assert_eq!(download::<f32>(values, 4)?, [factor, 2.0 * factor, 3.0 * factor, 4.0]);
    Ok(())
}

const FIRST_DEVICE: fn() -> CUmemLocation =
    || CUmemLocation { type_: CU_MEM_LOCATION_TYPE_DEVICE, id: 0, ..Default::default() };

#[test]
#[ignore = "needs a GPU"]
fn one_binary_creates_a_context_through_three_releases() -> Result {
    let _turn = gpu();
    let ways: [fn(&mut CUcontext) -> CUresult; 3] = [
        |context| unsafe { v11_8::cuCtxCreate(context, 0, 0) },
        |context| unsafe { v12_9::cuCtxCreate(context, 0, 0) },
        |context| unsafe { v13_0::cuCtxCreate(context, &mut CUctxCreateParams::default(), 0, 0) },
    ];
    for create in ways {
        let (mut context, mut current) = (null_mut(), null_mut());
        create(&mut context).result()?;
        unsafe { cuCtxGetCurrent(&mut current) }.result()?;
        assert!(!context.is_null() && current == context);
        doubles(1, |function, arguments| {
            Ok(unsafe { cuLaunchKernel(function, 1, 1, 1, 32, 1, 1, 0, null_mut(), arguments, null_mut()) }.result()?)
        })?;
        unsafe { cuCtxDestroy(context) }.result()?;
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_kernel_launches_through_ptsz_and_through_a_configuration() -> Result {
    let _turn = gpu();
    doubles(2, |function, arguments| unsafe {
        cuLaunchKernel_ptsz(function, 1, 1, 1, 32, 1, 1, 0, null_mut(), arguments, null_mut()).result()?;
        let mut priority = CUlaunchAttribute { id: CU_LAUNCH_ATTRIBUTE_PRIORITY, ..Default::default() };
        priority.value.priority = -1;
        let grid = CUlaunchConfig {
            gridDimX: 2,
            gridDimY: 1,
            gridDimZ: 1,
            blockDimX: 2,
            blockDimY: 1,
            blockDimZ: 1,
            ..Default::default()
        };
        let config = CUlaunchConfig { hStream: CU_STREAM_PER_THREAD, attrs: &mut priority, numAttrs: 1, ..grid };
        Ok(cuLaunchKernelEx(&config, function, arguments, null_mut()).result()?)
    })
}

#[test]
#[ignore = "needs a GPU"]
fn a_graph_runs_nodes_from_three_generations_of_parameters() -> Result {
    let _turn = gpu();
    doubles(3, |func, arguments| unsafe {
        macro_rules! parameters {
            ($ty:path) => {{
                use $ty as Parameters;
                Parameters {
                    func,
                    gridDimX: 1,
                    gridDimY: 1,
                    gridDimZ: 1,
                    blockDimX: 32,
                    blockDimY: 1,
                    blockDimZ: 1,
                    kernelParams: arguments,
                    ..Default::default()
                }
            }};
        }
        let (mut graph, mut first, mut second, mut third, mut ready) =
            (null_mut(), null_mut(), null_mut(), null_mut(), null_mut());
        cuGraphCreate(&mut graph, 0).result()?;
        v11_8::cuGraphAddKernelNode(&mut first, graph, null(), 0, &parameters!(v11_8::CUDA_KERNEL_NODE_PARAMS))
            .result()?;
        cuGraphAddKernelNode(&mut second, graph, &first, 1, &parameters!(v13_0::CUDA_KERNEL_NODE_PARAMS)).result()?;
        let mut node = CUgraphNodeParams { type_: CU_GRAPH_NODE_TYPE_KERNEL, ..Default::default() };
        *node.kernel_mut() = parameters!(v13_0::CUDA_KERNEL_NODE_PARAMS_v3);
        cuGraphAddNode(&mut third, graph, &second, null(), 1, &mut node).result()?;
        cuGraphInstantiate(&mut ready, graph, 0).result()?;
        Ok(cuGraphLaunch(ready, stream()?).result()?)
    })
}

#[test]
#[ignore = "needs a GPU"]
fn a_pool_allocates_in_stream_order() -> Result {
    let _turn = gpu();
    let properties =
        CUmemPoolProps { allocType: CU_MEM_ALLOCATION_TYPE_PINNED, location: FIRST_DEVICE(), ..Default::default() };
    let (stream, mut pool, mut memory, mut used) = (stream()?, null_mut(), 0, 0_u64);
    unsafe {
        cuMemPoolCreate(&mut pool, &properties).result()?;
        cuMemAllocFromPoolAsync(&mut memory, 4096, pool, stream).result()?;
        cuMemsetD32Async(memory, 7, 1024, stream).result()?;
        cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, from_mut(&mut used).cast()).result()?;
        assert_eq!((used, download::<u32>(memory, 1024)?), (4096, vec![7; 1024]));
        cuMemFreeAsync(memory, stream).result()?;
        Ok(cuMemPoolDestroy(pool).result()?)
    }
}

#[test]
#[ignore = "needs a GPU"]
fn virtual_memory_shows_one_allocation_at_two_addresses() -> Result {
    let _turn = gpu();
    let properties =
        CUmemAllocationProp { type_: CU_MEM_ALLOCATION_TYPE_PINNED, location: FIRST_DEVICE(), ..Default::default() };
    let access =
        CUmemAccessDesc { location: FIRST_DEVICE(), flags: CU_MEM_ACCESS_FLAGS_PROT_READWRITE, ..Default::default() };
    let (mut page, mut allocation, mut start) = (0, 0, 0);
    unsafe {
        cuMemGetAllocationGranularity(&mut page, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM).result()?;
        cuMemCreate(&mut allocation, page, &properties, 0).result()?;
        cuMemAddressReserve(&mut start, 2 * page, 0, 0, 0).result()?;
        for address in [start, start + page as u64] {
            cuMemMap(address, page, 0, allocation, 0).result()?;
        }
        cuMemSetAccess(start, 2 * page, &access, 1).result()?;
        cuMemsetD8(start, 9, 4).result()?;
    }
    assert_eq!(download::<u8>(start + page as u64, 4)?, [9; 4]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn events_bracket_a_host_callback() -> Result {
    /// # Safety
    ///
    /// `calls` points at an `AtomicU32`.
    unsafe extern "system" fn count(calls: *mut c_void) {
        std::thread::sleep(std::time::Duration::from_millis(2));
        (*calls.cast::<AtomicU32>()).fetch_add(1, SeqCst);
    }
    let _turn = gpu();
    let (stream, calls, mut before, mut after, mut milliseconds) =
        (stream()?, AtomicU32::new(0), null_mut(), null_mut(), 0.0);
    unsafe {
        cuEventCreate(&mut before, CU_EVENT_DEFAULT.0).result()?;
        cuEventCreate(&mut after, CU_EVENT_BLOCKING_SYNC.0).result()?;
        cuEventRecord(before, stream).result()?;
        cuLaunchHostFunc(stream, Some(count), from_ref(&calls).cast_mut().cast()).result()?;
        cuEventRecord(after, stream).result()?;
        cuEventSynchronize(after).result()?;
        cuEventElapsedTime(&mut milliseconds, before, after).result()?;
    }
    assert!(calls.load(SeqCst) == 1 && milliseconds > 0.0, "{calls:?} calls in {milliseconds} ms");
    Ok(())
}

#[test]
#[ignore = "needs a GPU, and a driver older than 13.5"]
fn the_driver_has_its_own_releases_symbols_and_refuses_newer_ones() -> Result {
    let _turn = gpu();
    let mut number = 0;
    unsafe { cuDriverGetVersion(&mut number) }.result()?;
    let driver = Version::new(number as u32 / 1000, number as u32 % 1000 / 10);
    let missing: Vec<_> =
        Symbol::ALL.iter().filter(|symbol| symbol.since() <= driver && !symbol.is_available()).collect();
    // These are for Windows and for Tegra.
    let elsewhere = [&Symbol::cuWGLGetDevice, &Symbol::cuEventCreateFromEGLSync];
    assert!(missing.iter().all(|symbol| elsewhere.contains(symbol) || symbol.name().contains("D3D")), "{missing:?}");
    assert_eq!(unsafe { cuD3D11GetDevice(&mut 0, null_mut()) }, CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER);

    assert_eq!(Symbol::cuFabricCpyBatchAsync.since(), Version::new(13, 5));
    assert_eq!(
        unsafe { cuda_sys::cuFabricCpyBatchAsync(0, null_mut(), 0, null_mut()) },
        CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER
    );
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn the_profiler_and_opengl_functions_reach_the_driver() -> Result {
    let _turn = gpu();
    unsafe {
        cuProfilerStart().result()?;
        cuProfilerStop().result()?;
        // This thread has no OpenGL context, which only the driver can know.
        let status = cuGLGetDevices(&mut 0, &mut 0, 1, CU_GL_DEVICE_LIST_ALL);
        assert!(matches!(status, CUDA_ERROR_INVALID_GRAPHICS_CONTEXT | CUDA_ERROR_OPERATING_SYSTEM), "{status}");
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn one_name_at_two_versions_gives_two_functions_of_their_own_types() -> Result {
    let _turn = gpu();
    let address = |version| {
        let mut found = null_mut();
        unsafe { cuGetProcAddress(c"cuGraphGetEdges".as_ptr(), &mut found, version, 0, null_mut()) }
            .result()
            .map(|()| found)
    };
    let (old, new) = (address(10000)?, address(12030)?);
    assert!(!old.is_null() && !new.is_null() && old != new);
    let (mut graph, mut nodes, mut from, mut to) = (null_mut(), [null_mut(); 2], null_mut(), null_mut());
    let (mut data, mut counts) = (CUgraphEdgeData { type_: 0xFF, ..CUgraphEdgeData::ZEROED }, [1, 1]);
    unsafe {
        let old = std::mem::transmute::<*mut c_void, PFN_cuGraphGetEdges_v10000>(old);
        let new = std::mem::transmute::<*mut c_void, PFN_cuGraphGetEdges_v12030>(new);
        cuGraphCreate(&mut graph, 0).result()?;
        cuGraphAddEmptyNode(&mut nodes[0], graph, null(), 0).result()?;
        cuGraphAddEmptyNode(&mut nodes[1], graph, &{ nodes[0] }, 1).result()?;
        old(graph, &mut from, &mut to, &mut counts[0]).result()?;
        assert_eq!([from, to], nodes);
        new(graph, &mut to, &mut from, &mut data, &mut counts[1]).result()?;
    }
    assert_eq!(([to, from], counts, data.type_), (nodes, [1, 1], 0));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn the_driver_has_the_egl_and_vdpau_functions() {
    assert!(cuGraphicsEGLRegisterImage::is_available() && cuVDPAUCtxCreate::is_available());
}
