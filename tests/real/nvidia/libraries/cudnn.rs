//! A real cuDNN, with no GPU.

use super::{text, version};
use gpu_ffi::cudnn_sys::*;

#[test]
#[ignore = "needs cuDNN 9"]
fn it_reports_its_version_and_gives_each_status_the_name_that_we_do() {
    assert_eq!(version("cudnn").major, 9);
    let statuses = (0..6000).map(cudnnStatus_t).filter(|status| format!("{status:?}").starts_with("CUDNN"));
    let mut named = 0;
    for status in statuses {
        // SAFETY: it gives a string literal.
        let theirs = unsafe { text(cudnnGetErrorString(status)) };
        // A library that is older than our pin may lack a status.
        if theirs != "CUDNN_UNKNOWN_STATUS" {
            assert_eq!(theirs, format!("{status:?}"));
            named += 1;
        }
    }
    assert!(named > 30, "only {named} statuses have names");
}

#[test]
#[ignore = "needs cuDNN 9"]
fn a_call_reaches_a_part_of_the_library_that_is_another_file() -> Result<(), cudnnStatus_t> {
    let (mut tensor, mut bytes) = (std::ptr::null_mut(), 0);
    // SAFETY: the pointers are to locals.
    unsafe {
        cudnnCreateTensorDescriptor(&mut tensor).result()?;
        cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_HALF, 2, 3, 5, 7).result()?;
        cudnnGetTensorSizeInBytes(tensor, &mut bytes).result()?;
    }
    assert_eq!(bytes, 2 * 3 * 5 * 7 * 2);
    Ok(())
}
