//! Which cuBLASLt is found.

use crate::machine::{in_own_process, Machine};
use gpu_ffi::cublaslt_sys::*;

fn file(folder: &str, major: u32) -> String {
    if cfg!(windows) {
        format!("{folder}/cublasLt64_{major}.dll")
    } else {
        format!("{folder}/libcublasLt.so.{major}")
    }
}

fn install(machine: &Machine, folder: &str, major: u32) {
    machine.install(&format!("cublaslt{major}"), &file(folder, major));
}

/// Gives the machine a driver, and files that hide any real cuBLASLt from the system's loader.
fn prepare(machine: &mut Machine, driver: Option<u32>) {
    machine.choose("GPU_FFI_CUDA_LIBRARY", if driver.is_some() { "driver" } else { "other" });
    machine.set("MOCK_DRIVER_VERSION", driver.unwrap_or_default().to_string());
    for major in 11..=13 {
        machine.write(&file("system", major), b"junk");
    }
}

fn assert_loads(machine: &Machine, folder: &str, major: u32) {
    // SAFETY: it has no conditions.
    assert_eq!(unsafe { cublasLtGetVersion() }, major as usize * 10_000, "{:?}", load());
    assert_eq!(load().unwrap().path().unwrap(), machine.path(&file(folder, major)));
}

#[test]
fn the_newest_major_that_the_driver_can_run_wins() {
    for (driver, expected) in [(Some(12080), 12), (Some(13000), 13), (Some(11080), 11), (Some(14000), 13), (None, 13)] {
        let setup = |machine: &mut Machine| {
            prepare(machine, driver);
            (11..=13).for_each(|major| install(machine, "first", major));
        };
        in_own_process(setup, |machine| {
            assert_loads(machine, "first", expected);
            assert_eq!(machine.log().iter().filter(|line| line.contains("cublaslt")).count(), 1);
        });
    }
}

#[test]
fn a_major_too_new_for_the_driver_is_the_last_resort() {
    let setup = |machine: &mut Machine| {
        prepare(machine, Some(10020));
        install(machine, "first", 11);
    };
    in_own_process(setup, |machine| assert_loads(machine, "first", 11));
}

#[test]
fn a_copy_that_is_already_loaded_wins_over_any_on_the_path() {
    for major in [12, 13, 14] {
        let setup = |machine: &mut Machine| {
            prepare(machine, Some(13000));
            install(machine, "torch", major);
            install(machine, "first", 13);
        };
        in_own_process(setup, |machine| {
            // SAFETY: it is the mock.
            let theirs = unsafe { libloading::Library::new(machine.path(&file("torch", major))) }.unwrap();
            load().unwrap();
            theirs.close().unwrap();
            assert_loads(machine, "torch", major);
        });
    }
}

#[test]
fn a_copy_is_found_in_a_wheel_in_conda_or_in_a_toolkit() {
    let places: &[_] = if cfg!(windows) {
        &[
            ("VIRTUAL_ENV", "Lib/site-packages/nvidia/cu13/bin/x86_64", 13),
            ("VIRTUAL_ENV", "Lib/site-packages/nvidia/cublas/bin", 12),
            ("CONDA_PREFIX", "Lib/site-packages/nvidia/cublas/bin", 12),
            ("CONDA_PREFIX", "Library/bin", 13),
            ("CUDA_HOME", "bin", 12),
            ("CUDA_PATH", "bin/x64", 13),
        ]
    } else {
        &[
            ("VIRTUAL_ENV", "lib/python3.12/site-packages/nvidia/cu13/lib", 13),
            ("VIRTUAL_ENV", "lib/python3.13t/site-packages/nvidia/cublas/lib", 12),
            ("CONDA_PREFIX", "lib/python3.9/site-packages/nvidia/cublas/lib", 11),
            ("CONDA_PREFIX", "lib", 13),
            ("CUDA_HOME", "lib64", 12),
            ("CUDA_PATH", "lib", 13),
        ]
    };
    for &(variable, below, major) in places {
        let folder = format!("my env/{below}");
        let setup = |machine: &mut Machine| {
            prepare(machine, Some(major * 1000));
            install(machine, &folder, major);
            machine.set(variable, machine.path("my env"));
        };
        in_own_process(setup, |machine| assert_loads(machine, &folder, major));
    }
}

#[test]
fn the_major_counts_before_the_place_and_the_place_before_the_system() {
    let conda = if cfg!(windows) { "conda/Library/bin" } else { "conda/lib" };
    for (in_conda, expected) in [(13, "first"), (12, conda)] {
        let setup = |machine: &mut Machine| {
            prepare(machine, Some(12080));
            install(machine, conda, in_conda);
            install(machine, "first", 12);
            machine.set("CONDA_PREFIX", machine.path("conda"));
        };
        in_own_process(setup, |machine| assert_loads(machine, expected, 12));
    }
}

#[test]
fn the_override_leaves_the_driver_alone_and_a_missing_symbol_is_not_supported() {
    let setup = |machine: &mut Machine| {
        prepare(machine, Some(12080));
        machine.choose("GPU_FFI_CUBLASLT_LIBRARY", "cublaslt13");
    };
    in_own_process(setup, |machine| {
        // SAFETY: the mock lacks it.
        assert_eq!(unsafe { cublasLtLoggerSetLevel(0) }, CUBLAS_STATUS_NOT_SUPPORTED);
        assert_eq!(machine.log(), ["open cublaslt13"]);
    });
}
