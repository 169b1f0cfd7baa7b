//! A real CUPTI, with no GPU. From CUDA 13 on, most of its calls need a driver.

use super::text;
use gpu_ffi::cupti_sys::*;
use gpu_ffi::Version;
use std::ffi::c_void;

#[test]
#[ignore = "needs CUPTI"]
fn it_tells_its_release_and_before_13_its_version_and_the_names_of_callbacks() {
    let release = load().unwrap().cuda_release().unwrap();
    assert_eq!(release.to_string(), std::env::var("GPU_FFI_TEST_RELEASE").expect("it names the pinned release"));
    if release == Version::new(13, 2) && gpu_ffi::cuda_sys::load().is_err() {
        assert!(load().unwrap().warnings().iter().any(|warning| warning.contains("no CUDA driver")));
        // SAFETY: the pointer is to a temporary.
        return assert_eq!(unsafe { cuptiGetVersion(&mut 0) }, CUPTI_ERROR_NOT_INITIALIZED);
    }
    let (mut name, mut version) = (std::ptr::null(), 0);
    // SAFETY: the pointers are to locals.
    unsafe {
        cuptiGetResultString(CUPTI_ERROR_INVALID_DEVICE, &mut name).result().unwrap();
        assert_eq!(text(name), "CUPTI_ERROR_INVALID_DEVICE");
        if release.major < 13 {
            cuptiGetVersion(&mut version).result().unwrap();
            assert_eq!(version, if release.major == 11 { v11::CUPTI_API_VERSION } else { v12::CUPTI_API_VERSION });
            cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuInit.0, &mut name).result().unwrap();
            assert_eq!(text(name), "cuInit");
        }
    }
}

#[test]
#[ignore = "needs CUPTI"]
fn it_accepts_the_default_size_of_a_subscribers_parameters() {
    unsafe extern "system" fn ignore(_: *mut c_void, _: CUpti_CallbackDomain, _: CUpti_CallbackId, _: *const c_void) {}
    let subscribe = |mut parameters| {
        // SAFETY: the pointers are to locals, and the callback reads nothing.
        unsafe { cuptiSubscribe_v2(&mut std::ptr::null_mut(), Some(ignore), std::ptr::null_mut(), &mut parameters) }
    };
    assert_eq!((CUpti_SubscriberParams::default().structSize, CUpti_SubscriberParams::ZEROED.structSize), (32, 0));
    // With no driver, only this release looks at the size before it fails.
    if load().unwrap().cuda_release() == Some(Version::new(13, 0)) {
        assert_eq!(subscribe(CUpti_SubscriberParams::ZEROED), CUPTI_ERROR_INVALID_PARAMETER);
    }
    assert_ne!(subscribe(CUpti_SubscriberParams::default()), CUPTI_ERROR_INVALID_PARAMETER);
}

#[test]
#[ignore = "needs CUPTI"]
fn the_profiler_names_its_chips_with_no_gpu_and_refuses_a_struct_with_no_size() {
    let release = load().unwrap().cuda_release().unwrap();
    let (mut chips, mut sizeless) = (Default::default(), CUpti_Profiler_Host_GetSupportedChips_Params::ZEROED);
    // SAFETY: the pointers are to locals, and the library gives as many names as it counts.
    unsafe {
        let statuses = [&mut chips, &mut sizeless].map(|parameters| cuptiProfilerHostGetSupportedChips(parameters));
        match (release.major, release.minor) {
            (11, _) => assert_eq!(statuses, [CUPTI_ERROR_API_NOT_IMPLEMENTED; 2]),
            (13, 2) if gpu_ffi::cuda_sys::load().is_err() => assert_eq!(statuses, [CUPTI_ERROR_NOT_INITIALIZED; 2]),
            // A C program gets the same.
            (13, 3..) if gpu_ffi::cuda_sys::load().is_err() => assert_eq!(statuses, [CUPTI_ERROR_UNKNOWN; 2]),
            _ => {
                assert_eq!(statuses, [CUPTI_SUCCESS, CUPTI_ERROR_INVALID_PARAMETER]);
                let names = std::slice::from_raw_parts(chips.ppChipNames, chips.numChips);
                assert!(names.iter().any(|&name| text(name) == "GH100"));
            }
        }
    }
}
