//! Doubles 50,000 floats in an OpenCL kernel, on a GPU where there is one.
//!
//! Its argument goes to the kernel's compiler. `-DOVERRUN` plants a write past the buffer, for a debugger to find.

mod support;

use gpu_ffi::cl_sys::*;
use std::ffi::{CStr, CString};
use std::mem::{size_of, size_of_val};
use std::ptr::{from_ref, null, null_mut};
use support::cl::{create, platforms, Device};
use support::Result;

const SOURCE: &CStr = c"kernel void double_all(global float *values) {
    values[get_global_id(0)] *= 2;
#ifdef OVERRUN
    if (get_global_id(0) == 0) values[get_global_size(0)] = 0;
#endif
}";

fn best_device() -> Result<Device> {
    let platforms = platforms()?;
    let of_kind = |kind| platforms.iter().find_map(|platform| platform.devices(kind).ok()?.first().copied());
    Ok(of_kind(CL_DEVICE_TYPE_GPU).or_else(|| of_kind(CL_DEVICE_TYPE_ALL)).ok_or("no OpenCL platform has a device")?)
}

fn main() -> Result {
    // With the feature `log`, RUST_LOG=gpu_ffi=trace shows the search and each call.
    #[cfg(feature = "log")]
    env_logger::init();

    let device = best_device().unwrap_or_else(|why| support::nothing_to_run_on(why));
    let options = CString::new(std::env::args().nth(1).unwrap_or_default())?;
    let input = support::floats();
    let mut values = input.clone();
    let (data, bytes) = (values.as_mut_ptr().cast(), size_of_val(&input[..]));

    // SAFETY: each handle comes from a call that succeeded, `data` has `bytes` bytes, and the read blocks.
    unsafe {
        let context = create(|status| clCreateContext(null(), 1, &device.0, None, null_mut(), status))?;
        // Deprecated, but the only way on platforms before 2.0, such as macOS.
        let queue = create(|status| clCreateCommandQueue(context, device.0, 0, status))?;
        let program = create(|status| clCreateProgramWithSource(context, 1, &mut SOURCE.as_ptr(), null(), status))?;
        check_status(clBuildProgram(program, 1, &device.0, options.as_ptr(), None, null_mut()))?;
        let kernel = create(|status| clCreateKernel(program, c"double_all".as_ptr(), status))?;
        let buffer =
            create(|status| clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes, data, status))?;

        check_status(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), from_ref(&buffer).cast()))?;
        check_status(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &input.len(), null(), 0, null(), null_mut()))?;
        check_status(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, data, 0, null(), null_mut()))?;

        check_status(clReleaseMemObject(buffer))?;
        check_status(clReleaseKernel(kernel))?;
        check_status(clReleaseProgram(program))?;
        check_status(clReleaseCommandQueue(queue))?;
        check_status(clReleaseContext(context))?;
    }
    support::check_doubled(&input, &values, &device.text(CL_DEVICE_NAME)?)
}
