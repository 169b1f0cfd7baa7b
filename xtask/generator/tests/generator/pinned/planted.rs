//! The ABI check must catch each kind of fault, in the bindings or in a user's headers.

use super::{INPUTS, copy_of_the_crate, shell_in};
use checks::abi;
use std::fs;
use xshell::cmd;

/// The file, its text, the fault, and what the check must say.
const FAULTS: [(&str, &str, &str, &str); 12] = [
    (
        "tests/generated/nvrtc/probe.c",
        "VALUE(NVRTC_SUCCESS, NVRTC_SUCCESS)\n",
        "",
        "the probe reports 80 facts, and this release of nvrtc has 81",
    ),
    (
        "src/cublas_sys/generated/functions.rs",
        "fn cublasHgemm(\n        handle: cublasHandle_t,\n        transa: cublasOperation_t",
        "fn cublasHgemm(handle: cublasHandle_t, transa: c_int",
        "function cublasHgemm: the type is FN(cublasStatus_t,MUT(cublasContext),cublasOperation_t,",
    ),
    (
        "src/nccl_sys/generated/constants.rs",
        "forceAlgSelection: 1,",
        "forceAlgSelection: 0,",
        "constant NCCL_COLLCONFIG_INITIALIZER.forceAlgSelection: the value is 1 in C and 0 in Rust",
    ),
    (
        "src/cl_sys/generated/structs.rs",
        "origin: usize,\n        /// The length in bytes. Since OpenCL 1.1.\n        pub size: usize,",
        "size: usize,\n        /// The length in bytes. Since OpenCL 1.1.\n        pub origin: usize,",
        "field _cl_buffer_region.origin: the offset is 0 in C and 8 in Rust",
    ),
    (
        "src/cl_sys/generated/constants.rs",
        " CL_DEVICE_NAME: cl_device_info = 0x102B",
        " CL_DEVICE_NAME: cl_device_info = 0x102C",
        "constant CL_DEVICE_NAME: the value is 4139 in C and 4140 in Rust",
    ),
    (
        "src/cuda_sys/generated/functions.rs",
        "cuMemAlloc_v2(dptr: *mut CUdeviceptr, bytesize: usize)",
        "cuMemAlloc_v2(dptr: *mut CUdeviceptr, bytesize: c_uint)",
        "function cuMemAlloc_v2: the type is FN(CUresult,MUT(u64),usize) in C and FN(CUresult,MUT(u64),u32) in Rust",
    ),
    (
        "src/cl_sys/generated/extensions.rs",
        "clTerminateContextKHR(context: cl_context) -> cl_int",
        "clTerminateContextKHR(context: cl_context)",
        "function clTerminateContextKHR: the type is FN(i32,MUT(_cl_context)) in C and FN(void,MUT(_cl_context)) in Rust",
    ),
    (
        "src/cuda_sys/generated/tensor_map_128.rs",
        "#[repr(align(128))]",
        "#[repr(align(64))]",
        "layout of v13_5::CUtensorMap_st: the alignment is 128 in C and 64 in Rust",
    ),
    (
        "src/cudart_sys/generated/v13.rs",
        "pub fn cudaMemAdvise(",
        "pub fn cudaMemAdvise(more: c_int, ",
        "function cudaMemAdvise: the type is",
    ),
    (
        "src/cudart_sys/generated/v13.rs",
        "pub warpSize: c_int,",
        "pub warpSize: c_uint,",
        "field cudaDeviceProp.warpSize: the type is",
    ),
    (
        "src/cupti_sys/generated/structs.rs",
        "#[repr(packed)]\n    pub struct CUpti_ActivityMemcpy {",
        "#[repr(packed(2))]\n    pub struct CUpti_ActivityMemcpy {",
        "layout of CUpti_ActivityMemcpy: the alignment is 1 in C and 2 in Rust",
    ),
    (
        "src/cupti_sys/generated/structs.rs",
        "impl CUpti_ActivityKernel2_cacheConfig_config {\n        /// A bit-field of 4 bits.\n        #[bits(bytes = _bitfield_1, from = 0, count = 4",
        "impl CUpti_ActivityKernel2_cacheConfig_config {\n        /// A bit-field of 4 bits.\n        #[bits(bytes = _bitfield_1, from = 0, count = 3",
        "bits of CUpti_ActivityKernel2_cacheConfig_config.requested: the count of bits is 4 in C and 3 in Rust",
    ),
];

