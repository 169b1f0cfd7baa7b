//! Where cuBLASLt is, and which major to take.

use super::RELEASES;
use crate::cuda_sys;
use crate::loader::search::Place::{At, Loaded, OnPath, Under};
use crate::loader::search::{Candidate, Host, Place};

/// The first place is the copy that the process has loaded. `#` is the major.
const LINUX: &[Place] = &[
    Loaded("libcublasLt.so.#"),
    Under("VIRTUAL_ENV", "/lib/python*/site-packages/nvidia/cu#/lib/libcublasLt.so.#"),
    Under("VIRTUAL_ENV", "/lib/python*/site-packages/nvidia/cublas/lib/libcublasLt.so.#"),
    Under("CONDA_PREFIX", "/lib/python*/site-packages/nvidia/cu#/lib/libcublasLt.so.#"),
    Under("CONDA_PREFIX", "/lib/python*/site-packages/nvidia/cublas/lib/libcublasLt.so.#"),
    Under("CONDA_PREFIX", "/lib/libcublasLt.so.#"),
    At("libcublasLt.so.#"),
    Under("CUDA_HOME", "/lib64/libcublasLt.so.#"),
    Under("CUDA_HOME", "/lib/libcublasLt.so.#"),
    Under("CUDA_PATH", "/lib64/libcublasLt.so.#"),
    Under("CUDA_PATH", "/lib/libcublasLt.so.#"),
    At("/usr/local/cuda/lib64/libcublasLt.so.#"),
    At("/usr/local/cuda-#.*/lib64/libcublasLt.so.#"),
    At("/opt/cuda/lib64/libcublasLt.so.#"),
];

const WINDOWS: &[Place] = &[
    Loaded("cublasLt64_#.dll"),
    Under("VIRTUAL_ENV", r"\Lib\site-packages\nvidia\cu#\bin\x86_64\cublasLt64_#.dll"),
    Under("VIRTUAL_ENV", r"\Lib\site-packages\nvidia\cublas\bin\cublasLt64_#.dll"),
    Under("CONDA_PREFIX", r"\Lib\site-packages\nvidia\cu#\bin\x86_64\cublasLt64_#.dll"),
    Under("CONDA_PREFIX", r"\Lib\site-packages\nvidia\cublas\bin\cublasLt64_#.dll"),
    Under("CONDA_PREFIX", r"\Library\bin\x64\cublasLt64_#.dll"),
    Under("CONDA_PREFIX", r"\Library\bin\cublasLt64_#.dll"),
    At("cublasLt64_#.dll"),
    OnPath(r"\cublasLt64_#.dll"),
    Under("CUDA_HOME", r"\bin\x64\cublasLt64_#.dll"),
    Under("CUDA_HOME", r"\bin\cublasLt64_#.dll"),
    Under("CUDA_PATH", r"\bin\x64\cublasLt64_#.dll"),
    Under("CUDA_PATH", r"\bin\cublasLt64_#.dll"),
    Under("ProgramFiles", r"\NVIDIA GPU Computing Toolkit\CUDA\v#.*\bin\x64\cublasLt64_#.dll"),
    Under("ProgramFiles", r"\NVIDIA GPU Computing Toolkit\CUDA\v#.*\bin\cublasLt64_#.dll"),
];

const OLDEST: u32 = RELEASES[0].major;
const NEWEST: u32 = RELEASES[RELEASES.len() - 1].major;

const fn places(os: &str) -> &'static [Place] {
    match os.as_bytes() {
        b"windows" => WINDOWS,
        b"linux" => LINUX,
        _ => &[],
    }
}

pub(super) fn candidates(host: &Host) -> Vec<Candidate> {
    let mut version = 0;
    // SAFETY: the pointer is valid. This call needs no `cuInit`, so the process may still fork.
    let known = unsafe { cuda_sys::cuDriverGetVersion(&mut version) } == cuda_sys::CUDA_SUCCESS && version > 0;
    for_driver(host, const { places(std::env::consts::OS) }, if known { version as u32 / 1000 } else { NEWEST })
}

fn for_driver(host: &Host, places: &[Place], driver: u32) -> Vec<Candidate> {
    let mut found = Vec::new();
    let (loaded, on_disk) = places.split_at(places.len().min(1));
    // A loaded copy wins even if it is newer than the pins: its owner's handles must not meet another major.
    for (places, newest) in [(loaded, NEWEST + 1), (on_disk, NEWEST)] {
        let runnable = driver.clamp(OLDEST - 1, newest);
        // Downwards through the majors that the driver can run, then upwards through the rest.
        for step in OLDEST..newest + 1 {
            let major = if step <= runnable { runnable + OLDEST - step } else { step };
            host.expand(places, &major.to_string(), &mut found);
        }
    }
    found
}

#[cfg(test)]
mod tests;
