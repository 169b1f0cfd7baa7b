//! Loading, and calls that cannot be made, on every system that has CUDA.

use gpu_ffi::cuda_sys::*;
use harness::{in_own_process, Machine};
use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::Barrier;

const VARIABLE: &str = "GPU_FFI_CUDA_LIBRARY";

fn with_driver(machine: &mut Machine) {
    machine.choose(VARIABLE, "driver");
}

pub fn device(ordinal: i32) -> Result<CUdevice, CUresult> {
    let mut device = 0;
    // SAFETY: the pointer is to a local.
    unsafe { cuDeviceGet(&mut device, ordinal) }.result().map(|()| device)
}

fn from_64_threads<T: Send>(call: impl Fn(i32) -> T + Sync) -> Vec<T> {
    let (barrier, call) = (&Barrier::new(64), &call);
    std::thread::scope(|scope| {
        let start = |at| scope.spawn(move || (barrier.wait(), call(at)).1);
        (0..64).map(start).collect::<Vec<_>>().into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn an_old_driver_serves_its_five_symbols_and_refuses_the_rest() {
    in_own_process(with_driver, |_| {
        let available: Vec<_> =
            Symbol::ALL.iter().filter(|symbol| symbol.is_available()).map(|symbol| symbol.name()).collect();
        assert_eq!(available, ["cuDeviceGet", "cuDeviceGetCount", "cuDriverGetVersion", "cuInit", "cuMemAlloc"]);
        let (mut count, mut name) = (0, std::ptr::null());
        // SAFETY: the pointers are to locals.
        unsafe {
            assert_eq!((cuInit(0), cuDeviceGetCount(&mut count), count), (CUDA_SUCCESS, CUDA_SUCCESS, 3));
            assert_eq!([cuCtxSynchronize(), cuCtxSynchronize()], [CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER; 2]);
            assert_eq!(cuGetErrorName(CUDA_ERROR_NO_DEVICE, &mut name), CUDA_SUCCESS);
            assert_eq!(std::ffi::CStr::from_ptr(name), c"CUDA_ERROR_NO_DEVICE");
        }
    });
}

#[test]
fn a_code_that_is_newer_than_the_driver_still_has_a_name() {
    /// # Safety
    ///
    /// `text` can be written.
    unsafe extern "system" fn knows_only_success(error: CUresult, text: *mut *const std::ffi::c_char) -> CUresult {
        let known = error == CUDA_SUCCESS;
        *text = if known { c"the driver's".as_ptr() } else { std::ptr::null() };
        if known {
            CUDA_SUCCESS
        } else {
            CUDA_ERROR_INVALID_VALUE
        }
    }
    // SAFETY: only the two functions of that type are called, with a pointer to a local.
    in_own_process(
        |_| {},
        |_| unsafe {
            load_with(|_| knows_only_success as PFN_cuGetErrorName as *const c_void).unwrap();
            for describe in [cuGetErrorName, cuGetErrorString] {
                let answer = |code| {
                    let mut text = std::ptr::null();
                    (describe(code, &mut text), std::ffi::CStr::from_ptr(text))
                };
                assert_eq!(answer(CUDA_SUCCESS), (CUDA_SUCCESS, c"the driver's"));
                assert_eq!(
                    answer(CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER),
                    (CUDA_SUCCESS, c"CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER")
                );
                assert_eq!(answer(CUresult(9999)), (CUDA_ERROR_INVALID_VALUE, c"unknown status"));
            }
        },
    );
}

#[test]
fn a_name_never_falls_back_to_another_suffix() {
    in_own_process(with_driver, |_| {
        let mut small = 0;
        // SAFETY: the pointers are to locals.
        unsafe {
            assert_eq!(cuMemAlloc(&mut 0, 8), CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER);
            assert_eq!((legacy::cuMemAlloc(&mut small, 8), small), (CUDA_SUCCESS, 8));
        }
    });
}

#[test]
fn a_status_from_the_future_is_an_error_that_prints() {
    in_own_process(with_driver, |_| {
        let error = device(-1).unwrap_err();
        assert_eq!(
            (error.0, format!("{error:?}"), error.to_string()),
            (9999, "9999".into(), "unknown CUresult (9999)".into())
        );
    });
}

#[test]
fn the_library_tells_its_path_and_is_never_replaced_or_closed() {
    in_own_process(with_driver, |machine| {
        let library = load().unwrap();
        assert_eq!(library.path().unwrap(), machine.path("chosen/driver.dll"));
        // SAFETY: neither is used.
        for late in unsafe { [load_from(machine.path("chosen/driver.dll")), load_with(|_| std::ptr::null())] } {
            let error = late.unwrap_err();
            assert!(error.is_already_loaded() && error.to_string().contains("driver.dll"), "{error}");
        }
        assert!(std::ptr::eq(library, load().unwrap()));
        assert_eq!(device(1), Ok(101));
        assert_eq!(machine.log(), ["open driver"]);
    });
}

#[test]
fn a_bad_override_is_explained_and_nothing_else_is_tried() {
    type Fault = fn(&Machine);
    let faults: [(Fault, &str); 4] = [
        (|_| {}, ""),
        (|machine| machine.install("other", "bad.dll"), "it has no cuInit"),
        (|machine| machine.write("bad.dll", b"not a library"), ""),
        (|machine| machine.write("bad.dll/a folder", b""), ""),
    ];
    for (fault, reason) in faults {
        let setup = |machine: &mut Machine| {
            fault(machine);
            machine.install("driver", "system/libcuda.so.1");
            machine.set(VARIABLE, machine.path("bad.dll"));
        };
        in_own_process(setup, |machine| {
            let error = load().unwrap_err();
            let [attempt] = error.attempts() else { panic!("{error}") };
            assert_eq!(attempt.path(), machine.path("bad.dll"));
            assert!(attempt.reason().len() > 10 && attempt.reason().contains(reason), "{error}");
            assert!(error.to_string().starts_with(VARIABLE) && !error.is_already_loaded(), "{error}");
            assert_eq!(device(0), Err(CUDA_ERROR_SHARED_OBJECT_INIT_FAILED));
            assert!(!machine.log().contains(&"open driver".into()));
        });
    }
}

#[test]
fn after_a_failure_calls_do_not_search_again_and_load_does() {
    let setup = |machine: &mut Machine| {
        machine.install("other", "late.dll");
        machine.set(VARIABLE, machine.path("late.dll"));
    };
    in_own_process(setup, |machine| {
        assert_eq!(from_64_threads(device), [Err(CUDA_ERROR_SHARED_OBJECT_INIT_FAILED); 64]);
        machine.install("driver", "late.dll");
        assert!(!Symbol::cuDeviceGet.is_available());
        assert_eq!(machine.log().last().unwrap(), "close other");
        load().unwrap();
        assert_eq!(device(0), Ok(100));
    });
}

#[test]
fn load_from_beats_the_override_and_may_follow_a_failure() {
    let setup = |machine: &mut Machine| {
        machine.choose(VARIABLE, "stub");
        machine.install("driver", "work/a folder/é.dll");
    };
    in_own_process(setup, |machine| {
        // SAFETY: the files are mocks, or absent.
        unsafe {
            for bad in ["", "a\0b", "absent/driver.dll"] {
                assert_eq!(load_from(bad).unwrap_err().attempts().len(), 1);
            }
            load_from("a folder/é.dll").unwrap();
        }
        assert_eq!((device(0), machine.log()), (Ok(100), vec!["open driver".into()]));
    });
}

#[test]
fn sixty_four_first_calls_at_once_share_one_load() {
    in_own_process(with_driver, |machine| {
        assert_eq!(from_64_threads(device), (100..164).map(Ok).collect::<Vec<_>>());
        assert_eq!(machine.log(), ["open driver"]);
    });
}

#[test]
fn of_racing_closures_exactly_one_is_loaded() {
    in_own_process(
        |_| {},
        |_| {
            // SAFETY: the closure gives no address.
            let loaded = from_64_threads(|_| unsafe { load_with(|_| std::ptr::null()) }.is_ok());
            assert_eq!(loaded.iter().filter(|&&loaded| loaded).count(), 1);
        },
    );
}

#[test]
fn a_closure_is_asked_once_for_each_symbol_at_its_first_call() {
    static ASKED: AtomicUsize = AtomicUsize::new(0);
    extern "system" fn get(_: *mut CUdevice, _: i32) -> CUresult {
        CUDA_ERROR_INVALID_DEVICE
    }
    in_own_process(
        |_| {},
        |_| {
            let resolver = |name: &str| {
                ASKED.fetch_add(1, SeqCst);
                if name == "cuDeviceGet" {
                    get as PFN_cuDeviceGet as *const c_void
                } else {
                    std::ptr::null()
                }
            };
            // SAFETY: the one address has its symbol's type.
            assert!(unsafe { load_with(resolver) }.unwrap().path().is_none());
            assert_eq!(ASKED.load(SeqCst), 0);
            for _ in 0..3 {
                assert_eq!(device(0), Err(CUDA_ERROR_INVALID_DEVICE));
                assert!(Symbol::cuDeviceGet.is_available() && !Symbol::cuInit.is_available());
            }
            assert_eq!(ASKED.load(SeqCst), 2);
        },
    );
}

#[test]
fn the_working_folder_is_never_searched() {
    let setup = |machine: &mut Machine| {
        for name in
            ["nvcuda.dll", "libcuda.so.1", "OpenCL.dll", "libOpenCL.so.1", "cublasLt64_13.dll", "libcublasLt.so.13"]
        {
            machine.install("other", &format!("work/{name}"));
        }
        for (variable, folder) in [("CUDA_HOME", "."), ("CUDA_PATH", ""), ("CONDA_PREFIX", "../work")] {
            machine.set(variable, folder);
        }
        machine.install("other", "work/lib/libcublasLt.so.13");
        machine.install("other", "work/bin/cublasLt64_13.dll");
    };
    in_own_process(setup, |machine| {
        // The system's own libraries may be found or not.
        crate::apis::ALL.iter().for_each(|api| drop((api.load)()));
        assert!(!machine.log().contains(&"open other".to_owned()));
    });
}

#[test]
#[cfg(windows)]
#[ignore = "needs the mock driver as nvcuda.dll in System32, so is for Wine"]
fn windows_takes_the_driver_from_system32_alone() {
    in_own_process(
        |machine| machine.install("stub", "first/nvcuda.dll"),
        |machine| {
            let path = load().unwrap().path().unwrap().to_string_lossy().to_lowercase();
            assert!(path.ends_with(r"system32\nvcuda.dll"), "{path}");
            assert_eq!((device(0), machine.log()), (Ok(100), vec!["open driver".into()]));
        },
    );
}
