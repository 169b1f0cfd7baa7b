//! Two tests in one process, each with its own fake for one function.

use gpu_ffi::cl_sys::*;
use std::sync::Mutex;

/// A replacement holds for the whole process, so the tests take turns.
fn answer_with(fake: PFN_clFinish) -> cl_int {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap();
    // SAFETY: the fakes read no argument.
    unsafe {
        let before = clFinish::replace(Some(fake));
        let answer = clFinish(std::ptr::null_mut());
        clFinish::replace(before);
        answer
    }
}

#[test]
fn one_test_runs_out_of_resources() {
    extern "system" fn fake(_: cl_command_queue) -> cl_int {
        CL_OUT_OF_RESOURCES
    }
    assert_eq!(answer_with(fake), CL_OUT_OF_RESOURCES);
}

#[test]
fn another_runs_out_of_memory() {
    extern "system" fn fake(_: cl_command_queue) -> cl_int {
        CL_OUT_OF_HOST_MEMORY
    }
    assert_eq!(answer_with(fake), CL_OUT_OF_HOST_MEMORY);
}
