//! The operating system's calls for opening libraries, behind one interface.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(unix, windows)), path = "none.rs")]
mod ours;

pub(crate) use ours::*;

/// Where a symbol is.
pub(crate) type Address = core::ptr::NonNull<core::ffi::c_void>;

/// Gives `work` a symbol's name as a C string. It allocates nothing, because an allocator may be the caller.
#[cfg(any(unix, windows, feature = "opencl"))]
pub(crate) fn with_c_name(
    name: &str,
    work: impl FnOnce(*const core::ffi::c_char) -> *mut core::ffi::c_void,
) -> Option<Address> {
    let mut buffer = [0_u8; 256];
    buffer[..255].get_mut(..name.len())?.copy_from_slice(name.as_bytes());
    Address::new(work(buffer.as_ptr().cast()))
}