#[test]
#[ignore = "needs the pinned headers"]
fn each_planted_fault_is_caught_by_name() {
    let copy = copy_of_the_crate("planted");
    let (root, sh) = (&copy.root, shell_in(&copy));
    let mut pins = abi::newest(&INPUTS);
    pins.retain(|pin| ["opencl", "cuda", "cudart", "cublas", "cupti", "nccl", "nvrtc"].contains(&&*pin.api));
    let check = || {
        let test = cmd!(
            sh,
            "cargo test --quiet --test=abi --features=abi-check,cublas,cudart,cupti,nccl,nvrtc,opencl-beta,opencl-icd"
        );
        let test = test.envs(abi::aim(&INPUTS, &pins).unwrap());
        let output = test.ignore_status().output().unwrap();
        (output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
    };
    for (file, right, wrong, _) in FAULTS {
        let original = fs::read_to_string(root.join(file)).unwrap();
        assert_eq!(original.matches(right).count(), 1, "{right}");
        fs::write(root.join(file), original.replace(right, wrong)).unwrap();
    }
    let (passed, output) = check();
    for (.., message) in FAULTS {
        assert!(!passed && output.contains(message), "{message:?} is not in:\n{output}");
    }
}

#[test]
#[ignore = "needs the pinned headers"]
fn headers_that_are_not_pinned_get_a_list_of_what_differs_and_what_they_lack() {
    let copy = copy_of_the_crate("unpinned");
    let (root, sh) = (&copy.root, shell_in(&copy));
    let pinned = &INPUTS.cache.includes(INPUTS.pins.of("opencl").last().unwrap()).unwrap()[0];
    let theirs = root.join("headers/theirs");
    // Like Debian's, these headers declare a name of our cl_vendor.h themselves.
    let patched = format!(
        "#include \"{}/CL/cl_ext.h\"\n#undef CL_DEVICE_NAME\n#undef CL_DEVICE_VENDOR\n#define CL_DEVICE_VENDOR 7\n\
         #define CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD 1\ntypedef union {{ cl_uint raw[6]; }} cl_device_topology_amd;\n",
        pinned.display()
    );
    fs::create_dir_all(theirs.join("CL")).unwrap();
    fs::write(theirs.join("CL/cl_ext.h"), format!("#pragma once\n{patched}")).unwrap();

    let test = cmd!(sh, "cargo test --quiet --no-default-features --features=opencl,abi-check --test=abi");
    let test = test.env("GPU_FFI_OPENCL_INCLUDE", std::env::join_paths([&theirs, pinned]).unwrap());
    let output = test.ignore_status().output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(text.contains("note: the headers lack a name in VALUE(CL_DEVICE_NAME,"), "{text}");
    assert!(text.contains("constant CL_DEVICE_VENDOR: the value is 7 in C and 4140 in Rust"), "{text}");
    assert!(!output.status.success());
}

#[test]
#[ignore = "builds a copy of the crate"]
fn a_variable_that_names_no_api_of_the_build_fails_the_check() {
    let copy = copy_of_the_crate("mistyped");
    let sh = shell_in(&copy);
    // The first is mistyped, and the second is for a feature that is off.
    for variable in ["GPU_FFI_OPENLC_INCLUDE", "GPU_FFI_CUDA_INCLUDE"] {
        let test = cmd!(sh, "cargo test --quiet --no-default-features --features=opencl,abi-check --test=abi");
        let output = test.env(variable, &copy.root).ignore_status().output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(text.contains(&format!("{variable} names no API of this build")), "{text}");
        assert!(!output.status.success(), "{text}");
    }
}
