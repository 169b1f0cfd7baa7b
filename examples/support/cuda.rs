//! A context, device memory, and a kernel.

use super::Result;
use gpu_ffi::cuda_sys::*;
use std::ffi::{c_char, c_int, CStr};
use std::mem::size_of_val;
use std::ptr::{from_mut, null_mut};

pub const PTX: &str = concat!(include_str!("double.ptx"), "\0");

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
    use_device(0)
}

pub fn use_device(ordinal: c_int) -> Result<CUdevice> {
    gpu_ffi::cuda_sys::load()?;
    let (mut device, mut context) = (0, null_mut());
    // SAFETY: each pointer is to a local of the right type.
    unsafe {
        cuInit(0).result()?;
        cuDeviceGet(&mut device, ordinal).result()?;
        cuDevicePrimaryCtxRetain(&mut context, device).result()?;
        cuCtxSetCurrent(context).result()?;
    }
    Ok(device)
}

/// As NVRTC's `sm_90` writes it.
pub fn capability(device: CUdevice) -> Result<i32> {
    let (mut major, mut minor) = (0, 0);
    // SAFETY: the pointers are to locals.
    unsafe {
        cuDeviceGetAttribute(&mut major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device).result()?;
        cuDeviceGetAttribute(&mut minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device).result()?;
    }
    Ok(major * 10 + minor)
}

/// A stream that does not wait for the default one.
pub fn stream() -> Result<CUstream> {
    let mut stream = null_mut();
    // SAFETY: the pointer is to a local.
    unsafe { cuStreamCreate(&mut stream, CU_STREAM_NON_BLOCKING.into()) }.result()?;
    Ok(stream)
}

/// A kernel of double.ptx, in the current context.
pub fn kernel(name: &CStr) -> Result<CUfunction> {
    // SAFETY: the text ends in a NUL.
    unsafe { kernel_of(PTX.as_bytes(), name) }
}

/// # Safety
///
/// `image` is a whole CUBIN, or PTX with a NUL at its end.
pub unsafe fn kernel_of(image: &[u8], name: &CStr) -> Result<CUfunction> {
    let (mut module, mut function) = (null_mut(), null_mut());
    cuModuleLoadData(&mut module, image.as_ptr().cast()).result()?;
    cuModuleGetFunction(&mut function, module, name.as_ptr()).result()?;
    Ok(function)
}

/// Doubles each number with a kernel whose arguments are the numbers and their count.
///
/// # Safety
///
/// `double_all` is such a kernel, and touches no more numbers than the count.
pub unsafe fn double_with(double_all: CUfunction, input: &[f32]) -> Result<Vec<f32>> {
    const THREADS: u32 = 256;
    let (mut values, mut count) = (upload(input)?, input.len() as u32);
    let blocks = count.div_ceil(THREADS);
    let mut arguments = [from_mut(&mut values).cast(), from_mut(&mut count).cast()];
    cuLaunchKernel(double_all, blocks, 1, 1, THREADS, 1, 1, 0, null_mut(), arguments.as_mut_ptr(), null_mut())
        .result()?;
    download(values, input.len())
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
