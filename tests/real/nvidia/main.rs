//! NVIDIA's real libraries. Each test is ignored, and fails without what it needs when it is asked to run.

mod cublaslt_attributes;
mod gpu;
mod libraries;
mod mixed;
mod nvtx;
mod process;
mod profiling;
mod tensor_map;
mod toolkits;
