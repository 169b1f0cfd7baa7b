#![doc = include_str!("front.md")]
#![cfg_attr(doc, doc = include_str!("generated/reference.md"))]

mod handshake;
mod idle;
mod search;

#[rustfmt::skip]
mod generated;

pub use generated::*;
use search::LOADER;

/// C's wide character: a unit of UTF-16 on Windows, and of UTF-32 elsewhere.
#[cfg(windows)]
pub type wchar_t = u16;
/// C's wide character: a unit of UTF-16 on Windows, and of UTF-32 elsewhere.
#[cfg(all(not(windows), any(target_arch = "aarch64", target_arch = "arm"), not(target_vendor = "apple")))]
pub type wchar_t = u32;
/// C's wide character: a unit of UTF-16 on Windows, and of UTF-32 elsewhere.
#[cfg(all(not(windows), any(not(any(target_arch = "aarch64", target_arch = "arm")), target_vendor = "apple")))]
pub type wchar_t = i32;

/// The type of a resource. C takes the end of a class's name, and this takes the class, such as [`NVTX_RESOURCE_CLASS_CUDA`].
#[inline]
pub const fn NVTX_RESOURCE_MAKE_TYPE(class: u32, index: u32) -> u32 {
    class << 16 | index
}
