//! What our notes in the reference say of OpenCL is true.

use crate::device::{kernel_of, on_each_platform};
use gpu_ffi::cl_sys::*;
use std::ptr::{null, null_mut};
use support::cl::{check, platforms, query, text};

#[test]
#[ignore = "needs an OpenCL device"]
fn a_local_argument_is_a_size_and_null() {
    on_each_platform(|gpu| unsafe {
        let source = c"kernel void run(global int *v, local int *room) {
            room[get_local_id(0)] = v[get_global_id(0)] + 1;
            v[get_global_id(0)] = room[get_local_id(0)];
        }";
        let kernel = kernel_of(gpu.build(gpu.source(source)?)?)?;
        check(clSetKernelArg(kernel, 1, 64, null()))?;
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
