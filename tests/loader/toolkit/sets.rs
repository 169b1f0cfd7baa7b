//! Libraries that need each other, on machines with several releases. tests/real repeats these with real wheels.

use super::files::*;
use gpu_ffi::toolkit::{preload, Component};
use gpu_ffi::{cublas_sys, cublaslt_sys, cusolver_sys, cusparse_sys, cutensor_sys, LoadError};
use harness::{in_own_process, Machine};

fn with_two_releases(machine: &mut Machine) {
    install_wheels(machine, &["cublas", "cublaslt"], [12, 8]);
    install_toolkit(machine, "cuda", &["cublas", "cublaslt", "cusparse", "cusolver", "nvjitlink"], [12, 9]);
    machine.set("VIRTUAL_ENV", machine.path("env"));
    machine.set("CUDA_HOME", machine.path("cuda"));
}

fn first_line<T: std::fmt::Debug>(outcome: Result<T, LoadError>) -> String {
    outcome.unwrap_err().to_string().lines().next().unwrap().into()
}

#[test]
fn either_order_gets_a_cublas_that_is_no_older_than_cusolver() {
    for asked in [[Component::Cublas, Component::Cusolver], [Component::Cusolver, Component::Cublas]] {
        in_own_process(with_two_releases, |machine| {
            for library in preload(12, &asked).unwrap() {
                assert_eq!((folder_of(Ok(library)), library.warnings()), (machine.path("cuda").join(LIB), &[][..]));
            }
        });
    }
}

#[test]
fn a_loaded_cublas_that_is_older_and_works_is_named_in_a_warning() {
    in_own_process(with_two_releases, |machine| {
        assert!(folder_of(cublas_sys::load()).starts_with(machine.path("env")));
        assert_one_warning(cusolver_sys::load().unwrap(), &["cuBLAS of CUDA 12.8", "cuSOLVER of CUDA 12.9"]);
    });
}

#[test]
#[cfg(target_os = "linux")]
fn the_error_says_which_cublas_is_too_old() {
    in_own_process(with_two_releases, |machine| {
        machine.install_release("cusolver_linked", "cuda/lib/libcusolver.so.11", "libcublas.so.12\0");
        let cublas = cublas_sys::load().unwrap().path().unwrap().display();
        let expected =
            format!("The cuBLAS of CUDA 12.8 is too old for cuSOLVER: {cublas}. Install the wheel nvidia-cublas");
        let line = first_line(cusolver_sys::load());
        assert!(line.starts_with(&expected), "{line}");
        assert_eq!(first_line(preload(12, &[Component::Cusolver])), line);
    });
}

#[test]
fn the_systems_linker_gives_way_if_it_is_too_old() {
    for is_preloaded in [false, true] {
        let setup = |machine: &mut Machine| {
            install_wheels(machine, &["cudart", "cusparse", "nvjitlink"], [12, 9]);
            install_toolkit(machine, "cuda", &["nvjitlink"], [12, 1]);
            machine.set("VIRTUAL_ENV", machine.path("env"));
            machine.set(harness::LIBRARY_PATH, machine.path("cuda").join(LIB));
        };
        in_own_process(setup, |machine| {
            if is_preloaded {
                preload(12, &[Component::Cusparse]).unwrap();
            }
            assert_eq!(cusparse_sys::load().unwrap().warnings(), [""; 0]);
            assert!(folder_given_for("nvjitlink", 12).starts_with(machine.path("env")));
        });
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_damaged_copy_in_an_earlier_place_is_named_in_a_warning() {
    let setup = |machine: &mut Machine| {
        machine.install_cut_off("cublaslt12", &file(&wheel("env", "cublas"), 12));
        install(machine, "cuda/lib64", 13);
        machine.set("VIRTUAL_ENV", machine.path("env"));
        machine.set("CUDA_HOME", machine.path("cuda"));
    };
    in_own_process(setup, |machine| {
        assert_loads(machine, "cuda/lib64", 13, "CUDA_HOME");
        let damaged = machine.path(&file(&wheel("env", "cublas"), 12));
        assert_one_warning(cublaslt_sys::load().unwrap(), &[damaged.to_str().unwrap(), "cut off"]);
    });
}

#[test]
fn preload_and_load_give_the_same_cause() {
    in_own_process(
        |machine| machine.set("GPU_FFI_CUBLASLT_LIBRARY", "~/x"),
        |machine| {
            install(machine, &wheel("env", "cublas"), 12);
            std::env::set_var("VIRTUAL_ENV", machine.path("env"));
            let line = first_line(cublaslt_sys::load());
            assert!(line.contains("GPU_FFI_CUBLASLT_LIBRARY"), "{line}");
            assert_eq!(first_line(preload(12, &[Component::Cublaslt])), line);
        },
    );
    in_own_process(
        |machine| install_all(machine, "first", &["cutensor"], 12),
        |_| {
            let line = first_line(cutensor_sys::load());
            assert!(line.starts_with("cuTENSOR needs cuBLASLt, which was not found"), "{line}");
            assert_eq!(first_line(preload(12, &[Component::Cutensor])), line);
        },
    );
}

#[test]
fn cutensor_is_found_in_the_folder_that_it_has_for_each_cuda() {
    let of_the_package = cfg!(unix).then_some(("", "system/libcutensor"));
    for (root, folder) in [("archive", "archive/lib")].into_iter().chain(of_the_package) {
        let setup = |machine: &mut Machine| {
            machine.install_driver(12090);
            [12, 13].iter().for_each(|&major| install(machine, "first", major));
            install_all(machine, &format!("{folder}/12"), &["cutensor"], 12);
            machine.install("cutensor12", &format!("{folder}/13/{}", name("cutensor", 13)));
            if !root.is_empty() {
                machine.set("CUTENSOR_ROOT", machine.path(root));
            }
        };
        in_own_process(setup, |machine| assert_eq!(folder_of(cutensor_sys::load()), machine.path(folder).join("12")));
    }
}
