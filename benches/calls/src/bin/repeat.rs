//! `repeat SUBJECT CALLS THREADS`: calls an empty function, and prints the nanoseconds of one call.

use gpu_ffi::{cl_sys, cuda_sys, cudart_sys, cufft_sys, nvtx_sys};
use std::hint::black_box;
use std::ptr::null_mut;
use std::time::Instant;

/// Eight calls to a turn, so that where the loop happens to lie in memory counts for little.
#[inline(never)]
fn repeat(calls: u64, succeeds: &impl Fn() -> bool) {
    for _ in 0..calls / 8 {
        assert!(
            succeeds()
                && succeeds()
                && succeeds()
                && succeeds()
                && succeeds()
                && succeeds()
                && succeeds()
                && succeeds()
        );
    }
}

fn time(calls: u64, threads: u64, succeeds: impl Fn() -> bool + Copy + Send) -> f64 {
    assert!(succeeds());
    let start = Instant::now();
    std::thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(move || repeat(black_box(calls / threads), &succeeds));
        }
    });
    start.elapsed().as_secs_f64() * 1e9 / calls as f64
}

/// Formats each record, and drops the text.
#[cfg(feature = "log")]
struct Formatter;

#[cfg(feature = "log")]
impl log::Log for Formatter {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        black_box(record.args().to_string());
    }

    fn flush(&self) {}
}

fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    let [calls, threads] = [2, 3].map(|at| arguments[at].parse().expect("usage: repeat SUBJECT CALLS THREADS"));
    // SAFETY: the library is empty.c, whose functions read no argument.
    let nanoseconds = unsafe {
        match arguments[1].as_str() {
            "pointer" => {
                let pointer: cuda_sys::PFN_cuCtxGetCurrent = calls::raw(c"libcuda.so.1", c"cuCtxGetCurrent");
                time(calls, threads, move || pointer(null_mut()).0 == 0)
            }
            "pointer-of-two-arguments" => {
                let pointer: cudart_sys::v13::PFN_cudaChooseDevice = calls::raw(c"libcuda.so.1", c"cudaChooseDevice");
                time(calls, threads, move || pointer(null_mut(), null_mut()).0 == 0)
            }
            "our-cuda" => time(calls, threads, || cuda_sys::cuCtxGetCurrent(null_mut()).0 == 0),
            #[cfg(feature = "log")]
            subject @ ("traced" | "logged-by-hand") => {
                log::set_logger(&Formatter).unwrap();
                log::set_max_level(log::LevelFilter::Trace);
                let pointer: cuda_sys::PFN_cuCtxGetCurrent = calls::raw(c"libcuda.so.1", c"cuCtxGetCurrent");
                let by_hand = move || {
                    let (context, status) = (null_mut::<()>(), pointer(null_mut()));
                    log::trace!("cuCtxGetCurrent(pctx: {context:?}) -> {status:?}");
                    status.0 == 0
                };
                match subject {
                    "traced" => time(calls, threads, || cuda_sys::cuCtxGetCurrent(null_mut()).0 == 0),
                    _ => time(calls, threads, by_hand),
                }
            }
            "our-cudart" => time(calls, threads, || cudart_sys::v13::cudaChooseDevice(null_mut(), null_mut()).0 == 0),
            "our-cufft" => time(calls, threads, || cufft_sys::cufftGetVersion(null_mut()).0 == 0),
            "our-nvtx" => time(calls, threads, || {
                nvtx_sys::nvtxMarkA(c"mark".as_ptr());
                true
            }),
            #[cfg(feature = "nvtx-twin")]
            "C" => {
                extern "C" {
                    fn mark_from_c(calls: u64);
                }
                let start = Instant::now();
                mark_from_c(calls);
                start.elapsed().as_secs_f64() * 1e9 / calls as f64
            }
            "cudarc" => time(calls, threads, || cudarc::driver::sys::cuCtxGetCurrent(null_mut()) as u32 == 0),
            "our-opencl" => time(calls, threads, || cl_sys::clFlush(null_mut()) == 0),
            "cl3" => time(calls, threads, || cl3::command_queue::flush(null_mut()).is_ok()),
            other => panic!("no subject is named {other}"),
        }
    };
    println!("{nanoseconds}");
}
