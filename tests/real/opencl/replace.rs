use crate::device::on_each_platform;
use gpu_ffi::cl_sys::*;
use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::OnceLock;

static REAL: OnceLock<PFN_clCreateBuffer> = OnceLock::new();
static BYTES: AtomicUsize = AtomicUsize::new(0);

unsafe extern "system" fn counted(
    context: cl_context,
    flags: cl_mem_flags,
    size: usize,
    data: *mut c_void,
    status: *mut cl_int,
) -> cl_mem {
    BYTES.fetch_add(size, Relaxed);
    REAL.get().unwrap()(context, flags, size, data, status)
}

#[test]
#[ignore = "needs an OpenCL device"]
fn a_replacement_counts_calls_and_passes_them_on_until_it_is_removed() {
    on_each_platform(|gpu| unsafe {
        let real = clCreateBuffer::replace(Some(counted)).unwrap();
        REAL.get_or_init(|| real);
        let buffer = gpu.buffer(&[1_i32, 2, 3]);
        clCreateBuffer::replace(None);
        gpu.buffer(&[4_i32])?;
        assert_eq!((gpu.read::<i32>(buffer?, 3)?, BYTES.swap(0, Relaxed)), (vec![1, 2, 3], 12));
        Ok(())
    });
}
