//! A real NVIDIA GPU: Hopper or later, with a driver for CUDA 13.0 to 13.4. tests/real/on_a_gpu.sh runs these.
//!
//! The `unsafe` blocks here follow NVIDIA's manuals: each handle comes from a call that succeeded,
//! and each pointer has the size given with it. Most objects are left for the process's end to release.

mod cublas;
mod cublaslt;
mod cudart;
mod cudnn;
mod cufft;
mod driver;
mod nccl;
mod nvml;
mod private_driver;
mod reference;
mod together;
mod value_sizes;

/// Makes the first device current. Tests take turns, because the logger is global.
fn gpu() -> std::sync::MutexGuard<'static, ()> {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    support::cuda::first_device().unwrap();
    turn
}
