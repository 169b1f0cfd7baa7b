//! A tensor map between two other members of a kernel's parameter. tests/real/on_a_gpu.sh makes the PTX.

use gpu_ffi::cuda_sys::cuLaunchKernel;
use std::ptr::{from_mut, null_mut};
use support::cuda::{download, first_device, kernel_of, upload};
use support::Result;

/// A test of one release's module, with the PTX that the variable names.
macro_rules! reaches_the_kernel {
    ($test:ident, $module:ident, $variable:literal, $compiler:literal) => {
        #[test]
        #[ignore = "needs a GPU, and PTX"]
        fn $test() -> Result {
            use gpu_ffi::cuda_sys::$module::*;

            #[repr(C)]
            struct Parameters {
                out: CUdeviceptr,
                map: CUtensorMap,
                tag: u32,
            }

            first_device()?;
            let ptx = std::fs::read_to_string(std::env::var($variable)?)? + "\0";
            assert!(ptx.contains($compiler), "the PTX is from another CUDA");
            let tensor = upload(&[0_f32; 64 * 64])?;
            let mut parameters = Parameters { out: upload(&[0_u64; 18])?, map: CUtensorMap::ZEROED, tag: 0xC0FFEE };
            // SAFETY: each array has the tensor's rank, and the kernel writes 18 numbers.
            unsafe {
                cuTensorMapEncodeTiled(
                    &mut parameters.map,
                    CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
                    2,
                    tensor as *mut _,
                    [64, 64].as_ptr(),
                    [256].as_ptr(),
                    [8, 8].as_ptr(),
                    [1, 1].as_ptr(),
                    CU_TENSOR_MAP_INTERLEAVE_NONE,
                    CU_TENSOR_MAP_SWIZZLE_NONE,
                    CU_TENSOR_MAP_L2_PROMOTION_NONE,
                    CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
                )
                .result()?;
                launch(&ptx, &mut parameters)?;
            }
            let read = download::<u64>(parameters.out, 18)?;
            assert_ne!(parameters.map.opaque, [0; 16]);
            assert_eq!(read[..16], parameters.map.opaque);
            assert_eq!(read[16..], [0xC0FFEE, std::mem::size_of::<Parameters>() as u64]);
            Ok(())
        }
    };
}

reaches_the_kernel!(a_kernel_of_cuda_12_reads_the_map_of_a_v12_module, v12_4, "GPU_FFI_TEST_PTX_12", "release 12.");
reaches_the_kernel!(a_kernel_of_cuda_13_reads_the_map_of_a_v13_module, v13_0, "GPU_FFI_TEST_PTX_13", "release 13.");

/// # Safety
///
/// `ptx` ends in a NUL, and its kernel takes one `T`.
unsafe fn launch<T>(ptx: &str, parameters: &mut T) -> Result {
    let (kernel, mut arguments) = (kernel_of(ptx.as_bytes(), c"report")?, [from_mut(parameters).cast()]);
    Ok(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, null_mut(), arguments.as_mut_ptr(), null_mut()).result()?)
}
