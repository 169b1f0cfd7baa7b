//! Compiles a CUDA C++ kernel to a CUBIN for this machine's GPU, and runs it. With no GPU it only compiles.
//!
//! Arguments go to the compiler. To see its log, break the kernel with `-DFACTOR=two`.

mod support;

use support::cuda::{capability, device_name, double_with, first_device, kernel_of};
use support::Result;

const SOURCE: &std::ffi::CStr = cr#"
#ifndef FACTOR
#define FACTOR 2
#endif

extern "C" __global__ void double_all(float *values, unsigned count)
{
    unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        values[index] *= FACTOR;
}
"#;
/// Every pinned NVRTC can compile for this.
const WITH_NO_GPU: i32 = 80;

fn main() -> Result {
    gpu_ffi::nvrtc_sys::load().unwrap_or_else(|why| support::nothing_to_run_on(why));
    let device = first_device();
    let capability = device.as_ref().map_or(Ok(WITH_NO_GPU), |&device| capability(device))?;
    let options: Vec<_> = std::env::args().skip(1).collect();
    let cubin = support::nvrtc::compile(SOURCE, capability, &Vec::from_iter(options.iter().map(String::as_str)));
    let cubin = cubin.unwrap_or_else(|log| {
        eprintln!("{log}");
        std::process::exit(1)
    });
    println!("Compiled a CUBIN of {} bytes for sm_{capability}", cubin.len());
    let device = device.unwrap_or_else(|why| support::nothing_to_run_on(why));

    let input = support::floats();
    // SAFETY: the CUBIN is whole, and its kernel is the one above.
    let output = unsafe { double_with(kernel_of(&cubin, c"double_all")?, &input) }?;
    support::check_doubled(&input, &output, &device_name(device)?)
}
