//! cuSPARSE and cuSOLVER, whose names do not tell their CUDA. tests/real loads them from real wheels.

use super::files::*;
use gpu_ffi::{cusolver_sys, cusparse_sys};
use harness::{in_own_process, Machine};

#[test]
fn cusolver_brings_all_that_it_is_linked_to_from_its_own_installation() {
    const NEEDED: &[&str] = &["cublas", "cublaslt", "cusparse", "nvjitlink"];
    let setup = |machine: &mut Machine| {
        install_wheels(machine, &["cublas", "cublaslt", "cusparse", "cusolver"], [12, 4]);
        install_wheels(machine, &["nvjitlink"], [12, 9]);
        install_all(machine, "first", NEEDED, 12);
        machine.set("VIRTUAL_ENV", machine.path("env"));
    };
    in_own_process(setup, |machine| {
        assert_eq!(cusolver_sys::load().unwrap().warnings(), [""; 0]);
        for library in NEEDED {
            assert!(folder_given_for(library, 12).starts_with(machine.path("env")), "{library}");
        }
    });
}

#[test]
fn in_a_bare_folder_the_linker_that_cusparse_names_tells_its_cuda() {
    for major in [12, 13] {
        let setup = |machine: &mut Machine| {
            machine.install_driver(13050);
            install_all(machine, "first", &["cusparse"], major);
        };
        in_own_process(setup, |_| match (major, cusparse_sys::load()) {
            (12, Err(error)) => assert!(error.to_string().contains("the wheel nvidia-nvjitlink-cu12"), "{error}"),
            (13, Ok(library)) => assert_one_warning(library, &["Some calls need", &name("nvjitlink", 13)]),
            (_, outcome) => panic!("12 is linked to it, and 13 opens it later: {outcome:?}"),
        });
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_linker_that_lacks_a_symbol_is_tried_once_for_all_that_import_it() {
    const TOOLKITS: usize = 40;
    let setup = |machine: &mut Machine| {
        let folders: Vec<_> = (0..TOOLKITS).map(|number| format!("cuda{number}")).collect();
        for folder in &folders {
            machine.install_release("cusparse_linked", &format!("{folder}/libcusparse.so.12"), "libnvJitLink.so.12\0");
            install_all(machine, folder, &["nvjitlink"], 12);
        }
        machine
            .set("LD_LIBRARY_PATH", std::env::join_paths(folders.iter().map(|folder| machine.path(folder))).unwrap());
    };
    in_own_process(setup, |machine| {
        let error = cusparse_sys::load().unwrap_err().to_string();
        assert!(error.starts_with("The nvJitLink of CUDA 12.4 is too old for cuSPARSE"), "{error}");
        assert_eq!(machine.log().iter().filter(|line| *line == "open nvjitlink12").count(), TOOLKITS);
    });
}
