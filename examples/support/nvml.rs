//! NVML's conventions: a start, numbered devices, and texts that are written to a buffer.

use super::Result;
use gpu_ffi::nvml_sys::{self, *};
use std::ffi::{c_char, c_uint, CStr};
use std::ptr::null_mut;

/// Starts NVML for the rest of the process.
pub fn devices() -> Result<Vec<nvmlDevice_t>> {
    nvml_sys::load()?;
    let mut count = 0;
    // SAFETY: each pointer is to a local of the right type.
    unsafe {
        nvmlInit().result().map_err(|error| format!("nvmlInit failed: {error}"))?;
        nvmlDeviceGetCount(&mut count).result()?;
        let mut devices = vec![null_mut(); count as usize];
        (0..).zip(&mut devices).try_for_each(|(index, device)| nvmlDeviceGetHandleByIndex(index, device).result())?;
        Ok(devices)
    }
}

/// Calls a function whose last two parameters are a buffer and its length.
pub fn text(get: impl FnOnce(*mut c_char, c_uint) -> nvmlReturn_t) -> Result<String> {
    let mut buffer = [0_u8; 128];
    get(buffer.as_mut_ptr().cast(), buffer.len() as c_uint).result()?;
    Ok(CStr::from_bytes_until_nul(&buffer)?.to_string_lossy().into_owned())
}
