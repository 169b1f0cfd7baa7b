use crate::device::{on_each_platform, on_each_with, set, Gpu, TRIPLE};
use gpu_ffi::cl_sys::*;
use std::ptr::{from_ref, null, null_mut};
use support::cl::{create, query};

#[test]
#[ignore = "needs an OpenCL device"]
fn a_sub_buffer_is_a_window_on_its_parent() {
    on_each_platform(|gpu| unsafe {
        let origin = gpu.device.info::<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN)?[0] as usize / 8;
        let first = origin / 4;
        let parent = gpu.buffer(&vec![1_i32; first + 4])?;
        let region = cl_buffer_region { origin, size: 8 };
        let window = create(|status| {
            clCreateSubBuffer(parent, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, from_ref(&region).cast(), status)
        })?;
        assert_eq!(
            query::<usize>(|room, value, size| clGetMemObjectInfo(window, CL_MEM_OFFSET, room, value, size))?,
            [origin]
        );
        let kernel = gpu.kernel(TRIPLE)?;
        set(kernel, 0, &window)?;
        gpu.launch(kernel, 2)?;
        assert_eq!(gpu.read::<i32>(parent, first + 4)?[first - 1..], [1, 3, 3, 1, 1]);
        Ok(())
    });
}

#[test]
#[ignore = "needs an OpenCL device"]
fn a_rectangle_is_written_and_read_in_place() {
    on_each_platform(|gpu| unsafe {
        let grid = gpu.buffer(&[0_u8; 16])?;
        let (at, zero, size, mut back) = ([1, 2, 0], [0; 3], [2, 2, 1], [0_u8; 4]);
        let (at, zero, size, block) = (at.as_ptr(), zero.as_ptr(), size.as_ptr(), [1_u8, 2, 3, 4]);
        check_status(clEnqueueWriteBufferRect(
            gpu.queue,
            grid,
            CL_TRUE,
            at,
            zero,
            size,
            4,
            0,
            2,
            0,
            block.as_ptr().cast(),
            0,
            null(),
            null_mut(),
        ))?;
        assert_eq!(gpu.read::<u8>(grid, 16)?[8..], [0, 1, 2, 0, 0, 3, 4, 0]);
        check_status(clEnqueueReadBufferRect(
            gpu.queue,
            grid,
            CL_TRUE,
            at,
            zero,
            size,
            4,
            0,
            2,
            0,
            back.as_mut_ptr().cast(),
            0,
            null(),
            null_mut(),
        ))?;
        assert_eq!(back, block);
        Ok(())
    });
}

#[test]
#[ignore = "needs an OpenCL device"]
fn a_fill_shows_in_a_mapping_and_a_mapped_write_in_the_buffer() {
    on_each_platform(|gpu| unsafe {
        let buffer = gpu.buffer(&[0_i32; 4])?;
        check_status(clEnqueueFillBuffer(gpu.queue, buffer, from_ref(&7_i32).cast(), 4, 4, 8, 0, null(), null_mut()))?;
        let mapped = create(|status| {
            clEnqueueMapBuffer(
                gpu.queue,
                buffer,
                CL_TRUE,
                CL_MAP_READ | CL_MAP_WRITE,
                0,
                16,
                0,
                null(),
                null_mut(),
                status,
            )
        })?;
        assert_eq!(mapped.cast::<[i32; 4]>().replace([4, 3, 2, 1]), [0, 7, 7, 0]);
        check_status(clEnqueueUnmapMemObject(gpu.queue, buffer, mapped, 0, null(), null_mut()))?;
        assert_eq!(gpu.read::<i32>(buffer, 4)?, [4, 3, 2, 1]);
        Ok(())
    });
}

#[test]
#[ignore = "needs an OpenCL device"]
fn a_sampler_reads_an_image_and_clamps_at_its_edge() {
    let has_images = |gpu: &Gpu| Ok(gpu.device.info::<cl_bool>(CL_DEVICE_IMAGE_SUPPORT)? == [CL_TRUE]);
    on_each_with("images", has_images, |gpu| unsafe {
        let format = cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_FLOAT };
        let shape =
            cl_image_desc { image_type: CL_MEM_OBJECT_IMAGE2D, image_width: 3, image_height: 2, ..Default::default() };
        let mut pixels = [0., 1., 2., 3., 4., 5.].map(|at| cl_float4::from([at, at + 0.25, at + 0.5, 1.0]));
        let (flags, data) = (CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, pixels.as_mut_ptr().cast());
        let image = create(|status| clCreateImage(gpu.context, flags, &format, &shape, data, status))?;
        assert_eq!(query::<usize>(|room, value, size| clGetImageInfo(image, CL_IMAGE_HEIGHT, room, value, size))?, [2]);
        let sampler = create(|status| {
            clCreateSampler(gpu.context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, status)
        })?;
        let kernel = gpu.kernel(
            c"kernel void run(read_only image2d_t image, sampler_t sampler, global float4 *out) {
                int x = get_global_id(0);
                out[x] = read_imagef(image, sampler, (int2)(x, 1));
            }",
        )?;
        let out = gpu.buffer(&[cl_float4::default(); 4])?;
        set(kernel, 0, &image).and(set(kernel, 1, &sampler)).and(set(kernel, 2, &out))?;
        gpu.launch(kernel, 4)?;
        assert_eq!(gpu.read::<cl_float4>(out, 4)?, [pixels[3], pixels[4], pixels[5], pixels[5]]);
        Ok(())
    });
}

#[test]
#[ignore = "needs an OpenCL device"]
fn a_kernel_works_on_shared_virtual_memory() {
    let has_svm = |gpu: &Gpu| {
        let capabilities = gpu.device.info::<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES);
        Ok(capabilities.is_ok_and(|bits| bits[0] & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER != 0))
    };
    on_each_with("SVM", has_svm, |gpu| unsafe {
        let (memory, mut values) = (clSVMAlloc(gpu.context, CL_MEM_READ_WRITE, 12, 0), [1_i32, 2, 3]);
        assert!(!memory.is_null());
        check_status(clEnqueueSVMMemcpy(
            gpu.queue,
            CL_TRUE,
            memory,
            values.as_ptr().cast(),
            12,
            0,
            null(),
            null_mut(),
        ))?;
        let kernel = gpu.kernel(TRIPLE)?;
        check_status(clSetKernelArgSVMPointer(kernel, 0, memory))?;
        gpu.launch(kernel, 3)?;
        check_status(clEnqueueSVMMemcpy(
            gpu.queue,
            CL_TRUE,
            values.as_mut_ptr().cast(),
            memory,
            12,
            0,
            null(),
            null_mut(),
        ))?;
        assert_eq!(values, [3, 6, 9]);
        clSVMFree(gpu.context, memory);
        Ok(())
    });
}
