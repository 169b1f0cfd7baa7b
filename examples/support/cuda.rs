//! A context, device memory, and a kernel.

use super::Result;
use gpu_ffi::cuda_sys::*;
use std::ffi::{c_char, c_int, CStr};
use std::mem::size_of_val;
use std::ptr::null_mut;

const PTX: &str = concat!(include_str!("double.ptx"), "\0");

pub fn device_name(device: CUdevice) -> Result<String> {
    let mut name = [0 as c_char; 256];
    // SAFETY: the buffer is longer than the length given, so it ends in a NUL.
    unsafe {
        cuDeviceGetName(name.as_mut_ptr(), name.len() as c_int - 1, device).result()?;
        Ok(CStr::from_ptr(name.as_ptr()).to_string_lossy().into_owned())
    }
}

/// Makes the first device's primary context current on this thread.
pub fn first_device() -> Result<CUdevice> {
    load()?;
    let (mut device, mut context) = (0, null_mut());
    // SAFETY: each pointer is to a local of the right type.
    unsafe {
        cuInit(0).result()?;
        cuDeviceGet(&mut device, 0).result()?;
        cuDevicePrimaryCtxRetain(&mut context, device).result()?;
        cuCtxSetCurrent(context).result()?;
    }
    Ok(device)
}

/// A kernel of double.ptx, in the current context.
pub fn kernel(name: &CStr) -> Result<CUfunction> {
    let (mut module, mut function) = (null_mut(), null_mut());
    // SAFETY: both texts end in a NUL.
    unsafe {
        cuModuleLoadData(&mut module, PTX.as_ptr().cast()).result()?;
        cuModuleGetFunction(&mut function, module, name.as_ptr()).result()?;
    }
    Ok(function)
}

/// Copies to new device memory, which lasts as long as the context.
pub fn upload<T: Copy>(values: &[T]) -> Result<CUdeviceptr> {
    let mut memory = 0;
    // SAFETY: both sides have the bytes that are copied.
    unsafe {
        cuMemAlloc(&mut memory, size_of_val(values)).result()?;
        cuMemcpyHtoD(memory, values.as_ptr().cast(), size_of_val(values)).result()?;
        // A copy from pageable memory may return before it lands, and other streams do not wait for it.
        cuCtxSynchronize().result()?;
    }
    Ok(memory)
}

/// Waits for the context's work, and copies `count` numbers back.
pub fn download<T: Copy + Default>(memory: CUdeviceptr, count: usize) -> Result<Vec<T>> {
    let mut values = vec![T::default(); count];
    // SAFETY: the vector has the bytes that are copied, and the driver checks the device's side.
    unsafe {
        cuCtxSynchronize().result()?;
        cuMemcpyDtoH(values.as_mut_ptr().cast(), memory, size_of_val(&values[..])).result()?;
    }
    Ok(values)
}
