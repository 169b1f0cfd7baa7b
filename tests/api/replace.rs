//! One fake after another for the same function.

use gpu_ffi::cl_sys::*;

#[test]
fn each_replacement_answers_and_gives_back_the_one_before() {
    extern "system" fn fake<const STATUS: cl_int>(_: cl_command_queue) -> cl_int {
        STATUS
    }
    let queue = std::ptr::null_mut();
    // SAFETY: the fakes read no argument.
    unsafe {
        let library = clFinish::replace(Some(fake::<CL_OUT_OF_RESOURCES>));
        assert_eq!(clFinish(queue), CL_OUT_OF_RESOURCES);
        let first = clFinish::replace(Some(fake::<CL_OUT_OF_HOST_MEMORY>)).unwrap();
        assert_eq!([clFinish(queue), first(queue)], [CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES]);
        assert_eq!(clFinish::pointer().unwrap()(queue), CL_OUT_OF_HOST_MEMORY);
        clFinish::replace(library);
    }
}
