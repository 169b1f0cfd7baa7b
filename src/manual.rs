//! The pages of the manual that are for those who use the crate. Their samples run as tests.

#[cfg_attr(any(feature = "cuda", not(doctest)), doc = include_str!("../docs/wrapper.md"))]
pub mod wrapper {}

#[cfg_attr(any(feature = "cuda", not(doctest)), doc = include_str!("../docs/testing.md"))]
pub mod testing {}

#[doc = include_str!("../docs/loading.md")]
pub mod loading {}

#[cfg_attr(any(feature = "cuda", not(doctest)), doc = include_str!("../docs/versions.md"))]
pub mod versions {}

#[cfg_attr(any(feature = "cuda", not(doctest)), doc = include_str!("../docs/porting.md"))]
pub mod porting {}

/// Runs the README's sample.
#[cfg(all(doctest, feature = "cuda"))]
#[doc = include_str!("../README.md")]
struct Readme;
