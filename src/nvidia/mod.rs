//! What loading any of NVIDIA's libraries takes, and the two libraries that come with the driver.
//!
//! | Module | Job |
//! |---|---|
//! | `folders`, `contents` | Read a folder or a file, and open nothing. |
//! | `parts` | Opens a file with the other files that belong to it. |
//! | `driver` | Finds a library that comes with the driver. |
//! | `cuda`, `nvml` | Have what is particular to each of those. |

pub(crate) mod contents;
#[cfg(any(feature = "cuda", feature = "search"))]
pub(crate) mod cuda;
mod driver;
pub(crate) mod folders;
#[rustfmt::skip]
pub(crate) mod generated;
#[cfg(feature = "nvml")]
pub(crate) mod nvml;
pub(crate) mod parts;

use crate::loader::system::Address;
use core::ffi::c_int;

/// The name that this system has for a file. It is empty on a system that has no CUDA.
pub(crate) const fn file_name(linux: &'static str, windows: &'static str) -> &'static str {
    if cfg!(windows) {
        windows
    } else if cfg!(target_vendor = "apple") {
        ""
    } else {
        linux
    }
}

/// The number that an export writes, if it succeeds.
///
/// # Safety
///
/// The export takes a pointer to an `int`, and returns 0 for success.
pub(crate) unsafe fn number_from(export: Option<Address>) -> Option<u32> {
    let function = core::mem::transmute::<Address, unsafe extern "system" fn(*mut c_int) -> c_int>(export?);
    let mut number = 0;
    (function(&mut number) == 0).then(|| number.try_into().ok())?
}

/// The release that a `CUDA_VERSION` such as 12040 stands for. 0 stands for none.
pub(crate) fn release_of(number: u32) -> Option<crate::Version> {
    (number >= 1000).then_some(crate::Version::new(number / 1000, number % 1000 / 10))
}
