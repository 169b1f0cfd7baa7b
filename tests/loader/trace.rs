//! What the feature `log` reports.

use gpu_ffi::cuda_sys::*;
use harness::{in_own_process, Machine};
use log::{LevelFilter, Log, Metadata, Record};
use std::sync::Mutex;

static LINES: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// It calls the crate for each record while it holds its lock, as a logger that adds the current context would.
struct Curious;

impl Log for Curious {
    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn log(&self, record: &Record) {
        let mut lines = LINES.lock().unwrap();
        // SAFETY: the pointer is to a temporary.
        let _ = unsafe { cuDriverGetVersion(&mut 0) };
        lines.push(format!("{} {}: {}", record.level(), record.target(), record.args()));
    }

    fn flush(&self) {}
}

pub fn lines_of(level: LevelFilter, calls: impl FnOnce()) -> Vec<String> {
    let _ = log::set_logger(&Curious);
    log::set_max_level(level);
    calls();
    std::mem::take(&mut LINES.lock().unwrap())
}

#[test]
fn the_search_and_each_call_are_reported_and_the_loggers_own_calls_are_not() {
    // SAFETY: the mock lacks the two calls that take a pointer, and nothing follows those pointers.
    let calls = || unsafe {
        let _ =
            (cuInit(0), cuCtxGetLimit(0x10 as *mut usize, CU_LIMIT_STACK_SIZE), cuMemAlloc(std::ptr::null_mut(), 64));
    };
    in_own_process(
        |machine: &mut Machine| machine.choose("GPU_FFI_CUDA_LIBRARY", "driver"),
        |machine| {
            let too_old = "CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER";
            let expected = [
                format!(
                    "DEBUG gpu_ffi::cuda_sys: took {}, found by GPU_FFI_CUDA_LIBRARY",
                    machine.path("chosen/driver.dll").display()
                ),
                "TRACE gpu_ffi::cuda_sys: cuInit(Flags: 0) -> CUDA_SUCCESS".into(),
                format!(
                    "TRACE gpu_ffi::cuda_sys: cuCtxGetLimit(pvalue: 0x10, limit: CU_LIMIT_STACK_SIZE) -> {too_old}"
                ),
                format!("TRACE gpu_ffi::cuda_sys: cuMemAlloc_v2(dptr: 0x0, bytesize: 64) -> {too_old}"),
            ];
            assert_eq!(lines_of(LevelFilter::Trace, calls), expected);
            assert_eq!(lines_of(LevelFilter::Debug, calls), [""; 0]);
        },
    );
}

#[test]
#[cfg(all(feature = "nvrtc", target_os = "linux"))]
fn a_librarys_warnings_are_reported_as_warnings() {
    in_own_process(
        |machine| machine.install("nvrtc12", "first/libnvrtc.so.12"),
        |_| {
            let lines = lines_of(LevelFilter::Warn, || assert!(gpu_ffi::nvrtc_sys::load().is_ok()));
            assert!(
                matches!(&lines[..], [line] if line.starts_with("WARN gpu_ffi::nvrtc_sys: Some calls may fail")),
                "{lines:?}"
            );
        },
    );
}

#[test]
fn a_record_is_written_on_the_callers_thread() {
    struct Threads(Mutex<Vec<std::thread::ThreadId>>);
    impl Log for Threads {
        fn enabled(&self, _: &Metadata) -> bool {
            true
        }

        fn log(&self, _: &Record) {
            self.0.lock().unwrap().push(std::thread::current().id());
        }

        fn flush(&self) {}
    }
    static THREADS: Threads = Threads(Mutex::new(Vec::new()));

    let setup = |machine: &mut Machine| {
        machine.choose("GPU_FFI_CUDA_LIBRARY", "driver");
        if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
            machine.copy_program("program");
            assert!(std::process::Command::new("strip").arg(&machine.program).status().unwrap().success());
        }
    };
    in_own_process(setup, |_| {
        log::set_logger(&THREADS).unwrap();
        log::set_max_level(LevelFilter::Trace);
        // SAFETY: it has no conditions.
        unsafe { cuInit(0) }.result().unwrap();
        assert_eq!(*THREADS.0.lock().unwrap(), [std::thread::current().id(); 2]);
    });
}

#[test]
#[cfg(feature = "nvtx")]
fn nvtx_reports_nothing() {
    // SAFETY: the text is a C string.
    let mark = || unsafe { gpu_ffi::nvtx_sys::nvtxMarkA(c"mark".as_ptr()) };
    in_own_process(|_| {}, |_| assert_eq!(lines_of(LevelFilter::Trace, mark), [""; 0]));
}
