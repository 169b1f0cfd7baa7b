//! What `preload` promises. "Other code" asks the system's loader for a library's usual name.

use super::files::*;
use gpu_ffi::toolkit::{preload, Component};
use gpu_ffi::{cublas_sys, cudnn_sys, nvrtc_sys};
use harness::{in_own_process, Machine};

const ASKED: &[Component] = &[Component::Nvrtc, Component::Cudnn, Component::Cublas];
const OTHERS: &[&str] = &["cublas", "cublaslt", "nvrtc", "builtins"];

fn with_wheels_of_12(machine: &mut Machine) {
    machine.install_driver(13050);
    install_wheels(machine, &[OTHERS, CUDNN].concat(), [12, 4]);
    machine.set("VIRTUAL_ENV", machine.path("env"));
}

/// The libraries that are open, besides the driver.
fn still_open(machine: &Machine) -> Vec<String> {
    let mut open = Vec::new();
    for line in machine.log() {
        match line.split_once(' ').unwrap() {
            ("open", mock) => open.push(mock.to_owned()),
            (_, mock) => drop(open.remove(open.iter().position(|other| other == mock).unwrap())),
        }
    }
    open.retain(|mock| mock != "driver");
    open
}

#[test]
fn each_usual_name_reaches_the_copy_that_is_returned_and_our_modules_get_the_same() {
    in_own_process(with_wheels_of_12, |machine| {
        let set = preload(12, ASKED).unwrap();
        for (library, name) in set.iter().zip(["nvrtc", "cudnn", "cublas"]) {
            assert_eq!((folder_of(Ok(library)), library.warnings()), (folder_given_for(name, 12), &[][..]));
            assert!(library.path().unwrap().starts_with(machine.path("env")));
        }
        let (again, log) = (preload(12, &[ASKED, ASKED].concat()).unwrap(), machine.log());
        let ours = [nvrtc_sys::load(), cudnn_sys::load(), cublas_sys::load()].map(Result::unwrap);
        assert!((0..6).all(|index| std::ptr::eq(again[index], set[index % 3])));
        assert!((0..3).all(|index| std::ptr::eq(ours[index], set[index])));
        assert_eq!((machine.log(), preload(12, &[]).unwrap().len()), (log, 0));
    });
}

