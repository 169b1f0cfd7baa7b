use super::gpu;
use gpu_ffi::{cublas_sys::*, cuda_sys::v11_8::cuLaunchKernel, curand_sys::*};
use std::ptr::{from_mut, null_mut};
use support::cuda::{capability, download, kernel_of, stream, upload};
use support::{nvrtc, Result};

const COUNT: usize = 1024;

#[test]
#[ignore = "needs a GPU"]
fn curand_on_the_device_gives_the_host_generators_numbers() -> Result {
    let _turn = gpu();
    let (mut on_host, on_device, mut generators) = (vec![0; COUNT], upload(&[0_u32; COUNT])?, [null_mut(); 2]);
    unsafe {
        curandCreateGeneratorHost(&mut generators[0], CURAND_RNG_PSEUDO_PHILOX4_32_10).result()?;
        curandCreateGenerator(&mut generators[1], CURAND_RNG_PSEUDO_PHILOX4_32_10).result()?;
        curandSetStream(generators[1], stream()?).result()?;
        curandGenerate(generators[0], on_host.as_mut_ptr(), COUNT).result()?;
        curandGenerate(generators[1], on_device as *mut u32, COUNT).result()?;
    }
    assert_eq!((on_host[0], download::<u32>(on_device, COUNT)?), (0x6627e8d5, on_host.clone()));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn one_stream_orders_curand_a_compiled_kernel_and_cublas_with_no_cast() -> Result {
    let _turn = gpu();
    let source = c"extern \"C\" __global__ void add_one(float *values) { values[threadIdx.x] += 1; }";
    let cubin = nvrtc::compile(source, capability(0)?, &[])?;
    let (stream, mut values): (gpu_ffi::cuda_sys::CUstream, _) = (stream()?, upload(&[0.0_f32; COUNT])?);
    let (mut generator, mut handle, mut sum) = (null_mut(), null_mut(), 0.0);
    unsafe {
        let add_one = kernel_of(&cubin, c"add_one")?;
        curandCreateGenerator(&mut generator, CURAND_RNG_PSEUDO_DEFAULT).result()?;
        cublasCreate(&mut handle).result()?;
        curandSetStream(generator, stream).result()?;
        cublasSetStream(handle, stream).result()?;
        curandGenerateUniform(generator, values as *mut f32, COUNT).result()?;
        let mut arguments = [from_mut(&mut values).cast()];
        cuLaunchKernel(add_one, 1, 1, 1, COUNT as u32, 1, 1, 0, stream, arguments.as_mut_ptr(), null_mut()).result()?;
        cublasSasum(handle, COUNT as i32, values as *const f32, 1, &mut sum).result()?;
    }
    let expected: f32 = download::<f32>(values, COUNT)?.iter().sum();
    assert!((sum - expected).abs() < 0.01 && (1.4..1.6).contains(&(sum / COUNT as f32)), "{sum} and {expected}");
    Ok(())
}
