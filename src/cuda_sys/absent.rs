//! What a call returns when it cannot be made. headers/cuda.toml picks one for each function.

use super::CUresult;
use crate::loader::Absent;
use core::ffi::c_char;

#[inline]
pub(super) fn status(why: Absent) -> CUresult {
    match why {
        Absent::Library => CUresult::CUDA_ERROR_SHARED_OBJECT_INIT_FAILED,
        Absent::Symbol => CUresult::CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER,
    }
}

/// An old driver gives null for a newer code, such as the one that `status` gives on its behalf.
///
/// # Safety
///
/// `text` is null or can be written.
#[inline]
pub(super) unsafe fn unless_refused(answer: CUresult, error: CUresult, text: *mut *const c_char) -> CUresult {
    match answer {
        CUresult::CUDA_SUCCESS => answer,
        _ => error_name(Absent::Symbol, error, text),
    }
}

/// Like the driver it refuses an unknown code. Unlike the driver it leaves a text even then.
///
/// # Safety
///
/// `text` is null or can be written.
#[inline]
pub(super) unsafe fn error_name(_: Absent, error: CUresult, text: *mut *const c_char) -> CUresult {
    let (name, known) = error.c_name();
    if !text.is_null() {
        text.write(name);
    }
    if known && !text.is_null() {
        CUresult::CUDA_SUCCESS
    } else {
        CUresult::CUDA_ERROR_INVALID_VALUE
    }
}
