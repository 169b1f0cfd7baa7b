//! What a library of the toolkit is called, and the names of cuBLASLt and of its partner cuBLAS.
//!
//! `cargo xtask` compiles this file too, to compare it with the real wheels. So it uses nothing else of the crate.

#![allow(unreachable_pub)]

use ForCuda::{Majors, Unpinned};

#[derive(Clone)]
pub struct Names {
    /// The library's name for messages, written as in the middle of a sentence.
    pub title: &'static str,
    /// The environment variable that names the file.
    pub variable: &'static str,
    /// The module of its bindings.
    pub module: &'static str,
    /// A symbol that every version has.
    pub entry_point: &'static str,
    /// The names of its file, newest first.
    pub files: &'static [FileName],
    /// The wheel for each CUDA major version, oldest first.
    pub wheels: &'static [(u32, &'static str)],
    /// Its folders below `nvidia` in a site-packages, for the wheels that have one each.
    pub wheel_folders: &'static [&'static str],
}

/// A soname for Linux and a DLL's name for Windows, in which `*` stands for any text. Either may be empty.
pub struct FileName(pub &'static str, pub &'static str, pub ForCuda);

/// What a file's name tells of the CUDA that the file is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ForCuda {
    /// It is for one of these major versions. If there are two, or none, its surroundings have to tell.
    Majors(&'static [u32]),
    /// It is newer than the pins, and is taken only if the process has loaded it or the user names it.
    Unpinned,
    /// Our declarations are not true of this version. An error names the file, which is never opened.
    Refused,
}

pub const INSTALL_THE_TOOLKIT: &str = "Install the CUDA toolkit";

pub const CUBLASLT: Names = Names {
    title: "cuBLASLt",
    variable: "GPU_FFI_CUBLASLT_LIBRARY",
    module: "gpu_ffi::cublaslt_sys",
    entry_point: "cublasLtCreate",
    files: &[
        FileName("libcublasLt.so.14", "cublasLt64_14.dll", Unpinned),
        FileName("libcublasLt.so.13", "cublasLt64_13.dll", Majors(&[13])),
        FileName("libcublasLt.so.12", "cublasLt64_12.dll", Majors(&[12])),
        FileName("libcublasLt.so.11", "cublasLt64_11.dll", Majors(&[11])),
    ],
    wheels: &[(11, "nvidia-cublas-cu11"), (12, "nvidia-cublas-cu12"), (13, "nvidia-cublas")],
    wheel_folders: &["cublas"],
};

pub const CUBLAS: Names = Names {
    title: "cuBLAS",
    variable: "GPU_FFI_CUBLAS_LIBRARY",
    module: "gpu_ffi::cublas_sys",
    entry_point: "cublasCreate_v2",
    files: &[
        FileName("libcublas.so.14", "cublas64_14.dll", Unpinned),
        FileName("libcublas.so.13", "cublas64_13.dll", Majors(&[13])),
        FileName("libcublas.so.12", "cublas64_12.dll", Majors(&[12])),
        FileName("libcublas.so.11", "cublas64_11.dll", Majors(&[11])),
    ],
    ..CUBLASLT
};

/// The libraries that come in one wheel, and work only as a pair of one release.
const PARTNERS: [(&Names, &Names); 2] = [(&CUBLAS, &CUBLASLT), (&CUBLASLT, &CUBLAS)];

impl Names {
    pub fn partner(&self) -> Option<&'static Self> {
        Some(PARTNERS.iter().find(|(one, _)| one.module == self.module)?.1)
    }

    /// The names that the library has on this system.
    pub fn on_this_system(&self) -> impl Iterator<Item = &'static FileName> {
        self.files.iter().filter(|file| cfg!(any(target_os = "linux", windows)) && !file.name().is_empty())
    }

    /// Whether the library exists for this CUDA. Some came later than CUDA 11.
    pub fn exists_for(&self, major: u32) -> bool {
        self.wheels.first().is_some_and(|&(oldest, _)| oldest <= major)
    }

    /// The newest wheel that is no newer than this CUDA, or else the oldest.
    pub fn wheel_for(&self, major: u32) -> &'static str {
        let fitting = self.wheels.iter().rfind(|(cuda, _)| *cuda <= major);
        fitting.or(self.wheels.first()).map_or("", |(_, wheel)| *wheel)
    }
}

impl FileName {
    pub fn name(&self) -> &'static str {
        if cfg!(windows) {
            self.1
        } else {
            self.0
        }
    }

    /// The CUDA major version, if the name alone tells it.
    pub fn major(&self) -> Option<u32> {
        let Majors(&[major]) = self.2 else { return None };
        Some(major)
    }
}
