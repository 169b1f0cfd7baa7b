//! OpenCL's versions: as text, and packed into a `cl_version` by the function-like macros.

use super::{cl_uint, cl_version};
use super::{
    CL_VERSION_MAJOR_MASK, CL_VERSION_MINOR_BITS, CL_VERSION_MINOR_MASK, CL_VERSION_PATCH_BITS, CL_VERSION_PATCH_MASK,
};
use crate::Version;

/// Reads the answer to [`CL_PLATFORM_VERSION`](super::CL_PLATFORM_VERSION), [`CL_DEVICE_VERSION`](super::CL_DEVICE_VERSION)
/// or [`CL_DEVICE_OPENCL_C_VERSION`](super::CL_DEVICE_OPENCL_C_VERSION), with or without its final NUL.
///
/// ```
/// use gpu_ffi::{cl_sys::parse_version, Version};
///
/// assert_eq!(parse_version("OpenCL 3.0 CUDA 13.0.84"), Some(Version::new(3, 0)));
/// assert_eq!(parse_version("OpenCL C 1.2 \0"), Some(Version::new(1, 2)));
/// assert_eq!(parse_version("CUDA 13.0"), None);
/// ```
#[inline]
pub fn parse_version(text: &str) -> Option<Version> {
    let text = text.strip_prefix("OpenCL ")?;
    let (major, rest) = text.strip_prefix("C ").unwrap_or(text).split_once('.')?;
    let minor = rest.split(|letter: char| !letter.is_ascii_digit()).next()?;
    Some(Version::new(major.parse().ok()?, minor.parse().ok()?))
}

/// Packs a version. A part that is too large loses its high bits, as in C.
///
/// See `cl_version` in [the specification](https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_API.html).
#[inline]
pub const fn CL_MAKE_VERSION(major: cl_uint, minor: cl_uint, patch: cl_uint) -> cl_version {
    let upper = (major & CL_VERSION_MAJOR_MASK) << CL_VERSION_MINOR_BITS | minor & CL_VERSION_MINOR_MASK;
    upper << CL_VERSION_PATCH_BITS | patch & CL_VERSION_PATCH_MASK
}

/// The 3 of 3.1.7.
///
/// See `cl_version` in [the specification](https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_API.html).
#[inline]
pub const fn CL_VERSION_MAJOR(version: cl_version) -> cl_uint {
    version >> CL_VERSION_PATCH_BITS >> CL_VERSION_MINOR_BITS
}

/// The 1 of 3.1.7.
///
/// See `cl_version` in [the specification](https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_API.html).
#[inline]
pub const fn CL_VERSION_MINOR(version: cl_version) -> cl_uint {
    version >> CL_VERSION_PATCH_BITS & CL_VERSION_MINOR_MASK
}

/// The 7 of 3.1.7.
///
/// See `cl_version` in [the specification](https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_API.html).
#[inline]
pub const fn CL_VERSION_PATCH(version: cl_version) -> cl_uint {
    version & CL_VERSION_PATCH_MASK
}

// cl_khr_extended_versioning packs versions the same way.
pub use CL_MAKE_VERSION as CL_MAKE_VERSION_KHR;
pub use CL_VERSION_MAJOR as CL_VERSION_MAJOR_KHR;
pub use CL_VERSION_MINOR as CL_VERSION_MINOR_KHR;
pub use CL_VERSION_PATCH as CL_VERSION_PATCH_KHR;
