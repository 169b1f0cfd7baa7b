//! NVRTC, libNVVM and nvJitLink as a set. tests/real has the cases that end in a real link.

use super::files::*;
use gpu_ffi::{cublaslt_sys, cuda_sys, nvjitlink_sys, nvrtc_sys, nvvm_sys, Version};
use harness::{in_own_process, Machine};

const NVRTC: &[&str] = &["nvrtc", "builtins"];

fn with_a_venv_and_a_toolkit(machine: &mut Machine) {
    machine.install_driver(13050);
    machine.write(&format!("{SITE}/README"), b"");
    machine.write("cuda/README", b"");
    machine.set("VIRTUAL_ENV", machine.path("env"));
    machine.set("CUDA_HOME", machine.path("cuda"));
}

#[test]
fn a_linker_that_is_too_old_gives_way_in_either_order() {
    for linker_first in [true, false] {
        in_own_process(with_a_venv_and_a_toolkit, |machine| {
            install_wheels(machine, NVRTC, [12, 9]);
            install_wheels(machine, &["nvjitlink"], [12, 4]);
            install_toolkit(machine, "cuda", &["nvjitlink"], [12, 9]);
            if linker_first {
                nvjitlink_sys::load().unwrap();
            }
            let both = [nvrtc_sys::load().unwrap(), nvjitlink_sys::load().unwrap()];
            assert_eq!(both.map(|library| library.found_by()), ["VIRTUAL_ENV", "CUDA_HOME"]);
            assert!(both.iter().all(|library| library.warnings().is_empty()), "{both:?}");
            assert!(!machine.log().contains(&"close nvjitlink12".into()), "the files tell, so none is tried");
        });
    }
}

#[test]
fn a_compiler_that_is_too_new_for_the_loaded_linker_is_a_last_resort() {
    for has_an_older in [true, false] {
        in_own_process(with_a_venv_and_a_toolkit, |machine| {
            install_wheels(machine, &["nvjitlink"], [12, 4]);
            nvjitlink_sys::load().unwrap();
            install_wheels(machine, &["nvvm"], [12, 9]);
            install_toolkit(machine, "cuda", if has_an_older { &["nvvm"] } else { &[] }, [12, 2]);
            let nvvm = nvvm_sys::load().unwrap();
            if has_an_older {
                assert_eq!((nvvm.cuda_release(), nvvm.warnings()), (Some(Version::new(12, 2)), &[][..]));
            } else {
                assert_one_warning(nvvm, &["CUDA 12.4", "libNVVM of CUDA 12.9", "nvidia-nvjitlink-cu12==12.9.*"]);
            }
        });
    }
}

#[test]
fn a_compiler_that_is_newer_than_the_driver_is_still_taken_with_a_warning_about_ptx() {
    let setup = |machine: &mut Machine| {
        with_a_venv_and_a_toolkit(machine);
        machine.install_driver(12040);
    };
    in_own_process(setup, |machine| {
        install_wheels(machine, NVRTC, [12, 9]);
        install_toolkit(machine, "cuda", NVRTC, [12, 4]);
        assert_one_warning(nvrtc_sys::load().unwrap(), &["CUDA 12.9", "CUDA 12.4", "PTX", "cubin"]);
    });
}

#[test]
fn each_library_tells_its_major_and_its_release() {
    in_own_process(with_a_venv_and_a_toolkit, |machine| {
        install_toolkit(machine, "cuda", &["cublaslt", "nvvm"], [12, 6]);
        install_of_release(machine, "first", NVRTC, [12, 8]);
        for (library, release) in [
            (cuda_sys::load(), Version::new(13, 5)),
            (cublaslt_sys::load(), Version::new(12, 6)),
            (nvvm_sys::load(), Version::new(12, 6)),
            (nvrtc_sys::load(), Version::new(12, 8)),
        ] {
            let library = library.unwrap();
            assert_eq!((library.cuda_major(), library.cuda_release()), (Some(release.major), Some(release)));
        }
    });
}

#[test]
#[cfg(target_os = "linux")]
fn libnvvm_is_of_the_major_in_use_though_the_default_toolkit_is_another() {
    let setup = |machine: &mut Machine| {
        machine.install_driver(13050);
        install(machine, "first", 12);
        install_toolkit(machine, "root/usr/local/cuda", &["nvvm"], [13, 0]);
        install_toolkit(machine, "root/usr/local/cuda-12.9", &["nvvm"], [12, 9]);
    };
    in_own_process(setup, |_| {
        cublaslt_sys::load().unwrap();
        assert_eq!(nvvm_sys::load().unwrap().cuda_release(), Some(Version::new(12, 9)));
    });
}

#[test]
#[cfg(target_os = "linux")]
fn the_distributions_libnvvm_gives_way_to_that_of_the_loaded_nvrtc() {
    let setup = |machine: &mut Machine| {
        machine.install_driver(13050);
        machine.install("nvvm", "root/usr/lib/libnvvm.so.4");
        install_toolkit(machine, "root/usr/local/cuda", &["nvrtc", "builtins", "nvvm"], [12, 9]);
    };
    in_own_process(setup, |machine| {
        nvrtc_sys::load().unwrap();
        assert_eq!(folder_of(nvvm_sys::load()), machine.path("root/usr/local/cuda/nvvm/lib64"));
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_toolkit_that_only_the_loaders_cache_names_gives_its_libnvvm_too() {
    let setup = |machine: &mut Machine| {
        install_toolkit(machine, "vendor", &["nvrtc", "builtins", "nvvm"], [12, 4]);
        put_in_the_loaders_cache(machine, &["vendor/lib/libnvrtc.so.12".into()]);
    };
    in_own_process(setup, |machine| {
        assert_eq!(folder_of(nvvm_sys::load()), machine.path("vendor/nvvm/lib64"));
        assert_eq!(folder_of(nvrtc_sys::load()), machine.path("vendor/lib"));
    });
}

#[test]
fn the_advice_names_the_first_linker_with_plain_names() {
    in_own_process(|_| {}, |_| assert!(nvjitlink_sys::load().unwrap_err().to_string().contains("12.3 or later")));
}
