//! Launches beside C, and a large product beside PyTorch. It prints rows of a Markdown table.

#[path = "../../../../examples/support/cuda.rs"]
#[allow(dead_code)]
mod cuda;

use gpu_ffi::{cublaslt_sys::*, cuda_sys::*};
use std::ffi::c_void;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::ptr::{from_ref, null_mut};
use std::time::Instant;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const LAUNCHES: u32 = 50_000;
const SIDE: usize = 8192;
const PRODUCTS: u32 = 50;

extern "C" {
    fn launch_from_c(launch: PFN_cuLaunchKernel, kernel: CUfunction, count: u32) -> CUresult;
}

fn main() -> Result {
    let Ok(device) = cuda::first_device() else { std::process::exit(3) };
    let name = cuda::device_name(device)?;
    let row = |what: &str, unit: &str, [ours, theirs]: [f64; 2], peer: &str| {
        let verdict = if ours >= 0.98 * theirs { "met" } else { "MISSED" };
        println!(
            "| {what}, {name} | {ours:.0} {unit} | {peer}: {theirs:.0} | {:.3} × | ≥ 0.98 ×: {verdict} |",
            ours / theirs
        );
    };
    row("Launches of an empty kernel", "a second", launches()?, "C");
    row("8192³ product in bf16", "TFLOP/s", products()?, "PyTorch");
    Ok(())
}

/// The seconds until the GPU has finished what `work` started.
fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    // SAFETY: it has no conditions.
    unsafe { cuCtxSynchronize() }.result().unwrap();
    start.elapsed().as_secs_f64()
}

fn launches() -> Result<[f64; 2]> {
    let kernel = cuda::kernel(c"empty")?;
    // SAFETY: the kernel takes no arguments, and the type is the symbol's.
    let times = unsafe {
        let pointer = calls::raw(c"libcuda.so.1", c"cuLaunchKernel");
        let launch = |_| cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, null_mut(), null_mut(), null_mut()).result();
        let mut ours = || seconds(|| (0..LAUNCHES).try_for_each(launch).unwrap());
        calls::alternate(
            21,
            [&mut ours, &mut || seconds(|| launch_from_c(pointer, kernel, LAUNCHES).result().unwrap())],
        )
    };
    Ok(times.map(|time| f64::from(LAUNCHES) / time))
}

/// Uniform in [-1, 1), as in matmul.py. A GPU draws less power on regular data, and so runs faster.
fn random_matrix(mut state: u64) -> Result<*mut c_void> {
    let values = (0..SIDE * SIDE).map(|_| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (((state >> 40) as f32 / (1 << 23) as f32 - 1.0).to_bits() >> 16) as u16
    });
    Ok(cuda::upload(&values.collect::<Vec<_>>())? as _)
}

fn products() -> Result<[f64; 2]> {
    let mut python = Command::new("python3");
    python.args(["-c", include_str!("../../matmul.py"), &SIDE.to_string(), &PRODUCTS.to_string()]);
    let mut python = python.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut ask, mut answers) = (python.stdin.take().unwrap(), BufReader::new(python.stdout.take().unwrap()).lines());
    let mut torch = || {
        writeln!(ask).unwrap();
        answers.next().expect("this needs python3 with PyTorch").unwrap().parse().unwrap()
    };

    let (a, b, d, room) = (random_matrix(1)?, random_matrix(2)?, random_matrix(3)?, 32_usize << 20);
    let workspace = cuda::upload(&vec![0_u8; room])? as *mut c_void;
    let (mut handle, mut operation, mut layout, mut preference) = (null_mut(), null_mut(), null_mut(), null_mut());
    let mut best = cublasLtMatmulHeuristicResult_t::default();
    // SAFETY: the three matrices have the layout's size, and the workspace the size given.
    let times = unsafe {
        cublasLtCreate(&mut handle).result()?;
        cublasLtMatmulDescCreate(&mut operation, CUBLAS_COMPUTE_32F, CUDA_R_32F).result()?;
        cublasLtMatrixLayoutCreate(&mut layout, CUDA_R_16BF, SIDE as u64, SIDE as u64, SIDE as i64).result()?;
        cublasLtMatmulPreferenceCreate(&mut preference).result()?;
        cublasLtMatmulPreferenceSetAttribute(
            preference,
            CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
            from_ref(&room).cast(),
            8,
        )
        .result()?;
        cublasLtMatmulAlgoGetHeuristic(
            handle, operation, layout, layout, layout, layout, preference, 1, &mut best, &mut 0,
        )
        .result()?;
        let (alpha, beta) = (from_ref(&1_f32).cast(), from_ref(&0_f32).cast());
        let multiply = |_| {
            cublasLtMatmul(
                handle,
                operation,
                alpha,
                a,
                layout,
                b,
                layout,
                beta,
                d,
                layout,
                d,
                layout,
                &best.algo,
                workspace,
                room,
                null_mut(),
            )
            .result()
        };
        calls::alternate(41, [&mut || seconds(|| (0..PRODUCTS).try_for_each(multiply).unwrap()), &mut torch])
    };
    drop(ask);
    python.wait()?;
    Ok(times.map(|time| 2.0 * (SIDE as f64).powi(3) * f64::from(PRODUCTS) / time / 1e12))
}
