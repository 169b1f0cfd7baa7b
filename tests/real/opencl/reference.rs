//! What the reference says of OpenCL is true, where a wrong reading gives wrong numbers or a crash.

use crate::device::{kernel_of, on_each_platform, on_each_with, Gpu, TRIPLE};
use gpu_ffi::cl_sys::*;
use gpu_ffi::Version;
use std::ffi::c_void;
use std::mem::size_of_val;
use std::ptr::{from_mut, from_ref, null, null_mut};
use support::cl::{create, platforms, query, text};

#[test]
#[ignore = "needs an OpenCL device"]
fn a_local_argument_is_a_size_and_null() {
    on_each_platform(|gpu| unsafe {
        let source = c"kernel void run(global int *v, local int *room) {
            room[get_local_id(0)] = v[get_global_id(0)] + 1;
            v[get_global_id(0)] = room[get_local_id(0)];
        }";
        let kernel = kernel_of(gpu.build(gpu.source(source)?)?)?;
        check_status(clSetKernelArg(kernel, 1, 64, null()))?;
        assert_eq!(gpu.apply(kernel, &[1, 41])?, [2, 42]);
        Ok(())
    });
}

#[test]
#[ignore = "needs an OpenCL device"]
fn a_failed_build_has_a_log_and_the_size_of_a_text_counts_its_nul() {
    on_each_platform(|gpu| unsafe {
        let (program, device) = (gpu.source(c"kernel void run() { misspelt = 1; }")?, gpu.device.0);
        assert_eq!(clBuildProgram(program, 1, &device, null(), None, null_mut()), CL_BUILD_PROGRAM_FAILURE);
        let log =
            query(|room, value, size| clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, room, value, size))?;
        assert!(text(&log).contains("misspelt"));
        assert_eq!(gpu.device.info::<u8>(CL_DEVICE_NAME)?.last(), Some(&0));
        Ok(())
    });
}

#[test]
#[ignore = "needs an OpenCL device"]
fn a_platform_with_no_device_of_a_type_says_so() {
    let ask = |platform: support::cl::Platform| unsafe {
        clGetDeviceIDs(platform.0, CL_DEVICE_TYPE_CUSTOM, 0, null_mut(), &mut 0)
    };
    assert!(platforms().unwrap().into_iter().map(ask).any(|status| status == CL_DEVICE_NOT_FOUND));
}

fn is_pocl(gpu: &Gpu) -> support::Result<bool> {
    Ok(gpu.platform.text(CL_PLATFORM_NAME)? == "Portable Computing Language")
}

#[test]
#[ignore = "needs PoCL"]
fn a_sub_buffer_takes_the_address_of_a_region_whose_alignment_is_given_in_bits() {
    on_each_with("PoCL", is_pocl, |gpu| unsafe {
        let bytes = gpu.device.info::<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN)?[0] as usize / 8;
        let whole = gpu.buffer(&Vec::from_iter(0..4096_i32))?;
        let part = |origin| {
            let region = cl_buffer_region { origin, size: 8 };
            create(|status| clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, from_ref(&region).cast(), status))
        };
        assert_eq!(gpu.read::<i32>(part(bytes)?, 1)?, [bytes as i32 / 4]);
        let misaligned = part(bytes / 2).and_then(|part| gpu.read::<i32>(part, 1));
        assert_eq!(misaligned.unwrap_err().to_string(), "CL_MISALIGNED_SUB_BUFFER_OFFSET");
        Ok(())
    });
}

#[test]
#[ignore = "needs an OpenCL device"]
fn binaries_go_to_the_buffers_that_the_caller_lists() {
    on_each_platform(|gpu| unsafe {
        let program = gpu.build(gpu.source(TRIPLE)?)?;
        let sizes = query(|room, value, size| clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, room, value, size))?;
        let mut binaries = Vec::from_iter(sizes.iter().map(|&size| vec![0_u8; size]));
        let mut pointers = Vec::from_iter(binaries.iter_mut().map(|binary| binary.as_mut_ptr()));
        let room = size_of_val(&pointers[..]);
        check_status(clGetProgramInfo(program, CL_PROGRAM_BINARIES, room, pointers.as_mut_ptr().cast(), null_mut()))?;
        assert!(binaries[0].iter().any(|&byte| byte != 0));
        Ok(())
    });
}

#[test]
#[ignore = "needs PoCL"]
fn shared_virtual_memory_goes_in_place_of_an_arguments_pointer() {
    on_each_with("PoCL", is_pocl, |gpu| unsafe {
        let (kernel, memory, mut found) = (gpu.kernel(TRIPLE)?, clSVMAlloc(gpu.context, 0, 8, 0), [0_i32; 2]);
        check_status(clEnqueueSVMMemFill(gpu.queue, memory, from_ref(&7_i32).cast(), 4, 8, 0, null(), null_mut()))?;
        check_status(clSetKernelArgSVMPointer(kernel, 0, memory))?;
        gpu.launch(kernel, 2)?;
        let to = found.as_mut_ptr().cast();
        check_status(clEnqueueSVMMemcpy(gpu.queue, CL_BLOCKING, to, memory, 8, 0, null(), null_mut()))?;
        assert_eq!(found, [21; 2]);
        Ok(())
    });
}

