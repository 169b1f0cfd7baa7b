//! What a load and a call may ask of the program's allocator.

#![cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]

use gpu_ffi::cuda_sys::*;
use harness::{in_own_process, Machine};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::{c_int, c_uint, c_void};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

/// What runs before an allocation, with its size.
type Hook = fn(usize);

thread_local!(static HOOK: Cell<Option<Hook>> = const { Cell::new(None) });

struct Hooked;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Hooked {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HOOK.get().inspect(|hook| hook(layout.size()));
        System.alloc(layout)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        System.dealloc(memory, layout);
    }
}

#[global_allocator]
static ALLOCATOR: Hooked = Hooked;

/// What the hooks have counted. Each test has a process of its own.
static COUNT: AtomicUsize = AtomicUsize::new(0);

fn with_hook<T>(hook: Hook, work: impl FnOnce() -> T) -> T {
    HOOK.set(Some(hook));
    let outcome = work();
    HOOK.set(None);
    outcome
}

fn with_driver(machine: &mut Machine) {
    machine.install("driver", "first/libcuda.so.1");
}

#[test]
fn after_a_load_a_first_call_allocates_nothing_so_an_allocator_may_make_it() {
    in_own_process(with_driver, |_| {
        load().unwrap();
        // SAFETY: the pointers are to temporaries.
        let calls = || unsafe { [cuDeviceGet(&mut 0, 0), cuMemAllocManaged(&mut 0, 8, 1)] };
        let answers = with_hook(|_| COUNT.store(1, SeqCst), calls);
        assert_eq!((answers, COUNT.load(SeqCst)), ([CUDA_SUCCESS, CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER], 0));
    });
}

/// A fork makes other threads wait at their next allocation, so that is where it finds them.
#[test]
fn a_child_that_is_forked_at_any_allocation_of_a_load_can_use_the_systems_loader() {
    extern "C" {
        fn fork() -> c_int;
        fn alarm(seconds: c_uint) -> c_uint;
        fn waitpid(child: c_int, status: *mut c_int, options: c_int) -> c_int;
        fn _exit(code: c_int) -> !;
        fn dl_iterate_phdr(visit: extern "C" fn(*mut c_void, usize, *mut c_void) -> c_int, data: *mut c_void) -> c_int;
    }
    extern "C" fn stop(_: *mut c_void, _: usize, _: *mut c_void) -> c_int {
        1
    }
    // SAFETY: the child takes the loader's lock, and exits.
    let fork_here = |_| unsafe {
        let (child, mut status) = (fork(), -1);
        if child == 0 {
            alarm(20);
            _exit(dl_iterate_phdr(stop, std::ptr::null_mut()) - 1);
        }
        if waitpid(child, &mut status, 0) != child || status != 0 {
            _exit(1);
        }
        COUNT.fetch_add(1, SeqCst);
    };
    in_own_process(with_driver, |_| {
        with_hook(fork_here, load).unwrap();
        assert!(COUNT.load(SeqCst) > 10);
    });
}

#[test]
#[cfg(feature = "cudnn")]
fn a_huge_file_that_is_no_library_is_not_read_into_memory() {
    let setup = |machine: &mut Machine| {
        machine.write("first/libcudnn.so.9", b"");
        std::fs::File::create(machine.path("first/libcudnn.so.9")).unwrap().set_len(200 << 20).unwrap();
    };
    in_own_process(setup, |_| {
        let note_the_largest = |size| _ = COUNT.fetch_max(size, SeqCst);
        with_hook(note_the_largest, gpu_ffi::cudnn_sys::load).unwrap_err();
        assert!(COUNT.load(SeqCst) < 4 << 20);
    });
}
