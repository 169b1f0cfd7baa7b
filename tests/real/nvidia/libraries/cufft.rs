//! A real cuFFT, with no GPU. All that it can then do is tell its version.

use super::majors::{of_the_library, Module};
use super::version;
use gpu_ffi::cufft_sys::*;

#[test]
#[ignore = "needs cuFFT"]
fn a_function_is_available_only_in_the_shape_that_this_cufft_has() {
    let functions = include!("../../../generated/cufft/majors.rs");
    let module = Module { functions, no_symbol: "CUFFT_NOT_SUPPORTED", load, load_from, load_with };
    let cuda = of_the_library("cufft") + 1;
    module.check_each_route("only_in_the_shape_that_this_cufft_has", cuda);
    // The cuFFT of CUDA 12 has an export of this name, with one argument less.
    assert_eq!(cufftXtSetJITCallback::is_available(), cuda == 13);
    assert_eq!(v12::cufftXtSetJITCallback::is_available(), cuda == 12);
}

#[test]
#[ignore = "needs cuFFT"]
fn its_two_ways_to_tell_its_version_agree() {
    let (Version { major, minor }, mut number) = (version("cufft"), 0);
    // SAFETY: the pointer is to a local.
    unsafe { cufftGetVersion(&mut number) }.result().unwrap();
    assert_eq!(number as u32 / 100, major * 10 + minor);
}
