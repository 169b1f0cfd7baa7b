//! NVIDIA's extensions that only our own header declares, on NVIDIA's platform.

use crate::device::{on_each_with, set, Gpu, TRIPLE};
use gpu_ffi::cl_sys::*;
use std::ptr::{from_mut, from_ref, null, null_mut};
use support::cl::create;

#[test]
#[ignore = "needs NVIDIA's platform"]
fn a_kernel_works_on_a_pinned_buffer_of_the_host() {
    let has_it = |gpu: &Gpu| gpu.has_extension(c"cl_nv_create_buffer");
    on_each_with("cl_nv_create_buffer", has_it, |gpu| unsafe {
        let create_buffer = Extensions::for_device(gpu.device.0).clCreateBufferNV.unwrap();
        let flags_nv = CL_MEM_LOCATION_HOST_NV | CL_MEM_PINNED_NV;
        let buffer = create(|status| create_buffer(gpu.context, CL_MEM_READ_WRITE, flags_nv, 12, null_mut(), status))?;
        let values = [1_i32, 2, 3];
        check_status(clEnqueueWriteBuffer(
            gpu.queue,
            buffer,
            CL_BLOCKING,
            0,
            12,
            values.as_ptr().cast(),
            0,
            null(),
            null_mut(),
        ))?;

        let kernel = gpu.kernel(TRIPLE)?;
        set(kernel, 0, &buffer)?;
        gpu.launch(kernel, 3)?;
        assert_eq!(gpu.read::<i32>(buffer, 3)?, [3, 6, 9]);
        Ok(())
    });
}

#[test]
#[ignore = "needs NVIDIA's platform"]
fn a_kernel_keeps_its_preferred_size_of_local_memory() {
    let has_it = |gpu: &Gpu| gpu.has_extension(c"cl_nv_kernel_attribute");
    on_each_with("cl_nv_kernel_attribute", has_it, |gpu| unsafe {
        let (device, attribute) = (gpu.device.0, CL_KERNEL_PREFERRED_LOCAL_MEMORY_SIZE_NV);
        let (functions, kernel) = (Extensions::for_device(device), gpu.kernel(TRIPLE)?);
        let (set, get) = (functions.clSetKernelAttributeNV.unwrap(), functions.clGetKernelAttributeNV.unwrap());
        let set_percent = |percent: cl_uint| set(kernel, device, attribute, 4, from_ref(&percent).cast());
        check_status(set_percent(50))?;
        assert_eq!(set_percent(32768), CL_INVALID_ARG_VALUE);

        let (mut percent, mut size): (cl_uint, usize) = (0, 0);
        check_status(get(kernel, device, attribute, 4, from_mut(&mut percent).cast(), &mut size))?;
        assert_eq!(percent, 50);
        Ok(())
    });
}

#[test]
#[cfg(feature = "cuda")]
#[ignore = "needs NVIDIA's platform"]
fn the_queries_that_the_extensions_text_lacks_agree_with_the_cuda_driver() {
    use gpu_ffi::cuda_sys::*;
    let has_it = |gpu: &Gpu| gpu.has_extension(c"cl_nv_device_attribute_query");
    on_each_with("cl_nv_device_attribute_query", has_it, |gpu| {
        let device = support::cuda::first_device()?;
        for (query, attribute) in [
            (CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV, CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT),
            (CL_DEVICE_MAX_LOCAL_MEMORY_PER_SM_NV, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
            (CL_DEVICE_PCI_BUS_ID_NV, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID),
            (CL_DEVICE_PCI_SLOT_ID_NV, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID),
            (CL_DEVICE_PCI_DOMAIN_ID_NV, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID),
        ] {
            let mut expected = 0;
            unsafe { cuDeviceGetAttribute(&mut expected, attribute, device) }.result()?;
            assert_eq!(gpu.device.info::<cl_uint>(query)?, [expected as cl_uint], "{attribute:?}");
        }
        Ok(())
    });
}
