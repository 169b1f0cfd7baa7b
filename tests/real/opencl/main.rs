//! Real results on the first device of every OpenCL platform. Run with `--ignored`.
//!
//! The `unsafe` blocks here follow the OpenCL specification: each handle comes from a call that
//! succeeded, each pointer has the size given with it, and each transfer blocks or is waited for.
//! Objects are left for the process's end to release.

mod device;
mod events;
mod extensions;
mod intel;
#[cfg(target_os = "linux")]
mod layer;
mod memory;
mod nvidia;
mod platform;
mod programs;
mod queries;
mod reference;
mod replace;
