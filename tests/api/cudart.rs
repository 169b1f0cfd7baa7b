use gpu_ffi::cuda_sys;
use gpu_ffi::cudart_sys::*;
use std::any::TypeId;

#[test]
fn handles_are_the_drivers_and_a_type_is_split_only_where_its_members_move() {
    type Drivers =
        (cuda_sys::CUstream, cuda_sys::CUevent, cuda_sys::CUgraph, cuda_sys::CUgraphExec, cuda_sys::CUgraphNode);
    assert_eq!(
        TypeId::of::<(cudaStream_t, cudaEvent_t, cudaGraph_t, cudaGraphExec_t, cudaGraphNode_t)>(),
        TypeId::of::<Drivers>()
    );
    assert_eq!(TypeId::of::<v11::cudaResourceDesc>(), TypeId::of::<v13::cudaResourceDesc>());
    assert_ne!(TypeId::of::<v12::cudaDeviceProp>(), TypeId::of::<v13::cudaDeviceProp>());
}

#[test]
fn each_name_has_the_export_and_the_value_of_its_major() {
    let exports = [
        v11::cudaGetDeviceProperties::SYMBOL,
        v12::cudaGetDeviceProperties::SYMBOL,
        v13::cudaGetDeviceProperties::SYMBOL,
    ];
    assert_eq!(
        exports.map(Symbol::name),
        ["cudaGetDeviceProperties", "cudaGetDeviceProperties_v2", "cudaGetDeviceProperties"]
    );
    assert_eq!([v11::CUDART_VERSION, v12::CUDART_VERSION, v13::CUDART_VERSION], [11080, 12090, CUDART_VERSION]);
    assert_eq!(cudaErrorMemoryAllocation.result().unwrap_err().to_string(), "cudaErrorMemoryAllocation (2)");
}
