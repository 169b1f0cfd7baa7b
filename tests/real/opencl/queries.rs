use crate::device::{on_each_platform, Gpu, TRIPLE};
use gpu_ffi::cl_sys::*;
use std::ffi::c_void;
use std::mem::size_of;
use std::ptr::{null, null_mut};
use support::cl::{create, query};
use support::Result;

/// The platforms' own mistakes: the platform, the query, and the bytes that it gives.
const MISTAKES: &[(&str, cl_uint, usize)] = &[
    ("PoCL", CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, 4),
    ("CUDA", CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, 4),
    ("CUDA", CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, 14),
    ("CUDA", CL_QUEUE_DEVICE_DEFAULT, 4),
    ("CUDA", CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, 4),
];

/// Asks for the size of a query's answer.
type Ask<'a> = &'a dyn Fn(cl_uint, *mut usize) -> cl_int;

/// A table of queries, and a `clGet*Info` with its first arguments.
macro_rules! asking {
    ($table:ident, $function:ident($($object:expr),*)) => {
        (names::$table, &(|name, size| unsafe { $function($($object,)* name, 0, null_mut::<c_void>(), size) }) as Ask)
    };
}

fn image(gpu: &Gpu, format: &cl_image_format) -> Result<cl_mem> {
    let shape =
        cl_image_desc { image_type: CL_MEM_OBJECT_IMAGE2D, image_width: 4, image_height: 4, ..Default::default() };
    create(|status| unsafe { clCreateImage(gpu.context, CL_MEM_READ_ONLY, format, &shape, null_mut(), status) })
}

#[test]
#[ignore = "needs an OpenCL device"]
fn each_answer_has_a_size_that_fits_its_type() {
    on_each_platform(|gpu| {
        let (device, buffer, kernel) = (gpu.device.0, gpu.buffer(&[0_u8; 64])?, gpu.kernel(TRIPLE)?);
        let program = query::<usize>(|room, value, size| unsafe {
            clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, room, value, size)
        })?[0] as cl_program;
        let format = cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_FLOAT };
        let image = image(gpu, &format)?;
        let sampler = create(|status| unsafe {
            clCreateSampler(gpu.context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, status)
        })?;
        let mut event = null_mut();
        check_status(unsafe { clEnqueueMarkerWithWaitList(gpu.queue, 0, null(), &mut event) })?;
        check_status(unsafe { clFinish(gpu.queue) })?;
        let tables = [
            asking!(PLATFORM_INFO, clGetPlatformInfo(gpu.platform.0)),
            asking!(DEVICE_INFO, clGetDeviceInfo(device)),
            asking!(CONTEXT_INFO, clGetContextInfo(gpu.context)),
            asking!(COMMAND_QUEUE_INFO, clGetCommandQueueInfo(gpu.queue)),
            asking!(MEM_INFO, clGetMemObjectInfo(buffer)),
            asking!(IMAGE_INFO, clGetImageInfo(image)),
            asking!(SAMPLER_INFO, clGetSamplerInfo(sampler)),
            asking!(PROGRAM_INFO, clGetProgramInfo(program)),
            asking!(PROGRAM_BUILD_INFO, clGetProgramBuildInfo(program, device)),
            asking!(KERNEL_INFO, clGetKernelInfo(kernel)),
            asking!(KERNEL_ARG_INFO, clGetKernelArgInfo(kernel, 0)),
            asking!(KERNEL_WORK_GROUP_INFO, clGetKernelWorkGroupInfo(kernel, device)),
            asking!(EVENT_INFO, clGetEventInfo(event)),
            asking!(PROFILING_INFO, clGetEventProfilingInfo(event)),
        ];
        let platform = gpu.platform.text(CL_PLATFORM_VERSION)?;
        let (mut answered, mut misfits) = (0, Vec::new());
        for (table, ask) in tables {
            for &(number, name) in table {
                let (Some(ty), mut size) = (query_type(number), 0) else { continue };
                if ask(number, &mut size) != CL_SUCCESS {
                    continue;
                }
                answered += 1;
                let fits = if ty.is_array() { size % ty.element_size() == 0 } else { size == ty.element_size() };
                let is_known = MISTAKES
                    .iter()
                    .any(|&(whose, query, bytes)| platform.contains(whose) && (query, bytes) == (number, size));
                if !fits && !is_known {
                    misfits.push(format!("{name} has {size} bytes, and is {ty:?}"));
                }
            }
        }
        println!("{platform} answers {answered} queries");
        assert!(answered > 180 && misfits.is_empty(), "{platform}: {misfits:#?}");
        Ok(())
    });
}

#[test]
#[ignore = "needs an OpenCL device"]
fn a_formats_element_size_is_that_of_an_image_in_it() {
    on_each_platform(|gpu| {
        let (mut formats, mut count) = (vec![cl_image_format::default(); 512], 0);
        check_status(unsafe {
            clGetSupportedImageFormats(
                gpu.context,
                CL_MEM_READ_ONLY,
                CL_MEM_OBJECT_IMAGE2D,
                512,
                formats.as_mut_ptr(),
                &mut count,
            )
        })?;
        let mut differences = Vec::new();
        for format in &formats[..count as usize] {
            let (image, mut size) = (image(gpu, format)?, 0_usize);
            let value = std::ptr::from_mut(&mut size).cast();
            check_status(unsafe {
                clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, size_of::<usize>(), value, null_mut())
            })?;
            if format.element_size() != Some(size) {
                differences.push(format!("{format:x?} has {size} bytes, and we say {:?}", format.element_size()));
            }
        }
        println!("{} has {count} formats", gpu.platform.text(CL_PLATFORM_VERSION)?);
        assert!(count > 10 && differences.is_empty(), "{differences:#?}");
        Ok(())
    });
}
