//! cuDNN's graph API: descriptors, and running a graph of operations.

use super::cuda::upload;
use super::Result;
use gpu_ffi::cuda_sys::CUdeviceptr;
use gpu_ffi::cudnn_sys::*;
use std::ptr::null_mut;

/// One attribute of a descriptor. The values are copied, whatever their type.
pub struct Attribute {
    name: cudnnBackendAttributeName_t,
    ty: cudnnBackendAttributeType_t,
    count: i64,
    /// Words, so that any value is aligned.
    words: Vec<u64>,
}

pub fn attribute<T: Copy>(
    name: cudnnBackendAttributeName_t,
    ty: cudnnBackendAttributeType_t,
    values: &[T],
) -> Attribute {
    let mut words = vec![0_u64; std::mem::size_of_val(values).div_ceil(8)];
    // SAFETY: there are enough words for the values.
    unsafe { words.as_mut_ptr().cast::<T>().copy_from_nonoverlapping(values.as_ptr(), values.len()) };
    Attribute { name, ty, count: values.len() as i64, words }
}

pub fn integers(name: cudnnBackendAttributeName_t, values: &[usize]) -> Attribute {
    attribute(name, CUDNN_TYPE_INT64, values)
}

pub fn part(name: cudnnBackendAttributeName_t, descriptor: cudnnBackendDescriptor_t) -> Attribute {
    attribute(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, &[descriptor])
}

/// A finished descriptor, which lasts as long as the process.
///
/// # Safety
///
/// Each attribute's values have the type that it names.
pub unsafe fn descriptor(
    kind: cudnnBackendDescriptorType_t,
    attributes: &[Attribute],
) -> Result<cudnnBackendDescriptor_t> {
    let mut made = null_mut();
    cudnnBackendCreateDescriptor(kind, &mut made).result()?;
    for Attribute { name, ty, count, words } in attributes {
        let status = cudnnBackendSetAttribute(made, *name, *ty, *count, words.as_ptr().cast());
        status.result().map_err(|error| format!("{name:?}: {error}"))?;
    }
    cudnnBackendFinalize(made).result().map_err(|error| format!("{kind:?}: {error}"))?;
    Ok(made)
}

/// The attributes of a tensor of floats, which the graph knows by `id`.
pub fn tensor(id: usize, shape: [usize; 4], strides: [usize; 4]) -> Vec<Attribute> {
    vec![
        attribute(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE, &[CUDNN_DATA_FLOAT]),
        integers(CUDNN_ATTR_TENSOR_STRIDES, &strides),
        integers(CUDNN_ATTR_TENSOR_DIMENSIONS, &shape),
        integers(CUDNN_ATTR_TENSOR_UNIQUE_ID, &[id]),
        integers(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, &[16]),
    ]
}

/// Plans a graph of these operations, and starts it.
///
/// # Safety
///
/// The handle is valid, and `memory` has each tensor of `ids` in its shape.
pub unsafe fn run(
    handle: cudnnHandle_t,
    operations: &[cudnnBackendDescriptor_t],
    ids: &[usize],
    memory: &[CUdeviceptr],
) -> Result {
    let graph = [
        attribute(CUDNN_ATTR_OPERATIONGRAPH_OPS, CUDNN_TYPE_BACKEND_DESCRIPTOR, operations),
        attribute(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, CUDNN_TYPE_HANDLE, &[handle]),
    ];
    let (plan, mut bytes) = (plan(handle, descriptor(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR, &graph)?)?, 0_i64);
    let size = std::ptr::from_mut(&mut bytes).cast();
    cudnnBackendGetAttribute(plan, CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, 1, &mut 0, size)
        .result()?;
    let workspace = upload(&vec![0_u8; bytes.max(1) as usize])?;
    let arguments = [
        integers(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, ids),
        attribute(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR, memory),
        attribute(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, &[workspace]),
    ];
    Ok(cudnnBackendExecute(handle, plan, descriptor(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR, &arguments)?).result()?)
}

/// The first of the heuristic's suggestions that this GPU can run.
///
/// # Safety
///
/// The handle and the graph are valid.
unsafe fn plan(handle: cudnnHandle_t, graph: cudnnBackendDescriptor_t) -> Result<cudnnBackendDescriptor_t> {
    let question = [
        part(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph),
        attribute(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, &[CUDNN_HEUR_MODE_A]),
    ];
    let heuristic = descriptor(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR, &question)?;
    let (mut engines, mut found) = ([null_mut(); 16], 0);
    for engine in &mut engines {
        cudnnBackendCreateDescriptor(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR, engine).result()?;
    }
    let (room, results) = (engines.len() as i64, engines.as_mut_ptr().cast());
    cudnnBackendGetAttribute(
        heuristic,
        CUDNN_ATTR_ENGINEHEUR_RESULTS,
        CUDNN_TYPE_BACKEND_DESCRIPTOR,
        room,
        &mut found,
        results,
    )
    .result()?;
    let mut plans = engines.iter().take(found as usize).map(|&engine| {
        let attributes = [
            attribute(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE, &[handle]),
            part(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, engine),
        ];
        descriptor(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR, &attributes)
    });
    plans.find(Result::is_ok).ok_or("no engine can run the graph")?
}
