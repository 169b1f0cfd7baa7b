//! Launches two kernels, and marks one of them with an NVTX range. To profile only that one, run:
//!
//! ```sh
//! ncu --nvtx --nvtx-include "step/" target/debug/examples/nvtx_ranges
//! ```

mod support;

use gpu_ffi::cuda_sys::cuLaunchKernel;
use gpu_ffi::nvtx_sys::{self, nvtxMarkA, nvtxRangePop, nvtxRangePushA};
use std::ptr::null_mut;
use support::cuda::{device_name, double_with, first_device, kernel};
use support::Result;

fn main() -> Result {
    // Asking is optional: with no profiler, each call does nothing.
    match nvtx_sys::load() {
        Ok(profiler) => println!("A profiler is attached, through {}", profiler.found_by()),
        Err(why) => println!("{why}"),
    }
    let device = first_device().unwrap_or_else(|why| support::nothing_to_run_on(why));
    let input = support::floats();

    // SAFETY: each text ends in a NUL. The first kernel takes no arguments, and the second those that it is given.
    let output = unsafe {
        nvtxMarkA(c"warming up".as_ptr());
        cuLaunchKernel(kernel(c"empty")?, 1, 1, 1, 1, 1, 1, 0, null_mut(), null_mut(), null_mut()).result()?;

        nvtxRangePushA(c"step".as_ptr());
        let output = double_with(kernel(c"double_all")?, &input);
        nvtxRangePop();
        output?
    };
    support::check_doubled(&input, &output, &device_name(device)?)
}
