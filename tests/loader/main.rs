//! The loader, on machines made of mock libraries. A library is loaded once, so each test runs in
//! a process of its own.

#![cfg(any(feature = "opencl", feature = "cuda", feature = "nvml"))]

mod apis;
#[cfg(feature = "opencl")]
mod opencl;
mod wording;

#[cfg(all(feature = "cublaslt", target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
mod confined;
#[cfg(all(feature = "cudart", target_pointer_width = "64"))]
mod cudart;
#[cfg(all(feature = "nvml", target_pointer_width = "64", any(target_os = "linux", windows)))]
mod nvml;
#[cfg(all(feature = "nvtx", target_pointer_width = "64", target_os = "linux"))]
mod nvtx;
#[cfg(all(feature = "cuda", target_pointer_width = "64"))]
mod replace;
#[cfg(all(feature = "cuda", feature = "log", target_pointer_width = "64"))]
mod trace;

#[cfg(all(feature = "cuda", target_pointer_width = "64", any(target_os = "linux", windows)))]
mod driver;
#[cfg(all(feature = "cuda", target_pointer_width = "64", target_os = "linux"))]
mod hangs;
#[cfg(all(feature = "cuda", target_pointer_width = "64", target_os = "linux"))]
mod launchers;
#[cfg(all(feature = "cuda", target_pointer_width = "64", target_os = "linux"))]
mod linux;
#[cfg(all(feature = "cublaslt", target_pointer_width = "64", any(target_os = "linux", windows)))]
mod toolkit;

use harness::{in_own_process, Machine};

#[test]
#[cfg(all(feature = "cuda", target_pointer_width = "32"))]
fn a_32_bit_program_is_told_that_cuda_needs_64() {
    let setup = |machine: &mut Machine| machine.choose("GPU_FFI_CUDA_LIBRARY", "driver");
    in_own_process(setup, |machine| {
        for api in apis::ALL.iter().filter(|api| api.name != "opencl") {
            wording::assert_is_in_section("A 32-bit program", &(api.load)().unwrap_err().to_string());
        }
        assert!(machine.log().is_empty());
    });
}

/// In a static musl program, which cannot open libraries.
#[test]
#[cfg(all(target_env = "musl", target_feature = "crt-static"))]
fn a_static_program_is_told_that_it_cannot_load() {
    for api in apis::ALL {
        wording::assert_is_in_section("A static program, or WebAssembly", &(api.load)().unwrap_err().to_string());
    }
}

#[test]
fn a_load_error_can_cross_threads_and_be_boxed() {
    let api = &apis::ALL[0];
    in_own_process(
        |machine: &mut Machine| machine.set(api.variable, machine.path("absent")),
        |_| {
            let error = std::thread::spawn(api.load).join().unwrap().unwrap_err();
            assert_eq!(format!("{error:?}"), error.to_string());
            let boxed: Box<dyn std::error::Error + Send + Sync> = error.clone().into();
            assert_eq!(boxed.to_string(), error.to_string());
        },
    );
}
