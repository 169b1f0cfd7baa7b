//! OpenCL's conventions: a status through a pointer, and queries that are asked twice, for a size and then a value.

use super::Result;
use gpu_ffi::cl_sys::*;
use std::ffi::c_void;
use std::mem::size_of;
use std::ptr::null_mut;

/// Calls a function whose last parameter is `errcode_ret`.
pub fn create<T>(call: impl FnOnce(*mut cl_int) -> T) -> Result<T> {
    let mut status = CL_INVALID_VALUE;
    let created = call(&mut status);
    check_status(status)?;
    Ok(created)
}

/// Calls a `clGet…Info` function, given all but its last three arguments, for a list of numbers.
pub fn query<T: Copy + Default>(get: impl Fn(usize, *mut c_void, *mut usize) -> cl_int) -> Result<Vec<T>> {
    let mut bytes = 0;
    check_status(get(0, null_mut(), &mut bytes))?;
    let mut values = vec![T::default(); bytes.div_ceil(size_of::<T>())];
    if bytes > 0 {
        check_status(get(bytes, values.as_mut_ptr().cast(), null_mut()))?;
    }
    Ok(values)
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).trim().to_owned()
}

fn list<T>(get: impl Fn(cl_uint, *mut *mut T, *mut cl_uint) -> cl_int) -> Result<Vec<*mut T>> {
    let mut count = 0;
    match get(0, null_mut(), &mut count) {
        CL_DEVICE_NOT_FOUND => return Ok(Vec::new()),
        status => check_status(status)?,
    }
    let mut handles = vec![null_mut(); count as usize];
    check_status(get(count, handles.as_mut_ptr(), null_mut()))?;
    Ok(handles)
}

/// A platform that `platforms` found.
#[derive(Clone, Copy)]
pub struct Platform(pub cl_platform_id);

/// A device that `Platform::devices` found.
#[derive(Clone, Copy)]
pub struct Device(pub cl_device_id);

pub fn platforms() -> Result<Vec<Platform>> {
    load()?;
    // SAFETY: `list` passes room for the count that it names.
    let handles = list(|room, handles, count| unsafe { clGetPlatformIDs(room, handles, count) });
    let handles = handles.map_err(|error| format!("no OpenCL platform is installed: {error}"))?;
    Ok(handles.into_iter().map(Platform).collect())
}

impl Platform {
    pub fn devices(self, kind: cl_device_type) -> Result<Vec<Device>> {
        // SAFETY: the platform is valid, and `list` passes room for the count that it names.
        let handles = list(|room, handles, count| unsafe { clGetDeviceIDs(self.0, kind, room, handles, count) })?;
        Ok(handles.into_iter().map(Device).collect())
    }

    pub fn info<T: Copy + Default>(self, name: cl_platform_info) -> Result<Vec<T>> {
        // SAFETY: the platform is valid, and `query` passes room for the size that it names.
        query(|room, value, size| unsafe { clGetPlatformInfo(self.0, name, room, value, size) })
    }

    pub fn text(self, name: cl_platform_info) -> Result<String> {
        Ok(text(&self.info(name)?))
    }
}

impl Device {
    pub fn info<T: Copy + Default>(self, name: cl_device_info) -> Result<Vec<T>> {
        // SAFETY: the device is valid, and `query` passes room for the size that it names.
        query(|room, value, size| unsafe { clGetDeviceInfo(self.0, name, room, value, size) })
    }

    pub fn text(self, name: cl_device_info) -> Result<String> {
        Ok(text(&self.info(name)?))
    }
}
