//! The contraction `C[m, n] = A[m, k] × B[k, n]` through cuTENSOR, compared with the CPU's.

mod support;

use gpu_ffi::cutensor_sys::{self, *};
use std::ffi::c_void;
use std::ptr::{from_mut, from_ref, null, null_mut};
use support::cuda::{device_name, download, first_device, upload};
use support::{check_close, numbers, product, Result};

/// Each mode has a label and an extent.
const M: (i32, i64) = (0, 96);
const N: (i32, i64) = (1, 80);
const K: (i32, i64) = (2, 64);

fn main() -> Result {
    let device = first_device().unwrap_or_else(|why| support::nothing_to_run_on(why));
    cutensor_sys::load().unwrap_or_else(|why| support::nothing_to_run_on(why));
    let [m, n, k] = [M, N, K].map(|(_, extent)| extent as usize);
    let (a, b) = (numbers(m * k, 0.37), numbers(k * n, 1.93));
    check_close(&contract(&a, &b, m * n)?, &product(&a, &b, m, k), 1e-3)?;
    println!("A contraction of {m} × {n} × {k} on {} matches the CPU's", device_name(device)?);
    Ok(())
}

fn contract(a: &[f32], b: &[f32], elements: usize) -> Result<Vec<f32>> {
    const ALIGNMENT: u32 = 128;
    let [a, b, c] = [upload(a)?, upload(b)?, upload(&vec![0_f32; elements])?].map(|memory| memory as *mut c_void);
    let (mut handle, mut operation, mut preference, mut plan) = (null_mut(), null_mut(), null_mut(), null_mut());
    let (alpha, beta, same) = (from_ref(&1_f32).cast(), from_ref(&0_f32).cast(), CUTENSOR_OP_IDENTITY);
    // SAFETY: each tensor has two modes, and memory for their extents. The workspace has the bytes that the plan wants.
    unsafe {
        cutensorCreate(&mut handle).result()?;
        let tensor = |modes: [(i32, i64); 2]| {
            let (mut tensor, extents) = (null_mut(), modes.map(|mode| mode.1));
            cutensorCreateTensorDescriptor(handle, &mut tensor, 2, extents.as_ptr(), null(), CUTENSOR_R_32F, ALIGNMENT)
                .result()
                .map(|()| (tensor, modes.map(|mode| mode.0)))
        };
        let ((of_a, in_a), (of_b, in_b), (of_c, in_c)) = (tensor([M, K])?, tensor([K, N])?, tensor([M, N])?);
        let ([in_a, in_b, in_c], compute) =
            ([&in_a, &in_b, &in_c].map(|labels| labels.as_ptr()), CUTENSOR_COMPUTE_DESC_32F());
        cutensorCreateContraction(
            handle,
            &mut operation,
            of_a,
            in_a,
            same,
            of_b,
            in_b,
            same,
            of_c,
            in_c,
            same,
            of_c,
            in_c,
            compute,
        )
        .result()?;
        cutensorCreatePlanPreference(handle, &mut preference, CUTENSOR_ALGO_DEFAULT, CUTENSOR_JIT_MODE_NONE)
            .result()?;
        // The estimate is a limit for the plan, which may then want less.
        let (mut limit, mut bytes) = (0, 0_u64);
        cutensorEstimateWorkspaceSize(handle, operation, preference, CUTENSOR_WORKSPACE_DEFAULT, &mut limit)
            .result()?;
        cutensorCreatePlan(handle, &mut plan, operation, preference, limit).result()?;
        cutensorPlanGetAttribute(handle, plan, CUTENSOR_PLAN_REQUIRED_WORKSPACE, from_mut(&mut bytes).cast(), 8)
            .result()?;
        let workspace = if bytes == 0 { 0 } else { upload(&vec![0_u8; bytes as usize])? } as *mut c_void;
        cutensorContract(handle, plan, alpha, a, b, beta, c, c, workspace, bytes, null_mut()).result()?;
        let contracted = download(c as u64, elements);
        cutensorDestroy(handle).result()?;
        contracted
    }
}
