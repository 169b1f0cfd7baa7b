//! A real cuBLASLt, with no GPU.
//!
//! In the `unsafe` blocks, each descriptor was initialised and each buffer has the size given with it.

use super::version;
use crate::cublaslt_attributes::{self as attributes, check_each, major, Access};
use gpu_ffi::cublaslt_sys::*;
use std::ptr::null_mut;

/// Checks every attribute of one kind of descriptor, made by the library and then on the stack.
macro_rules! descriptor {
    ($test:ident, $attribute:ident, $create:ident, $init:ident, $destroy:ident, $get:ident, $set:ident $(, $argument:expr)*) => {
        fn $test() {
            let (mut heap, mut stack) = (null_mut(), Default::default());
            unsafe {
                $create(&mut heap $(, $argument)*).result().unwrap();
                $init(&mut stack $(, $argument)*).result().unwrap();
                for descriptor in [heap, &mut stack] {
                    check_each(&Access {
                        describe: &|number| (format!("{:?}", $attribute(number)), $attribute(number).value_type(major())),
                        get: &|number, value, room, size| $get(descriptor, $attribute(number), value, room, size),
                        set: Some(&|number, value, size| $set(descriptor, $attribute(number), value, size)),
                    });
                }
                $destroy(heap).result().unwrap();
            }
        }
    };
}

descriptor!(
    matmul,
    cublasLtMatmulDescAttributes_t,
    cublasLtMatmulDescCreate,
    cublasLtMatmulDescInit,
    cublasLtMatmulDescDestroy,
    cublasLtMatmulDescGetAttribute,
    cublasLtMatmulDescSetAttribute,
    CUBLAS_COMPUTE_32F,
    CUDA_R_32F
);
descriptor!(
    layout,
    cublasLtMatrixLayoutAttribute_t,
    cublasLtMatrixLayoutCreate,
    cublasLtMatrixLayoutInit,
    cublasLtMatrixLayoutDestroy,
    cublasLtMatrixLayoutGetAttribute,
    cublasLtMatrixLayoutSetAttribute,
    CUDA_R_32F,
    8,
    8,
    8
);
descriptor!(
    grouped_layout,
    cublasLtMatrixLayoutAttribute_t,
    cublasLtGroupedMatrixLayoutCreate,
    cublasLtGroupedMatrixLayoutInit,
    cublasLtMatrixLayoutDestroy,
    cublasLtMatrixLayoutGetAttribute,
    cublasLtMatrixLayoutSetAttribute,
    CUDA_R_32F,
    2,
    256 as _,
    512 as _,
    768 as _
);
descriptor!(
    preference,
    cublasLtMatmulPreferenceAttributes_t,
    cublasLtMatmulPreferenceCreate,
    cublasLtMatmulPreferenceInit,
    cublasLtMatmulPreferenceDestroy,
    cublasLtMatmulPreferenceGetAttribute,
    cublasLtMatmulPreferenceSetAttribute
);
descriptor!(
    transform,
    cublasLtMatrixTransformDescAttributes_t,
    cublasLtMatrixTransformDescCreate,
    cublasLtMatrixTransformDescInit,
    cublasLtMatrixTransformDescDestroy,
    cublasLtMatrixTransformDescGetAttribute,
    cublasLtMatrixTransformDescSetAttribute,
    CUDA_R_32F
);
descriptor!(
    emulation,
    cublasLtEmulationDescAttributes_t,
    cublasLtEmulationDescCreate,
    cublasLtEmulationDescInit,
    cublasLtEmulationDescDestroy,
    cublasLtEmulationDescGetAttribute,
    cublasLtEmulationDescSetAttribute
);

#[test]
#[ignore = "needs cuBLASLt"]
fn every_descriptor_attribute_has_the_size_that_the_library_reports_and_reads_back() {
    matmul();
    layout();
    preference();
    transform();
    // Grouped layouts came in a minor of 13.
    if cublasLtGroupedMatrixLayoutCreate::is_available() || Some(&attributes::version()) == RELEASES.last() {
        grouped_layout();
    }
    if major() >= 13 {
        emulation();
    } else {
        assert_eq!(unsafe { cublasLtEmulationDescInit(&mut Default::default()) }, CUBLAS_STATUS_NOT_SUPPORTED);
        assert_eq!(CUBLASLT_EMULATION_DESC_STRATEGY.value_type(major()), None);
    }
}

#[test]
#[ignore = "needs cuBLASLt"]
fn an_attribute_of_the_wrong_size_is_noticed() {
    let mut preference = Default::default();
    unsafe { cublasLtMatmulPreferenceInit(&mut preference) }.result().unwrap();
    let preference = std::ptr::from_mut(&mut preference);
    let access = Access {
        describe: &|_| (String::new(), None),
        get: &|number, value, room, size| unsafe {
            cublasLtMatmulPreferenceGetAttribute(
                preference,
                cublasLtMatmulPreferenceAttributes_t(number),
                value,
                room,
                size,
            )
        },
        set: None,
    };
    let check = |ty| attributes::check(&access, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES.0, ty);
    assert_eq!(
        [check(ValueType::U64), check(ValueType::U32)],
        [Ok(()), Err("we say U32, and the library says 8 bytes".into())]
    );
}

#[test]
#[ignore = "needs cuBLASLt"]
fn the_library_has_the_functions_of_every_release_up_to_its_own() {
    let version = version("cublaslt");
    let expected = Symbol::ALL.iter().filter(|symbol| symbol.since() <= version);
    // The header declares this one, and the libraries lack it.
    assert!(expected
        .filter(|symbol| !symbol.is_available())
        .all(|&symbol| symbol == cublasLtDisableCpuInstructionsSetMask::SYMBOL));
    assert_eq!(unsafe { cublasLtDisableCpuInstructionsSetMask(0) }, 0);
}

/// An algorithm's capabilities need a GPU, and its settings do not.
#[test]
#[ignore = "needs cuBLASLt"]
fn every_algorithm_setting_has_the_size_that_the_library_reports_and_reads_back() {
    attributes::check_settings(cublasLtMatmulAlgo_t::default());
}

#[test]
#[ignore = "needs cuBLASLt"]
fn properties_names_and_the_heuristics_cache_answer() {
    let (mut reported, mut capacity) = (0, 0);
    unsafe {
        cublasLtGetProperty(MAJOR_VERSION, &mut reported).result().unwrap();
        cublasLtHeuristicsCacheSetCapacity(256).result().unwrap();
        cublasLtHeuristicsCacheGetCapacity(&mut capacity).result().unwrap();
        assert_eq!(
            std::ffi::CStr::from_ptr(cublasLtGetStatusName(CUBLAS_STATUS_NOT_SUPPORTED)),
            c"CUBLAS_STATUS_NOT_SUPPORTED"
        );
    }
    assert_eq!((reported as u32, capacity), (major(), 256));
}
