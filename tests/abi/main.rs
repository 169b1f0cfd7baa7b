//! Compares the committed modules with real headers, with a C compiler as the judge.
//! docs/verification.md says how to point it at a toolkit.

#![cfg(feature = "abi-check")]
#![allow(deprecated)]
// What is used depends on the features, and on which headers the build was given.
#![allow(dead_code, unused_macros)]

#[macro_use]
mod facts;
mod compare;
mod notation;

macro_rules! probe {
    ($api:ident, $name:literal, $library:literal, $needs:literal, [$($feature:literal),*]) => {
        paste::paste! {
            #[test]
            #[cfg_attr(not(probe = $name), ignore = $needs)]
            fn [<$api _agrees_with_the_c_compiler>]() {
                #[cfg(not(probe = $name))]
                panic!($needs);
                #[cfg(probe = $name)]
                {
                    use std::ffi::*;

                    #[link(name = $library, kind = "static")]
                    extern "C" {
                        fn [<gpu_ffi_probe_ $api>](report: compare::Reporter);
                    }
                    const FACTS: &[(u64, &[facts::Fact])] = include!(concat!("../generated/", $name, "/facts.rs"));
                    let refused = include_str!(concat!(env!("OUT_DIR"), "/", $name, "_refused.txt"));
                    let has_every_feature = cfg!(all($(feature = $feature),*));
                    compare::check($name, [<gpu_ffi_probe_ $api>], FACTS, refused, has_every_feature);
                }
            }
        }
    };
}

include!("../generated/probes.rs");
