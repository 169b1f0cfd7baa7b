//! A function is unavailable on the releases that have it in another shape than we declare, and only on those.

use harness::in_own_process;

#[test]
fn cufft_has_its_distribution_until_the_arguments_change() {
    for (mock, is_available) in [("cufft11.0.1", true), ("cufft11.0.2", false)] {
        in_own_process(
            |machine| machine.choose("GPU_FFI_CUFFT_LIBRARY", mock),
            |_| {
                gpu_ffi::cufft_sys::load().unwrap();
                assert_eq!(gpu_ffi::cufft_sys::cufftXtSetDistribution::is_available(), is_available);
            },
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn cufile_has_its_detailed_statistics_from_1_19_on() {
    for (mock, is_available) in [("cufile1.18", false), ("cufile1.19", true)] {
        in_own_process(
            |machine| machine.choose("GPU_FFI_CUFILE_LIBRARY", mock),
            |_| {
                gpu_ffi::cufile_sys::load().unwrap();
                assert_eq!(gpu_ffi::cufile_sys::cuFileGetStatsL2::is_available(), is_available);
            },
        );
    }
}

#[test]
#[cfg(all(feature = "cupti", target_os = "linux"))]
fn cupti_13_2_gets_no_call_until_there_is_a_driver() {
    use gpu_ffi::cupti_sys::*;
    // SAFETY: the files are mocks, which read no argument.
    in_own_process(
        |machine| machine.choose("GPU_FFI_CUPTI_LIBRARY", "cupti13.2"),
        |machine| unsafe {
            assert_eq!(cuptiGetVersion(&mut 0), CUPTI_ERROR_NOT_INITIALIZED);
            machine.install("driver", "later/libcuda.so.1");
            gpu_ffi::cuda_sys::load_from(machine.path("later/libcuda.so.1")).unwrap();
            assert_eq!(cuptiGetVersion(&mut 0), CUPTI_SUCCESS);
        },
    );
}
