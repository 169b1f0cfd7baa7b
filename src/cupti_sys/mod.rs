#![doc = include_str!("front.md")]
#![cfg_attr(doc, doc = include_str!("generated/reference.md"))]

pub(crate) mod quirks;

#[rustfmt::skip]
mod generated;

use crate::toolkit::search::loaders::CUPTI as LOADER;
pub use generated::*;

/// The structs that a callback's `functionParams` points to, for the functions of the driver and the runtime.
///
/// Each has the name of its callback's id, without the prefix and with `_params` at the end. So
/// [`CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel`] comes with a [`parameters::cuLaunchKernel_params`]. A function that takes
/// nothing has no struct. One whose arguments differ between CUDA majors has its struct only in each major's module.
#[cfg(feature = "cupti-parameters")]
pub mod parameters {
    #[doc(inline)]
    pub use crate::cupti_parameters_sys::*;
}
