use crate::device::{on_each_platform, wait_for_turn};
use gpu_ffi::cl_sys::*;
use support::cl::{platforms, Device, Platform};

fn lists(device: Device, extension: &str) -> bool {
    let platform = Platform(device.info::<usize>(CL_DEVICE_PLATFORM).unwrap()[0] as cl_platform_id);
    let lists = [device.text(CL_DEVICE_EXTENSIONS), platform.text(CL_PLATFORM_EXTENSIONS)].map(Result::unwrap);
    lists.join(" ").split_whitespace().any(|name| name == extension)
}

#[test]
#[ignore = "needs an OpenCL device"]
fn each_device_of_every_platform_gets_only_the_functions_that_it_lists() {
    let _turn = wait_for_turn();
    let devices = platforms().unwrap().into_iter().flat_map(|platform| platform.devices(CL_DEVICE_TYPE_ALL).unwrap());
    let all: Vec<_> = devices.map(|device| (device, unsafe { Extensions::for_device(device.0) })).collect();
    assert!(!all.is_empty());
    for (device, functions) in all {
        assert_eq!(functions.clSetContentSizeBufferPoCL.is_some(), lists(device, "cl_pocl_content_size"));
        // ICD loaders export these, and answer for them on any platform's behalf.
        assert_eq!(functions.clGetGLContextInfoKHR.is_some(), lists(device, "cl_khr_gl_sharing"));
        assert_eq!(functions.clCreateFromEGLImageKHR.is_some(), lists(device, "cl_khr_egl_image"));
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn a_platforms_table_has_no_function_that_none_of_its_devices_lists() {
    on_each_platform(|gpu| {
        let devices = gpu.platform.devices(CL_DEVICE_TYPE_ALL)?;
        let has_egl = devices.into_iter().any(|device| lists(device, "cl_khr_egl_image"));
        assert_eq!(unsafe { Extensions::new(gpu.platform.0) }.clCreateFromEGLImageKHR.is_some(), has_egl);
        Ok(())
    });
}

#[test]
#[ignore = "needs PoCL"]
fn command_buffers_of_another_version_are_withheld() {
    let has_another = |gpu: &crate::device::Gpu| {
        let entries = gpu.device.info::<cl_name_version>(CL_DEVICE_EXTENSIONS_WITH_VERSION)?;
        let is_it = |entry: &cl_name_version| unsafe { std::ffi::CStr::from_ptr(entry.name.as_ptr()) } == CL_KHR_COMMAND_BUFFER_EXTENSION_NAME;
        Ok(entries.iter().any(|entry| is_it(entry) && entry.version != CL_KHR_COMMAND_BUFFER_EXTENSION_VERSION))
    };
    crate::device::on_each_with("another version of cl_khr_command_buffer", has_another, |gpu| unsafe {
        assert!(!clGetExtensionFunctionAddressForPlatform(gpu.platform.0, c"clCommandCopyBufferKHR".as_ptr()).is_null());
        assert!(Extensions::for_device(gpu.device.0).clCommandCopyBufferKHR.is_none());
        assert!(Extensions::new(gpu.platform.0).clCommandCopyBufferKHR.is_none());
        Ok(())
    });
}
