//! One small convolution: through cuDNN's graph API, and on the CPU.

use super::cuda::{download, upload};
use super::cudnn_graph::{self, attribute, descriptor, integers, part};
use super::Result;
use gpu_ffi::cudnn_sys::*;

/// Images, channels, height and width, stored in that order. There is no padding, and the stride is 1.
pub const INPUT: [usize; 4] = [2, 4, 12, 10];
pub const FILTER: [usize; 4] = [8, 4, 3, 3];
pub const OUTPUT: [usize; 4] = [2, 8, 10, 8];

pub fn count(shape: [usize; 4]) -> usize {
    shape.iter().product()
}

fn strides([_, channels, height, width]: [usize; 4]) -> [usize; 4] {
    [channels * height * width, height * width, width, 1]
}

fn position(shape: [usize; 4], index: usize) -> [usize; 4] {
    [0, 1, 2, 3].map(|axis| index / strides(shape)[axis] % shape[axis])
}

pub fn on_the_cpu(input: &[f32], filter: &[f32]) -> Vec<f32> {
    let ([per_image, per_channel, per_row, _], per_filter) = (strides(INPUT), strides(FILTER)[0]);
    let element = |index| {
        let [image, output, y, x] = position(OUTPUT, index);
        let term = |tap| {
            let [_, channel, down, right] = position(FILTER, tap);
            input[image * per_image + channel * per_channel + (y + down) * per_row + x + right]
                * filter[output * per_filter + tap]
        };
        (0..per_filter).map(term).sum()
    };
    (0..count(OUTPUT)).map(element).collect()
}

/// The ids by which the graph knows its tensors.
const IDS: [usize; 3] = [1, 2, 3];

/// # Safety
///
/// The handle is valid, and the slices have the shapes `INPUT` and `FILTER`.
pub unsafe fn through_a_graph(handle: cudnnHandle_t, input: &[f32], filter: &[f32]) -> Result<Vec<f32>> {
    let tensor =
        |id, shape| descriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR, &cudnn_graph::tensor(id, shape, strides(shape)));
    let convolution = [
        attribute(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, &[CUDNN_DATA_FLOAT]),
        attribute(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_TYPE_CONVOLUTION_MODE, &[CUDNN_CROSS_CORRELATION]),
        integers(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, &[2]),
        integers(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, &[0, 0]),
        integers(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, &[0, 0]),
        integers(CUDNN_ATTR_CONVOLUTION_DILATIONS, &[1, 1]),
        integers(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, &[1, 1]),
    ];
    let operation = [
        part(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, tensor(IDS[0], INPUT)?),
        part(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W, tensor(IDS[1], FILTER)?),
        part(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y, tensor(IDS[2], OUTPUT)?),
        part(
            CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC,
            descriptor(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR, &convolution)?,
        ),
        attribute(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA, CUDNN_TYPE_FLOAT, &[1.0_f32]),
        attribute(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA, CUDNN_TYPE_FLOAT, &[0.0_f32]),
    ];
    let operation = descriptor(CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR, &operation)?;
    let memory = [upload(input)?, upload(filter)?, upload(&vec![0.0_f32; count(OUTPUT)])?];
    cudnn_graph::run(handle, &[operation], &IDS, &memory)?;
    download(memory[2], count(OUTPUT))
}
