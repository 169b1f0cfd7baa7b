//! Every API that this build has, for programs that treat them all alike.

// With no feature, there is no API to list.
#![allow(unused_macros)]

use std::error::Error;

pub struct Api {
    /// Its feature.
    pub name: &'static str,
    pub title: &'static str,
    /// The environment variable that names its file.
    pub variable: &'static str,
    pub load: fn() -> Result<&'static gpu_ffi::Library, gpu_ffi::LoadError>,
    /// How many of the crate's symbols the library has, and how many there are.
    pub symbols: fn() -> [usize; 2],
    /// The library's version, part by part. It is empty if the API has no call for that.
    pub version: fn() -> Result<Vec<i64>, Box<dyn Error>>,
}

macro_rules! api {
    ($name:ident, $module:ident, $title:literal, $variable:literal $(, $($version:tt)+)?) => {{
        use gpu_ffi::$module::*;
        Api {
            name: stringify!($name),
            title: $title,
            variable: $variable,
            load,
            symbols: || [Symbol::ALL.iter().filter(|symbol| symbol.is_available()).count(), Symbol::ALL.len()],
            version: || Ok(version!($($($version)+)?)),
        }
    }};
}

macro_rules! version {
    () => {
        Vec::new()
    };
    (Returned $function:ident, $steps:expr) => {
        // SAFETY: it has no conditions.
        parts(unsafe { $function() } as i64, $steps)
    };
    (Written $function:ident, $steps:expr) => {{
        let mut number = 0;
        // SAFETY: the pointer is to a local.
        unsafe { $function(&mut number) }.result()?;
        parts(number.into(), $steps)
    }};
    (Pair $function:ident $(, $steps:expr)?) => {{
        let (mut major, mut minor) = (0, 0);
        // SAFETY: the pointers are to locals.
        unsafe { $function(&mut major, &mut minor) }.result()?;
        vec![major.into(), minor.into()]
    }};
    (Property $function:ident $(, $steps:expr)?) => {{
        let mut parts = Vec::new();
        for property in [MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL] {
            let mut part = 0;
            // SAFETY: the pointer is to a local.
            unsafe { $function(property, &mut part) }.result()?;
            parts.push(part.into());
        }
        parts
    }};
}

fn parts(number: i64, [major, minor]: [i64; 2]) -> Vec<i64> {
    vec![number / major, number % major / minor, number % minor]
}

pub const ALL: &[Api] = include!("generated/apis.rs");

pub fn named(name: &str) -> Option<&'static Api> {
    ALL.iter().find(|api| api.name == name)
}
