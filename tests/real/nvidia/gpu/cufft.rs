use super::gpu;
use gpu_ffi::cufft_sys::*;
use std::ptr::null_mut;
use support::cuda::{capability, download, upload};
use support::fourier::{check_spectrum, forward, signal};
use support::{check_close, numbers, nvrtc, Result};

const LENGTH: usize = 120;

#[test]
#[ignore = "needs a GPU"]
fn a_batch_of_complex_transforms_matches_the_cpu() -> Result {
    let _turn = gpu();
    let (signals, mut plan) = (signal(3 * LENGTH), 0);
    let memory = upload(&signals)? as *mut cufftComplex;
    unsafe {
        cufftPlanMany(&mut plan, 1, &mut (LENGTH as i32), null_mut(), 1, 0, null_mut(), 1, 0, CUFFT_C2C, 3).result()?;
        cufftExecC2C(plan, memory, memory, CUFFT_FORWARD).result()?;
    }
    check_spectrum(&download(memory as u64, 3 * LENGTH)?, &Vec::from_iter(signals.chunks(LENGTH).flat_map(forward)))
}

#[test]
#[ignore = "needs a GPU"]
fn a_real_transform_matches_the_cpu_and_its_inverse_gives_the_signal_back() -> Result {
    let _turn = gpu();
    let (signal, half, mut there, mut back) = (numbers(LENGTH, 0.37), LENGTH / 2 + 1, 0, 0);
    let (real, spectrum) =
        (upload(&signal)? as *mut f32, upload(&vec![cufftComplex::ZEROED; half])? as *mut cufftComplex);
    let expected = forward(&Vec::from_iter(signal.iter().map(|&x| cufftComplex { x, y: 0.0 })));
    unsafe {
        cufftPlan1d(&mut there, LENGTH as i32, CUFFT_R2C, 1).result()?;
        cufftPlan1d(&mut back, LENGTH as i32, CUFFT_C2R, 1).result()?;
        cufftExecR2C(there, real, spectrum).result()?;
        check_spectrum(&download(spectrum as u64, half)?, &expected[..half])?;
        cufftExecC2R(back, spectrum, real).result()?;
    }
    check_close(&download(real as u64, LENGTH)?, &Vec::from_iter(signal.iter().map(|x| x * LENGTH as f32)), 1e-3)
}

#[test]
#[ignore = "needs a GPU, and the cuFFT of CUDA 13"]
fn a_callback_that_nvrtc_compiled_scales_the_input() -> Result {
    let _turn = gpu();
    let source = c"__device__ float2 triple(void *from, unsigned long long at, void *, void *) {
        float2 value = ((float2 *)from)[at];
        return make_float2(3 * value.x, 3 * value.y);
    }";
    let code = nvrtc::compile(source, capability(0)?, &["-dlto", "--relocatable-device-code=true"])?;
    let (signal, mut plan) = (signal(LENGTH), 0);
    let memory = upload(&signal)? as *mut cufftComplex;
    unsafe {
        cufftCreate(&mut plan).result()?;
        cufftXtSetJITCallback(
            plan,
            c"triple".as_ptr(),
            code.as_ptr().cast(),
            code.len(),
            CUFFT_CB_LD_COMPLEX,
            null_mut(),
        )
        .result()?;
        cufftMakePlan1d(plan, LENGTH as i32, CUFFT_C2C, 1, &mut 0).result()?;
        cufftExecC2C(plan, memory, memory, CUFFT_FORWARD).result()?;
    }
    let tripled: Vec<_> = signal.iter().map(|value| cufftComplex { x: 3.0 * value.x, y: 3.0 * value.y }).collect();
    check_spectrum(&download(memory as u64, LENGTH)?, &forward(&tripled))
}
