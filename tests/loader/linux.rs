//! What is particular to Linux's loader.

use crate::driver::device;
use gpu_ffi::cuda_sys::*;
use harness::{in_own_process, Machine};
use libloading::os::unix::Library as Dl;
use std::os::unix::fs::{chown, PermissionsExt};

#[test]
fn the_versioned_name_alone_is_enough_and_loading_does_not_initialise() {
    let setup = |machine: &mut Machine| {
        machine.install("driver", "system/libcuda.so.1");
        machine.set("GPU_FFI_CUDA_LIBRARY", "");
    };
    in_own_process(setup, |machine| {
        assert_eq!(load().unwrap().path().unwrap(), machine.path("system/libcuda.so.1"));
        // SAFETY: the pointer is to a temporary.
        assert_eq!(unsafe { cuDeviceGetCount(&mut 0) }, CUDA_ERROR_NOT_INITIALIZED);
    });
}

#[test]
fn the_stub_is_never_opened_whether_first_or_alone() {
    for with_driver in [true, false] {
        let setup = |machine: &mut Machine| {
            machine.install("stub", "first/libcuda.so");
            if with_driver {
                machine.install("driver", "system/libcuda.so.1");
            }
        };
        in_own_process(setup, |machine| {
            assert_eq!(load().is_ok(), with_driver);
            assert_eq!(machine.log(), if with_driver { &["open driver"][..] } else { &[] });
        });
    }
}

#[test]
fn a_driver_with_an_unresolved_symbol_fails_to_load_and_not_mid_call() {
    in_own_process(
        |machine| machine.choose("GPU_FFI_CUDA_LIBRARY", "incomplete"),
        |_| {
            assert!(load().unwrap_err().to_string().contains("defined_nowhere"));
        },
    );
}

#[test]
fn no_symbol_becomes_visible_to_the_rest_of_the_process() {
    in_own_process(
        |machine| machine.install("driver", "system/libcuda.so.1"),
        |_| {
            assert_eq!(device(0), Ok(100));
            // SAFETY: the addresses are not used.
            let [ours, libc] =
                ["cuDeviceGet", "getenv"].map(|name| unsafe { Dl::this().get::<*mut ()>(name.as_bytes()) }.is_ok());
            assert!(libc && !ours);
        },
    );
}

#[test]
fn the_library_outlives_another_users_close() {
    in_own_process(
        |machine| machine.install("driver", "system/libcuda.so.1"),
        |machine| {
            // SAFETY: it is the mock.
            let theirs = unsafe { Dl::new("libcuda.so.1") }.unwrap();
            load().unwrap();
            theirs.close().unwrap();
            assert_eq!((device(0), machine.log()), (Ok(100), vec!["open driver".into()]));
        },
    );
}

#[test]
fn a_driver_that_is_named_by_its_path_brings_the_parts_of_its_own_folder_and_version() {
    let setup = |machine: &mut Machine| {
        machine.install("driver", "compat/libcuda.so.580.65");
        machine.install("compiler", "compat/libnvidia-ptxjitcompiler.so.580.65");
        machine.install("other", "compat/libnvidia-ptxjitcompiler.so.590.1");
        machine.install("other", "first/libnvidia-ptxjitcompiler.so.1");
        machine.install("debugger", "compat/libcudadebugger.so.580.65");
        std::os::unix::fs::symlink("libcuda.so.580.65", machine.path("compat/libcuda.so.1")).unwrap();
        machine.set("GPU_FFI_CUDA_LIBRARY", machine.path("compat/libcuda.so.1"));
    };
    in_own_process(setup, |machine| {
        load().unwrap();
        // SAFETY: it is the mock, which the real driver opens in this way.
        let _compiler = unsafe { Dl::new("libnvidia-ptxjitcompiler.so.1") }.unwrap();
        assert_eq!(machine.log(), ["open driver", "open compiler", "open debugger"]);
    });
}

