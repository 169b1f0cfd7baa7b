//! Maps virtual memory, and runs a graph on it that fills it and then doubles it.

mod support;

use gpu_ffi::cuda_sys::v12_4::*;
use std::ptr::{from_mut, null, null_mut};
use support::cuda::{device_name, download, first_device, kernel, stream};
use support::Result;

const COUNT: u32 = 50_000;
const THREADS: u32 = 256;
const START: f32 = 1.5;

fn main() -> Result {
    let device = first_device().unwrap_or_else(|why| support::nothing_to_run_on(why));
    if !cuGraphAddNode::is_available() {
        support::nothing_to_run_on("this driver is older than CUDA 12.2");
    }
    // SAFETY: the range has room for `COUNT` floats, and stays mapped until they are read.
    let output = unsafe {
        let (values, size) = map(device, COUNT as usize * 4)?;
        let (graph, mut ready) = (fill_and_double(values)?, null_mut());
        cuGraphInstantiate(&mut ready, graph, 0).result()?;
        cuGraphLaunch(ready, stream()?).result()?;
        let output = download(values, COUNT as usize)?;
        cuGraphExecDestroy(ready).result()?;
        cuGraphDestroy(graph).result()?;
        cuMemUnmap(values, size).result()?;
        cuMemAddressFree(values, size).result()?;
        output
    };
    let place = format!("{}, with a graph and virtual memory", device_name(device)?);
    support::check_doubled(&vec![START; COUNT as usize], &output, &place)
}

/// A range of at least these bytes that the device can read and write, and its size.
unsafe fn map(device: CUdevice, bytes: usize) -> Result<(CUdeviceptr, usize)> {
    let location = CUmemLocation { type_: CU_MEM_LOCATION_TYPE_DEVICE, id: device, ..Default::default() };
    let properties = CUmemAllocationProp { type_: CU_MEM_ALLOCATION_TYPE_PINNED, location, ..Default::default() };
    let (mut granularity, mut memory, mut start) = (0, 0, 0);
    cuMemGetAllocationGranularity(&mut granularity, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM).result()?;
    let size = bytes.next_multiple_of(granularity);

    cuMemCreate(&mut memory, size, &properties, 0).result()?;
    cuMemAddressReserve(&mut start, size, 0, 0, 0).result()?;
    cuMemMap(start, size, 0, memory, 0).result()?;
    // The mapping keeps the memory alive.
    cuMemRelease(memory).result()?;
    let access = CUmemAccessDesc { location, flags: CU_MEM_ACCESS_FLAGS_PROT_READWRITE, ..Default::default() };
    cuMemSetAccess(start, size, &access, 1).result()?;
    Ok((start, size))
}

/// A graph of two nodes, of which the second waits for the first.
unsafe fn fill_and_double(mut values: CUdeviceptr) -> Result<CUgraph> {
    let (mut graph, mut context, mut filled, mut doubled) = (null_mut(), null_mut(), null_mut(), null_mut());
    cuGraphCreate(&mut graph, 0).result()?;
    cuCtxGetCurrent(&mut context).result()?;

    let mut fill = CUgraphNodeParams { type_: CU_GRAPH_NODE_TYPE_MEMSET, ..Default::default() };
    let memset = fill.memset_mut();
    (memset.dst, memset.ctx) = (values, context);
    (memset.value, memset.elementSize, memset.width, memset.height) = (START.to_bits(), 4, COUNT as usize, 1);
    cuGraphAddNode(&mut filled, graph, null(), 0, &mut fill).result()?;

    let mut count = COUNT;
    let mut arguments = [from_mut(&mut values).cast(), from_mut(&mut count).cast()];
    let mut double = CUgraphNodeParams { type_: CU_GRAPH_NODE_TYPE_KERNEL, ..Default::default() };
    let launch = double.kernel_mut();
    (launch.func, launch.kernelParams) = (kernel(c"double_all")?, arguments.as_mut_ptr());
    (launch.gridDimX, launch.gridDimY, launch.gridDimZ) = (COUNT.div_ceil(THREADS), 1, 1);
    (launch.blockDimX, launch.blockDimY, launch.blockDimZ) = (THREADS, 1, 1);
    cuGraphAddNode(&mut doubled, graph, &filled, 1, &mut double).result()?;
    Ok(graph)
}
