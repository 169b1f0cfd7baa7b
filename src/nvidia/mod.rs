//! What loading any of NVIDIA's libraries takes, and how those that come with the driver are found.

pub(crate) mod contents;
#[cfg(any(feature = "cuda", feature = "search"))]
pub(crate) mod cuda;
pub(crate) mod driver;
pub(crate) mod folders;
#[cfg(not(windows))]
mod unix;
pub(crate) mod versions;
