//! What a load touches, and loads in a process that has given up rights or speaks another language.

use crate::toolkit::files::*;
use gpu_ffi::{cublaslt_sys, cuda_sys};
use harness::{in_own_process, in_own_process_of_any_user, Machine};
use std::path::PathBuf;

fn with_a_watcher(machine: &mut Machine) {
    machine.install("watcher", "libwatcher.so");
    machine.set("LD_PRELOAD", machine.path("libwatcher.so"));
}

/// The paths that `work` looks at, apart from what the system loader does.
fn touched_by(machine: &Machine, work: impl FnOnce()) -> Vec<PathBuf> {
    machine.write("touched", b"");
    std::env::set_var("MOCK_WATCH", machine.path("touched"));
    work();
    std::env::remove_var("MOCK_WATCH");
    std::fs::read_to_string(machine.path("touched")).unwrap().lines().map(PathBuf::from).collect()
}

/// Whether `work` looks below a later variable, which might be on a mount that never answers.
fn touches_a_later_place(machine: &Machine, work: impl FnOnce()) -> bool {
    for variable in ["PATH", "HOME", "CUDA_HOME"] {
        std::env::set_var(variable, machine.path("dead"));
    }
    touched_by(machine, work).iter().any(|path| path.starts_with(machine.path("dead")))
}

#[test]
fn after_a_venv_that_has_cublaslt_no_place_is_touched() {
    in_own_process(with_a_watcher, |machine| {
        assert!(touches_a_later_place(machine, || assert!(cublaslt_sys::load().is_err())));
        install(machine, &wheel("env", "cublas"), 12);
        std::env::set_var("VIRTUAL_ENV", machine.path("env"));
        assert!(!touches_a_later_place(machine, || assert!(cublaslt_sys::load().is_ok())));
    });
}

#[test]
#[cfg(feature = "cudnn")]
fn after_a_conda_that_has_all_of_cudnns_set_no_place_is_touched() {
    for (others, is_whole) in [(&["cublaslt", "nvrtc", "builtins"][..], true), (&["cublaslt"], false)] {
        in_own_process(with_a_watcher, |machine| {
            install_all(machine, "conda/lib", &[CUDNN, others].concat(), 12);
            std::env::set_var("CONDA_PREFIX", machine.path("conda"));
            assert_eq!(touches_a_later_place(machine, || assert!(gpu_ffi::cudnn_sys::load().is_ok())), !is_whole);
        });
    }
}

#[test]
fn the_drivers_first_call_looks_at_few_files_and_at_nothing_in_proc() {
    in_own_process(with_a_watcher, |machine| {
        machine.install("driver", "system/libcuda.so.1");
        std::env::remove_var("GPU_FFI_TEST_ROOT");
        // SAFETY: it has no conditions.
        let touched = touched_by(machine, || unsafe { cuda_sys::cuInit(0) }.result().unwrap());
        assert_eq!(touched, ["/usr/lib/wsl/lib/libcuda.so.1".into(), machine.path("system/libcuda.so.1")]);
    });
}

#[test]
fn the_advice_is_the_same_in_any_language_and_for_an_empty_file() {
    const ADVICE: &str = "the CUDA driver was not found. Install NVIDIA's driver, or give the container the GPU";
    in_own_process(with_a_watcher, |machine| {
        std::env::set_var("MOCK_DLERROR", "Datei oder Verzeichnis nicht gefunden");
        let text = cuda_sys::load().unwrap_err().to_string();
        assert!(text.starts_with(ADVICE) && text.contains("libcuda.so.1: Datei oder"), "{text}");

        std::env::remove_var("MOCK_DLERROR");
        machine.write("system/libcuda.so.1", b"");
        let text = cuda_sys::load().unwrap_err().to_string();
        assert!(text.starts_with(ADVICE) && text.contains("system/libcuda.so.1: file too short"), "{text}");
    });
}