#[test]
fn a_driver_that_the_system_loader_does_not_know_is_found_with_its_compiler() {
    let flatpak = "usr/lib/x86_64-linux-gnu/GL/nvidia-580-95-05/lib";
    for folder in ["usr/lib64", "usr/local/nvidia/lib64", "usr/lib64-nvidia", flatpak, "var/lib/snapd/lib/gl"] {
        let setup = |machine: &mut Machine| {
            machine.install("driver", &format!("root/{folder}/libcuda.so.1"));
            machine.install("compiler", &format!("root/{folder}/libnvidia-ptxjitcompiler.so.1"));
        };
        in_own_process(setup, |machine| {
            assert_eq!(load().unwrap().path().unwrap(), machine.path(&format!("root/{folder}/libcuda.so.1")));
            // SAFETY: it is the mock, which the real driver opens in this way.
            unsafe { Dl::new("libnvidia-ptxjitcompiler.so.1") }.unwrap();
        });
    }
}

#[test]
fn a_named_file_that_was_cut_off_is_an_error_and_no_crash() {
    for api in crate::apis::ALL {
        let setup = |machine: &mut Machine| {
            machine.install_cut_off("driver", "half.so");
            machine.set(api.variable, machine.path("half.so"));
        };
        in_own_process(setup, |_| assert!((api.load)().unwrap_err().to_string().contains("cut off")));
    }
}

#[test]
fn a_second_driver_in_the_process_has_a_warning() {
    for is_another in [true, false] {
        let setup = |machine: &mut Machine| {
            machine.install(if is_another { "stub" } else { "driver" }, "system/libcuda.so.1");
            machine.choose("GPU_FFI_CUDA_LIBRARY", "driver");
        };
        in_own_process(setup, |_| {
            // SAFETY: it is the mock.
            let _theirs = unsafe { Dl::new("libcuda.so.1") }.unwrap();
            let warnings = load().unwrap().warnings();
            assert_eq!(warnings.iter().any(|warning| warning.contains("another libcuda.so.1")), is_another);
        });
    }
}

/// This is the manual's advice for a program that does not trust its environment.
#[test]
#[cfg(feature = "cublaslt")]
fn after_the_drivers_own_load_from_no_variable_chooses_a_file() {
    let setup = |machine: &mut Machine| {
        machine.choose("GPU_FFI_CUDA_LIBRARY", "stub");
        machine.choose("GPU_FFI_CUBLASLT_LIBRARY", "cublaslt13");
        machine.install("driver", "trusted/libcuda.so.1");
        machine.install("cublaslt12", "trusted/libcublasLt.so.12");
    };
    // SAFETY: the files are mocks.
    in_own_process(setup, |machine| unsafe {
        load_from(machine.path("trusted/libcuda.so.1")).unwrap();
        gpu_ffi::cublaslt_sys::load_from(machine.path("trusted/libcublasLt.so.12")).unwrap();
        assert_eq!(machine.log(), ["open driver", "open cublaslt12"]);
    });
}

#[test]
#[ignore = "needs root, to make a set-user-ID program"]
fn as_root_a_set_user_id_program_ignores_every_variable() {
    const NOBODY: u32 = 65534;
    let setup = |machine: &mut Machine| {
        machine.choose("GPU_FFI_CUDA_LIBRARY", "driver");
        for variable in ["VIRTUAL_ENV", "CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH"] {
            machine.set(variable, machine.path("chosen"));
        }
        machine.install("cublaslt13", "chosen/lib/libcublasLt.so.13");
        machine.copy_program("program");
        chown(&machine.program, Some(NOBODY), None).unwrap();
        std::fs::set_permissions(&machine.program, PermissionsExt::from_mode(0o4755)).unwrap();
    };
    in_own_process(setup, |_| {
        assert!(std::env::var_os("GPU_FFI_CUDA_LIBRARY").is_some());
        for outcome in crate::apis::ALL.iter().map(|api| (api.load)()) {
            let text = format!("{outcome:?}");
            assert!(!text.contains("chosen") && (outcome.is_ok() || text.contains("privileged")), "{text}");
            // Such a program sees the real machine, whose files and other variables make the rest of an error.
            let error = outcome.err().map(|error| error.to_string()).unwrap_or_default();
            for line in error.lines().filter(|line| !line.starts_with(' ') || line.contains("GPU_FFI_CUDA_LIBRARY")) {
                crate::wording::assert_is_in_section("A privileged program", line);
            }
        }
    });
}
