use super::gpu;
use crate::process::{case, mapped, output, run_again, scratch};
use gpu_ffi::cuda_sys::{self, cuDeviceGetAttribute, CUdevice_attribute};
use gpu_ffi::cudart_sys::{self, *};
use std::ffi::c_void;
use std::process::Command;
use std::ptr::{from_mut, null_mut};
use support::cuda::{download, stream};
use support::Result;

fn of_the_driver(attribute: CUdevice_attribute) -> i32 {
    let mut value = 0;
    unsafe { cuDeviceGetAttribute(&mut value, attribute, 0) }.result().unwrap();
    value
}

#[test]
#[ignore = "needs a GPU, and the runtime of 12 or of 13"]
fn the_properties_of_this_runtimes_major_agree_with_the_drivers() -> Result {
    // These members lie elsewhere in 13.
    macro_rules! properties {
        ($major:ident) => {{
            let mut all = $major::cudaDeviceProp::default();
            unsafe { $major::cudaGetDeviceProperties(&mut all, 0) }.result()?;
            [all.major, all.multiProcessorCount, all.l2CacheSize, all.memoryBusWidth, all.maxBlocksPerMultiProcessor]
        }};
    }
    let _turn = gpu();
    let found = if v13::cudaGetDeviceProperties::is_available() { properties!(v13) } else { properties!(v12) };
    let attributes = [
        cuda_sys::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
        cuda_sys::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
        cuda_sys::CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE,
        cuda_sys::CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH,
        cuda_sys::CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR,
    ];
    assert_eq!(found, attributes.map(of_the_driver));
    Ok(())
}

#[test]
#[ignore = "needs a GPU, and the runtime of 12 or of 13"]
fn a_graph_that_the_runtime_captured_on_the_threads_own_stream_is_launched_by_the_driver() -> Result {
    let _turn = gpu();
    let (mut memory, mut graph, mut ready) = (null_mut(), null_mut(), null_mut());
    unsafe {
        cudaMalloc(&mut memory, 16).result()?;
        cudaStreamBeginCapture_ptsz(null_mut(), cudaStreamCaptureModeThreadLocal).result()?;
        cudaMemsetAsync_ptsz(memory, 7, 16, null_mut()).result()?;
        cudaStreamEndCapture(cudaStreamPerThread, &mut graph).result()?;
        v12::cudaGraphInstantiate(&mut ready, graph, 0).result()?;
        cuda_sys::cuGraphLaunch(ready, stream()?).result()?;
    }
    assert_eq!(download::<u8>(memory as u64, 16)?, [7; 16]);
    Ok(())
}

const BUILT_BY_NVCC: &str = r#"
__global__ void squares(int *values) { values[threadIdx.x] += threadIdx.x * threadIdx.x; }

extern "C" void launch(int *values, unsigned threads, cudaStream_t stream) { squares<<<1, threads, 0, stream>>>(values); }
extern "C" const void *kernel() { return (const void *)squares; }
"#;

#[test]
#[ignore = "needs a GPU, and nvcc on the path"]
fn rust_allocates_and_a_kernel_that_nvcc_built_computes() -> Result {
    let Some(linkage) = case() else {
        let toolkit = output(Command::new("sh").args(["-c", "dirname \"$(readlink -f \"$(command -v nvcc)\")\""]));
        for linkage in ["shared", "static"] {
            let folder = scratch(&format!("nvcc-{linkage}"));
            std::fs::write(folder.join("squares.cu"), BUILT_BY_NVCC)?;
            let options = format!("squares.cu -o squares.so -shared -Xcompiler -fPIC -arch=native -cudart {linkage}");
            let rpath = format!("-rpath={}/../lib64", toolkit.trim());
            output(Command::new("nvcc").args(options.split(' ')).args(["-Xlinker", &rpath]).current_dir(&folder));
            run_again("a_kernel_that_nvcc_built", linkage, &[("FILE", folder.join("squares.so").to_str().unwrap())]);
        }
        return Ok(());
    };
    let (mut values, mut stream) = (null_mut::<c_void>(), null_mut());
    unsafe {
        let theirs = libloading::Library::new(std::env::var("FILE")?)?;
        let launch = theirs.get::<unsafe extern "C" fn(*mut c_void, u32, cudaStream_t)>(b"launch")?;
        let kernel = theirs.get::<unsafe extern "C" fn() -> *const c_void>(b"kernel")?();
        cudaMalloc(&mut values, 16).result()?;
        cudaStreamCreate(&mut stream).result()?;
        cudaMemsetAsync(values, 0, 16, stream).result()?;
        launch(values, 4, stream);
        assert_eq!(download::<i32>(values as u64, 4)?, [0, 1, 4, 9]);
        assert_eq!(mapped("/libcudart.so"), [cudart_sys::load()?.path().unwrap().canonicalize()?]);

        // Too many threads leave an error in the runtime that made the launch.
        launch(values, 1 << 20, stream);
        assert_eq!(cudaGetLastError() != cudaSuccess, linkage == "shared");
        let (one, mut arguments) = (dim3 { x: 1, y: 1, z: 1 }, [from_mut(&mut values).cast()]);
        let ours = cudaLaunchKernel(kernel, one, dim3 { x: 4, ..one }, arguments.as_mut_ptr(), 0, stream);
        assert_eq!(ours, if linkage == "shared" { cudaSuccess } else { cudaErrorInvalidResourceHandle });
        cudaDeviceSynchronize().result()?;
        // A runtime must outlive the process's other CUDA work.
        std::mem::forget(theirs);
    }
    Ok(())
}
