//! Every API that this build has.

use gpu_ffi::{Library, LoadError};

// Which parts are used depends on the target.
#[allow(dead_code)]
pub struct Api {
    pub name: &'static str,
    pub variable: &'static str,
    pub load: fn() -> Result<&'static Library, LoadError>,
}

pub const ALL: &[Api] = include!("../generated/loaders.rs");