#[test]
fn what_the_systems_loader_has_comes_first_for_all_and_only_the_rest_is_searched_for() {
    for of_the_system in [CUDNN, &["cublas", "cublaslt"]] {
        in_own_process(with_wheels_of_12, |machine| {
            install_all(machine, "system", of_the_system, 12);
            preload(12, ASKED).unwrap();
            for library in ["cudnn", "graph", "ops", "cublas", "cublaslt", "nvrtc"] {
                let expected = machine.path(if of_the_system.contains(&library) { "system" } else { "env" });
                assert!(folder_given_for(library, 12).starts_with(expected), "{library}");
            }
        });
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_name_with_no_number_counts_since_other_code_tries_it_first() {
    in_own_process(with_wheels_of_12, |machine| {
        install_all(machine, "cuda/lib64", OTHERS, 12);
        machine.write("system/README", b"");
        std::os::unix::fs::symlink(machine.path("cuda/lib64/libcublas.so.12"), machine.path("system/libcublas.so"))
            .unwrap();
        let cublas = preload(12, &[Component::Cublas]).unwrap()[0];
        assert_eq!(cublas.path().unwrap(), machine.path("system/libcublas.so"));
        assert_eq!(folder_given_for("cublaslt", 12), machine.path("cuda/lib64"));
    });
}

#[test]
fn another_major_is_an_error_that_says_what_to_install_and_nothing_of_it_is_opened() {
    in_own_process(with_wheels_of_12, |machine| {
        let error = preload(13, ASKED).unwrap_err().to_string();
        assert!(
            error.starts_with("No copy of NVRTC for CUDA 13 was found. Install the wheel nvidia-cuda-nvrtc."),
            "{error}"
        );
        assert!(machine.log().iter().all(|line| line == "open driver"), "{:?}", machine.log());
        preload(12, ASKED).unwrap();
        assert!(preload(13, ASKED).unwrap_err().to_string().contains("already loaded for CUDA 12"));
    });
}

#[test]
fn after_an_error_nothing_that_the_call_opened_is_left() {
    in_own_process(with_wheels_of_12, |machine| {
        // Only opening it tells that this is no cuRAND.
        machine.install("other", &format!("{}/{}", wheel("env", "curand"), name("curand", 12)));
        let error = preload(12, &[Component::Cublas, Component::Nvrtc, Component::Curand]).unwrap_err();
        assert!(error.to_string().contains("it has no curandCreateGenerator"), "{error}");
        assert!(machine.log().contains(&"open cublas12".into()));
        assert_eq!(still_open(machine), [""; 0]);
    });
}

#[test]
fn a_copy_that_tells_its_other_major_only_when_open_is_closed_again() {
    in_own_process(
        |machine| install_all(machine, "first", CUDNN, 13),
        |machine| {
            let error = preload(12, &[Component::Cudnn]).unwrap_err().to_string();
            assert!(
                error.contains("it is for CUDA 13, and not for 12") && error.contains("nvidia-cudnn-cu12"),
                "{error}"
            );
            assert_eq!(still_open(machine), [""; 0]);
        },
    );
}

#[test]
#[cfg(target_os = "linux")]
fn the_systems_copy_is_the_one_that_its_loader_would_give_whatever_the_folders_are_called() {
    for first in ["root/usr/lib/cuda/lib64", "root/libs"] {
        let setup = |machine: &mut Machine| {
            [first, "other"].iter().for_each(|folder| install(machine, folder, 12));
            let path = std::env::join_paths([first, "other"].map(|folder| machine.path(folder))).unwrap();
            machine.set("LD_LIBRARY_PATH", path);
        };
        in_own_process(setup, |machine| {
            assert_eq!(folder_of(Ok(preload(12, &[Component::Cublaslt]).unwrap()[0])), machine.path(first));
        });
    }
}

/// The second call runs in a constructor of the first's library, so that they overlap every time.
#[test]
#[cfg(target_os = "linux")]
fn of_two_calls_that_race_for_different_majors_one_gets_the_error() {
    extern "C" fn preload_13(_: *const std::ffi::c_char) {
        std::env::remove_var("MOCK_CONSTRUCTOR");
        assert_eq!(preload(13, &[Component::Cublaslt]).unwrap()[0].cuda_major(), Some(13));
    }
    in_own_process(
        |machine| [12, 13].iter().for_each(|&major| install(machine, "first", major)),
        |_| {
            crate::hangs::in_constructors(preload_13);
            let error = preload(12, &[Component::Cublaslt]).unwrap_err();
            assert!(error.to_string().contains("already loaded for CUDA 13"), "{error}");
        },
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_rival_of_a_major_that_is_refused_is_named() {
    in_own_process(with_wheels_of_12, |machine| {
        machine.install("cudnn8", "system/libcudnn.so.8");
        std::os::unix::fs::symlink("libcudnn.so.8", machine.path("system/libcudnn.so")).unwrap();
        assert_one_warning(preload(12, &[Component::Cudnn]).unwrap()[0], &["system/libcudnn.so,", "another major"]);
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_rival_is_named_also_after_a_first_call() {
    in_own_process(with_wheels_of_12, |machine| {
        install_all(machine, "cuda/lib64", OTHERS, 12);
        machine.write("system/README", b"");
        std::os::unix::fs::symlink(machine.path("cuda/lib64/libcublas.so.12"), machine.path("system/libcublas.so"))
            .unwrap();
        assert_eq!(cublas_sys::load().unwrap().warnings(), [""; 0]);
        assert_one_warning(preload(12, &[Component::Cublas]).unwrap()[0], &["system/libcublas.so,", "another copy"]);
    });
}

#[test]
fn cupti_brings_the_counters_library_of_its_own_folder() {
    let setup = |machine: &mut Machine| {
        install_all(machine, &wheel("env", "cuda_cupti"), &["cupti", "nvperf"], 12);
        install_all(machine, "system", &["nvperf"], 12);
        machine.set("VIRTUAL_ENV", machine.path("env"));
    };
    in_own_process(setup, |machine| {
        assert_eq!(preload(12, &[Component::Cupti]).unwrap()[0].warnings(), [""; 0]);
        assert!(folder_given_for("nvperf", 12).starts_with(machine.path("env")));
    });
}
