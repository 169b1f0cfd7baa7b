//! The operating system's calls for opening libraries, behind one interface.

#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
mod linux;
#[cfg(not(any(unix, windows)))]
mod none;
#[cfg(not(any(windows, all(target_os = "linux", target_pointer_width = "64"))))]
mod not_linux;
mod types;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
pub(crate) use linux::*;
#[cfg(not(any(unix, windows)))]
pub(crate) use none::*;
#[cfg(not(any(windows, all(target_os = "linux", target_pointer_width = "64"))))]
pub(crate) use not_linux::*;
pub(crate) use types::*;
#[cfg(unix)]
pub(crate) use unix::*;
#[cfg(windows)]
pub(crate) use windows::*;
