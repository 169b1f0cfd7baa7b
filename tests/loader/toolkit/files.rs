//! The names and folders that installations have, and mock copies in them. With no library named, it is cuBLASLt.

// Which parts are used depends on the features.
#![allow(dead_code)]

use gpu_ffi::{cublaslt_sys, Library, LoadError};
use harness::{by_system, Machine};
use std::ffi::{c_char, CStr};
use std::path::PathBuf;

pub const SITE: &str = by_system("env/lib/python3.12/site-packages", "env/Lib/site-packages");
/// The libraries' folder in a wheel or a toolkit.
pub const LIB: &str = by_system("lib", "bin");

/// The file's name of a mock such as `nvrtc`, for a CUDA major.
pub fn name(library: &str, major: u32) -> String {
    let pattern = match library {
        "cublaslt" => by_system("libcublasLt.so.#", "cublasLt64_#.dll"),
        "cublas" => by_system("libcublas.so.#", "cublas64_#.dll"),
        "nvrtc" => by_system("libnvrtc.so.#", "nvrtc64_#0_0.dll"),
        "builtins" => by_system("libnvrtc-builtins.so.#.0", "nvrtc-builtins64_#0.dll"),
        "cudart" => by_system("libcudart.so.#", "cudart64_#.dll"),
        "cufft" => return by_system("libcufft.so.#", "cufft64_#.dll").replace('#', &(major - 1).to_string()),
        "nvjitlink" => by_system("libnvJitLink.so.#", "nvJitLink_#0_0.dll"),
        "nvvm" => by_system("libnvvm.so.4", "nvvm64_40_0.dll"),
        "curand" => by_system("libcurand.so.10", "curand64_10.dll"),
        "nccl" => "libnccl.so.2",
        "cudnn" => by_system("libcudnn.so.9", "cudnn64_9.dll"),
        part => return by_system("libcudnn_#.so.9", "cudnn_#64_9.dll").replace('#', part),
    };
    pattern.replace('#', &major.to_string())
}

pub fn mock(library: &str, major: u32) -> String {
    match library {
        "cublaslt" | "cublas" | "nvrtc" | "builtins" | "graph" | "cufft" | "nvjitlink" => format!("{library}{major}"),
        "cudnn" => "cudnn9".into(),
        "curand" | "nccl" | "nvvm" | "ops" => library.into(),
        _ => "other".into(),
    }
}

/// A whole cuDNN.
pub const CUDNN: &[&str] =
    &["cudnn", "graph", "ops", "cnn", "adv", "heuristic", "engines_precompiled", "engines_runtime_compiled"];

/// Installs libraries of a release that no folder with a name of another length has.
pub fn install_all(machine: &Machine, folder: &str, libraries: &[&str], major: u32) {
    for library in libraries {
        machine.install_release(&mock(library, major), &format!("{folder}/{}", name(library, major)), folder);
    }
}

pub fn file(folder: &str, major: u32) -> String {
    format!("{folder}/{}", name("cublaslt", major))
}

pub fn install(machine: &Machine, folder: &str, major: u32) {
    install_all(machine, folder, &["cublaslt"], major);
}

/// The folder of a CUDA 12 wheel in an environment.
pub fn wheel(environment: &str, library: &str) -> String {
    format!("{}/nvidia/{library}/{LIB}", SITE.replacen("env", environment, 1))
}

#[track_caller]
pub fn assert_loads(machine: &Machine, folder: &str, major: u32, rule: &str) {
    // SAFETY: it has no conditions.
    assert_eq!(unsafe { cublaslt_sys::cublasLtGetVersion() }, major as usize * 10_000, "{:?}", cublaslt_sys::load());
    let library = cublaslt_sys::load().unwrap();
    assert_eq!((library.path().unwrap(), library.found_by()), (&*machine.path(&file(folder, major)), rule));
}

#[track_caller]
pub fn folder_of(outcome: Result<&Library, LoadError>) -> PathBuf {
    outcome.unwrap().path().unwrap().parent().unwrap().into()
}

/// The folder of the mock that a library gets when it opens this one by its bare name.
#[track_caller]
pub fn folder_given_for(library: &str, major: u32) -> PathBuf {
    // SAFETY: every mock has this function.
    unsafe {
        let mock = libloading::Library::new(name(library, major)).unwrap();
        let path = mock.get::<extern "C" fn() -> *const c_char>(b"mock_path").unwrap()();
        PathBuf::from(CStr::from_ptr(path).to_str().unwrap()).parent().unwrap().into()
    }
}

#[track_caller]
pub fn assert_one_warning(library: &Library, parts: &[&str]) {
    assert!(matches!(library.warnings(), [warning] if parts.iter().all(|part| warning.contains(part))), "{library:?}");
}
