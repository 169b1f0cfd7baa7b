//! The types, units and layouts of cuBLASLt's operands.

use super::gpu;
use super::product::{ab, encode_all, k_of, matrix, on_device, Product, K, M, N};
use gpu_ffi::cublaslt_sys::*;
use std::ffi::{c_char, c_int};
use std::mem::size_of;
use std::ptr::{from_ref, null, null_mut};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use support::cublaslt::layout;
use support::cuda::download;
use support::Result;

const E4M3: cudaDataType_t = CUDA_R_8F_E4M3;
const E5M2: cudaDataType_t = CUDA_R_8F_E5M2;

#[test]
#[ignore = "needs a GPU"]
fn the_listed_types_go_together_and_alpha_has_the_scale_type() -> Result {
    let _turn = gpu();
    for (compute, scale, a, b, output) in [
        (CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F),
        (CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F),
        (CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_16F, CUDA_R_32F),
        (CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF, CUDA_R_16BF),
        (CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F),
        (CUBLAS_COMPUTE_32F, CUDA_R_32F, E4M3, E4M3, CUDA_R_16BF),
        (CUBLAS_COMPUTE_32F, CUDA_R_32F, E4M3, E5M2, CUDA_R_32F),
        (CUBLAS_COMPUTE_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F),
        (CUBLAS_COMPUTE_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F),
        (CUBLAS_COMPUTE_32I, CUDA_R_32I, CUDA_R_8I, CUDA_R_8I, CUDA_R_32I),
        (CUBLAS_COMPUTE_32I, CUDA_R_32F, CUDA_R_8I, CUDA_R_8I, CUDA_R_8I),
    ] {
        let product = Product::new(compute, scale, [a, b, output, output])?;
        let d = product.run(2.0, 3.0).map_err(|error| format!("{a:?} to {output:?}: {error}"))?;
        assert!(product.is(&d, |m, n| 2.0 * ab(m, n) + 3.0), "{a:?} to {output:?}");
    }
    Ok(())
}

