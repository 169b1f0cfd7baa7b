use crate::device::{on_each_with, Gpu, TRIPLE};
use gpu_ffi::cl_sys::*;
use std::process::Command;
use std::ptr::{null, null_mut};
use support::cl::Device;

#[test]
#[ignore = "needs an OpenCL device"]
fn a_sub_device_has_its_share_and_runs_a_kernel() {
    let can_split = |gpu: &Gpu| {
        let ways = gpu.device.info::<cl_device_partition_property>(CL_DEVICE_PARTITION_PROPERTIES)?;
        Ok(ways.contains(&CL_DEVICE_PARTITION_BY_COUNTS))
    };
    on_each_with("sub-devices", can_split, |gpu| {
        let (counts, mut part) =
            ([CL_DEVICE_PARTITION_BY_COUNTS, 1, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0], Device(null_mut()));
        check_status(unsafe { clCreateSubDevices(gpu.device.0, counts.as_ptr(), 1, &mut part.0, null_mut()) })?;
        assert_eq!(part.info::<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS)?, [1]);
        assert_eq!(part.info::<usize>(CL_DEVICE_PARENT_DEVICE)?, [gpu.device.0 as usize]);
        let gpu = Gpu::new(gpu.platform, part)?;
        assert_eq!(gpu.apply(gpu.kernel(TRIPLE)?, &[4])?, [12]);
        Ok(())
    });
}

#[test]
#[ignore = "needs PoCL"]
fn an_extension_that_the_loader_does_not_export_is_called() {
    on_each_with(
        "cl_pocl_content_size",
        |gpu| gpu.has_extension(CL_POCL_CONTENT_SIZE_EXTENSION_NAME),
        |gpu| unsafe {
            let limit_content = Extensions::new(gpu.platform.0).clSetContentSizeBufferPoCL.unwrap();
            let (from, to) = (gpu.buffer(&[1_u8, 2, 3, 4])?, gpu.buffer(&[0_u8; 4])?);
            check_status(limit_content(from, gpu.buffer(&[2_u64])?))?;
            check_status(clEnqueueCopyBuffer(gpu.queue, from, to, 0, 0, 4, 0, null(), null_mut()))?;
            assert_eq!(gpu.read::<u8>(to, 4)?, [1, 2, 0, 0]);
            Ok(())
        },
    );
}

#[test]
#[ignore = "needs an ICD loader that reads OCL_ICD_VENDORS"]
fn with_no_icd_installed_there_are_no_platforms() {
    if std::env::var_os("GPU_FFI_TEST_CASE").is_some() {
        load().unwrap();
        let mut count = 7;
        let status = unsafe { clGetPlatformIDs(0, null_mut(), &mut count) };
        return println!("status {status}, {count} platforms");
    }
    let empty = std::env::temp_dir().join(format!("gpu-ffi-no-icd-{}", std::process::id()));
    std::fs::create_dir(&empty).unwrap();
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["with_no_icd_installed", "--ignored", "--nocapture"]).env("GPU_FFI_TEST_CASE", "1");
    let output = child.env("OCL_ICD_VENDORS", &empty).env_remove("OCL_ICD_FILENAMES").output().unwrap();
    std::fs::remove_dir(empty).unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("status -1001, 0 platforms"), "{output:?}");
}
