//! Checks each major's module against a real library: a call must reach an export only if that has its shape.

use crate::process::{case, run_again};
use gpu_ffi::{Library, LoadError};
use std::ffi::c_void;
use std::path::PathBuf;

/// A function of one major's module.
pub struct Function {
    pub major: u32,
    pub export: fn() -> &'static str,
    /// Its signature, as rustc spells it. Structs of different layouts have different paths.
    pub shape: fn() -> &'static str,
    pub is_available: fn() -> bool,
    /// Calls it with zeroes, and prints the result.
    pub call: unsafe fn() -> String,
}

macro_rules! function {
    (@zero $argument:tt) => { std::mem::zeroed() };
    ($major:literal, $module:ident::$name:ident($($argument:tt),*)) => {
        super::majors::Function {
            major: $major,
            export: || $module::$name::SYMBOL.name(),
            shape: || std::any::type_name_of_val(&($module::$name as unsafe fn($($argument),*) -> _)),
            is_available: $module::$name::is_available,
            // SAFETY: the caller knows that the call cannot be made.
            call: || format!("{:?}", unsafe { $module::$name($(function!(@zero $argument)),*) }),
        }
    };
}

type Loaded = Result<&'static Library, LoadError>;
type Resolver = Box<dyn Fn(&str) -> *const c_void + Send + Sync>;

pub struct Module {
    pub functions: &'static [Function],
    pub no_symbol: &'static str,
    pub load: fn() -> Loaded,
    pub load_from: unsafe fn(PathBuf) -> Loaded,
    pub load_with: unsafe fn(Resolver) -> Loaded,
}

impl Module {
    /// `major` is the library's CUDA major, and `test` the name of the test that calls this.
    pub fn check_each_route(&self, test: &str, major: u32) {
        let Some(route) = case() else {
            let file = (self.load)().unwrap().path().unwrap().to_str().unwrap();
            return ["load", "load_from", "load_with"]
                .iter()
                .for_each(|route| run_again(test, route, &[("FILE", file)]));
        };
        let file = PathBuf::from(std::env::var_os("FILE").unwrap());
        // SAFETY: the file is the real library, and the resolver gives its exports.
        let address = unsafe {
            let library: &libloading::Library = Box::leak(Box::new(libloading::Library::new(&file).unwrap()));
            let address = move |name: &str| {
                library.get::<*const c_void>(name.as_bytes()).map_or(std::ptr::null(), |found| *found)
            };
            match &*route {
                "load" => (self.load)(),
                "load_from" => (self.load_from)(file),
                _ => (self.load_with)(Box::new(address)),
            }
            .unwrap();
            address
        };

        let own: Vec<_> = self.functions.iter().filter(|function| function.major == major).collect();
        assert!(own.len() > 50);
        for function in self.functions {
            let (export, shape) = ((function.export)(), (function.shape)());
            let has_this_shape = own.iter().any(|own| (own.export)() == export && (own.shape)() == shape);
            let expected = has_this_shape && !address(export).is_null();
            assert_eq!((function.is_available)(), expected, "v{}'s {export}", function.major);
            if !expected {
                // SAFETY: the call is not made.
                assert_eq!(unsafe { (function.call)() }, self.no_symbol, "v{}'s {export}", function.major);
            }
        }
    }
}

/// The major of the release that `cargo xtask test` says it has given us, or else of the library's own version.
pub fn of_the_library(api: &str) -> u32 {
    let pinned = std::env::var("GPU_FFI_TEST_RELEASE").ok().map(|release| release[..2].parse().unwrap());
    pinned.unwrap_or_else(|| super::version(api).major)
}
