use crate::device::{kernel_of, on_each_platform, on_each_with, set, TRIPLE};
use gpu_ffi::cl_sys::*;
use std::mem::size_of;
use std::ptr::{from_mut, null, null_mut};
use support::cl::{create, query, text};

#[test]
#[ignore = "needs an OpenCL device"]
fn separately_compiled_programs_link_with_an_embedded_header() {
    on_each_platform(|gpu| unsafe {
        let header = gpu.source(c"int next(int value);")?;
        let parts = [
            gpu.source(c"#include \"next.h\"\nint next(int value) { return value + 1; }")?,
            gpu.source(c"#include \"next.h\"\nkernel void run(global int *v) { v[get_global_id(0)] = next(v[get_global_id(0)]); }")?,
        ];
        for part in parts {
            check_status(clCompileProgram(
                part,
                1,
                &gpu.device.0,
                null(),
                1,
                &header,
                &mut c"next.h".as_ptr(),
                None,
                null_mut(),
            ))?;
        }
        let linked = create(|status| {
            clLinkProgram(gpu.context, 1, &gpu.device.0, null(), 2, parts.as_ptr(), None, null_mut(), status)
        })?;
        assert_eq!(gpu.apply(kernel_of(linked)?, &[1, 41])?, [2, 42]);
        Ok(())
    });
}

#[test]
#[ignore = "needs an OpenCL device"]
fn a_programs_binary_loads_and_runs() {
    on_each_platform(|gpu| unsafe {
        let original = gpu.build(gpu.source(TRIPLE)?)?;
        let size =
            query::<usize>(|room, value, size| clGetProgramInfo(original, CL_PROGRAM_BINARY_SIZES, room, value, size))?
                [0];
        let mut binary = vec![0_u8; size];
        check_status(clGetProgramInfo(
            original,
            CL_PROGRAM_BINARIES,
            size_of::<usize>(),
            from_mut(&mut binary.as_mut_ptr()).cast(),
            null_mut(),
        ))?;
        let mut accepted = CL_INVALID_BINARY;
        let copy = create(|status| {
            clCreateProgramWithBinary(gpu.context, 1, &gpu.device.0, &size, &mut binary.as_ptr(), &mut accepted, status)
        })?;
        assert_eq!((accepted, gpu.apply(kernel_of(gpu.build(copy)?)?, &[2, 5])?), (CL_SUCCESS, vec![6, 15]));
        Ok(())
    });
}

#[test]
#[ignore = "needs an OpenCL device"]
fn a_failed_builds_log_names_the_fault() {
    on_each_platform(|gpu| unsafe {
        let program = gpu.source(c"kernel void run(global int *values) { values[0] = never_declared; }")?;
        assert_eq!(gpu.build(program).unwrap_err().to_string(), "CL_BUILD_PROGRAM_FAILURE");
        let info =
            |name| move |room, value, size| clGetProgramBuildInfo(program, gpu.device.0, name, room, value, size);
        assert_eq!(query::<cl_build_status>(info(CL_PROGRAM_BUILD_STATUS))?, [CL_BUILD_ERROR]);
        assert!(text(&query(info(CL_PROGRAM_BUILD_LOG))?).contains("never_declared"));
        Ok(())
    });
}

#[test]
#[ignore = "needs an OpenCL device"]
fn vectors_reach_a_kernel_by_value() {
    on_each_with(
        "cl_khr_fp64",
        |gpu| gpu.has_extension(CL_KHR_FP64_EXTENSION_NAME),
        |gpu| {
            let kernel = gpu.kernel(
            c"#pragma OPENCL EXTENSION cl_khr_fp64 : enable
            kernel void run(float3 a, double16 b, global double16 *out) { *out = b * (double)a.x + (double)(a.y * a.z); }",
        )?;
            let (lanes, out) =
                (std::array::from_fn::<f64, 16, _>(|lane| lane as f64), gpu.buffer(&[cl_double16::default()])?);
            set(kernel, 0, &cl_float3::from([2.0, 3.0, 0.5]))
                .and(set(kernel, 1, &cl_double16::from(lanes)))
                .and(set(kernel, 2, &out))?;
            gpu.launch(kernel, 1)?;
            assert_eq!(gpu.read::<cl_double16>(out, 1)?[0].s, lanes.map(|lane| lane * 2.0 + 1.5));
            Ok(())
        },
    );
}
