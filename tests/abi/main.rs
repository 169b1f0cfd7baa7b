//! Compares the committed modules with real headers, with a C compiler as the judge.
//! docs/verification.md says how to point it at a toolkit.

#![cfg(feature = "abi-check")]
#![allow(deprecated)]
#![cfg_attr(not(any(probe_opencl, probe_cuda, probe_cublaslt)), allow(dead_code, unused_macros))]

#[macro_use]
mod facts;
mod compare;
mod notation;

macro_rules! probe {
    ($api:ident, $module:ident, $built:ident, $library:literal, $needs:literal) => {
        paste::paste! {
            #[test]
            #[cfg_attr(not($built), ignore = $needs)]
            fn [<$api _agrees_with_the_c_compiler>]() {
                #[cfg(not($built))]
                panic!($needs);
                #[cfg($built)]
                {
                    use {gpu_ffi::$module::*, std::ffi::*};

                    #[link(name = $library, kind = "static")]
                    extern "C" {
                        fn [<gpu_ffi_probe_ $api>](report: compare::Reporter);
                    }
                    const FACTS: &[facts::Fact] = include!(concat!("generated/", stringify!($api), ".rs"));
                    let refused = include_str!(concat!(env!("OUT_DIR"), "/", stringify!($api), "_refused.txt"));
                    compare::check(stringify!($api), [<gpu_ffi_probe_ $api>], FACTS, refused);
                }
            }
        }
    };
}

probe!(opencl, cl_sys, probe_opencl, "probe_opencl", "needs GPU_FFI_OPENCL_INCLUDE");
probe!(cuda, cuda_sys, probe_cuda, "probe_cuda", "needs GPU_FFI_CUDA_INCLUDE");
probe!(cublaslt, cublaslt_sys, probe_cublaslt, "probe_cublaslt", "needs GPU_FFI_CUBLASLT_INCLUDE");
