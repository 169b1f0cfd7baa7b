//! From CUDA 12 on, cuFFT opens nvJitLink and NVRTC by their bare names.

use super::files::{assert_one_warning, folder_given_for, install_all, name, wheel};
use gpu_ffi::cufft_sys::load;
use harness::{in_own_process, Machine};

#[test]
fn it_brings_the_linker_and_the_compiler_of_its_own_installation() {
    let setup = |machine: &mut Machine| {
        install_all(machine, &wheel("env", "cufft"), &["cufft"], 12);
        install_all(machine, &wheel("env", "nvjitlink"), &["nvjitlink"], 12);
        install_all(machine, &wheel("env", "cuda_nvrtc"), &["nvrtc", "builtins"], 12);
        install_all(machine, "first", &["nvjitlink", "nvrtc", "builtins"], 12);
        machine.set("VIRTUAL_ENV", machine.path("env"));
    };
    in_own_process(setup, |machine| {
        assert_eq!(load().unwrap().warnings(), [""; 0]);
        assert!(["nvjitlink", "nvrtc"]
            .iter()
            .all(|library| folder_given_for(library, 12).starts_with(machine.path("env"))));
    });
}

#[test]
fn a_missing_linker_is_a_warning_only_for_a_cufft_that_opens_it() {
    in_own_process(
        |machine| install_all(machine, "first", &["cufft", "nvrtc", "builtins"], 12),
        |_| assert_one_warning(load().unwrap(), &[&name("nvjitlink", 12), "nvidia-nvjitlink-cu12"]),
    );
    in_own_process(
        |machine| install_all(machine, "first", &["cufft"], 11),
        |_| assert_eq!(load().unwrap().warnings(), [""; 0]),
    );
}
