//! The hand-written items that are released, each on a line with its type. The test is that this compiles.
//! Add a line for a new item, and never change or remove one. xtask/released lists the generated items.

#![allow(warnings, clippy::all)]

use gpu_ffi::{cl_sys, cublaslt_sys, cuda_sys, Attempt, Library, LoadError, Version};
use std::error::Error;
use std::ffi::*;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::ptr::NonNull;

type Loaded = Result<&'static Library, LoadError>;

/// `T` has these traits.
macro_rules! has {
    ($ty:ty: $($bounds:tt)+) => {
        const _: () = { const fn has<T: $($bounds)+>() {} has::<$ty>() };
    };
}

// The root
has!(Version: Copy + Debug + Display + Ord + Hash + Send + Sync);
const _: Version = Version::new(1_u32, 2_u32);
const _: Version = Version { major: 1_u32, minor: 2_u32 };
has!(Library: Debug + Send + Sync);
const _: fn(&Library) -> Option<&Path> = Library::path;
const _: fn(&Library) -> &'static str = Library::found_by;
const _: fn(&Library) -> &[String] = Library::warnings;
const _: [fn(PathBuf) -> bool; 1] = [gpu_ffi::toolkit::prefer_folder];
const _: fn(u32) -> bool = gpu_ffi::toolkit::prefer_major;
has!(LoadError: Clone + Error + Send + Sync + 'static);
const _: fn(&LoadError) -> &[Attempt] = LoadError::attempts;
const _: fn(&LoadError) -> bool = LoadError::is_already_loaded;
has!(Attempt: Clone + Debug + Send + Sync + UnwindSafe + RefUnwindSafe);
const _: fn(&Attempt) -> &Path = Attempt::path;
const _: fn(&Attempt) -> &str = Attempt::reason;

// Loading. One macro gives these to every module.
const _: [fn() -> Loaded; 4] = [cl_sys::load, cuda_sys::load, cuda_sys::v11_8::load, cublaslt_sys::load];
const _: [unsafe fn(&'static str) -> Loaded; 2] = [cl_sys::load_from, cuda_sys::v11_8::load_from];
const _: [unsafe fn(PathBuf) -> Loaded; 2] = [cuda_sys::load_from, cublaslt_sys::load_from];
const _: [unsafe fn(fn(&str) -> *const c_void) -> Loaded; 2] = [cl_sys::load_with, cuda_sys::v11_8::load_with];
const _: [unsafe fn(fn(&str) -> *const c_void) -> Loaded; 2] = [cuda_sys::load_with, cublaslt_sys::load_with];
const _: Option<(Library, LoadError, Version)> = None::<(cl_sys::Library, cl_sys::LoadError, cl_sys::Version)>;
const _: Option<(Library, LoadError, Version)> = None::<(cuda_sys::Library, cuda_sys::LoadError, cuda_sys::Version)>;
const _: Option<(Library, LoadError)> = None::<(cuda_sys::v11_8::Library, cuda_sys::v11_8::LoadError)>;
const _: Option<(Version, cuda_sys::Symbol)> = None::<(cuda_sys::v11_8::Version, cuda_sys::v11_8::Symbol)>;
const _: Option<(Library, LoadError)> = None::<(cublaslt_sys::Library, cublaslt_sys::LoadError)>;
const _: [&[Version]; 2] = [cuda_sys::RELEASES, cublaslt_sys::RELEASES];

// Symbols
has!(cuda_sys::Symbol: Copy + Debug + Ord + Hash + Send + Sync);
const _: &[cuda_sys::Symbol] = cuda_sys::Symbol::ALL;
const _: fn(cuda_sys::Symbol) -> &'static str = cuda_sys::Symbol::name;
const _: fn(cuda_sys::Symbol) -> Version = cuda_sys::Symbol::since;
const _: fn(cuda_sys::Symbol) -> bool = cuda_sys::Symbol::is_available;
const _: fn(cuda_sys::Symbol) -> Option<NonNull<c_void>> = cuda_sys::Symbol::address;
const _: Option<cuda_sys::legacy::PFN_cuMemAlloc> = Some({
    unsafe extern "system" fn f(_: *mut c_uint, _: c_uint) -> cuda_sys::CUresult {
        loop {}
    }
    f
});

// Enums, flags and statuses
has!(cuda_sys::CUlimit: Copy + Debug + Default + Ord + Hash + Send + Sync);
const _: u32 = cuda_sys::CUlimit(0).0;
const _: cuda_sys::CUlimit = cuda_sys::CUlimit::CU_LIMIT_STACK_SIZE;
has!(cuda_sys::CUevent_flags: Not<Output = T> + BitOr<Output = T> + BitAnd<Output = T> + BitXor<Output = T>);
has!(cuda_sys::CUevent_flags: BitOrAssign + BitAndAssign + BitXorAssign);
const _: bool = cuda_sys::CUevent_flags::contains(cuda_sys::CU_EVENT_DEFAULT, cuda_sys::CU_EVENT_DEFAULT);
has!(cuda_sys::CUresult: Error);
const _: Result<(), cuda_sys::CUresult> = cuda_sys::CUresult::result(&cuda_sys::CUDA_SUCCESS);
has!(cublaslt_sys::cublasStatus_t: Error);
const _: Result<(), cublaslt_sys::cublasStatus_t> = cublaslt_sys::CUBLAS_STATUS_SUCCESS.result();

// Structs and unions
has!(cuda_sys::CUmemLocation: Copy + Debug + Default);
has!(cuda_sys::CUlaunchAttributeValue: Copy + Debug + Default);
const _: unsafe fn(&cuda_sys::CUstreamMemOpWaitValueParams_st) -> &u64 =
    cuda_sys::CUstreamMemOpWaitValueParams_st::value64;
const _: unsafe fn(&mut cuda_sys::CUstreamMemOpWaitValueParams_st) -> &mut u64 =
    cuda_sys::CUstreamMemOpWaitValueParams_st::value64_mut;

// cuBLASLt
use cublaslt_sys::ValueType;
has!(ValueType: Copy + Debug + Eq + Hash + Send + Sync);
const _: [ValueType; 5] = [ValueType::I8, ValueType::I32, ValueType::I64, ValueType::U16, ValueType::U32];
const _: [ValueType; 4] = [ValueType::U64, ValueType::F32, ValueType::Pointer, ValueType::U32Array];
const _: usize = ValueType::size(ValueType::I8);
const _: Option<ValueType> = cublaslt_sys::CUBLASLT_ALGO_CAP_TILE_IDS.value_type(12_u32);

// OpenCL
has!(cl_sys::Extensions: Copy + Debug + Default + Send + Sync);
const _: unsafe fn(cl_sys::cl_platform_id) -> cl_sys::Extensions = cl_sys::Extensions::new;
const _: fn(cl_sys::Extensions) -> Option<cl_sys::PFN_clTerminateContextKHR> = |all| all.clTerminateContextKHR;
const _: fn(i32) -> Option<&'static str> = cl_sys::error_name;
const _: &[(i32, &str)] = cl_sys::names::ERRORS;
const _: [u32; 2] = [cl_sys::CL_MAKE_VERSION(1_u32, 2_u32, 3_u32), cl_sys::CL_MAKE_VERSION_KHR(1_u32, 2_u32, 3_u32)];
const _: [u32; 2] = [cl_sys::CL_VERSION_MAJOR(1_u32), cl_sys::CL_VERSION_MAJOR_KHR(1_u32)];
const _: [u32; 2] = [cl_sys::CL_VERSION_MINOR(1_u32), cl_sys::CL_VERSION_MINOR_KHR(1_u32)];
const _: [u32; 2] = [cl_sys::CL_VERSION_PATCH(1_u32), cl_sys::CL_VERSION_PATCH_KHR(1_u32)];
has!(cl_sys::cl_float4: Copy + Debug + Default + PartialEq + From<[f32; 4]> + Into<[f32; 4]>);
has!(cl_sys::cl_float3: From<[f32; 3]> + Into<[f32; 3]>);
const _: cl_sys::cl_int2 = cl_sys::cl_int2 { s: [1, 2] };
const _: cl_sys::cl_int2 = cl_sys::cl_int2::ZEROED;
const _: unsafe fn(cl_sys::cl_device_id) -> cl_sys::Extensions = cl_sys::Extensions::for_device;
has!(cl_sys::QueryType: Copy + Debug + Eq + Hash + Send + Sync);
const _: fn(i32) -> Result<(), cl_sys::StatusError> = cl_sys::check_status;
const _: cl_sys::StatusError = cl_sys::StatusError(0_i32);
const _: fn(&str) -> Option<gpu_ffi::Version> = cl_sys::parse_version;
const _: Option<cl_sys::QueryType> = cl_sys::query_type(0_u32);
const _: fn(cl_sys::QueryType) -> &'static str = cl_sys::QueryType::c_name;
const _: fn(cl_sys::QueryType) -> usize = cl_sys::QueryType::element_size;
const _: fn(cl_sys::QueryType) -> bool = cl_sys::QueryType::is_array;
const _: Option<usize> = cl_sys::cl_image_format::ZEROED.channel_count();
const _: Option<usize> = cl_sys::cl_image_format::ZEROED.element_size();

// What each name and type has besides
const _: [cuda_sys::Symbol; 3] =
    [cuda_sys::cuInit::SYMBOL, cuda_sys::cuCtxCreate::SYMBOL, cuda_sys::v13_0::cuMemAlloc::SYMBOL];
const _: cublaslt_sys::Symbol = cublaslt_sys::cublasLtMatmulDescInit::SYMBOL;
const _: (cuda_sys::CUmemLocation, cuda_sys::CUlaunchAttributeValue) =
    (cuda_sys::CUmemLocation::ZEROED, cuda_sys::CUlaunchAttributeValue::ZEROED);
has!(cuda_sys::CUevent_flags: Into<u32> + Into<u64>);
const _: unsafe fn(Option<cuda_sys::PFN_cuInit>) -> Option<cuda_sys::PFN_cuInit> = cuda_sys::cuInit::replace;
const _: fn() -> Option<cuda_sys::PFN_cuInit> = cuda_sys::cuInit::pointer;
const _: fn(cuda_sys::CUlimit) -> Option<&'static str> = cuda_sys::CUlimit::name;
const _: &[cuda_sys::CUlimit] = cuda_sys::CUlimit::ALL;
const _: Option<gpu_ffi::cupti_sys::parameters::cuInit_params> = None;

// The files that compilers need
const _: fn() -> Result<Vec<PathBuf>, LoadError> = gpu_ffi::nvrtc_sys::include_folders;
const _: fn() -> Result<PathBuf, LoadError> = gpu_ffi::nvvm_sys::libdevice;

// NCCL and cuDNN
const _: c_int = gpu_ffi::nccl_sys::NCCL_VERSION(2_i32, 28_i32, 9_i32);
const _: u32 = gpu_ffi::cudnn_sys::CUDNN_STATUS_FULL_ERROR_CODE(3000_u32, 2_u32);
const _: u32 = gpu_ffi::cudnn_sys::CUDNN_STATUS_CATEGORY(3002_u32);
const _: u32 = gpu_ffi::cudnn_sys::CUDNN_STATUS_SPECIFIC_ERROR(3002_u32);

// NVML
use gpu_ffi::nvml_sys;
const _: fn() -> Option<u32> = nvml_sys::driver_major;
const _: c_uint = nvml_sys::NVML_STRUCT_VERSION::<nvml_sys::nvmlMemory_v2_t>(2_u32);
const _: [c_int; 2] =
    [nvml_sys::NVML_CUDA_DRIVER_VERSION_MAJOR(1_i32), nvml_sys::NVML_CUDA_DRIVER_VERSION_MINOR(1_i32)];
const _: (c_uint, c_uint, c_uint) = nvml_sys::NVML_DEVICE_PCI_BUS_ID_FMT_ARGS(&nvml_sys::nvmlPciInfo_t::ZEROED);
const _: c_uint = nvml_sys::NVML_GPU_FABRIC_HEALTH_GET(1_u32, 2_u32, 3_u32);
const _: bool = nvml_sys::NVML_GPU_FABRIC_HEALTH_TEST(1_u32, 2_u32, 3_u32, 4_u32);
const _: u64 = nvml_sys::NVML_NVLINK_ERROR_COUNTER_BER_GET(1_u64, 2_u32, 3_u32);
const _: [fn(c_uint, &nvml_sys::nvmlMask255_t) -> c_uint; 2] =
    [nvml_sys::NVML_255_MASK_BIT_GET, nvml_sys::NVML_255_MASK_BIT_GET_PTR];
const _: [fn(c_uint, &mut nvml_sys::nvmlMask255_t); 2] =
    [nvml_sys::NVML_255_MASK_BIT_SET, nvml_sys::NVML_255_MASK_BIT_SET_PTR];
const _: c_uint = nvml_sys::v12::NVML_POWER_SMOOTHING_IDX_FROM_FIELD_VAL(300_u32);
const _: c_uint = nvml_sys::v13::NVML_POWER_SMOOTHING_IDX_FROM_FIELD_VAL(300_u32);

// NVTX
const _: u32 = gpu_ffi::nvtx_sys::NVTX_RESOURCE_MAKE_TYPE(1_u32, 2_u32);
const _: gpu_ffi::nvtx_sys::wchar_t = 65;

// Which CUDA a library is for
const _: fn(&Library) -> Option<u32> = Library::cuda_major;
const _: fn(&Library) -> Option<Version> = Library::cuda_release;
const _: fn() -> Vec<String> = gpu_ffi::nvrtc_sys::missing_headers;

// For other bindings
use gpu_ffi::toolkit::Component;
has!(Component: Copy + Debug + Eq + Hash + Send + Sync);
const _: [Component; 15] = {
    use Component::*;
    [
        Cublas, Cublaslt, Cudart, Cudnn, Cufft, Cufile, Cupti, Curand, Cusolver, Cusparse, Cutensor, Nccl, Nvjitlink,
        Nvrtc, Nvvm,
    ]
};
const _: fn(u32, &[Component]) -> Result<Vec<&'static Library>, LoadError> = gpu_ffi::toolkit::preload;

// NVML's fields
has!(nvml_sys::Field: Copy + Debug + Eq + Hash + Send + Sync);
const _: &[nvml_sys::Field] = nvml_sys::Field::ALL;
const _: fn(nvml_sys::Field) -> &'static str = nvml_sys::Field::name;
const _: fn(nvml_sys::Field) -> Option<c_uint> = nvml_sys::Field::id;
const _: fn(c_uint) -> Option<nvml_sys::Field> = nvml_sys::Field::from_id;

// The runtime's inline functions
use gpu_ffi::cudart_sys;
const _: cudart_sys::cudaExtent = cudart_sys::make_cudaExtent(1_usize, 2_usize, 3_usize);
const _: cudart_sys::cudaPos = cudart_sys::make_cudaPos(1_usize, 2_usize, 3_usize);
const _: cudart_sys::cudaPitchedPtr = cudart_sys::make_cudaPitchedPtr(std::ptr::null_mut(), 1_usize, 2_usize, 3_usize);

/// A program that names one feature may use the modules of those that it enables. The lints build each feature alone.
macro_rules! enables {
    ($($feature:literal: $($other:literal),*;)*) => {
        $(#[cfg(all(feature = $feature, not(all($(feature = $other),*))))]
        compile_error!(concat!("the feature ", $feature, " must enable", $(" ", $other),*));)*
    };
}

enables! {
    "default": "opencl", "cuda", "cublaslt";
    "opencl-beta": "opencl";
    "opencl-icd": "opencl";
    "toolkit": "cuda", "search";
    "cublaslt": "toolkit";
    "cublas": "cublaslt";
    "cudart": "toolkit";
    "cudnn": "toolkit";
    "cufft": "toolkit";
    "cufile": "toolkit";
    "cupti": "toolkit";
    "cupti-parameters": "cupti", "cuda", "cudart";
    "curand": "toolkit";
    "cusolver": "cublaslt", "cusparse";
    "cusparse": "toolkit";
    "cutensor": "toolkit";
    "nccl": "toolkit";
    "nvjitlink": "toolkit";
    "nvrtc": "toolkit";
    "nvtx": "opencl", "toolkit";
    "nvvm": "toolkit";
}
