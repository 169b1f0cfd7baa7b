use super::gpu;
use gpu_ffi::cudnn_sys::*;
use std::ffi::c_void;
use std::ptr::{from_ref, null_mut};
use support::cuda::{download, stream, upload};
use support::cudnn::{count, on_the_cpu, through_a_graph, FILTER, INPUT, OUTPUT};
use support::{check_close, numbers, Result};

/// Gives `convolve` a handle, an input and a filter, and compares its answer with the CPU's.
fn check(tolerance: f32, convolve: impl FnOnce(cudnnHandle_t, &[f32], &[f32]) -> Result<Vec<f32>>) -> Result {
    let _turn = gpu();
    let (mut handle, input, filter) = (null_mut(), numbers(count(INPUT), 0.37), numbers(count(FILTER), 1.93));
    unsafe {
        cudnnCreate(&mut handle).result()?;
        cudnnSetStream(handle, stream()?).result()?;
    }
    check_close(&convolve(handle, &input, &filter)?, &on_the_cpu(&input, &filter), tolerance)
}

fn tensor(shape: [usize; 4]) -> Result<cudnnTensorDescriptor_t> {
    let (mut tensor, [n, c, h, w]) = (null_mut(), shape.map(|length| length as i32));
    unsafe {
        cudnnCreateTensorDescriptor(&mut tensor).result()?;
        cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, n, c, h, w).result()?;
    }
    Ok(tensor)
}

#[test]
#[ignore = "needs a GPU"]
fn a_convolution_through_the_legacy_api_matches_the_cpu() -> Result {
    check(1e-4, |handle, input, filter| unsafe {
        let (mut weights, mut convolution, [k, c, h, w]) = (null_mut(), null_mut(), FILTER.map(|length| length as i32));
        cudnnCreateFilterDescriptor(&mut weights).result()?;
        cudnnSetFilter4dDescriptor(weights, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, k, c, h, w).result()?;
        cudnnCreateConvolutionDescriptor(&mut convolution).result()?;
        cudnnSetConvolution2dDescriptor(convolution, 0, 0, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT)
            .result()?;
        cudnnSetConvolutionMathType(convolution, CUDNN_FMA_MATH).result()?;
        let [x, w, y] = [upload(input)?, upload(filter)?, upload(&vec![0.0_f32; count(OUTPUT)])?]
            .map(|memory| memory as *mut c_void);
        let (one, zero) = (from_ref(&1.0_f32).cast(), from_ref(&0.0_f32).cast());
        // This algorithm needs no workspace.
        let (algorithm, from, to) = (CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, tensor(INPUT)?, tensor(OUTPUT)?);
        cudnnConvolutionForward(handle, one, from, x, weights, w, convolution, algorithm, null_mut(), 0, zero, to, y)
            .result()?;
        download(y as u64, count(OUTPUT))
    })
}

#[test]
#[ignore = "needs a GPU"]
fn a_convolution_through_the_graph_api_matches_the_cpu() -> Result {
    // The heuristic may pick an engine that rounds its inputs to TF32's 10 bits.
    check(2e-2, |handle, input, filter| unsafe { through_a_graph(handle, input, filter) })
}
