//! The loader, on machines made of mock libraries. A library is loaded once, so each test runs in
//! a process of its own.

#![cfg(all(feature = "opencl", feature = "cublaslt"))]

#[path = "../mocks/build.rs"]
mod build;
mod machine;
mod no_library;
mod opencl;

#[cfg(all(target_pointer_width = "64", any(target_os = "linux", windows)))]
mod cublaslt;
#[cfg(all(target_pointer_width = "64", any(target_os = "linux", windows)))]
mod driver;
#[cfg(all(target_pointer_width = "64", target_os = "linux"))]
mod linux;

use machine::{in_own_process, Machine};

#[test]
fn with_no_library_each_call_gives_its_apis_error() {
    in_own_process(|_| {}, |_| no_library::check());
}

#[test]
#[cfg(target_pointer_width = "32")]
fn a_32_bit_program_is_told_that_cuda_needs_64() {
    let setup = |machine: &mut Machine| machine.choose("GPU_FFI_CUDA_LIBRARY", "driver");
    in_own_process(setup, |machine| {
        assert!(gpu_ffi::cuda_sys::load().unwrap_err().to_string().contains("64-bit"));
        assert!(gpu_ffi::cublaslt_sys::load().unwrap_err().to_string().contains("64-bit"));
        assert!(machine.log().is_empty());
    });
}

/// In a static musl program, which cannot open libraries.
#[test]
#[cfg(all(target_env = "musl", target_feature = "crt-static"))]
fn a_static_program_is_told_that_it_cannot_load() {
    let error = gpu_ffi::cl_sys::load().unwrap_err().to_string();
    assert!(error.contains("Dynamic loading not supported"), "{error}");
}

#[test]
fn a_load_error_can_cross_threads_and_be_boxed() {
    in_own_process(
        |machine: &mut Machine| machine.set("GPU_FFI_OPENCL_LIBRARY", machine.path("absent")),
        |_| {
            let error = std::thread::spawn(gpu_ffi::cl_sys::load).join().unwrap().unwrap_err();
            assert_eq!(format!("{error:?}"), error.to_string());
            let boxed: Box<dyn std::error::Error + Send + Sync> = error.clone().into();
            assert_eq!(boxed.to_string(), error.to_string());
        },
    );
}
