use super::gpu;
use gpu_ffi::cublas_sys::*;
use std::ptr::{from_ref, null_mut};
use support::cuda::{download, stream, upload};
use support::{check_close, numbers, product, Result};

const M: usize = 48;
const N: usize = 40;
const K: usize = 32;
const LENGTHS: [i32; 3] = [M as i32, N as i32, K as i32];
const PLAIN: cublasOperation_t = CUBLAS_OP_N;

fn handle() -> Result<cublasHandle_t> {
    let mut handle = null_mut();
    unsafe {
        cublasCreate(&mut handle).result()?;
        cublasSetStream(handle, stream()?).result()?;
    }
    Ok(handle)
}

fn on_device<T: Copy>(values: &[T]) -> Result<*mut T> {
    Ok(upload(values)? as *mut T)
}

/// Whole numbers from -3 to 3. Every format holds them, and their sums, exactly.
fn small(count: usize, seed: f32) -> Vec<f32> {
    numbers(count, seed).into_iter().map(|number| (number * 3.0).round()).collect()
}

/// For whole numbers below 2048.
fn half(number: f32) -> __half {
    let bits = number.to_bits();
    let magnitude = if number == 0.0 { 0 } else { ((bits & 0x7FFF_FFFF) >> 13) - ((127 - 15) << 10) };
    __half { __x: (bits >> 16 & 0x8000 | magnitude) as u16 }
}

#[test]
#[ignore = "needs a GPU"]
fn sgemm_and_its_64_bit_form_match_the_cpu() -> Result {
    let _turn = gpu();
    let (handle, a, b) = (handle()?, numbers(M * K, 0.37), numbers(K * N, 1.93));
    let (on_a, on_b, [m, n, k]) = (on_device(&a)?, on_device(&b)?, LENGTHS);
    let (narrow, wide) = (on_device(&[f32::NAN; M * N])?, on_device(&[f32::NAN; M * N])?);
    unsafe {
        cublasSgemm(handle, PLAIN, PLAIN, m, n, k, &1.0, on_a, m, on_b, k, &0.0, narrow, m).result()?;
        let [m, n, k] = LENGTHS.map(i64::from);
        cublasSgemm_64(handle, PLAIN, PLAIN, m, n, k, &1.0, on_a, m, on_b, k, &0.0, wide, m).result()?;
    }
    [narrow, wide].iter().try_for_each(|&c| check_close(&download(c as u64, M * N)?, &product(&a, &b, M, K), 1e-4))
}

#[test]
#[ignore = "needs a GPU"]
fn gemm_ex_in_bf16_matches_the_cpu() -> Result {
    let _turn = gpu();
    let (a, b, [m, n, k]) = (small(M * K, 0.37), small(K * N, 1.93), LENGTHS);
    let bf16 = |numbers: &[f32]| {
        on_device(&Vec::from_iter(numbers.iter().map(|number| __nv_bfloat16 { __x: (number.to_bits() >> 16) as u16 })))
    };
    let (on_a, on_b, c) = (bf16(&a)?.cast(), bf16(&b)?.cast(), on_device(&[f32::NAN; M * N])?);
    let (one, zero, input) = (from_ref(&1.0_f32).cast(), from_ref(&0.0_f32).cast(), CUDA_R_16BF);
    #[rustfmt::skip]
    unsafe {
        cublasGemmEx(handle()?, PLAIN, PLAIN, m, n, k, one, on_a, input, m, on_b, input, k, zero,
            c.cast(), CUDA_R_32F, m, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT).result()?
    };
    check_close(&download(c as u64, M * N)?, &product(&a, &b, M, K), 0.0)
}