#[test]
#[ignore = "needs a Hopper GPU"]
fn fp8_needs_a_transposed_a_and_at_most_one_e5m2() -> Result {
    let _turn = gpu();
    let mut plain = Product::of(E4M3, CUDA_R_32F)?;
    plain.transposes_a = false;
    for product in [plain, Product::of(E5M2, CUDA_R_32F)?] {
        assert!(product.run(1.0, 0.0).unwrap_err().to_string().contains("NOT_SUPPORTED"));
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_bias_has_an_element_for_each_row_in_the_stated_type() -> Result {
    let _turn = gpu();
    let bias = matrix(M, 1, |m, _| (m % 3) as f32);
    for (compute, input, c, d, bias_type) in [
        (CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F),
        (CUBLAS_COMPUTE_32F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F),
        (CUBLAS_COMPUTE_32F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F),
        (CUBLAS_COMPUTE_32F, E4M3, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F),
        (CUBLAS_COMPUTE_32F, E4M3, CUDA_R_32F, CUDA_R_32F, CUDA_R_16BF),
        (CUBLAS_COMPUTE_32F, E4M3, CUDA_R_16BF, E4M3, CUDA_R_16BF),
        (CUBLAS_COMPUTE_32F, E4M3, CUDA_R_16F, E4M3, CUDA_R_16F),
        (CUBLAS_COMPUTE_32I, CUDA_R_8I, CUDA_R_8I, CUDA_R_8I, CUDA_R_32F),
    ] {
        let product = Product::new(compute, CUDA_R_32F, [input, input, c, d])?;
        product.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS)?;
        product.set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, on_device(bias_type, &bias)?)?;
        let found = product.run(1.0, 0.0).map_err(|error| format!("{input:?}, {c:?} and {d:?}: {error}"))?;
        assert!(product.is(&found, |m, n| ab(m, n) + bias[m]), "{input:?}, {c:?} and {d:?}");
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn alpha_and_beta_are_where_the_pointer_mode_says() -> Result {
    let _turn = gpu();
    let (alphas, beta) = (matrix(M, 1, |m, _| (2 + m % 3) as f32), [5.0_f32]);
    let (host_alpha, host_beta) = (alphas.as_ptr().cast(), beta.as_ptr().cast());
    let (device_alpha, device_beta) = (on_device(CUDA_R_32F, &alphas)?, on_device(CUDA_R_32F, &beta)?);
    for (mode, alpha_at, beta_at, is_a_vector) in [
        (CUBLASLT_POINTER_MODE_HOST, host_alpha, host_beta, false),
        (CUBLASLT_POINTER_MODE_DEVICE, device_alpha.cast_const(), device_beta.cast_const(), false),
        (CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST, device_alpha.cast_const(), host_beta, true),
    ] {
        // On Hopper, only these types take a vector, and no algorithm has the two other modes for vectors.
        let product = Product::new(CUBLAS_COMPUTE_32I, CUDA_R_32F, [CUDA_R_8I; 4])?;
        product.set(CUBLASLT_MATMUL_DESC_POINTER_MODE, mode)?;
        let d = product.run_with(alpha_at, beta_at).map_err(|error| format!("{mode:?}: {error}"))?;
        let expected = |m, n| alphas[if is_a_vector { m } else { 0 }] * ab(m, n) + beta[0];
        assert!(product.is(&d, expected), "{mode:?}");
    }
    Ok(())
}

/// Where the reference puts the scale of a row of `op(A)` or a column of `op(B)`, which has `count` of them.
#[allow(non_upper_case_globals)] // The name is C's.
fn scale_index(mode: cublasLtMatmulMatrixScale_t, count: usize, line: usize, k: usize) -> usize {
    match mode {
        CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F => line,
        CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F => k / 128 * count + line,
        CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F => line / 128 * (K / 128).next_multiple_of(4) + k / 128,
        _ => 0,
    }
}

#[test]
#[ignore = "needs a Hopper GPU"]
fn each_scale_is_at_the_stated_index() -> Result {
    let _turn = gpu();
    let (vector, block) = (CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F, CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F);
    let (scalar, outer) = (CUBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F, CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F);
    let (of_a, of_b) = (matrix(K * 8, 1, |at, _| (2 + at % 61) as f32), matrix(K * 8, 1, |at, _| (3 + at % 59) as f32));
    let run = |a_mode, b_mode| -> Result<bool> {
        let product = Product::of(E4M3, CUDA_R_32F)?;
        product.set(CUBLASLT_MATMUL_DESC_A_SCALE_MODE, a_mode)?;
        product.set(CUBLASLT_MATMUL_DESC_B_SCALE_MODE, b_mode)?;
        product.set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, on_device(CUDA_R_32F, &of_a)?)?;
        product.set(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, on_device(CUDA_R_32F, &of_b)?)?;
        let scale = |m, n| of_a[scale_index(a_mode, M, m, k_of(m))] * of_b[scale_index(b_mode, N, n, k_of(m))];
        Ok(product.is(&product.run(1.0, 0.0)?, |m, n| scale(m, n) * ab(m, n)))
    };
    for (a_mode, b_mode) in [(scalar, scalar), (outer, outer), (vector, vector), (vector, block), (block, vector)] {
        assert!(run(a_mode, b_mode)?, "{a_mode:?} and {b_mode:?}");
    }
    assert!(run(block, block).is_err());
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn the_largest_value_is_taken_before_the_outputs_scale() -> Result {
    let _turn = gpu();
    let (product, largest) = (
        Product::new(CUBLAS_COMPUTE_32F, CUDA_R_32F, [E4M3, E4M3, CUDA_R_16BF, E4M3])?,
        on_device(CUDA_R_32F, &[0.0])?,
    );
    product.set(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, on_device(CUDA_R_32F, &[4.0])?)?;
    product.set(CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, largest)?;
    assert!(product.is(&product.run(1.0, 0.0)?, |m, n| 4.0 * ab(m, n)));
    assert_eq!(download::<f32>(largest as _, 1)?, [2.0]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn the_auxiliary_matrix_counts_bits_for_relu_and_elements_for_gelu() -> Result {
    const LD: usize = M + 128;
    let _turn = gpu();
    let (product, auxiliary) = (Product::of(CUDA_R_16F, CUDA_R_16F)?, on_device(CUDA_R_16F, &[0.0; LD * N])?);
    product.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, auxiliary)?;
    product.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, LD)?;
    // No result is then zero, whose bit could be either.
    let (alpha, beta, result) = (2.0, 1.0, |m, n| 2.0 * ab(m, n) + 1.0);

    product.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_RELU_AUX)?;
    assert!(product.is(&product.run(alpha, beta)?, |m, n| result(m, n).max(0.0)));
    let mask = download::<u8>(auxiliary as _, LD * N / 8)?;
    let bits = matrix(M, N, |m, n| f32::from(mask[(n * LD + m) / 8] >> (m % 8) & 1));
    assert!(bits == matrix(M, N, |m, n| f32::from(result(m, n) > 0.0)));

    product.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_GELU_AUX)?;
    product.run(alpha, beta)?;
    let inputs = download::<u8>(auxiliary as _, LD * N * 2)?;
    let packed = Vec::from_iter(inputs.chunks(LD * 2).flat_map(|column| column[..M * 2].to_vec()));
    assert!(product.is(&packed, result));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_layouts_distances_count_elements() -> Result {
    fn set<T>(layout: cublasLtMatrixLayout_t, attribute: cublasLtMatrixLayoutAttribute_t, value: T) -> Result {
        let value = from_ref(&value).cast();
        Ok(unsafe { cublasLtMatrixLayoutSetAttribute(layout, attribute, value, size_of::<T>()) }.result()?)
    }
    let _turn = gpu();
    // A batch of two 2 by 3 matrices, 8 elements apart, goes from columns to rows of 4 that are 10 elements apart.
    let (from, to) = (layout(CUDA_R_32F, 2, 3)?, layout(CUDA_R_32F, 2, 3)?);
    set(to, CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_ROW)?;
    set(to, CUBLASLT_MATRIX_LAYOUT_LD, 4_i64)?;
    for (layout, stride) in [(from, 8_i64), (to, 10)] {
        set(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 2_i32)?;
        set(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, stride)?;
    }
    let (a, c) = (on_device(CUDA_R_32F, &matrix(16, 1, |at, _| at as f32))?, on_device(CUDA_R_32F, &[0.0; 17])?);
    let (mut handle, mut transform, alpha, beta) = (null_mut(), null_mut(), from_ref(&2_f32), from_ref(&0_f32));
    unsafe {
        cublasLtCreate(&mut handle).result()?;
        cublasLtMatrixTransformDescCreate(&mut transform, CUDA_R_32F).result()?;
        let (b, b_layout, stream) = (null(), null_mut(), null_mut());
        cublasLtMatrixTransform(handle, transform, alpha.cast(), a, from, beta.cast(), b, b_layout, c, to, stream)
            .result()?;
    }
    let expected = [0_u8, 4, 8, 0, 2, 6, 10, 0, 0, 0, 16, 20, 24, 0, 18, 22, 26].map(f32::from);
    assert_eq!(download::<u8>(c as _, 17 * 4)?, encode_all(CUDA_R_32F, &expected));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_shape_is_narrowed_to_two_bytes() -> Result {
    let _turn = gpu();
    let (mut algo, shape) = (cublasLtMatmulAlgo_t::default(), CUBLASLT_CLUSTER_SHAPE_2x1x1);
    let mut set = |value, size| unsafe {
        cublasLtMatmulAlgoConfigSetAttribute(&mut algo, CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID, value, size)
    };
    assert_eq!(set(from_ref(&shape).cast(), 4), CUBLAS_STATUS_INVALID_VALUE);
    Ok(set(from_ref(&(shape.0 as u16)).cast(), 2).result()?)
}

#[test]
#[ignore = "needs a GPU"]
fn a_log_level_includes_the_lower_ones_and_a_mask_has_a_bit_for_each() -> Result {
    static LEVELS: AtomicU32 = AtomicU32::new(0);
    extern "system" fn note(level: c_int, _: *const c_char, _: *const c_char) {
        LEVELS.fetch_or(1 << (level - 1), Relaxed);
    }
    let _turn = gpu();
    let logged = |choose: unsafe fn(c_int) -> cublasStatus_t, value| -> Result<u32> {
        unsafe { choose(value) }.result()?;
        LEVELS.store(0, Relaxed);
        Product::of(CUDA_R_32F, CUDA_R_32F)?.run(1.0, 0.0)?;
        // Performance hints come only for some problems.
        Ok(LEVELS.load(Relaxed) & !4)
    };
    unsafe { cublasLtLoggerSetCallback(Some(note)) }.result()?;
    let by_level = [1, 2, 5].map(|level| logged(cublasLtLoggerSetLevel, level).unwrap());
    let by_mask = [2, 16, 0].map(|mask| logged(cublasLtLoggerSetMask, mask).unwrap());
    unsafe { cublasLtLoggerSetCallback(None) }.result()?;
    assert_eq!((by_level, by_mask), ([0, 2, 2 | 8 | 16], [2, 16, 0]));
    Ok(())
}
