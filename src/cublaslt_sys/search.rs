//! Where cuBLASLt is, and which major to take.

use super::RELEASES;
use crate::cuda_sys;
use crate::loader::search::{Candidate, Host};

/// `#` is the major.
const LINUX: &str = "
$VIRTUAL_ENV/lib/python*/site-packages/nvidia/cu#/lib/libcublasLt.so.#
$VIRTUAL_ENV/lib/python*/site-packages/nvidia/cublas/lib/libcublasLt.so.#
$CONDA_PREFIX/lib/python*/site-packages/nvidia/cu#/lib/libcublasLt.so.#
$CONDA_PREFIX/lib/python*/site-packages/nvidia/cublas/lib/libcublasLt.so.#
$CONDA_PREFIX/lib/libcublasLt.so.#
libcublasLt.so.#
$CUDA_HOME/lib64/libcublasLt.so.#
$CUDA_HOME/lib/libcublasLt.so.#
$CUDA_PATH/lib64/libcublasLt.so.#
$CUDA_PATH/lib/libcublasLt.so.#
/usr/local/cuda/lib64/libcublasLt.so.#
/usr/local/cuda-#.*/lib64/libcublasLt.so.#
/opt/cuda/lib64/libcublasLt.so.#
";

const WINDOWS: &str = r"
$VIRTUAL_ENV\Lib\site-packages\nvidia\cu#\bin\x86_64\cublasLt64_#.dll
$VIRTUAL_ENV\Lib\site-packages\nvidia\cublas\bin\cublasLt64_#.dll
$CONDA_PREFIX\Lib\site-packages\nvidia\cu#\bin\x86_64\cublasLt64_#.dll
$CONDA_PREFIX\Lib\site-packages\nvidia\cublas\bin\cublasLt64_#.dll
$CONDA_PREFIX\Library\bin\x64\cublasLt64_#.dll
$CONDA_PREFIX\Library\bin\cublasLt64_#.dll
cublasLt64_#.dll
$PATH\cublasLt64_#.dll
$CUDA_HOME\bin\x64\cublasLt64_#.dll
$CUDA_HOME\bin\cublasLt64_#.dll
$CUDA_PATH\bin\x64\cublasLt64_#.dll
$CUDA_PATH\bin\cublasLt64_#.dll
$ProgramFiles\NVIDIA GPU Computing Toolkit\CUDA\v#.*\bin\x64\cublasLt64_#.dll
$ProgramFiles\NVIDIA GPU Computing Toolkit\CUDA\v#.*\bin\cublasLt64_#.dll
";

const OLDEST: u32 = RELEASES[0].major;
const NEWEST: u32 = RELEASES[RELEASES.len() - 1].major;

/// The copy that the process may have loaded, and the places on disk.
const fn places(os: &str) -> [&'static str; 2] {
    match os.as_bytes() {
        b"windows" => ["loaded cublasLt64_#.dll", WINDOWS],
        b"linux" => ["loaded libcublasLt.so.#", LINUX],
        _ => ["", ""],
    }
}

pub(super) fn candidates(host: &Host) -> Vec<Candidate> {
    let mut version = 0;
    // SAFETY: the pointer is valid. This call needs no `cuInit`, so the process may still fork.
    let known = unsafe { cuda_sys::cuDriverGetVersion(&mut version) } == cuda_sys::CUDA_SUCCESS && version > 0;
    for_driver(host, const { places(std::env::consts::OS) }, if known { version as u32 / 1000 } else { NEWEST })
}

fn for_driver(host: &Host, [loaded, on_disk]: [&str; 2], driver: u32) -> Vec<Candidate> {
    let mut found = Vec::new();
    // A loaded copy wins even if it is newer than the pins: its owner's handles must not meet another major.
    for (places, newest) in [(loaded, NEWEST + 1), (on_disk, NEWEST)] {
        let runnable = driver.clamp(OLDEST - 1, newest);
        // Downwards through the majors that the driver can run, then upwards through the rest.
        for step in OLDEST..newest + 1 {
            let major = if step <= runnable { runnable + OLDEST - step } else { step };
            host.expand(places, &[major / 10, major % 10].map(|digit| b'0' + digit as u8), &mut found);
        }
    }
    found
}

#[cfg(test)]
mod tests;