#[test]
#[ignore = "needs a GPU"]
fn a_strided_batch_in_half_precision_matches_the_cpu() -> Result {
    let _turn = gpu();
    let (a, b, [m, n, k]) = (small(3 * M * K, 0.37), small(3 * K * N, 1.93), LENGTHS);
    let halves = |numbers: &[f32]| on_device(&Vec::from_iter(numbers.iter().copied().map(half)));
    let (on_a, on_b, c) = (halves(&a)?, halves(&b)?, halves(&[7.0; 3 * M * N])?);
    let [a_step, b_step, c_step] = [M * K, K * N, M * N].map(|step| step as i64);
    #[rustfmt::skip]
    unsafe {
        cublasHgemmStridedBatched(handle()?, PLAIN, PLAIN, m, n, k, &half(1.0), on_a, m, a_step,
            on_b, k, b_step, &half(0.0), c, m, c_step, 3).result()?
    };
    // A zero may have either sign.
    let bits = |number: &__half| if number.__x == 0x8000 { 0 } else { number.__x };
    let expected = a.chunks(M * K).zip(b.chunks(K * N)).flat_map(|(a, b)| product(a, b, M, K));
    assert!(download::<__half>(c as u64, 3 * M * N)?.iter().map(bits).eq(expected.map(|number| bits(&half(number)))));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn zgemm_with_a_complex_factor_matches_the_cpu() -> Result {
    let _turn = gpu();
    let ([a, ai], [b, bi]) = ([0.37, 0.91].map(|seed| small(M * K, seed)), [1.93, 2.71].map(|seed| small(K * N, seed)));
    let complex = |real: &[f32], imaginary: &[f32]| {
        on_device(&Vec::from_iter(
            real.iter().zip(imaginary).map(|(&x, &y)| cuDoubleComplex { x: x.into(), y: y.into() }),
        ))
    };
    let (c, [m, n, k]) = (on_device(&[cuDoubleComplex::ZEROED; M * N])?, LENGTHS);
    let (i, zero) = (cuDoubleComplex { x: 0.0, y: 1.0 }, cuDoubleComplex::ZEROED);
    unsafe {
        cublasZgemm(handle()?, PLAIN, PLAIN, m, n, k, &i, complex(&a, &ai)?, m, complex(&b, &bi)?, k, &zero, c, m)
    }
    .result()?;
    let [rr, ii, ri, ir] = [(&a, &b), (&ai, &bi), (&a, &bi), (&ai, &b)].map(|(a, b)| product(a, b, M, K));
    for (index, found) in download::<cuDoubleComplex>(c as u64, M * N)?.iter().enumerate() {
        assert_eq!([found.x, found.y], [-(ri[index] + ir[index]), rr[index] - ii[index]].map(f64::from));
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_result_arrives_through_a_device_pointer() -> Result {
    let _turn = gpu();
    let (handle, x, y, result) = (handle()?, small(K, 0.37), small(K, 0.41), on_device(&[f32::NAN])?);
    unsafe {
        cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE).result()?;
        cublasSdot(handle, K as i32, on_device(&x)?, 1, on_device(&y)?, 1, result).result()?;
    }
    check_close(&download(result as u64, 1)?, &product(&x, &y, 1, K), 0.0)
}

#[test]
#[ignore = "needs a GPU"]
fn cublasxt_multiplies_matrices_of_the_host_tile_by_tile() -> Result {
    let _turn = gpu();
    let (a, b, mut c, mut handle) = (numbers(M * K, 0.37), numbers(K * N, 1.93), vec![0.0; M * N], null_mut());
    unsafe {
        cublasXtCreate(&mut handle).result()?;
        cublasXtDeviceSelect(handle, 1, &mut 0).result()?;
        cublasXtSetBlockDim(handle, 16).result()?;
        cublasXtSgemm(handle, PLAIN, PLAIN, M, N, K, &1.0, a.as_ptr(), M, b.as_ptr(), K, &0.0, c.as_mut_ptr(), M)
            .result()?;
        cublasXtDestroy(handle).result()?;
    }
    check_close(&c, &product(&a, &b, M, K), 1e-4)
}
