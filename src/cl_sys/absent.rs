//! What a call returns when it cannot be made. headers/opencl.toml picks one for each function.

use super::{cl_int, cl_uint, CL_INVALID_OPERATION, CL_PLATFORM_NOT_FOUND_KHR};
use crate::loader::Absent;

#[inline]
pub(super) fn status(why: Absent) -> cl_int {
    match why {
        Absent::Library => CL_PLATFORM_NOT_FOUND_KHR,
        Absent::Symbol => CL_INVALID_OPERATION,
    }
}

/// # Safety
///
/// `count` is null or can be written.
#[inline]
pub(super) unsafe fn no_platforms(why: Absent, count: *mut cl_uint) -> cl_int {
    if !count.is_null() {
        count.write(0);
    }
    status(why)
}

/// # Safety
///
/// `error` is null or can be written.
#[inline]
pub(super) unsafe fn null_handle<T>(why: Absent, error: *mut cl_int) -> *mut T {
    if !error.is_null() {
        error.write(status(why));
    }
    null(why)
}

#[inline]
pub(super) fn null<T>(_: Absent) -> *mut T {
    core::ptr::null_mut()
}

#[inline]
pub(super) fn nothing(_: Absent) {}
