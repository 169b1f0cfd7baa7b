//! OpenCL's statuses as a `Result`.

use super::{cl_int, error_name, CL_SUCCESS};
use core::fmt;

/// A status other than [`CL_SUCCESS`]. It prints as its name, or as its number if no header names it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StatusError(pub cl_int);

/// Turns a status into a `Result`, for use with `?`. It needs no library.
///
/// ```
/// use gpu_ffi::cl_sys::*;
///
/// assert_eq!(check_status(CL_SUCCESS), Ok(()));
/// assert_eq!(check_status(CL_INVALID_VALUE).unwrap_err().to_string(), "CL_INVALID_VALUE");
/// ```
#[inline]
pub fn check_status(status: cl_int) -> Result<(), StatusError> {
    match status {
        CL_SUCCESS => Ok(()),
        _ => Err(StatusError(status)),
    }
}

impl fmt::Display for StatusError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match error_name(self.0) {
            Some(name) => f.pad(name),
            None => self.0.fmt(f),
        }
    }
}

/// An `unwrap` or a failed `main` prints this form, so it has the name too.
impl fmt::Debug for StatusError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "StatusError({self})")
    }
}

impl std::error::Error for StatusError {}
