//! Real wheels of several releases on one machine, with no GPU. `cargo xtask test` makes the environments: one that is
//! active, and another whose `nvidia` folder is in `GPU_FFI_TEST_OTHER_WHEELS`.

use crate::process::{case, mapped, run_again, scratch};
use crate::toolkits::linking::link_two_sources;
use gpu_ffi::toolkit::{preload, Component};
use gpu_ffi::{
    cublas_sys, cufft_sys, cusolver_sys, cusparse_sys, nvjitlink_sys, nvrtc_sys, nvvm_sys, Library, Version,
};
use std::path::Path;

fn other(folder: &str) -> String {
    format!("{}/{folder}", std::env::var("GPU_FFI_TEST_OTHER_WHEELS").unwrap())
}

fn warns_of(library: &Library, parts: &[&str]) -> bool {
    library.warnings().iter().any(|warning| parts.iter().all(|part| warning.contains(part)))
}

fn load_both(order: &str) -> [&'static Library; 2] {
    if order == "linker first" {
        nvjitlink_sys::load().unwrap();
    }
    [nvrtc_sys::load().unwrap(), nvjitlink_sys::load().unwrap()]
}

#[test]
#[ignore = "needs NVRTC 12.9 with nvJitLink 12.4, and another nvJitLink of 12.9"]
fn linker_of_a_later_place_is_taken_in_either_order() {
    let Some(order) = case() else {
        let again = |order| run_again("of_a_later_place", order, &[("CUDA_HOME", &other("nvjitlink"))]);
        return ["linker first", "compiler first"].into_iter().for_each(again);
    };
    for library in load_both(&order) {
        assert_eq!((library.cuda_release(), library.warnings()), (Some(Version::new(12, 9)), &[][..]));
    }
    assert_eq!(mapped("libnvJitLink").len(), 1);
    link_two_sources().unwrap();
}

#[test]
#[ignore = "needs NVRTC 12.9 with nvJitLink 12.4"]
fn linker_that_is_too_old_and_the_only_one_has_a_warning_in_either_order() {
    let Some(order) = case() else {
        return ["linker first", "compiler first"].iter().for_each(|order| run_again("and_the_only_one", order, &[]));
    };
    let [_, linker] = load_both(&order);
    assert!(warns_of(linker, &["CUDA 12.4", "NVRTC of CUDA 12.9", "nvidia-nvjitlink-cu12==12.9.*"]), "{linker:?}");
    link_two_sources().unwrap_err();
}

#[test]
#[ignore = "needs nvJitLink 12.4, and libNVVM 12.9 elsewhere"]
fn linker_that_is_loaded_gives_a_later_compiler_a_warning() {
    if case().is_none() {
        return run_again("gives_a_later_compiler", "again", &[("CUDA_HOME", &other("cuda_nvcc"))]);
    }
    nvjitlink_sys::load().unwrap();
    assert!(warns_of(nvvm_sys::load().unwrap(), &["CUDA 12.4", "libNVVM of CUDA 12.9"]), "{:?}", nvvm_sys::load());
}

#[test]
#[ignore = "needs the wheels of one older CUDA 12, and nvJitLink 12.1 elsewhere"]
fn solvers_load_with_their_own_linker_though_an_older_one_is_on_the_path() {
    if case().is_none() {
        return run_again("with_their_own_linker", "again", &[("LD_LIBRARY_PATH", &other("nvjitlink/lib"))]);
    }
    let release = std::env::var("GPU_FFI_TEST_RELEASE").unwrap();
    for library in [cusolver_sys::load().unwrap(), cusparse_sys::load().unwrap()] {
        assert_eq!((library.cuda_release().unwrap().to_string(), library.warnings()), (release.clone(), &[][..]));
    }
    let linkers = mapped("libnvJitLink");
    assert!(matches!(&linkers[..], [own] if own.starts_with(std::env::var("VIRTUAL_ENV").unwrap())), "{linkers:?}");
}

/// In a bare folder, only the file itself tells which CUDA it is for and which linker it needs.
#[test]
#[ignore = "needs the wheels of CUDA 12.4, and nvJitLink 12.1 elsewhere"]
fn bare_cusparse_gets_the_linker_of_its_variable_and_names_the_wheel_if_that_is_too_old() {
    let Some(linker) = case() else {
        let wheels = Path::new(&std::env::var("VIRTUAL_ENV").unwrap()).join("lib/python3.12/site-packages/nvidia");
        let bare = scratch("bare").join("libcusparse.so.12");
        std::fs::copy(wheels.join("cusparse/lib/libcusparse.so.12"), &bare).unwrap();
        for (case, folder) in [("suits", wheels.join("nvjitlink")), ("old", other("nvjitlink").into())] {
            let linker = folder.join("lib/libnvJitLink.so.12");
            let files = [
                ("GPU_FFI_CUSPARSE_LIBRARY", bare.to_str().unwrap()),
                ("GPU_FFI_NVJITLINK_LIBRARY", linker.to_str().unwrap()),
            ];
            run_again("bare_cusparse", case, &[&files[..], &[("VIRTUAL_ENV", "")]].concat());
        }
        return;
    };
    match cusparse_sys::load() {
        Ok(library) => assert_eq!((&*linker, library.cuda_major()), ("suits", Some(12))),
        Err(error) => {
            assert!(linker == "old" && error.to_string().contains("nvidia-nvjitlink-cu12==12.4.*"), "{error}")
        }
    }
}

#[test]
#[ignore = "needs the cuFFT of CUDA 12.1 alone"]
fn cufft_that_opens_no_compiler_has_no_warning_about_one() {
    let cufft = cufft_sys::load().unwrap();
    assert_eq!((cufft.cuda_release(), cufft.warnings()), (Some(Version::new(12, 1)), &[][..]));
}

#[test]
#[ignore = "needs cuBLAS 12.8, and all of 12.9 elsewhere"]
fn sets_have_a_cublas_that_suits_cusolver_or_say_which_is_too_old() {
    let Some(case) = case() else {
        let again = |case| run_again("sets_have_a_cublas", case, &[("CONDA_PREFIX", &other("../../../.."))]);
        return ["cublas first", "cusolver first", "cublas loaded"].into_iter().for_each(again);
    };
    let mut asked = [Component::Cublas, Component::Cusolver];
    if case == "cublas loaded" {
        let old = cublas_sys::load().unwrap().path().unwrap().display();
        let error = cusolver_sys::load().unwrap_err().to_string();
        return assert!(
            error.starts_with(&format!("The cuBLAS of CUDA 12.8 is too old for cuSOLVER: {old}.")),
            "{error}"
        );
    } else if case == "cusolver first" {
        asked.reverse();
    }
    for library in preload(12, &asked).unwrap() {
        assert_eq!((library.cuda_release(), library.warnings()), (Some(Version::new(12, 9)), &[][..]));
    }
    assert_eq!(mapped("libcublas.so").len(), 1);
}

#[test]
#[ignore = "needs cuSPARSE and nvJitLink 12.9, and nvJitLink 12.1 elsewhere"]
fn preload_passes_over_the_systems_linker_if_that_is_too_old() {
    if case().is_none() {
        return run_again("passes_over_the_systems", "again", &[("LD_LIBRARY_PATH", &other("nvjitlink/lib"))]);
    }
    preload(12, &[Component::Cusparse]).unwrap();
    let linkers = mapped("libnvJitLink");
    assert!(matches!(&linkers[..], [own] if own.starts_with(std::env::var("VIRTUAL_ENV").unwrap())), "{linkers:?}");
}
