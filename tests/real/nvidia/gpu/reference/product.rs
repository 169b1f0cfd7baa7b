//! A matrix product in any types, with small numbers that are exact in each.

use gpu_ffi::cublaslt_sys::*;
use std::ffi::c_void;
use std::mem::size_of;
use std::ptr::{from_ref, null, null_mut};
use support::cublaslt::layout;
use support::cuda::{download, upload};
use support::Result;

pub const M: usize = 256;
pub const N: usize = 384;
/// It has five runs of 128, which is not a multiple of 4.
pub const K: usize = 640;

/// The bits of the exponent and of the fraction of a float that Rust lacks.
fn narrow_float(ty: cudaDataType_t) -> Option<(u32, u32)> {
    [(CUDA_R_8F_E4M3, (4, 3)), (CUDA_R_8F_E5M2, (5, 2)), (CUDA_R_16F, (5, 10)), (CUDA_R_16BF, (8, 7))]
        .into_iter()
        .find_map(|(other, bits)| (other == ty).then_some(bits))
}

/// A narrow float must be zero, or normal and exact.
pub fn encode(ty: cudaDataType_t, value: f32) -> Vec<u8> {
    match (ty, narrow_float(ty)) {
        (_, Some((exponent, fraction))) => {
            let (sign, rest) = (value.to_bits() >> 31, value.abs().to_bits() >> (23 - fraction));
            let rest = rest.saturating_sub((128 - (1 << (exponent - 1))) << fraction);
            (sign << (exponent + fraction) | rest).to_le_bytes()[..(1 + exponent + fraction) as usize / 8].to_vec()
        }
        (CUDA_R_8I, _) => vec![value as i8 as u8],
        (CUDA_R_32I, _) => (value as i32).to_le_bytes().to_vec(),
        (CUDA_R_64F, _) => f64::from(value).to_le_bytes().to_vec(),
        _ => value.to_le_bytes().to_vec(),
    }
}

pub fn encode_all(ty: cudaDataType_t, values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|&value| encode(ty, value)).collect()
}

pub fn on_device(ty: cudaDataType_t, values: &[f32]) -> Result<*mut c_void> {
    Ok(upload(&encode_all(ty, values))? as _)
}

pub fn matrix(rows: usize, columns: usize, element: impl Fn(usize, usize) -> f32) -> Vec<f32> {
    (0..rows * columns).map(|at| element(at % rows, at / rows)).collect()
}

/// The one place along K where row `m` of `op(A)` is 1. It is 0 elsewhere.
pub fn k_of(m: usize) -> usize {
    m * 37 % K
}

/// An element of `op(B)`.
fn b(k: usize, n: usize) -> f32 {
    ((k + 2 * n) % 5) as f32 - 2.0
}

/// An element of `op(A) * op(B)`.
pub fn ab(m: usize, n: usize) -> f32 {
    b(k_of(m), n)
}

/// `D = alpha * op(A) * op(B) + beta * C`, where each element of `C` is 1.
pub struct Product {
    pub operation: cublasLtMatmulDesc_t,
    scale: cudaDataType_t,
    /// Those of `A`, `B`, `C` and `D`.
    types: [cudaDataType_t; 4],
    pub transposes_a: bool,
}

impl Product {
    pub fn new(compute: cublasComputeType_t, scale: cudaDataType_t, types: [cudaDataType_t; 4]) -> Result<Self> {
        let mut operation = null_mut();
        unsafe { cublasLtMatmulDescCreate(&mut operation, compute, scale) }.result()?;
        Ok(Self { operation, scale, types, transposes_a: true })
    }

    pub fn of(input: cudaDataType_t, output: cudaDataType_t) -> Result<Self> {
        Self::new(CUBLAS_COMPUTE_32F, CUDA_R_32F, [input, input, output, output])
    }

    pub fn set<T>(&self, attribute: cublasLtMatmulDescAttributes_t, value: T) -> Result {
        let value = from_ref(&value).cast();
        Ok(unsafe { cublasLtMatmulDescSetAttribute(self.operation, attribute, value, size_of::<T>()) }.result()?)
    }

    /// It gives the bytes of `D`.
    pub fn run_with(&self, alpha: *const c_void, beta: *const c_void) -> Result<Vec<u8>> {
        const WORKSPACE: usize = 32 << 20;
        let [a_type, b_type, c_type, d_type] = self.types;
        let is_one = |m, k| f32::from(k == k_of(m));
        let (a, a_layout, transa) = match self.transposes_a {
            true => (matrix(K, M, |k, m| is_one(m, k)), layout(a_type, K, M)?, CUBLAS_OP_T),
            false => (matrix(M, K, is_one), layout(a_type, M, K)?, CUBLAS_OP_N),
        };
        self.set(CUBLASLT_MATMUL_DESC_TRANSA, transa)?;
        let (mut handle, d) = (null_mut(), on_device(d_type, &[0.0; M * N])?);
        unsafe {
            cublasLtCreate(&mut handle).result()?;
            cublasLtMatmul(
                handle,
                self.operation,
                alpha,
                on_device(a_type, &a)?,
                a_layout,
                on_device(b_type, &matrix(K, N, b))?,
                layout(b_type, K, N)?,
                beta,
                on_device(c_type, &[1.0; M * N])?,
                layout(c_type, M, N)?,
                d,
                layout(d_type, M, N)?,
                null(),
                upload(&vec![0_u8; WORKSPACE])? as _,
                WORKSPACE,
                null_mut(),
            )
            .result()?;
        }
        download(d as _, M * N * encode(d_type, 0.0).len())
    }

    /// The same with both factors on the host.
    pub fn run(&self, alpha: f32, beta: f32) -> Result<Vec<u8>> {
        self.run_with(encode(self.scale, alpha).as_ptr().cast(), encode(self.scale, beta).as_ptr().cast())
    }

    /// Whether `D` has these elements. A zero may have either sign.
    pub fn is(&self, d: &[u8], expected: impl Fn(usize, usize) -> f32) -> bool {
        let (ty, expected) = (self.types[3], matrix(M, N, expected));
        let is = |found, value: f32| found == encode(ty, value) || value == 0.0 && found == encode(ty, -value);
        d.chunks(d.len() / (M * N)).zip(expected).all(|(found, value)| is(found, value))
    }
}
