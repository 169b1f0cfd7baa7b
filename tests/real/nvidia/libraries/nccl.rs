//! A real NCCL, with no GPU.

use super::{text, version};
use gpu_ffi::nccl_sys::*;

#[test]
#[ignore = "needs NCCL"]
fn it_reports_its_version_and_names_its_statuses() {
    let (Version { major, minor }, mut number) = (version("nccl"), 0);
    // SAFETY: the pointer is to a local, and the names are string literals.
    unsafe {
        ncclGetVersion(&mut number).result().unwrap();
        assert!(text(ncclGetErrorString(ncclInvalidArgument)).starts_with("invalid argument"));
        assert!(!text(ncclGetErrorString(ncclResult_t(9999))).is_empty());
    }
    assert_eq!(number, NCCL_VERSION(major as i32, minor as i32, number % 100));
}

#[test]
#[ignore = "needs NCCL"]
fn a_call_that_is_newer_than_the_library_is_an_invalid_usage() {
    let has_it = version("nccl") >= Version::new(2, 22);
    assert_eq!(ncclGroupSimulateEnd::is_available(), has_it);
    if !has_it {
        // SAFETY: the call is not made.
        assert_eq!(unsafe { ncclGroupSimulateEnd(&mut Default::default()) }, ncclInvalidUsage);
    }
}
