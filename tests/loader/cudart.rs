//! A runtime that claims to have every export. Only its major can then keep a call from the wrong one.

use gpu_ffi::cudart_sys::{self, *};
use harness::in_own_process;
use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicI32, AtomicU32, Ordering::Relaxed};

static VERSION: AtomicI32 = AtomicI32::new(0);
static TIMES_ASKED: AtomicU32 = AtomicU32::new(0);

unsafe extern "system" fn version(number: *mut c_int) -> cudaError_t {
    TIMES_ASKED.fetch_add(1, Relaxed);
    *number = VERSION.load(Relaxed);
    cudaSuccess
}

extern "system" fn advise(_: *const c_void, _: usize, _: cudaMemoryAdvise, _: cudaMemLocation) -> cudaError_t {
    cudaErrorNotReady
}

fn fake_runtime(number: c_int) {
    VERSION.store(number, Relaxed);
    let resolver =
        |name: &str| if name == "cudaRuntimeGetVersion" { version as *const c_void } else { advise as *const c_void };
    // SAFETY: the tests call only these two, by their own signatures.
    unsafe { cudart_sys::load_with(resolver) }.unwrap();
}

#[test]
fn each_major_gets_its_own_forms_and_an_unknown_major_none() {
    for number in [12040, 13000, 14000] {
        in_own_process(
            |_| {},
            |_| {
                fake_runtime(number);
                let expected = [12, 13].map(|major| major == number / 1000);
                assert_eq!([v12::cudaMemAdvise::is_available(), v13::cudaMemAdvise::is_available()], expected);
                assert_eq!(
                    [v12::cudaGetDeviceProperties::is_available(), v13::cudaGetDeviceProperties::is_available()],
                    expected
                );
                assert!(cudaMalloc::is_available() && !v11::cudaGraphInstantiate::is_available());
            },
        );
    }
}

#[test]
fn the_major_is_asked_for_at_the_look_up_and_a_replacement_takes_one_form_alone() {
    // SAFETY: the fakes read no argument.
    in_own_process(
        |_| {},
        |_| unsafe {
            fake_runtime(13000);
            let new_form = || v13::cudaMemAdvise(std::ptr::null(), 0, cudaMemAdviseSetReadMostly, Default::default());
            let old_form = || v12::cudaMemAdvise(std::ptr::null(), 0, cudaMemAdviseSetReadMostly, 0);
            for _ in 0..3 {
                assert_eq!([new_form(), old_form()], [cudaErrorNotReady, cudaErrorNotSupported]);
            }
            assert_eq!(TIMES_ASKED.load(Relaxed), 2);

            extern "system" fn fake(_: *const c_void, _: usize, _: cudaMemoryAdvise, _: c_int) -> cudaError_t {
                cudaSuccess
            }
            assert!(v12::cudaMemAdvise::replace(Some(fake)).is_none());
            assert_eq!([new_form(), old_form()], [cudaErrorNotReady, cudaSuccess]);
        },
    );
}
