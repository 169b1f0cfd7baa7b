//! `replace`, with no library, with a mock, and in races.

use gpu_ffi::cuda_sys::{self, *};
use harness::{in_own_process, Machine};
use std::ffi::c_int;
use std::sync::Barrier;

const VARIABLE: &str = "GPU_FFI_CUDA_LIBRARY";
const OF_THE_MOCK: c_int = 12080;

extern "system" fn full(_: *mut CUdeviceptr, _: usize) -> CUresult {
    CUDA_ERROR_OUT_OF_MEMORY
}

unsafe extern "system" fn fake_version(number: *mut c_int) -> CUresult {
    *number = 7;
    CUDA_SUCCESS
}

/// What a function of `cuDriverGetVersion`'s shape tells.
fn version_by(ask: impl FnOnce(*mut c_int) -> CUresult) -> Result<c_int, CUresult> {
    let mut number = 0;
    ask(&mut number).result().map(|()| number)
}

fn version() -> Result<c_int, CUresult> {
    // SAFETY: the pointer is to a local.
    version_by(|number| unsafe { cuDriverGetVersion(number) })
}

#[test]
fn with_no_library_a_fake_answers_under_each_name_of_its_export_until_it_is_removed() {
    // SAFETY: the fake reads no argument.
    in_own_process(
        |machine: &mut Machine| machine.set(VARIABLE, machine.path("absent")),
        |_| unsafe {
            for _ in 0..2 {
                assert!(!cuMemAlloc::is_available() && cuMemAlloc::replace(Some(full)).is_none());
                let answers = [cuMemAlloc(&mut 0, 1), cuMemAlloc_v2(&mut 0, 1), v13_0::cuMemAlloc(&mut 0, 1)];
                assert_eq!(answers, [CUDA_ERROR_OUT_OF_MEMORY; 3]);
                assert!(
                    cuMemAlloc::is_available()
                        && Symbol::cuMemAlloc_v2.is_available()
                        && !legacy::cuMemAlloc::is_available()
                );

                assert_eq!(v12_4::cuMemAlloc::replace(None).unwrap()(&mut 0, 1), CUDA_ERROR_OUT_OF_MEMORY);
                assert_eq!(cuMemAlloc(&mut 0, 1), CUDA_ERROR_SHARED_OBJECT_INIT_FAILED);
            }
        },
    );
}

#[test]
fn it_loads_the_library_and_returns_that_ones_export() {
    // SAFETY: the pointers are to locals.
    in_own_process(
        |machine| machine.choose(VARIABLE, "driver"),
        |_| unsafe {
            let real = cuDriverGetVersion::replace(Some(fake_version)).unwrap();
            assert_eq!((version(), version_by(|number| real(number))), (Ok(7), Ok(OF_THE_MOCK)));
            cuDriverGetVersion::replace(None);
            assert_eq!(version(), Ok(OF_THE_MOCK));

            // The mock lacks this one, and has been asked for it.
            assert_eq!(cuMemAlloc(&mut 0, 1), CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER);
            assert!(cuMemAlloc::replace(Some(full)).is_none());
            assert_eq!(cuMemAlloc(&mut 0, 1), CUDA_ERROR_OUT_OF_MEMORY);
        },
    );
}

#[test]
fn a_replacement_is_never_lost_to_first_calls_or_loads_that_race_with_it() {
    for _ in 0..20 {
        in_own_process(
            |machine| machine.choose(VARIABLE, "driver"),
            |_| {
                let start = Barrier::new(5);
                let racers: [fn(); 5] = [
                    || assert!(matches!(version(), Ok(7 | OF_THE_MOCK))),
                    || assert!(cuDriverGetVersion::is_available()),
                    // SAFETY: the fake writes one number.
                    || {
                        assert!(
                            unsafe { cuDriverGetVersion::replace(Some(fake_version)) }.is_some() && version() == Ok(7)
                        )
                    },
                    || assert!(cuda_sys::load().is_ok()),
                    || assert!(version().is_ok()),
                ];
                std::thread::scope(|scope| {
                    for racer in racers {
                        let start = &start;
                        scope.spawn(move || (start.wait(), racer()));
                    }
                });
                assert_eq!(version(), Ok(7));
            },
        );
    }
}

#[test]
fn a_replacement_that_comes_in_the_middle_of_a_look_up_stays() {
    extern "system" fn of_the_library(_: *mut c_int) -> CUresult {
        CUDA_ERROR_UNKNOWN
    }
    static MEETING: Barrier = Barrier::new(2);
    // The first call stops inside its look-up until the replacement has been made.
    let resolver = |_: &str| {
        if std::thread::current().name() == Some("first call") {
            MEETING.wait();
            MEETING.wait();
        }
        of_the_library as *const std::ffi::c_void
    };
    // SAFETY: both functions have the export's signature.
    in_own_process(
        |_| {},
        |_| unsafe {
            cuda_sys::load_with(resolver).unwrap();
            let first_call = std::thread::Builder::new().name("first call".into()).spawn(version).unwrap();
            MEETING.wait();
            cuDriverGetVersion::replace(Some(fake_version));
            MEETING.wait();
            assert_eq!([first_call.join().unwrap(), version()], [Ok(7); 2]);
        },
    );
}
