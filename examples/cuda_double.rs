//! Doubles 50,000 floats in a CUDA kernel, from the PTX in support/double.ptx.

mod support;

use gpu_ffi::cuda_sys::*;
use std::ptr::{from_mut, null_mut};
use support::cuda::{device_name, download, first_device, kernel, upload};
use support::Result;

const THREADS: u32 = 256;

fn main() -> Result {
    // With the feature `log`, RUST_LOG=gpu_ffi=trace shows the search and each call.
    #[cfg(feature = "log")]
    env_logger::init();

    let device = first_device().unwrap_or_else(|why| support::nothing_to_run_on(why));
    let input = support::floats();
    let (mut values, mut count) = (upload(&input)?, input.len() as u32);
    let (function, blocks) = (kernel(c"double_all")?, count.div_ceil(THREADS));
    let mut arguments = [from_mut(&mut values).cast(), from_mut(&mut count).cast()];

    // SAFETY: the arguments are the kernel's two, and it touches `count` floats.
    unsafe { cuLaunchKernel(function, blocks, 1, 1, THREADS, 1, 1, 0, null_mut(), arguments.as_mut_ptr(), null_mut()) }
        .result()?;
    support::check_doubled(&input, &download(values, input.len())?, &device_name(device)?)
}
