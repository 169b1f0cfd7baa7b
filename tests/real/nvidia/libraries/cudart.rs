//! A real CUDA runtime, with no GPU.

use super::majors::{of_the_library, Module};
use super::{text, version};
use gpu_ffi::cudart_sys::*;

#[test]
#[ignore = "needs the CUDA runtime"]
fn a_function_is_available_only_in_the_shape_that_this_runtime_has() {
    let functions = include!("../../../generated/cudart/majors.rs");
    let module = Module { functions, no_symbol: "cudaErrorNotSupported", load, load_from, load_with };
    let major = of_the_library("cudart");
    module.check_each_route("only_in_the_shape_that_this_runtime_has", major);
    let forms = [
        v11::cudaGetDeviceProperties::is_available(),
        v12::cudaGetDeviceProperties::is_available(),
        v13::cudaGetDeviceProperties::is_available(),
    ];
    assert_eq!(forms, [11, 12, 13].map(|form| form == major));
}

#[test]
#[ignore = "needs the CUDA runtime"]
fn it_names_a_status_and_returns_a_struct() {
    // The runtime of 11 tells its version only if there is a driver.
    if of_the_library("cudart") > 11 {
        version("cudart");
    }
    // SAFETY: neither takes a pointer, and the name is a string literal.
    unsafe {
        assert_eq!(text(cudaGetErrorName(cudaErrorMemoryAllocation)), "cudaErrorMemoryAllocation");
        let cudaChannelFormatDesc { x, y, z, w, f } = cudaCreateChannelDesc(8, 16, 32, 0, cudaChannelFormatKindFloat);
        assert_eq!((x, y, z, w, f), (8, 16, 32, 0, cudaChannelFormatKindFloat));
    }
}
