//! NVML comes with the driver, and some of its numbers and structs depend on that driver's major.

use gpu_ffi::nvml_sys::{self, *};
use harness::{in_own_process, Machine};
use std::ffi::{c_char, c_uint, c_void, CStr};
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

#[test]
#[cfg(target_os = "linux")]
fn it_is_found_where_the_driver_is_and_never_as_the_toolkits_stub() {
    let setup = |machine: &mut Machine| {
        machine.install("nvml", "first/libnvidia-ml.so");
        machine.install("nvml", "root/usr/lib/wsl/lib/libnvidia-ml.so.1");
    };
    in_own_process(setup, |machine| {
        assert_eq!(load().unwrap().path().unwrap(), machine.path("root/usr/lib/wsl/lib/libnvidia-ml.so.1"));
    });
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_driver_the_error_says_so() {
    in_own_process(
        |_| {},
        |_| {
            let error = load().unwrap_err().to_string();
            assert!(error.starts_with("NVML was not found. It comes with NVIDIA's driver"), "{error}");
            // SAFETY: it has no conditions.
            assert_eq!((unsafe { nvmlInit() }, driver_major()), (NVML_ERROR_LIBRARY_NOT_FOUND, None));
        },
    );
}

static VERSION: OnceLock<&CStr> = OnceLock::new();

unsafe extern "system" fn version(text: *mut c_char, _: c_uint) -> nvmlReturn_t {
    let version = VERSION.get().unwrap();
    text.copy_from(version.as_ptr(), version.count_bytes() + 1);
    NVML_SUCCESS
}

/// Gives back the struct's version as its status.
unsafe extern "system" fn fabric(_: nvmlDevice_t, info: *mut c_uint) -> nvmlReturn_t {
    nvmlReturn_t(*info)
}

#[test]
fn each_driver_gets_the_module_and_the_struct_of_its_major() {
    for (text, major) in [(c"12.575.57.08", 12), (c"13.580.95.05", 13), (c"14.700.1", 13)] {
        let resolver = |name: &str| match name {
            "nvmlSystemGetNVMLVersion" => version as *const c_void,
            "nvmlDeviceGetGpuFabricInfoV" => fabric as *const c_void,
            _ => null(),
        };
        // SAFETY: the fakes have their exports' shapes.
        in_own_process(
            |_: &mut Machine| {},
            |_| unsafe {
                VERSION.set(text).unwrap();
                nvml_sys::load_with(resolver).unwrap();
                assert_eq!(driver_major(), Some(major));
                let seen = [
                    v12::nvmlDeviceGetGpuFabricInfoV(null_mut(), &mut Default::default()).0,
                    v13::nvmlDeviceGetGpuFabricInfoV(null_mut(), &mut Default::default()).0,
                ];
                let withheld = NVML_ERROR_FUNCTION_NOT_FOUND.0;
                assert_eq!(
                    seen,
                    if major == 12 { [nvmlGpuFabricInfo_v2, withheld] } else { [withheld, nvmlGpuFabricInfo_v3] }
                );
            },
        );
    }
}
