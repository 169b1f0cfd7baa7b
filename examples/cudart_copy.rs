//! Reads a device's properties through the CUDA runtime, and times a copy on a stream.
//!
//! The properties are laid out differently in each major, so the program asks which one it has got.

mod support;

use gpu_ffi::cudart_sys::{self, *};
use std::ffi::CStr;
use std::mem::size_of_val;
use std::ptr::null_mut;
use support::cuda::{capability, device_name, first_device};
use support::Result;

/// The first device's name and compute capability, through the module of one major.
macro_rules! properties {
    ($major:ident) => {{
        let mut properties = $major::cudaDeviceProp::default();
        // SAFETY: the pointer is to a local, and the name ends in a NUL.
        unsafe {
            $major::cudaGetDeviceProperties(&mut properties, 0).result()?;
            let name = CStr::from_ptr(properties.name.as_ptr()).to_string_lossy().into_owned();
            (stringify!($major), name, properties.major * 10 + properties.minor)
        }
    }};
}

fn main() -> Result {
    let device = first_device().unwrap_or_else(|why| support::nothing_to_run_on(why));
    cudart_sys::load().unwrap_or_else(|why| support::nothing_to_run_on(why));
    let (module, name, its_capability) = if v13::cudaGetDeviceProperties::is_available() {
        properties!(v13)
    } else if v12::cudaGetDeviceProperties::is_available() {
        properties!(v12)
    } else {
        properties!(v11)
    };
    if (&name, its_capability) != (&device_name(device)?, capability(device)?) {
        return Err(format!("the runtime says {name} and sm_{its_capability}, and the driver does not").into());
    }
    println!("Through {module}, the runtime and the driver agree on {name}, sm_{its_capability}");

    let input = support::floats();
    let (output, milliseconds) = there_and_back(&input)?;
    support::check_close(&output, &input, 0.0)?;
    println!("{} floats went there and back in {milliseconds:.3} ms", input.len());
    Ok(())
}

/// Everything here is the same in every major, and so comes from the module's root.
fn there_and_back(input: &[f32]) -> Result<(Vec<f32>, f32)> {
    let (bytes, mut output, mut milliseconds) = (size_of_val(input), vec![0.0; input.len()], 0.0);
    let (mut memory, mut stream, mut start, mut end) = (null_mut(), null_mut(), null_mut(), null_mut());
    // SAFETY: all three buffers have `bytes` bytes, and the last event is waited for before they go.
    unsafe {
        cudaMalloc(&mut memory, bytes).result()?;
        cudaStreamCreate(&mut stream).result()?;
        cudaEventCreate(&mut start).result()?;
        cudaEventCreate(&mut end).result()?;

        cudaEventRecord(start, stream).result()?;
        cudaMemcpyAsync(memory, input.as_ptr().cast(), bytes, cudaMemcpyHostToDevice, stream).result()?;
        cudaMemcpyAsync(output.as_mut_ptr().cast(), memory, bytes, cudaMemcpyDeviceToHost, stream).result()?;
        cudaEventRecord(end, stream).result()?;
        // The runtime's events and streams are the driver's.
        gpu_ffi::cuda_sys::cuEventSynchronize(end).result()?;
        cudaEventElapsedTime(&mut milliseconds, start, end).result()?;

        cudaStreamDestroy(stream).result()?;
        cudaFree(memory).result()?;
    }
    Ok((output, milliseconds))
}
