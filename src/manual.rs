//! The pages of the manual that are for those who use the crate. Their samples run as tests.

/// Each page ends with links to the others' files. These come first, and so take their place in rustdoc.
macro_rules! links {
    () => {
        "[Writing a wrapper]: crate::manual::wrapper\n\
         [Testing and debugging a wrapper]: crate::manual::testing\n\
         [Loading]: crate::manual::loading\n\
         [The search]: crate::manual::search\n\
         [Versions]: crate::manual::versions\n\n"
    };
}

/// Builds a small safe type on the raw layer, step by step.
///
#[doc = links!()]
#[cfg_attr(any(feature = "cuda", not(doctest)), doc = include_str!("../docs/wrapper.md"))]
pub mod wrapper {}

/// Explains `SYMBOL`, `is_available`, `pointer` and `replace`, and how to trace calls.
///
#[doc = links!()]
#[cfg_attr(any(feature = "cuda", not(doctest)), doc = include_str!("../docs/testing.md"))]
pub mod testing {}

/// Says where each library is looked for, and what to do about each error.
///
#[doc = links!()]
#[doc = include_str!("../docs/loading.md")]
pub mod loading {}

/// Says what the feature `search` adds, and how `preload` serves other bindings.
///
#[doc = links!()]
#[doc = include_str!("../docs/search.md")]
pub mod search {}

/// Says which name calls which symbol, and what never changes.
///
#[doc = links!()]
#[cfg_attr(any(feature = "cuda", not(doctest)), doc = include_str!("../docs/versions.md"))]
pub mod versions {}

/// Lists what changes for code that comes from bindgen, cudarc, nvml-wrapper, opencl-sys or cl3.
///
#[doc = links!()]
#[cfg_attr(any(feature = "cuda", not(doctest)), doc = include_str!("../docs/porting.md"))]
pub mod porting {}

/// Runs the README's samples.
#[cfg(all(doctest, feature = "cuda"))]
#[doc = include_str!("../README.md")]
struct Readme;
