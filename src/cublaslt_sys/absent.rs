//! What a call returns when it cannot be made. headers/cublaslt.toml picks one for each function.

use super::cublasStatus_t;
use crate::loader::Absent;
use core::ffi::c_char;

#[inline]
pub(super) fn status(why: Absent) -> cublasStatus_t {
    match why {
        Absent::Library => cublasStatus_t::CUBLAS_STATUS_NOT_INITIALIZED,
        Absent::Symbol => cublasStatus_t::CUBLAS_STATUS_NOT_SUPPORTED,
    }
}

#[inline]
pub(super) fn status_name(_: Absent, status: cublasStatus_t) -> *const c_char {
    status.c_name().0
}

#[inline]
pub(super) fn zero<T: Default>(_: Absent) -> T {
    T::default()
}
