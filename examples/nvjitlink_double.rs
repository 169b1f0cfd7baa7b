//! Compiles two sources to LTO-IR with NVRTC, links them with nvJitLink, and runs the kernel. With no GPU it only links.

mod support;

use gpu_ffi::nvjitlink_sys::{self, NVJITLINK_INPUT_LTOIR};
use std::ffi::CStr;
use support::cuda::{capability, device_name, double_with, first_device, kernel_of};
use support::{nvjitlink, nvrtc, Result};

const KERNEL: &CStr = cr#"
extern __device__ float twice(float value);

extern "C" __global__ void double_all(float *values, unsigned count)
{
    unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        values[index] = twice(values[index]);
}
"#;
const FUNCTION: &CStr = c"__device__ float twice(float value) { return value + value; }";
/// Every pinned release can compile for this.
const WITH_NO_GPU: i32 = 80;

fn main() -> Result {
    gpu_ffi::nvrtc_sys::load().unwrap_or_else(|why| support::nothing_to_run_on(why));
    nvjitlink_sys::load().unwrap_or_else(|why| support::nothing_to_run_on(why));
    let device = first_device();
    let capability = device.as_ref().map_or(Ok(WITH_NO_GPU), |&device| capability(device))?;

    let compile = |source| nvrtc::compile(source, capability, &["-dlto", "--relocatable-device-code=true"]);
    let cubin = nvjitlink::link(NVJITLINK_INPUT_LTOIR, &[&compile(KERNEL)?, &compile(FUNCTION)?], capability)?;
    println!("Linked two sources to a CUBIN of {} bytes for sm_{capability}", cubin.len());

    let (device, input) = (device.unwrap_or_else(|why| support::nothing_to_run_on(why)), support::floats());
    // SAFETY: the CUBIN is whole, and its kernel is the one above.
    let output = unsafe { double_with(kernel_of(&cubin, c"double_all")?, &input) }?;
    support::check_doubled(&input, &output, &device_name(device)?)
}
