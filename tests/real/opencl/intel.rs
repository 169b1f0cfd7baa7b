//! A vendor's extension, on the platforms that have it.

use crate::device::{on_each_with, Gpu, TRIPLE};
use gpu_ffi::cl_sys::*;
use std::ptr::{null, null_mut};
use support::cl::{create, query};

#[test]
#[ignore = "needs Intel's runtime"]
fn a_kernel_works_on_unified_shared_memory() {
    let has_it = |gpu: &Gpu| gpu.has_extension(CL_INTEL_UNIFIED_SHARED_MEMORY_EXTENSION_NAME);
    on_each_with("cl_intel_unified_shared_memory", has_it, |gpu| unsafe {
        let functions = Extensions::for_device(gpu.device.0);
        let allocate = functions.clSharedMemAllocINTEL.unwrap();
        let memory = create(|status| allocate(gpu.context, gpu.device.0, null(), 12, 0, status))?;
        memory.cast::<[i32; 3]>().write([1, 2, 3]);

        let kernel = gpu.kernel(TRIPLE)?;
        check_status(functions.clSetKernelArgMemPointerINTEL.unwrap()(kernel, 0, memory))?;
        check_status(clEnqueueNDRangeKernel(gpu.queue, kernel, 1, null(), &3, null(), 0, null(), null_mut()))?;
        check_status(clFinish(gpu.queue))?;
        assert_eq!(memory.cast::<[i32; 3]>().read(), [3, 6, 9]);

        let describe = functions.clGetMemAllocInfoINTEL.unwrap();
        let kind = query::<cl_uint>(|room, value, size| {
            describe(gpu.context, memory, CL_MEM_ALLOC_TYPE_INTEL, room, value, size)
        });
        assert_eq!(kind?, [CL_MEM_TYPE_SHARED_INTEL]);
        Ok(check_status(functions.clMemBlockingFreeINTEL.unwrap()(gpu.context, memory))?)
    });
}
