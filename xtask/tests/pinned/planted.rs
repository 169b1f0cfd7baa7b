//! The ABI check must catch each kind of fault.

use crate::{INPUTS, copy_of_the_crate};
use std::fs;
use xtask::tasks::abi;
use xtask::tasks::shell::cargo;

/// The file below src/, its text, the fault, and what the check must say.
const FAULTS: [(&str, &str, &str, &str); 5] = [
    (
        "cl_sys/generated/structs.rs",
        "origin: usize, \"Since OpenCL 1.1.\";\n    size: usize,",
        "size: usize, \"Since OpenCL 1.1.\";\n    origin: usize,",
        "field _cl_buffer_region.origin: the offset is 0 in C and 8 in Rust",
    ),
    (
        "cl_sys/generated/constants.rs",
        " CL_DEVICE_NAME: cl_device_info = 0x102B",
        " CL_DEVICE_NAME: cl_device_info = 0x102C",
        "constant CL_DEVICE_NAME: the value is 4139 in C and 4140 in Rust",
    ),
    (
        "cuda_sys/generated/functions.rs",
        "cuMemAlloc_v2(dptr: *mut CUdeviceptr, bytesize: usize)",
        "cuMemAlloc_v2(dptr: *mut CUdeviceptr, bytesize: c_uint)",
        "function cuMemAlloc_v2: the type is FN(CUresult,MUT(u64),usize) in C and FN(CUresult,MUT(u64),u32) in Rust",
    ),
    (
        "cl_sys/generated/extensions.rs",
        "clTerminateContextKHR(context: cl_context) -> cl_int",
        "clTerminateContextKHR(context: cl_context)",
        "function clTerminateContextKHR: the type is FN(i32,MUT(_cl_context)) in C and FN(void,MUT(_cl_context)) in Rust",
    ),
    (
        "cuda_sys/generated/structs.rs",
        "#[repr(align(128))] struct CUtensorMap_st",
        "struct CUtensorMap_st",
        "layout of CUtensorMap_st: the alignment is 128 in C and 8 in Rust",
    ),
];

#[test]
#[ignore = "needs the pinned headers"]
fn each_planted_fault_is_caught_by_name() {
    let root = copy_of_the_crate("planted");
    let check = || {
        let mut test = cargo(&INPUTS.project, abi::TEST);
        abi::aim(&INPUTS, &abi::newest(&INPUTS), test.current_dir(&root).env_remove("CARGO_TARGET_DIR")).unwrap();
        let output = test.output().unwrap();
        (output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
    };
    let (passed, output) = check();
    assert!(passed, "{output}");
    for (file, right, wrong, message) in FAULTS {
        let file = root.join("src").join(file);
        let original = fs::read_to_string(&file).unwrap();
        assert_eq!(original.matches(right).count(), 1, "{right}");
        fs::write(&file, original.replace(right, wrong)).unwrap();
        let (passed, output) = check();
        assert!(!passed && output.contains(message), "{message:?} is not in:\n{output}");
        fs::write(&file, original).unwrap();
    }
}