/// A hash table of Rust's asks for random bytes once in each thread, and panics if there are none.
#[test]
fn no_load_asks_for_random_bytes() {
    /// `struct sock_filter`.
    #[repr(C)]
    struct Instruction(u16, u8, u8, u32);
    #[repr(C)]
    struct Program(u16, *const Instruction);
    extern "C" {
        fn prctl(option: i32, ...) -> i32;
    }
    const GETRANDOM: u32 = 318;
    let setup = |machine: &mut Machine| {
        machine.install("driver", "system/libcuda.so.1");
        install_wheels(machine, &["cublaslt", "cublas"], [12, 4]);
        machine.set("VIRTUAL_ENV", machine.path("env"));
    };
    let load_all = || {
        // It loads the call's number, and kills the process for that one call.
        let filter = [(0x20, 0, 0), (0x15, 1, GETRANDOM), (6, 0, 0x8000_0000), (6, 0, 0x7fff_0000)];
        let filter = filter.map(|(code, if_false, value)| Instruction(code, 0, if_false, value));
        // SAFETY: these are PR_SET_NO_NEW_PRIVS and PR_SET_SECCOMP, with the arguments that they take.
        let statuses =
            unsafe { [prctl(38, 1_u64, 0_u64, 0_u64, 0_u64), prctl(22, 2_u64, &Program(4, filter.as_ptr()))] };
        assert_eq!(statuses, [0, 0]);
        crate::apis::ALL.iter().filter(|api| (api.load)().is_ok()).count()
    };
    in_own_process(setup, |_| assert!(std::thread::spawn(load_all).join().unwrap() >= 2));
}

#[test]
fn a_folder_that_only_the_system_loader_knows_is_found() {
    let setup = |machine: &mut Machine| {
        install_all(machine, "x", &["cublaslt", "curand"], 12);
        machine.launcher = vec!["/lib64/ld-linux-x86-64.so.2".into(), "--library-path".into(), machine.path("x")];
    };
    in_own_process(setup, |machine| {
        assert_loads(machine, "x", 12, "the system's loader");
        #[cfg(feature = "curand")]
        assert_eq!(folder_of(gpu_ffi::curand_sys::load()), machine.path("x"));
    });
}

/// A copy on `LD_LIBRARY_PATH`, and another in the system loader's cache.
fn with_two_copies(machine: &mut Machine) {
    ["first", "cached"].iter().for_each(|folder| install_all(machine, folder, &["cublaslt", "cublas"], 12));
    put_in_the_loaders_cache(machine, &["cublas", "cublaslt"].map(|each| format!("cached/{}", name(each, 12))));
    machine.write("log", b"");
    assert!(std::process::Command::new("chmod")
        .args(["-R", "a+rwX"])
        .arg(machine.path(""))
        .status()
        .unwrap()
        .success());
}

/// After this, `/proc/self/environ` cannot be read.
fn drop_root() {
    extern "C" {
        fn setuid(user: u32) -> i32;
    }
    // SAFETY: it takes any number.
    assert_eq!(unsafe { setuid(65534) }, 0);
}

#[test]
#[ignore = "needs root"]
fn as_root_a_daemon_that_drops_root_gets_for_a_soname_what_dlopen_gives() {
    in_own_process_of_any_user(with_two_copies, |machine| {
        drop_root();
        std::env::set_var("GPU_FFI_CUBLASLT_LIBRARY", name("cublaslt", 12));
        assert_loads(machine, "first", 12, "GPU_FFI_CUBLASLT_LIBRARY");
    });
}

#[cfg(feature = "search")]
fn assert_preload_keeps_the_library_path(machine: &Machine) {
    let set = gpu_ffi::toolkit::preload(12, &[gpu_ffi::toolkit::Component::Cublas]).unwrap();
    assert_eq!(folder_of(Ok(set[0])), machine.path("first"));
}

#[test]
#[ignore = "needs root"]
#[cfg(feature = "search")]
fn as_root_preload_keeps_the_library_path_of_a_daemon_that_drops_root() {
    in_own_process_of_any_user(with_two_copies, |machine| {
        drop_root();
        assert_preload_keeps_the_library_path(machine);
    });
}

/// `setproctitle` moves the variables, and then writes over the memory that `/proc/self/environ` shows.
#[test]
#[cfg(feature = "search")]
fn preload_keeps_the_library_path_of_a_program_that_has_set_its_title() {
    extern "C" {
        fn getenv(name: *const std::ffi::c_char) -> *mut u8;
    }
    in_own_process(with_two_copies, |machine| {
        let value = std::env::var_os("LD_LIBRARY_PATH").unwrap();
        // SAFETY: the first value has that length, and nothing reads it once the variable is set again.
        unsafe {
            let at_the_start = getenv(c"LD_LIBRARY_PATH".as_ptr());
            std::env::set_var("LD_LIBRARY_PATH", &value);
            at_the_start.write_bytes(0, value.len());
        }
        assert_preload_keeps_the_library_path(machine);
    });
}
