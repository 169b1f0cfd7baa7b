use super::gpu;
use gpu_ffi::cudnn_sys::*;
use std::ffi::c_void;
use std::ptr::{from_ref, null_mut};
use support::cuda::{download, stream, upload};
use support::cudnn::{count, on_the_cpu, through_a_graph, FILTER, INPUT, OUTPUT};
use support::cudnn_graph::{self, attribute, descriptor, part};
use support::{check_close, numbers, Result};

fn handle() -> Result<cudnnHandle_t> {
    let (library, mut handle) = (load()?, null_mut());
    println!("{library:?}");
    assert_eq!(library.warnings(), [""; 0]);
    unsafe {
        cudnnCreate(&mut handle).result()?;
        cudnnSetStream(handle, stream()?).result()?;
    }
    Ok(handle)
}

/// Gives `convolve` a handle, an input and a filter, and compares its answer with the CPU's.
fn check(tolerance: f32, convolve: impl FnOnce(cudnnHandle_t, &[f32], &[f32]) -> Result<Vec<f32>>) -> Result {
    let _turn = gpu();
    let (input, filter) = (numbers(count(INPUT), 0.37), numbers(count(FILTER), 1.93));
    check_close(&convolve(handle()?, &input, &filter)?, &on_the_cpu(&input, &filter), tolerance)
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

/// No precompiled engine has this pair of operations, so cuDNN compiles one with NVRTC.
#[test]
#[ignore = "needs a GPU"]
fn a_fused_plan_matches_the_cpu() -> Result {
    const SHAPE: [usize; 4] = [2, 8, 4, 4];
    const CHANNELS_LAST: [usize; 4] = [128, 1, 32, 8];
    let _turn = gpu();
    let input = numbers(count(SHAPE), 0.37);
    let memory = [upload(&input)?, upload(&vec![f32::NAN; input.len()])?];
    unsafe {
        let tensor = |id, is_virtual: bool| {
            let mut attributes = cudnn_graph::tensor(id, SHAPE, CHANNELS_LAST);
            attributes.push(attribute(CUDNN_ATTR_TENSOR_IS_VIRTUAL, CUDNN_TYPE_BOOLEAN, &[is_virtual]));
            descriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR, &attributes)
        };
        let pointwise = |mode: cudnnPointwiseMode_t, from, to| {
            let kind = [
                attribute(CUDNN_ATTR_POINTWISE_MODE, CUDNN_TYPE_POINTWISE_MODE, &[mode]),
                attribute(CUDNN_ATTR_POINTWISE_MATH_PREC, CUDNN_TYPE_DATA_TYPE, &[CUDNN_DATA_FLOAT]),
            ];
            let operation = [
                part(
                    CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR,
                    descriptor(CUDNN_BACKEND_POINTWISE_DESCRIPTOR, &kind)?,
                ),
                part(CUDNN_ATTR_OPERATION_POINTWISE_XDESC, from),
                part(CUDNN_ATTR_OPERATION_POINTWISE_YDESC, to),
            ];
            descriptor(CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR, &operation)
        };
        let (x, between, y) = (tensor(1, false)?, tensor(2, true)?, tensor(3, false)?);
        let operations = [pointwise(CUDNN_POINTWISE_EXP, x, between)?, pointwise(CUDNN_POINTWISE_COS, between, y)?];
        cudnn_graph::run(handle()?, &operations, &[1, 3], &memory)?;
    }
    check_close(&download(memory[1], input.len())?, &Vec::from_iter(input.iter().map(|x| x.exp().cos())), 1e-3)
}

/// Every weight and bias is the same number, so all gates and all units of a step have one value.
#[test]
#[ignore = "needs a GPU"]
fn an_lstm_matches_the_cpu() -> Result {
    const STEPS: i32 = 5;
    const WIDTH: i32 = 8;
    const WEIGHT: f32 = 0.1;
    let _turn = gpu();
    let (handle, input) = (handle()?, numbers((STEPS * WIDTH) as usize, 0.37));
    let output = upload(&vec![f32::NAN; input.len()])?;
    let (mut network, mut data, mut state) = (null_mut(), null_mut(), null_mut());
    let (mut weight_bytes, mut work_bytes) = (0, 0);
    #[rustfmt::skip]
    unsafe {
        cudnnCreateRNNDescriptor(&mut network).result()?;
        cudnnSetRNNDescriptor_v8(network, CUDNN_RNN_ALGO_STANDARD, CUDNN_LSTM, CUDNN_RNN_DOUBLE_BIAS, CUDNN_UNIDIRECTIONAL,
            CUDNN_LINEAR_INPUT, CUDNN_DATA_FLOAT, CUDNN_DATA_FLOAT, CUDNN_FMA_MATH, WIDTH, WIDTH, WIDTH, 1, null_mut(), 0).result()?;
        cudnnCreateRNNDataDescriptor(&mut data).result()?;
        cudnnSetRNNDataDescriptor(data, CUDNN_DATA_FLOAT, CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED, STEPS, 1, WIDTH, &STEPS,
            null_mut()).result()?;
        cudnnCreateTensorDescriptor(&mut state).result()?;
        cudnnSetTensorNdDescriptor(state, CUDNN_DATA_FLOAT, 3, [1, 1, WIDTH].as_ptr(), [WIDTH, WIDTH, 1].as_ptr()).result()?;
        cudnnGetRNNWeightSpaceSize(handle, network, &mut weight_bytes).result()?;
        cudnnGetRNNTempSpaceSizes(handle, network, CUDNN_FWD_MODE_INFERENCE, data, &mut work_bytes, &mut 0).result()?;
        let (weights, work) = (upload(&vec![WEIGHT; weight_bytes / 4])?, upload(&vec![0_u8; work_bytes.max(1)])?);
        cudnnRNNForward(handle, network, CUDNN_FWD_MODE_INFERENCE, upload(&[STEPS])? as _, data, upload(&input)? as _,
            data, output as _, state, null_mut(), null_mut(), state, null_mut(), null_mut(),
            weight_bytes, weights as _, work_bytes, work as _, 0, null_mut()).result()?
    };
    let (mut cell, mut hidden, mut expected) = (0.0_f32, 0.0, Vec::new());
    for step in input.chunks(WIDTH as usize) {
        let sum = WEIGHT * (step.iter().sum::<f32>() + WIDTH as f32 * hidden + 2.0);
        let gate = 1.0 / (1.0 + (-sum).exp());
        cell = gate * (cell + sum.tanh());
        hidden = gate * cell.tanh();
        expected.extend([hidden; WIDTH as usize]);
    }
    check_close(&download(output, input.len())?, &expected, 1e-4)
}
