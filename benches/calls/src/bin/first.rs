//! Prints the microseconds of a process's first driver call: ours, then with bare `dlopen` and `dlsym`.
//! With the argument `failing`, ours is a search for a cuBLASLt that is not there.

use gpu_ffi::cuda_sys::*;
use std::process::Command;
use std::time::Instant;

fn in_new_process(subject: &str) -> f64 {
    let output = Command::new(std::env::current_exe().unwrap()).arg(subject).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().parse().unwrap()
}

fn compare(ours: &str) {
    let [ours, bare] = calls::alternate(201, [&mut || in_new_process(ours), &mut || in_new_process("bare")]);
    println!("{ours} {bare}");
}

fn main() {
    let subject = match std::env::args().nth(1) {
        None => return compare("ours"),
        Some(argument) if argument != "failing" => argument,
        Some(_) if gpu_ffi::cublaslt_sys::load().is_ok() => return,
        Some(_) => return compare("search"),
    };
    let start = Instant::now();
    // SAFETY: the pointer is to a temporary, and the type is the symbol's.
    let status = unsafe {
        match subject.as_str() {
            "ours" => cuDriverGetVersion(&mut 0),
            "search" => CUresult(gpu_ffi::cublaslt_sys::cublasLtGetVersion() as u32),
            _ => calls::raw::<PFN_cuDriverGetVersion>(c"libcuda.so.1", c"cuDriverGetVersion")(&mut 0),
        }
    };
    let elapsed = start.elapsed();
    assert_eq!(status, CUDA_SUCCESS);
    println!("{}", elapsed.as_secs_f64() * 1e6);
}