#[test]
#[ignore = "needs PoCL"]
fn a_fill_takes_four_floats_and_an_images_region_counts_pixels() {
    on_each_with("PoCL", is_pocl, |gpu| unsafe {
        let format = cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNORM_INT8 };
        let (flags, mut pixels) = (CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, [[0_u8; 4]; 3]);
        let data = pixels.as_mut_ptr().cast();
        let image = create(|status| clCreateImage2D(gpu.context, flags, &format, 3, 1, 0, data, status))?;
        let (colour, origin, region) = ([1_f32, 0.0, 0.0, 1.0], [1, 0, 0], [1, 1, 1]);
        let (colour, origin, region) = (colour.as_ptr().cast(), origin.as_ptr(), region.as_ptr());
        check_status(clEnqueueFillImage(gpu.queue, image, colour, origin, region, 0, null(), null_mut()))?;
        let (origin, region) = ([0; 3].as_ptr(), [3, 1, 1].as_ptr());
        check_status(clEnqueueReadImage(
            gpu.queue,
            image,
            CL_BLOCKING,
            origin,
            region,
            0,
            0,
            data,
            0,
            null(),
            null_mut(),
        ))?;
        assert_eq!(pixels, [[0; 4], [255, 0, 0, 255], [0; 4]]);
        Ok(())
    });
}

#[test]
#[ignore = "needs PoCL"]
fn a_property_list_has_keys_with_their_values_and_ends_with_zero() {
    on_each_with("PoCL", is_pocl, |gpu| unsafe {
        let list = [CL_QUEUE_PROPERTIES.into(), CL_QUEUE_PROFILING_ENABLE, 0];
        let queue =
            create(|status| clCreateCommandQueueWithProperties(gpu.context, gpu.device.0, list.as_ptr(), status))?;
        let found =
            query::<u64>(|room, value, size| clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, room, value, size))?;
        assert_eq!(found, [CL_QUEUE_PROFILING_ENABLE]);

        let list = [CL_SAMPLER_FILTER_MODE.into(), CL_FILTER_LINEAR.into(), 0];
        let sampler = create(|status| clCreateSamplerWithProperties(gpu.context, list.as_ptr(), status))?;
        let found =
            query::<u32>(|room, value, size| clGetSamplerInfo(sampler, CL_SAMPLER_FILTER_MODE, room, value, size))?;
        assert_eq!(found, [CL_FILTER_LINEAR]);
        Ok(())
    });
}

#[test]
#[ignore = "needs PoCL"]
fn a_callback_takes_three_statuses_and_an_empty_wait_list_is_null() {
    extern "system" fn ignore(_: cl_event, _: cl_int, _: *mut c_void) {}
    on_each_with("PoCL", is_pocl, |gpu| unsafe {
        let mut event = null_mut();
        assert_eq!(clEnqueueMarkerWithWaitList(gpu.queue, 0, [].as_ptr(), &mut event), CL_INVALID_EVENT_WAIT_LIST);
        check_status(clEnqueueMarkerWithWaitList(gpu.queue, 0, null(), &mut event))?;
        let statuses = [CL_COMPLETE, CL_RUNNING, CL_SUBMITTED, CL_QUEUED];
        let answers = statuses.map(|status| clSetEventCallback(event, status, Some(ignore), null_mut()));
        assert_eq!(answers, [CL_SUCCESS, CL_SUCCESS, CL_SUCCESS, CL_INVALID_VALUE]);
        Ok(())
    });
}

#[test]
#[ignore = "needs PoCL"]
fn a_native_kernel_gets_a_copy_of_its_arguments_with_each_buffers_address() {
    #[repr(C)]
    struct Arguments {
        memory: *mut i32,
        value: i32,
    }
    unsafe extern "system" fn store(arguments: *mut c_void) {
        let arguments = &*arguments.cast::<Arguments>();
        *arguments.memory = arguments.value;
    }
    on_each_with("PoCL", is_pocl, |gpu| unsafe {
        let (buffer, mut arguments) = (gpu.buffer(&[0_i32])?, Arguments { memory: null_mut(), value: 7 });
        let (size, start) = (size_of_val(&arguments), from_mut(&mut arguments).cast::<c_void>());
        let places = &mut start.cast_const();
        check_status(clEnqueueNativeKernel(
            gpu.queue,
            Some(store),
            start,
            size,
            1,
            &buffer,
            places,
            0,
            null(),
            null_mut(),
        ))?;
        assert_eq!((gpu.read::<i32>(buffer, 1)?, arguments.memory), (vec![7], null_mut()));
        Ok(())
    });
}

#[test]
#[ignore = "needs an OpenCL device"]
fn each_platforms_versions_are_read() {
    on_each_platform(|gpu| {
        let of_device = [CL_DEVICE_VERSION, CL_DEVICE_OPENCL_C_VERSION].map(|name| gpu.device.text(name).unwrap());
        for text in [gpu.platform.text(CL_PLATFORM_VERSION)?].into_iter().chain(of_device) {
            assert!(parse_version(&text) >= Some(Version::new(1, 2)), "{text}");
        }
        Ok(())
    });
}
