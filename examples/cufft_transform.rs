//! A Fourier transform of complex numbers through cuFFT, compared with the CPU's.

mod support;

use gpu_ffi::cufft_sys::{self, *};
use support::cuda::{device_name, download, first_device, stream, upload};
use support::fourier::{check_spectrum, forward, signal};
use support::Result;

const LENGTH: usize = 360;

fn main() -> Result {
    let device = first_device().unwrap_or_else(|why| support::nothing_to_run_on(why));
    cufft_sys::load().unwrap_or_else(|why| support::nothing_to_run_on(why));
    let signal = signal(LENGTH);
    let (memory, mut plan) = (upload(&signal)?, 0);

    // SAFETY: the memory has the plan's length, and a transform may write over its input.
    let spectrum = unsafe {
        cufftPlan1d(&mut plan, LENGTH as i32, CUFFT_C2C, 1).result()?;
        cufftSetStream(plan, stream()?).result()?;
        cufftExecC2C(plan, memory as *mut cufftComplex, memory as *mut cufftComplex, CUFFT_FORWARD).result()?;
        let spectrum = download(memory, LENGTH)?;
        cufftDestroy(plan).result()?;
        spectrum
    };
    check_spectrum(&spectrum, &forward(&signal))?;
    println!("The transform of {LENGTH} points on {} matches the CPU's", device_name(device)?);
    Ok(())
}
